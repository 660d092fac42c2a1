"""Exercise 30: starter code."""

# ruff: noqa: B007, SIM102

import numpy as np

DECAY = 0.5


def square_all(values):
    """Given: return the square of each element."""
    return values * values


def ridge_cost(errors, weights, penalty):
    """Return the mean squared error, plus penalty times the sum of the squared weights."""
    count = errors.shape[0]
    cost = 0
    for i in range(count):
        cost = cost + errors[i] ** 2
    cost = cost / count
    ### START CODE HERE ###
    raise NotImplementedError
    ### END CODE HERE ###
    return cost


def momentum_step(theta, velocity, gradient):
    """Return the new theta and the new velocity."""
    # YOUR CODE HERE
    new_velocity = None
    new_theta = theta - 0.1 * new_velocity
    return new_theta, new_velocity


def count_in_range(values, low, high):
    """Return how many of values are from low to high, inclusive. This code has two bugs."""
    count = 0
    for value in values:
        if value > low:
            if value < high:
                count += 1
    return count


def total_cost(errors, weights):
    """Return twice the ridge cost with a penalty of 1."""
    raise NotImplementedError


def root_mean_square(values):
    """Return the square root of the mean of the squares."""
    total = 0
    for square in square_all(values):
        pass  # TODO: add the square to total.
    return np.sqrt(total / len(values))
