"""Exercise 12: a model as a class.

The full lesson is in ex12_model.md.
Check your work with `grader check ex12`.
"""

import numpy as np


class LinearRegression:
    """Linear regression by batch gradient descent, with the interface of scikit-learn."""

    def __init__(self, eta=0.1, n_iters=100):
        self.eta = eta
        self.n_iters = n_iters

    def fit(self, X, y):
        """Set coef_ (the weights) and intercept_ (the bias), and return self.

        Start both at zero, and run self.n_iters iterations on the mean squared error.
        X has shape (m, n), with no column of ones. Do not use np.linalg.
        """
        # TODO: train the model.
        raise NotImplementedError

    def predict(self, X):
        """Return one prediction for each row of X, from coef_ and intercept_."""
        # TODO: return the predictions.
        raise NotImplementedError
