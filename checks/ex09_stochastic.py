"""Checks, pictures and known mistakes for exercise 9: stochastic and mini-batch descent.

The two descents share most checks and mistakes. Their signatures differ only in `batch_size`.
"""

import math
from collections import namedtuple

import numpy as np

from checks.data import (
    CONTOUR_PLOT_OPTIONS,
    LESSON_CASE,
    SCALE_CHECK_TITLE,
    THREE_FEATURE_CASE,
    TINY_GRADIENT_CASE,
    TWO_ROW_CASE,
    X_b,
    add_robustness_checks,
    build_small_gradient_case,
    build_tall_formulas,
    draw_regression_case,
    y,
)
from checks.ex03_regression import mse_gradient
from checks.ex05_batch import thetas  # An alias of trace_batch_descent.
from grader.authoring import Formula, Long, flat, function, mark

_random_state = np.random.RandomState(42)
# Row indices into the lessons' data: three epochs for the checks, and 20 joined for the pictures.
LESSON_ORDERS = [_random_state.permutation(100) for _ in range(3)]
PICTURE_ROW_INDICES = np.concatenate([_random_state.permutation(100) for _ in range(20)])
# Epochs for THREE_FEATURE_CASE that differ in length and repeat rows.
IRREGULAR_ORDERS = [np.array([4, 0, 3, 1, 2]), np.array([2, 2, 0]), np.array([1, 4, 4, 0, 3, 2, 1])]
OPTION_RANGES = {"eta": (0.001, 1.0), "start": (-1, 6), "steps": (1, 100)}

learning_schedule = function(
    "learning_schedule",
    points=2,
    hints="""Which formula in the docstring gives the learning rate η?
    It is a fraction whose denominator increases with t, so the learning rate decreases.
    Put parentheses around the denominator. Test your function with t = 0 and t = 10.""",
    idea="""The learning rate decreases slowly enough for theta to reach the minimum, and quickly
    enough for the noise in the updates to decay.""",
)


@learning_schedule.check((0, 1, 10), (10, 1, 10), (3, 5, 50), (4999, 5, 50), weight=3)
def draw_schedule_arguments(draw):
    """is t0 / (t + t1)"""
    return draw.integer(0, 500), draw.fraction(1, 200), draw.fraction(10, 1000)


learning_schedule.holds(
    SCALE_CHECK_TITLE,
    (10**9, 7, 50),
    (0, 1e6, 0.003),
    (123_456, 0.37, 1),
    (2, 1e9, 1e12),
    advice="wrong-at-scale",
)


@learning_schedule.picture("t", "η")
def plot_learning_schedule():
    """The learning rate at each iteration, for t0 = 5 and t1 = 50"""
    steps = range(0, 501, 10)
    yield mark("line", steps, flat([learning_schedule(t, 5, 50) for t in steps]))


@learning_schedule.mistake(id="missing-brackets")
def missing_parentheses(t, t0, t1):
    """divides by t alone, but the denominator should also include t1.
    What should the learning rate be at t = 0? Should it then increase or decrease?
    It decreases, because t is in the denominator. Python divides before it adds.
    Compare the numerator, the denominator and the parentheses with the formula in the docstring."""
    return t0 / t + t1


@learning_schedule.mistake(id="upside-down")
def fraction_inverted(t, t0, t1):
    """swaps the numerator and the denominator."""
    return (t + t1) / t0


@learning_schedule.mistake
def constants_swapped(t, t0, t1):
    """swaps t0 and t1."""
    return t1 / (t + t0)


@learning_schedule.mistake(id="counts-from-one")
def schedule_uses_t_plus_one(t, t0, t1):
    """has a denominator that is too large by 1, as if t started at 1."""
    return t0 / (t + 1 + t1)


@learning_schedule.mistake
def floor_division(t, t0, t1):
    """rounds the learning rate down to an integer, as floor division (//) does."""
    return t0 // (t + t1)


@learning_schedule.mistake(id="other-schedule")
def inverse_time_decay_schedule(t, t0, t1):
    """returns a learning rate that is t1 times too large: it starts at t0, not at t0 / t1."""
    return t0 / (1 + t / t1)


stochastic_gradient_descent = function(
    "stochastic_gradient_descent",
    points=4,
    hints="""You need two nested loops. What does each one iterate over?
    Each update uses the gradient of one row. One counter, t, continues across all the epochs.
    Your mse_gradient needs a 2-D array. A slice of one row is 2-D, but a single index gives a 1-D array.""",
    idea="""The gradient of one row is a fast but noisy estimate of the full gradient. The solution
    joins the epochs into one sequence, so enumerate counts t across all of them.""",
)
minibatch_gradient_descent = function(
    "minibatch_gradient_descent",
    points=5,
    hints="""How do you split an epoch into batches of batch_size indices?
    range has a step argument. A slice that extends past the end of an array is just shorter.
    Select the rows of X_b and y with the same array of indices, and pass them to your mse_gradient.""",
    idea="""After the epochs are split into batches, the loop is the same as in stochastic descent.
    mse_gradient averages over the rows that it receives, so a short batch needs no special case.""",
)


def draw_case_with_orders(draw, epoch_count):
    """Draw X_b, y, theta and `orders`, which has `epoch_count` permutations of the row indices."""
    X_b, y, theta = draw_regression_case(draw, row_count=draw.choice(5, 7))
    return X_b, y, theta, [draw.random.permutation(len(y)) for _ in range(epoch_count)]


def draw_schedule_constants(draw):
    """Draw t0 and t1."""
    return draw.number(1, 3, digits=1), draw.number(40, 90, digits=0)


@stochastic_gradient_descent.check(
    (*TWO_ROW_CASE, [np.array([1])], 1, 10), id="takes the right step on one row", weight=2, count=4
)
def draw_single_row_run(draw):
    """computes the update for one row correctly"""
    X_b, y, theta, (order,) = draw_case_with_orders(draw, epoch_count=1)
    return X_b, y, theta, [order[:1]], *draw_schedule_constants(draw)


@stochastic_gradient_descent.check(
    (*TWO_ROW_CASE, [np.array([1, 0])], 1, 10),
    id="follows the order of an epoch, with a shrinking rate",
    weight=2,
    count=3,
    advice="later-steps-wrong",
)
def draw_single_epoch_run(draw):
    """follows the order of an epoch, with a decreasing learning rate"""
    return *draw_case_with_orders(draw, epoch_count=1), *draw_schedule_constants(draw)


@stochastic_gradient_descent.check(
    (*TWO_ROW_CASE, [np.array([1, 0]), np.array([0, 1])], 1, 10),
    (*THREE_FEATURE_CASE, IRREGULAR_ORDERS, 1, 40),
    weight=3,
    count=3,
    advice="later-epochs-wrong",
)
def draw_multi_epoch_run(draw):
    """keeps counting t across epochs

    is correct for one ordinary epoch, but not for several epochs or irregular ones.
    What does your code assume about orders?
    Epochs may differ in length, and may repeat rows. Only theta and t continue into the next epoch.
    Print t and the row indices for each update, and compare them with orders."""
    return *draw_case_with_orders(draw, epoch_count=draw.integer(2, 3)), *draw_schedule_constants(
        draw
    )


@stochastic_gradient_descent.check(
    (*LESSON_CASE, LESSON_ORDERS[:1]),
    id="uses t0 = 5 and t1 = 50 unless told otherwise",
    count=1,
    timeout=7.5,
    advice="wrong-default",
    special=True,
)
def draw_stochastic_run_with_defaults(draw):
    """uses the defaults t0 = 5 and t1 = 50"""
    return draw_case_with_orders(draw, epoch_count=1)


@minibatch_gradient_descent.check(
    (*TWO_ROW_CASE, [np.array([1, 0])], 2, 1, 10),
    id="takes the right step on one batch",
    weight=2,
    count=4,
)
def draw_single_batch_run(draw):
    """computes the update for one batch correctly"""
    X_b, y, theta, (order,) = draw_case_with_orders(draw, epoch_count=1)
    batch_size = draw.integer(2, 4)
    return X_b, y, theta, [order[:batch_size]], batch_size, *draw_schedule_constants(draw)


@minibatch_gradient_descent.check(
    (*THREE_FEATURE_CASE, IRREGULAR_ORDERS[:1], 2, 1, 40),
    (*THREE_FEATURE_CASE, IRREGULAR_ORDERS[:1], 4, 1, 40),
    (*TWO_ROW_CASE, [np.array([1, 0])], 5, 1, 10),
    id="slices an epoch into batches, and averages a short last one over its own rows",
    weight=3,
    count=3,
    advice="later-steps-wrong",
)
def draw_short_batch_run(draw):
    """splits an epoch into batches, and averages a short last batch over its own rows"""
    return (
        *draw_case_with_orders(draw, epoch_count=1),
        draw.integer(2, 4),
        *draw_schedule_constants(draw),
    )


@minibatch_gradient_descent.check(
    *((*THREE_FEATURE_CASE, IRREGULAR_ORDERS, batch_size, 1, 40) for batch_size in (2, 1, 6)),
    weight=3,
    count=3,
    advice="later-epochs-wrong",
)
def draw_multi_epoch_minibatch_run(draw):
    """slices each epoch separately, and keeps counting t across them"""
    return (
        *draw_case_with_orders(draw, epoch_count=draw.integer(2, 3)),
        draw.integer(2, 4),
        *draw_schedule_constants(draw),
    )


@minibatch_gradient_descent.check(
    (*LESSON_CASE, LESSON_ORDERS),
    id="uses batches of 20, t0 = 200 and t1 = 1000 unless told otherwise",
    count=1,
    timeout=7.5,
    advice="wrong-default",
    special=True,
)
def draw_minibatch_run_with_defaults(draw):
    """uses the defaults batch_size = 20, t0 = 200 and t1 = 1000"""
    return draw_case_with_orders(draw, epoch_count=2)


def add_shared_descent_checks(graded_function, draw_arguments, *, takes_batch_size):
    """Add the checks that both descents have, on fixed cases and on those of `draw_arguments`."""

    def build_arguments(case, orders, *, t0, t1, batch_size=2):
        if takes_batch_size:
            return *case, orders, batch_size, t0, t1
        return *case, orders, t0, t1

    def build_reversed_epoch_arguments(X_b, y, theta):
        orders = [np.arange(len(y))[::-1]]
        return build_arguments((X_b, y, theta), orders, batch_size=len(y) - 1, t0=1, t1=40)

    one_epoch = [np.array([1, 0])]
    zero_theta_case = TWO_ROW_CASE._replace(theta=np.zeros(2))
    overflow_case = TWO_ROW_CASE._replace(X_b=TWO_ROW_CASE.X_b * [1, 1e12])
    scale_cases = [
        build_arguments(zero_theta_case, one_epoch * 3, t0=1, t1=1e8),
        build_arguments(zero_theta_case, one_epoch * 3, t0=90, t1=0.5),
        build_arguments(build_small_gradient_case(1e-7), one_epoch * 12, t0=1, t1=90),
        build_arguments(overflow_case, one_epoch * 20, t0=1, t1=1),
        build_arguments(TINY_GRADIENT_CASE, one_epoch * 4, t0=900, t1=1),
        # The first epoch has only the index 0, so its array is falsy.
        build_arguments(TWO_ROW_CASE, [np.array([0]), *one_epoch], t0=1, t1=10),
    ]
    one_long_epoch = Formula("[np.arange(10_100) % 2]")
    many_rows_case = build_tall_formulas(70_000)
    size_cases = [
        Long(build_arguments(TWO_ROW_CASE, one_epoch * 110, t0=1, t1=900), past=100),
        Long(build_arguments(TWO_ROW_CASE, one_epoch * 1010, t0=1, t1=900), past=1000),
        Long(
            build_arguments(TWO_ROW_CASE, one_long_epoch, batch_size=1, t0=0.2, t1=1), past=10_000
        ),
        # This case takes at most two steps, so its `past` is no higher than the previous case's.
        Long(build_arguments(many_rows_case, [np.array([69_999, 3])], t0=1, t1=40), past=10_000),
    ]
    graded_function.keeps_arguments(draw_arguments)
    graded_function.takes_integers(draw_arguments)
    add_robustness_checks(
        graded_function,
        build_reversed_epoch_arguments,
        scale_cases=scale_cases,
        size_cases=size_cases,
    )


add_shared_descent_checks(
    stochastic_gradient_descent, draw_single_epoch_run, takes_batch_size=False
)
add_shared_descent_checks(minibatch_gradient_descent, draw_short_batch_run, takes_batch_size=True)


def trace_stochastic_descent(descent_function, *, eta, start, step_count, batch_size=None):
    """Return the biases and the weights along a descent from (`start`, `start`), as two rows.

    `descent_function` is called for one step at a time. Its own t is then always 0, so the step
    number is added to t1. `batch_size` is None if `descent_function` has no such parameter.
    """
    if batch_size is None:
        rows_per_step = 1
        batch_size_args = ()
    else:
        rows_per_step = batch_size
        batch_size_args = (batch_size,)
    row_indices = np.resize(PICTURE_ROW_INDICES, step_count * rows_per_step)  # Repeats if needed.
    path = [np.full(2, float(start))]
    for step, batch_indices in enumerate(row_indices.reshape(step_count, -1)):
        t0 = eta * 50
        t1 = 50 + step
        next_theta = descent_function(
            X_b, y, path[-1].copy(), [batch_indices], *batch_size_args, t0, t1
        )
        path.append(flat(next_theta))
    return np.array(path).T


@stochastic_gradient_descent.picture(**CONTOUR_PLOT_OPTIONS, square=True, **OPTION_RANGES)
def plot_stochastic_path(eta=0.1, start=0.0, steps=30):
    """{steps} iterations with one row each, starting at η = {eta}"""
    path = trace_stochastic_descent(
        stochastic_gradient_descent, eta=eta, start=start, step_count=steps
    )
    yield mark("path", *path)


@minibatch_gradient_descent.picture(**CONTOUR_PLOT_OPTIONS, square=True, **OPTION_RANGES)
def plot_minibatch_path(eta=0.1, start=0.0, steps=30):
    """{steps} iterations with 20 rows each, starting at η = {eta}"""
    path = trace_stochastic_descent(
        minibatch_gradient_descent, eta=eta, start=start, step_count=steps, batch_size=20
    )
    yield mark("path", *path)


@minibatch_gradient_descent.picture(
    **CONTOUR_PLOT_OPTIONS | {"frame": (2.5, 5, 2, 4.2)}, square=True
)
def plot_descent_comparison():
    """Three batch sizes near the minimum, 100 iterations each"""
    stochastic_path = trace_stochastic_descent(
        stochastic_gradient_descent, eta=0.1, start=0, step_count=100
    )
    yield mark("line", *stochastic_path, text="1 row")
    minibatch_path = trace_stochastic_descent(
        minibatch_gradient_descent, eta=0.1, start=0, step_count=100, batch_size=20
    )
    yield mark("line", *minibatch_path, text="20 rows")
    batch_path = thetas(eta=0.1, start=0, steps=100).T
    yield mark("line", *batch_path, text="all 100 rows")


DescentArguments = namedtuple("DescentArguments", "X_b y theta orders batch_size t0 t1")
# The counters at one update. `index` is the schedule's t, and mistakes use the others.
StepCounters = namedtuple(
    "StepCounters", "index epoch index_in_epoch rows_processed steps_per_full_epoch row_indices"
)


def parse_descent_arguments(args):
    """Return the `args` of either descent by name. Stochastic descent has batch_size 1."""
    if len(args) == len(DescentArguments._fields):
        return DescentArguments(*args)
    X_b, y, theta, orders, t0, t1 = args
    return DescentArguments(X_b, y, theta, orders, batch_size=1, t0=t0, t1=t1)


def split_into_batches(order, batch_size):
    """Return consecutive slices of `order` with `batch_size` indices. The last may be shorter."""
    return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]


def run_descent_variant(
    args,
    *,
    get_t=lambda step: step.index,
    split_epoch=split_into_batches,
    gradient_function=mse_gradient,
    transform_orders=list,
    get_target_indices=lambda row_indices, step: row_indices,
):
    """Return the final theta of either descent, called with the positional arguments `args`.

    The defaults give the correct descent, and a mistake replaces one of them. In `get_t` and
    `get_target_indices`, `step` is a `StepCounters`.
    """
    X_b, y, theta, orders, batch_size, t0, t1 = parse_descent_arguments(args)
    step_index = 0
    rows_processed = 0
    for epoch, order in enumerate(transform_orders(orders)):
        for index_in_epoch, row_indices in enumerate(split_epoch(order, batch_size)):
            step = StepCounters(
                index=step_index,
                epoch=epoch,
                index_in_epoch=index_in_epoch,
                rows_processed=rows_processed,
                steps_per_full_epoch=math.ceil(len(y) / batch_size),
                row_indices=row_indices,
            )
            targets = y[get_target_indices(row_indices, step)]
            gradient = gradient_function(X_b[row_indices], targets, theta)
            theta = theta - learning_schedule(get_t(step), t0, t1) * gradient
            step_index += 1
            rows_processed += len(row_indices)
    return theta


def build_gradient_with_divisor(divisor):
    """Return a gradient function that divides by `divisor`, not by the batch's number of rows."""
    return lambda X_b, y, theta: mse_gradient(X_b, y, theta) * len(y) / divisor


for graded_function in (stochastic_gradient_descent, minibatch_gradient_descent):
    graded_function.inherits(
        mse_gradient, "missing-factor-two", "errors-not-weighted", "gradient-summed", "wrong-count"
    )
minibatch_gradient_descent.inherits(
    mse_gradient, "sum-not-mean", "missing-two-over-m", "averaged-twice"
)


@stochastic_gradient_descent.mistake(id="steps-uphill")
@minibatch_gradient_descent.mistake(id="steps-uphill")
def update_sign_flipped(*args):
    return run_descent_variant(
        args, gradient_function=lambda X_b, y, theta: -mse_gradient(X_b, y, theta)
    )


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def schedule_restarts(*args):
    """restarts the learning rate schedule in every epoch.
    Which value does t have at each update in your code?
    t is the number of earlier updates, counted across all the epochs: 0, 1, 2 and so on.
    Initialize one counter before both loops. Use it for the learning rate, and increment it after each update."""
    return run_descent_variant(args, get_t=lambda step: step.index_in_epoch)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def counts_from_one(*args):
    """uses the learning rate for t + 1, as if t started at 1 and not at 0."""
    return run_descent_variant(args, get_t=lambda step: step.index + 1)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def counts_epochs(*args):
    """uses the epoch number as t, but t should count the updates."""
    return run_descent_variant(args, get_t=lambda step: step.epoch)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def rate_never_shrinks(*args):
    """uses the learning rate for t = 0 in every update."""
    return run_descent_variant(args, get_t=lambda step: 0)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def epochs_assumed_full(*args):
    """computes t as if every epoch had exactly m row indices."""
    return run_descent_variant(
        args, get_t=lambda step: step.epoch * step.steps_per_full_epoch + step.index_in_epoch
    )


@minibatch_gradient_descent.mistake
def counts_rows(*args):
    """counts rows in t, but t should count the updates."""
    return run_descent_variant(args, get_t=lambda step: step.rows_processed)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def first_epoch_only(*args):
    """uses only the first epoch.
    Which epochs affect the theta that you return?
    orders is a list of epochs. Each epoch continues from the theta of the previous one.
    Check the indentation of the inner loop and of return, and what the outer loop iterates over."""
    return run_descent_variant(args, transform_orders=lambda orders: orders[:1])


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def last_epoch_only(*args):
    """uses only the last epoch."""
    return run_descent_variant(args, transform_orders=lambda orders: orders[-1:])


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def first_step_only(*args):
    """makes only the first update of each epoch.
    How many times should theta change in one epoch?
    The inner loop must update theta in every iteration, until the end of the epoch.
    Check the range of the inner loop, the indentation of the update, and any break."""
    return run_descent_variant(
        args, split_epoch=lambda order, batch_size: split_into_batches(order, batch_size)[:1]
    )


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def last_step_only(*args):
    """makes only the last update of each epoch."""
    return run_descent_variant(
        args, split_epoch=lambda order, batch_size: split_into_batches(order, batch_size)[-1:]
    )


@stochastic_gradient_descent.mistake(id="targets-out-of-step")
@minibatch_gradient_descent.mistake(id="targets-out-of-step")
def targets_not_shuffled(*args):
    """selects the rows of X_b in the given order, but not the elements of y.
    Which target belongs to the row that you selected?
    Row i of X_b and element i of y belong to the same example.
    Index both arrays with the same indices."""

    def get_sequential_indices(row_indices, step):
        return step.rows_processed + np.arange(len(row_indices))

    return run_descent_variant(args, get_target_indices=get_sequential_indices)


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def averaged_over_all_rows(*args):
    """divides the gradient by the number of rows in the whole data set, not in the current update.
    How many rows does the gradient of one update use?
    The gradient is a mean over the selected rows only.
    Count the selected rows, not the rows of X_b."""
    row_count = len(parse_descent_arguments(args).y)
    return run_descent_variant(args, gradient_function=build_gradient_with_divisor(row_count))


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def order_ignored(*args):
    """uses the rows in the order 0, 1, 2, not in the order that orders specifies.
    Is your row index an element of the epoch's array, or an index into that array?
    The elements of an epoch's array are the row indices.
    Select the rows with the values in the epoch's array."""
    return run_descent_variant(
        args, transform_orders=lambda orders: [np.arange(len(order)) for order in orders]
    )


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def whole_data_gradient(*args):
    """computes every gradient from all the rows, not from the rows that orders selects.
    Where does your update use the row indices?
    Each update uses only the rows that are selected for it.
    Select those rows from both X_b and y before you compute the gradient."""
    arguments = parse_descent_arguments(args)

    def compute_full_gradient(X_b, y, theta):
        return mse_gradient(arguments.X_b, arguments.y, theta)

    return run_descent_variant(args, gradient_function=compute_full_gradient)


@minibatch_gradient_descent.mistake
def slice_one_short(*args):
    """omits the last index of each full batch.
    How many indices does your first batch contain?
    A slice or a range already excludes its stop value.
    Print the length of each batch, and check where your slice ends."""

    def split_epoch(order, batch_size):
        return [
            row_indices[: batch_size - 1] for row_indices in split_into_batches(order, batch_size)
        ]

    return run_descent_variant(args, split_epoch=split_epoch)


@minibatch_gradient_descent.mistake
def short_batch_dropped(*args):
    """skips the last batch of an epoch if it has fewer than batch_size rows.
    With 5 indices and batch_size = 2, how many updates does your loop make?
    A short last batch is also an update. Floor division (//) rounds down, so it does not count that batch.
    Loop until the end of the epoch, and allow the last slice to be shorter."""

    def split_epoch(order, batch_size):
        return split_into_batches(order, batch_size)[: len(order) // batch_size]

    return run_descent_variant(args, split_epoch=split_epoch)


@minibatch_gradient_descent.mistake(id="short-batch-diluted")
def short_batch_divided_by_batch_size(*args):
    """divides the gradient of a short last batch by batch_size, not by its number of rows.
    How many rows does the last batch have?
    A mean divides by the number of terms in the sum.
    Count the rows in the current batch."""
    batch_size = parse_descent_arguments(args).batch_size
    return run_descent_variant(args, gradient_function=build_gradient_with_divisor(batch_size))


@minibatch_gradient_descent.mistake
def epochs_joined(*args):
    """continues a batch from the end of one epoch into the next epoch.
    Where does the last batch of the first epoch end?
    Each epoch is split separately, even if its last batch is short.
    Create the batches inside the loop over the epochs."""
    return run_descent_variant(args, transform_orders=lambda orders: [np.concatenate(orders)])


@minibatch_gradient_descent.mistake
def batches_overlap(*args):
    """starts a batch at every index, so the batches overlap.
    At which index should the second batch start?
    Each batch starts where the previous batch ended.
    Check the step argument of your range, or how much the start index increases."""

    def split_epoch(order, batch_size):
        return [order[start : start + batch_size] for start in range(len(order))]

    return run_descent_variant(args, split_epoch=split_epoch)


@minibatch_gradient_descent.mistake(id="batches-evened-out")
def batch_sizes_equalized(*args):
    """splits an epoch into batches of nearly equal size, not into batches of batch_size rows.
    How many rows should the first batch have?
    Only the last batch may be short. np.array_split makes all its parts nearly equal in size.
    Use slices of batch_size indices."""

    def split_epoch(order, batch_size):
        return np.array_split(order, math.ceil(len(order) / batch_size))

    return run_descent_variant(args, split_epoch=split_epoch)


@minibatch_gradient_descent.mistake(id="size-for-count")
def batch_size_used_as_batch_count(*args):
    """uses batch_size as the number of batches, not as the number of rows in a batch.
    How many batches should 5 indices give with batch_size = 2?
    batch_size is a number of rows. The second argument of np.array_split is a number of parts.
    Use slices of batch_size indices."""

    def split_epoch(order, batch_size):
        return [
            row_indices for row_indices in np.array_split(order, batch_size) if len(row_indices)
        ]

    return run_descent_variant(args, split_epoch=split_epoch)


@minibatch_gradient_descent.mistake(id="slices-start-too-soon")
def batch_index_used_as_slice_start(*args):
    """starts each batch only one index after the start of the previous batch, so the batches overlap.
    At which index should the second batch start?
    Each batch starts where the previous batch ended.
    Check that the start index increases by batch_size for each batch."""

    def split_epoch(order, batch_size):
        batch_count = math.ceil(len(order) / batch_size)
        return [order[start : start + batch_size] for start in range(batch_count)]

    return run_descent_variant(args, split_epoch=split_epoch)


@stochastic_gradient_descent.mistake
def row_index_for_t(*args):
    """uses the row index as t, but t should count the updates.
    Which value does t have at each update in your code?
    The row indices are shuffled. t is 0, 1, 2 and so on, whichever rows are used.
    Initialize one counter before both loops. Use it for the learning rate, and increment it after each update."""
    return run_descent_variant(args, get_t=lambda step: step.row_indices[0])


@stochastic_gradient_descent.mistake
@minibatch_gradient_descent.mistake
def one_update_per_epoch(*args):
    """makes one update from all the rows of an epoch, as batch descent does.
    How many times should theta change in one epoch?
    An epoch has many updates. Each uses only its own rows, and the theta from the previous update.
    Compute the gradient and update theta inside the inner loop."""
    return run_descent_variant(args, split_epoch=lambda order, batch_size: [order])


@minibatch_gradient_descent.mistake
def one_update_per_row(*args):
    """updates theta after each row, but should make one update for each batch.
    With 4 indices and batch_size = 2, how many times does your code change theta?
    All the rows of a batch contribute to one gradient, at the same theta.
    Compute the gradient of the whole batch, and then update theta once."""
    return run_descent_variant(
        args, split_epoch=lambda order, batch_size: split_into_batches(order, batch_size=1)
    )


@minibatch_gradient_descent.mistake
def first_batch_repeated(*args):
    """uses the first batch of an epoch for every update in that epoch.
    Which indices does your second batch contain?
    Each batch starts where the previous batch ended.
    Check that the start and the end of your slice both change in each iteration."""

    def split_epoch(order, batch_size):
        return [order[:batch_size]] * math.ceil(len(order) / batch_size)

    return run_descent_variant(args, split_epoch=split_epoch)
