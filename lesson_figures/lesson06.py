"""Figures of lesson 6: plots of a descent."""

import numpy as np
from ex01_loss import J, dJ
from matplotlib.figure import Figure

from lesson_figures.examples import (
    DATA_POINTS,
    DATA_SPACE,
    INITIAL_THETA,
    OPTIMAL_THETA,
    PARAMETER_SPACE,
    add_model,
    add_mse_contours,
    compute_history,
    compute_square,
)
from lesson_figures.plots import (
    add_dots,
    add_label,
    add_segments,
    compute_points,
    create_plot,
    create_stacked_plots,
)
from lesson_figures.style import BLUE, GREEN, ORANGE, format_vector


def draw_curve_from_points() -> Figure:
    """Show that a plotted curve consists of straight segments between points."""
    figure, ax = create_plot(xlabel="u", ylabel="u²", xticks=range(-2, 3), yticks=range(5))
    fine = compute_points(compute_square, np.linspace(-2, 2, 50))
    coarse = compute_points(compute_square, np.linspace(-2, 2, 5))
    add_segments(ax, fine, BLUE, linewidth=1.3, marker="o", markersize=2.5)
    add_segments(ax, coarse, ORANGE, marker="o")
    add_label(ax, f"{len(coarse)} points", coarse[:2].mean(axis=0), (7, 2), ORANGE)
    add_label(ax, f"{len(fine)} points", fine[-12], (1, -12), BLUE)
    return figure


def draw_two_views() -> Figure:
    """Show that a point in parameter space is a line in data space."""
    figure, upper, lower = create_stacked_plots(5.6)
    upper.set(
        **PARAMETER_SPACE, title="parameter space", xticks=range(-3, 4, 2), yticks=range(1, 6)
    )
    upper.set(xlim=(-4, 3.5), ylim=(1, 5.5))
    lower.set(**DATA_SPACE, title="data space")
    lower.set(ylim=(-1.5, 12))
    add_mse_contours(upper, [0.5, 1, 1.5, 2])
    add_dots(lower, DATA_POINTS)
    for name, theta, color, offset in [
        ("A", INITIAL_THETA, BLUE, (-6, -4)),
        ("B", OPTIMAL_THETA, GREEN, (6, 4)),
    ]:
        add_dots(upper, theta, color)
        add_label(upper, f"{name} = {format_vector(theta)}", theta, offset, color)
        add_label(lower, name, add_model(lower, theta, color), (5, 0), color)
    return figure


def draw_loss_curves() -> Figure:
    """Show J against the iteration for a small, a suitable and a large learning rate."""
    figure, ax = create_plot(
        xlabel="iteration", ylabel="loss", xlim=(0, 20), xticks=range(0, 16, 5), yticks=[]
    )
    for name, eta, color in [
        ("too small", 0.01, BLUE),
        ("good", 0.2, GREEN),
        ("too large", 1.02, ORANGE),
    ]:
        history = compute_history(dJ, 0, eta, iteration_count=15)
        points = np.array(list(enumerate(J(theta) for theta in history)))
        add_segments(ax, points, color)
        add_label(ax, name, points[-1], (5, 0), color)
    return figure
