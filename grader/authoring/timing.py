"""Tells an author when a solution comes near the timeout of a check, or never finishes."""

import math
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from grader.authoring.errors import CourseDefinitionError, add_course_warning
from grader.authoring.specs import CheckSpec

# A learner's code may be slower than the solution, and so may the machine that grades it.
_MIN_HEADROOM = 3
_SUGGESTED_HEADROOM = 10
_REPEAT_SECONDS = 1  # In case the code catches the TimeoutError.


def report_solution_time(
    function_name: str, check: CheckSpec, *, used_seconds: float, cpu_seconds: float
) -> None:
    """Warn if `used_seconds` is near the timeout of `check`, and raise if it exceeds it."""
    timeout_seconds = max(check.timeout_seconds or 0, cpu_seconds)
    if used_seconds * _MIN_HEADROOM < timeout_seconds:
        return
    message = (
        f"the solution of {function_name} takes {used_seconds:.2g} s on this check, whose limit is "
        f"{timeout_seconds:g} s, so a correct answer could fail. Use fewer or smaller cases, or "
        f"give the check timeout={math.ceil(used_seconds * _SUGGESTED_HEADROOM)}."
    )
    if used_seconds > timeout_seconds:
        raise CourseDefinitionError(message, check.location)
    add_course_warning(message, check.location)


@contextmanager
def limit_cpu_time(seconds: float) -> Iterator[None]:
    """Raise TimeoutError in the running code after `seconds` of CPU time, except on Windows."""
    if sys.platform == "win32":
        yield
        return

    def raise_timeout(signal_number: int, frame: FrameType | None) -> None:
        raise TimeoutError(f"still running after {seconds:g} s, perhaps in an infinite loop")

    signal.signal(signal.SIGPROF, raise_timeout)
    signal.setitimer(signal.ITIMER_PROF, seconds, _REPEAT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
