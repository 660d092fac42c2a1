"""Shows validators, for functions with many correct results, `varies` and `timeout=`."""

import numpy as np

from grader.authoring import function

shuffle = function(
    "shuffle_epochs", points=2, hints="np.random.permutation returns one random order."
)


@shuffle.check
def draw_counts(draw):
    """returns a different permutation for each epoch"""
    return draw.integer(14, 18), draw.integer(2, 3)


@shuffle.validator
def validate_orders(orders, row_count, epoch_count):
    assert len(orders) == epoch_count, "there must be one order for each epoch"
    for order in orders:
        assert sorted(order) == list(range(row_count)), "each order must have every index once"
    assert len(set(map(tuple, orders))) == epoch_count, "each epoch needs a new random order"


sgd = function(
    "shuffled_sgd",
    points=4,
    hints="""Which of your functions gives the order of the rows?
    The gradient for one row is twice its residual, times its features.""",
    forbidden=["np.linalg"],
)


@sgd.check(weight=3)
def draw_training_run(draw, row_count=12):
    """ends near the least-squares solution"""
    X_b = np.c_[np.ones(row_count), draw.array(row_count, 1, size=1.5)]
    draw.require(np.linalg.cond(X_b) < 2)
    y = X_b @ draw.array(2) + draw.array(row_count) / 50
    return X_b, y.round(2), 0.03, 15


@sgd.check(count=1, timeout=10)
def draw_long_run(draw):
    """handles 1,000 rows"""
    return draw_training_run(draw, row_count=1000)


sgd.varies(draw_training_run)
sgd.keeps_arguments(draw_training_run)


@sgd.validator
def validate_fit(theta, X_b, y, eta, epoch_count):
    assert np.shape(theta) == (X_b.shape[1],), "theta needs one element for each column of X_b"
    distance = np.linalg.norm(theta - np.linalg.lstsq(X_b, y)[0])
    assert distance < 0.1, f"theta is {distance:.3g} from the minimum, and must be within 0.1"
