"""Exercise 3: linear regression.

The model predicts a target from n features: ŷ = b + w₁x₁ + … + wₙxₙ. The shapes are:

    X      (m, n)       m examples, each with n features
    X_b    (m, n + 1)   the design matrix: X with a first column of ones
    theta  (n + 1,)     the bias, then the weights
    y      (m,)         the targets

y, w and theta are 1-D arrays. Broadcasting makes a column (m, 1) minus a 1-D array
(m,) an (m, m) matrix, with no error message.

The full lesson is in ex03_regression.md.
Check your work with `grader check ex03`, or `pytest grader -k ex03`.
"""

import numpy as np


def add_bias(X: np.ndarray) -> np.ndarray:
    """Return the design matrix X_b: a column of ones, then the columns of X.

    X has shape (m, n), and the result has shape (m, n + 1).
    Integer arrays must work too. Do not modify the arguments.

    >>> add_bias(np.array([[1.0], [2.0]]))
    [[1, 1], [1, 2]]
    """
    # TODO: put a column of ones in front of X.
    raise NotImplementedError


def predict(X_b: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the predictions, which are the matrix product ŷ = X_b θ.

    X_b has shape (m, n + 1), theta (n + 1,), and the result (m,).
    Integer arrays must work too. Do not modify the arguments.

    >>> predict(np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([1.0, 1.0]))
    [2, 3]
    """
    # TODO: return one prediction for each row.
    raise NotImplementedError


def mse(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> float:
    """Return the mean squared error, which is one number: (1/m) Σ (ŷ − y)².

    X_b has shape (m, n + 1), y (m,), and theta (n + 1,).
    Integer arrays must work too. Do not modify the arguments.

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> mse(X_b, y, np.array([1.0, 1.0]))  # The residuals ŷ − y are [-1, -2].
    2.5
    """
    # TODO: return the mean of the squared residuals.
    raise NotImplementedError


def mse_gradient(X_b: np.ndarray, y: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the gradient of mse: one partial derivative for each element of theta.

        gradient = (2/m) X_bᵀ (ŷ − y)

    X_bᵀ is the transpose of X_b. X_b has shape (m, n + 1), y (m,), and theta and the
    result (n + 1,). Integer arrays must work too. Do not modify the arguments.

    >>> X_b, y = np.array([[1.0, 1.0], [1.0, 2.0]]), np.array([3.0, 5.0])
    >>> mse_gradient(X_b, y, np.array([1.0, 1.0]))  # The residuals are [-1, -2].
    [-3, -5]
    """
    # TODO: return the gradient.
    raise NotImplementedError


def gradient_wb(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """Return the gradient of the mean squared error in two parts, as a tuple (dw, db).

        ŷ = X w + b      dw = (2/m) Xᵀ (ŷ − y)      db = (2/m) Σ (ŷ − y)

    X has shape (m, n), with no column of ones. y has shape (m,), and w and dw (n,).
    b and db are numbers. Integers must work too. Do not modify the arguments.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([3.0, 5.0])
    >>> gradient_wb(X, y, np.array([1.0]), 1.0)
    ([-5], -3)
    """
    # TODO: return dw and db.
    raise NotImplementedError


if __name__ == "__main__":
    import grader

    grader.examples()
