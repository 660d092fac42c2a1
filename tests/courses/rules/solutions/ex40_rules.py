"""Exercise 40: functions with forbidden names, and vectorized ones."""

import numpy as np


def largest_two(values):
    return sorted(values)[-2:]


def sort_values(values):
    result = list(values)
    for end in range(len(result), 1, -1):
        index = result.index(max(result[:end]))
        result[index], result[end - 1] = result[end - 1], result[index]
    return result


def fit_line(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y)


def looped_loss(X, y, w):
    return sum((row @ w - target) ** 2 for row, target in zip(X, y, strict=True)) / len(y)


def row_outputs(X, w):
    return X @ w


def squared_loss(X, y, w):
    return np.mean((row_outputs(X, w) - y) ** 2)


def descend(X, y, step_count):
    w = np.zeros(X.shape[1])
    for _ in range(step_count):
        w = w - 0.01 * X.T @ (X @ w - y) / len(y)
    return w


def descend_in_batches(X, y, batch_size):
    w = np.zeros(X.shape[1])
    for start in range(0, len(y), batch_size):
        rows = slice(start, start + batch_size)
        w = w - 0.01 * X[rows].T @ (X[rows] @ w - y[rows]) / len(y[rows])
    return w


def pair_distances(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=2))


class Line:
    def fit(self, X, y):
        self.weights = np.linalg.solve(X.T @ X, X.T @ y)

    def predict(self, X):
        return X @ self.weights
