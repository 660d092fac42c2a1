"""How a submission's remaining time limits the next timeout."""

import pytest

from grader.sandbox.time_budget import (
    LARGE_CASE_TOTAL,
    MIN_TIMEOUT,
    SUBMISSION_TOTAL,
    Timeouts,
    compute_large_case_timeout,
    compute_timeouts,
)


@pytest.mark.parametrize(
    ("requested", "remaining", "expected"),
    [
        (1, SUBMISSION_TOTAL, Timeouts(cpu=1, idle=4)),
        (0.25, SUBMISSION_TOTAL, Timeouts(cpu=0.25, idle=1)),
        (20, SUBMISSION_TOTAL, Timeouts(cpu=10, idle=4)),
        (1, 1, Timeouts(MIN_TIMEOUT, MIN_TIMEOUT)),
        (1, 0, Timeouts(0, 0)),
    ],
)
def test_timeouts_shrink_with_the_remaining_time(requested, remaining, expected):
    assert compute_timeouts(requested, remaining) == expected


@pytest.mark.parametrize(
    ("used", "expected"), [(0, 3), (LARGE_CASE_TOTAL - 1, 1), (LARGE_CASE_TOTAL, MIN_TIMEOUT)]
)
def test_large_cases_share_their_own_total(used, expected):
    assert compute_large_case_timeout(3, used) == expected
