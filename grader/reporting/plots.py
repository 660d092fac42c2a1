"""Lays out a plot as panels: the learner's result and the expected one.

They share their axis limits, unless those would hide all of the learner's points.
A panel is a list of shapes and texts at their final positions. html.py renders it as SVG, and
matplotlib_figures.py draws it with matplotlib.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from grader.comparison.values import ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE
from grader.models.answer_key import PlotSpec
from grader.models.call_result import CallError, CallResult, ErrorKind, PlotSeries
from grader.reporting.evidence import describe_error
from grader.reporting.plot_labels import position_labels
from grader.reporting.plot_layout import Panel, arrange_panel, draw_axes, format_label
from grader.reporting.plot_limits import (
    Viewport,
    compute_viewport,
    get_coordinates,
    has_visible_point,
)
from grader.reporting.plot_notes import describe_hidden_points
from grader.reporting.plot_series import (
    ACTUAL_THEME,
    BACKGROUND_THEME,
    EXPECTED_THEME,
    MAX_DRAWN_POINTS,
    Theme,
    draw_series,
)

_MAX_ERROR_CHARACTERS = 140
_MAX_LABEL_COUNT = 200


@np.errstate(all="ignore")
def build_panels(
    plot: PlotSpec,
    call_result: CallResult,
    expected_series: list[PlotSeries],
    options: Mapping[str, float] = {},
    notes: Sequence[str] = (),
) -> list[Panel]:
    """Return a panel for the learner's `call_result`, and one for `expected_series` if they differ.

    A handout has `expected_series` only for the default `options`. `notes` go beneath the
    learner's panel.
    """
    values = {name: options.get(name, option.default) for name, option in plot.options.items()}
    title = plot.title
    for name, value in values.items():
        title = title.replace(f"{{{name}}}", f"{value:g}")
    actual_series = call_result.plot_series
    has_defaults = all(values[name] == option.default for name, option in plot.options.items())
    viewport = compute_viewport(
        plot, actual_series, expected_series, has_default_options=has_defaults
    )
    builder = actual_builder = _PanelBuilder(plot, title, viewport)
    if not has_visible_point(plot, actual_series, viewport):
        own_viewport = compute_viewport(plot, actual_series, [], has_default_options=has_defaults)
        if has_visible_point(plot, actual_series, own_viewport):
            actual_builder = _PanelBuilder(plot, title, own_viewport)
            notes = ["These axes have other limits than the expected plot's.", *notes]

    if call_result.error:
        message = _describe_error(call_result.error)
        panels = [builder.build_panel("Yours", actual_series, ACTUAL_THEME, [message, *notes])]
    else:
        is_equal = bool(expected_series) and are_series_equal(actual_series, expected_series)
        heading = "Yours, the same as expected" if is_equal else "Yours"
        notes = [*describe_hidden_points(plot, actual_series, actual_builder.viewport), *notes]
        panels = [actual_builder.build_panel(heading, actual_series, ACTUAL_THEME, notes)]
        if is_equal:
            return panels
    if expected_series:
        notes = describe_hidden_points(plot, expected_series, viewport)
        panels.append(builder.build_panel("Expected", expected_series, EXPECTED_THEME, notes))
    return panels


@np.errstate(all="ignore")
def build_figure_panel(
    plot: PlotSpec, plot_series: list[PlotSeries], *, heading: str, notes: list[str]
) -> Panel:
    """Return the panel of a figure that has no expected counterpart."""
    viewport = compute_viewport(plot, plot_series, [], has_default_options=True)
    notes = [*describe_hidden_points(plot, plot_series, viewport), *notes]
    builder = _PanelBuilder(plot, plot.title, viewport)
    return builder.build_panel(heading, plot_series, ACTUAL_THEME, notes)


@np.errstate(all="ignore")
def are_series_equal(actual_series: list[PlotSeries], expected_series: list[PlotSeries]) -> bool:
    """Return whether the series have the same styles, labels and points, but for rounding."""
    if len(actual_series) != len(expected_series):
        return False
    for actual, expected in zip(actual_series, expected_series, strict=True):
        if (actual.style, actual.label) != (expected.style, expected.label):
            return False
        if actual.xy.shape != expected.xy.shape:
            return False
        actual_xy, expected_xy = actual.xy.ndarray, expected.xy.ndarray
        # A plot of tiny values magnifies them, so it gets a smaller absolute tolerance.
        scales = np.fmin(1, np.fmax.reduce(abs(expected_xy), axis=0, initial=0))
        tolerances = ABSOLUTE_TOLERANCE * np.where(scales > 0, scales, 1)
        if not np.allclose(actual_xy, expected_xy, RELATIVE_TOLERANCE, tolerances, equal_nan=True):
            return False
    return True


def _describe_error(error: CallError) -> str:
    if error.kind == ErrorKind.EXCEPTION and not error.frames:  # The plot's own code raised it.
        return "Your result cannot be drawn. It may have the wrong shape or type."
    message = f"Your code {describe_error(error)}"
    if len(message) > _MAX_ERROR_CHARACTERS:
        return message[: _MAX_ERROR_CHARACTERS - 1] + "…"
    return message


class _PanelBuilder:
    """Holds what the panels of one plot share: the title, the axes and the background."""

    def __init__(self, plot: PlotSpec, title: str, viewport: Viewport) -> None:
        self._plot = plot
        self._title = title
        self.viewport = viewport
        self._axes_shapes, self._axes_texts = draw_axes(viewport, plot.axis_labels)
        self._background = draw_series(plot.background_series, BACKGROUND_THEME, viewport)

    def build_panel(
        self, heading: str, plot_series: list[PlotSeries], theme: Theme, notes: list[str]
    ) -> Panel:
        drawn_series = self._background + draw_series(plot_series, theme, self.viewport)
        # A cross marks a target, which the series that reach it must not hide.
        ordered_series = sorted(drawn_series, key=lambda series: series.pen.style == "cross")
        shapes = [shape for series in ordered_series for shape in series.shapes]
        labels = self._find_visible_labels(self._plot.background_series + plot_series)
        label_texts, leaders = position_labels(labels[:_MAX_LABEL_COUNT], shapes)
        if any(series.is_truncated for series in drawn_series):
            notes = [*notes, f"Only the first {MAX_DRAWN_POINTS:,} visible points are drawn."]
        if len(labels) > _MAX_LABEL_COUNT:
            notes = [*notes, f"Only the first {_MAX_LABEL_COUNT} labels are drawn."]

        x_label, y_label = self._plot.axis_labels
        full_heading = ": ".join(filter(None, [heading, self._title]))
        sentences = [f"{full_heading}.", f"A plot of {y_label} against {x_label}."]
        captions = [format_label(series.label) for series in plot_series if series.label]
        if captions:
            sentences.append(f"Labels: {'; '.join(captions[:_MAX_LABEL_COUNT])}.")
        return arrange_panel(
            heading=heading,
            title=self._title,
            notes=notes,
            description=" ".join(sentences + notes),
            drawn_series=drawn_series,
            shapes=[*self._axes_shapes, *leaders, *shapes],
            texts=self._axes_texts + label_texts,
        )

    def _find_visible_labels(self, plot_series: list[PlotSeries]) -> list[tuple[np.ndarray, str]]:
        """Return the position, in pixels, and the text of each label inside the axis limits."""
        labels = []
        for series in plot_series:
            if series.style == "label":
                xy = get_coordinates(series, self.viewport.is_logarithmic)[:1]
                if self.viewport.limits.contains(xy).any():
                    labels.append(
                        (self.viewport.convert_to_pixels(xy)[0], format_label(series.label))
                    )
        return labels
