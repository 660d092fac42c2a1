"""Converts series to shapes: assigns their colors, clips them, and marks a path's direction."""

from typing import NamedTuple

import numpy as np

from grader.models.call_result import PlotSeries, SeriesStyle
from grader.reporting.drawing import TEXT_COLOR, Dots, Line, Polygon, Shape
from grader.reporting.plot_clipping import clip_polygon, clip_polyline, join_segments
from grader.reporting.plot_limits import Viewport, get_coordinates

MAX_DRAWN_POINTS = 20_000  # Of the visible segments of a series, and of its visible dots.
# Series of these styles have a fixed color.
_COLOR_BY_STYLE = {"guide": "#b4b4b4", "cross": TEXT_COLOR, "label": TEXT_COLOR}
_DASH_PATTERNS = ((), (6, 3), (1.5, 2.5), (8, 3, 1.5, 3))
_AREA_OPACITY = 0.25
# In pixels.
_DOT_DIAMETER = 5
_START_DIAMETER = 11
_RING_WIDTH = 1.4
_CROSS_POINTS = 4.5 * np.array([[-1, -1], [1, 1], [np.nan] * 2, [-1, 1], [1, -1], [np.nan] * 2])
_ARROWHEAD_LENGTH = 9
_MIN_ARROWHEAD_SEGMENT_LENGTH = 18
_MIN_ARROWHEAD_DISTANCE = 28
_MAX_ARROWHEAD_COUNT = 4


class Theme(NamedTuple):
    """How a group of series is styled. Each distinct label takes the next of `colors`."""

    colors: tuple[str, ...]
    has_hollow_dots: bool = False


BACKGROUND_THEME = Theme(("#a0a0a0",))
ACTUAL_THEME = Theme(("#b34700", "#005a8e", "#00694c", "#7a2f73"))
EXPECTED_THEME = Theme(("#d97a28", "#3a92c7", "#27a07a", "#b06ba7"), has_hollow_dots=True)


class Pen(NamedTuple):
    """The appearance of one series."""

    style: SeriesStyle
    color: str
    dashes: tuple[float, ...] = ()
    has_hollow_dots: bool = False


class DrawnSeries(NamedTuple):
    """The visible part of a series."""

    label: str
    pen: Pen
    shapes: list[Shape]
    has_start_marker: bool = False
    is_truncated: bool = False  # It exceeds MAX_DRAWN_POINTS.


def draw_series(
    plot_series: list[PlotSeries], theme: Theme, viewport: Viewport
) -> list[DrawnSeries]:
    """Return the shapes of each of `plot_series`, other than those of the style "label"."""
    labels = [
        series.label
        for series in plot_series
        if series.label and series.style not in _COLOR_BY_STYLE
    ]
    index_by_label = {label: index for index, label in enumerate(dict.fromkeys(labels))}
    return [
        _draw_one_series(series, _choose_pen(series, index_by_label, theme), viewport)
        for series in plot_series
        if series.style != "label"
    ]


def draw_legend_sample(pen: Pen, left: float, right: float, y: float) -> list[Shape]:
    """Return the shapes that stand for a series in the legend."""
    center = np.array([[(left + right) / 2, y]])
    ends = np.array([[left, y], [right, y]])
    if pen.style == "area":
        corners = np.array([[left, y - 4], [right, y - 4], [right, y + 4], [left, y + 4]])
        outline = Line(np.r_[corners, corners[:1]], pen.color, dashes=pen.dashes)
        return [Polygon(corners, pen.color, _AREA_OPACITY), outline]
    if pen.style in ("dots", "cross"):
        return _draw_markers(center, pen)
    shapes: list[Shape] = [Line(ends, pen.color, dashes=pen.dashes)]
    if pen.style == "path":
        shapes += _draw_markers(center, pen)
    if pen.style == "arrow":
        shapes.append(_draw_arrowhead(ends[1], ends[1] - ends[0], pen.color))
    return shapes


def draw_start_marker(xy: np.ndarray, color: str) -> list[Shape]:
    return _draw_rings(xy, color, _START_DIAMETER)


def _choose_pen(series: PlotSeries, index_by_label: dict[str, int], theme: Theme) -> Pen:
    if series.style in _COLOR_BY_STYLE:
        return Pen(series.style, _COLOR_BY_STYLE[series.style])
    index = index_by_label.get(series.label, 0)
    return Pen(
        style=series.style,
        color=theme.colors[index % len(theme.colors)],
        dashes=_DASH_PATTERNS[index % len(_DASH_PATTERNS)],
        has_hollow_dots=theme.has_hollow_dots,
    )


def _draw_one_series(series: PlotSeries, pen: Pen, viewport: Viewport) -> DrawnSeries:
    xy = get_coordinates(series, viewport.is_logarithmic)
    is_visible = viewport.limits.contains(xy)
    shapes: list[Shape] = []
    if pen.style == "area":
        fills, xy = _fill_polygons(xy, pen, viewport)
        shapes += fills

    is_truncated = False
    if pen.style not in ("dots", "cross"):
        starts, ends = _compute_visible_segments(xy, viewport)
        is_truncated = len(starts) > MAX_DRAWN_POINTS
        starts, ends = starts[:MAX_DRAWN_POINTS], ends[:MAX_DRAWN_POINTS]
        width = 1 if pen.style == "guide" else 1.5
        shapes.append(Line(join_segments(starts, ends), pen.color, width, pen.dashes))
        if pen.style == "arrow" and len(ends) and is_visible[-1]:
            shapes.append(_draw_arrowhead(ends[-1], ends[-1] - starts[-1], pen.color))
        elif pen.style in ("arrow", "path"):
            shapes += _mark_direction(starts, ends, pen.color)

    has_start_marker = pen.style == "path" and bool(is_visible[:1].any())
    if has_start_marker:
        shapes += draw_start_marker(viewport.convert_to_pixels(xy[:1]), pen.color)
    if pen.style in ("dots", "cross", "path"):
        pixels = viewport.convert_to_pixels(xy[is_visible]).round(1)
        pixels = np.array(list(dict.fromkeys(map(tuple, pixels.tolist())))).reshape(-1, 2)
        is_truncated = is_truncated or len(pixels) > MAX_DRAWN_POINTS
        shapes += _draw_markers(pixels[:MAX_DRAWN_POINTS], pen)
    shapes = [shape for shape in shapes if len(shape.xy)]
    return DrawnSeries(series.label, pen, shapes, has_start_marker, is_truncated)


def _compute_visible_segments(xy: np.ndarray, viewport: Viewport) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and the ends, in pixels, of the visible segments that have a length."""
    starts, ends = (
        viewport.convert_to_pixels(points).round(1) for points in clip_polyline(xy, viewport.limits)
    )
    has_length = (starts != ends).any(axis=1)
    return starts[has_length], ends[has_length]


def _fill_polygons(xy: np.ndarray, pen: Pen, viewport: Viewport) -> tuple[list[Shape], np.ndarray]:
    """Return the fills of the polygons that rows of nan separate, and their closed outlines."""
    fills: list[Shape] = []
    outlines = [np.empty((0, 2))]
    for part in np.split(xy, np.flatnonzero(np.isnan(xy).any(axis=1))):
        vertices = part[~np.isnan(part).any(axis=1)]
        outlines += [vertices, vertices[:1], np.full((1, 2), np.nan)]
        if np.isfinite(vertices).all():
            pixels = viewport.convert_to_pixels(clip_polygon(vertices, viewport.limits))
            fills.append(Polygon(pixels, pen.color, _AREA_OPACITY))
    return fills, np.concatenate(outlines)


def _draw_markers(xy: np.ndarray, pen: Pen) -> list[Shape]:
    if pen.style == "cross":
        return [Line((xy[:, None] + _CROSS_POINTS).reshape(-1, 2), pen.color)]
    if pen.has_hollow_dots:
        return _draw_rings(xy, pen.color, _DOT_DIAMETER + 1)
    return [Dots(xy, pen.color, _DOT_DIAMETER)]


def _draw_rings(xy: np.ndarray, color: str, diameter: float) -> list[Shape]:
    return [Dots(xy, color, diameter), Dots(xy, "#ffffff", diameter - 2 * _RING_WIDTH)]


def _mark_direction(starts: np.ndarray, ends: np.ndarray, color: str) -> list[Shape]:
    """Return arrowheads on the first long segments, apart from each other.

    A path of short segments gets one larger arrowhead.
    """
    differences = ends - starts
    lengths = np.hypot(*differences.T)
    # The segments of an oscillating path share their midpoint, so a long one is marked earlier.
    distances = np.maximum(0.3 * lengths, np.minimum(lengths / 2, _MIN_ARROWHEAD_SEGMENT_LENGTH))
    centers = starts + differences * (distances / lengths)[:, None]
    is_candidate = lengths >= _MIN_ARROWHEAD_SEGMENT_LENGTH
    if len(lengths) and not is_candidate.any():
        return _mark_overall_direction(starts, ends, color)
    arrowheads: list[Shape] = []
    while is_candidate.any() and len(arrowheads) < _MAX_ARROWHEAD_COUNT:
        index = is_candidate.argmax()
        tip = centers[index] + differences[index] / lengths[index] * _ARROWHEAD_LENGTH / 2
        arrowheads.append(_draw_arrowhead(tip, differences[index], color))
        is_candidate &= np.hypot(*(centers - centers[index]).T) >= _MIN_ARROWHEAD_DISTANCE
    return arrowheads


def _mark_overall_direction(starts: np.ndarray, ends: np.ndarray, color: str) -> list[Shape]:
    """Return an arrowhead where a path of short segments has first moved clear of its start."""
    is_clear = np.hypot(*(ends - starts[0]).T) >= _MIN_ARROWHEAD_DISTANCE
    if not is_clear.any():
        return []
    index = is_clear.argmax()
    return [_draw_arrowhead(ends[index], ends[index] - starts[index], color, scale=1.5)]


def _draw_arrowhead(
    tip: np.ndarray, direction: np.ndarray, color: str, scale: float = 1
) -> Polygon:
    shaft = direction / np.hypot(*direction) * _ARROWHEAD_LENGTH * scale
    half_base = 0.45 * np.array([-shaft[1], shaft[0]])
    return Polygon(np.array([tip, tip - shaft + half_base, tip - shaft - half_base]), color)
