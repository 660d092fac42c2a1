"""Figures of lesson 7: curvature, the learning rate and feature scaling."""

from functools import partial
from itertools import pairwise

import numpy as np
from ex03_regression import add_bias, mse_gradient
from ex04_normal_equation import normal_equation
from ex07_learning_rate import max_learning_rate, standardize, unscale
from matplotlib.figure import Figure

from lesson_figures.diagrams import create_diagram
from lesson_figures.examples import (
    INITIAL_THETA,
    PARAMETER_SPACE,
    add_contours,
    compute_gradient,
    compute_hessian,
    compute_history,
)
from lesson_figures.plots import (
    add_arrow,
    add_callout,
    add_dots,
    add_label,
    add_line,
    add_minimum,
    add_path,
    add_segments,
    add_slope_triangle,
    create_plot,
    create_stacked_plots,
)
from lesson_figures.style import (
    BLUE,
    DARK_GREY,
    GREEN,
    LIGHT_GREY,
    MEDIUM_GREY,
    ORANGE,
    format_line,
    format_number,
    format_vector,
)

ORIGIN = np.zeros(2)
SYMMETRIC_MATRIX = np.array([[3, 1], [1, 3]])

RAW_X = np.array([[1.0], [3.0], [4.0], [5.0], [7.0]])
STANDARDIZED_X, MEAN, STD = standardize(RAW_X)
STANDARDIZED_THETA = np.array([10.0, 6.0])
STANDARDIZE_FORMULA = f"(x − {MEAN.item():g}) / {STD.item():g}"


def draw_two_curvatures() -> Figure:
    """Show a descent on θ₀² + 4θ₁², which oscillates along the axis of higher curvature."""
    figure, ax = create_plot(
        3.1,
        xlabel="θ₀",
        ylabel="θ₁",
        aspect="equal",
        xlim=(-2.6, 4.3),
        ylim=(-2, 2.3),
        xticks=range(-2, 5),
        yticks=[-1, 0, 1],
    )
    hessian = np.diag([2, 8])
    history = compute_history(lambda theta: hessian @ theta, np.array([3, 1]), 0.2, 15)
    add_contours(ax, hessian, ORIGIN, history[0], [0.25, 0.5, 0.75, 1])
    add_path(ax, history)
    add_label(ax, format_vector(history[0]), history[0], (5, 5), ORANGE)
    add_label(ax, format_vector(history[1]), history[1], (0, -7), ORANGE)
    add_callout(ax, format_vector(history[2]), history[2], (1.35, 1), ORANGE)
    add_arrow(ax, ORIGIN, (-2.3, 0), BLUE)
    add_label(ax, f"curvature {hessian[0, 0]}", (-1.35, 0), (0, -8), BLUE)
    add_arrow(ax, ORIGIN, (0, 1.8), BLUE)
    add_label(ax, f"curvature {hessian[1, 1]}", (0, 1.8), (0, 3), BLUE)
    add_minimum(ax, ORIGIN)
    return figure


def draw_hessian() -> Figure:
    """Show two elements of the Hessian as the slopes of the partial derivatives against b."""
    figure, upper, lower = create_stacked_plots(4.4, xlim=(0.4, 2.7), xticks=[1, 2], yticks=[0])
    upper.set(ylim=(-6, 4))
    lower.set(ylim=(-8.5, 1.5), xlabel=f"bias b, at w = {INITIAL_THETA[1]:g}")
    thetas = np.array([INITIAL_THETA, INITIAL_THETA + (1, 0)])
    gradients = np.array([compute_gradient(theta) for theta in thetas])
    for index, (ax, derivative_name, element_name) in enumerate(
        [(upper, "∂L/∂b", "H₀₀"), (lower, "∂L/∂w", "H₁₀")]
    ):
        start, end = np.column_stack([thetas[:, 0], gradients[:, index]])
        run, rise = end - start
        ax.set_ylabel(derivative_name)
        ax.axhline(0, color=LIGHT_GREY, linewidth=1, zorder=1)
        add_line(ax, start, rise / run, (0.5, 2.6), BLUE)
        add_slope_triangle(ax, start, end, f"{run:g}", element_name)
        add_dots(ax, [start, end])
    return figure


def draw_eigenvectors() -> Figure:
    """Show three vectors and their products with a matrix, which only scales its eigenvectors."""
    figure, ax = create_plot(
        4.1,
        aspect="equal",
        xlim=(-1.2, 6.8),
        ylim=(-2.7, 4.6),
        xticks=range(0, 7, 2),
        yticks=range(-2, 5, 2),
    )
    for coordinates, offset in [((1, 0), (4, -3)), ((1, 1), (-5, 3)), ((1, -1), (-5, -3))]:
        vector = np.array(coordinates)
        product = SYMMETRIC_MATRIX @ vector
        factor = product[0] / vector[0]
        is_eigenvector = np.allclose(product, factor * vector)
        if is_eigenvector:
            color, effect = BLUE, f"= {format_vector(vector)} × {factor:g}"
        else:
            color, effect = ORANGE, "direction changes"
            add_segments(ax, [vector, product], LIGHT_GREY, linewidth=1.3, linestyle=":")
        add_arrow(ax, ORIGIN, product, color)
        add_label(ax, f"{format_vector(product)}\n{effect}", product, (5, 0), color)
        add_arrow(ax, ORIGIN, vector, DARK_GREY, linewidth=3)
        add_label(ax, format_vector(vector), vector, offset)
    return figure


def draw_tilted_contours() -> Figure:
    """Show that the eigenvectors of the Hessian are the axes of the elliptical contours."""
    figure, ax = create_plot(
        3.4,
        xlabel="θ₀",
        ylabel="θ₁",
        aspect="equal",
        xlim=(-2.2, 3.3),
        ylim=(-2.1, 2.1),
        xticks=[-1, 0, 1],
        yticks=[-1, 0, 1],
    )
    add_contours(ax, SYMMETRIC_MATRIX, ORIGIN, (1, 1), [1 / 3, 2 / 3, 1])
    eigenvalues, eigenvectors = np.linalg.eigh(SYMMETRIC_MATRIX)
    for eigenvalue, eigenvector in zip(eigenvalues, eigenvectors.T, strict=True):
        end = 1.7 * eigenvector / eigenvector[0]
        add_arrow(ax, -end, end, BLUE, arrowstyle="<|-|>")
        add_label(ax, f"curvature {format_number(eigenvalue)}", end, (4, 0), BLUE)
    add_minimum(ax, ORIGIN)
    return figure


def draw_feature_scaling() -> Figure:
    """Show 20 iterations from θ = 0 on a raw feature, and on the standardized feature."""
    figure, upper, lower = create_stacked_plots(5.8, **PARAMETER_SPACE, aspect="equal")
    upper.set(title="raw", xlim=(-5, 3), ylim=(-0.6, 4.2), yticks=[0, 2, 4])
    lower.set(title="standardized", xlim=(-4, 21), ylim=(-2, 13), yticks=[0, 5, 10])
    y = add_bias(STANDARDIZED_X) @ STANDARDIZED_THETA
    iteration_count = 20
    for ax, X, label_point in [(upper, RAW_X, (1, 3.4)), (lower, STANDARDIZED_X, (14, 9.5))]:
        X_b = add_bias(X)
        minimum = normal_equation(X_b, y)
        eta = 0.45 * max_learning_rate(X_b)
        history = compute_history(partial(mse_gradient, X_b, y), ORIGIN, eta, iteration_count)
        add_contours(ax, compute_hessian(X_b), minimum, ORIGIN, [0.13, 0.42, 0.71, 1])
        add_path(ax, history)
        add_label(ax, "start", ORIGIN, (-7, 0))
        add_minimum(ax, minimum)
        add_label(ax, "minimum", minimum, (-8, 1), GREEN)
        add_callout(ax, f"iteration {iteration_count}", history[-1], label_point, ORANGE)
    return figure


def draw_standardize() -> Figure:
    """Show that subtracting the mean shifts the values, and dividing by std scales them."""
    figure, ax = create_diagram(3)
    rows = {"x": RAW_X, f"x − {MEAN.item():g}": RAW_X - MEAN, STANDARDIZE_FORMULA: STANDARDIZED_X}
    zero_x, inches_per_unit = 1.25, 0.33
    row_points = []
    for index, (name, column) in enumerate(rows.items()):
        values, y = column[:, 0], 0.35 + 1.12 * index
        points = np.column_stack([zero_x + inches_per_unit * values, np.full(len(values), y)])
        row_points.append(points)
        ticks = [(zero_x + inches_per_unit * value, y) for value in np.arange(-3, 10)]
        add_segments(ax, np.array(ticks), MEDIUM_GREY, linewidth=1, marker="|", markersize=4)
        add_label(ax, name, ticks[-1], (-1, 6), BLUE, fontweight="bold")
        add_dots(ax, points)
        for value, point in zip(values, points, strict=True):
            # The labels of ±0.5 would overlap the label of 0.
            if abs(value) != 0.5:
                add_label(ax, format_number(value), point, (0, -7))
    for upper_points, lower_points in pairwise(row_points):
        for start, end in zip(upper_points, lower_points, strict=True):
            add_segments(ax, [start + (0, 0.33), end], LIGHT_GREY, linewidth=1, zorder=1)
    return figure


def draw_unscale() -> Figure:
    """Show one line against both x and z, with the intercept that it has in each."""
    figure, ax = create_plot(
        3.7, xlabel="x", ylabel="ŷ", xlim=(-0.5, 8.3), ylim=(-6, 24), yticks=[0, 10, 20]
    )
    mean, std = MEAN.item(), STD.item()
    z_axis = ax.secondary_xaxis(
        "top", (lambda x: (np.asarray(x) - mean) / std, lambda z: np.asarray(z) * std + mean)
    )
    z_axis.set_xlabel(f"z = {STANDARDIZE_FORMULA}")
    z_axis.set_ticks(range(-2, 3))
    raw_theta = unscale(STANDARDIZED_THETA, MEAN, STD)
    add_line(ax, (0, raw_theta[0]), raw_theta[1], (0, 8), BLUE)
    equation = f"ŷ = {format_line(STANDARDIZED_THETA, 'z')}\n   = {format_line(raw_theta)}"
    add_label(ax, equation, (0.2, 18), (1, 0), BLUE)
    bottom, top = ax.get_ylim()
    for x, intercept, axis_y in [(0, raw_theta[0], bottom), (mean, STANDARDIZED_THETA[0], top)]:
        add_segments(ax, [(x, intercept), (x, axis_y)], ORANGE, linewidth=1, linestyle="--")
        add_dots(ax, (x, intercept), ORANGE)
        add_label(ax, f"bias {format_number(intercept)}", (x, intercept), (8, -2), ORANGE)
    return figure
