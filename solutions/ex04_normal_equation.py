"""Exercise 4: the normal equation."""

import numpy as np


def normal_equation(X_b: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.solve(X_b.T @ X_b, X_b.T @ y)
