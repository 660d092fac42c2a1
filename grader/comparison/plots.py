"""Decides whether the drawn series contain an expected plot.

Only coordinates are compared: styles are ignored, and additional series are allowed.
"""

from itertools import islice, pairwise

import numpy as np

from grader.comparison.values import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from grader.models.answer_key import Curve, ExpectedPlot
from grader.models.call_result import PlotSeries
from grader.models.values import Array

_MIN_CURVE_INTERVALS = 7  # The coarsest grid that still shows the shape of a curve.
_CURVE_SAMPLE_COUNT = 57  # The grid on which convert_to_series draws a curve.
# For curves and lines. It accepts a single-precision grid, which draws the same plot.
_LOOSE_RELATIVE_TOLERANCE = 20 * RELATIVE_TOLERANCE
# Relative to the magnitude of x. A narrower segment does not determine a line.
_MIN_RELATIVE_LINE_WIDTH = 1e-3
_MAX_SEGMENTS_PER_SERIES = 20_000


def contains_expected_plot(plot_series: list[PlotSeries], expected: ExpectedPlot) -> bool:
    """Return whether `plot_series` shows the curve, points and lines of `expected`."""
    if expected.curve and not _has_curve(plot_series, expected.curve):
        return False
    if expected.points and find_missing_points(plot_series, expected.points.ndarray):
        return False
    return not (expected.lines and find_missing_lines(plot_series, expected.lines.ndarray))


def convert_to_series(expected: ExpectedPlot) -> list[PlotSeries]:
    """Return the simplest series that contain `expected`."""
    plot_series = []
    if expected.curve:
        x = np.linspace(*expected.curve.span, _CURVE_SAMPLE_COUNT)
        y = np.polyval(expected.curve.coefficients, x)
        plot_series.append(PlotSeries(Array.from_numpy(np.c_[x, y])))
    if expected.points:
        plot_series.append(PlotSeries(expected.points, "dots"))
    if expected.lines:
        intercepts = expected.lines.ndarray[:, :1]
        slopes = expected.lines.ndarray[:, 1:]
        x = np.array([0, 1, np.nan])  # The nan separates each line from the next.
        y = intercepts + slopes * x
        plot_series.append(PlotSeries(Array.from_numpy(np.c_[np.tile(x, len(y)), y.ravel()])))
    return plot_series


def split_segments(plot_series: list[PlotSeries]) -> list[np.ndarray]:
    """Return each run of consecutive finite points. Matplotlib breaks a line at any other point."""
    segments = []
    for series in plot_series:
        xy = series.xy.ndarray
        breaks = np.flatnonzero(~_is_finite_point(xy))[:_MAX_SEGMENTS_PER_SERIES].tolist()
        bounds = islice(pairwise([-1, *breaks, len(xy)]), _MAX_SEGMENTS_PER_SERIES)
        segments += [xy[start + 1 : end] for start, end in bounds if end > start + 1]
    return segments


@np.errstate(all="ignore")
def find_x_on_curve(plot_series: list[PlotSeries], curve: Curve) -> np.ndarray:
    """Return the sorted x coordinates of the segments that lie entirely on `curve`."""
    segments = _Segments(plot_series)
    is_on_curve = segments.match_y(np.polyval(curve.coefficients, segments.x))
    return np.sort(segments.x[segments.repeat_for_points(is_on_curve)])


def find_missing_points(plot_series: list[PlotSeries], points: np.ndarray) -> list[int]:
    """Return the indices of the (x, y) rows of `points` that `plot_series` does not draw."""
    # A point that has overflowed cannot be drawn, so it is not required.
    required_indices = np.flatnonzero(_is_finite_point(points))
    drawn = _collect_finite_points(plot_series)
    if not len(drawn):
        return required_indices.tolist()
    drawn_x, drawn_y = drawn[drawn[:, 0].argsort()].T
    x, y = points[required_indices].T

    # The tolerance of x ignores y. Otherwise a neighboring point could match one with a large y.
    x_tolerance = RELATIVE_TOLERANCE * abs(x) + ABSOLUTE_TOLERANCE
    y_tolerance = RELATIVE_TOLERANCE * np.maximum(abs(x), abs(y)) + ABSOLUTE_TOLERANCE
    # The candidates for each required point are the drawn points in start:end.
    starts = np.searchsorted(drawn_x, x - x_tolerance)
    ends = np.searchsorted(drawn_x, x + x_tolerance)
    # The first or the last candidate usually matches, which can be tested for all points at once.
    is_matched = (starts < ends) & (
        (abs(drawn_y.take(starts, mode="clip") - y) <= y_tolerance)
        | (abs(drawn_y.take(ends - 1, mode="clip") - y) <= y_tolerance)
    )
    return [
        int(required_indices[index])
        for index in np.flatnonzero(~is_matched)
        if not (abs(drawn_y[starts[index] : ends[index]] - y[index]) <= y_tolerance[index]).any()
    ]


@np.errstate(all="ignore")
def find_missing_lines(plot_series: list[PlotSeries], lines: np.ndarray) -> list[int]:
    """Return the indices of the (intercept, slope) rows of `lines` on which no segment lies."""
    x, y = _Segments(plot_series).find_straight_endpoints()
    if not x.size:
        return list(range(len(lines)))
    intercepts, slopes = lines.T

    # A segment with the nearest slope usually matches, which can be tested for all lines at once.
    drawn_slopes = (y[1] - y[0]) / (x[1] - x[0])
    order = drawn_slopes.argsort()
    sorted_slopes = drawn_slopes[order]
    nearest = order[np.searchsorted((sorted_slopes[:-1] + sorted_slopes[1:]) / 2, slopes)]
    is_matched = _match_endpoints(y[:, nearest], intercepts + slopes * x[:, nearest])
    return [
        int(index)
        for index in np.flatnonzero(~is_matched)
        if not _match_endpoints(y, intercepts[index] + slopes[index] * x).any()
    ]


class _Segments:
    """The segments of `plot_series`, concatenated so that all can be tested at once."""

    def __init__(self, plot_series: list[PlotSeries]) -> None:
        segments = split_segments(plot_series)
        self.x, self.y = np.concatenate([np.empty((0, 2)), *segments]).T
        self._lengths = np.array([len(segment) for segment in segments], dtype=int)
        self._starts = self._lengths.cumsum() - self._lengths

    def repeat_for_points(self, segment_values: np.ndarray) -> np.ndarray:
        """Return, for each point, the element of `segment_values` that belongs to its segment."""
        return segment_values.repeat(self._lengths, axis=-1)

    def match_y(self, expected_y: np.ndarray) -> np.ndarray:
        """Return whether each segment is close to `expected_y`, which has a y for each point."""
        return _is_loosely_close(
            max_errors=np.maximum.reduceat(abs(self.y - expected_y), self._starts),
            magnitudes=np.maximum.reduceat(abs(expected_y), self._starts),
        )

    def find_straight_endpoints(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the x and y of the straight, wide segments, each as rows of (left, right) ends."""
        indices = np.array([self._find_extremes(np.minimum), self._find_extremes(np.maximum)])
        x = self.x[indices]
        y = self.y[indices]
        left_x, right_x = self.repeat_for_points(x)
        left_y, right_y = self.repeat_for_points(y)
        fraction = (self.x - left_x) / (right_x - left_x)
        is_straight = self.match_y((1 - fraction) * left_y + fraction * right_y)
        is_wide = x[1] - x[0] > _MIN_RELATIVE_LINE_WIDTH * abs(x).max(axis=0)
        return x[:, is_straight & is_wide], y[:, is_straight & is_wide]

    def _find_extremes(self, select: np.ufunc) -> np.ndarray:
        """Return the index of each segment's first point whose x is the one that `select` gives."""
        extreme_x = self.repeat_for_points(select.reduceat(self.x, self._starts))
        indices = np.flatnonzero(self.x == extreme_x)
        return indices[np.searchsorted(indices, self._starts)]


def _match_endpoints(y: np.ndarray, expected_y: np.ndarray) -> np.ndarray:
    """Return whether each column of `y` is close to that of `expected_y`."""
    return _is_loosely_close(abs(y - expected_y).max(axis=0), abs(expected_y).max(axis=0))


def _has_curve(plot_series: list[PlotSeries], curve: Curve) -> bool:
    """Return whether the points on `curve` cover its span, without a wide gap."""
    min_x, max_x = curve.span
    x = find_x_on_curve(plot_series, curve).clip(min_x, max_x)
    gaps = np.diff(np.concatenate([[min_x], x, [max_x]]))
    max_gap = (max_x - min_x) / _MIN_CURVE_INTERVALS + ABSOLUTE_TOLERANCE
    # np.arange excludes its end, so each end may be short by one interval of the grid.
    max_end_gap = min(max_gap / 2, 1.01 * gaps[1:-1].max(initial=0))
    return bool(
        len(x) > _MIN_CURVE_INTERVALS
        and gaps.max() <= max_gap
        and gaps[[0, -1]].max() <= max_end_gap
    )


def _collect_finite_points(plot_series: list[PlotSeries]) -> np.ndarray:
    xy = np.concatenate([np.empty((0, 2)), *(series.xy.ndarray for series in plot_series)])
    return xy[_is_finite_point(xy)]


def _is_finite_point(xy: np.ndarray) -> np.ndarray:
    return np.isfinite(xy[:, 0]) & np.isfinite(xy[:, 1])  # Much faster than `all(axis=1)`.


def _is_loosely_close(max_errors: np.ndarray, magnitudes: np.ndarray) -> np.ndarray:
    """Return where the expected magnitude is finite, and the error is within its tolerance."""
    tolerances = _LOOSE_RELATIVE_TOLERANCE * magnitudes + ABSOLUTE_TOLERANCE
    return (magnitudes < np.inf) & (max_errors <= tolerances)
