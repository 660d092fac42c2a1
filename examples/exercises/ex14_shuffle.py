"""Exercise 14: SGD that shuffles for itself.

The full lesson is in ex14_shuffle.md.
Check your work with `grader check ex14`.
"""

import numpy as np


def shuffle_epochs(row_count, epoch_count):
    """Return a list with a new random order of the indices 0 to row_count − 1 for each epoch.

    Use any random generator that you like.

    >>> [sorted(order) for order in shuffle_epochs(3, 2)]
    [[0, 1, 2], [0, 1, 2]]
    """
    # TODO: return one order for each epoch.
    raise NotImplementedError


def shuffled_sgd(X_b, y, eta, epoch_count):
    """Start at zero, run stochastic gradient descent on the mean squared error, and return theta.

    Use a new random order in each epoch, with no fixed seed, and
    the constant learning rate eta.
    Do not use np.linalg, and do not modify the arguments.
    """
    # TODO: update theta once for each row, in each epoch.
    raise NotImplementedError
