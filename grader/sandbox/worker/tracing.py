"""Trace functions for learner code, and one that records the variables that each line sets."""

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from grader.models.call_result import MAX_TRACE_EVENT_COUNT, CallError, CallResult, TraceEvent
from grader.models.submission import SourceSpan
from grader.sandbox.worker.environment import ExecutionEnvironment, truncate_text
from grader.sandbox.worker.method_references import get_attributes

_MAX_ASSIGNMENTS_PER_EVENT = 4
_MAX_NAME_CHARACTERS = 40
_MAX_VALUE_CHARACTERS = 70
_MAX_SEQUENCE_CHARACTERS = 90
_MAX_SEQUENCE_ITEMS = 5
_SIZE_SUFFIX = re.compile(r"  \(.*")  # The shape or length after a formatted value.


class Tracer(ABC):
    """Observes the frames of learner code. It has the interface of a RuleMonitor."""

    def __init__(self, environment: ExecutionEnvironment) -> None:
        self._environment = environment

    @contextmanager
    def monitor_call(self, function: Any) -> Iterator[None]:
        sys.settrace(self._trace_call)
        try:
            yield
        finally:
            sys.settrace(None)

    @abstractmethod
    def add_observations(self, result: CallResult) -> None:
        """Set the fields of `result` that report what was observed."""

    @abstractmethod
    def _record_event(self, frame: FrameType, event: str, arg: Any) -> None:
        """Observe a "line", "exception" or "return" event."""

    def _trace_call(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any] | None:
        """Return the local trace function for `frame`, or None if it is not learner code."""
        is_learner_code = frame.f_code.co_filename in self._environment.cell_by_filename
        return self._trace_event if is_learner_code else None

    def _trace_event(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        self._record_event(frame, event, arg)
        return self._trace_event


class _FrameSnapshot(NamedTuple):
    """The line that a frame is about to run, and its formatted local variables before that."""

    span: SourceSpan
    variables: dict[str, str]


class TraceRecorder(Tracer):
    """Records assignments and the first caught exception, except in `ignored_functions`."""

    def __init__(self, environment: ExecutionEnvironment, ignored_functions: set[str]) -> None:
        super().__init__(environment)
        self._events: list[TraceEvent] = []
        self._swallowed_error: CallError | None = None  # The first that learner code caught.
        self._ignored_functions = ignored_functions
        self._last_exception: BaseException | None = None
        self._snapshots: dict[FrameType, _FrameSnapshot] = {}

    def add_observations(self, result: CallResult) -> None:
        result.trace = self._events
        result.swallowed_error = self._swallowed_error

    def _record_event(self, frame: FrameType, event: str, arg: Any) -> None:
        function_name = frame.f_code.co_name
        is_anonymous = function_name.startswith("<")  # Such as <lambda> or <genexpr>.
        if function_name in self._ignored_functions or is_anonymous:
            return
        if event == "exception":
            _, exception, traceback = arg
            is_expected = isinstance(exception, StopIteration | OverflowError)
            if isinstance(exception, Exception) and not is_expected:
                self._last_exception = exception.with_traceback(traceback)
            return
        # If a line runs after an exception, then a handler has caught it.
        if event == "line" and self._last_exception and not self._swallowed_error:
            self._swallowed_error = self._environment.describe_exception(self._last_exception)
        if len(self._events) < MAX_TRACE_EVENT_COUNT:
            self._record_assignments(frame)

    def _record_assignments(self, frame: FrameType) -> None:
        """Record the variables that the previous line of `frame` changed."""
        variables = {name: _format_value(value) for name, value in get_variables(frame).items()}
        if previous := self._snapshots.get(frame):
            assignments = [
                f"{name[:_MAX_NAME_CHARACTERS]} = {text}"
                for name, text in variables.items()
                if text and previous.variables.get(name) != text
            ]
            if assignments:
                self._events.append(
                    TraceEvent(previous.span, assignments[:_MAX_ASSIGNMENTS_PER_EVENT])
                )
        self._snapshots[frame] = _FrameSnapshot(self._environment.get_frame_span(frame), variables)


def get_variables(frame: FrameType) -> dict[str, Any]:
    """Return the local variables of `frame`, and in a method each attribute as "self.name"."""
    variables = dict(frame.f_locals)
    if "self" in variables:
        attributes = get_attributes(variables["self"])
        variables |= {f"self.{name}": value for name, value in attributes.items()}
    return variables


def _format_value(value: Any) -> str:
    """Return a short text for `value`, or "" if its type is not shown in a trace."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        return _format_array(value)
    if isinstance(value, list | tuple):
        return _format_sequence(value)
    if type(value) is set:
        return _format_set(value)
    if isinstance(value, float | np.floating):
        return repr(float(f"{value:.6g}"))
    if isinstance(value, np.integer | np.bool_):
        return str(value)
    if value is None or type(value) in (int, bool, str, dict, range):
        return truncate_text(repr(value), _MAX_VALUE_CHARACTERS)
    return ""


def _format_array(array: np.ndarray) -> str:
    text = np.array2string(
        array, max_line_width=999, precision=5, separator=", ", threshold=8, edgeitems=2
    )
    text = truncate_text(" ".join(text.split()), _MAX_VALUE_CHARACTERS)
    dtype_suffix = " of integers" if array.dtype.kind in "iu" else ""
    return f"{text}  (shape {array.shape}{dtype_suffix})"


def _format_sequence(sequence: list[Any] | tuple[Any, ...]) -> str:
    item_texts = [
        _SIZE_SUFFIX.sub("", _format_value(item)) or "..."
        for item in sequence[:_MAX_SEQUENCE_ITEMS]
    ]
    opening, closing = ("(", ")") if isinstance(sequence, tuple) else ("[", "]")
    text = truncate_text(f"{opening}{', '.join(item_texts)}", _MAX_SEQUENCE_CHARACTERS)
    if len(sequence) > _MAX_SEQUENCE_ITEMS:
        return f"{text}, ...{closing}  ({len(sequence)} elements)"
    if isinstance(sequence, tuple) and len(sequence) == 1:
        return f"{text},)"
    return f"{text}{closing}"


def _format_set(elements: set[Any]) -> str:
    """Format `elements` in sorted order, because a set's own order differs between processes."""
    if not elements:
        return "set()"
    if len(elements) > _MAX_SEQUENCE_ITEMS:
        return f"{{...}}  ({len(elements)} elements)"
    texts = sorted(_format_value(element) or "..." for element in elements)
    return truncate_text(f"{{{', '.join(texts)}}}", _MAX_SEQUENCE_CHARACTERS)
