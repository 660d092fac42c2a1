"""Ends a call after a number of lines. Unlike a timeout, that is the same on every machine."""

import math
import sys
from collections.abc import Iterable
from types import CodeType

from grader.analysis.parser import walk_code
from grader.sandbox.worker.monitoring.events import LINE_LIMIT_TOOL_ID, register_callbacks

_EVENTS = sys.monitoring.events


class LineLimitExceeded(BaseException):
    """Ends a call that has used its line limit. `except Exception` cannot catch this."""


class LineLimiter:
    """While it is enabled, counts the lines of monitored code against the limit of a call.

    Only that code is instrumented. `sys.settrace` would instrument NumPy and the worker too, again
    for every call, which takes longer than most calls do.
    """

    def __init__(self) -> None:
        self.is_enabled = False
        self._remaining_lines: float = math.inf  # Negative after the limit is exceeded.
        self._remaining_at_last_jump: float = math.inf
        # By id, because code objects that are equal are still instrumented separately.
        self._codes_by_statement_id: dict[int, list[CodeType]] = {}

    def enable(self, codes: Iterable[CodeType]) -> None:
        """Start to monitor `codes`."""
        self.is_enabled = True
        register_callbacks(
            LINE_LIMIT_TOOL_ID, {_EVENTS.LINE: self._count_line, _EVENTS.JUMP: self._count_jump}
        )
        for code in codes:
            self.monitor_code(code)

    def disable(self) -> None:
        """Let all monitored code run at full speed again."""
        self.is_enabled = False
        while self._codes_by_statement_id:
            _, codes = self._codes_by_statement_id.popitem()
            for code in codes[1:]:
                sys.monitoring.set_local_events(LINE_LIMIT_TOOL_ID, code, 0)

    def monitor_code(self, statement_code: CodeType) -> None:
        """If this is enabled, monitor the functions that `statement_code` defines."""
        if self.is_enabled and id(statement_code) not in self._codes_by_statement_id:
            codes = self._codes_by_statement_id[id(statement_code)] = [*walk_code(statement_code)]
            for code in codes[1:]:  # The statement itself runs outside any call.
                events = _EVENTS.LINE | _EVENTS.JUMP
                sys.monitoring.set_local_events(LINE_LIMIT_TOOL_ID, code, events)

    def start_call(self, line_limit: int) -> None:
        self._remaining_lines = line_limit
        self._remaining_at_last_jump = math.inf

    def finish_call(self) -> int:
        """Lift the limit, and return how many of its lines were left."""
        remaining_lines, self._remaining_lines = self._remaining_lines, math.inf
        return int(max(remaining_lines, 0))

    def _count_line(self, code: CodeType, line_number: int) -> None:
        self._remaining_lines -= 1
        if self._remaining_lines < 0:
            raise LineLimitExceeded

    def _count_jump(self, code: CodeType, offset: int, destination_offset: int) -> object:
        """Count an iteration of a loop within one line, which produces no LINE event."""
        if destination_offset > offset:
            return sys.monitoring.DISABLE
        if self._remaining_lines == self._remaining_at_last_jump:
            self._count_line(code, 0)
        self._remaining_at_last_jump = self._remaining_lines
        return None
