"""Axes, and the labels, dots, arrows and curves that are drawn on them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from numpy.typing import ArrayLike

from lesson_figures.style import BLUE, DARK_GREY, GREEN, LIGHT_BLUE, ORANGE, WIDTH_INCHES

type Point = tuple[float, float] | np.ndarray
type ScalarFunction = Callable[[float], float]

DOT_SIZE = 7  # The diameter, in points.
DOT_MARGIN = 4  # The distance in points at which an arrow ends before the centre of a dot.


def create_figure(height: float) -> Figure:
    """Return an empty figure of the standard width, `height` inches high."""
    return Figure(figsize=(WIDTH_INCHES, height), layout="constrained")


def create_plot(height: float = 3.2, **properties: Any) -> tuple[Figure, Axes]:
    """Return a figure with one panel, which has the Axes `properties`."""
    figure = create_figure(height)
    return figure, figure.add_subplot(**properties)


def create_stacked_plots(height: float, **properties: Any) -> tuple[Figure, Axes, Axes]:
    """Return a figure and its upper and lower panels, which both have the Axes `properties`."""
    figure = create_figure(height)
    upper, lower = figure.subplots(2, subplot_kw=properties, gridspec_kw={"hspace": 0.06})
    return figure, upper, lower


def add_label(
    ax: Axes,
    text: str,
    point: Point,
    offset: Point = (0, 0),
    color: str = DARK_GREY,
    **properties: Any,
) -> None:
    """Add `text` at `offset` (in points) from `point`, aligned to extend away from `point`.

    The label's white background hides the contours behind it.
    """
    x_sign, y_sign = np.sign(offset)
    defaults: dict[str, Any] = {
        "horizontalalignment": {-1: "right", 0: "center", 1: "left"}[x_sign],
        "verticalalignment": {-1: "top", 0: "center", 1: "bottom"}[y_sign],
        "bbox": {"facecolor": "white", "edgecolor": "none", "pad": 2},
        "zorder": 1.5,  # Above contours, and below all other lines.
    }
    ax.annotate(
        text,
        (point[0], point[1]),
        xytext=(offset[0], offset[1]),
        textcoords="offset points",
        color=color,
        **(defaults | properties),
    )


def add_dots(ax: Axes, points: ArrayLike, color: str = DARK_GREY, size: float = DOT_SIZE) -> None:
    """Add a dot at `points`, which is one (x, y) pair or a sequence of them."""
    x, y = np.atleast_2d(points).T
    ax.plot(x, y, "o", color=color, markersize=size, markeredgewidth=0, zorder=4)


def add_minimum(ax: Axes, point: Point) -> None:
    """Mark `point` with a green diamond, the symbol of a minimum."""
    ax.plot(*point, "D", color=GREEN, markersize=DOT_SIZE, zorder=5)


def add_segments(
    ax: Axes, points: Sequence[Point] | np.ndarray, color: str, **properties: Any
) -> None:
    """Join `points` with straight segments, which have the Line2D `properties`."""
    ax.plot(*np.array(points).T, color=color, **properties)


def add_arrow(
    ax: Axes,
    start: Point,
    end: Point,
    color: str = ORANGE,
    bend: float = 0,
    margin: float = 0,
    **properties: Any,
) -> None:
    """Add an arrow that ends `margin` points before `end`. A positive `bend` turns it left."""
    defaults: dict[str, Any] = {"arrowstyle": "-|>", "linewidth": 1.8, "zorder": 3}
    arrow = FancyArrowPatch(
        (start[0], start[1]),
        (end[0], end[1]),
        color=color,
        connectionstyle=f"arc3,rad={bend}",
        mutation_scale=14,
        shrinkA=0,
        shrinkB=margin,
        **(defaults | properties),
    )
    ax.add_patch(arrow)


def add_callout(ax: Axes, text: str, point: Point, label_point: Point, color: str) -> None:
    """Add `text` at `label_point`, with a thin arrow from there to `point`."""
    add_arrow(ax, label_point, point, color, margin=DOT_MARGIN, linewidth=1, arrowstyle="->")
    add_label(ax, text, label_point, (0, 3 * np.sign(label_point[1] - point[1])), color)


def add_path(ax: Axes, points: np.ndarray) -> None:
    """Add the path of a descent through `points`, with a larger dot at the initial point."""
    add_segments(ax, points, ORANGE, linewidth=1.3)
    add_dots(ax, points, ORANGE, size=3.5)
    add_dots(ax, points[0])


def compute_points(function: ScalarFunction, inputs: ArrayLike) -> np.ndarray:
    """Return one row (x, function(x)) for each x in `inputs`."""
    return np.array([(x, function(x)) for x in np.ravel(inputs)])


def add_curve(
    ax: Axes, function: ScalarFunction, start: float, stop: float, faint: bool = False
) -> None:
    """Add the graph of `function` from `start` to `stop`.

    A `faint` curve is wide and light, so that lines that nearly coincide with it remain visible.
    """
    points = compute_points(function, np.linspace(start, stop, 200))
    color, linewidth = (LIGHT_BLUE, 4) if faint else (BLUE, 1.8)
    add_segments(ax, points, color, linewidth=linewidth)


def add_line(
    ax: Axes,
    point: Point,
    slope: float,
    x_range: tuple[float, float],
    color: str,
    **properties: Any,
) -> np.ndarray:
    """Add the line through `point` with `slope` over `x_range`, and return its two endpoints."""
    endpoints = compute_points(lambda x: point[1] + slope * (x - point[0]), x_range)
    add_segments(ax, endpoints, color, **properties)
    return endpoints


def add_slope_triangle(
    ax: Axes, start: Point, end: Point, run_text: str, rise_text: str, color: str = ORANGE
) -> None:
    """Add the dashed horizontal and vertical components from `start` to `end`, with labels."""
    corner = (end[0], start[1])
    add_segments(ax, [start, corner, end], color, linewidth=1.3, linestyle="--")
    add_label(ax, run_text, np.mean([start, corner], axis=0), (0, -9), color)
    add_label(ax, rise_text, np.mean([corner, end], axis=0), (7, 0), color)
