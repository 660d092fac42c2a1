"""Credit by distance, and the reasons for the points that are lost."""

import pytest
from msgspec.structs import replace

from grader.sandbox import time_budget
from grader.scoring import BreakdownState, build_score_breakdown
from tests.helpers import CORE_FUNCTION_NAMES, HALF_SLOPE, build_script, get_failed_functions

MSE_TEMPLATE = """\
def mse(X_b, y, theta):
    total = {start}
    for i in range({first_index}, len(y)):
        total {operator} (X_b[i] @ theta - y[i]) ** 2
    return total / len(y)
"""


@pytest.mark.parametrize(
    ("start", "first_index", "operator", "edit_count"),
    [(0, 1, "+=", 1), (0, 1, "-=", 2), (1, 1, "+=", 2)],
)
def test_score_is_the_share_to_the_power_of_the_edit_count(
    start, first_index, operator, edit_count, grade_function, answer_key
):
    source = MSE_TEMPLATE.format(start=start, first_index=first_index, operator=operator)
    result = grade_function("mse", source)
    rows = build_score_breakdown(answer_key.get_function("mse"), result)
    assert result.edit_count == edit_count
    assert result.score == pytest.approx(result.max_score * 0.5**edit_count, abs=0.01)
    assert sum(row.earned_points for row in rows) == pytest.approx(result.score)


@pytest.mark.parametrize("body", ["print(2 * (t - 2.5))", "print('slope:', 2 * t - 5)"])
def test_printing_the_result_is_one_edit_from_correct(body, grade_function):
    result = grade_function("dJ", f"def dJ(t):\n    {body}")
    assert (result.edit_count, result.score) == (1, 2)


def test_three_edits_earn_the_cube_of_the_share(grade_function):
    source = "def dJ(t):\n    gap = t + 2.5\n    slope = 2 * gpa\n    print(slope)"
    result = grade_function("dJ", source)
    assert result.edit_count == 3
    assert result.score == 0.5


@pytest.mark.parametrize(("share", "expected_score"), [(0, 0), (0.25, 1), (0.99, 3.96)])
def test_credit_follows_the_setting(share, expected_score, grade_function, answer_key):
    key = replace(answer_key, near_miss_share=share)
    assert grade_function("dJ", HALF_SLOPE, key).score == expected_score


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *(
            ("predict", f"def predict(X_b, theta):\n    {body}")
            for body in [
                "return X_b",
                "return 0",
                "print(X_b)",
                "return X_b.copy()",
                "return X_b * 1",
                "return theta * 0",
                "y = X_b\n    return y",
                "unused = 1 + 2 * 3 - 4 / 5 + 6 * 7\n    return X_b * 1",
            ]
        ),
        ("dJ", "def dJ(theta):\n    return 2 * 2.5"),
        ("dJ", "def dJ(theta):\n    return theta + 0"),
        ("dJ", "def dJ(theta)\n    return theta"),
    ],
)
def test_constant_or_echoing_answer_earns_nothing(name, source, grade_function):
    assert grade_function(name, source).score == 0


def test_patch_that_writes_most_of_the_function_earns_nothing(grade_function):
    result = grade_function("mse", "def mse(X_b, y, theta):\n    return X_b @ theta")
    assert result.near_miss_points == 0


def test_edit_count_is_none_without_a_patch(grade_function):
    assert grade_function("dJ", "def dJ(t):\n    return np.tan(t) % 7").edit_count is None


def test_each_check_that_was_not_reached_has_a_reason(grade_function, core_key):
    source = "def gradient_descent(start, eta, n_iters=10000, epsilon=1e-8):\n    while 1: pass"
    result = grade_function("gradient_descent", source, core_key)
    rows = build_score_breakdown(core_key.get_function("gradient_descent"), result)
    reasons = {row.reason for row in rows if row.state == BreakdownState.NOT_COUNTED}
    assert reasons == {"not run, because an earlier call did not finish"}


def test_search_stops_at_its_own_time_total(grade_submission, monkeypatch):
    monkeypatch.setattr(time_budget, "SCREENING_TOTAL", 0)
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE))
    assert result.functions["dJ"].edit_count is None
    assert get_failed_functions(result) == ["dJ"]
