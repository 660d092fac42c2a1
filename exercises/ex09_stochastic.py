"""Exercise 9: stochastic and mini-batch gradient descent.

With a million examples, one iteration of batch gradient descent is slow. Stochastic
gradient descent updates θ after each example, and mini-batch gradient descent after
each small group. Those gradients are noisy, so the learning rate decreases over time.

The full lesson is in ex09_stochastic.md.
Check your work with `grader check ex09`, or `pytest grader -k ex09`.
"""

import numpy as np
from ex03_regression import mse_gradient


def learning_schedule(t: int, t0: float, t1: float) -> float:
    """Return the learning rate for iteration number t: η = t0 / (t + t1).

    Integers must work too.

    >>> learning_schedule(0, 1, 10), learning_schedule(10, 1, 10)
    (0.1, 0.05)
    """
    # TODO: return the learning rate.
    raise NotImplementedError


def stochastic_gradient_descent(
    X_b: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    orders: list[np.ndarray],
    t0: float = 5,
    t1: float = 50,
) -> np.ndarray:
    """Run one iteration for each row index in orders, and return the last theta.

        new θ = θ − η · (the gradient of mse on that row alone)

    orders has an array of row indices for each epoch. Follow it exactly: it may repeat
    or omit rows. There is at least one epoch, and none is empty. η comes from
    learning_schedule. t is 0 in the first iteration, and continues across epochs.

    X_b has shape (m, n + 1), y (m,), and theta (n + 1,). Keep the defaults above.
    Integer arrays must work too. Do not modify the arguments.

    This is one iteration with η = 0.1, on row 1, whose residual is 3 − 5 = −2:

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> stochastic_gradient_descent(X_b, y, np.array([1.0, 1.0]), [np.array([1])], 1, 10)
    [1.4, 1.8]
    """
    # TODO: loop over the epochs, and over the row indices of each.
    raise NotImplementedError


def minibatch_gradient_descent(
    X_b: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    orders: list[np.ndarray],
    batch_size: int = 20,
    t0: float = 200,
    t1: float = 1000,
) -> np.ndarray:
    """Run one iteration for each slice of batch_size indices, and return the last theta.

        new θ = θ − η · (the gradient of mse on those rows)

    The other arguments and η are as in stochastic_gradient_descent. t counts iterations,
    not rows. Slice each epoch separately. Its last slice may be short: use it, and
    average over the rows that it really has. Keep the defaults above.
    Integer arrays must work too. Do not modify the arguments.

    With batch_size = 2, the epoch [4, 0, 3, 1, 2] is three iterations, on the rows
    [4, 0], [3, 1] and [2]. This is one iteration:

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> minibatch_gradient_descent(X_b, y, np.array([1.0, 1.0]), [np.array([1, 0])], 2, 1, 10)
    [1.3, 1.5]
    """
    # TODO: loop over the epochs, and over the slices of each.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
