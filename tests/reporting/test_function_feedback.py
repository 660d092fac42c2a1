"""The feedback on one function."""

from grader.models.grade import CodeListing, Evidence, FunctionResult
from grader.reporting.function_feedback import format_evidence, format_failure, format_points
from grader.reporting.html import render_code_spans
from grader.scoring import BreakdownState, build_score_breakdown
from tests.builders import build_check, build_function


def build_failed_result(**fields):
    return FunctionResult(status="failed", score=3, max_score=6, location="hw.py:1", **fields)


def test_score_breakdown_has_row_for_each_check_and_credit():
    function = build_function(
        [build_check(check_id="a"), build_check(check_id="b", weight=2), build_check(check_id="c")]
    )
    result = build_failed_result(
        failed_check_ids=["b"],
        unjudged_check_ids=["c"],
        unjudged_reasons=["not run"],
        near_miss_points=1.5,
        edit_count=2,
    )
    assert build_score_breakdown(function, result) == [
        ("a", BreakdownState.PASSED, 1.5, 1.5, ""),
        ("b", BreakdownState.FAILED, 0, 3, ""),
        ("c", BreakdownState.NOT_COUNTED, 0, 1.5, "not run"),
        ("is two small edits from correct", BreakdownState.NEAR_MISS_CREDIT, 1.5, 0, ""),
    ]


def test_points_line_gives_a_reason_for_each_check_that_earned_nothing():
    result = build_failed_result(
        failed_check_titles=["a", "b", "c"],
        unjudged_check_titles=["d", "e"],
        unjudged_reasons=["not run", "not run"],
        near_miss_points=1,
        edit_count=3,
    )
    assert format_points(result) == [
        "3 of 6 points (raised from 2, because it is three small edits from correct). "
        'Failed checks: "a", "b" and 1 more.',
        'Uncounted checks: "d", "e" (not run).',
    ]


def test_result_stored_without_an_edit_count_is_one_edit_from_correct():
    result = build_failed_result(failed_check_titles=["a"], near_miss_points=1)
    assert "one small edit" in format_points(result)[0]


def test_quoted_code_is_marked_up_and_escaped():
    assert render_code_spans("`a < <b>` & c") == "<code>a &lt; &lt;b&gt;</code> &amp; c"


def test_carets_align_under_wide_characters():
    listing = CodeListing("hw.py:1", 1, "和 = 差", highlights=[(1, 4, 5)], caption="here")
    lines = format_failure(build_failed_result(listings=[listing]))
    assert [line.text for line in lines[1:]] == ["   1 | 和 = 差", "     |      ^^ here"]


def test_only_first_hint_is_shown_and_can_be_omitted():
    result = build_failed_result(hints=["first", "second"])
    assert format_failure(result)[1:] == [("  first", "cyan")]
    assert format_failure(result, include_hint=False)[1:] == []


def test_traceback_is_omitted_if_it_only_repeats_the_location():
    same_line = build_failed_result(evidence=Evidence(traceback=["hw.py:1: g()"]))
    other_line = build_failed_result(evidence=Evidence(traceback=["hw.py:12: g()"]))
    assert format_evidence(same_line) == []
    assert format_evidence(other_line) == ["at hw.py:12: g()"]


def test_rounded_score_breakdown_adds_up():
    function = build_function([build_check(check_id=check_id) for check_id in "abcdefg"])
    rows = build_score_breakdown(function, build_failed_result(failed_check_ids=["a", "c"]))
    assert round(sum(row.earned_points for row in rows), 2) == round(6 * 5 / 7, 2)
    assert round(sum(row.max_points for row in rows), 2) == 6
