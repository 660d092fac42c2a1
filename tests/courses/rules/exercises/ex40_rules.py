"""Exercise 40: functions with forbidden names, and vectorized ones."""


def largest_two(values):
    """Return the two largest values, in ascending order."""
    raise NotImplementedError


def sort_values(values):
    """Return a new list of the values, in ascending order."""
    raise NotImplementedError


def fit_line(X, y):
    """Return the least-squares weights."""
    raise NotImplementedError


def looped_loss(X, y, w):
    """Return the mean squared error, with a loop."""
    raise NotImplementedError


def row_outputs(X, w):
    """Return the dot product of each row with w."""
    raise NotImplementedError


def squared_loss(X, y, w):
    """Return the mean squared error."""
    raise NotImplementedError


def descend(X, y, step_count):
    """Return the weights after step_count steps of size 0.01 from zero."""
    raise NotImplementedError


def descend_in_batches(X, y, batch_size):
    """Return the weights after one step of size 0.01 for each batch."""
    raise NotImplementedError


def pair_distances(A, B):
    """Return the distance from each row of A to each row of B."""
    raise NotImplementedError


class Line:
    def fit(self, X, y):
        """Set self.weights to the least-squares weights."""
        raise NotImplementedError

    def predict(self, X):
        """Return the dot product of each row with the weights."""
        raise NotImplementedError
