"""Turns test results into points. Only an instructor's overrides award any elsewhere."""

import math
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from grader.models.answer_key import GradedFunction
from grader.models.case_results import TestRun
from grader.models.grade import FunctionResult, Points, round_points
from grader.models.starter import Starter

_SMALLEST_DEDUCTION = 0.01
_EDIT_COUNT_TEXTS = {1: "one small edit", 2: "two small edits", 3: "three small edits"}


class Score(NamedTuple):
    """The points that one function earns."""

    points: Points
    near_miss_points: Points = 0  # The part of `points` that no check earned.


def compute_score(
    test_run: TestRun,
    near_miss_share: float = 0,
    edit_count: int | None = None,
    starter: Starter | None = None,
    has_row_loop: bool = False,
) -> Score:
    """Return the points of the checks that passed, or the credit by distance if that is more.

    A function that `edit_count` edits make correct earns `near_miss_share ** edit_count` of its
    points. Pass None if it has no verified patch, or one that does not count. The distance
    must be less than that of `starter`. `has_row_loop` is that of the patch.
    """
    function = test_run.function
    check_points = round_points(function.points * compute_passed_share(test_run, starter))
    if not near_miss_share or edit_count is None:
        return Score(check_points)
    if starter and starter.edit_count is not None and edit_count >= starter.edit_count:
        return Score(check_points)
    patched_points = _compute_loop_points(function, starter) if has_row_loop else function.points
    # Rounding must neither take the score below its share nor make it the maximum.
    rounded_up = math.ceil(round(patched_points * near_miss_share**edit_count * 100, 6)) / 100
    minimum = min(rounded_up, round_points(function.points) - _SMALLEST_DEDUCTION)
    near_miss_points = round_points(max(minimum - check_points, 0))
    return Score(round_points(check_points + near_miss_points), near_miss_points)


def _compute_loop_points(function: GradedFunction, starter: Starter | None) -> float:
    """Return the points of a correct function that is not vectorized, although it must be."""
    starter_check_ids = starter.passed_check_ids if starter else []
    checks = [check for check in function.checks if check.id not in starter_check_ids]
    passed_weight = sum(check.weight for check in checks if not check.forbids_row_loops)
    return passed_weight and function.points * passed_weight / sum(each.weight for each in checks)


def compute_passed_share(test_run: TestRun, starter: Starter | None = None) -> float:
    """Return the weight of the checks that passed, as a fraction of the weight of all.

    The checks of `find_starter_check_ids` have no weight. The share is 0 if only public checks
    passed where a generated one could have, because their answers could have been hard-coded.
    """
    starter_check_ids = find_starter_check_ids(test_run, starter)
    checks = [check for check in test_run.function.checks if check.id not in starter_check_ids]
    passed_checks = [
        check
        for check, passed in zip(test_run.function.checks, test_run.check_verdicts, strict=True)
        if passed and check.id not in starter_check_ids
    ]
    has_generated_check = not all(check.is_public for check in checks)
    if has_generated_check and all(check.is_public for check in passed_checks):
        return 0
    return sum(check.weight for check in passed_checks) / sum(check.weight for check in checks)


def find_starter_check_ids(test_run: TestRun, starter: Starter | None) -> list[str]:
    """Return the checks that `starter` passes, except those that `test_run` was seen to fail.

    Those keep their weight, so that breaking one costs points. There are none if it passed.
    """
    if starter is None or test_run.passed:
        return []
    failed_ids = {check.id for check in test_run.failed_checks}
    return [check_id for check_id in starter.passed_check_ids if check_id not in failed_ids]


def compute_total_score(results: Iterable[FunctionResult]) -> Points:
    return round_points(sum(result.score for result in results))


class BreakdownState(StrEnum):
    """The state of a BreakdownRow. Pages show the value."""

    PASSED = "passed"
    FAILED = "failed"
    NOT_COUNTED = "not counted"  # The check earned nothing, but was not seen to fail.
    NEAR_MISS_CREDIT = "credit"


class BreakdownRow(NamedTuple):
    """The points for one check, or the credit for a near miss."""

    title: str
    state: BreakdownState
    earned_points: Points
    max_points: Points  # The maximum for the check. It is 0 for the credit.
    reason: str = ""  # Why a check in the state NOT_COUNTED earned nothing.


def build_score_breakdown(function: GradedFunction, result: FunctionResult) -> list[BreakdownRow]:
    """Return a row for each check of `function`, and one for any near-miss credit in `result`."""
    weights = [
        0 if check.id in result.starter_check_ids else check.weight for check in function.checks
    ]
    reason_by_check_id = dict(zip(result.unjudged_check_ids, result.unjudged_reasons, strict=False))
    unearned_ids = {*result.unjudged_check_ids, *result.failed_check_ids}
    # Rounding a running total, passed checks first, makes the rows add up to the score and maximum.
    max_points_by_id = {}
    cumulative_weight = 0.0
    total: Points = 0
    for check, weight in sorted(
        zip(function.checks, weights, strict=True), key=lambda pair: pair[0].id in unearned_ids
    ):
        previous_total = total
        cumulative_weight += weight
        total = round_points(function.points * (cumulative_weight / sum(weights)))
        max_points_by_id[check.id] = round_points(total - previous_total)
    rows = []
    for check in function.checks:
        max_points = max_points_by_id[check.id]
        if check.id in result.unjudged_check_ids:
            state = BreakdownState.NOT_COUNTED
        elif check.id in result.failed_check_ids:
            state = BreakdownState.FAILED
        else:
            state = BreakdownState.PASSED
        earned = max_points if state == BreakdownState.PASSED else 0
        rows.append(
            BreakdownRow(
                title=check.title,
                state=state,
                earned_points=earned,
                max_points=max_points,
                reason=reason_by_check_id.get(check.id, ""),
            )
        )
    if result.near_miss_points:
        rows.append(
            BreakdownRow(
                title=f"is {format_distance(result)}",
                state=BreakdownState.NEAR_MISS_CREDIT,
                earned_points=result.near_miss_points,
                max_points=0,
            )
        )
    return rows


def format_distance(result: FunctionResult) -> str:
    """Return text such as "two small edits from correct", for a result with near-miss credit."""
    edit_count = result.edit_count or 1  # Results that were stored without a count had one edit.
    return f"{_EDIT_COUNT_TEXTS[edit_count]} from correct"
