"""Exercise 10: regularized logistic regression.

The full lesson is in ex10_logistic.md.
Check your work with `grader check ex10`.
"""

import numpy as np


def sigmoid(z):
    """Return 1 / (1 + exp(−z)) for each element of the array z, with no Python loop.

    >>> sigmoid(np.array([0.0, 2.0]))
    [0.5, 0.881]
    """
    # TODO: return the probabilities.
    raise NotImplementedError


def logistic_loss(X_b, y, theta, penalty):
    """Return the mean log loss, plus the penalty on the weights. p is sigmoid(X_b θ).

        −(1/m) Σ (y log p + (1 − y) log(1 − p)) + (penalty / 2) Σ θⱼ²

    The second sum omits the bias, theta[0]. Each element of y is 0 or 1.

    >>> logistic_loss(np.array([[1.0, 2.0]]), np.array([1.0]), np.array([-2.0, 1.0]), 1.0)
    1.193
    """
    # TODO: return the loss.
    raise NotImplementedError


def logistic_gradient(X_b, y, theta, penalty):
    """Return the gradient of logistic_loss, with no Python loop over the rows.

        (1/m) X_bᵀ (p − y) + penalty · θ, but with no penalty on the bias

    Do not modify the arguments.

    >>> logistic_gradient(np.array([[1.0, 2.0]]), np.array([1.0]), np.array([-2.0, 1.0]), 1.0)
    [-0.5, 0]
    """
    # TODO: return the gradient.
    raise NotImplementedError
