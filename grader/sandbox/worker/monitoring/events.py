"""Subscribes to `sys.monitoring` events, which are independent of the tracers of `sys.settrace`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# The lower ids are those of debuggers, coverage tools and profilers, which learner code may use.
FORBIDDEN_NAMES_TOOL_ID = 3
LINE_COUNTS_TOOL_ID = 4
LINE_LIMIT_TOOL_ID = 5


def register_callbacks(tool_id: int, callback_by_event: dict[int, Callable[..., Any]]) -> None:
    """Make these the callbacks of `tool_id`. That enables no event."""
    if sys.monitoring.get_tool(tool_id) is None:
        sys.monitoring.use_tool_id(tool_id, "grader")
    for event, callback in callback_by_event.items():
        sys.monitoring.register_callback(tool_id, event, callback)


@contextmanager
def subscribe_to_events(
    tool_id: int, callback_by_event: dict[int, Callable[..., Any]]
) -> Iterator[None]:
    """Enable the callbacks in all code, even where an earlier one has returned DISABLE."""
    register_callbacks(tool_id, callback_by_event)
    sys.monitoring.restart_events()
    sys.monitoring.set_events(tool_id, sum(callback_by_event))
    try:
        yield
    finally:
        sys.monitoring.set_events(tool_id, 0)
