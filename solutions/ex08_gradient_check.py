"""Exercise 8: gradient checking."""

from collections.abc import Callable

import numpy as np


def numerical_gradient(
    f: Callable[[np.ndarray], float], theta: np.ndarray, h: float = 1e-5
) -> np.ndarray:
    offsets = h * np.eye(len(theta))
    return np.array([(f(theta + offset) - f(theta - offset)) / (2 * h) for offset in offsets])
