"""The fake matplotlib of a worker that has no real one to fall back to, as in a browser.

A fallback then leaves a function unjudged. So this fake knows more calls than are worth knowing
for speed alone, and raises the errors that matplotlib is certain to raise for common mistakes.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from grader.sandbox.worker.plotting import styles
from grader.sandbox.worker.plotting.fake import (
    AXES_PATH,
    OPAQUE_PATH,
    PYPLOT_PATH,
    CertainPlotError,
    FakeMatplotlib,
    MatplotlibProxy,
)
from grader.sandbox.worker.plotting.fake_axes import FakeAxes, convert_data, require_supported
from grader.sandbox.worker.plotting.styles import is_coordinate_pair, validate_keywords

_FIGURE_PATH = f"{AXES_PATH}.figure"
_AXES_TRANSFORM_PATH = f"{AXES_PATH}.transAxes"
_SCATTER_PATH = "<scatter>"
_MARGIN = 0.05  # Around the data, as a fraction of its range.
# Beginners confuse the names in pyplot with those on an Axes.
_PROPERTIES = ("xlabel", "ylabel", "xlim", "ylim")
_MISSING_AXES_NAMES = (*_PROPERTIES, "show")
_MISSING_PYPLOT_NAMES = tuple(f"set_{name}" for name in (*_PROPERTIES, "title"))


class StandaloneAxes(FakeAxes):
    """Adds calls to FakeAxes, and rejects data of different lengths as matplotlib does."""

    def __init__(self) -> None:
        super().__init__()
        self.line_count = 0  # How many Line2D objects matplotlib would have created.
        self.limits_by_axis: dict[int, tuple[float, float]] = {}  # Those that were set. 0 is x.

    def scatter(self, x: Any, y: Any, /, **kwargs: Any) -> None:
        if convert_data(x).size != convert_data(y).size:
            raise CertainPlotError(ValueError("x and y must be the same size"))
        super().scatter(x, y, **kwargs)

    def fill_between(self, x: Any, y1: Any, y2: Any = 0, **kwargs: Any) -> None:
        """Record nothing, like AggRecorder."""
        validate_keywords(kwargs, styles.INFINITE_LINE_KEYWORDS)
        _broadcast_vectors(x, y1, y2)
        require_supported(np.ndim(x) == 1 and len(x) > 1)

    def vlines(self, x: Any, ymin: Any, ymax: Any, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.LINE_COLLECTION_KEYWORDS)
        for position, start, end in _broadcast_vectors(x, ymin, ymax):
            self.lines.append(np.array([(position, start), (position, end)]))

    def hlines(self, y: Any, xmin: Any, xmax: Any, **kwargs: Any) -> None:
        validate_keywords(kwargs, styles.LINE_COLLECTION_KEYWORDS)
        for position, start, end in _broadcast_vectors(y, xmin, xmax):
            self.lines.append(np.array([(start, position), (end, position)]))

    def annotate(self, text: Any, /, *args: Any, **kwargs: Any) -> None:
        """Like AggRecorder, record no arrow whose text is not in data coordinates."""
        is_offset = kwargs.get("textcoords") == "offset points" and "xytext" in kwargs
        if is_offset:
            del kwargs["textcoords"]
        line_count = len(self.lines)
        super().annotate(text, *args, **kwargs)
        if is_offset:
            del self.lines[line_count:]

    def text(self, x: Any, y: Any, text: Any, /, **kwargs: Any) -> None:
        if _has_path(kwargs.get("transform"), _AXES_TRANSFORM_PATH):
            del kwargs["transform"]
        super().text(x, y, text, **kwargs)

    def set_xlim(self, *limits: Any) -> None:
        self._set_limits(0, limits)

    def set_ylim(self, *limits: Any) -> None:
        self._set_limits(1, limits)

    def axis(self, limits: Any, /) -> None:
        if type(limits) is not str:
            super().axis(limits)
            self.limits_by_axis = {0: (limits[0], limits[1]), 1: (limits[2], limits[3])}
        else:
            require_supported(limits in ("auto", "equal", "on", "off"))

    def get_xlim(self) -> tuple[float, float]:
        return self._compute_limits(0)

    def get_ylim(self) -> tuple[float, float]:
        return self._compute_limits(1)

    def set_xticks(self, positions: Any, /) -> None:
        require_supported(np.ndim(positions) == 1)
        _broadcast_vectors(positions)

    set_yticks = set_xticks

    def set_aspect(self, aspect: Any, /) -> None:
        require_supported(aspect in ("auto", "equal"))

    def set_facecolor(self, color: Any, /) -> None:
        validate_keywords({"color": color}, styles.GRID_KEYWORDS)

    def _set_limits(self, axis_index: int, args: tuple[Any, ...]) -> None:
        limits = args[0] if len(args) == 1 else args
        require_supported(is_coordinate_pair(limits))
        self.limits_by_axis[axis_index] = (limits[0], limits[1])

    def _compute_limits(self, axis_index: int) -> tuple[float, float]:
        """Return the limits that were set, or else the range of the data with its margins."""
        if axis_index in self.limits_by_axis:
            lower, upper = self.limits_by_axis[axis_index]
            return np.float64(lower), np.float64(upper)
        if not self.lines and not self.dots:
            return np.float64(0), np.float64(1)
        values = np.concatenate(self.lines + self.dots)[:, axis_index]
        values = values[np.isfinite(values)]
        extent = np.ptp(values) or abs(values[0]) or 1
        return values.min() - _MARGIN * extent, values.max() + _MARGIN * extent

    def _record_columns(
        self, x: np.ndarray, y: np.ndarray, *, format_string: str, kwargs: dict[str, Any]
    ) -> None:
        if len(x) != len(y):
            shapes = f"{x.shape} and {y.shape}"
            message = f"x and y must have same first dimension, but have shapes {shapes}"
            raise CertainPlotError(ValueError(message))
        super()._record_columns(x, y, format_string=format_string, kwargs=kwargs)
        self.line_count += y.shape[1] if y.ndim == 2 else 1


class ShadeArray:
    """The colors that a fake colormap returns for an array. Only single ones can be used."""

    def __init__(self, fake: FakeMatplotlib, length: int) -> None:
        self._fake = fake
        self._shades = [styles.Shade()] * length

    def __len__(self) -> int:
        return len(self._shades)

    def __iter__(self) -> Iterator[styles.Shade]:
        return iter(self._shades)

    def __getitem__(self, index: Any) -> styles.Shade:
        if not isinstance(index, int | np.integer):
            self._fake.request_fallback()
        return self._shades[operator.index(index)]


class StandaloneMatplotlib(FakeMatplotlib):
    _axes: StandaloneAxes

    def __init__(self) -> None:
        super().__init__(StandaloneAxes())

    def start_recording(self) -> MatplotlibProxy:
        self._axes.limits_by_axis = {}
        return super().start_recording()

    def is_supported_path(self, path: str) -> bool:
        """Raise AttributeError if matplotlib is certain to lack `path`."""
        owner_path, _, name = path.rpartition(".")
        if owner_path == AXES_PATH and name in _MISSING_AXES_NAMES:
            raise AttributeError(f"'Axes' object has no attribute '{name}'")
        if owner_path == PYPLOT_PATH and name in _MISSING_PYPLOT_NAMES:
            raise AttributeError(f"module '{PYPLOT_PATH}' has no attribute '{name}'")
        return path in (_FIGURE_PATH, _AXES_TRANSFORM_PATH) or super().is_supported_path(path)

    def _build_handlers(self) -> dict[str, Callable[..., Any]]:
        handlers = super()._build_handlers()
        axes = self._axes
        for owner_path in (AXES_PATH, PYPLOT_PATH):
            handlers[f"{owner_path}.plot"] = self._handle_plot
            handlers[f"{owner_path}.scatter"] = self._handle_scatter
            for name in ("fill_between", "vlines", "hlines"):
                handlers[f"{owner_path}.{name}"] = getattr(axes, name)
        for name in "get_xlim get_ylim set_xticks set_yticks set_aspect set_facecolor".split():
            handlers[f"{AXES_PATH}.{name}"] = getattr(axes, name)
        for name in ("xticks", "yticks"):
            handlers[f"{PYPLOT_PATH}.{name}"] = axes.set_xticks
        # AggRecorder disables these, whatever their arguments.
        for name in ("pause", "draw", "ion", "savefig"):
            handlers[f"{PYPLOT_PATH}.{name}"] = lambda *args, **kwargs: None
        for name in ("show", "savefig", "tight_layout"):
            handlers[f"{_FIGURE_PATH}.{name}"] = lambda *args, **kwargs: None
        for name in styles.COLORMAP_NAMES:
            handlers[f"{PYPLOT_PATH}.cm.{name}"] = self._handle_colormap
        return handlers | {
            f"{AXES_PATH}.title": _reject_title_call,
            f"{AXES_PATH}.get_figure": lambda: MatplotlibProxy(self, _FIGURE_PATH),
            f"{PYPLOT_PATH}.gcf": lambda: MatplotlibProxy(self, _FIGURE_PATH),
            f"{PYPLOT_PATH}.sca": lambda ax, /: require_supported(_has_path(ax, AXES_PATH)),
            f"{PYPLOT_PATH}.get_cmap": self._handle_get_cmap,
            f"{PYPLOT_PATH}.colorbar": _handle_colorbar,
            f"{_FIGURE_PATH}.colorbar": _handle_colorbar,
        }

    def _handle_subplots(self, **kwargs: Any) -> tuple[MatplotlibProxy, MatplotlibProxy]:
        _, axes_proxy = super()._handle_subplots(**kwargs)
        return MatplotlibProxy(self, _FIGURE_PATH), axes_proxy

    def _handle_plot(self, *args: Any, **kwargs: Any) -> list[MatplotlibProxy]:
        """Return a list with an object for each line, as for `(line,) = ax.plot(x, y)`."""
        self._axes.line_count = 0
        self._axes.plot(*args, **kwargs)
        return [MatplotlibProxy(self, OPAQUE_PATH) for _ in range(self._axes.line_count)]

    def _handle_scatter(self, x: Any, y: Any, **kwargs: Any) -> MatplotlibProxy:
        self._axes.scatter(x, y, **kwargs)
        return MatplotlibProxy(self, _SCATTER_PATH)

    def _handle_get_cmap(self, name: Any, /) -> MatplotlibProxy:
        require_supported(name in styles.COLORMAP_NAMES)
        return MatplotlibProxy(self, f"{PYPLOT_PATH}.cm.{name}")

    def _handle_colormap(self, value: Any, /) -> styles.Shade | ShadeArray:
        if styles.is_coordinate(value):
            return styles.Shade()
        require_supported(convert_data(value).ndim == 1)
        return ShadeArray(self, len(value))


def _handle_colorbar(mappable: Any, /, *, ax: Any = None, label: Any = "") -> None:
    require_supported(_has_path(mappable, _SCATTER_PATH) and type(label) is str)
    require_supported(ax is None or _has_path(ax, AXES_PATH))


def _reject_title_call(*args: Any, **kwargs: Any) -> None:
    raise CertainPlotError(TypeError("'Text' object is not callable"))


def _has_path(value: Any, path: str) -> bool:
    return type(value) is MatplotlibProxy and vars(value)["_path"] == path


def _broadcast_vectors(*values: Any) -> np.ndarray:
    """Return a column for each of `values`, which must be numbers or finite vectors of one size."""
    columns = [convert_data(value) for value in values]
    require_supported(all(column.ndim == 1 and np.isfinite(column).all() for column in columns))
    require_supported(len({np.size(value) for value in values if np.ndim(value)}) <= 1)
    return np.column_stack(np.broadcast_arrays(*columns)).astype(float)
