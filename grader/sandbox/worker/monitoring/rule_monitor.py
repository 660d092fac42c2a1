"""Monitors one call of a submitted function, and adds what it observed to the CallResult."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import islice
from types import CodeType, FunctionType
from typing import Any

from grader.models.call_result import CallResult
from grader.models.code_rules import MAX_LINE_COUNT_ENTRIES, LineCount, MonitoringOptions
from grader.models.names import get_method_name, get_top_level_name
from grader.models.submission import SourceSpan
from grader.sandbox.worker.loaded_submission import LoadedSubmission
from grader.sandbox.worker.monitoring.forbidden_calls import ForbiddenCallDetector
from grader.sandbox.worker.monitoring.line_counter import LineCounter
from grader.sandbox.worker.monitoring.scope import RuleScope

_MAX_RUN_COUNT = 10**8  # The bound of LineCount.run_count.


class RuleMonitor:
    """The monitors that `options` asks for, for one call of `function_name`."""

    def __init__(
        self, submission: LoadedSubmission, function_name: str, options: MonitoringOptions
    ) -> None:
        self._environment = submission.execution.environment
        self._options = options
        self._detector = ForbiddenCallDetector(
            options.forbidden_names,
            _build_scope(submission, function_name, options.functions_exempt_from_names),
            self._environment.get_instruction_span,
        )
        self._counter = LineCounter(
            _build_scope(submission, function_name, options.functions_exempt_from_loops),
            options.max_run_count,
        )

    @contextmanager
    def monitor_call(self, function: Any) -> Iterator[None]:
        line_counting = (
            self._counter.monitor_call() if self._options.max_run_count else nullcontext()
        )
        with self._detector.monitor_call(function), line_counting:
            yield

    def add_observations(self, result: CallResult) -> None:
        cell_by_filename = self._environment.cell_by_filename
        run_counts = islice(self._counter.get_run_counts().items(), MAX_LINE_COUNT_ENTRIES)
        result.forbidden_use = self._detector.first_use
        result.line_counts = [
            LineCount(
                SourceSpan(*cell_by_filename[filename], line, line), min(count, _MAX_RUN_COUNT)
            )
            for (filename, line), count in run_counts
        ]


def _build_scope(
    submission: LoadedSubmission, function_name: str, exempt_names: list[str]
) -> RuleScope:
    exempt_codes = (_find_code(submission, name) for name in exempt_names)
    return RuleScope(
        function_name=function_name,
        filenames=submission.execution.environment.cell_by_filename,
        builtins=submission.execution.builtins,
        exempt_names=exempt_names,
        function_code=_find_code(submission, function_name),
        exempt_codes=set(filter(None, exempt_codes)),
    )


def _find_code(submission: LoadedSubmission, name: str) -> CodeType | None:
    """Return the code of a graded function or method, unless it may be a decorator's wrapper."""
    function = submission.functions.get(get_top_level_name(name))
    if method_name := get_method_name(name):
        function = inspect.getattr_static(function, method_name, None)
    if isinstance(function, FunctionType) and not function.__closure__:
        return function.__code__
    return None
