"""Arranges one panel: the title above the axes, and the legend and the notes beneath them."""

from typing import Literal, NamedTuple

import numpy as np

from grader.escaping import escape_control_characters
from grader.reporting.drawing import (
    AXES_HEIGHT,
    AXES_LEFT,
    AXES_WIDTH,
    FONT_SIZE,
    PANEL_WIDTH,
    Line,
    Shape,
    Text,
    measure_text,
    wrap_text,
)
from grader.reporting.plot_limits import Viewport
from grader.reporting.plot_series import DrawnSeries, draw_legend_sample, draw_start_marker
from grader.reporting.plot_ticks import compute_ticks

_MAX_LABEL_CHARACTERS = 60
_MAX_LEGEND_ENTRIES = 12
_AXES_COLOR = "#555555"
_NOTE_COLOR = "#444444"
# In pixels.
_LINE_HEIGHT = 16
_TICK_LENGTH = 3
_MARGIN = 8
_TEXT_LEFT = _MARGIN - AXES_LEFT
_TEXT_WIDTH = PANEL_WIDTH - 2 * _MARGIN
_SAMPLE_WIDTH = 24  # Of a legend entry's sample.
_SAMPLE_GAP = 5
_ENTRY_GAP = 14


class Panel(NamedTuple):
    """One set of axes and all that surrounds it, ready for a renderer."""

    heading: str  # Whose result it shows.
    title: str
    notes: list[str]
    description: str  # For a reader who cannot see the image.
    shapes: list[Shape]  # In drawing order.
    texts: list[Text]
    axes_top: int  # The distance from the top of the panel to the origin of its coordinates.
    height: int


def format_label(label: str) -> str:
    """Return a label that is safe and short enough to draw. Learner code can choose its text."""
    label = escape_control_characters(label)
    if len(label) > _MAX_LABEL_CHARACTERS:
        return label[: _MAX_LABEL_CHARACTERS - 1] + "…"
    return label


def draw_axes(viewport: Viewport, axis_labels: tuple[str, str]) -> tuple[list[Shape], list[Text]]:
    """Return the border of the axes, with the ticks and the axis labels."""
    gap = (np.nan, np.nan)
    points = [(0.0, 0.0), (AXES_WIDTH, 0), (AXES_WIDTH, AXES_HEIGHT), (0, AXES_HEIGHT), (0, 0)]
    texts = []
    for x, label in compute_ticks(viewport, axis=0):
        points += [gap, (x, AXES_HEIGHT), (x, AXES_HEIGHT + _TICK_LENGTH)]
        max_x = PANEL_WIDTH - AXES_LEFT - measure_text(label) / 2
        texts.append(Text(min(x, max_x), AXES_HEIGHT + _LINE_HEIGHT, label))
    for y, label in compute_ticks(viewport, axis=1):
        points += [gap, (0, y), (-_TICK_LENGTH, y)]
        texts.append(_fit_text(-5, y + 4, label, "end", max_width=AXES_LEFT - 6))

    x_label, y_label = axis_labels
    x_label_y = AXES_HEIGHT + 2 * _LINE_HEIGHT
    texts.append(_fit_text(AXES_WIDTH / 2, x_label_y, x_label, "middle", max_width=AXES_WIDTH))
    arrow = "↓" if viewport.is_reversed[1] else "↑"
    scale = " (log scale)" if viewport.is_logarithmic else ""
    texts.append(_fit_text(-28, -9, f"{arrow} {y_label}{scale}", "start", AXES_WIDTH + 36))
    return [Line(np.array(points), _AXES_COLOR, width=1)], texts


def arrange_panel(
    *,
    heading: str,
    title: str,
    notes: list[str],
    description: str,
    drawn_series: list[DrawnSeries],
    shapes: list[Shape],
    texts: list[Text],
) -> Panel:
    """Return a panel of `shapes` and `texts`, with the legend of `drawn_series`."""
    title_lines = wrap_text(title, _TEXT_WIDTH)
    axes_top = _LINE_HEIGHT * (len(title_lines) + 2) + 2 * _MARGIN
    heading_y = _LINE_HEIGHT + 2 - axes_top
    texts = [*texts, Text(_TEXT_LEFT, heading_y, heading, "start", FONT_SIZE + 1, is_bold=True)]
    for line_number, line in enumerate(title_lines, start=1):
        texts.append(Text(_TEXT_LEFT, heading_y + _LINE_HEIGHT * line_number, line, "start"))

    legend_shapes, legend_texts = _draw_legend(drawn_series, AXES_HEIGHT + 3 * _LINE_HEIGHT + 2)
    texts += legend_texts
    y = max([AXES_HEIGHT + 2 * _LINE_HEIGHT, *(round(text.y) for text in legend_texts)]) + 2
    for note in notes:
        for line in wrap_text(note, _TEXT_WIDTH):
            y += _LINE_HEIGHT
            texts.append(Text(_TEXT_LEFT, y, line, "start", color=_NOTE_COLOR))
    height = axes_top + y + _MARGIN + 4
    return Panel(
        heading, title, notes, description, shapes + legend_shapes, texts, axes_top, height
    )


def _fit_text(
    x: float, y: float, content: str, anchor: Literal["start", "middle", "end"], max_width: float
) -> Text:
    """Return a Text whose font is reduced if it would otherwise exceed `max_width`."""
    scale = max_width / max(measure_text(content), max_width)
    return Text(x, y, content, anchor, round(FONT_SIZE * scale, 1))


def _draw_legend(drawn_series: list[DrawnSeries], first_y: float) -> tuple[list[Shape], list[Text]]:
    """Return the legend, whose entries flow in rows from the baseline `first_y`."""
    shapes: list[Shape] = []
    texts = []
    x, y = float(_TEXT_LEFT), first_y
    for label, samples in _list_legend_entries(drawn_series):
        text_offset = _SAMPLE_WIDTH + _SAMPLE_GAP
        width = text_offset + measure_text(label)
        if x > _TEXT_LEFT and x + width > _TEXT_LEFT + _TEXT_WIDTH:
            x, y = _TEXT_LEFT, y + _LINE_HEIGHT
        shapes += [shape._replace(xy=shape.xy + np.array([x, y - 4])) for shape in samples]
        for index, line in enumerate(wrap_text(label, _TEXT_WIDTH - text_offset)):
            y += _LINE_HEIGHT if index else 0
            texts.append(Text(x + text_offset, y, line, "start"))
        x += width + _ENTRY_GAP
    return shapes, texts


def _list_legend_entries(drawn_series: list[DrawnSeries]) -> list[tuple[str, list[Shape]]]:
    """Return each distinct label, with a sample at the origin of the series that have it."""
    samples_by_label: dict[str, list[Shape]] = {}
    for label, pen in dict.fromkeys((series.label, series.pen) for series in drawn_series):
        if label:
            samples = samples_by_label.setdefault(format_label(label), [])
            samples += draw_legend_sample(pen, left=0, right=_SAMPLE_WIDTH, y=0)
    entries = list(samples_by_label.items())
    if len(entries) > _MAX_LEGEND_ENTRIES:
        entries[_MAX_LEGEND_ENTRIES:] = [(f"and {len(entries) - _MAX_LEGEND_ENTRIES} more", [])]
    if colors := [series.pen.color for series in drawn_series if series.has_start_marker]:
        entries.append(("start", draw_start_marker(np.array([[_SAMPLE_WIDTH / 2, 0]]), colors[0])))
    return entries
