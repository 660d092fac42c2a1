"""Checks, pictures and known mistakes for exercise 8: the numerical gradient."""

import numpy as np

from checks.data import SCALE_CHECK_TITLE, THREE_FEATURE_CASE
from checks.ex03_regression import mse, mse_gradient
from grader.authoring import Formula, Long, flat, function, mark

SUM_OF_CUBES = Formula("lambda v: np.sum(v ** 3)")
CUBES_PLUS_PRODUCT = Formula("lambda v: np.sum(v ** 3) + np.prod(v)")
SAMPLE_X_B, SAMPLE_Y, SAMPLE_THETA = THREE_FEATURE_CASE
THETA_GRID = np.linspace(-0.2, 2.2, 49)

numerical_gradient = function(
    "numerical_gradient",
    points=4,
    hints="""How many times must you call f if theta has three elements?
    For each index, you need two float copies of theta: one with that element increased, and one with it decreased.
    Loop over the indices. Check that the first example gives 13 before you try a longer theta.""",
    idea="""Each row of h times the identity matrix changes one element of theta. The addition
    creates a new float array, so theta is never modified in place.""",
)


def draw_function_and_theta(draw):
    """Draw f and theta. f has cross terms, which expose an element that is not restored."""
    f = Formula(f"lambda v: np.sum(v ** 3) + {draw.fraction(0.5, 3)} * np.sum(v) ** 2")
    theta = draw.array(draw.integer(2, 4))
    return f, theta


@numerical_gradient.check(
    (SUM_OF_CUBES, np.array([2.0]), 1.0),
    (CUBES_PLUS_PRODUCT, np.array([1.0, 0.0, -2.0]), 0.5),
    id="takes central differences with the h that it is given",
    weight=3,
)
def draw_large_h_arguments(draw):
    """computes central differences with the given h"""
    return *draw_function_and_theta(draw), draw.fraction(0.1, 0.9)


@numerical_gradient.check(id="finds the true slopes with a small h", weight=2, count=3)
def draw_small_h_arguments(draw):
    """approximates the exact gradient when h is small"""
    f, theta = draw_function_and_theta(draw)
    # Rounding error in f is amplified by 1 / h, so the gradient must not be close to zero.
    draw.require(abs(numerical_gradient(eval(f.source), theta)).max() > 2)
    return f, theta, 1e-5


numerical_gradient.keeps_arguments(draw_large_h_arguments)
numerical_gradient.takes_integers(draw_large_h_arguments)


@numerical_gradient.check(
    id="uses h = 1e-5 unless told otherwise", count=2, advice="wrong-default", special=True
)
def draw_arguments_without_h(draw):
    """uses the default h = 1e-5"""
    # Only a high-frequency function gives different results for different small values of h.
    f = Formula(f"lambda v: np.sum(np.sin({draw.integer(900, 1100)} * v))")
    return f, (draw.array(2) / 4000).round(6)


numerical_gradient.holds(
    SCALE_CHECK_TITLE,
    (SUM_OF_CUBES, np.array([0.0123456789, -0.0003]), 0.001),
    (SUM_OF_CUBES, np.array([3e20, -1e20]), 1e19),
    (SUM_OF_CUBES, np.array([1.5, 2.25]), 20),
    (Formula("lambda v: 3e-8 * v[0]"), np.zeros(1), 1e-9),
    (Formula("lambda v: np.sum(np.sin(1e11 * v))"), np.array([1e-12, -4e-12]), 1e-12),
    (Formula("lambda v: np.sum(v ** 3 - v)"), np.arange(110) % 7 / 2, 0.5),
    (Formula("lambda v: 2**30 + v[0]"), np.array([2.0]), 0.125),
    Long((SUM_OF_CUBES, Formula("np.arange(1100) % 7 / 2"), 0.5), past=1024),
    advice="wrong-at-scale",
)


@numerical_gradient.picture(
    "θ", "f(θ) = θ³", backdrop=[mark("line", THETA_GRID, THETA_GRID**3)], h=(0.01, 1.2)
)
def plot_tangent_and_secant(h=1.0):
    """The tangent at θ = 1, and the secant of the central difference with h = {h}"""
    estimated_derivative = flat(numerical_gradient(lambda v: v[0] ** 3, np.ones(1), h))[0]
    yield mark("line", [0, 2], [-2, 4], text="tangent: slope 3")
    secant_y = (1 - h) ** 3 + np.array([0, 2 * h * estimated_derivative])
    label = f"secant: slope {estimated_derivative:.5g}"
    yield mark("line", [1 - h, 1 + h], secant_y, text=label)
    yield mark("dots", [1 - h, 1 + h], secant_y, text=label)


def build_bar_mark(heights, offset, text):
    """Return a bar for each of `heights`, whose left edge is at its index plus `offset`."""
    left_edges = np.arange(len(heights))[:, None] + offset
    corners_x = left_edges + [0, 0, 0.35, 0.35, np.nan]
    return mark("area", corners_x, np.outer(heights, [0, 1, 1, 0, np.nan]), text=text)


@numerical_gradient.picture("index in theta", "partial derivative of mse")
def plot_gradient_check():
    """A gradient check on five rows of data. The bars of each pair should be equal"""
    analytic = flat(mse_gradient(SAMPLE_X_B, SAMPLE_Y, SAMPLE_THETA.copy()))
    numerical = flat(
        numerical_gradient(lambda v: mse(SAMPLE_X_B, SAMPLE_Y, v), SAMPLE_THETA.copy(), 1e-4)
    )
    yield build_bar_mark(analytic, offset=-0.37, text="mse_gradient")
    yield build_bar_mark(numerical, offset=0.02, text="numerical_gradient of mse")


def build_offsets(theta, h):
    """Return a matrix whose row i is the offset that adds `h` to element i of `theta`."""
    return h * np.eye(len(theta))


@numerical_gradient.mistake
def forward_difference(f, theta, h):
    """computes a forward difference, not a central difference.
    At which two points does your code evaluate f?
    A central difference uses one point on each side of theta, both at the distance h.
    Evaluate f with the element increased by h, and with the original element decreased by h."""
    return [(f(theta + offset) - f(theta)) / h for offset in build_offsets(theta, h)]


@numerical_gradient.mistake
def backward_difference(f, theta, h):
    """computes a backward difference, not a central difference."""
    return [(f(theta) - f(theta - offset)) / h for offset in build_offsets(theta, h)]


@numerical_gradient.mistake(id="nudge-undone")
def forward_difference_divided_by_2h(f, theta, h):
    """returns half of a forward difference, as if the second point were theta itself."""
    return np.divide(forward_difference(f, theta, h), 2)


@numerical_gradient.mistake
def divided_by_h(f, theta, h):
    """returns twice the central difference, as if it divided by h and not by 2h.
    What is the distance between the two points at which you evaluate f?
    The change in f is divided by that whole distance. Python evaluates * and / from left to right.
    Compare your denominator with the formula, including its parentheses."""
    return numerical_gradient(f, theta, h) * 2


@numerical_gradient.mistake(id="missing-brackets")
def missing_parentheses(f, theta, h):
    """multiplies by h, but h belongs in the denominator."""
    return numerical_gradient(f, theta, h) * h * h


@numerical_gradient.mistake(id="all-entries-nudged")
def all_elements_perturbed(f, theta, h):
    """changes all the elements of theta at once, so every partial derivative is the same.
    Which elements change when you add a number to an array?
    Broadcasting adds the number to every element. A partial derivative changes only one element.
    Change only one element of your copy in each iteration."""
    return [(f(theta + h) - f(theta - h)) / (2 * h)] * len(theta)


@numerical_gradient.mistake(id="same-array-twice")
def perturbed_arrays_aliased(f, theta, h):
    """returns zero for every partial derivative.
    Do your two calls of f receive different values?
    Assignment does not copy an array. If two names refer to one array, adding and subtracting h cancel.
    Print both arguments of f, and check that you store each result. Use two separate float copies of theta."""
    return np.zeros(len(theta))


@numerical_gradient.mistake(id="nudge-left-behind")
def element_not_restored(f, theta, h):
    """leaves each element decreased by h when it computes the later partial derivatives.
    When you compute the second partial derivative, what is the value of the first element?
    Every partial derivative must be computed at the original theta.
    Restore the element after each iteration, or start each iteration with a new copy."""
    # Row i is theta with h subtracted from every element before index i.
    shifted_thetas = theta - h * np.tri(len(theta), k=-1)
    return [
        numerical_gradient(f, shifted_theta, h)[index]
        for index, shifted_theta in enumerate(shifted_thetas)
    ]


@numerical_gradient.mistake
def h_ignored(f, theta, h):
    """always uses a very small h, not the value that the caller passes.
    Where does your code use the parameter h?
    A constant or a global variable does not change when the caller passes another value.
    Use the parameter both to change theta and in the denominator. Do not assign to it."""
    return numerical_gradient(f, theta)


@numerical_gradient.mistake(id="nudge-grows")
def offsets_accumulate(f, theta, h):
    """also changes all the earlier elements of theta when it computes each partial derivative.
    In the second iteration, which elements of theta differ from their original values?
    A partial derivative changes exactly one element of theta.
    Start each iteration with a new offset array, or with new copies of theta."""
    cumulative_offsets = h * np.tri(len(theta))
    return [(f(theta + offset) - f(theta - offset)) / (2 * h) for offset in cumulative_offsets]


@numerical_gradient.mistake
def function_called_on_one_element(f, theta, h):
    """evaluates f on one element at a time, but f needs the whole vector theta.
    How many elements does the argument of f have in your code?
    A partial derivative can depend on the other elements of theta, although they do not change.
    Pass f a copy of the whole theta in which one element is changed."""
    return [numerical_gradient(f, np.array([element]), h)[0] for element in theta]


@numerical_gradient.mistake
def offset_added_to_result(f, theta, h):
    """returns 1 for every partial derivative, as if h were added to the result of f and not to theta.
    Do your two calls of f receive different values?
    A derivative measures how the result of f changes when its argument changes.
    Change one element of theta before you call f."""
    return np.ones(len(theta))
