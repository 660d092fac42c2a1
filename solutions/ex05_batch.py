"""Exercise 5: batch gradient descent."""

import numpy as np
from ex03_regression import mse_gradient


def batch_gradient_descent(
    X_b: np.ndarray, y: np.ndarray, theta: np.ndarray, eta: float = 0.1, n_iters: int = 1000
) -> np.ndarray:
    for _ in range(n_iters):
        # Not -=, which would change the caller's array.
        theta = theta - eta * mse_gradient(X_b, y, theta)
    return theta
