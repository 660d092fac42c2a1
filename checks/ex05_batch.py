"""Checks, pictures and known mistakes for exercise 5: batch gradient descent."""

import numpy as np

from checks.data import (
    CONTOUR_PLOT_OPTIONS,
    DATA_BACKDROP,
    LESSON_CASE,
    THREE_FEATURE_CASE,
    TINY_GRADIENT_CASE,
    TWO_ROW_CASE,
    X_b,
    add_robustness_checks,
    build_huge_cases,
    build_small_gradient_case,
    compute_hessian,
    draw_regression_case,
    y,
)
from checks.ex03_regression import mse, mse_gradient
from grader.authoring import Long, flat, function, mark

CORE = True
OPTION_RANGES = {"eta": (0.001, 1.0), "start": (-1, 6), "steps": (0, 1000)}
LONG_RUN_OPTIONS = {"count": 1, "timeout": 15, "advice": "long-runs-wrong"}

batch_gradient_descent = function(
    "batch_gradient_descent",
    points=10,
    hints="""Which of your earlier functions computes the gradient of the loss?
    The loop is like the one in exercise 2. theta is now a vector, and there is no history or stop condition.
    First make the single update in the example correct. Then repeat it n_iters times.""",
    idea="""Each iteration computes the whole gradient before it updates any element. The update
    creates a new array, so the caller's theta is not modified in place.""",
)


def compute_max_curvature(X_b):
    """Return the largest eigenvalue of the Hessian of the loss."""
    return np.linalg.eigvalsh(compute_hessian(mse_gradient, X_b)).max()


@batch_gradient_descent.check(
    (*TWO_ROW_CASE, 0.1, 1),
    (*THREE_FEATURE_CASE, 0.05, 1),
    id="takes the right first step",
    weight=3,
    count=4,
)
def draw_single_step_run(draw):
    """computes the first update correctly"""
    return *draw_regression_case(draw), draw.fraction(0.01, 0.09), 1


@batch_gradient_descent.check(
    (*TWO_ROW_CASE, 0.1, 2),
    (*TWO_ROW_CASE, 0.1, 0),
    id="takes exactly n_iters steps",
    weight=3,
    count=4,
    advice="later-steps-wrong",
)
def draw_multi_step_run(draw):
    """runs exactly n_iters iterations

    is correct for one iteration, but not for other numbers of iterations.
    Which values must change between the first iteration and the second?
    Each iteration starts from the previous theta, and computes a new gradient.
    Print the iteration number, the learning rate and theta. Compute the second update on paper."""
    return *draw_regression_case(draw), draw.fraction(0.01, 0.06), draw.integer(2, 9)


def get_two_step_arguments(X_b, y, theta):
    return X_b, y, theta, 0.05, 2


batch_gradient_descent.keeps_arguments(draw_multi_step_run)
batch_gradient_descent.takes_integers(draw_multi_step_run)
add_robustness_checks(
    batch_gradient_descent,
    get_two_step_arguments,
    scale_cases=[(*TWO_ROW_CASE, 30, 2), (*TWO_ROW_CASE, 0, 2)],
    size_cases=build_huge_cases(get_two_step_arguments),
)


@batch_gradient_descent.check(
    (*TWO_ROW_CASE, 0.1, 40),
    Long((*LESSON_CASE, 0.1, 1000), past=1000),
    id="closes in on the normal equation's answer",
    weight=2,
    **LONG_RUN_OPTIONS,
)
def draw_converging_run(draw):
    """converges to the solution of the normal equation

    is correct for a few ordinary iterations, but not for many iterations, or very small or large updates.
    Can anything end your loop early, or change the size of an update?
    This function has no stop condition. It always runs exactly n_iters iterations.
    Remove any tolerance, break, clipping or special case."""
    X_b, y, theta = draw_regression_case(draw)
    eta = round(1 / compute_max_curvature(X_b), 3)  # Half of the largest stable learning rate.
    return X_b, y, theta, eta, 40


@batch_gradient_descent.check(
    (*build_small_gradient_case(1e-9), 0.1, 30),
    (*build_small_gradient_case(1e-6), 5e-6, 60),
    (*TINY_GRADIENT_CASE, 900, 7),
    Long((*TWO_ROW_CASE, 0.001, 1010), past=1000),
    Long((*TWO_ROW_CASE, 0.0001, 10_010), past=10_000),
    id="keeps going when its steps are tiny or many",
    **LONG_RUN_OPTIONS,
)
def draw_small_gradient_run(draw):
    """does not stop early when the updates are very small or the iterations are many"""
    X_b, y, theta = draw_regression_case(draw)
    return X_b, (y * 1e-6).round(7), (theta * 1e-6).round(7), 0.01, draw.integer(20, 30)


@batch_gradient_descent.check(
    (*TWO_ROW_CASE, 900, 30),
    (TWO_ROW_CASE.X_b * [1, 1e6], TWO_ROW_CASE.y, TWO_ROW_CASE.theta, 1e-4, 45),
    Long((*TWO_ROW_CASE, 0.3, 1010), past=1000),
    id="diverges when eta is too large, as far as overflow",
    **LONG_RUN_OPTIONS,
)
def draw_diverging_run(draw):
    """diverges when eta is too large, and continues after an overflow"""
    X_b, y, theta = draw_regression_case(draw)
    eta = round(4 / compute_max_curvature(X_b), 2)  # Twice the largest stable learning rate.
    return X_b, y, theta, eta, draw.integer(20, 30)


@batch_gradient_descent.check(
    id="takes 1000 steps at eta 0.1 unless told otherwise",
    count=1,
    timeout=15,
    advice="wrong-default",
    special=True,
)
def draw_run_with_defaults(draw):
    """uses the defaults eta = 0.1 and n_iters = 1000"""
    # Small features prevent convergence, after which the result would not depend on n_iters.
    X_b = np.array([[1, draw.fraction(0.02, 0.05, digits=3)], [1, -0.03]])
    return X_b, draw.array(2, size=9), draw.array(2)


def trace_batch_descent(eta, start, step_count):
    """Return a row for each theta on the lessons' data, beginning with (`start`, `start`).

    The first 10 steps are each recomputed from the initial theta, so that they show a mistake in
    the learner's loop. Each later step is one iteration from the previous theta, to save time.
    """
    path = [np.full(2, float(start))]
    for step in range(1, step_count + 1):
        if step <= 10:
            next_theta = batch_gradient_descent(X_b, y, path[0].copy(), eta, step)
        else:
            next_theta = batch_gradient_descent(X_b, y, path[-1].copy(), eta, 1)
        path.append(flat(next_theta))
    return np.array(path)


@batch_gradient_descent.picture(**CONTOUR_PLOT_OPTIONS, square=True, **OPTION_RANGES)
def plot_descent_path(eta=0.1, start=0.0, steps=30):
    """The path of theta over {steps} iterations at η = {eta}"""
    yield mark("path", *trace_batch_descent(eta, start, steps).T)


@batch_gradient_descent.picture("x", "y", backdrop=DATA_BACKDROP, **OPTION_RANGES)
def plot_fitted_lines(eta=0.1, start=0.0, steps=30):
    """The line at each of {steps} iterations at η = {eta}"""
    # Each line runs from x = 0 to x = 2, and a nan separates it from the next.
    predictions = trace_batch_descent(eta, start, steps).dot([[1, 1, np.nan], [0, 2, np.nan]])
    yield mark("line", [0, 2, np.nan] * len(predictions), predictions, text="each iteration")
    yield mark("line", [0, 2], predictions[-1, :2], text="the last one")


@batch_gradient_descent.picture("iteration", "mse", logarithmic=True, **OPTION_RANGES)
def plot_loss_curve(eta=0.1, start=0.0, steps=30):
    """The learning curve of {steps} iterations at η = {eta}"""
    losses = flat([mse(X_b, y, theta) for theta in trace_batch_descent(eta, start, steps)])
    label = f"mse goes from {losses[0]:.4g} to {losses[-1]:.4g}"
    yield mark("line", range(len(losses)), losses, text=label)
    yield mark("dots", range(len(losses)), losses, text=label)


batch_gradient_descent.inherits(
    mse_gradient,
    "missing-factor-two",
    "sum-not-mean",
    "missing-two-over-m",
    "averaged-twice",
    "wrong-count",
    "count-of-entries",
    "targets-unused",
    "errors-not-weighted",
    "gradient-summed",
)


def run_descent_variant(X_b, y, theta, eta, n_iters, *, transform_gradient):
    """Return the final theta of a descent that applies `transform_gradient` to each gradient."""
    for _ in range(n_iters):
        theta = theta - eta * transform_gradient(mse_gradient(X_b, y, theta))
    return theta


@batch_gradient_descent.mistake(id="steps-uphill")
def update_sign_flipped(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=-eta, n_iters=n_iters)


@batch_gradient_descent.mistake
def eta_ignored(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=0.1, n_iters=n_iters)


@batch_gradient_descent.mistake
def no_learning_rate(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=1, n_iters=n_iters)


@batch_gradient_descent.mistake(id="start-ignored")
def initial_theta_ignored(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, 0 * theta, eta=eta, n_iters=n_iters)


@batch_gradient_descent.mistake
def one_step_too_many(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=eta, n_iters=n_iters + 1)


@batch_gradient_descent.mistake
def one_step_too_few(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=eta, n_iters=n_iters - 1)


@batch_gradient_descent.mistake
def only_one_step(X_b, y, theta, eta, n_iters):
    return batch_gradient_descent(X_b, y, theta, eta=eta, n_iters=min(n_iters, 1))


@batch_gradient_descent.mistake
def stale_gradient(X_b, y, theta, eta, n_iters):
    """uses the gradient at the initial theta in every iteration.
    At which theta does the second iteration compute the gradient?
    The predictions, the residuals and the gradient all change after every update.
    Compute all of them inside the loop, from the variable that you update."""
    return batch_gradient_descent(X_b, y, theta, eta=eta * n_iters, n_iters=1)


@batch_gradient_descent.mistake(id="not-simultaneous")
def elements_updated_sequentially(X_b, y, theta, eta, n_iters):
    """updates one element of theta before it computes the partial derivative for the next element.
    When you compute the second partial derivative, has the first element already changed?
    All the partial derivatives in one iteration must use the same theta.
    Compute the whole gradient first, and then update theta."""
    theta = theta.astype(float)
    for _ in range(n_iters):
        for index in range(len(theta)):
            theta[index] -= eta * mse_gradient(X_b, y, theta)[index]
    return theta


@batch_gradient_descent.mistake(id="steps-from-start")
def updates_from_initial_theta(X_b, y, theta, eta, n_iters):
    """applies every update to the initial theta, not to the current theta.
    Which theta does the second iteration subtract from?
    Each iteration must start from the result of the previous iteration.
    Check which variable your update reads, and which one it assigns."""
    initial_theta = theta
    for _ in range(n_iters):
        theta = initial_theta - eta * mse_gradient(X_b, y, theta)
    return theta


@batch_gradient_descent.mistake(id="no-descent")
def returns_least_squares_solution(X_b, y, theta, eta, n_iters):
    """returns the theta that minimizes the loss, not the theta after n_iters iterations.
    How far should theta move in one iteration with a small eta?
    After a few iterations, gradient descent is still far from the minimum.
    Update theta exactly n_iters times, and return that result."""
    return np.linalg.pinv(X_b) @ y


@batch_gradient_descent.mistake
def returns_history(X_b, y, theta, eta, n_iters):
    """returns the theta of every iteration, but should return only the last one.
    What shape does the docstring specify for the result?
    Unlike the function in exercise 2, this function returns no history.
    Return only the final theta, after the loop."""
    return [
        batch_gradient_descent(X_b, y, theta, eta=eta, n_iters=step_count)
        for step_count in range(n_iters + 1)
    ]


@batch_gradient_descent.mistake(id="bias-never-moves")
def bias_never_updated(*args):
    """never updates the bias.
    Which elements of theta does your update change?
    The bias is the first element of theta. It has a partial derivative, as every weight does.
    Update every element of theta, including index 0."""
    return run_descent_variant(*args, transform_gradient=lambda gradient: np.r_[0, gradient[1:]])


@batch_gradient_descent.mistake(id="weight-slope-for-bias")
def bias_updated_with_weight_derivative(*args):
    """updates the bias with the partial derivative for the first weight.
    Which element of the gradient belongs to the bias?
    Each element of theta has its own partial derivative, at the same index in the gradient.
    Check the index or the variable in the update of the bias."""
    return run_descent_variant(
        *args, transform_gradient=lambda gradient: np.r_[gradient[1], gradient[1:]]
    )


@batch_gradient_descent.mistake
def loss_for_gradient(X_b, y, theta, eta, n_iters):
    """uses the loss in the update, not the gradient of the loss.
    Should every element of theta change by the same amount?
    The loss is one number, and gives no direction. The gradient has one element for each parameter.
    Check which function your update calls."""
    for _ in range(n_iters):
        theta = theta - eta * mse(X_b, y, theta)
    return theta


@batch_gradient_descent.mistake
def gradient_accumulates(X_b, y, theta, eta, n_iters):
    """adds the gradients of all earlier iterations to the current gradient.
    What is the value of your gradient variable when the second iteration starts?
    Each update uses only the gradient at the current theta.
    Reset the gradient, or the sum that it is computed from, in every iteration."""
    gradient_sum = 0
    for _ in range(n_iters):
        gradient_sum = gradient_sum + mse_gradient(X_b, y, theta)
        theta = theta - eta * gradient_sum
    return theta


def run_row_by_row_descent(X_b, y, theta, eta, n_iters):
    """Return the final theta of a descent that makes one update for each row, `n_iters` times."""
    for row_index in list(range(len(y))) * n_iters:
        theta = theta - eta * mse_gradient(X_b[[row_index]], y[[row_index]], theta)
    return theta


@batch_gradient_descent.mistake(id="updates-for-each-row")
def updates_for_each_row(*args):
    """updates theta after each row, but batch descent makes one update from all the rows.
    With n_iters = 1, how many times does your code change theta?
    Every row must contribute to the gradient at the same theta.
    Compute the gradient over all the rows first, and then update theta once."""
    return run_row_by_row_descent(*args)


@batch_gradient_descent.mistake(id="updates-for-each-row")
def updates_for_each_row_divided_by_row_count(X_b, y, theta, eta, n_iters):
    return run_row_by_row_descent(X_b, y, theta, eta=eta / len(y), n_iters=n_iters)


# Compatibility aliases: see the end of data.py.
batch = batch_gradient_descent
steepest = compute_max_curvature


def thetas(eta, start, steps):
    return trace_batch_descent(eta, start, steps)
