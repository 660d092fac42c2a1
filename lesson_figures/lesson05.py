"""Figures of lesson 5: batch gradient descent."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lesson_figures.diagrams import add_array, add_heading, create_diagram
from lesson_figures.examples import (
    INITIAL_THETA,
    OPTIMAL_THETA,
    PARAMETER_SPACE,
    X_b,
    add_mse_contours,
    compute_gradient,
    compute_hessian,
    compute_history,
)
from lesson_figures.plots import (
    DOT_MARGIN,
    add_arrow,
    add_callout,
    add_dots,
    add_label,
    add_minimum,
    add_path,
    add_slope_triangle,
    create_plot,
)
from lesson_figures.style import BLUE, DARK_GREY, GREEN, ORANGE, format_number, format_vector

THETA_HISTORY = compute_history(compute_gradient, INITIAL_THETA, eta=0.1, iteration_count=200)


def draw_batch_update() -> Figure:
    """Show that one update changes both parameters, perpendicular to the contour."""
    figure, ax = create_plot(
        3.6,
        **PARAMETER_SPACE,
        aspect="equal",
        xlim=(0.5, 1.75),
        ylim=(1.8, 2.8),
        xticks=[1, 1.2],
        yticks=[2, 2.6],
    )
    add_mse_contours(ax, [0.5, 0.75, 1, 1.25, 1.5])
    start, end = THETA_HISTORY[:2]
    bias_change, weight_change = (format_number(change, signed=True) for change in end - start)
    add_slope_triangle(ax, start, end, f"b: {bias_change}", f"w: {weight_change}")
    add_arrow(ax, start, end, margin=DOT_MARGIN, linewidth=2.5)
    add_dots(ax, [start, end])
    add_label(ax, format_vector(start), start, (-8, 0))
    add_label(ax, format_vector(end), end, (0, 8))
    return figure


def add_reference(ax: Axes, name: str, name_y: float, array_y: float) -> None:
    """Add a variable's `name`, and an arrow to the array that it refers to."""
    add_label(ax, name, (1.45, name_y), (-6, 0))
    add_arrow(ax, (1.45, name_y), (2.25, array_y), DARK_GREY, linewidth=1.3)


def draw_in_place() -> Figure:
    """Show that `a -= 1` modifies the caller's array, and `a = a - 1` creates a new one."""
    figure, ax = create_diagram(3.1)
    original = np.array([1, 2])
    array_x, note_x = 2.68, 3.15

    add_heading(ax, "a -= 1", 0.22, "monospace")
    add_reference(ax, "caller's name", 0.62, 0.78)
    add_reference(ax, "a", 1.12, 0.96)
    add_array(ax, (array_x, 0.87), original - 1, ORANGE)
    add_label(ax, f"modified:\nwas {original.tolist()}", (note_x, 0.87), (3, 0), ORANGE)

    add_heading(ax, "a = a - 1", 1.72, "monospace")
    add_reference(ax, "caller's name", 2.18, 2.18)
    add_array(ax, (array_x, 2.18), original)
    add_label(ax, "unchanged", (note_x, 2.18), (3, 0))
    add_reference(ax, "a", 2.75, 2.75)
    add_array(ax, (array_x, 2.75), original - 1, ORANGE)
    add_label(ax, "new array", (note_x, 2.75), (3, 0), ORANGE)
    return figure


def draw_batch_path() -> Figure:
    """Show a descent that is fast across the contours and slow along them."""
    figure, ax = create_plot(
        3.5,
        **PARAMETER_SPACE,
        aspect="equal",
        xlim=(-2.6, 2.2),
        ylim=(1.5, 5),
        xticks=range(-2, 3),
        yticks=range(2, 6),
    )
    add_mse_contours(ax, [1 / 3, 2 / 3, 1, 4 / 3])
    add_path(ax, THETA_HISTORY)
    add_label(ax, "start", INITIAL_THETA, (0, -7))
    add_callout(ax, "iteration 1", THETA_HISTORY[1], (1.45, 3.2), ORANGE)
    add_minimum(ax, OPTIMAL_THETA)
    add_label(ax, "minimum", OPTIMAL_THETA, (-7, 2), GREEN)
    low_direction, high_direction = np.linalg.eigh(compute_hessian(X_b)).eigenvectors.T
    for name, center, half_arrow, label_point in [
        ("long axis: low curvature", np.array([0.2, 4.3]), low_direction, (0.6, 4.85)),
        ("short axis:\nhigh curvature", np.array([-1.2, 2.75]), 0.5 * high_direction, (-1.55, 1.9)),
    ]:
        add_arrow(ax, center - half_arrow, center + half_arrow, BLUE, arrowstyle="<|-|>")
        add_label(ax, name, label_point, color=BLUE)
    return figure
