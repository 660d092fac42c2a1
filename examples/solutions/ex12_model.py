"""Exercise 12: a model as a class."""

import numpy as np


class LinearRegression:
    def __init__(self, eta=0.1, n_iters=100):
        self.eta = eta
        self.n_iters = n_iters

    def fit(self, X, y):
        self.coef_ = np.zeros(X.shape[1])
        self.intercept_ = 0.0
        for _ in range(self.n_iters):
            residuals = X @ self.coef_ + self.intercept_ - y
            self.coef_ = self.coef_ - self.eta * 2 / len(y) * (X.T @ residuals)
            self.intercept_ = self.intercept_ - self.eta * 2 * np.mean(residuals)
        return self

    def predict(self, X):
        return X @ self.coef_ + self.intercept_
