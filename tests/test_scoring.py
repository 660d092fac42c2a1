"""How check verdicts and the near-miss share become points."""

import pytest

from grader.models.case_results import TestRun
from grader.models.grade import FunctionResult
from grader.scoring import Score, compute_passed_share, compute_score, compute_total_score
from tests.builders import build_check, build_function


def build_verdicts(verdicts, points=6, public_indices=()):
    """Return a TestRun with these `verdicts`, for checks of weights 1, 2, 3 and so on."""
    checks = [
        build_check(weight=index + 1, is_public=index in public_indices)
        for index in range(len(verdicts))
    ]
    return TestRun(build_function(checks, points=points), [], verdicts)


@pytest.mark.parametrize(
    ("verdicts", "expected_points"),
    [([True, True, True], 6), ([False, False, False], 0), ([True, False, True], 4)],
)
def test_checks_earn_points_by_weight(verdicts, expected_points):
    assert compute_score(build_verdicts(verdicts)) == Score(expected_points)


def test_points_are_rounded_to_two_decimals():
    assert compute_score(build_verdicts([True, False], points=1)).points == 0.33


def test_public_checks_alone_earn_nothing():
    assert compute_passed_share(build_verdicts([False, True], public_indices=[1])) == 0


def test_public_check_counts_beside_a_generated_one():
    assert compute_passed_share(build_verdicts([True, True, False], public_indices=[1])) == 0.5


def test_near_miss_raises_the_score_to_its_share():
    score = compute_score(build_verdicts([True, False, False]), near_miss_share=0.5, edit_count=1)
    assert score == Score(points=3, near_miss_points=2)


@pytest.mark.parametrize(("edit_count", "expected_points"), [(1, 4), (2, 2), (3, 1), (None, 0)])
def test_each_edit_multiplies_the_credit_by_the_share(edit_count, expected_points):
    score = compute_score(build_verdicts([False], points=8), 0.5, edit_count)
    assert score.points == expected_points


def test_near_miss_does_not_lower_a_higher_score():
    score = compute_score(build_verdicts([False, True, True]), near_miss_share=0.5, edit_count=1)
    assert score == Score(points=5, near_miss_points=0)


def test_near_miss_is_rounded_up():
    assert (
        compute_score(build_verdicts([False], points=1), near_miss_share=1 / 3, edit_count=1).points
        == 0.34
    )


def test_near_miss_never_earns_the_maximum():
    assert (
        compute_score(
            build_verdicts([False], points=0.5), near_miss_share=0.99, edit_count=1
        ).points
        == 0.49
    )


def test_total_has_no_floating_point_error():
    results = [FunctionResult("failed", score, 1) for score in (0.1, 0.2)]
    assert compute_total_score(results) == 0.3
