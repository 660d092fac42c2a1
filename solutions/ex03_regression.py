"""Exercise 3: linear regression."""

import numpy as np


def add_bias(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def predict(X_b: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return X_b @ theta


def mse(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    return float(np.mean((predict(X_b, theta) - y) ** 2))


def mse_gradient(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return 2 / len(X_b) * (X_b.T @ (predict(X_b, theta) - y))


def gradient_wb(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    residuals = X @ w + b - y
    return 2 / len(X) * (X.T @ residuals), float(2 * np.mean(residuals))
