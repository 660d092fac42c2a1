"""The functions and data that several lessons use, and the plots of them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from ex03_regression import add_bias, mse, mse_gradient, predict
from ex04_normal_equation import normal_equation
from matplotlib.axes import Axes

from lesson_figures.plots import Point, add_dots, add_line, add_segments
from lesson_figures.style import BLUE, LIGHT_GREY, ORANGE

J_MINIMIZER = 2.5

# The three points.
X = np.array([[1.0], [2.0], [3.0]])
y = np.array([2.0, 7.0, 9.0])
X_b = add_bias(X)
DATA_POINTS = np.column_stack([X, y])
INITIAL_THETA = np.array([1.0, 2.0])
OPTIMAL_THETA = normal_equation(X_b, y)
INITIAL_PREDICTIONS = predict(X_b, INITIAL_THETA)
INITIAL_RESIDUALS = INITIAL_PREDICTIONS - y

# Axes properties.
DATA_SPACE: dict[str, Any] = {
    "xlabel": "feature x",
    "ylabel": "target y",
    "xlim": (0, 4),
    "ylim": (0, 11.5),
    "xticks": range(4),
    "yticks": range(0, 11, 2),
}
PARAMETER_SPACE: dict[str, Any] = {"xlabel": "bias b", "ylabel": "weight w"}


def compute_square(u: float) -> float:
    return u**2


def compute_square_derivative(u: float) -> float:
    return 2 * u


def compute_slope(start: Point, end: Point) -> float:
    """Return the slope of the line through `start` and `end`."""
    return (end[1] - start[1]) / (end[0] - start[0])


def compute_history(
    gradient: Callable[[Any], Any], theta: float | np.ndarray, eta: float, iteration_count: int
) -> np.ndarray:
    """Return the initial `theta`, and its value after each iteration of gradient descent."""
    history = [theta]
    for _ in range(iteration_count):
        history.append(history[-1] - eta * gradient(history[-1]))
    return np.array(history)


def compute_gradient(theta: np.ndarray) -> np.ndarray:
    """Return the gradient of the mean squared error of the three points."""
    return mse_gradient(X_b, y, theta)


def compute_hessian(X_b: np.ndarray) -> np.ndarray:
    """Return the Hessian of the mean squared error for the design matrix `X_b`."""
    return 2 / len(X_b) * (X_b.T @ X_b)


def compute_contour(hessian: np.ndarray, minimum: Point, point: Point) -> np.ndarray:
    """Return the contour through `point` of the quadratic with `hessian` and `minimum`."""
    offset = np.subtract(point, minimum)
    eigenvalues, eigenvectors = np.linalg.eigh(hessian)
    semi_axes = np.sqrt(offset @ hessian @ offset / eigenvalues)
    angles = np.linspace(0, 2 * np.pi, 361)
    unit_circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return minimum + (unit_circle * semi_axes) @ eigenvectors.T


def add_contours(
    ax: Axes, hessian: np.ndarray, minimum: Point, point: Point, scales: Sequence[float]
) -> None:
    """Add the contour through `point`, scaled about `minimum` by each element of `scales`."""
    offsets = compute_contour(hessian, minimum, point) - minimum
    for scale in scales:
        add_segments(ax, minimum + scale * offsets, LIGHT_GREY, linewidth=1, zorder=1)


def add_mse_contours(ax: Axes, scales: Sequence[float]) -> None:
    """Add contours of the loss of the three points. A scale of 1 passes through INITIAL_THETA."""
    add_contours(ax, compute_hessian(X_b), OPTIMAL_THETA, INITIAL_THETA, scales)


def compute_losses(thetas: np.ndarray) -> np.ndarray:
    """Return the mean squared error of the three points for each row of `thetas`."""
    return np.array([mse(X_b, y, theta) for theta in thetas])


def add_model(ax: Axes, theta: np.ndarray, color: str = BLUE, **properties: Any) -> np.ndarray:
    """Add the line whose bias and weight are `theta`, and return its right endpoint."""
    bias, weight = theta
    return add_line(ax, (0, bias), weight, (0, 3.4), color, **properties)[-1]


def add_residuals(ax: Axes, theta: np.ndarray) -> np.ndarray:
    """Add the three points and their residuals at `theta`, and return the residuals' midpoints."""
    predicted_points = np.column_stack([X, predict(X_b, theta)])
    for data_point, predicted_point in zip(DATA_POINTS, predicted_points, strict=True):
        add_segments(ax, [data_point, predicted_point], ORANGE, linewidth=3, solid_capstyle="butt")
    add_dots(ax, DATA_POINTS)
    return (DATA_POINTS + predicted_points) / 2
