"""The sentences beneath a plot's axes: what is not visible, and whose code drew it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grader.models.answer_key import PlotSpec
from grader.models.call_result import PlotSeries
from grader.phrases import join_phrases
from grader.reporting.plot_limits import Viewport, get_coordinates, has_visible_point
from grader.reporting.plot_ticks import format_number

_MAX_NAMED_AXIS_CHARACTERS = 12  # With a longer axis label, a point is written as "(1, 2)".


class _Excursion(NamedTuple):
    """The part of a series that is outside the axis limits."""

    farthest_point: np.ndarray
    max_distance: float  # From the center, as a multiple of the extent of an axis.
    is_initial: bool  # The series starts at `farthest_point`, and ends inside.
    path_end: np.ndarray | None  # The last point of a path that starts inside and ends outside.


def describe_faulty_functions(
    incorrect_names: Sequence[str], missing_names: Sequence[str], *, has_error: bool
) -> list[str]:
    """Return which of the learner's functions behind a plot are incorrect or not written."""
    notes = []
    if incorrect_names:
        opening = "The plot calls" if has_error else "Drawn with"
        notes.append(f"{opening} your {_format_relative_clause(incorrect_names)} incorrect.")
    if missing_names:
        notes.append(f"Your code uses {_format_relative_clause(missing_names)} not written yet.")
    return notes


def describe_hidden_points(
    plot: PlotSpec, plot_series: list[PlotSeries], viewport: Viewport
) -> list[str]:
    """Return a sentence for each reason why some points of `plot_series` are not visible."""
    plot_series = [series for series in plot_series if series.style != "guide"]
    if not any(len(series.xy.ndarray) for series in plot_series):
        return ["There are no points to draw."]
    notes = _describe_outside_points(plot, plot_series, viewport)
    if any(map(_has_non_finite_value, plot_series)):
        notes.append("Some values are inf or nan, and cannot be drawn.")
    if plot.is_logarithmic and any((series.xy.ndarray[:, 1] <= 0).any() for series in plot_series):
        notes.append("Some values are 0 or less, which a logarithmic axis cannot show.")
    return notes


def _format_relative_clause(names: Sequence[str]) -> str:
    verb = "is" if len(names) == 1 else "are"
    return f"{join_phrases(names)}, which {verb}"


def _has_non_finite_value(series: PlotSeries) -> bool:
    """Return whether `series` has an inf, or a nan that is not just a break in a line."""
    xy = series.xy.ndarray
    is_nan = np.isnan(xy)
    if np.isinf(xy).any() or (is_nan[:, 1] & ~is_nan[:, 0]).any():
        return True
    if series.style in ("line", "area"):
        return bool(len(xy) and is_nan.any(axis=1).all())
    return bool(is_nan[-1:].any())


def _describe_outside_points(
    plot: PlotSpec, plot_series: list[PlotSeries], viewport: Viewport
) -> list[str]:
    """Return where the series that leave the axis limits go, in at most one sentence."""
    excursions = [
        excursion for series in plot_series if (excursion := _find_excursion(series, viewport))
    ]
    if not excursions:
        return []
    farthest = max(excursions, key=lambda excursion: excursion.max_distance)
    point = _format_point(farthest.farthest_point, plot)
    if not has_visible_point(plot, plot_series, viewport):
        return [f"Every point is outside the plot, as far as {point}."]
    if all(excursion.is_initial for excursion in excursions):
        return [f"The start, at {point}, is outside the plot."]
    if len(excursions) == 1 and farthest.path_end is not None:
        return [f"The path leaves the plot, and ends at {_format_point(farthest.path_end, plot)}."]
    return [f"The result leaves the plot, and reaches {point}."]


def _find_excursion(series: PlotSeries, viewport: Viewport) -> _Excursion | None:
    """Return None if every finite point of `series` is inside the axis limits."""
    xy = series.xy.ndarray
    coordinates = get_coordinates(series, viewport.is_logarithmic)
    is_finite = np.isfinite(coordinates).all(axis=1)
    is_inside = viewport.limits.contains(coordinates)
    is_outside = is_finite & ~is_inside
    if not is_outside.any():
        return None
    lower, upper = viewport.limits
    distances = (abs(coordinates - (lower + upper) / 2) / (upper - lower)).max(axis=1)
    index = np.where(is_outside, distances, 0).argmax()
    is_continuous = series.style in ("line", "path") and len(xy) > 2 and is_finite.all()
    return _Excursion(
        farthest_point=xy[index],
        max_distance=distances[index],
        is_initial=bool(is_continuous and index == 0 and is_inside[-1]),
        path_end=xy[-1] if series.style == "path" and is_inside[0] and is_outside[-1] else None,
    )


def _format_point(point: np.ndarray, plot: PlotSpec) -> str:
    x, y = map(format_number, point.tolist())
    x_label, y_label = plot.axis_labels
    if all(
        label and "=" not in label and len(label) <= _MAX_NAMED_AXIS_CHARACTERS
        for label in plot.axis_labels
    ):
        return f"{x_label} = {x}, {y_label} = {y}"
    return f"({x},\xa0{y})"
