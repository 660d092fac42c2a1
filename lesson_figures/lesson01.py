"""Figures of lesson 1: a loss and its derivative."""

import numpy as np
from ex01_loss import J
from matplotlib.figure import Figure

from lesson_figures.diagrams import create_diagram
from lesson_figures.examples import (
    J_MINIMIZER,
    compute_slope,
    compute_square,
    compute_square_derivative,
)
from lesson_figures.plots import (
    add_arrow,
    add_curve,
    add_dots,
    add_label,
    add_line,
    add_minimum,
    add_segments,
    add_slope_triangle,
    compute_points,
    create_plot,
)
from lesson_figures.style import DARK_GREY, GREEN, MEDIUM_GREY, ORANGE, format_number


def draw_loss_curve() -> Figure:
    """Show J, its value at three points, and its minimum."""
    figure, ax = create_plot(
        xlabel="parameter θ",
        ylabel="loss J(θ)",
        xlim=(-1.2, 6.7),
        ylim=(-3.5, 12),
        xticks=range(-1, 7),
        yticks=[0, 5, 10],
    )
    add_curve(ax, J, -1, 6)
    for theta, offset in [(0, (7, 2)), (1, (5, 5)), (4, (6, -3))]:
        add_dots(ax, (theta, J(theta)))
        add_label(ax, f"J({theta}) = {format_number(J(theta))}", (theta, J(theta)), offset)
    minimum = (J_MINIMIZER, J(J_MINIMIZER))
    add_minimum(ax, minimum)
    add_label(ax, f"minimum at θ = {J_MINIMIZER}", minimum, (0, -10), GREEN)
    return figure


def draw_secant_tangent() -> Figure:
    """Show the secant of u² from u = 3 to u = 4, and the tangent at u = 3."""
    figure, ax = create_plot(
        3.8,
        xlabel="u",
        ylabel="u²",
        xlim=(1.9, 5.1),
        ylim=(2, 20),
        xticks=[2, 3, 4],
        yticks=[4, 9, 16],
    )
    start, end = compute_points(compute_square, [3, 4])
    h, change = end - start
    tangent_slope = compute_square_derivative(start[0])
    add_curve(ax, compute_square, 2, 4.4, faint=True)
    _, tangent_end = add_line(ax, start, tangent_slope, (2, 4.4), GREEN, linewidth=1.5)
    add_label(ax, f"tangent:\nslope {tangent_slope:g}", tangent_end, (3, -4), GREEN)
    add_segments(ax, [start, end], ORANGE)
    add_label(
        ax, f"secant: slope {compute_slope(start, end):g}", (start + end) / 2, (-4, 5), ORANGE
    )
    add_slope_triangle(ax, start, end, f"h = {h:g}", f"change = {change:g}", DARK_GREY)
    add_dots(ax, [start, end])
    return figure


def draw_derivative_sign() -> Figure:
    """Show three tangents of u², and the direction in which u² decreases on each side."""
    figure, ax = create_plot(
        xlabel="u",
        ylabel="u²",
        xlim=(-3.6, 3.6),
        ylim=(-3.2, 9.3),
        xticks=[-2, 0, 2],
        yticks=[0, 4, 8],
    )
    add_curve(ax, compute_square, -3, 3, faint=True)
    for u, offset in [(-2, (9, 3)), (0, (0, 14)), (2, (-9, 3))]:
        point, slope = (u, compute_square(u)), compute_square_derivative(u)
        add_line(ax, point, slope, (u - 0.7, u + 0.7), GREEN)
        add_dots(ax, point)
        add_label(ax, f"slope {format_number(slope)}", point, offset, GREEN)
    for side in (-1, 1):
        add_arrow(ax, (3.1 * side, -2.4), (0.6 * side, -2.4))
        add_label(ax, "u² decreases", (1.9 * side, -2.4), (0, 6), ORANGE)
    return figure


def draw_chain_rule() -> Figure:
    """Show a small change in θ, and the changes that it causes in u = 3θ + 1 and in u²."""
    figure, ax = create_diagram(3.4)
    theta = np.array([1, 1.01])
    u = 3 * theta + 1
    rows = {"θ": theta, "u = 3θ + 1": u, "u²": u**2}
    start_x, inches_per_unit, row_spacing = 1.55, 9, 1.25
    changes = [after - before for before, after in rows.values()]
    for index, (name, (before, after)) in enumerate(rows.items()):
        y = 0.45 + row_spacing * index
        start, end = (start_x, y), (start_x + inches_per_unit * changes[index], y)
        add_label(ax, name, (1.15, y), (-1, 0))
        add_segments(ax, [(1.3, y), (4.3, y)], MEDIUM_GREY, linewidth=1)
        add_segments(ax, [start, end], ORANGE, linewidth=7, solid_capstyle="butt")
        add_label(ax, format_number(before), start, (-1, -8))
        add_label(ax, format_number(after), end, (1, -8))
        relation = "=" if np.isclose(changes[index], round(changes[index], 2)) else "≈"
        add_label(ax, f"change {relation} {format_number(changes[index])}", start, (1, 8), ORANGE)
        if index > 0:
            factor = changes[index] / changes[index - 1]
            add_arrow(ax, (2.6, y - 1), (2.6, y - 0.42), DARK_GREY)
            add_label(ax, f"× {factor:.0f}", (2.6, y - 0.72), (9, 0), fontweight="bold")
    return figure
