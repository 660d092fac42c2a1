"""Counts how often each line runs. The key builder counts a solution's lines with it too."""

import inspect
import sys
from collections import Counter
from contextlib import AbstractContextManager
from types import CodeType, FrameType

import numpy as np

from grader.sandbox.worker.monitoring.events import LINE_COUNTS_TOOL_ID, subscribe_to_events
from grader.sandbox.worker.monitoring.line_limiter import LineLimitExceeded
from grader.sandbox.worker.monitoring.scope import RuleScope
from grader.sandbox.worker.references import ReferenceProxy

Line = tuple[str, int]  # A filename and a line number.

_EVENTS = sys.monitoring.events
_PROXY_CODE = ReferenceProxy.__call__.__code__
# These loop in Python on their caller's behalf, even over a function that is not submitted code.
_APPLY_ALONG_AXIS_CODE = inspect.unwrap(np.apply_along_axis).__code__
_VECTORIZE_CODE = np.vectorize.__call__.__code__


class LineCounter:
    """Counts the lines in `scope`, and raises LineLimitExceeded if one exceeds `max_run_count`.

    A loop within one line produces a single LINE event, so a line's run count is the greatest of
    three: its LINE events, its backward jumps, and the calls that it makes of one function.
    """

    def __init__(self, scope: RuleScope, max_run_count: int) -> None:
        self._scope = scope
        self._max_run_count = max_run_count
        self._counts: Counter[tuple[Line, object]] = Counter()  # By line and by what is counted.

    def monitor_call(self) -> AbstractContextManager[None]:
        return subscribe_to_events(
            LINE_COUNTS_TOOL_ID,
            {
                _EVENTS.LINE: self._count_line,
                _EVENTS.JUMP: self._count_jump,
                _EVENTS.PY_START: self._count_call,
            },
        )

    def get_run_counts(self) -> dict[Line, int]:
        """Return the run count of each line, in the order in which the lines first ran."""
        run_counts: dict[Line, int] = {}
        for (line, _), count in self._counts.items():
            run_counts[line] = max(run_counts.get(line, 0), count)
        return run_counts

    def _count_line(self, code: CodeType, line_number: int) -> object:
        if code.co_filename not in self._scope.filenames:
            return sys.monitoring.DISABLE
        self._add_count(sys._getframe(1), counted=_EVENTS.LINE)
        return None

    def _count_jump(self, code: CodeType, offset: int, destination_offset: int) -> object:
        frame = sys._getframe(1)
        if destination_offset > offset:
            return sys.monitoring.DISABLE
        if code is _APPLY_ALONG_AXIS_CODE:
            self._add_library_loop(frame, iteration_count=1)
        elif self._scope.is_submitted(frame):
            self._add_count(frame, counted=_EVENTS.JUMP)
        else:
            return sys.monitoring.DISABLE
        return None

    def _count_call(self, code: CodeType, offset: int) -> object:
        frame = sys._getframe(1)
        if code is _VECTORIZE_CODE:
            element_count = max(map(_count_elements, frame.f_locals["args"]), default=1)
            self._add_library_loop(frame, element_count)
        elif code is _PROXY_CODE or self._scope.is_submitted(frame):
            self._add_count(frame.f_back, counted=code)
        else:
            return sys.monitoring.DISABLE
        return None

    def _add_library_loop(self, frame: FrameType, iteration_count: int) -> None:
        """Count a loop in the library's `frame` at its caller, unless that is a library too."""
        if frame.f_back and self._scope.is_submitted(frame.f_back):
            self._add_count(frame.f_back, counted=frame.f_code, count=iteration_count)

    def _add_count(self, frame: FrameType | None, counted: object, count: int = 1) -> None:
        if frame := self._scope.find_responsible_frame(frame):
            key = (frame.f_code.co_filename, frame.f_lineno or 0), counted
            self._counts[key] += count
            if self._counts[key] > self._max_run_count:
                raise LineLimitExceeded


def _count_elements(value: object) -> int:
    return len(value) if isinstance(value, list | tuple) else int(getattr(value, "size", 1))
