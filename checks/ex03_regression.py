"""Checks, pictures and known mistakes for exercise 3: linear regression, its loss and gradient."""

import numpy as np

from checks.data import (
    CONTOUR_PLOT_OPTIONS,
    DATA_BACKDROP,
    ENDPOINT_X_B,
    EXACT_FIT_CASE,
    ONE_ROW_CASE,
    THREE_FEATURE_CASE,
    TWO_ROW_CASE,
    X,
    X_b,
    add_robustness_checks,
    build_huge_cases,
    build_scaled_case,
    draw_regression_case,
    draw_unusual_shape_case,
    plot_endpoint_predictions,
    y,
)
from grader.authoring import Formula, Long, flat, function, mark

CORE = True
SHAPE_CHECK_TITLE = "works for any number of rows and features"
FEATURE_SCALE_CASES = [build_scaled_case(feature_scale=scale) for scale in (1e12, 1e-12, 1e30)]
# The residuals are tiny relative to the targets, which exposes cancellation error.
NEAR_FIT_CASE = TWO_ROW_CASE._replace(y=np.array([300.002, 299.999]), theta=np.array([300.0, 0.0]))

add_bias = function(
    "add_bias",
    points=3,
    hints="""How many ones do you need, and where do they go?
    Create a column with a 1 for each row. Then concatenate it with the columns of X.
    Read the documentation of np.ones and np.column_stack. Print the shape of your result.""",
    idea="""The bias is the weight of a feature that is always 1. So later formulas need no
    special case for it.""",
)


@add_bias.check(
    TWO_ROW_CASE.X_b[:, 1:],
    ONE_ROW_CASE.X_b[:, 1:],
    np.array([[1.0, 2.0], [1.0, 3.0]]),
    id="puts a column of ones in front of X",
    weight=4,
)
def draw_feature_matrix(draw):
    """adds a first column of ones to X"""
    return draw.array(draw.integer(2, 6), draw.integer(1, 4))


add_bias.keeps_arguments(draw_feature_matrix)
add_bias.takes_integers(draw_feature_matrix)
add_robustness_checks(
    add_bias,
    lambda X_b, y, theta: X_b[:, 1:] * y[:, None],
    scale_cases=[np.array([[3 * 10**9 + 1], [-7]])],
    size_cases=[
        np.arange(48.0).reshape(2, 24),
        Long(Formula("np.linspace(-3, 8, 21_000)[:, None]"), past=20_000),
    ],
    dtype_cases=[],
)


@add_bias.picture(
    "column",
    "row",
    backdrop=[mark("area", [-0.4, 0.4, 0.4, -0.4], [-0.4, -0.4, 2.4, 2.4])],
    frame=(-0.6, 3.6, 3.6, -0.6),
)
def plot_design_matrix():
    """X_b for three examples with two features: the bias multiplies the shaded column"""
    house_features = np.array([[50.0, 2], [80, 3], [120, 5]])
    design_matrix = np.atleast_2d(add_bias(house_features))
    for (row, column), value in np.ndenumerate(design_matrix):
        yield mark("label", column, row, text=f"{value:g}")


@add_bias.mistake(id="ones-last")
def ones_column_last(X):
    """puts the column of ones last, but it should be first.
    Which element of theta is the bias?
    Each column is multiplied by the element of theta with the same index. The bias has index 0.
    Check the order in which you concatenate the ones and X."""
    return np.c_[X, np.ones(len(X))]


@add_bias.mistake
def zeros_for_ones(X):
    """adds a column of zeros, not a column of ones.
    Which number multiplies the bias in your X_b?
    The new column must add the bias once to every prediction.
    Check the value that fills the new column."""
    return np.c_[np.zeros(len(X)), X]


@add_bias.mistake
def row_of_ones(X):
    """adds a row of ones, not a column.
    Should X_b have more rows than X, or more columns?
    Concatenating along axis 0 adds rows. Concatenating along axis 1 adds columns.
    Create a 1 for each row of X, and add them as a column."""
    return np.vstack([np.ones(X.shape[1]), X])


@add_bias.mistake
def ones_for_each_feature(X):
    """adds a column of ones for every feature, but should add only one.
    How many biases does the model have?
    An array of ones with the shape of X has as many columns as X.
    Give the array of ones exactly one column."""
    return np.c_[np.ones_like(X), X]


@add_bias.mistake
def first_column_replaced(X):
    """replaces the first feature with ones, but should add a new column.
    How many columns should X_b have?
    X_b has the column of ones and every column of X.
    Create a new matrix that has one more column than X."""
    return add_bias(X[:, 1:])


@add_bias.mistake
def insert_arguments_swapped(X):
    """inserts a column of zeros at index 1, not a column of ones at index 0.
    Which index should the new column have, and which value?
    np.insert takes the index first, and then the value.
    Check the index and the value of the column that you insert."""
    return np.insert(X, 1, 0, axis=1)


@add_bias.mistake(id="flattened")
def result_flattened(X):
    """returns a 1-D array, not a matrix.
    What shape should X_b have?
    Without an axis argument, np.insert and np.append flatten the matrix to a 1-D array.
    Add a whole column of ones, and specify the axis."""
    return np.insert(X, 0, 1)


@add_bias.mistake(id="one-added")
def one_added_to_every_element(X):
    """adds 1 to every element of X, but should add a column of ones.
    How many columns should X_b have?
    For arrays, + adds element by element. It does not concatenate, as it does for lists.
    Create a column of ones, and concatenate it with X."""
    return X + 1


predict = function(
    "predict",
    points=3,
    hints="""How do you compute the prediction for one row from that row and theta?
    Multiply the row and theta element by element, and sum. A matrix product does this for every row.
    Write down the shapes of both arguments. In a matrix product, the inner dimensions must be equal.""",
    idea="""Each prediction is the dot product of one row and theta. The matrix product is the
    vectorized form: it computes all of them without a Python loop.""",
)


def get_predict_arguments(X_b, y, theta):
    return X_b, theta


@predict.check(
    get_predict_arguments(*TWO_ROW_CASE),
    get_predict_arguments(*ONE_ROW_CASE),
    get_predict_arguments(*THREE_FEATURE_CASE),
    id="gives one prediction for each row",
    weight=4,
)
def draw_predict_arguments(draw):
    """returns one prediction for each row"""
    draw_case = draw.choice(draw_regression_case, draw_unusual_shape_case)
    return get_predict_arguments(*draw_case(draw))


predict.keeps_arguments(draw_predict_arguments)
predict.takes_integers(draw_predict_arguments)
add_robustness_checks(
    predict,
    get_predict_arguments,
    scale_cases=[get_predict_arguments(*case) for case in FEATURE_SCALE_CASES],
    size_cases=build_huge_cases(get_predict_arguments, row_count=21_000),
)


@predict.picture("x", "y", backdrop=DATA_BACKDROP)
def plot_predictions():
    """Predictions at x = 0 and x = 2 for theta = [7, -1.5], which is not the best fit"""
    yield from plot_endpoint_predictions(flat(predict(ENDPOINT_X_B, np.array([7, -1.5]))))


@predict.mistake(id="star-for-matmul")
def elementwise_product_not_matmul(X_b, theta):
    """multiplies element by element, but does not sum the products in each row.
    How many numbers should each row produce?
    * multiplies element by element. A matrix product also sums the products in each row.
    Use a matrix product."""
    return X_b * theta


@predict.mistake(id="wrong-axis")
def sums_over_wrong_axis(X_b, theta):
    """sums the products in each column, not in each row.
    Should there be one result for each row, or for each column?
    A sum removes the axis that you specify. The result must keep the axis of the rows.
    Sum over the other axis, or use a matrix product."""
    return (X_b * theta).sum(axis=0)


@predict.mistake(id="bias-left-out")
def prediction_omits_bias(X_b, theta):
    """omits the bias from the predictions.
    What does your code predict for a row whose features are all 0?
    The first element of theta is the bias. It multiplies the column of ones.
    Use every column of X_b and every element of theta."""
    return X_b[:, 1:] @ theta[1:]


@predict.mistake(id="bias-twice")
def bias_added_twice(X_b, theta):
    """adds the bias twice.
    What does the column of ones contribute to a prediction?
    X_b has a column of ones, so its product with theta already includes the bias.
    Do not add the bias separately."""
    return X_b @ theta + theta[0]


@predict.mistake(id="total-not-reset")
def prediction_total_not_reset(X_b, theta):
    """returns cumulative sums: each element also includes all the earlier elements.
    What is the value of your total when the computation of the second element starts?
    Each element of the result is a separate sum, which must start from zero.
    Reset the total for each element, inside the outer loop."""
    return np.cumsum(X_b @ theta)


@predict.mistake(id="first-row-only")
def prediction_of_first_row_only(X_b, theta):
    """uses only the first row of the data.
    How many rows does your code process?
    A return inside a loop ends the function in the first iteration.
    Check the indentation of return, the range of your loop, and your row index."""
    return X_b[:1] @ theta


@predict.mistake
def last_column_only(X_b, theta):
    """uses only the last column of each row.
    What happens to the total of a row at each column?
    A prediction is a sum with one product for every column.
    Check that each product is added to the total, and does not overwrite it."""
    return X_b[:, -1] * theta[-1]


@predict.mistake
def one_feature_only(X_b, theta):
    """uses only the bias and the first feature.
    What does your code do if X_b has three columns, or ten?
    Every column of X_b has its own element of theta.
    Use all the columns, with a loop or a matrix product."""
    return X_b[:, :2] @ theta[:2]


@predict.mistake
def predictions_summed(X_b, theta):
    """returns the sum of the predictions, not one prediction for each row.
    How many predictions should m rows produce?
    Without an axis argument, np.sum adds all the elements of a matrix.
    Sum each row separately."""
    return np.sum(X_b @ theta)


@predict.mistake
def bias_and_weight_swapped(X_b, theta):
    """treats theta as (slope, intercept), but theta has the bias first and then one weight for each feature.
    Which element of theta multiplies the column of ones?
    Each column of X_b is multiplied by the element of theta with the same index.
    Use all the columns in their given order, with a loop or a matrix product."""
    return theta[1] + theta[0] * X_b[:, 1]


mse = function(
    "mse",
    points=5,
    hints="""Which three operations does the name 'mean squared error' describe?
    Compute the residuals (predictions minus targets), square them, and take the mean.
    Call your predict, and print the residuals for the example. They should be [-1, -2].""",
    idea="""Squaring prevents positive and negative residuals from cancelling. Averaging makes the
    scale of the loss, and so a good learning rate, independent of the number of rows.""",
)


@mse.check(TWO_ROW_CASE, id="is the mean of the squared errors", weight=4)
def draw_mse_case(draw):
    """is the mean of the squared residuals"""
    return draw_regression_case(draw)


def add_shared_loss_checks(graded_function, extra_scale_cases=()):
    """Add the checks that `mse` and `mse_gradient` have in common."""
    graded_function.check(
        ONE_ROW_CASE, THREE_FEATURE_CASE, count=2, advice="fixed-shape", title=SHAPE_CHECK_TITLE
    )(draw_unusual_shape_case)
    graded_function.keeps_arguments(draw_regression_case)
    graded_function.takes_integers(draw_regression_case)
    add_robustness_checks(
        graded_function,
        lambda *case: case,
        scale_cases=[*extra_scale_cases, *FEATURE_SCALE_CASES, EXACT_FIT_CASE, NEAR_FIT_CASE],
        size_cases=build_huge_cases(lambda *case: case),
    )


add_shared_loss_checks(mse, extra_scale_cases=[build_scaled_case(target_scale=0.01)])


def build_square_mark(x, y, side):
    """Return a filled square to the right of (x, y). It is below y if `side` is negative."""
    return mark("area", [x, x, x + abs(side), x + abs(side)], [y, y + side, y + side, y])


# Four points, and the square of each one's residual from the line 1 + x / 2.
SAMPLE_X = np.array([0.0, 2, 4, 6])
SAMPLE_Y = np.array([2.5, 1, 5, 3.2])
RESIDUAL_SQUARES = [
    build_square_mark(x, 1 + x / 2, side=target - 1 - x / 2)
    for x, target in zip(SAMPLE_X, SAMPLE_Y, strict=True)
]


@mse.picture(
    "x",
    "y",
    backdrop=[*RESIDUAL_SQUARES, mark("dots", SAMPLE_X, SAMPLE_Y), mark("line", [0, 7], [1, 4.5])],
    square=True,
    frame=(-0.5, 12, -0.5, 6),
)
def plot_squared_residuals():
    """The squared residuals, and a square whose area is mse"""
    area = flat(mse(np.c_[np.ones(4), SAMPLE_X], SAMPLE_Y, np.array([1, 0.5])))[0]
    yield build_square_mark(8, 0.5, side=np.sqrt(area))
    yield mark("label", 9, -0.4, text=f"mse = {area:.3g}")


def compute_residuals(X_b, y, theta):
    return X_b @ theta - y


@mse.mistake(id="sum-not-mean")
def loss_sum_not_mean(X_b, y, theta):
    """is incorrect by a factor of m, as if it summed over the m rows without averaging.
    If every row appeared twice, should the result change?
    A mean is a sum divided by a count. np.sum and @ compute only the sum.
    Check that you divide by the number of rows exactly once."""
    return mse(X_b, y, theta) * len(y)


@mse.mistake(id="averaged-twice")
def loss_averaged_twice(X_b, y, theta):
    """is m times too small, as if it divided by the number of rows twice.
    Is the value already a mean when you divide it?
    np.mean already divides by the number of elements.
    Check that you divide by the number of rows exactly once."""
    return mse(X_b, y, theta) / len(y)


@mse.mistake(id="count-minus-one")
def divided_by_row_count_minus_one(X_b, y, theta):
    """divides by m - 1, not by the number of rows m.
    What does the formula divide by?
    A sample variance divides by m - 1. This exercise uses the ordinary mean.
    Check your divisor, and any ddof argument."""
    return np.divide(mse(X_b, y, theta) * len(y), len(y) - 1)


@mse.mistake(id="wrong-count")
def loss_divided_by_column_count(X_b, y, theta):
    """divides by the number of columns, not by the number of rows.
    Is the mean taken over the rows or over the columns?
    m is the number of rows. A shape is (rows, columns), and theta has one element for each column.
    Print your divisor and the shape of the data, and compare them."""
    return mse(X_b, y, theta) * len(y) / len(theta)


@mse.mistake(id="count-of-entries")
def loss_divided_by_element_count(X_b, y, theta):
    """divides by the number of rows times the number of columns, not just by the number of rows.
    How many terms does the mean have?
    m is the number of rows. The size attribute of a matrix counts all of its elements.
    Print your divisor and the shape of the data, and compare them."""
    return mse(X_b, y, theta) / len(theta)


@mse.mistake(id="targets-unused")
def loss_ignores_targets(X_b, y, theta):
    """ignores the targets y: it uses the predictions instead of the residuals.
    Where does your code use y?
    A residual is a prediction minus its target.
    Compute the residuals first, and use them in the rest of the formula."""
    return mse(X_b, 0 * y, theta)


@mse.mistake
def not_squared(*args):
    """averages the residuals without squaring them.
    Can residuals of +3 and -3 cancel in your code?
    Each residual is squared separately, so no term is negative. The mean is the last operation.
    Square the residuals before you sum or average them."""
    return compute_residuals(*args).mean()


@mse.mistake
def mean_then_square(*args):
    """squares the mean of the residuals, but should square each residual first."""
    return compute_residuals(*args).mean() ** 2


@mse.mistake
def sum_then_square(*args):
    """squares the sum of the residuals, but should square each residual first."""
    residuals = compute_residuals(*args)
    return residuals.sum() * residuals.mean()


@mse.mistake
def halved_loss(*args):
    """returns half of the mean squared error.
    What does the formula in the docstring divide by?
    Some textbooks use 1/(2m), so that the 2 cancels in the gradient. This course uses 1/m.
    Compare the constant factor in your code with the formula."""
    return np.mean(compute_residuals(*args) ** 2) / 2


@mse.mistake(id="root-taken")
def square_root_taken(*args):
    """returns the square root of the mean squared error.
    Does the formula have a square root?
    The root mean squared error (RMSE) is a different loss.
    Return the mean of the squares without a square root."""
    return np.sqrt(mse(*args))


@mse.mistake
def absolute_error(*args):
    """averages the absolute values of the residuals, not their squares.
    How much should a residual of -2 add to the sum?
    The mean absolute error is a different loss. Squaring gives large residuals more weight.
    Square each residual."""
    return abs(compute_residuals(*args)).mean()


@mse.mistake(id="last-row-only")
def loss_of_last_row_only(X_b, y, theta):
    """includes only the last row in a sum over the rows.
    What happens to your total in each iteration?
    A total is initialized once, before the loop. Each iteration adds to it.
    Check the indentation, and check that each term is added to the total and does not overwrite it."""
    return mse(X_b[-1:], y[-1:], theta) / len(y)


@mse.mistake(id="first-row-only")
def loss_of_first_row_only(X_b, y, theta):
    return mse(X_b[:1], y[:1], theta) / len(y)


@mse.mistake(id="squared-apart")
def terms_squared_separately(X_b, y, theta):
    """squares the predictions and the targets separately, but should square their difference.
    Is (3 - 2)² equal to 3² - 2²?
    The loss squares the residual, which is the difference of a prediction and its target.
    Subtract first, and then square the result."""
    return np.mean((X_b @ theta) ** 2 - y**2)


@mse.mistake(id="column-against-flat")
def loss_broadcasts_targets(X_b, y, theta):
    """subtracts every target from every prediction, as broadcasting does with shapes (m, 1) and (m,).
    What is the shape of your residuals?
    A column (m, 1) minus a 1-D array (m,) is broadcast to an (m, m) matrix, with no warning.
    Print the shapes of the predictions and of y. Both must be 1-D arrays when you subtract."""
    return mse(X_b, y[:, None], theta)


@mse.mistake
def residual_norm_not_squared(X_b, y, theta):
    """uses the square root of the sum of the squared residuals (their norm), not the sum itself.
    Does the formula have a square root?
    The norm of a vector includes a square root. The mean squared error does not.
    Average the squared residuals without taking a square root."""
    return np.linalg.norm(compute_residuals(X_b, y, theta)) / len(y)


@mse.mistake
def variance_of_residuals(*args):
    """returns the variance of the residuals, not the mean of their squares.
    If every prediction is too high by 3, what should the loss be?
    A variance subtracts the mean residual first, so it ignores an error that all the rows share.
    Square the residuals themselves, and then take the mean."""
    return compute_residuals(*args).var()


mse_gradient = function(
    "mse_gradient",
    points=8,
    hints="""There are m residuals, and the gradient has n + 1 elements. Which operation connects them?
    Each partial derivative is a sum of residuals times one column. The transpose handles all columns.
    Compute the residuals, then the matrix product, then apply the factor. Print each shape.""",
    idea="""Partial derivative j multiplies each residual by feature j of the same row. Each row of
    the transpose is one feature, so one matrix product computes the whole gradient.""",
)


@mse_gradient.check(TWO_ROW_CASE, id="is the slope of mse along each entry of theta", weight=5)
def draw_mse_gradient_case(draw):
    """returns the partial derivative of mse for each element of theta"""
    return draw_regression_case(draw)


add_shared_loss_checks(mse_gradient)


@mse_gradient.picture(**CONTOUR_PLOT_OPTIONS, square=True)
def plot_negative_gradients():
    """The negative gradient, times 0.15. It should be perpendicular to the contours"""
    thetas = np.array([[0.5, 0], [1, 3.5], [3, 5.5], [5.5, 5], [7.5, 2], [6.5, -1], [3.5, 0]])
    for theta in thetas:
        next_theta = theta - 0.15 * flat(mse_gradient(X_b, y, theta))
        yield mark("arrow", *np.c_[theta, next_theta])


@mse_gradient.mistake
def missing_factor_two(X_b, y, theta):
    """behaves as if the gradient were half of its correct value.
    Which constant factor does the formula for the gradient have?
    Differentiating a square gives a factor of 2. Some textbooks halve the loss, but this course does not.
    Look for a missing factor of 2, or an extra division by 2."""
    return X_b.T @ compute_residuals(X_b, y, theta) / len(y)


@mse_gradient.mistake
def sum_not_mean(X_b, y, theta):
    """behaves as if the gradient were summed over the rows, not averaged.
    If every row appeared twice, should the gradient change?
    A mean is a sum divided by a count. np.sum and @ compute only the sum.
    Check that you divide exactly once by the number of rows in the sum."""
    return mse_gradient(X_b, y, theta) * len(y)


@mse_gradient.mistake
def missing_two_over_m(X_b, y, theta):
    """behaves as if the gradient did not have its constant factor, which averages over the rows.
    Which factor multiplies the sum in the formula for the gradient?
    The 2 comes from the derivative of the square. The division by m comes from the mean.
    Check both parts of the factor. m is the number of rows in the sum."""
    return X_b.T @ compute_residuals(X_b, y, theta)


@mse_gradient.mistake
def averaged_twice(X_b, y, theta):
    """behaves as if the gradient were divided by the number of rows twice.
    Is the value already a mean when you divide it?
    np.mean already divides by the number of elements. The gradient of mse is also already a mean.
    Check that you divide by the number of rows exactly once."""
    return mse_gradient(X_b, y, theta) / len(y)


@mse_gradient.mistake(id="wrong-count")
def gradient_divided_by_column_count(X_b, y, theta):
    return mse_gradient(X_b, y, theta) * len(y) / len(theta)


@mse_gradient.mistake(id="count-of-entries")
def gradient_divided_by_element_count(X_b, y, theta):
    return mse_gradient(X_b, y, theta) / len(theta)


@mse_gradient.mistake(id="targets-unused")
def gradient_ignores_targets(X_b, y, theta):
    return mse_gradient(X_b, 0 * y, theta)


@mse_gradient.mistake
def errors_not_weighted(X_b, y, theta):
    """does not multiply the residuals by the features in the gradient.
    How much does a prediction change when one weight changes?
    By the chain rule, the partial derivative for a weight multiplies each residual by that feature.
    Compare your gradient with the formula, which multiplies by the transpose of X_b."""
    return mse_gradient(X_b, y, theta)[0]


@mse_gradient.mistake
def gradient_summed(X_b, y, theta):
    """sums the elements of the gradient into one number.
    How many partial derivatives are there if theta has two elements?
    The matrix product already sums over the rows. Its result has one element for each element of theta.
    Look for an extra sum, or a sum without an axis argument."""
    return mse_gradient(X_b, y, theta).sum()


@mse_gradient.mistake(id="residual-sign")
def residual_sign_flipped(X_b, y, theta):
    """returns the gradient with the opposite sign.
    Is your residual the prediction minus the target, or the target minus the prediction?
    The order does not affect the loss, which squares the residual. It does affect the gradient.
    Check the order of the subtraction, and look for an extra minus sign."""
    return -mse_gradient(X_b, y, theta)


@mse_gradient.mistake(id="column-against-flat")
def gradient_broadcasts_targets(X_b, y, theta):
    return mse_gradient(X_b, y[:, None], theta)


@mse_gradient.mistake(id="total-not-reset")
def gradient_total_not_reset(X_b, y, theta):
    return np.cumsum(mse_gradient(X_b, y, theta))


@mse_gradient.mistake(id="last-row-only")
def gradient_of_last_row_only(X_b, y, theta):
    return mse_gradient(X_b[-1:], y[-1:], theta) / len(y)


@mse_gradient.mistake(id="first-row-only")
def gradient_of_first_row_only(X_b, y, theta):
    return mse_gradient(X_b[:1], y[:1], theta) / len(y)


@mse_gradient.mistake
def errors_squared(X_b, y, theta):
    """squares the residuals, but the gradient uses them without a square.
    What is the derivative of a square?
    The gradient is linear in the residuals. Their signs determine its direction.
    Do not square the residuals in the gradient."""
    return mse_gradient(X_b, -(compute_residuals(X_b, y, theta) ** 2), 0 * theta)


def compute_gradient_from_residuals(X_b, residuals):
    """Return the result of `mse_gradient` for `residuals`, which is broadcast to one per row."""
    row_count, column_count = X_b.shape
    return mse_gradient(X_b, -np.broadcast_to(residuals, row_count), np.zeros(column_count))


@mse_gradient.mistake
def loss_for_residuals(X_b, y, theta):
    """uses the loss, which is one number, where the gradient needs the residual of each row.
    How many elements does ŷ − y have?
    Each row has its own residual, with its own sign. The mean squared error has neither.
    Compute the residuals from the predictions and the targets, not from mse."""
    return compute_gradient_from_residuals(X_b, mse(X_b, y, theta))


@mse_gradient.mistake
def residuals_averaged_first(X_b, y, theta):
    """averages the residuals before it multiplies them by the features.
    Is 1·3 + 2·4 equal to (1 + 2)·(3 + 4)?
    Each residual must be multiplied by the features of its own row.
    Multiply first, and then sum over the rows. A matrix product does both."""
    return compute_gradient_from_residuals(X_b, compute_residuals(X_b, y, theta).mean())


@mse_gradient.mistake
def residuals_summed_first(X_b, y, theta):
    """sums the residuals before it multiplies them by the features."""
    return compute_gradient_from_residuals(X_b, compute_residuals(X_b, y, theta).sum())


@mse_gradient.mistake
def absolute_residuals(X_b, y, theta):
    """uses the absolute values of the residuals, but the gradient needs their signs.
    Should a prediction that is too high change theta in the same direction as one that is too low?
    The sign of a residual determines the direction of the update.
    Use each residual with its sign."""
    return compute_gradient_from_residuals(X_b, abs(compute_residuals(X_b, y, theta)))


gradient_wb = function(
    "gradient_wb",
    points=6,
    hints="""X has no column of ones. How do the predictions include b?
    dw and db use the same residuals. The bias is like a weight whose feature is always 1.
    Compute the residuals once. dw multiplies them by the features, and db does not.""",
    idea="""dw and db use the same residuals. The bias is a weight whose feature is always 1, so
    its partial derivative gives every residual the same weight.""",
)


def get_gradient_wb_arguments(X_b, y, theta):
    """Return the arguments X, y, w and b of `gradient_wb` for a regression case."""
    return X_b[:, 1:], y, theta[1:], theta[0].item()


@gradient_wb.check(
    get_gradient_wb_arguments(*TWO_ROW_CASE),
    get_gradient_wb_arguments(*THREE_FEATURE_CASE),
    get_gradient_wb_arguments(*ONE_ROW_CASE),
    id="gives the same gradient as (dw, db)",
    weight=5,
)
def draw_gradient_wb_arguments(draw):
    """returns the gradient as a pair (dw, db)"""
    return get_gradient_wb_arguments(*draw_regression_case(draw))


gradient_wb.keeps_arguments(draw_gradient_wb_arguments)
gradient_wb.takes_integers(draw_gradient_wb_arguments)
add_robustness_checks(
    gradient_wb,
    get_gradient_wb_arguments,
    scale_cases=[get_gradient_wb_arguments(*case) for case in FEATURE_SCALE_CASES],
    size_cases=[
        # X is square in this case.
        get_gradient_wb_arguments(
            THREE_FEATURE_CASE.X_b[:3], THREE_FEATURE_CASE.y[:3], THREE_FEATURE_CASE.theta
        ),
        *build_huge_cases(lambda X, y, w: (X, y, w, 0.25)),
    ],
)
gradient_wb.holds(
    "works with an integer w and a float b, and the reverse",
    (np.array([[2], [-1]]), np.array([4, 1]), np.array([3]), 0.75),
    (np.array([[2], [-1]]), np.array([4, 1]), np.array([0.25]), 2),
    id="takes a whole w with a fractional b, and the reverse",
    advice="wrong-on-integers",
)


@gradient_wb.picture(
    "x", "y", backdrop=[*DATA_BACKDROP, mark("line", [0, 2], [1, 3], text="1 + x")]
)
def plot_bias_and_weight_updates():
    """One update of the line 1 + x: db changes its intercept, and dw its slope"""
    w_step, b_step = (0.15 * flat(gradient)[0] for gradient in gradient_wb(X, y, np.ones(1), 1.0))
    yield mark("line", [0, 2], [1 - b_step, 3 - b_step], text="b updated")
    yield mark("line", [0, 2], [1 - b_step, 3 - b_step - 2 * w_step], text="b and w updated")


def compute_split_gradient(gradient_function, X, y, w, b):
    """Return (dw, db) from `gradient_function`, which has the signature of `mse_gradient`."""
    gradient = gradient_function(add_bias(X), y, np.r_[b, w])
    return gradient[1:], gradient[0]


for gradient_mistake in (
    missing_factor_two,
    sum_not_mean,
    missing_two_over_m,
    averaged_twice,
    residual_sign_flipped,
):
    gradient_wb.mistake(gradient_mistake, through=compute_split_gradient)


@gradient_wb.mistake(id="wrong-count")
def gradient_wb_divided_by_feature_count(X, y, w, b):
    return tuple(gradient * len(y) / len(w) for gradient in gradient_wb(X, y, w, b))


@gradient_wb.mistake(id="weight-slope-for-bias")
def db_copied_from_dw(X, y, w, b):
    """returns the partial derivative for the first weight as db.
    Which feature does the bias multiply?
    The bias multiplies no feature, so db depends only on the residuals.
    Compute db separately from dw."""
    dw, _ = gradient_wb(X, y, w, b)
    return dw, dw[0]


@gradient_wb.mistake(id="bias-left-out")
def gradient_wb_omits_bias(X, y, w, b):
    """omits the bias b from the predictions.
    Where does your code use the parameter b?
    X has no column of ones, so its product with w does not include the bias.
    Add the bias to the predictions before you compute the residuals."""
    return gradient_wb(X, y, w, b=0)


@gradient_wb.mistake(id="bias-slope-not-averaged")
def db_not_averaged(X, y, w, b):
    """returns the correct dw, but db is m times too large, as if it were not averaged over the rows.
    Which factor do the formulas for dw and db both have?
    dw and db are partial derivatives of the same mean, so both divide by the number of rows.
    Compare the factor in your db with the factor in your dw."""
    dw, db = gradient_wb(X, y, w, b)
    return dw, db * len(y)


@gradient_wb.mistake(id="last-row-only")
def db_of_last_row_only(X, y, w, b):
    dw, _ = gradient_wb(X, y, w, b)
    _, last_row_db = gradient_wb(X[-1:], y[-1:], w, b)
    return dw, last_row_db / len(y)


@gradient_wb.mistake(id="bias-last")
def bias_last_in_theta_and_gradient(X, y, w, b):
    """treats b as the last element of theta, but the column of ones is first.
    At which index does add_bias put the column of ones?
    Each element of theta multiplies the column with the same index. The gradient has the same order.
    Check the index of the bias, both in theta and in the gradient."""
    gradient = mse_gradient(add_bias(X), y, np.r_[w, b])
    return gradient[:-1], gradient[-1:]


@gradient_wb.mistake
def bias_last_in_theta(X, y, w, b):
    """treats b as the last element of theta, but the column of ones is first."""
    return gradient_wb(X, y, w=np.r_[w, b][1:], b=w[0])


for gradient_mistake in (loss_for_residuals, residuals_averaged_first, residuals_summed_first):
    gradient_wb.mistake(gradient_mistake, through=compute_split_gradient)


@gradient_wb.mistake
def bias_added_for_each_feature(X, y, w, b):
    """adds the bias b to a prediction once for each feature, but should add it only once.
    If X has three columns, how many times does your code add b to one prediction?
    A prediction is a sum with one product for each feature, plus a single bias.
    Add the bias outside the sum over the features."""
    return gradient_wb(X, y, w, b * len(w))


# Compatibility aliases: see the end of data.py.
ENDS = ENDPOINT_X_B


def line_through(heights):
    return plot_endpoint_predictions(heights)
