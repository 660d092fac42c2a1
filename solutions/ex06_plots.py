"""Exercise 6: plotting the descent."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from ex01_loss import J
from ex03_regression import add_bias, mse_gradient, predict

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_theta_history(theta_history: list[float], ax: Axes) -> None:
    grid = np.linspace(-1, 6, 141)
    ax.plot(grid, [J(theta) for theta in grid])
    ax.plot(theta_history, [J(theta) for theta in theta_history], "r+-")


def plot_gradient_descent(
    X: np.ndarray, y: np.ndarray, theta: np.ndarray, eta: float, n_iters: int, ax: Axes
) -> list[np.ndarray]:
    ax.plot(X, y, "b.")
    X_b, ends = add_bias(X), np.array([[X.min()], [X.max()]])
    thetas = []
    for _ in range(n_iters):
        ax.plot(ends, predict(add_bias(ends), theta), "r-", alpha=0.4)
        theta = theta - eta * mse_gradient(X_b, y, theta)
        thetas.append(theta)
    return thetas
