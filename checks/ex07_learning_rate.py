"""Checks, pictures and known mistakes for exercise 7: learning rates and feature scaling.

The final check runs the learner's functions together on badly scaled data.
"""

import numpy as np

from checks.data import (
    DTYPE_CHECK_TITLE,
    ONE_ROW_CASE,
    SCALE_CHECK_TITLE,
    THREE_FEATURE_CASE,
    X_b,
    add_robustness_checks,
    build_contour_mark,
    build_huge_cases,
    build_minimum_mark,
    build_scaled_case,
    draw_features,
    draw_regression_case,
)
from checks.ex03_regression import add_bias
from checks.ex04_normal_equation import normal_equation
from checks.ex05_batch import batch as batch_gradient_descent
from checks.ex05_batch import steepest as compute_max_curvature
from grader.authoring import finale, flat, function, mark

# Floor areas, in tens of square metres, and prices.
AREAS = np.array([[3.0], [4.5], [5], [6.5], [8], [9]])
PRICES = np.array([4.1, 5.2, 4.9, 6.4, 7.3, 7.1])
MAX_CURVATURE = compute_max_curvature(X_b)

max_learning_rate = function(
    "max_learning_rate",
    points=4,
    hints="""Which matrix do you need before you can compute eigenvalues?
    Compute the Hessian H, then its largest eigenvalue, and then the learning rate.
    Print H for the docstring's example, and compare it with the comment there.""",
    idea="""Along an eigenvector of the Hessian with eigenvalue λ, each iteration multiplies the
    distance from the minimum by 1 − ηλ. As η grows, this factor reaches −1 first for the largest λ.""",
)


@max_learning_rate.check(
    np.array([[1.0, 2.0], [1.0, -2.0]]),
    THREE_FEATURE_CASE.X_b,
    X_b,
    weight=4,
    id=f"is 2 over the largest curvature: {max_learning_rate(X_b):.3f} on the course's data",
    title=f"is 2 / (the largest eigenvalue of H): {max_learning_rate(X_b):.3f} on the course's data",
)
def draw_design_matrix(draw):
    return draw_regression_case(draw).X_b


def get_design_matrix(X_b, y, theta):
    return X_b


max_learning_rate.keeps_arguments(draw_design_matrix)
max_learning_rate.takes_integers(draw_design_matrix)
CLOSE_EIGENVALUES_X_B = np.array([[1, 1.005], [1, -1.005]])
add_robustness_checks(
    max_learning_rate,
    get_design_matrix,
    scale_cases=[build_scaled_case(feature_scale=scale).X_b for scale in (1e-4, 37, 2e3, 1e7)],
    size_cases=[ONE_ROW_CASE.X_b, CLOSE_EIGENVALUES_X_B, *build_huge_cases(get_design_matrix)],
    dtype_cases=[],
)


@max_learning_rate.picture("iteration", "error in theta, steepest direction")
def plot_stability_near_max_rate():
    """Descent with η slightly below and slightly above max_learning_rate"""
    max_eta = flat(max_learning_rate(X_b))[0]
    for eta in (0.9 * max_eta, 1.03 * max_eta):
        # The error in theta along the eigenvector of the largest eigenvalue, at each step.
        errors = (1 - eta * MAX_CURVATURE) ** np.arange(16)
        yield mark("line", range(16), errors, text=f"η = {eta:.3g}")
        yield mark("dots", range(16), errors, text=f"η = {eta:.3g}")


@max_learning_rate.picture("factor", "max_learning_rate", logarithmic=True)
def plot_max_rate_by_feature_scale():
    """The largest stable learning rate, when the feature is multiplied by a factor"""
    factors = range(1, 101)
    rates = flat([max_learning_rate(X_b * [1, factor]) for factor in factors])
    yield mark("line", factors, rates)
    for factor in (1, 10, 100):
        yield mark("dots", factor, rates[factor - 1])
        yield mark("label", factor, rates[factor - 1], text=f"×{factor}: {rates[factor - 1]:.2g}")


def compute_solution_hessian(X_b):
    """Return X_b.T @ X_b, scaled so that its largest eigenvalue is the one the solution uses."""
    gram_matrix = X_b.T @ X_b
    return gram_matrix * 2 / max_learning_rate(X_b) / np.linalg.eigvalsh(gram_matrix).max()


@max_learning_rate.mistake
def half_the_limit(X_b):
    """returns half of the maximum learning rate.
    Which constant is in the formula for the Hessian H, and which is in the final fraction?
    The two constants are separate. A mistake in either one scales the result.
    Print H for the docstring's example. If it is correct, check the final fraction."""
    return max_learning_rate(X_b) / 2


@max_learning_rate.mistake
def twice_the_limit(X_b):
    """returns twice the maximum learning rate."""
    return max_learning_rate(X_b) * 2


@max_learning_rate.mistake
def sum_not_mean(X_b):
    return max_learning_rate(X_b) / len(X_b)


@max_learning_rate.mistake(id="wrong-count")
def divided_by_column_count(X_b):
    return max_learning_rate(X_b) / len(X_b) * X_b.shape[1]


@max_learning_rate.mistake(id="count-of-entries")
def divided_by_element_count(X_b):
    return max_learning_rate(X_b) * X_b.shape[1]


@max_learning_rate.mistake
def ones_added_again(X_b):
    return max_learning_rate(add_bias(X_b))


@max_learning_rate.mistake
def smallest_eigenvalue(X_b):
    """uses the smallest eigenvalue of the Hessian H, not the largest.
    In which direction does the descent diverge first?
    It diverges first where the curvature is largest. That curvature is the largest eigenvalue of H.
    Print all the eigenvalues of H, and check that you use their maximum."""
    return 2 / np.linalg.eigvalsh(compute_solution_hessian(X_b)).min()


@max_learning_rate.mistake(id="largest-entry")
def largest_element_not_eigenvalue(X_b):
    """uses the largest element of the Hessian H, not its largest eigenvalue."""
    return 2 / compute_solution_hessian(X_b).max()


@max_learning_rate.mistake
def sum_of_eigenvalues(X_b):
    """uses the sum of the eigenvalues of the Hessian H (its trace), not the largest eigenvalue."""
    return 2 / np.trace(compute_solution_hessian(X_b))


@max_learning_rate.mistake(id="not-the-largest")
def rate_for_every_eigenvalue(X_b):
    """returns a learning rate for every eigenvalue, not only for the largest."""
    return 2 / np.linalg.eigvalsh(compute_solution_hessian(X_b))


@max_learning_rate.mistake(id="singular-value")
def singular_value_not_squared(X_b):
    """uses the square root of the largest eigenvalue of X_bᵀ X_b, which is a singular value of X_b."""
    return max_learning_rate(X_b) * np.linalg.norm(X_b, 2)


@max_learning_rate.mistake(id="curvature-for-rate")
def returns_largest_eigenvalue(X_b):
    """returns the largest eigenvalue of the Hessian H, not the learning rate.
    Does a larger curvature allow a larger learning rate, or a smaller one?
    The maximum learning rate is inversely proportional to the largest eigenvalue.
    Compute the learning rate from the eigenvalue, with the formula in the docstring."""
    return 2 / max_learning_rate(X_b)


@max_learning_rate.mistake(id="eigenvalues-not-sorted")
def first_unsorted_eigenvalue(X_b):
    """uses an eigenvalue of the Hessian H that is not always the largest.
    Is the largest eigenvalue always at the same index?
    np.linalg.eig and np.linalg.eigvals do not sort the eigenvalues.
    Print all the eigenvalues of H, and check that you use their maximum."""
    return 2 / np.linalg.eigvals(compute_solution_hessian(X_b))[0].real


@max_learning_rate.mistake(id="eigenvalues-not-sorted")
def last_unsorted_eigenvalue(X_b):
    return 2 / np.linalg.eigvals(compute_solution_hessian(X_b))[-1].real


@max_learning_rate.mistake
def frobenius_norm_for_eigenvalue(X_b):
    """uses the Frobenius norm of the Hessian H, not its largest eigenvalue.
    Which number does your code compute from H in the docstring's example?
    By default, np.linalg.norm of a matrix is the square root of the sum of its squared elements.
    Compute the eigenvalues of H, and use their maximum."""
    return 2 / np.linalg.norm(compute_solution_hessian(X_b))


standardize = function(
    "standardize",
    points=3,
    hints="""How many means do you need if X has three columns?
    NumPy's mean and std take an axis argument. That axis is removed from the result.
    First compute mean and std with shape (n,). Broadcasting then applies them to every row of X.""",
    idea="""mean and std have one element for each column, and broadcasting applies them to every
    row. Standardizing usually makes the eigenvalues of the Hessian closer, so descent is faster.""",
)


@standardize.check(
    np.array([[10.0], [30.0]]),
    THREE_FEATURE_CASE.X_b[:, 1:],
    id="gives each column mean 0 and deviation 1",
    weight=4,
)
def draw_uncentred_features(draw):
    """gives each column mean 0 and standard deviation 1"""
    row_count = draw.integer(4, 7)
    feature_count = draw.integer(2, 3)
    return draw_features(draw, row_count, feature_count) + draw.integer(1, 9)


standardize.keeps_arguments(draw_uncentred_features)
standardize.takes_integers(draw_uncentred_features)


@standardize.check(
    build_scaled_case(feature_scale=1e-15).X_b[:, 1:],
    build_scaled_case(feature_scale=1e-40).X_b[:, 1:],
    id="works on a column of tiny values",
    count=2,
    special=True,
    advice="padded-deviation",
)
def draw_tiny_column(draw):
    """works on a column of very small values

    is correct for ordinary columns, but not for a column of very small values.
    Does your code add a constant to the standard deviation, or replace it when it is small?
    Even a small constant changes the result if the standard deviation is smaller still.
    Divide by the unmodified standard deviation. It is never zero in this exercise."""
    return (draw_features(draw, row_count=4, feature_count=1) * 1e-4).round(5)


add_robustness_checks(
    standardize,
    lambda X_b, y, theta: np.c_[X_b[:, 1:], y],
    scale_cases=[np.array([[0.0, 1], [1, 2], [1, 3], [0, 4]]), np.eye(150, 1)],
    dtype_cases=[],
)


def trace_descent_on_contours(X):
    """Yield the loss contours for `X` and PRICES, and 20 steps at a quarter of the maximum rate."""
    X_b = np.insert(flat(X).reshape(-1, 1), 0, 1, axis=1)
    eta = 0.25 * flat(max_learning_rate(X_b))[0]
    yield build_contour_mark(X_b, PRICES, radii=[0.3, 1, 2, 3.5, 5])
    yield build_minimum_mark(X_b, PRICES)
    path = [
        flat(batch_gradient_descent(X_b, PRICES, np.array([-1.0, -0.2]), eta, step_count))
        for step_count in range(21)
    ]
    yield mark("path", *np.transpose(path))


@standardize.picture("bias", "weight", square=True, frame=(-2, 5, -1.5, 2.5))
def plot_raw_descent():
    """Raw areas: 20 iterations at a quarter of the maximum learning rate"""
    yield from trace_descent_on_contours(AREAS)


@standardize.picture("bias", "weight", square=True, frame=(-2, 13, -3.5, 5))
def plot_standardized_descent():
    """Standardized areas: 20 iterations at a quarter of the maximum learning rate"""
    yield from trace_descent_on_contours(standardize(AREAS)[0])


def apply_scaling(X, mean, std):
    """Return the result of `standardize` if it computes the statistics `mean` and `std`."""
    return (X - mean) / std, mean, std


@standardize.mistake(id="count-minus-one")
def sample_standard_deviation(X):
    return apply_scaling(X, X.mean(axis=0), X.std(axis=0, ddof=1))


@standardize.mistake(id="no-axis")
def statistics_of_whole_matrix(X):
    """uses one mean and one standard deviation for the whole matrix, not one for each column.
    What shape should mean and std have?
    Each feature has its own units, so each column needs its own mean and standard deviation.
    Use the axis argument to compute one value for each column."""
    return apply_scaling(X, X.mean(), X.std())


@standardize.mistake(id="wrong-axis")
def standardizes_rows(X):
    """standardizes each row, not each column."""
    return apply_scaling(X, X.mean(axis=1, keepdims=True), X.std(axis=1, keepdims=True))


@standardize.mistake
def variance_for_deviation(X):
    """uses the variance, not the standard deviation.
    What is the last operation in the formula for σ?
    The variance is the mean of the squared differences. The standard deviation is its square root.
    Check that your code takes the square root."""
    return apply_scaling(X, X.mean(axis=0), X.var(axis=0))


@standardize.mistake(id="missing-brackets")
def missing_parentheses(X):
    """divides only the mean by the standard deviation, not the whole difference.
    Which does Python evaluate first: a subtraction or a division?
    Python divides before it subtracts, unless parentheses change the order.
    Make the division apply to the whole difference."""
    _, mean, std = standardize(X)
    return X - X.mean(axis=0) / X.std(axis=0), mean, std


@standardize.mistake
def not_centred(X):
    """divides each column by its standard deviation, but does not subtract its mean.
    What is the mean of each of your scaled columns?
    Subtracting the mean makes the new mean 0. Dividing only changes the scale.
    Subtract the mean before you divide."""
    _, mean, std = standardize(X)
    return X / X.std(axis=0), mean, std


@standardize.mistake
def statistics_after_scaling(X):
    """returns mean 0 and std 1, which describe the scaled data, not the original X.
    Which values does unscale need?
    To reverse the scaling, the caller needs the mean and standard deviation of the original columns.
    Compute mean and std before you scale the data, and return those values."""
    return standardize(standardize(X)[0])


@standardize.mistake
def range_for_deviation(X):
    """uses the range of each column (maximum minus minimum), not its standard deviation.
    What is the standard deviation of each of your scaled columns?
    There are several measures of spread. Only dividing by σ gives a standard deviation of 1.
    Compare your divisor with the formula for σ in the docstring, one operation at a time."""
    return apply_scaling(X, X.mean(axis=0), np.ptp(X, axis=0))


@standardize.mistake
def mean_absolute_deviation(X):
    """uses the mean absolute difference from the mean, not the standard deviation."""
    return apply_scaling(X, X.mean(axis=0), abs(X - X.mean(axis=0)).mean(axis=0))


@standardize.mistake
def deviation_not_centred(X):
    """does not subtract the mean when it computes the standard deviation."""
    return apply_scaling(X, X.mean(axis=0), np.sqrt((X**2).mean(axis=0)))


unscale = function(
    "unscale",
    points=4,
    hints="""Which elements of theta correspond to the elements of mean and std?
    Each weight is rescaled separately. The bias has one correction term for each feature.
    Compute the raw weights, and then the raw bias. Concatenate them with the bias first.""",
    idea="""Standardizing divides each feature by its standard deviation, so the raw weight is
    divided by it too. Subtracting the means adds a constant, which becomes part of the raw bias.""",
)
# The arguments theta, mean and std.
THREE_FEATURE_ARGUMENTS = (
    np.array([2.0, 1.0, -3.0, 0.5]),
    np.array([10.0, -2.0, 4.0]),
    np.array([4.0, 0.5, 2.0]),
)
SCALED_AREAS, AREA_MEAN, AREA_STD = standardize(AREAS)
SCALED_THETA = normal_equation(add_bias(SCALED_AREAS), PRICES)


@unscale.check(
    (np.array([5.0, 2.0]), np.array([20.0]), np.array([10.0])),
    THREE_FEATURE_ARGUMENTS,
    id="gives the theta that predicts the same from raw features",
    weight=4,
)
def draw_unscale_arguments(draw):
    """returns the theta that makes the same predictions from the raw features"""
    feature_count = draw.integer(1, 3)
    theta = draw.array(feature_count + 1)
    mean = draw.array(feature_count, size=9)
    std = abs(draw.array(feature_count)) + 3
    return theta, mean, std


def build_scaled_arguments(theta_scale=1, feature_scale=1):
    """Return THREE_FEATURE_ARGUMENTS, rescaled. Dividing theta by 7 exposes any rounding."""
    theta, mean, std = THREE_FEATURE_ARGUMENTS
    return theta * theta_scale / 7, mean * feature_scale, std * feature_scale


def build_mixed_dtype_arguments(integer_index):
    """Return arguments in which only the one at `integer_index` is an integer array."""
    arguments = [array + 0.25 for array in THREE_FEATURE_ARGUMENTS]
    arguments[integer_index] = np.ceil(THREE_FEATURE_ARGUMENTS[integer_index]).astype(int)
    return tuple(arguments)


unscale.keeps_arguments(draw_unscale_arguments)
unscale.takes_integers(draw_unscale_arguments)
unscale.holds(
    SCALE_CHECK_TITLE,
    build_scaled_arguments(theta_scale=1e-4),
    build_scaled_arguments(theta_scale=1e30),
    build_scaled_arguments(feature_scale=1e-15),
    build_scaled_arguments(feature_scale=1e-40),
    build_scaled_arguments(theta_scale=1e9, feature_scale=1e9),
    (np.array([5.0, 2.0]), np.zeros(1), np.array([10.0])),
    (np.array([5.0, 2.0]), np.array([3.0]), np.ones(1)),
    (np.array([1e5, 1]), np.array([1e5 + 0.3]), np.ones(1)),
    (np.arange(13.0), np.arange(12.0) - 1, np.arange(1.0, 13)),
    advice="wrong-at-scale",
)
unscale.holds(
    DTYPE_CHECK_TITLE,
    *(build_mixed_dtype_arguments(integer_index) for integer_index in range(3)),
    advice="wrong-on-integers",
)


@unscale.picture("floor area", "price", backdrop=[mark("dots", AREAS, PRICES)])
def plot_unscaled_line():
    """The line fitted to standardized areas, after unscale, with the raw data"""
    raw_theta = flat(unscale(SCALED_THETA, AREA_MEAN, AREA_STD))
    yield mark("line", [2, 10], np.dot([[1, 2], [1, 10]], raw_theta))


def unscale_with_correction(theta, std, bias_correction):
    """Return theta with `bias_correction` added to the bias, and the weights divided by `std`."""
    return np.r_[theta[0] + bias_correction, theta[1:] / std]


@unscale.mistake
def bias_not_adjusted(theta, mean, std):
    """rescales the weights, but does not correct the bias.
    What does the model predict when every raw feature is 0?
    That prediction is the raw bias. When a raw feature is 0, its standardized value is usually not 0.
    Compare your bias with the docstring's formula. Check the sign and each factor in the sum."""
    return unscale_with_correction(theta, std, bias_correction=0)


@unscale.mistake(id="bias-sign")
def bias_correction_sign_flipped(theta, mean, std):
    """adds the correction to the bias, but should subtract it."""
    return unscale(theta, -mean, std)


@unscale.mistake
def bias_from_scaled_weights(theta, mean, std):
    """does not divide by the standard deviation in the correction of the bias."""
    return unscale_with_correction(theta, std, bias_correction=-theta[1:] @ mean)


@unscale.mistake
def bias_divided_twice(theta, mean, std):
    """divides by the standard deviation twice in the correction of the bias."""
    return unscale(theta, mean / std, std)


@unscale.mistake
def bias_from_last_feature(theta, mean, std):
    """corrects the bias for the last feature only."""
    return unscale_with_correction(theta, std, bias_correction=-theta[-1] * mean[-1] / std[-1])


@unscale.mistake
def bias_from_first_feature(theta, mean, std):
    """corrects the bias for the first feature only."""
    return unscale_with_correction(theta, std, bias_correction=-theta[1] * mean[0] / std[0])


@unscale.mistake
def bias_without_weights(theta, mean, std):
    """corrects the bias without using the weights."""
    return unscale_with_correction(theta, std, bias_correction=-np.sum(mean / std))


@unscale.mistake
def bias_without_means(theta, mean, std):
    """corrects the bias without using the means."""
    return unscale(theta, np.ones_like(mean), std)


@unscale.mistake
def multiplied_by_deviation(theta, mean, std):
    """multiplies the weights by the standard deviation, but should divide them by it.
    If a feature becomes ten times larger, how must its weight change to give the same prediction?
    The product of a weight and its feature must not change, so they scale in opposite directions.
    Check the operator that you apply to the weights and std."""
    return unscale(theta, mean, 1 / std)


@unscale.mistake
def scaling_not_undone(theta, mean, std):
    """returns theta unchanged, so it still applies only to standardized features.
    Does this theta make the same predictions from the raw features?
    theta was fitted to standardized features, so both the weights and the bias must change.
    Create a new array from the two formulas in the docstring, and return that array."""
    return theta


@unscale.mistake(id="bias-last")
def bias_after_weights(theta, mean, std):
    """puts the bias last, but it should be first.
    Which element of theta is the bias?
    The result has the same order as theta: the bias, and then the weights.
    Check the order in which you concatenate the bias and the weights."""
    return np.roll(unscale(theta, mean, std), -1)


@unscale.mistake
def weights_not_rescaled(theta, mean, std):
    """corrects the bias, but returns the weights unchanged.
    Which weights does your result contain?
    The weight of a raw feature depends on the standard deviation of that feature.
    Compute the raw weights with the docstring's formula, and put them in the result."""
    return np.r_[unscale(theta, mean, std)[0], theta[1:]]


@unscale.mistake
def weights_unscaled_as_features(theta, mean, std):
    """multiplies the weights by std and adds mean, which unscales features, not weights.
    If a feature becomes ten times larger, how must its weight change to give the same prediction?
    A weight scales in the opposite direction to its feature. The means affect only the bias.
    Use the two formulas in the docstring: one for the weights, and one for the bias."""
    return np.r_[theta[0], theta[1:] * std + mean]


@unscale.mistake
def weights_standardized_as_features(theta, mean, std):
    """subtracts mean from the weights and divides by std, as if the weights were features."""
    return np.r_[theta[0], (theta[1:] - mean) / std]


@unscale.mistake
def multiplied_and_bias_not_adjusted(theta, mean, std):
    """multiplies the weights by std instead of dividing, and does not correct the bias."""
    return np.r_[theta[0], theta[1:] * std]


def fit_linear_model(X, y, step_count):
    """Return theta after `step_count` iterations from zero, at half of the maximum rate."""
    row_count = len(y)
    X_b = flat(add_bias(flat(X).reshape(row_count, -1))).reshape(row_count, -1)
    initial_theta = np.zeros(X_b.shape[1])
    eta = flat(max_learning_rate(X_b))[0] / 2
    return flat(batch_gradient_descent(X_b, y, initial_theta, eta, step_count))


def fit_raw_data(X, y, step_count=150):
    """Return theta for the raw `X`, from a descent on the standardized `X`."""
    X_scaled, mean, std = standardize(X)
    scaled_theta = fit_linear_model(X_scaled, y, step_count)
    return flat(unscale(scaled_theta, flat(mean), flat(std)))


# The floor area and the number of rooms of six houses.
HOUSE_FEATURES = np.array([[48.0, 2], [62, 2], [75, 4], [90, 3], [110, 5], [140, 4]])
HOUSE_PRICES = np.array([151.0, 172, 235, 240, 318, 345])
HOUSE_OPTIMAL_THETA = normal_equation(add_bias(HOUSE_FEATURES), HOUSE_PRICES)
# The number of iterations needed is proportional to the condition number of the Hessian.
RAW_CONDITION_NUMBER = np.linalg.cond(add_bias(HOUSE_FEATURES)) ** 2
SCALED_CONDITION_NUMBER = np.linalg.cond(add_bias(standardize(HOUSE_FEATURES)[0])) ** 2
SCALING_SPEEDUP = round(RAW_CONDITION_NUMBER / SCALED_CONDITION_NUMBER, -3)

final_check = finale(fit_raw_data, expected=lambda X, y: normal_equation(add_bias(X), y))
final_check.idea = f"On the areas and room counts of six houses, descent needs about {SCALING_SPEEDUP:,.0f} times more iterations without standardizing. To plot it: grader show ex07"


@final_check.check(
    id="standardize, descend and unscale together match the normal equation", count=2, timeout=15
)
def draw_badly_scaled_data(draw):
    """standardize, gradient descent and unscale together match the normal equation"""
    X = (draw_features(draw, row_count=8, feature_count=2) * [400, 0.01] + [2000, 0.05]).round(3)
    draw.require(abs(np.corrcoef(X.T)[0, 1]) < 0.6)
    return X, (X @ [0.15, -900] + 10 * draw.array(8)).round(1)


@final_check.picture("iteration", "distance from the optimal theta", logarithmic=True)
def plot_raw_and_scaled_convergence():
    """Raw and standardized features, each at half of its maximum learning rate"""
    step_counts = range(0, 121, 20)
    for label, fit_function in (("raw", fit_linear_model), ("standardized", fit_raw_data)):
        distances = [
            np.linalg.norm(
                fit_function(HOUSE_FEATURES, HOUSE_PRICES, step_count) - HOUSE_OPTIMAL_THETA
            )
            for step_count in step_counts
        ]
        yield mark("line", step_counts, distances, text=label)
        yield mark("dots", step_counts, distances, text=label)
