"""A fake matplotlib, because importing and running the real one is slow.

It records the few calls whose effect is certain, with arguments that matplotlib is certain to
accept. On any other call it requests a fallback, and the grader runs the function again with the
real matplotlib. So it cannot change a verdict.
"""

import inspect
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from grader.analysis.effects import MATPLOTLIB_SETTING_NAMES
from grader.sandbox.worker.plotting import styles
from grader.sandbox.worker.plotting.fake_axes import FakeAxes
from grader.sandbox.worker.plotting.recorder import RecordedPoints

PYPLOT_PATH = "matplotlib.pyplot"
AXES_PATH = "ax"
# An object that the fake does not model, such as a figure or the result of `plot`.
OPAQUE_PATH = "<opaque>"
# These have the same name in pyplot as on an Axes.
_DRAWING_METHODS = "plot scatter grid legend axis axhline axvline axline text annotate".split()
# Each is set by `plt.NAME` or by `ax.set_NAME`.
_AXES_PROPERTIES = ("xlabel", "ylabel", "title", "xlim", "ylim")


class UnsupportedPlotCall(BaseException):
    """Ends a call that needs the real matplotlib. `except Exception` cannot catch this."""


class CertainPlotError(Exception):
    """Raised by a handler. Its argument is the exception that matplotlib is certain to raise."""


class NullObject:
    """Accepts any operation, and does nothing. It replaces IPython's display and top-level plots.

    Learners see this class's name in Python's error messages.
    """

    __all__: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        is_decorator_call = len(args) == 1 and inspect.isfunction(args[0])
        return args[0] if is_decorator_call else self

    def __iter__(self) -> Iterator["NullObject"]:
        return iter((self, self))  # For `figure, ax = plt.subplots()`.

    def _ignore_arguments(self, *args: Any) -> None:
        pass

    __getitem__ = __enter__ = __call__
    __setitem__ = __exit__ = _ignore_arguments


class FakeMatplotlib:
    """A PlotRecorder. It handles the calls that learner code makes through a MatplotlibProxy.

    Until `start_recording`, top-level code is running, and every call is ignored. Such a call
    matters only to a function that uses its result, which LoadedSubmission detects.
    """

    def __init__(self, axes: FakeAxes | None = None) -> None:
        self.is_recording = False
        # The current call needs the real matplotlib. A bare `except` can hide the exception.
        self.has_requested_fallback = False
        self.has_star_import = False  # Only the real module has the names that it would bind.
        self.has_changed_settings = False  # Learner code has used rcParams or a style.
        self._axes = axes or FakeAxes()
        self._axes_proxy = MatplotlibProxy(self, AXES_PATH)
        self._opaque_proxy = MatplotlibProxy(self, OPAQUE_PATH)
        self.handlers_by_path = self._build_handlers()

    def start_recording(self) -> "MatplotlibProxy":
        self.is_recording = True
        self.has_requested_fallback = False
        self._axes.lines = []
        self._axes.dots = []
        return self._axes_proxy

    def get_recorded_points(self) -> RecordedPoints:
        return RecordedPoints(self._axes.lines, self._axes.dots)

    def request_fallback(self) -> NoReturn:
        self.has_requested_fallback = True
        raise UnsupportedPlotCall

    def is_supported_path(self, path: str) -> bool:
        """Return whether `path` is a supported function, or an object that has one."""
        return path in self.handlers_by_path or path.endswith(("pyplot", "pyplot.cm"))

    def handle_call(self, path: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Return the result of calling the function at `path`, or request a fallback."""
        if not self.is_recording:
            return self._opaque_proxy
        if self.has_changed_settings or path not in self.handlers_by_path:
            self.request_fallback()
        try:
            result = self.handlers_by_path[path](*args, **kwargs)
        except CertainPlotError as error:
            raise error.args[0] from None
        except Exception:
            self.request_fallback()
        return self._opaque_proxy if result is None else result

    def _build_handlers(self) -> dict[str, Callable[..., Any]]:
        """Return the supported functions by their dotted paths, such as "ax.plot"."""
        handlers: dict[str, Callable[..., Any]] = {
            f"{AXES_PATH}.set": self._axes.set,
            f"{PYPLOT_PATH}.gca": lambda: self._axes_proxy,
            f"{PYPLOT_PATH}.figure": _handle_figure,
            f"{PYPLOT_PATH}.subplots": self._handle_subplots,
        }
        for name in _DRAWING_METHODS:
            handlers[f"{AXES_PATH}.{name}"] = getattr(self._axes, name)
            handlers[f"{PYPLOT_PATH}.{name}"] = getattr(self._axes, name)
        for name in _AXES_PROPERTIES:
            handlers[f"{AXES_PATH}.set_{name}"] = getattr(self._axes, f"set_{name}")
            handlers[f"{PYPLOT_PATH}.{name}"] = getattr(self._axes, f"set_{name}")
        # These change nothing in AggRecorder either, where all that is drawn anywhere counts.
        for name in ("show", "close", "tight_layout"):
            handlers[f"{PYPLOT_PATH}.{name}"] = lambda *args, **kwargs: None
        for name in styles.COLORMAP_NAMES:
            handlers[f"{PYPLOT_PATH}.cm.{name}"] = _handle_colormap
        return handlers

    def _handle_subplots(self, **kwargs: Any) -> tuple["MatplotlibProxy", "MatplotlibProxy"]:
        styles.validate_keywords(kwargs, styles.FIGURE_KEYWORDS)
        return self._opaque_proxy, self._axes_proxy


def _handle_figure(**kwargs: Any) -> None:
    styles.validate_keywords(kwargs, styles.FIGURE_KEYWORDS)


def _handle_colormap(value: Any, /) -> styles.Shade:
    if not styles.is_coordinate(value):
        raise ValueError("the fake colormaps support only a single number")
    return styles.Shade()


class MatplotlibProxy:
    """What learner code holds in place of a matplotlib module, function or object.

    It is identified by its dotted `path`, such as "matplotlib.pyplot.plot" or "ax.plot". Attribute
    access extends the path, and a call goes to `fake`. No other operation is supported.
    """

    def __init__(self, fake: FakeMatplotlib, path: str) -> None:
        vars(self).update(_fake=fake, _path=path)  # An assignment would call __setattr__.

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            self._fake.has_star_import = True
            return []
        if name.startswith("__"):
            raise AttributeError(name)
        self._fake.has_changed_settings |= name in MATPLOTLIB_SETTING_NAMES
        path = f"{self._path}.{name}"
        proxy = MatplotlibProxy(self._fake, path)
        if self._fake.is_supported_path(path):
            vars(self)[name] = proxy  # A loop over points then looks it up without this method.
        else:
            self._handle_unsupported()
        return proxy

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._fake.handle_call(self._path, args, kwargs)

    def __iter__(self) -> Iterator["MatplotlibProxy"]:
        # Two items, for `figure, ax = plt.subplots()` in top-level code.
        return iter((self._handle_unsupported(), self._handle_unsupported()))

    def __bool__(self) -> bool:
        if self._path != AXES_PATH:
            self._handle_unsupported()
        return True

    def _handle_unsupported(self, *args: Any) -> Any:
        """Request a fallback, or in top-level code return an opaque proxy."""
        if self._fake.is_recording:
            self._fake.request_fallback()
        return MatplotlibProxy(self._fake, OPAQUE_PATH)

    __getitem__ = __setitem__ = __setattr__ = __enter__ = __exit__ = _handle_unsupported
    __instancecheck__ = __subclasscheck__ = __len__ = __contains__ = _handle_unsupported


# The type name that learners see in Python's error messages, as for `ax + 1`.
MatplotlibProxy.__name__ = MatplotlibProxy.__qualname__ = "Name"
