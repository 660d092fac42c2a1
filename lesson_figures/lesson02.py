"""Figures of lesson 2: gradient descent on one parameter."""

from itertools import pairwise

import numpy as np
from ex01_loss import J, dJ
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial

from lesson_figures.examples import J_MINIMIZER, compute_history
from lesson_figures.plots import (
    DOT_MARGIN,
    add_arrow,
    add_callout,
    add_curve,
    add_dots,
    add_label,
    add_minimum,
    add_segments,
    compute_points,
    create_plot,
    create_stacked_plots,
)
from lesson_figures.style import (
    BLUE,
    GREEN,
    MEDIUM_GREY,
    MEDIUM_OPACITY,
    ORANGE,
    blend_with_white,
    format_number,
)

THETA_HISTORY = compute_history(dJ, 0, eta=0.1, iteration_count=15)
J_MINIMUM = (J_MINIMIZER, J(J_MINIMIZER))


def draw_descent_updates() -> Figure:
    """Show the first three updates on J as arrows, and the later ones as faint dots."""
    figure, ax = create_plot(
        xlabel="θ", ylabel="loss J(θ)", xlim=(-0.8, 3.4), ylim=(-2.3, 7), xticks=range(4)
    )
    add_curve(ax, J, -0.3, 3.3)
    points = compute_points(J, THETA_HISTORY)
    first_points, later_points = points[:4], points[4:]
    for start, end in pairwise(first_points):
        add_arrow(ax, start, end, bend=-0.6, margin=DOT_MARGIN)
    for point in first_points:
        add_label(ax, f"θ = {format_number(point[0])}", point, (-6, -3))
    add_dots(ax, first_points)
    add_dots(ax, later_points, blend_with_white(ORANGE, MEDIUM_OPACITY), size=6)
    add_minimum(ax, J_MINIMUM)
    add_label(ax, "minimum", J_MINIMUM, (0, -9), GREEN)
    return figure


def draw_stopping() -> Figure:
    """Show that the change in J shrinks from one iteration to the next."""
    figure, ax = create_plot(
        xlabel="iteration", ylabel="loss J(θ)", xticks=[0, 1, 5, 10, 15], ylim=(-1.6, 5.9)
    )
    points = np.array(list(enumerate(J(theta) for theta in THETA_HISTORY)))
    add_segments(ax, points, BLUE, marker="o", markersize=4, linewidth=1.3)

    def describe_change(iteration: int) -> str:
        decrease = points[iteration - 1, 1] - points[iteration, 1]
        return f"iteration {iteration}:\nJ decreases by {format_number(decrease)}"

    corner = (points[1, 0], points[0, 1])
    add_segments(ax, [points[0], corner], MEDIUM_GREY, linewidth=1, linestyle=":")
    add_arrow(ax, corner, points[1], margin=2)
    add_label(ax, describe_change(1), (corner + points[1]) / 2, (8, 0), ORANGE)
    add_callout(ax, describe_change(10), points[10], points[10] + (0, 1.25), ORANGE)
    return figure


def draw_overshoot() -> Figure:
    """Show one update on J from the same θ, for each of three learning rates."""
    figure, ax = create_plot(
        xlabel="θ",
        ylabel="loss J(θ)",
        xlim=(0.7, 4.4),
        ylim=(-1.5, 2),
        xticks=[1.5, 2, 3, 4],
        yticks=[-1, 0, 1, 2],
    )
    ax.xaxis.set_major_formatter("{x:g}")
    add_curve(ax, J, 0.85, 4.15)
    for eta, offset in [(0.25, (-7, -3)), (0.75, (7, -3)), (1.25, (-9, 4))]:
        start, end = compute_points(J, compute_history(dJ, 1.5, eta, iteration_count=1))
        add_arrow(ax, start, end, bend=-0.15, margin=DOT_MARGIN)
        add_dots(ax, end, ORANGE)
        add_label(ax, f"η = {eta}", end, offset, ORANGE)
    add_dots(ax, start)
    add_label(ax, "start", start, (-7, -2))
    add_minimum(ax, J_MINIMUM)
    add_label(ax, "minimum", J_MINIMUM, (0, -9), GREEN)
    return figure


def draw_curvature() -> Figure:
    """Show one update with the same learning rate on d² and on 4d²."""
    figure, upper, lower = create_stacked_plots(
        4.8, ylabel="loss", xlim=(-1.9, 1.9), ylim=(-0.8, 10), xticks=[-1, 0, 1], yticks=[0, 4, 8]
    )
    upper.set_title("low curvature: d²")
    lower.set(title="high curvature: 4d²", xlabel="d")
    for ax, coefficient, bend, end_offset in [(upper, 1, 0.6, (-4, 9)), (lower, 4, 0, (7, 4))]:
        loss = Polynomial([0, 0, coefficient])
        start, end = compute_points(loss, compute_history(loss.deriv(), 1, 0.3, iteration_count=1))
        add_curve(ax, loss, -1.8, 1.8)
        add_arrow(ax, start, end, bend=bend, margin=DOT_MARGIN)
        add_dots(ax, start)
        add_dots(ax, end, ORANGE)
        add_label(ax, f"d = {format_number(start[0])}", start, (9, -1))
        add_label(ax, f"d = {format_number(end[0])}", end, end_offset, ORANGE)
    return figure


def draw_local_minimum() -> Figure:
    """Show two descents on θ⁴ − 4θ² + θ that converge to different minima."""
    figure, ax = create_plot(
        xlabel="θ", ylabel="loss", xlim=(-2.7, 2.7), ylim=(-7.4, 5), yticks=[-4, 0, 4]
    )
    loss = Polynomial([0, 1, -4, 0, 1])
    add_curve(ax, loss, -2.3, 2.15)
    for theta, name in [(2, "local minimum"), (-2, "global minimum")]:
        points = compute_points(loss, compute_history(loss.deriv(), theta, 0.01, 200))
        add_arrow(ax, points[0], points[1], margin=2)
        add_dots(ax, points[1:], ORANGE, size=5)
        add_dots(ax, points[0])
        add_label(ax, "start", points[0], (-4 * theta, 0))
        add_minimum(ax, points[-1])
        add_label(ax, name, points[-1], (0, -9), GREEN)
    return figure
