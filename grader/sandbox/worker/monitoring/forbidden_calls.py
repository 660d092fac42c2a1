"""Detects the first call in submitted code that calls a forbidden function, or passes one on."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from types import CodeType, FrameType, MethodDescriptorType
from typing import Any

from grader.models.code_rules import ForbiddenName, ForbiddenUse
from grader.models.submission import SourceSpan
from grader.sandbox.worker.environment import truncate_text
from grader.sandbox.worker.monitoring.call_arguments import list_named_values
from grader.sandbox.worker.monitoring.events import FORBIDDEN_NAMES_TOOL_ID, subscribe_to_events
from grader.sandbox.worker.monitoring.name_matcher import NameMatcher
from grader.sandbox.worker.monitoring.scope import RuleScope

# After this many calls, a call site runs at full speed, so that monitoring causes no timeout.
_MAX_INSPECTIONS_PER_SITE = 20
_MAX_NAME_CHARACTERS = 80


class ForbiddenCallDetector:
    """Records in `first_use` a use of `names` in `scope`, without changing what the code does."""

    def __init__(
        self,
        names: list[ForbiddenName],
        scope: RuleScope,
        get_span: Callable[[FrameType], SourceSpan],
    ) -> None:
        self.first_use: ForbiddenUse | None = None
        self._matcher = NameMatcher(names, scope.builtins or {})
        self._scope = scope
        self._get_span = get_span
        self._inspection_counts: Counter[tuple[CodeType, int]] = Counter()

    def monitor_call(self, function: Any) -> AbstractContextManager[None]:
        """Return the context in which to call `function`, which may itself be forbidden."""
        self._inspect_value(function, frame=None)
        callbacks = {sys.monitoring.events.CALL: self._inspect_call}
        return subscribe_to_events(FORBIDDEN_NAMES_TOOL_ID, callbacks)

    def _inspect_call(
        self, code: CodeType, offset: int, function: Any, first_argument: Any
    ) -> object:
        frame = sys._getframe(1)
        if self.first_use or not self._scope.is_submitted(frame):
            return sys.monitoring.DISABLE
        for value in _list_used_values(frame, offset, function, first_argument):
            self._inspect_value(value, frame)
        self._inspection_counts[code, offset] += 1
        if self._inspection_counts[code, offset] >= _MAX_INSPECTIONS_PER_SITE:
            return sys.monitoring.DISABLE
        return None

    def _inspect_value(self, value: Any, frame: FrameType | None) -> None:
        match = self._matcher.find_match(value)
        if match is None or self.first_use:
            return
        responsible_frame = self._scope.find_responsible_frame(frame)
        if responsible_frame or frame is None:
            name, used_name = match
            span = self._get_span(responsible_frame) if responsible_frame else None
            used_name = truncate_text(used_name, _MAX_NAME_CHARACTERS)
            self.first_use = ForbiddenUse(name.text, used_name, span)


def _list_used_values(
    frame: FrameType, offset: int, function: Any, first_argument: Any
) -> Iterator[Any]:
    """Yield `function`, and the arguments that it may call without an event, as `map` does."""
    if function is isinstance or function is issubclass:
        return
    yield function
    yield first_argument
    if isinstance(function, MethodDescriptorType) and isinstance(
        first_argument, function.__objclass__
    ):
        yield function.__get__(first_argument)  # The name may be a bound one, as np.add.reduce is.
    yield from list_named_values(frame, offset)
