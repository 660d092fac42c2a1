"""Builds PlotSeries. Course authors import `flat` and `mark`, by those names, from `authoring`."""

from typing import Any

import numpy as np

from grader.models.call_result import PlotSeries, SeriesStyle
from grader.models.values import Array

_LINE_BREAK = np.full((1, 2), np.nan)


def flat(values: Any) -> np.ndarray:
    """Return `values`, which may be any accepted form of a vector, as a 1-D array of floats."""
    if isinstance(values, list | tuple) and any(np.ndim(item) for item in values):
        return np.concatenate([flat(item) for item in values])
    return np.asarray(np.real(values), dtype=float).ravel()


def mark(style: SeriesStyle, x: Any, y: Any, text: str = "") -> PlotSeries:
    """Return a series with the coordinates `x` and `y`. A nan in them breaks a line.

    `style` is "line", "guide" (a gray line), "path" (a line with dots, whose start and direction
    are marked), "dots", "cross" (a black ×, drawn on top), "area", "arrow" or "label". `text` goes
    in the legend, or for a label on the chart.
    """
    return PlotSeries(Array.from_numpy(np.column_stack([flat(x), flat(y)])), style, text)


def merge_series(lines: list[np.ndarray], dots: list[np.ndarray]) -> list[PlotSeries]:
    """Return at most two series: all `lines`, separated by rows of nan, and all `dots`."""
    merged_series = []
    if lines:
        segments = [segment for line in lines for segment in (_LINE_BREAK, line)]
        merged_series.append(PlotSeries(Array.from_numpy(np.concatenate(segments[1:])), "line"))
    if dots:
        merged_series.append(PlotSeries(Array.from_numpy(np.concatenate(dots)), "dots"))
    return merged_series
