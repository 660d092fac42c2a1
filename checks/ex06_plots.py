"""Checks, pictures and known mistakes for exercise 6: plotting the descent.

Both graded functions draw on a matplotlib Axes, so a `Drawing` describes their expected output.
"""

import numpy as np

from checks.data import (
    DUPLICATE_ROWS_CASE,
    EXACT_FIT_CASE,
    INITIAL_THETA,
    MIXED_DTYPE_CASES,
    SCALE_CHECK_TITLE,
    SIZE_CHECK_TITLE,
    TINY_GRADIENT_CASE,
    TWO_ROW_CASE,
    X,
    add_robustness_checks,
    build_list_formula,
    build_scaled_case,
    build_small_gradient_case,
    build_tall_case,
    build_tall_formulas,
    compute_hessian,
    draw_features,
    y,
)
from checks.ex01_loss import J, dJ
from checks.ex02_descent import descent as gradient_descent
from checks.ex03_regression import (
    add_bias,
    missing_factor_two,
    missing_two_over_m,
    mse_gradient,
    sum_not_mean,
)
from grader.authoring import AX, Curve, Drawing, Formula, Long, flat, function

LOSS_CURVE = Curve([1, -5, 5.25], (-1, 6))  # The polynomial coefficients of J, and the x range.


def build_history_drawing(theta_history, ax, get_point=lambda step, theta: (theta, J(theta))):
    """Return the curve of J, with the point `get_point(step, theta)` for each theta."""
    points = [get_point(step, theta) for step, theta in enumerate(theta_history)]
    return Drawing(curve=LOSS_CURVE, points=points)


def build_expected_history_drawing(theta_history, ax):
    return build_history_drawing(theta_history, ax)


plot_theta_history = function(
    "plot_theta_history",
    points=4,
    hints="""You need to plot a curve and a set of points. What are the x and y values of each?
    Both show J at several values of theta: a grid for the curve, and the history for the points.
    Create the grid, compute J for each element, and plot the result. Repeat for the history.""",
    draws=build_expected_history_drawing,
    idea="""matplotlib draws a curve by joining many points. J gives the y values of both the curve
    and the history.""",
)


@plot_theta_history.check(([0, 0.5], AX), weight=3, count=2, aspect="curve")
def draw_history_for_curve(draw):
    """draws J from -1 to 6"""
    return [draw.number(-4, 9, digits=3) for _ in range(draw.integer(2, 5))], AX


@plot_theta_history.check(
    ([0, 0.512, 0.923], AX),
    (gradient_descent(0, 0.1), AX),
    (gradient_descent(0, 1.1, 10), AX),
    id="marks the point (theta, J(theta)) of every entry",
    weight=3,
    count=2,
    aspect="points",
)
def draw_history_for_points(draw):
    """plots the point (theta, J(theta)) for every element of the history"""
    return draw_history_for_curve(draw)


plot_theta_history.keeps_arguments(draw_history_for_points, aspect="points")
plot_theta_history.holds(
    SCALE_CHECK_TITLE,
    ([1.2345678e-4, 3.5000123477, -1e4, 1e60], AX),
    ([4], AX),
    ([-2, 7, 9], AX),
    aspect="points",
    advice="wrong-at-scale",
)
plot_theta_history.holds(
    SIZE_CHECK_TITLE,
    ([1, 4, 1, 4, 2], AX),
    Long((build_list_formula(110), AX), past=109),
    Long((build_list_formula(430), AX), past=429),
    Long((build_list_formula(1030), AX), past=1024),
    Long((build_list_formula(2100), AX), past=2048),
    Long((build_list_formula(10_100), AX), past=10_000),
    aspect="points",
    advice="wrong-at-size",
)


@plot_theta_history.picture("θ", "J(θ)")
def plot_oscillating_history():
    """The output of plot_theta_history for a descent that oscillates"""
    plot_theta_history([0, 4.0, 1.6, 3.04, 2.176, 2.6944], AX)


@plot_theta_history.mistake
def loss_against_step(*args):
    """plots J against the iteration number, not against theta.
    What are the x and y coordinates of the first point?
    Each element of the history is a theta. Its point must be on the curve of J.
    Use theta as the x coordinate, and the loss at that theta as the y coordinate."""
    return build_history_drawing(*args, get_point=lambda step, theta: (step, J(theta)))


@plot_theta_history.mistake
def theta_against_step(*args):
    """plots theta against the iteration number, but should plot J against theta."""
    return build_history_drawing(*args, get_point=lambda step, theta: (step, theta))


@plot_theta_history.mistake(id="slope-for-loss")
def plots_derivative_not_loss(*args):
    """uses the derivative dJ as the y coordinate of each point, not the loss J."""
    return build_history_drawing(*args, get_point=lambda step, theta: (theta, dJ(theta)))


@plot_theta_history.mistake(id="theta-for-loss")
def plots_theta_not_loss(*args):
    """uses theta as the y coordinate of each point, not the loss J."""
    return build_history_drawing(*args, get_point=lambda step, theta: (theta, theta))


def build_descent_drawing(gradient_function, X, y, theta, eta, n_iters, ax):
    """Return the output of `plot_gradient_descent` if it descends along `gradient_function`."""
    X_b = add_bias(X)
    thetas = [theta]
    for _ in range(n_iters):
        thetas.append(thetas[-1] - eta * gradient_function(X_b, y, thetas[-1]))
    return Drawing(value=thetas[1:], points=np.c_[X, y], lines=thetas[:-1])


def build_expected_descent_drawing(X, y, theta, eta, n_iters, ax):
    return build_descent_drawing(mse_gradient, X, y, theta, eta, n_iters, ax)


plot_gradient_descent = function(
    "plot_gradient_descent",
    points=6,
    hints="""Which part happens once, and which parts happen in every iteration?
    Two points define a line. Compute the predictions at a small x and a large x, and join them.
    Plot the data. In each iteration, plot the line, update theta, and append the new theta to a list.""",
    draws=build_expected_descent_drawing,
    idea="""Two points define a line, so each iteration needs only the predictions at the smallest
    and the largest x.""",
)


def draw_descent_arguments(draw):
    row_count = draw.integer(3, 6)
    X = draw_features(draw, row_count, feature_count=1)
    y = draw.array(row_count, size=9)
    theta = draw.array(2)
    eta = draw.fraction(0.01, 0.09)
    n_iters = draw.integer(2, 4)
    return X, y, theta, eta, n_iters, AX


def get_plot_arguments(X_b, y, theta, eta=0.05, n_iters=2):
    """Return the arguments of `plot_gradient_descent` for the first feature of `X_b`."""
    return X_b[:, 1:2], y, theta[:2], eta, n_iters, AX


ONE_STEP_RUN = get_plot_arguments(*TWO_ROW_CASE, eta=0.1, n_iters=1)
TWO_STEP_RUN = get_plot_arguments(*TWO_ROW_CASE, eta=0.1, n_iters=2)
SMALL_GRADIENT_RUN = get_plot_arguments(*build_small_gradient_case(1e-6), eta=0.01, n_iters=12)
LARGE_TARGETS_RUN = get_plot_arguments(*build_scaled_case(target_scale=1e9))
LONG_RUNS = [
    Long(get_plot_arguments(*TWO_ROW_CASE, eta=0.001, n_iters=210), past=209),
    Long(get_plot_arguments(*TWO_ROW_CASE, eta=0.001, n_iters=1010), past=1000),
]
MANY_POINTS_CASE = build_tall_formulas(10_100)
MANY_POINTS_RUN = (
    Formula("np.linspace(0, 2, 10_100)[:, None]"),
    MANY_POINTS_CASE.y,
    MANY_POINTS_CASE.theta,
    0.05,
    2,
    AX,
)

plot_gradient_descent.check(
    ONE_STEP_RUN,
    TWO_STEP_RUN,
    weight=3,
    count=3,
    id="returns the theta after each step",
    title="returns the theta after each iteration",
)(draw_descent_arguments)
plot_gradient_descent.check(
    ONE_STEP_RUN, weight=2, count=2, aspect="points", title="draws the data"
)(draw_descent_arguments)
plot_gradient_descent.check(
    TWO_STEP_RUN,
    (X, y, INITIAL_THETA, 0.5, 15, AX),
    weight=3,
    count=2,
    aspect="lines",
    id="draws the fitted line before each step",
    title="draws the fitted line before each update",
)(draw_descent_arguments)
plot_gradient_descent.keeps_arguments(draw_descent_arguments)
plot_gradient_descent.takes_integers(draw_descent_arguments)
add_robustness_checks(
    plot_gradient_descent,
    get_plot_arguments,
    scale_cases=[
        SMALL_GRADIENT_RUN,
        get_plot_arguments(*EXACT_FIT_CASE, eta=0.1, n_iters=4),
        get_plot_arguments(*TINY_GRADIENT_CASE, eta=900, n_iters=7),
        get_plot_arguments(*TWO_ROW_CASE, eta=0, n_iters=2),
    ],
    size_cases=LONG_RUNS,
)
plot_gradient_descent.holds(
    "draws every line, even if there are many or they are steep",
    SMALL_GRADIENT_RUN,
    LARGE_TARGETS_RUN,
    *LONG_RUNS,
    id="draws every line, however many or steep",
    aspect="lines",
    timeout=7.5,
    advice="wrong-at-size",
)
plot_gradient_descent.holds(
    "draws every point, even if there are many or their values are large",
    LARGE_TARGETS_RUN,
    get_plot_arguments(*MIXED_DTYPE_CASES[0]),
    get_plot_arguments(*DUPLICATE_ROWS_CASE),
    Long(get_plot_arguments(*build_tall_case(110)), past=109),
    Long(get_plot_arguments(*build_tall_case(430)), past=429),
    Long(get_plot_arguments(*build_tall_case(2100)), past=2048),
    Long(MANY_POINTS_RUN, past=10_000),
    id="draws every point, however many or far out",
    aspect="points",
    advice="wrong-at-size",
)


@plot_gradient_descent.picture(
    "x", "y", frame=(-0.15, 2.15, -1, 12.5), eta=(0.001, 1.0), steps=(1, 1000)
)
def plot_fitted_lines(eta=0.1, steps=10):
    """The output of plot_gradient_descent for {steps} iterations at η = {eta}"""
    plot_gradient_descent(X, y, flat(INITIAL_THETA), eta, steps, AX)


for gradient_mistake in (missing_factor_two, sum_not_mean, missing_two_over_m):
    plot_gradient_descent.mistake(gradient_mistake, through=build_descent_drawing)


@plot_gradient_descent.mistake(id="steps-uphill")
def update_sign_flipped(*args):
    return build_descent_drawing(lambda X_b, y, theta: -mse_gradient(X_b, y, theta), *args)


@plot_gradient_descent.mistake
def stale_gradient(X, y, initial_theta, *args):
    """uses the gradient at the initial theta in every iteration.
    At which theta does the second iteration compute the gradient?
    The predictions, the residuals and the gradient all change after every update.
    Compute all of them inside the loop, from the variable that you update."""

    def compute_initial_gradient(X_b, y, theta):
        return mse_gradient(X_b, y, initial_theta)

    return build_descent_drawing(compute_initial_gradient, X, y, initial_theta, *args)


@plot_gradient_descent.mistake(id="start-returned")
def initial_theta_returned(X, y, initial_theta, *args):
    """includes the initial theta in the list that it returns.
    For n_iters = 1, what should the list contain?
    The list has one element for each iteration: the theta after that update.
    Start with an empty list, append after each update, and return the list."""
    expected = build_expected_descent_drawing(X, y, initial_theta, *args)
    return expected._replace(value=[initial_theta, *expected.value])


@plot_gradient_descent.mistake
def recorded_before_step(*args):
    """returns the theta from before each update, not after it."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(value=expected.lines)


@plot_gradient_descent.mistake
def returns_last_theta(*args):
    """returns only the last theta, not a list with the theta of every iteration."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(value=expected.value[-1])


@plot_gradient_descent.mistake
def history_aliased(*args):
    """returns a list in which every element is the last theta.
    Is each element of your list a new array, or the same array?
    A list stores references. If -= modifies an array in place, every reference shows the new value.
    Create a new array in each iteration, or append a copy."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(value=expected.value[-1:] * len(expected.value))


@plot_gradient_descent.mistake
def line_after_step(*args):
    """draws each line after the update, so the line for the initial theta is missing.
    Which theta does your first line show?
    The first line must show the initial theta.
    In each iteration, draw the line before you update theta."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(lines=expected.value)


@plot_gradient_descent.mistake
def slope_and_intercept_swapped(*args):
    """draws its lines with the intercept and the slope swapped.
    What should the y value of the line be at x = 0?
    The first element of theta is the bias, which is the intercept.
    Check which element of theta multiplies x."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(lines=np.fliplr(expected.lines))


@plot_gradient_descent.mistake(id="line-never-moves")
def initial_line_only(X, y, initial_theta, *args):
    """draws the line for the initial theta, but omits lines for later iterations.
    Where does your code compute the y values of the line, and where does it draw them?
    theta changes in every iteration, so the line changes too.
    Compute and draw the line inside the loop, from the current theta."""
    expected = build_expected_descent_drawing(X, y, initial_theta, *args)
    return expected._replace(lines=[initial_theta])


@plot_gradient_descent.mistake
def whole_descent_each_step(X, y, theta, eta, n_iters, ax):
    """runs a complete descent in each iteration, but should update theta only once.
    How many iterations does batch_gradient_descent run by default?
    Each iteration of this loop is a single update.
    If you call batch_gradient_descent, pass the number of iterations."""

    def compute_equivalent_gradient(X_b, y, theta):
        """Return the gradient for which one update equals 1000 iterations, in closed form."""
        iteration_matrix = np.eye(2) - eta * compute_hessian(mse_gradient, X_b)
        contraction = np.linalg.matrix_power(iteration_matrix, 1000)
        optimal_theta = np.linalg.pinv(X_b) @ y
        return (np.eye(2) - contraction) @ (theta - optimal_theta) / eta

    return build_descent_drawing(compute_equivalent_gradient, X, y, theta, eta, n_iters, ax)


@plot_gradient_descent.mistake
def line_joins_min_and_max(X, *args):
    """draws a rising line when the slope is negative.
    If the slope is negative, is the smallest prediction at the smallest x?
    Each end of the line needs an x value and the prediction at that same x.
    Compute the predictions at the two x values. Do not sort them, or take their minimum and maximum."""
    expected = build_expected_descent_drawing(X, *args)
    # A line with a negative slope is reflected about the midpoint of the x range.
    lines = [
        (intercept + min(slope, 0) * (X.min() + X.max()), abs(slope))
        for intercept, slope in expected.lines
    ]
    return expected._replace(lines=lines)


@plot_gradient_descent.mistake
def first_update_repeated(*args):
    """returns the result of the first update for every iteration.
    Which theta does the second iteration start from?
    Each iteration must start from the result of the previous iteration.
    Check which variable your update reads, and which one it assigns."""
    expected = build_expected_descent_drawing(*args)
    return expected._replace(value=expected.value[:1] * len(expected.value))
