"""Collects the figures that a script draws through the fake matplotlib, so they can be shown."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grader.models.call_result import PlotSeries, SeriesStyle
from grader.models.script_result import MAX_FIGURE_COUNT, MAX_SERIES_COUNT, Figure
from grader.models.values import Array
from grader.sandbox.worker.environment import truncate_text
from grader.sandbox.worker.plotting import styles
from grader.sandbox.worker.plotting.fake import FakeMatplotlib

_MAX_TEXT_CHARACTERS = 200
_TEXT_FIELD_BY_PROPERTY = {"title": "title", "xlabel": "x_label", "ylabel": "y_label"}
_LIMITS_FIELD_BY_PROPERTY = {"xlim": "x_limits", "ylim": "y_limits"}
# A figure is still faithful without the effect of these calls.
_IGNORED_CALLS = {
    *"gca gcf sca get_figure get_cmap get_xlim get_ylim".split(),
    *"grid legend tight_layout draw ion pause savefig".split(),
    *styles.COLORMAP_NAMES,
}


class FigureCollector:
    """Observes each call that `fake` handles from now on."""

    def __init__(self, fake: FakeMatplotlib) -> None:
        self._fake = fake
        self._figures = [Figure()]
        self._is_figure_created = False  # The current one was created by a call, not implicitly.
        fake.start_recording()
        for path, handler in fake.handlers_by_path.items():
            call_name = path.rpartition(".")[2].removeprefix("set_")
            fake.handlers_by_path[path] = partial(self._observe_call, call_name, handler)

    def get_figures(self) -> list[Figure]:
        """Return the first figures that are not empty."""
        figures = [figure for figure in self._figures if figure.series or not figure.is_complete]
        return figures[:MAX_FIGURE_COUNT]

    def _observe_call(
        self, call_name: str, handler: Callable[..., Any], /, *args: Any, **kwargs: Any
    ) -> Any:
        """Return the result of `handler`, after applying the call to the current figure."""
        lines, dots = self._fake.get_recorded_points()
        line_count = len(lines)
        dot_count = len(dots)
        result = handler(*args, **kwargs)
        if call_name in ("plot", "scatter"):
            self._add_series(lines[line_count:], dots[dot_count:], args, kwargs)
        elif call_name in ("figure", "subplots", "show", "close"):
            self._start_figure(is_created=call_name in ("figure", "subplots"))
        elif call_name == "set":
            for name, value in kwargs.items():
                self._set_property(name, value)
        elif call_name == "axis" and not isinstance(args[0], str):
            self._set_property("xlim", args[0][:2])
            self._set_property("ylim", args[0][2:])
        elif call_name not in _IGNORED_CALLS:
            self._set_property(call_name, args[0] if len(args) == 1 else args)
        return result

    def _start_figure(self, is_created: bool) -> None:
        # The fake has one axes, so it cannot tell which of two new figures a later call draws on.
        is_ambiguous = is_created and self._is_figure_created and not self._figures[-1].series
        self._figures.append(Figure(is_complete=not is_ambiguous))
        self._is_figure_created = is_created

    def _set_property(self, name: str, value: Any) -> None:
        figure = self._figures[-1]
        if name in _TEXT_FIELD_BY_PROPERTY:
            text = truncate_text(value, _MAX_TEXT_CHARACTERS)
            setattr(figure, _TEXT_FIELD_BY_PROPERTY[name], text)
        elif name in _LIMITS_FIELD_BY_PROPERTY:
            setattr(figure, _LIMITS_FIELD_BY_PROPERTY[name], tuple(map(float, value)))
        else:
            figure.is_complete = False

    def _add_series(
        self,
        lines: list[np.ndarray],
        dots: list[np.ndarray],
        args: tuple[Any, ...],
        kwargs: dict[str, Any],
    ) -> None:
        """Add what one call with `args` and `kwargs` drew to the current figure."""
        figure = self._figures[-1]
        format_text = "".join(argument for argument in args if isinstance(argument, str))
        figure.has_styles |= bool(format_text or kwargs.keys() - {"x", "y", "label"})
        marker_text = re.sub(styles.LINE_STYLE_PATTERN, "", format_text)
        if "marker" in kwargs or re.search(styles.MARKER_PATTERN, marker_text):
            dots = dots + lines
        label = truncate_text(kwargs.get("label") or "", _MAX_TEXT_CHARACTERS)
        point_sets: dict[SeriesStyle, list[np.ndarray]] = {"line": lines, "dots": dots}
        for style, arrays in point_sets.items():
            figure.series += [PlotSeries(Array.from_numpy(xy), style, label) for xy in arrays]
        if len(figure.series) > MAX_SERIES_COUNT:
            figure.series = []
            figure.is_complete = False
