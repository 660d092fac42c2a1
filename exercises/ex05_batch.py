"""Exercise 5: batch gradient descent.

This is the update rule of exercise 2, for a vector θ. "Batch" means that every
iteration uses all m examples. You wrote the gradient in exercise 3.

The full lesson is in ex05_batch.md.
Check your work with `grader check ex05`, or `pytest grader -k ex05`.
"""

import numpy as np
from ex03_regression import mse_gradient


def batch_gradient_descent(
    X_b: np.ndarray, y: np.ndarray, theta: np.ndarray, eta: float = 0.1, n_iters: int = 1000
) -> np.ndarray:
    """Start at theta, run exactly n_iters iterations (perhaps 0), and return the last theta.

        new θ = θ − η · (the gradient of mse at θ)

    X_b has shape (m, n + 1), y (m,), and theta and the result (n + 1,). Do not stop
    early, even if the updates are tiny or growing. Keep the defaults above.
    Integer arrays must work too. Do not modify the arguments.

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> batch_gradient_descent(X_b, y, np.array([1.0, 1.0]), 0.1, 1)
    [1.3, 1.5]
    """
    # TODO: update theta n_iters times, and return it.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
