"""Figures of lesson 4: the normal equation."""

from ex03_regression import predict
from matplotlib.figure import Figure

from lesson_figures.examples import (
    DATA_SPACE,
    INITIAL_THETA,
    OPTIMAL_THETA,
    X_b,
    add_model,
    add_residuals,
    y,
)
from lesson_figures.plots import add_label, create_plot
from lesson_figures.style import BLUE, DARK_GREY, LIGHT_GREY, ORANGE, format_line, format_number


def draw_least_squares() -> Figure:
    """Show the least-squares line and its residuals, with the first guess for comparison."""
    figure, ax = create_plot(4, **DATA_SPACE)
    ax.set(xlim=(0.4, 4.1), ylim=(0, 12))
    initial_end = add_model(ax, INITIAL_THETA, LIGHT_GREY, linestyle="--")
    add_label(ax, "first\nguess", initial_end, (5, -1), DARK_GREY)
    optimal_end = add_model(ax, OPTIMAL_THETA)
    add_label(ax, f"best line\nŷ = {format_line(OPTIMAL_THETA)}", optimal_end, (-24, 0), BLUE)
    midpoints = add_residuals(ax, OPTIMAL_THETA)
    for midpoint, residual in zip(midpoints, predict(X_b, OPTIMAL_THETA) - y, strict=True):
        offset = (7, -1) if residual > 0 else (-7, 1)
        add_label(ax, format_number(residual, signed=True), midpoint, offset, ORANGE)
    return figure
