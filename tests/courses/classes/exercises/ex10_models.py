"""Exercise 10: models."""


def prepend_ones(X):
    """Return X with a first column of ones."""
    raise NotImplementedError


class LinearRegression:
    """A linear model.

    >>> model = LinearRegression(0.5, epochs=1)
    """

    def __init__(self, eta, epochs=3):
        """Store eta and epochs."""
        raise NotImplementedError

    def fit(self, X, y):
        """Set coef_ and intercept_, and return the model.

        >>> LinearRegression(0.5, epochs=1).fit(np.array([[2.0]]), np.array([1.0])).coef_
        [1]
        """
        raise NotImplementedError

    def predict(self, X):
        """Return one prediction for each row of X."""
        raise NotImplementedError


def compute_error(X, y, eta):
    """Return the mean squared error of a fitted LinearRegression."""
    raise NotImplementedError


class Stack:
    """A last-in, first-out container."""

    def __init__(self):
        raise NotImplementedError

    def push(self, item):
        raise NotImplementedError

    def pop(self):
        raise NotImplementedError

    def __len__(self):
        raise NotImplementedError
