"""Chooses the axis limits of a plot. On a logarithmic axis, a coordinate is log10 of the value."""

from typing import NamedTuple

import numpy as np

from grader.models.answer_key import PlotSpec
from grader.models.call_result import PlotSeries
from grader.reporting.drawing import AXES_SIZE

_MAX_FITTED_MAGNITUDE = 1e150  # A point beyond this is fitted as if it were at it.
# Multiples of the extent of an axis.
_MARGIN = 0.08
_MAX_OVERHANG = 1.0  # How far the limits may extend past the frame or the background.
_MAX_ACTUAL_OVERHANG = 0.5  # How far the learner's series may extend the expected limits.


class Limits(NamedTuple):
    """The corners of a rectangle, each as an array (x, y)."""

    lower: np.ndarray
    upper: np.ndarray

    def contains(self, xy: np.ndarray) -> np.ndarray:
        """Return whether each row of `xy` is inside. A row with a nan is not."""
        is_within = (self.lower <= xy) & (xy <= self.upper)
        is_inside: np.ndarray = is_within[:, 0] & is_within[:, 1]
        return is_inside


class Viewport(NamedTuple):
    """The visible part of a plot's plane."""

    limits: Limits
    is_reversed: np.ndarray  # Whether x increases to the left, and whether y increases downward.
    is_logarithmic: bool  # Of the y axis.
    has_integer_x: bool  # Every point has, as when x is a count.

    def convert_to_pixels(self, xy: np.ndarray) -> np.ndarray:
        fractions = (xy - self.limits.lower) / (self.limits.upper - self.limits.lower)
        is_flipped = self.is_reversed ^ np.array([False, True])
        pixels: np.ndarray = np.where(is_flipped, 1 - fractions, fractions) * AXES_SIZE
        return pixels


def get_coordinates(series: PlotSeries, is_logarithmic: bool) -> np.ndarray:
    """Return the points of `series`. On a logarithmic axis, y is not finite unless positive."""
    xy = series.xy.ndarray.astype(float)
    if is_logarithmic:
        xy[:, 1] = np.log10(xy[:, 1])
    return xy


def compute_viewport(
    plot: PlotSpec,
    actual_series: list[PlotSeries],
    expected_series: list[PlotSeries],
    *,
    has_default_options: bool,
) -> Viewport:
    """Return the viewport of both panels.

    The frame of `plot` is exact for its default options. Any series widens the limits only up to a
    bound, so that a diverging one cannot shrink the rest of the plot to a point.
    """
    actual_xy = _collect_points(actual_series, plot)
    primary_xy = _collect_points(expected_series, plot) if expected_series else actual_xy
    is_reversed = np.zeros(2, dtype=bool)
    background_xy = _collect_points(plot.background_series, plot)
    if plot.axis_limits:
        corners = np.reshape(plot.axis_limits, (2, 2)).T.astype(float)
        is_reversed = corners[0] > corners[1]
        limits = _fit_points(corners)
        if not has_default_options:
            limits = _widen_limits(limits, primary_xy, _MAX_OVERHANG)
    else:
        if len(background_xy):
            bound = _add_margin(_fit_points(background_xy), _MAX_OVERHANG)
            primary_xy = _restrict_points(primary_xy, bound)
        limits = _add_margin(_fit_points(np.r_[background_xy, primary_xy]))
        limits = _widen_limits(limits, actual_xy, _MAX_ACTUAL_OVERHANG)
    if plot.has_equal_aspect:
        limits = _equalize_scales(limits)
    x = np.r_[background_xy[:, 0], primary_xy[:, 0]]
    has_integer_x = len(x) > 0 and not plot.axis_limits and bool((x == x.round()).all())
    return Viewport(limits, is_reversed, plot.is_logarithmic, has_integer_x)


def has_visible_point(plot: PlotSpec, plot_series: list[PlotSeries], viewport: Viewport) -> bool:
    return bool(viewport.limits.contains(_collect_points(plot_series, plot)).any())


def _collect_points(plot_series: list[PlotSeries], plot: PlotSpec) -> np.ndarray:
    """Return the finite points of `plot_series`."""
    arrays = [get_coordinates(series, plot.is_logarithmic) for series in plot_series]
    xy = np.concatenate([np.empty((0, 2)), *arrays])
    finite_xy: np.ndarray = xy[np.isfinite(xy).all(axis=1)]
    return finite_xy.clip(-_MAX_FITTED_MAGNITUDE, _MAX_FITTED_MAGNITUDE)


def _fit_points(xy: np.ndarray) -> Limits:
    """Return the bounding box of `xy`, padded along an axis where it has no extent."""
    if not len(xy):
        return Limits(np.zeros(2), np.ones(2))
    lower, upper = xy.min(axis=0), xy.max(axis=0)
    has_extent = upper - lower > 1e-9 * abs(upper) + 1 / _MAX_FITTED_MAGNITUDE
    padding = np.where(has_extent, 0, 1 + abs(upper) / 10)
    return Limits(lower - padding, upper + padding)


def _add_margin(limits: Limits, multiple: float = _MARGIN) -> Limits:
    margin = multiple * (limits.upper - limits.lower)
    return Limits(limits.lower - margin, limits.upper + margin)


def _restrict_points(xy: np.ndarray, bound: Limits) -> np.ndarray:
    """Return the points inside `bound`, and their neighbors in `xy` moved onto its border.

    The other points would widen the limits around an area where nothing is drawn.
    """
    is_inside = bound.contains(xy)
    is_kept = is_inside.copy()
    is_kept[1:] |= is_inside[:-1]
    is_kept[:-1] |= is_inside[1:]
    bounded_xy: np.ndarray = np.clip(xy[is_kept], bound.lower, bound.upper)
    return bounded_xy


def _widen_limits(limits: Limits, xy: np.ndarray, max_overhang: float) -> Limits:
    """Move each side that a point of `xy` is beyond, by at most `max_overhang` and a margin."""
    bounded_xy = _restrict_points(xy, _add_margin(limits, max_overhang))
    if not len(bounded_xy):
        return limits
    lower = np.minimum(limits.lower, bounded_xy.min(axis=0))
    upper = np.maximum(limits.upper, bounded_xy.max(axis=0))
    padded = _add_margin(Limits(lower, upper), _MARGIN / 2)
    return Limits(
        np.where(lower < limits.lower, padded.lower, lower),
        np.where(upper > limits.upper, padded.upper, upper),
    )


def _equalize_scales(limits: Limits) -> Limits:
    """Widen one axis, so that a unit has the same length in pixels on both."""
    extent = ((limits.upper - limits.lower) / AXES_SIZE).max() * AXES_SIZE
    center = (limits.lower + limits.upper) / 2
    return Limits(center - extent / 2, center + extent / 2)
