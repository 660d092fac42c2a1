"""A trace function that records which lines of a call ran, and the types of its variables."""

from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from grader.models.call_result import MAX_PROFILE_ENTRIES, CallProfile, CallResult, FunctionLine
from grader.sandbox.worker.environment import ExecutionEnvironment
from grader.sandbox.worker.monitoring.line_limiter import LineLimitExceeded
from grader.sandbox.worker.tracing import Tracer, get_variables

_MAX_NAME_CHARACTERS = 100
_MAX_INTEGER_SIZE = 10**9
_IGNORED_EXCEPTION_TYPES = (StopIteration, GeneratorExit, LineLimitExceeded)
_SIZED_TYPES = (list, tuple, str, dict, set)


class CallProfiler(Tracer):
    """Builds the CallProfile from which the repair search chooses its edits."""

    def __init__(self, environment: ExecutionEnvironment) -> None:
        super().__init__(environment)
        self._executed_lines: set[FunctionLine] = set()
        self._last_exception: BaseException | None = None
        self._raising_lines: list[FunctionLine] = []
        self._variable_types: dict[str, str] = {}
        self._argument_sizes: dict[str, int] | None = None

    def _record_event(self, frame: FrameType, event: str, arg: Any) -> None:
        code = frame.f_code
        line = (code.co_name[:_MAX_NAME_CHARACTERS], (frame.f_lineno or 0) - code.co_firstlineno)
        if self._argument_sizes is None:
            self._argument_sizes = _measure_arguments(frame)
        if event == "exception" and not isinstance(arg[1], _IGNORED_EXCEPTION_TYPES):
            if arg[1] is not self._last_exception:
                self._last_exception = arg[1]
                self._raising_lines = []
            self._raising_lines.append(line)
        if event == "return":  # Also if an exception ends the call.
            self._record_types(frame)
        self._executed_lines.add(line)

    def add_observations(self, result: CallResult) -> None:
        exception = self._last_exception
        result.profile = CallProfile(
            executed_lines=sorted(self._executed_lines)[:MAX_PROFILE_ENTRIES],
            last_error=self._environment.describe_exception(exception) if exception else None,
            raising_lines=self._raising_lines[:MAX_PROFILE_ENTRIES],
            variable_types=dict(islice(self._variable_types.items(), MAX_PROFILE_ENTRIES)),
            argument_sizes=self._argument_sizes or {},
        )

    def _record_types(self, frame: FrameType) -> None:
        for name, value in get_variables(frame).items():
            self._variable_types[name[:_MAX_NAME_CHARACTERS]] = _get_type_name(value)


def _measure_arguments(frame: FrameType) -> dict[str, int]:
    """Return the length of each collection in `frame`, and the value of each integer."""
    sizes = {}
    for name, value in islice(frame.f_locals.items(), MAX_PROFILE_ENTRIES):
        if type(value) in _SIZED_TYPES:
            sizes[name[:_MAX_NAME_CHARACTERS]] = len(value)
        elif type(value) is int and abs(value) < _MAX_INTEGER_SIZE:
            sizes[name[:_MAX_NAME_CHARACTERS]] = value
    return sizes


def _get_type_name(value: object) -> str:
    """Return the class name of `value`. A NumPy scalar gets that of the Python number."""
    if isinstance(value, np.generic):
        value = value.item()
    return type(value).__name__[:_MAX_NAME_CHARACTERS]
