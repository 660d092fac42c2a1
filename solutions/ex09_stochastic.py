"""Exercise 9: stochastic and mini-batch gradient descent."""

import numpy as np
from ex03_regression import mse_gradient


def learning_schedule(t: int, t0: float, t1: float) -> float:
    return t0 / (t + t1)


def stochastic_gradient_descent(
    X_b: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    orders: list[np.ndarray],
    t0: float = 5,
    t1: float = 50,
) -> np.ndarray:
    for t, row in enumerate(row for order in orders for row in order):
        gradient = mse_gradient(X_b[row : row + 1], y[row : row + 1], theta)
        theta = theta - learning_schedule(t, t0, t1) * gradient
    return theta


def minibatch_gradient_descent(
    X_b: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
    orders: list[np.ndarray],
    batch_size: int = 20,
    t0: float = 200,
    t1: float = 1000,
) -> np.ndarray:
    batches = [
        order[start : start + batch_size]
        for order in orders
        for start in range(0, len(order), batch_size)
    ]
    for t, rows in enumerate(batches):
        theta = theta - learning_schedule(t, t0, t1) * mse_gradient(X_b[rows], y[rows], theta)
    return theta
