"""Exercise 14: SGD that shuffles for itself."""

import numpy as np


def shuffle_epochs(row_count, epoch_count):
    generator = np.random.default_rng()
    return [generator.permutation(row_count) for _ in range(epoch_count)]


def shuffled_sgd(X_b, y, eta, epoch_count):
    theta = np.zeros(X_b.shape[1])
    for order in shuffle_epochs(len(y), epoch_count):
        for index in order:
            residual = X_b[index] @ theta - y[index]
            theta = theta - eta * 2 * residual * X_b[index]
    return theta
