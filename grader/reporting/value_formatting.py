"""Formats arguments and plots as short text for a learner."""

import numpy as np

from grader.comparison.plots import split_segments
from grader.models.answer_key import ExpectedPlot
from grader.models.call_result import PlotSeries
from grader.models.tables import Table, format_table
from grader.models.value_text import MAX_ROWS, format_outer_rows
from grader.models.values import (
    Argument,
    Array,
    count_elements,
    decode_argument,
    format_argument_literal,
    requires_pandas,
)

MAX_DISPLAYED_ELEMENTS = 40  # A larger argument is shown as its shape.
_MAX_SEGMENTS = 3
_MAX_TABLE_LITERAL_CHARACTERS = 600


def format_argument(argument: Argument) -> str:
    """Format a test case's `argument` in full, or as its shape if it is large."""
    if isinstance(argument, Table):
        if count_elements(argument) <= MAX_DISPLAYED_ELEMENTS:
            return format_table(argument, max_cell_count=argument.row_count)
        return format_table(argument)
    if requires_pandas(argument):  # A collection that has a table.
        literal = format_argument_literal(argument)
        is_long = len(literal) > _MAX_TABLE_LITERAL_CHARACTERS
        return f"{literal[:_MAX_TABLE_LITERAL_CHARACTERS]} ..." if is_long else literal
    if not isinstance(argument, Array | list):
        return format_argument_literal(argument)
    if count_elements(argument) > MAX_DISPLAYED_ELEMENTS:
        shape = argument.shape if isinstance(argument, Array) else (len(argument),)
        noun = "elements" if len(shape) == 1 else "array"
        return f"<{' by '.join(map(str, shape))} {noun}>"
    if isinstance(argument, list):
        return f"[{', '.join(map(format_argument, argument))}]"
    return repr(decode_argument(argument).tolist())


def format_plot_series(plot_series: list[PlotSeries]) -> str:
    """Format the coordinates of the first segments that a call drew."""
    segments = split_segments(plot_series)
    texts = [_format_coordinates(segment) for segment in segments[:_MAX_SEGMENTS]]
    if len(segments) > _MAX_SEGMENTS:
        texts.append(f"and {len(segments) - _MAX_SEGMENTS} more")
    return "; ".join(texts) or "nothing"


def format_expected_plot(plot: ExpectedPlot) -> str:
    """Describe the curve, points and lines that a call must draw."""
    phrases = []
    if plot.curve:
        min_x, max_x = plot.curve.span
        phrases.append(f"the curve from {min_x:g} to {max_x:g}")
    if plot.points:
        phrases.append(f"the points {_format_coordinates(plot.points.ndarray)}")
    if plot.lines:
        coefficients = _format_coordinates(plot.lines.ndarray)
        phrases.append(f"the lines with (intercept, slope) {coefficients}")
    return " and ".join(phrases)


def _format_coordinates(xy: np.ndarray) -> str:
    return " ".join(format_outer_rows(xy, lambda row: f"({row[0]:.6g}, {row[1]:.6g})", MAX_ROWS))
