"""Exercise 7: the learning rate and feature scaling."""

import numpy as np


def max_learning_rate(X_b: np.ndarray) -> float:
    hessian = 2 / len(X_b) * (X_b.T @ X_b)
    return float(2 / np.linalg.eigvalsh(hessian).max())


def standardize(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    mean, std = X.mean(axis=0), X.std(axis=0)
    return (X - mean) / std, mean, std


def unscale(theta: np.ndarray, mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    weights = theta[1:] / std
    return np.concatenate([[theta[0] - weights @ mean], weights])
