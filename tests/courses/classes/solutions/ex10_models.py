"""Exercise 10: models."""

import numpy as np


def prepend_ones(X):
    return np.c_[np.ones(len(X)), X]


class LinearRegression:
    def __init__(self, eta, epochs=3):
        self.eta = eta
        self.epochs = epochs

    def fit(self, X, y):
        self.coef_ = np.zeros(X.shape[1])
        self.intercept_ = 0.0
        for _ in range(self.epochs):
            errors = self.predict(X) - y
            self.coef_ = self.coef_ - self.eta * X.T @ errors / len(y)
            self.intercept_ = self.intercept_ - self.eta * errors.mean()
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_


def compute_error(X, y, eta):
    model = LinearRegression(eta).fit(X, y)
    return np.mean((model.predict(X) - y) ** 2)


class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop()

    def __len__(self):
        return len(self.items)
