"""The drawing calls that the fake matplotlib supports.

A public method has the name, and the keyword names, of the Axes method that it imitates. It raises
an Exception on any arguments for which the effect in the real matplotlib is not certain.
"""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np

from grader.sandbox.worker.plotting import styles
from grader.sandbox.worker.plotting.styles import (
    is_coordinate,
    is_coordinate_pair,
    validate_keywords,
)

# One property of a format string such as "ro--".
_FORMAT_TOKEN = re.compile(
    rf"(?P<linestyle>{styles.LINE_STYLE_PATTERN})|(?P<marker>{styles.MARKER_PATTERN})"
    rf"|(?P<color>{styles.COLOR_LETTER_PATTERN})|(?P<invalid>.)"
)
_DATA_TYPES = (list, tuple, range, np.ndarray, float, int, np.float64, np.int64)


class FakeAxes:
    """Validates drawing calls, and appends the points that they draw to `lines` and `dots`."""

    def __init__(self) -> None:
        self.lines: list[np.ndarray] = []
        self.dots: list[np.ndarray] = []

    def plot(self, *args: Any, **kwargs: Any) -> None:
        """Record each group of `[x], y, [format]` in `args`."""
        kwargs = validate_keywords(kwargs, styles.PLOT_KEYWORDS)
        pending_args = list(args)
        while pending_args:
            y = convert_data(pending_args.pop(0))
            if pending_args and type(pending_args[0]) is not str:
                x = y
                y = convert_data(pending_args.pop(0))
            else:
                x = np.arange(len(y))
            format_string = ""
            if pending_args and type(pending_args[0]) is str:
                format_string = pending_args.pop(0)
            self._record_columns(x, y, format_string=format_string, kwargs=kwargs)

    def scatter(self, x: Any, y: Any, /, **kwargs: Any) -> None:
        if _is_finite_float(x) and _is_finite_float(y):  # A loop may draw thousands of these.
            points = finite_points = np.array([(x, y)])
        else:
            points = _stack_points(convert_data(x), convert_data(y))
            finite_points = points[np.isfinite(points).all(axis=1)]
        if "c" in kwargs and "color" not in kwargs and type(kwargs["c"]) is not str:
            colors = convert_data(kwargs.pop("c"))
            require_supported(colors.shape == (len(points),) and np.isfinite(colors).all())
        validate_keywords(kwargs, styles.SCATTER_KEYWORDS)
        self.dots.append(finite_points)

    def axhline(self, y: Any = 0, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.INFINITE_LINE_KEYWORDS)
        require_supported(is_coordinate(y))
        self.lines.append(np.array([(0, y), (1, y)], float))

    def axvline(self, x: Any = 0, **kwargs: Any) -> None:
        """Record nothing, like AggRecorder."""
        validate_keywords(kwargs, styles.INFINITE_LINE_KEYWORDS)
        require_supported(is_coordinate(x))

    def axline(self, start: Any, end: Any = None, /, *, slope: Any = None, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.INFINITE_LINE_KEYWORDS)
        require_supported(is_coordinate_pair(start))
        if end is None:
            require_supported(is_coordinate(slope))
            end = (start[0] + 1, start[1] + slope)
        else:
            require_supported(slope is None)
        require_supported(is_coordinate_pair(end) and start[0] != end[0])
        self.lines.append(np.array([start, end], float))

    def annotate(
        self, text: Any, /, xy: Any, xytext: Any = None, arrowprops: Any = None, **kwargs: Any
    ) -> None:
        """Record the arrow as a line, if there is one."""
        _validate_text(text, kwargs)
        text_position = xy if xytext is None else xytext
        require_supported(styles.is_number_pair(xy) and styles.is_number_pair(text_position))
        if arrowprops is not None:
            validate_keywords(arrowprops, styles.ARROW_KEYWORDS)
            self.lines.append(np.array([text_position, xy], float))

    def text(self, x: Any, y: Any, text: Any, /, **kwargs: Any) -> None:
        _validate_text(text, kwargs)
        require_supported(is_coordinate(x) and is_coordinate(y))

    def set_title(self, text: Any, /, **kwargs: Any) -> None:
        _validate_text(text, kwargs)

    set_xlabel = set_ylabel = set_title

    def set_xlim(self, *limits: Any) -> None:
        require_supported(is_coordinate_pair(limits[0] if len(limits) == 1 else limits))

    set_ylim = set_xlim

    def set(self, **properties: Any) -> None:
        for name, value in properties.items():
            getattr(self, f"set_{name}")(value)

    def axis(self, limits: Any, /) -> None:
        require_supported(type(limits) in (list, tuple) and len(limits) == 4)
        require_supported(all(map(is_coordinate, limits)))

    def grid(self, visible: Any = True, /, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.GRID_KEYWORDS)
        require_supported(visible is True)

    def legend(self, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.LEGEND_KEYWORDS)

    def _record_columns(
        self, x: np.ndarray, y: np.ndarray, *, format_string: str, kwargs: dict[str, Any]
    ) -> None:
        """Record each column of `y` against `x`, as a line or as dots."""
        format_properties = _parse_format_string(format_string)
        require_supported(x.shape[1:] in ((), (1,)) and len(x) == len(y))
        require_supported(y.size == len(y) or "label" not in kwargs)
        if len(y) == 0:
            return
        if "linestyle" in kwargs:
            has_line = kwargs["linestyle"] not in styles.INVISIBLE_LINE_STYLES
        else:
            has_line = "linestyle" in format_properties or "marker" not in format_properties
        for column in y.reshape(len(y), -1).T:
            if has_line and len(x) > 1:
                self.lines.append(_stack_points(x, column))
            elif "marker" in format_properties or "marker" in kwargs:
                self.dots.append(_stack_points(x, column))


def require_supported(condition: object) -> None:
    if not condition:
        raise ValueError("the fake matplotlib does not support these arguments")


def _validate_text(text: Any, kwargs: dict[str, Any]) -> None:
    validate_keywords(kwargs, styles.TEXT_KEYWORDS)
    require_supported(type(text) is str)


@lru_cache
def _parse_format_string(format_string: str) -> tuple[str | None, ...]:
    """Return which of "linestyle", "marker" and "color" `format_string` sets.

    Raise ValueError if it has an unsupported character, or sets a property twice.
    """
    properties = tuple(token.lastgroup for token in _FORMAT_TOKEN.finditer(format_string))
    require_supported("invalid" not in properties and len(set(properties)) == len(properties))
    return properties


def convert_data(values: Any) -> np.ndarray:
    """Return `values` as a numeric array of one or two dimensions."""
    require_supported(type(values) in _DATA_TYPES)
    array = np.array(values, copy=None, ndmin=1)
    require_supported(array.dtype.kind in "fi" and array.ndim <= 2 and 0 not in array.shape[1:])
    return array


def _is_finite_float(value: Any) -> bool:
    return type(value) in (float, np.float64) and math.isfinite(value)


def _stack_points(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    require_supported(x.size == y.size)
    points = np.empty((x.size, 2))
    points[:, 0] = x.ravel()
    points[:, 1] = y.ravel()
    return points
