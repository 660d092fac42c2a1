"""Records plots with the real matplotlib, for the calls that the fake one does not support."""

import functools
import importlib
import inspect
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from grader.sandbox.worker.plotting.fake import NullObject
from grader.sandbox.worker.plotting.recorder import PlotRecorder, RecordedPoints

_FIGURE_NUMBER = 1
_DISABLED_FIGURE_METHODS = ("tight_layout", "waitforbuttonpress", "ginput")
_DISABLED_PYPLOT_FUNCTIONS = ("ion", "draw", "close", "switch_backend", *_DISABLED_FIGURE_METHODS)
# These work in top-level code too, because they can affect what a function draws.
_ALWAYS_ENABLED_PYPLOT_FUNCTIONS = ("get_cmap", "rc", "rc_context", "rcdefaults")
_INVISIBLE_MARKERS = ("None", "none", "", " ")


class _PointSet(NamedTuple):
    """The (x, y) rows of a line, or of a set of unconnected markers."""

    points: Any
    is_line: bool


class AggRecorder(PlotRecorder):
    """The real matplotlib, patched to open no window and write no file.

    Until `start_recording`, top-level code is running, and pyplot's functions do nothing. The
    patches apply to the whole process, so use the one instance from `get_agg_recorder`.
    """

    def __init__(self) -> None:
        # These imports are slow, and most workers need only the fake.
        import matplotlib

        matplotlib.use("Agg")
        import matplotlib.pyplot

        self._pyplot: Any = matplotlib.pyplot
        self._close_figure = self._pyplot.close  # The original, which is disabled below.
        self._is_recording = False
        # Whatever has been shown or saved counts, even if it is then cleared or moved.
        self._captured_point_sets: dict[bytes, _PointSet] = {}  # By content, to drop duplicates.
        self._axes = self._pyplot.subplots(num=_FIGURE_NUMBER)[1]
        self._axes.plot([0, 1])  # Warms matplotlib's caches once, before any fork.
        self._axes.scatter([0], [0], c=[0])
        self._patch_matplotlib(matplotlib)
        # These copy pyplot's functions, so they are imported after the patches.
        importlib.import_module("pylab")
        importlib.import_module("matplotlib.pylab")

    def start_recording(self) -> Any:
        """Return empty, current axes. Reusing them is fifty times faster than making new ones."""
        self._is_recording = True
        self._captured_point_sets.clear()
        for figure_number in set(self._pyplot.get_fignums()) - {_FIGURE_NUMBER}:
            self._close_figure(figure_number)
        axes = self._axes
        # A unit converter, set by plotting strings or dates, would affect the next call.
        has_units = axes.xaxis.have_units() or axes.yaxis.have_units()
        if self._list_all_axes() == [axes] and not has_units:
            for artist in [*axes.lines, *axes.collections, *axes.patches, *axes.texts]:
                artist.remove()
            axes.set_prop_cycle(None)  # Resets it to that of rcParams.
            self._pyplot.sca(axes)
        else:
            self._close_figure("all")
            self._axes = self._pyplot.subplots(num=_FIGURE_NUMBER)[1]
        return self._axes

    def get_recorded_points(self) -> RecordedPoints:
        self._capture_points()
        point_sets = self._captured_point_sets.values()
        return RecordedPoints(
            lines=[points for points, is_line in point_sets if is_line],
            dots=[points for points, is_line in point_sets if not is_line],
        )

    def _patch_matplotlib(self, matplotlib: Any) -> None:
        pyplot = self._pyplot
        for name, function in list(vars(pyplot).items()):
            is_public = not name.startswith("_") and inspect.isfunction(function)
            is_pyplot_function = is_public and function.__module__ == pyplot.__name__
            if is_pyplot_function and name not in _ALWAYS_ENABLED_PYPLOT_FUNCTIONS:
                setattr(pyplot, name, self._disable_until_recording(function))
        figure = self._axes.figure
        _disable_functions(matplotlib, "use")
        _disable_functions(pyplot, *_DISABLED_PYPLOT_FUNCTIONS)
        _disable_functions(type(figure), *_DISABLED_FIGURE_METHODS)
        _disable_functions(type(figure.canvas), "draw")
        _disable_functions(matplotlib.artist.Artist, "set_clip_path")  # Slow, and moves no point.
        for name in ("pause", "show", "savefig"):
            setattr(pyplot, name, self._capture_points)
        for name in ("show", "savefig"):
            setattr(type(figure), name, self._capture_points)

    def _disable_until_recording(self, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def call_if_recording(*args: Any, **kwargs: Any) -> Any:
            return function(*args, **kwargs) if self._is_recording else NullObject()

        return call_if_recording

    def _capture_points(self, *args: Any, **kwargs: Any) -> None:
        """Copy the points on all axes. This replaces functions such as `show`, of any signature."""
        for axes in self._list_all_axes():
            for masked_points, is_line in _find_point_sets(axes):
                points = np.array(np.ma.filled(masked_points, np.nan), dtype=float)
                content = points.tobytes() + bytes(is_line)
                self._captured_point_sets[content] = _PointSet(points, is_line)

    def _list_all_axes(self) -> list[Any]:
        figures = map(self._pyplot.figure, self._pyplot.get_fignums())
        return [axes for figure in figures for axes in figure.axes]


def _disable_functions(owner: object, *names: str) -> None:
    for name in names:
        setattr(owner, name, lambda *args, **kwargs: NullObject())


def _find_point_sets(axes: Any) -> Iterator[_PointSet]:
    """Yield the points of the lines, centered patches, arrows and collections on `axes`."""
    for line in axes.lines:
        if point_set := _get_line_points(line, axes):
            yield point_set
    for patch in axes.patches:
        if hasattr(patch, "center"):
            yield _PointSet(np.array([patch.center], float).reshape(1, 2), is_line=False)
    for text in axes.texts:
        if getattr(text, "arrow_patch", None) and text.xycoords == text.anncoords == "data":
            yield _PointSet(np.array([text.xyann, text.xy], float).reshape(2, 2), is_line=True)
    for collection in axes.collections:
        if hasattr(collection, "get_segments"):
            segments = collection.get_segments()
            yield from (_PointSet(segment, is_line=True) for segment in segments if len(segment))
        elif collection.get_offset_transform() == axes.transData:
            yield _PointSet(collection.get_offsets(), is_line=False)


def _get_line_points(line: Any, axes: Any) -> _PointSet | None:
    """Return the points of the Line2D `line`, or None if it is invisible or made by axvline."""
    if hasattr(line, "get_xy1"):  # Made by axline, which stores no points.
        x, y = line.get_xy1()
        second_point = line.get_xy2() or (x + 1, y + line.get_slope())
        return _PointSet(np.array([(x, y), second_point], float), is_line=True)
    if line.get_transform() == axes.transData:
        points = line.get_xydata()
        is_line = line.get_linestyle() != "None" and len(points) > 1
        is_visible = is_line or line.get_marker() not in _INVISIBLE_MARKERS
        return _PointSet(points, is_line) if is_visible else None
    if line.get_transform() == axes.get_yaxis_transform():  # Made by axhline.
        return _PointSet(line.get_xydata(), is_line=True)
    return None


get_agg_recorder = functools.cache(AggRecorder)
