"""Diagrams without axes, and the arrays that are drawn in them. All lengths are in inches."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from lesson_figures.plots import Point, add_label
from lesson_figures.style import (
    DARK_GREY,
    FILL_OPACITY,
    MEDIUM_GREY,
    WIDTH_INCHES,
    blend_with_white,
    format_number,
)

CELL_SIZE = 0.38


def create_diagram(height: float) -> tuple[Figure, Axes]:
    """Return a figure whose coordinates are inches from its top left corner."""
    figure = Figure(figsize=(WIDTH_INCHES, height))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH_INCHES), ylim=(height, 0))
    ax.set_axis_off()
    return figure, ax


def add_heading(ax: Axes, text: str, y: float, font_family: str = "sans-serif") -> None:
    """Add the name of a panel at the left margin."""
    add_label(ax, text, (0, y), (8, 0), fontweight="bold", fontfamily=font_family)


def add_operator(ax: Axes, symbol: str, center: Point) -> None:
    """Add an operator, such as "@" or "=", between two arrays."""
    add_label(ax, symbol, center, fontsize=15)


def add_cell(ax: Axes, center: Point, value: float, color: str) -> None:
    """Add one element of an array. The cell is shaded unless `color` is a grey."""
    is_grey = color in (DARK_GREY, MEDIUM_GREY)
    cell = Rectangle(
        (center[0] - CELL_SIZE / 2, center[1] - CELL_SIZE / 2),
        CELL_SIZE,
        CELL_SIZE,
        facecolor="white" if is_grey else blend_with_white(color, FILL_OPACITY),
        edgecolor=MEDIUM_GREY,
    )
    ax.add_patch(cell)
    add_label(
        ax,
        format_number(value),
        center,
        color=color,
        bbox=None,
        verticalalignment="center_baseline",
    )


def add_array(
    ax: Axes,
    center: Point,
    values: ArrayLike,
    colors: ArrayLike = DARK_GREY,
    name: str = "",
    caption: str = "",
) -> None:
    """Add `values` as a grid, with `name` above and `caption` below.

    A one-dimensional array is drawn as a row. `colors` is broadcast to the shape of the grid.
    """
    grid = np.atleast_2d(values)
    cell_colors = np.broadcast_to(colors, grid.shape)
    row_count, column_count = grid.shape
    for row, column in np.ndindex(row_count, column_count):
        x = center[0] + CELL_SIZE * (column - (column_count - 1) / 2)
        y = center[1] + CELL_SIZE * (row - (row_count - 1) / 2)
        add_cell(ax, (x, y), grid[row, column], str(cell_colors[row, column]))
    half_height = CELL_SIZE * row_count / 2
    add_label(ax, name, (center[0], center[1] - half_height), (0, 5))
    add_label(ax, caption, (center[0], center[1] + half_height), (0, -6))


def add_column(
    ax: Axes,
    center: Point,
    values: ArrayLike,
    colors: ArrayLike = DARK_GREY,
    name: str = "",
    caption: str = "",
) -> None:
    """Add the vector `values` as a column. `colors` is one colour, or one for each element."""
    add_array(ax, center, np.reshape(values, (-1, 1)), np.reshape(colors, (-1, 1)), name, caption)


def format_dot_product(left: np.ndarray, right: np.ndarray) -> str:
    """Return `left @ right` term by term, in the form "1·1 + 2·(−2) = −3"."""

    def format_factor(value: float) -> str:
        return f"({format_number(value)})" if value < 0 else format_number(value)

    terms = [f"{format_factor(a)}·{format_factor(b)}" for a, b in zip(left, right, strict=True)]
    return f"{' + '.join(terms)} = {format_number(left @ right)}"
