"""Divides a submission's total time among its statements and checks.

No time in this module is in seconds. Each is a multiple of the timeout of one check, which is
`cpu_seconds` in `grader.models.answer_key.Limits`.
"""

from collections.abc import Sequence
from typing import NamedTuple

SUBMISSION_TOTAL = 40  # For everything but the next two, idle time included.
LARGE_CASE_TOTAL = 10  # For all large cases together.
SCREENING_TOTAL = 40  # For all the variants that the repair search runs.
LOADING_TOTAL = 2  # For all top-level statements together.
STATEMENT_TIMEOUT = 1 / 3  # For one top-level statement.
PLOT_TIMEOUT = 4  # For the script of one plot.
SCRIPT_TIMEOUT = 2  # For a lesson's example, or a learner's file that is run as a script.
MIN_TIMEOUT = 1 / 5  # What a check still gets as the total runs low.
_RESERVED = SUBMISSION_TOTAL / 4
_IDLE_PER_CPU_TIMEOUT = 4
_MAX_IDLE_TIMEOUT = 4


class Timeouts(NamedTuple):
    """How long the next statement or check may compute, and how long it may be idle."""

    cpu: float
    idle: float


def compute_submission_total(extra_timeouts: Sequence[float]) -> float:
    """Return the total for a course with checks that ask for `extra_timeouts`.

    It is enough for `compute_timeouts` to grant each of them in full, after all the others.
    """
    return SUBMISSION_TOTAL + sum(extra_timeouts) + 2 * max(extra_timeouts, default=0)


def compute_timeouts(requested: float, remaining: float) -> Timeouts:
    """Return the timeouts for code that asks for `requested`, when `remaining` is left in all.

    It may use a third of what remains above a reserve, so that later functions can still run.
    """
    if remaining <= 0:
        return Timeouts(0, 0)
    maximum = max((remaining - _RESERVED) / 3, MIN_TIMEOUT)
    return Timeouts(
        cpu=min(requested, maximum),
        idle=min(_IDLE_PER_CPU_TIMEOUT * requested, _MAX_IDLE_TIMEOUT, maximum),
    )


def compute_large_case_timeout(requested: float, used: float) -> float:
    """Return the timeout for a large case, when earlier large cases have taken `used`."""
    return max(min(requested, LARGE_CASE_TOTAL - used), MIN_TIMEOUT)
