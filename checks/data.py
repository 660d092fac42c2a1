"""Data, test cases, case generators and picture backdrops that several exercises share."""

from collections import namedtuple

import numpy as np

from grader.authoring import Formula, Long, mark

RegressionCase = namedtuple("RegressionCase", "X_b y theta")

# Titles of the checks that `add_robustness_checks` adds. Each is also the check's id.
SCALE_CHECK_TITLE = "works on very large and very small numbers"
DTYPE_CHECK_TITLE = "works on a mix of integers and floats"
SIZE_CHECK_TITLE = "uses all of its data, however long or repetitive"

# The data set of the lessons: y = 4 + 3x, with Gaussian noise.
_random_state = np.random.RandomState(42)
X = 2 * _random_state.rand(100, 1)
y = 4 + 3 * X[:, 0] + _random_state.randn(100)
X_b = np.c_[np.ones(100), X]
INITIAL_THETA = np.array([0.5, -0.2])
OPTIMAL_THETA = np.linalg.pinv(X_b) @ y
LESSON_CASE = RegressionCase(X_b, y, INITIAL_THETA)

# Fixed cases, which are tested on every seed.
TWO_ROW_CASE = RegressionCase(
    X_b=np.array([[1.0, 1.0], [1.0, 2.0]]),
    y=np.array([3.0, 5.0]),
    theta=np.array([1.0, 1.0]),
)
EXACT_FIT_CASE = TWO_ROW_CASE._replace(theta=np.array([1.0, 2.0]))
ONE_ROW_CASE = RegressionCase(
    X_b=np.array([[1.0, 2.0, -1.0]]),
    y=np.array([4.0]),
    theta=np.array([0.5, 1.0, 2.0]),
)
THREE_FEATURE_CASE = RegressionCase(
    X_b=np.array([[1, 2, -1, 0.5], [1, 1, 3, -2], [1, -1, 1, 1], [1, 0, 2, 3], [1, 3, 0, -1]]),
    y=np.array([4.0, -2.0, 1.0, 7.0, 3.0]),
    theta=np.array([0.5, 1.0, -1.0, 2.0]),
)
DUPLICATE_ROWS_CASE = RegressionCase(
    X_b=np.array([[1, 2.0], [1, 0], [1, 2], [1, -1], [1, 2], [1, 0]]),
    y=np.array([5.0, 0.0, 5.0, -2.5, 1.0, 0.0]),
    theta=np.array([0.0, 1.5]),
)
# X_b is square and not symmetric, so a missing transpose changes the result without an exception.
SQUARE_MATRIX_CASE = RegressionCase(
    X_b=np.array([[1, 2, -1], [1, 0.5, 3], [1, -2, 1.5]]),
    y=np.array([4.0, -1.0, 2.5]),
    theta=np.array([0.5, -1.0, 2.0]),
)
ZERO_WEIGHTS_CASE = SQUARE_MATRIX_CASE._replace(theta=np.array([3.0, 0, 0]))
_HIGH_PRECISION_CASE = RegressionCase(
    X_b=np.array([[1, 1.2345678543], [1, -2.7182818457], [1, 0.5772156649]]),
    y=np.array([3.1415926536, -1.4142135624, 6.0221407654]),
    theta=np.array([0.6931471806, -1.6180339887]),
)
_FLOAT_CASE = RegressionCase(*(array.round(2) for array in _HIGH_PRECISION_CASE))
_INTEGER_CASE = RegressionCase(
    X_b=np.array([[1, 2], [1, -1], [1, 3]]),
    y=np.array([4, -2, 7]),
    theta=np.array([1, 2]),
)
MIXED_DTYPE_CASES = [
    _FLOAT_CASE._replace(X_b=_INTEGER_CASE.X_b),
    _FLOAT_CASE._replace(y=_INTEGER_CASE.y),
    _FLOAT_CASE._replace(theta=_INTEGER_CASE.theta),
    _FLOAT_CASE._replace(X_b=_INTEGER_CASE.X_b, theta=_INTEGER_CASE.theta),
]


def build_small_gradient_case(target_scale):
    """Return TWO_ROW_CASE with theta = 0 and y times `target_scale`, which scales the gradient."""
    return RegressionCase(TWO_ROW_CASE.X_b, TWO_ROW_CASE.y * target_scale, np.zeros(2))


# The initial gradient is below any absolute tolerance. A large learning rate then amplifies it.
TINY_GRADIENT_CASE = build_small_gradient_case(1e-20)


def build_scaled_case(target_scale=1, feature_scale=1, case=_HIGH_PRECISION_CASE):
    """Return `case` with y times `target_scale` and each feature times `feature_scale`.

    theta is rescaled too, so that the predictions scale as y does.
    """
    X_b, y, theta = case
    column_scales = np.r_[1, np.full(len(theta) - 1, feature_scale)]
    return RegressionCase(
        X_b * column_scales, y * target_scale, theta * target_scale / column_scales
    )


def build_tall_case(row_count, column_count=2):
    """Return a case with distinct rows, whose last target is an outlier."""
    X_b = np.cos(np.arange(1, row_count + 1)[:, None] * np.arange(column_count)).round(3)
    y = np.sin(np.arange(row_count) * 0.7).round(3)
    y[-1] += 50
    return RegressionCase(X_b, y, np.linspace(0.5, -1, column_count).round(2))


def build_tall_formulas(row_count):
    """Return a case whose X_b and y are formulas, so that the key does not store their rows."""
    return RegressionCase(
        X_b=Formula(f"np.cos(np.outer(np.arange({row_count}), [0, 1]))"),
        y=Formula(f"np.linspace(-3, 8, {row_count}) ** 2"),
        theta=np.array([0.5, -1.0]),
    )


def build_list_formula(length):
    """Return a formula for a list of `length` floats, so that the key does not store them."""
    return Formula(f"np.linspace(-3, 8, {length}).tolist()")


def build_huge_cases(get_arguments, row_count=100_003):
    """Return two `Long` cases: one with 131 columns, and one with `row_count` rows.

    `get_arguments(X_b, y, theta)` returns the graded function's arguments.
    """
    wide_case = RegressionCase(
        X_b=Formula("np.c_[np.ones(140), 5 * np.eye(140, 130)]"),
        y=Formula("np.linspace(-3, 8, 140)"),
        theta=Formula("np.linspace(2, -1, 131)"),
    )
    return [
        Long(get_arguments(*wide_case), past=130),
        Long(get_arguments(*build_tall_formulas(row_count)), past=row_count - 1),
    ]


def draw_features(draw, row_count, feature_count):
    """Draw an X whose least-squares fit is well conditioned, so that all correct methods agree."""
    X = draw.array(row_count, feature_count)
    draw.require(row_count <= feature_count or np.linalg.cond(np.c_[np.ones(row_count), X]) < 30)
    return X


def draw_regression_case(draw, row_count=None):
    """Draw a case with 1 to 3 features. By default, X_b has more rows than columns."""
    feature_count = draw.integer(1, 3)
    if row_count is None:
        row_count = feature_count + draw.integer(2, 5)
    return _draw_case_for_features(draw, draw_features(draw, row_count, feature_count))


def draw_unusual_shape_case(draw):
    """Draw a case whose X_b has one row, is square, or has more columns than usual."""
    row_count, column_count = draw.choice((1, 3), (3, 3), (2, 5), (9, 4))
    return _draw_case_for_features(draw, draw.array(row_count, column_count - 1))


def _draw_case_for_features(draw, X):
    X_b = np.insert(X, 0, 1, axis=1)
    row_count, column_count = X_b.shape
    return RegressionCase(X_b, draw.array(row_count, size=9), draw.array(column_count))


def add_robustness_checks(
    graded_function, get_arguments, scale_cases=(), size_cases=(), dtype_cases=MIXED_DTYPE_CASES
):
    """Add fixed checks that detect rounding, clipping, integer casts and size limits.

    `get_arguments(X_b, y, theta)` returns the arguments of `graded_function`. `scale_cases` and
    `size_cases` are additional calls, and do not go through `get_arguments`. `dtype_cases` do, and
    if there are none, the check of mixed dtypes is omitted.
    """
    scaled_cases = [build_scaled_case(target_scale) for target_scale in (3e-4, 1e-7, 1e9, 1e90)]
    graded_function.holds(
        SCALE_CHECK_TITLE,
        *(get_arguments(*case) for case in scaled_cases),
        get_arguments(*ZERO_WEIGHTS_CASE),
        *scale_cases,
        advice="wrong-at-scale",
    )
    if dtype_cases:
        graded_function.holds(
            DTYPE_CHECK_TITLE,
            *(get_arguments(*case) for case in dtype_cases),
            advice="wrong-on-integers",
        )
    graded_function.holds(
        SIZE_CHECK_TITLE,
        get_arguments(*DUPLICATE_ROWS_CASE),
        get_arguments(*SQUARE_MATRIX_CASE),
        get_arguments(*build_tall_case(23, column_count=12)),
        Long(get_arguments(*build_tall_case(430)), past=429),
        Long(get_arguments(*build_tall_case(2100)), past=2048),
        *size_cases,
        advice="wrong-at-size",
    )


def compute_hessian(gradient_function, X_b):
    """Return the Hessian of the quadratic loss whose gradient is `gradient_function`.

    It follows the solution's gradient, so it stays correct in a course that rescales the loss.
    """
    row_count, column_count = X_b.shape
    zero_targets = np.zeros(row_count)
    return np.array(
        [gradient_function(X_b, zero_targets, unit_vector) for unit_vector in np.eye(column_count)]
    )


def build_contour_mark(X_b, y, radii):
    """Return contours of the mean squared error over theta, for an X_b with two columns.

    On each contour, the error exceeds its minimum by the square of an element of `radii`.
    """
    eigenvalues, eigenvectors = np.linalg.eigh(X_b.T @ X_b / len(y))
    angles = np.r_[np.linspace(0, 2 * np.pi, 73), np.nan]  # The nan separates the contours.
    unit_circle = np.array([np.cos(angles), np.sin(angles)])
    ellipse = eigenvectors @ (unit_circle / np.sqrt(eigenvalues)[:, None])
    optimal_theta = np.linalg.pinv(X_b) @ y
    offsets = np.hstack([radius * ellipse for radius in radii])
    return mark("guide", *(optimal_theta[:, None] + offsets), text="contours of mse")


def build_minimum_mark(X_b, y):
    """Return a cross at the theta that minimizes the mean squared error."""
    return mark("cross", *np.linalg.lstsq(X_b, y, rcond=None)[0], text="minimum")


def plot_endpoint_predictions(predictions):
    """Yield the line through `predictions` at x = 0 and x = 2, and a label for each."""
    yield mark("line", [0, 2], predictions)
    yield mark("dots", [0, 2], predictions)
    for x, prediction in zip([0, 2], predictions, strict=True):
        yield mark("label", x, prediction, text=f"{prediction:.3f}")


ENDPOINT_X_B = np.array([[1.0, 0.0], [1.0, 2.0]])  # The rows for x = 0 and x = 2.
DATA_BACKDROP = [mark("dots", X, y)]
# Keyword arguments of `picture`, for a plot over the contours of the loss on the lessons' data.
CONTOUR_PLOT_OPTIONS = {
    "x": "bias",
    "y": "weight",
    "backdrop": [
        build_contour_mark(X_b, y, radii=[0.2, 0.5, 1, 2, 3, 4.5, 6, 8]),
        build_minimum_mark(X_b, y),
    ],
    "frame": (-1, 8, -1.5, 6),
}


# Compatibility aliases. `grader new` copies an exercise's checks into an instructor's course, and
# existing copies import these names. Such a copy also replaces the kit's file, so one exercise
# imports from another by the alias, which both versions define. A function that a picture calls
# needs a `def`, because pictures are packed as source code.
BEST = OPTIMAL_THETA
DOTS = DATA_BACKDROP
MIXED = MIXED_DTYPE_CASES
MIXES = DTYPE_CHECK_TITLE
ON_BOWL = CONTOUR_PLOT_OPTIONS
ONE_ROW = ONE_ROW_CASE
REPEATED = DUPLICATE_ROWS_CASE
SCALES = SCALE_CHECK_TITLE
SIZES = SIZE_CHECK_TITLE
START = INITIAL_THETA
THREE_FEATURES = THREE_FEATURE_CASE
TINY = TWO_ROW_CASE
TINY_GRADIENT = TINY_GRADIENT_CASE
features = draw_features
scaled = build_scaled_case
tall = build_tall_case
vector = build_list_formula
wide = draw_unusual_shape_case


def contours(X_b, y, radii):
    return build_contour_mark(X_b, y, radii)


def regression(draw, rows=None):
    return draw_regression_case(draw, row_count=rows)


def stretch(function, call, scales=(), sizes=(), mixed=MIXED_DTYPE_CASES):
    add_robustness_checks(function, call, scale_cases=scales, size_cases=sizes, dtype_cases=mixed)
