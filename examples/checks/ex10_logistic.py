"""Shows `vectorized=`, `rtol=`, a known mistake and a picture."""

import numpy as np

from grader.authoring import flat, function, mark

sigmoid = function(
    "sigmoid", points=2, hints="np.exp works on a whole array at once.", vectorized=True
)


@sigmoid.check(weight=3)
def draw_scores(draw):
    """converts each score to a probability"""
    return draw.array(draw.integer(2, 6))


@sigmoid.picture("z", "probability")
def plot_sigmoid():
    """The sigmoid function"""
    scores = np.linspace(-6, 6, 49)
    yield mark("line", scores, flat(sigmoid(scores)))


# The tolerance accepts a small constant inside the logarithms, which many books add.
loss = function(
    "logistic_loss",
    points=4,
    hints="""Which of the two logarithms counts when y is 1? And when y is 0?
    Compute the probabilities, then the mean log loss, and then add the penalty.""",
    rtol=1e-4,
)


@loss.check
def draw_labeled_data(draw):
    """follows the formula, with a penalty"""
    row_count = draw.integer(3, 6)
    X_b = np.c_[np.ones(row_count), draw.array(row_count, 2, size=1.5)]
    return X_b, np.arange(row_count) % 2, draw.array(3, size=1.5), draw.fraction(0.1, 2)


@loss.mistake
def penalizes_bias(X_b, y, theta, penalty):
    """includes the bias in the penalty.
    Which elements of theta are weights?
    The penalty starts at index 1."""
    return loss(X_b, y, theta, penalty) + penalty / 2 * theta[0] ** 2


gradient = function(
    "logistic_gradient",
    points=4,
    hints="""Which term has one element for each row?
    Compute the gradient without the penalty first. Then add the penalty to the weights.""",
    vectorized=True,
)
gradient.check(weight=4)(draw_labeled_data)
gradient.keeps_arguments(draw_labeled_data)


@gradient.mistake(id="penalizes-bias")
def penalizes_bias_in_gradient(X_b, y, theta, penalty):
    return gradient(X_b, y, theta, 0) + penalty * theta
