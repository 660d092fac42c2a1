"""Exercise 30: starter code."""

# ruff: noqa: RET504, SIM102

import numpy as np

DECAY = 0.5


def square_all(values):
    return values * values


def ridge_cost(errors, weights, penalty):
    count = errors.shape[0]
    cost = 0
    for i in range(count):
        cost = cost + errors[i] ** 2
    cost = cost / count
    cost = cost + penalty * np.sum(square_all(weights))
    return cost


def momentum_step(theta, velocity, gradient):
    new_velocity = DECAY * velocity + gradient
    new_theta = theta - 0.1 * new_velocity
    return new_theta, new_velocity


def count_in_range(values, low, high):
    count = 0
    for value in values:
        if value >= low:
            if value <= high:
                count += 1
    return count


def total_cost(errors, weights):
    return 2 * ridge_cost(errors, weights, 1)


def root_mean_square(values):
    total = 0
    for square in square_all(values):
        total += square
    return np.sqrt(total / len(values))
