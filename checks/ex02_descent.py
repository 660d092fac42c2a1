"""Checks, pictures and known mistakes for exercise 2: gradient descent on a scalar theta."""

import math

import numpy as np

from checks.data import SCALE_CHECK_TITLE
from checks.ex01_loss import PARABOLA, J, dJ
from grader.authoring import Endless, Long, flat, function, mark

CORE = True

gradient_descent = function(
    "gradient_descent",
    points=16,
    hints="""Which value from the previous iteration does the stop condition need?
    Each iteration updates theta, appends it to the history, and compares J before and after.
    Start with a list that holds initial_theta, and a loop of n_iters iterations. Add the stop condition last.""",
    history="theta_history",
    idea="""The for loop enforces the iteration limit, so no counter is needed. Each iteration
    reads the current theta from the last element of the history.""",
)


def draw_unambiguous_start(draw, eta, n_iters=10_000, epsilon=1e-8):
    """Draw an initial theta for which rounding error cannot change the number of iterations.

    A run is rejected if any change in J is within 1e-11 of `epsilon`.
    """
    initial_theta = round(2.5 + draw.choice(-1, 1) * draw.fraction(1, 12), 2)
    history = gradient_descent(initial_theta, eta, n_iters=n_iters, epsilon=epsilon)
    loss_changes = abs(np.diff([J(theta) for theta in history]))
    draw.require(abs(loss_changes - epsilon).min() > 1e-11)
    return initial_theta


@gradient_descent.check(
    (0, 0.1), (0, 0.8), id="converges near 2.5, in 46 entries at eta 0.1 and 22 at 0.8", weight=4
)
def draw_converging_run(draw):
    """converges near 2.5: the history has 46 elements at eta 0.1, and 22 at 0.8"""
    eta = draw.fraction(0.05, 0.95)
    return draw_unambiguous_start(draw, eta), eta


@gradient_descent.check(
    (0, 0.1, 2), (0, 0.1, 1), (0, 0.1, 0), (0, 0.1, 45), id="stops after n_iters steps", weight=3
)
def draw_iteration_limited_run(draw):
    """stops after n_iters iterations"""
    n_iters = draw.integer(2, 12)
    eta = draw.fraction(0.02, 0.3)
    return draw_unambiguous_start(draw, eta, n_iters), eta, n_iters


@gradient_descent.check(
    (0, 0.1, 100, 0.5),
    (0, 1.0),
    (0, 1),
    (0, 0.5),
    (2.5, 0.1),
    (-4, 0.25, 50, 1),
    (0.5, 0.25, 9, 3),
    weight=3,
)
def draw_early_stopping_run(draw):
    """stops once J changes by less than epsilon"""
    n_iters = 500
    epsilon = draw.choice(0.01, 0.3, 1e-4, 1e-6)
    eta = draw.fraction(0.05, 0.95)
    initial_theta = draw_unambiguous_start(draw, eta, n_iters=n_iters, epsilon=epsilon)
    return initial_theta, eta, n_iters, epsilon


@gradient_descent.check(
    (0, 0.01),
    Long((0, 0.001), past=3682),
    id="needs 424 entries at eta 0.01, and 3682 at 0.001",
    weight=2,
    count=1,
)
def draw_slowly_converging_run(draw):
    """returns 424 elements at eta 0.01, and 3682 at 0.001"""
    eta = draw.fraction(0.02, 0.04, digits=3)
    return draw_unambiguous_start(draw, eta), eta


@gradient_descent.check(
    (0, 1.1, 10),
    (0, 1.1),
    Long((0, 1.1, 10_010), past=10_000),
    Long((0, 1.1, 100_010), past=100_000),
    id="runs to the cap without raising when it diverges: 10001 entries at eta 1.1",
    weight=4,
    count=1,
    head=40,
)
def draw_diverging_run(draw):
    """runs to the iteration limit without an exception when it diverges: 10001 elements at eta 1.1"""
    initial_theta = draw.fraction(4, 14)
    eta = draw.fraction(2, 3)
    n_iters = draw.integer(700, 800)
    return initial_theta, eta, n_iters


gradient_descent.holds(
    SCALE_CHECK_TITLE,
    (0.0012345678, 3e-7, 3),
    (1e7, 1e-10, 3),
    (100, 1e-11, 3),
    (1e100, 0.1, 3),
    (1e200, 0.25, 3),
    (0, 0.4, 50, 1e-12),
    (-90, 0.1, 50, 400),
    (1, 300, 3),
    (1, 0, 3),
    (0, 0.5, 4, 0),
    (0, 1.0, 5, 0),
    (0, 0.4, 50, 0.01),
    advice="wrong-at-scale",
)


@gradient_descent.picture(
    "θ", "J(θ)", backdrop=PARABOLA, eta=(0.001, 1.2), start=(-1, 6), steps=(0, 10_000)
)
def plot_descent_path(eta=0.8, start=0.0, steps=50):
    """Up to {steps} iterations from θ = {start} at η = {eta}"""
    history = flat(gradient_descent(start, eta, steps)).tolist()
    if min(history) < -1 or max(history) > 6:  # Continue the backdrop under a diverging path.
        grid = [2.5 + offset / 10 for offset in range(-65, 66)]
        yield mark("guide", grid, flat([J(theta) for theta in grid]))
    yield mark(
        "path",
        history,
        flat([J(theta) for theta in history]),
        text=f"iteration {len(history) - 1} ends at θ = {history[-1]:.5g}",
    )


@gradient_descent.picture("iteration", "distance from 2.5", logarithmic=True)
def plot_distance_by_learning_rate():
    """Four learning rates, from θ = 0"""
    for eta in (0.01, 0.1, 0.8, 1.1):
        history = flat(gradient_descent(0, eta, 40))
        yield mark("line", range(len(history)), abs(history - 2.5), text=f"η = {eta}")


def has_converged(previous_theta, current_theta, epsilon):
    """Return whether J changed by less than `epsilon`. This is the correct stop condition."""
    return abs(J(current_theta) - J(previous_theta)) < epsilon


def run_descent_variant(
    initial_theta, eta, n_iters, epsilon, *, should_stop=has_converged, derivative=dJ
):
    """Return the history of a descent in which a mistake replaces `should_stop` or `derivative`.

    `should_stop(previous, current, epsilon)` gets the last two thetas after each iteration. If
    `n_iters` is infinite and theta becomes nan, the loop cannot end, so this raises `Endless`.
    """
    history = [initial_theta]
    theta = initial_theta
    is_unlimited = n_iters == math.inf
    while len(history) <= n_iters:
        previous_theta = theta
        theta = theta - eta * derivative(theta)
        history.append(theta)
        if should_stop(previous_theta, theta, epsilon):
            break
        if is_unlimited and math.isnan(theta):
            raise Endless
    return history


@gradient_descent.mistake(id="stops-on-theta")
def stops_on_theta_change(*args):
    """stops when the change in theta is small, but should test the change in J.
    Which quantity does the docstring compare with epsilon?
    There are several common stop conditions. This exercise uses the change in the loss.
    Compute J before and after the update, and test the absolute value of the difference."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: abs(current - previous) < epsilon
    )


@gradient_descent.mistake(id="stops-on-slope-change")
def stops_on_derivative_change(*args):
    """stops when the change in dJ is small, but should test the change in J."""
    return run_descent_variant(
        *args,
        should_stop=lambda previous, current, epsilon: abs(dJ(current) - dJ(previous)) < epsilon,
    )


@gradient_descent.mistake(id="stops-on-slope")
def stops_on_small_derivative(*args):
    """stops when the derivative is small, but should test the change in J."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: abs(dJ(current)) < epsilon
    )


@gradient_descent.mistake(id="stops-on-old-slope")
def stops_on_small_previous_derivative(*args):
    """stops when the derivative before the update is small, but should test the change in J."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: abs(dJ(previous)) < epsilon
    )


@gradient_descent.mistake(id="stops-on-loss")
def stops_on_small_loss(*args):
    """stops when J itself is below epsilon, but should test the change in J."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: J(current) < epsilon
    )


@gradient_descent.mistake(id="no-abs-rising")
def stops_when_loss_increases(*args):
    """stops whenever J increases, even by more than epsilon.
    Is your stop condition true when the difference is large and negative?
    Every negative number is less than epsilon. The sign of the change must not matter.
    Take the absolute value of the difference before you compare it with epsilon."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: J(previous) - J(current) < epsilon
    )


@gradient_descent.mistake(id="no-abs-falling")
def stops_when_loss_decreases(*args):
    """stops whenever J decreases, even by more than epsilon."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: J(current) - J(previous) < epsilon
    )


@gradient_descent.mistake(id="stop-test-reversed")
def stop_condition_reversed(*args):
    """stops when J changes by more than epsilon, but should stop when it changes by less.
    Does a large change in J mean that the descent has converged?
    Near the minimum, an update changes J very little.
    Check the direction of the comparison in your stop condition."""
    return run_descent_variant(
        *args,
        should_stop=lambda previous, current, epsilon: abs(J(current) - J(previous)) > epsilon,
    )


@gradient_descent.mistake
def never_stops_early(*args):
    """continues to the iteration limit after J has stopped changing.
    Can your stop condition ever be true?
    The condition compares J before and after one update. When it is true, the loop must end.
    Print both values inside the loop. Check that both change, and that the loop can end early."""
    return run_descent_variant(*args, should_stop=lambda previous, current, epsilon: False)


@gradient_descent.mistake
def epsilon_ignored(initial_theta, eta, n_iters, epsilon):
    """always uses the tolerance 1e-8, not the parameter epsilon.
    Where does your stop condition use the parameter epsilon?
    A constant or a global variable does not change when the caller passes another value.
    Use the parameter in the stop condition, and do not assign to it."""
    return gradient_descent(initial_theta, eta, n_iters)


@gradient_descent.mistake
def stops_at_nan(*args):
    """stops when J overflows, but should continue to the iteration limit.
    If J is inf before and after an update, what is the difference?
    inf - inf is nan, and <, > and >= are all False for nan. So 'continue while the change is large' stops.
    End the loop early only when the change in J is small. Remove any other stop condition."""
    return run_descent_variant(
        *args,
        should_stop=lambda previous, current, epsilon: not abs(J(current) - J(previous)) >= epsilon,
    )


@gradient_descent.mistake
def stops_at_infinite_theta(*args):
    """stops when theta overflows, but should continue to the iteration limit.
    Which stop conditions does the docstring allow?
    In this exercise, only the iteration limit ends a descent that diverges.
    Remove any condition that tests for inf or nan."""

    def should_stop(previous, current, epsilon):
        return has_converged(previous, current, epsilon) or math.isinf(current)

    return run_descent_variant(*args, should_stop=should_stop)


@gradient_descent.mistake
def only_one_step(*args):
    """returns the result of only one update of theta.
    How many times does your loop change theta?
    A return or break ends a loop. An update has no lasting effect unless the next iteration uses it.
    Print theta inside the loop. Check the indentation of return, and which variables you assign."""
    return run_descent_variant(*args, should_stop=lambda previous, current, epsilon: True)


@gradient_descent.mistake(id="no-cap")
def no_iteration_limit(initial_theta, eta, n_iters, epsilon):
    """does not stop at the iteration limit n_iters.
    At eta = 1.1, the descent diverges. What ends your loop then?
    The loop must end after n_iters iterations, even if J is still changing.
    Limit the loop to n_iters iterations. If you use a counter, check that it increases."""
    return run_descent_variant(initial_theta, eta, n_iters=math.inf, epsilon=epsilon)


@gradient_descent.mistake(id="counter-stuck")
def counter_not_incremented(initial_theta, eta, n_iters, epsilon):
    """never reaches the iteration limit, as if its counter did not increase.
    What is the value of your counter after three iterations?
    A while loop does not count its iterations. A statement inside the loop must do that.
    Increment the counter in every iteration, or use a for loop."""
    iteration_limit = math.inf if n_iters else 0
    return run_descent_variant(initial_theta, eta, n_iters=iteration_limit, epsilon=epsilon)


@gradient_descent.mistake(id="compares-with-start")
def compares_with_initial_loss(initial_theta, eta, n_iters, epsilon):
    """compares J with its initial value, not with its value in the previous iteration.
    When does your code update the older of the two values in the stop condition?
    The new value of one iteration is the old value of the next iteration.
    Update the older value inside the loop."""

    def should_stop(previous, current, epsilon):
        return has_converged(initial_theta, current, epsilon)

    return run_descent_variant(
        initial_theta, eta, n_iters=n_iters, epsilon=epsilon, should_stop=should_stop
    )


@gradient_descent.mistake
def n_iters_ignored(initial_theta, eta, n_iters, epsilon):
    """always uses the iteration limit 10000, not the parameter n_iters.
    Where does your loop use the parameter n_iters?
    A constant or a global variable does not change when the caller passes another value.
    Use the parameter as the iteration limit, and do not assign to it."""
    return gradient_descent(initial_theta, eta, epsilon=epsilon)


@gradient_descent.mistake(id="default-cap")
def wrong_default_n_iters(initial_theta, eta, n_iters, epsilon):
    """stops after 1000 iterations when the caller omits n_iters.
    What is the default value of n_iters in the original stub?
    A small learning rate needs thousands of iterations.
    Restore the default value in the def line, and check for any other limit."""
    if n_iters == 10_000:
        n_iters = 1000
    return gradient_descent(initial_theta, eta, n_iters=n_iters, epsilon=epsilon)


@gradient_descent.mistake
def one_step_too_many(initial_theta, eta, n_iters, epsilon):
    """runs one iteration more than n_iters.
    With n_iters = 1, how many times does your code update theta?
    Counting from 0 to n, including n, gives n + 1 iterations.
    Check the end of your range, or the comparison in your loop condition."""
    return gradient_descent(initial_theta, eta, n_iters=n_iters + 1, epsilon=epsilon)


@gradient_descent.mistake
def one_step_too_few(initial_theta, eta, n_iters, epsilon):
    """runs one iteration fewer than n_iters.
    With n_iters = 1, how many times does your code update theta?
    n_iters is the number of updates. The initial theta does not count as an update.
    Check the first value of your range or counter, and the limit that you compare it with."""
    return gradient_descent(initial_theta, eta, n_iters=n_iters - 1, epsilon=epsilon)


@gradient_descent.mistake(id="steps-uphill")
def update_sign_flipped(initial_theta, eta, n_iters, epsilon):
    """moves theta in the direction that increases the loss.
    If the derivative is positive, should theta increase or decrease?
    Gradient descent moves theta in the direction opposite to the derivative.
    Check the sign in your update, and the order of the subtraction in the derivative."""
    return gradient_descent(initial_theta, eta=-eta, n_iters=n_iters, epsilon=epsilon)


@gradient_descent.mistake
def eta_ignored(initial_theta, eta, n_iters, epsilon):
    """always uses the learning rate 0.1, not the parameter eta.
    Where does your update use the parameter eta?
    A constant, a global variable or a default value does not change when the caller passes another eta.
    Use the parameter in the update, and do not assign to it."""
    return gradient_descent(initial_theta, eta=0.1, n_iters=n_iters, epsilon=epsilon)


@gradient_descent.mistake
def no_learning_rate(initial_theta, eta, n_iters, epsilon):
    """does not scale its updates by the learning rate eta.
    Which parameter controls the size of an update?
    The derivative gives the direction of an update, and the learning rate scales it.
    Check that your update multiplies by the learning rate."""
    return gradient_descent(initial_theta, eta=1.0, n_iters=n_iters, epsilon=epsilon)


@gradient_descent.mistake(id="start-ignored")
def initial_theta_ignored(initial_theta, eta, n_iters, epsilon):
    """starts from zero, not from the theta that the caller passes.
    Where does the first value of theta come from?
    The caller chooses the initial theta.
    Start from the parameter, and do not overwrite it before the loop."""
    return gradient_descent(0, eta, n_iters=n_iters, epsilon=epsilon)


@gradient_descent.mistake
def stale_gradient(initial_theta, *args):
    """uses the derivative at the initial theta in every iteration.
    At which theta does the second iteration compute the derivative?
    The derivative depends on theta, so it changes after every update.
    Compute the derivative inside the loop, from the variable that you update."""
    return run_descent_variant(initial_theta, *args, derivative=lambda theta: dJ(initial_theta))


@gradient_descent.mistake(id="loss-for-slope")
def updates_with_loss_not_derivative(*args):
    """uses the loss J in the update, not the derivative dJ.
    Which function tells you the direction in which the loss decreases?
    The value of J gives no direction. The sign of the derivative does.
    Check which function your update calls."""
    return run_descent_variant(*args, derivative=J)


@gradient_descent.mistake
def start_not_recorded(*args):
    """omits the initial theta from the history.
    What should the history contain before the first iteration?
    The history has one element for the initial theta, and one for each iteration.
    Put the initial theta in the list before the loop."""
    return gradient_descent(*args)[1:]


@gradient_descent.mistake
def recorded_before_step(*args):
    """omits the last theta from the history.
    When the loop ends, has your code appended the newest theta?
    If you append before each update, the result of the last update is never appended.
    Put the initial theta in the list before the loop, and append after each update."""
    return gradient_descent(*args)[:-1]


@gradient_descent.mistake(id="start-twice")
def start_repeated_and_last_dropped(initial_theta, *args):
    """has the initial theta twice in the history, and omits the last theta.
    Which value does the first iteration append?
    If the list already has the initial theta, each iteration must append only the new theta.
    Append once in each iteration, after the update."""
    return [initial_theta, *gradient_descent(initial_theta, *args)[:-1]]


@gradient_descent.mistake
def start_repeated(initial_theta, *args):
    """has the initial theta twice in the history."""
    return [initial_theta, *gradient_descent(initial_theta, *args)]


@gradient_descent.mistake
def returns_last_theta(*args):
    """returns only the last theta, not the history.
    What does the docstring say to return?
    The caller needs every theta to count the iterations and to plot them.
    Append every theta to a list, and return the list."""
    return gradient_descent(*args)[-1]


@gradient_descent.mistake
def records_losses(*args):
    """returns the values of J, not the values of theta.
    What does the history in the docstring's example contain?
    The history contains the values of theta. The caller can compute the losses from them.
    Check the first element of the list, and the value that you append."""
    return [J(theta) for theta in gradient_descent(*args)]


@gradient_descent.mistake
def history_aliased(*args):
    """returns a history in which every element is the last theta.
    Is each element of your list a new object, or the same array?
    A list stores references. If -= modifies an array in place, every reference shows the new value.
    Keep theta as a float, or create a new object in each iteration."""
    history = gradient_descent(*args)
    return history[-1:] * len(history)


@gradient_descent.mistake
def last_step_dropped(*args):
    """omits the theta of the iteration that satisfies the stop condition.
    Which comes first in your loop: the append or the stop condition?
    The last update changes J very little, but its result is still part of the history.
    Append the new theta before you test the stop condition."""
    history = gradient_descent(*args)
    if len(history) > 1 and has_converged(history[-2], history[-1], epsilon=1e-8):
        return history[:-1]
    return history


@gradient_descent.mistake
def stops_near_known_minimum(*args):
    """stops when theta is within epsilon of 2.5, but should test the change in J.
    Could your stop condition work if you did not know the minimum?
    The minimum is usually unknown. Gradient descent stops when the loss no longer changes much.
    Compute J before and after the update, and test the absolute value of the difference."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: abs(current - 2.5) < epsilon
    )


@gradient_descent.mistake
def stops_near_minimum_loss(*args):
    """stops when J is within epsilon of its minimum value, but should test the change in J."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: J(current) + 1 < epsilon
    )


@gradient_descent.mistake
def stops_unless_loss_decreases(*args):
    """stops only when J does not decrease, but should compare the change in J with epsilon.
    Where does your stop condition use the parameter epsilon?
    A very small decrease must end the loop. A large increase must not end it.
    Compute J before and after the update, and test the absolute value of the difference."""
    return run_descent_variant(
        *args, should_stop=lambda previous, current, epsilon: J(current) >= J(previous)
    )


# Compatibility alias: see the end of data.py.
descent = gradient_descent
