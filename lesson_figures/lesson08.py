"""Figures of lesson 8: numerical gradients."""

import numpy as np
from matplotlib.figure import Figure

from lesson_figures.examples import compute_slope, compute_square, compute_square_derivative
from lesson_figures.plots import (
    DOT_MARGIN,
    add_arrow,
    add_curve,
    add_dots,
    add_label,
    add_line,
    add_segments,
    compute_points,
    create_plot,
)
from lesson_figures.style import BLUE, DARK_GREY, GREEN, ORANGE, format_number, format_vector


def draw_central_difference() -> Figure:
    """Show that the central secant of u² is parallel to the tangent, unlike the forward secant."""
    figure, ax = create_plot(
        4.2,
        xlabel="u",
        ylabel="u²",
        xlim=(1.7, 4.7),
        ylim=(1.5, 22.5),
        xticks=[2, 3, 4],
        yticks=[4, 9, 16],
    )
    left, center, right = compute_points(compute_square, [2, 3, 4])
    add_curve(ax, compute_square, 1.8, 4.25, faint=True)

    tangent_slope = compute_square_derivative(center[0])
    tangent_start, _ = add_line(ax, center, tangent_slope, (2, 4.6), GREEN, linewidth=1.5)
    add_label(ax, f"tangent: slope {tangent_slope:g}", (tangent_start + center) / 2, (6, -4), GREEN)

    add_segments(ax, [left, right], ORANGE)
    add_label(
        ax,
        f"central secant:\nslope {compute_slope(left, right):g}",
        (left + right) / 2,
        (-1, 6),
        ORANGE,
    )

    forward_slope = compute_slope(center, right)
    _, forward_end = add_line(
        ax, center, forward_slope, (center[0], 4.6), DARK_GREY, linewidth=1.5, linestyle="--"
    )
    add_label(ax, f"forward secant: slope {forward_slope:g}", forward_end, (-1, 3))
    add_dots(ax, [left, center, right])
    return figure


def draw_perturbation() -> Figure:
    """Show the four points at which central differences evaluate f = θ₀² · θ₁."""
    theta, h = np.array([3, 2]), 0.1
    figure, ax = create_plot(
        3.3,
        xlabel="θ₀",
        ylabel="θ₁",
        aspect="equal",
        xlim=(2.77, 3.23),
        ylim=(1.84, 2.16),
        xticks=theta[0] + h * np.arange(-1, 2),
        yticks=theta[1] + h * np.arange(-1, 2),
    )
    for unit_vector, color in zip(np.eye(2), [ORANGE, BLUE], strict=True):
        for direction in (unit_vector, -unit_vector):
            point = theta + h * direction
            add_arrow(ax, theta, point, color, margin=DOT_MARGIN)
            add_dots(ax, point, color)
            add_label(
                ax, f"f = {format_number(point[0] ** 2 * point[1])}", point, 7 * direction, color
            )
    add_dots(ax, theta)
    add_label(ax, format_vector(theta), theta, (6, 6))
    return figure
