"""Draws panels with matplotlib, for a window or an image file."""

from typing import NamedTuple

import numpy as np
from matplotlib import lines, patches
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grader.reporting.drawing import AXES_LEFT, PANEL_WIDTH, Line, Polygon, Shape, Text
from grader.reporting.plot_layout import Panel

_PIXELS_PER_INCH = 90
_POINTS_PER_INCH = 72
_ALIGNMENT_BY_ANCHOR = {"start": "left", "middle": "center", "end": "right"}


class _Grid(NamedTuple):
    """The arrangement of panels in a figure, in the panels' pixels."""

    origins: list[tuple[Panel, np.ndarray]]  # Each panel, with the top left corner of its axes.
    width: int
    height: int


class PanelCanvas:
    """The part of a figure that shows panels. They are scaled to fit whenever it is resized."""

    def __init__(
        self, figure: Figure, panels_by_plot: list[list[Panel]], footer_inches: float = 0
    ) -> None:
        """Resize `figure` to fit the panels and an empty footer, and draw them."""
        self._figure = figure
        self._footer_inches = footer_inches
        self._axes = figure.add_axes((0, 0, 1, 1))
        self._grid = _arrange_panels(panels_by_plot)
        figure.set_size_inches(
            self._grid.width / _PIXELS_PER_INCH,
            self._grid.height / _PIXELS_PER_INCH + footer_inches,
        )
        self._draw_grid()
        figure.canvas.mpl_connect("resize_event", lambda event: self._draw_grid())

    def replace_panels(self, panels_by_plot: list[list[Panel]]) -> None:
        self._grid = _arrange_panels(panels_by_plot)
        self._draw_grid()
        self._figure.canvas.draw_idle()

    def _draw_grid(self) -> None:
        width_inches, figure_height_inches = self._figure.get_size_inches()
        height_inches = max(figure_height_inches - self._footer_inches, 0.1)
        inches_per_pixel = min(width_inches / self._grid.width, height_inches / self._grid.height)
        height_fraction = height_inches / figure_height_inches
        axes = self._axes
        axes.clear()
        axes.set_axis_off()
        axes.set_navigate(False)  # Its coordinates are pixels, and not those of the data.
        axes.set_position((0, 1 - height_fraction, 1, height_fraction))
        axes.set_xlim(0, width_inches / inches_per_pixel)
        axes.set_ylim(height_inches / inches_per_pixel, 0)
        points_per_pixel = inches_per_pixel * _POINTS_PER_INCH
        for panel, origin in self._grid.origins:
            for shape in panel.shapes:
                _draw_shape(axes, shape, origin, points_per_pixel)
            for text in panel.texts:
                _draw_text(axes, text, origin, points_per_pixel)


def _arrange_panels(panels_by_plot: list[list[Panel]]) -> _Grid:
    """Fill rows from left to right, and keep the panels of a plot in one row."""
    panel_count = sum(map(len, panels_by_plot))
    column_count = 4
    if panel_count == 4:
        column_count = 2
    elif panel_count == len(panels_by_plot):
        column_count = 3
    rows: list[list[Panel]] = [[]]
    for panels in panels_by_plot:
        if len(rows[-1]) + len(panels) > column_count:
            rows.append([])
        rows[-1] += panels

    origins = []
    top = 0
    for row in rows:
        for column, panel in enumerate(row):
            origins.append(
                (panel, np.array([column * PANEL_WIDTH + AXES_LEFT, top + panel.axes_top]))
            )
        top += max(panel.height for panel in row)
    return _Grid(origins, width=PANEL_WIDTH * max(map(len, rows)), height=top)


def _draw_shape(axes: Axes, shape: Shape, origin: np.ndarray, points_per_pixel: float) -> None:
    xy = shape.xy + origin
    if isinstance(shape, Polygon):
        # With the zorder of a line, shapes are drawn in the order in which they are added.
        polygon = patches.Polygon(xy, facecolor=shape.color, alpha=shape.opacity, zorder=2)
        axes.add_artist(polygon)
        return
    line = lines.Line2D(xy[:, 0], xy[:, 1], color=shape.color, solid_capstyle="butt")
    if isinstance(shape, Line):
        line.set_linewidth(shape.width * points_per_pixel)
        if shape.dashes:  # Matplotlib measures them in line widths.
            line.set_dashes([length / shape.width for length in shape.dashes])
    else:
        line.set(
            linestyle="",
            marker="o",
            markersize=shape.diameter * points_per_pixel,
            markeredgewidth=0,
        )
        line.set_snap(False)  # Snapping to pixels would put concentric dots off center.
    axes.add_artist(line)


def _draw_text(axes: Axes, text: Text, origin: np.ndarray, points_per_pixel: float) -> None:
    axes.text(
        text.x + origin[0],
        text.y + origin[1],
        text.content,
        horizontalalignment=_ALIGNMENT_BY_ANCHOR[text.anchor],
        fontsize=text.size * points_per_pixel,
        fontweight="bold" if text.is_bold else "normal",
        color=text.color,
        parse_math=False,  # A dollar sign is not TeX.
    )
