"""Checks, a picture and known mistakes for exercise 4: the normal equation."""

import numpy as np

from checks.data import (
    DATA_BACKDROP,
    ENDPOINT_X_B,
    THREE_FEATURE_CASE,
    TWO_ROW_CASE,
    X_b,
    add_robustness_checks,
    build_huge_cases,
    build_scaled_case,
    draw_regression_case,
    plot_endpoint_predictions,
    y,
)
from checks.ex03_regression import add_bias
from grader.authoring import flat, function

CORE = True
NEARLY_COLLINEAR_ARGUMENTS = (
    np.array([[1, 1, 1.02], [1, 2, 1.97], [1, 3, 3.04], [1, 4, 3.99]]),
    np.array([1.0, 4, 2, 8]),
)
# The determinant of X_b.T @ X_b is close to 0, although the matrix is invertible.
TINY_DETERMINANT_CASE = build_scaled_case(feature_scale=2e-3, case=THREE_FEATURE_CASE)

normal_equation = function(
    "normal_equation",
    points=5,
    hints="""The equation has the form A θ = c. What are the matrix A and the vector c?
    np.linalg has functions that solve a system of linear equations.
    Compute A and c on separate lines. In the example, their shapes are (2, 2) and (2,).""",
    idea="""np.linalg.solve finds theta without computing an inverse, which is faster and more
    accurate. Its cost grows with the cube of the number of features. That is one reason why
    large models use gradient descent.""",
)


def drop_theta(X_b, y, theta):
    return X_b, y


@normal_equation.check(
    drop_theta(*TWO_ROW_CASE), drop_theta(*THREE_FEATURE_CASE), (X_b, y), weight=4
)
def draw_least_squares_problem(draw):
    """finds the least-squares theta: (4.215, 2.770) on the course's data"""
    return drop_theta(*draw_regression_case(draw))


normal_equation.keeps_arguments(draw_least_squares_problem)
normal_equation.takes_integers(draw_least_squares_problem)
add_robustness_checks(
    normal_equation,
    drop_theta,
    scale_cases=[
        drop_theta(*build_scaled_case(feature_scale=1e-4)),
        drop_theta(*build_scaled_case(feature_scale=6e5)),
        NEARLY_COLLINEAR_ARGUMENTS,
        drop_theta(*TINY_DETERMINANT_CASE),
    ],
    size_cases=build_huge_cases(drop_theta),
)


@normal_equation.picture("x", "y", backdrop=DATA_BACKDROP)
def plot_least_squares_line():
    """The least-squares line, with its predictions at x = 0 and x = 2"""
    theta = flat(normal_equation(X_b, y))
    yield from plot_endpoint_predictions(ENDPOINT_X_B.dot(theta))


@normal_equation.mistake(id="no-inverse")
def matrix_not_inverted(X_b, y):
    """multiplies by the matrix on the left-hand side of the equation, not by its inverse.
    To solve 3x = 6, do you multiply by 3?
    To isolate theta, solve the linear system or multiply by the inverse of the matrix.
    Use one of the np.linalg functions that the docstring names."""
    return X_b.T @ X_b @ X_b.T @ y


@normal_equation.mistake(id="entrywise-inverse")
def elementwise_inverse(X_b, y):
    """uses the reciprocal of each element of the matrix, which is not the matrix inverse.
    Is the matrix product of your inverse and the original matrix the identity matrix?
    For arrays, 1 / A and A ** -1 operate element by element.
    Use one of the np.linalg functions that the docstring names."""
    return (1 / (X_b.T @ X_b)) @ X_b.T @ y


@normal_equation.mistake(id="entrywise-division")
def elementwise_division(X_b, y):
    """divides the two sides element by element, which does not solve a linear system.
    What is the shape of your result?
    For arrays, / divides element by element, with broadcasting. It is not a matrix operation.
    Use one of the np.linalg functions that the docstring names."""
    return (X_b.T @ y) / (X_b.T @ X_b)


@normal_equation.mistake(id="right-side-only")
def returns_right_hand_side(X_b, y):
    """returns the right-hand side of the equation, not its solution.
    Where does your code use the matrix on the left-hand side?
    theta is the vector whose product with that matrix equals the right-hand side.
    Compute the matrix too, and solve the linear system."""
    return X_b.T @ y


@normal_equation.mistake(id="star-for-matmul")
def elementwise_product_not_matmul(X_b, y):
    """multiplies the inverse and the right-hand side element by element, not as a matrix product.
    What is the shape of your result?
    * multiplies element by element. A matrix product also sums the products in each row.
    Check that every multiplication is a matrix product."""
    return np.linalg.inv(X_b.T @ X_b) * (X_b.T @ y)


@normal_equation.mistake
def ones_added_again(X_b, y):
    """adds a column of ones to X_b, which already has one.
    What is the difference between X and X_b?
    The caller has already added the column of ones. A second one adds a second bias.
    Use X_b without adding a column."""
    return np.linalg.pinv(add_bias(X_b)) @ y


@normal_equation.mistake
def one_side_averaged(X_b, y):
    """returns a theta that is m times too small, where m is the number of rows.
    Does the normal equation contain m?
    The constant factor of the gradient cancels when the gradient is set to zero.
    Look for a division by m, or a mean, that applies to only one side of the equation."""
    return normal_equation(X_b, y) / len(y)


@normal_equation.mistake(id="bias-left-out")
def bias_column_omitted(X_b, y):
    """ignores the column of ones, so its theta has no bias.
    How many elements should theta have?
    The column of ones gives the model its bias, which is the intercept of the line.
    Use every column of X_b."""
    return normal_equation(X_b[:, 1:], y)


@normal_equation.mistake
def columns_fitted_separately(X_b, y):
    """fits each column of X_b separately, but the elements of theta depend on each other.
    If the slope of a line changes, does the best intercept stay the same?
    Every equation in the system contains every element of theta, so all must be solved together.
    Compute the whole matrix, and use one of the np.linalg functions that the docstring names."""
    return (X_b.T @ y) / (X_b**2).sum(axis=0)


@normal_equation.mistake
def fits_one_feature_only(X_b, y):
    """fits only the bias and the first feature.
    How many elements should theta have if X_b has four columns?
    The formulas for the slope and intercept of a line apply to one feature only.
    Solve the normal equation with every column of X_b."""
    return normal_equation(X_b[:, :2], y)


@normal_equation.mistake
def requires_square_matrix(X_b, y):
    """raises LinAlgError when X_b is not square, as if it inverted X_b itself.
    What is the shape of the matrix that you pass to np.linalg?
    inv and solve need a square, invertible matrix. X_b usually has more rows than columns.
    Use the matrix on the left-hand side of the normal equation. Its shape is (n + 1, n + 1)."""
    return np.linalg.solve(X_b, y)
