"""The scores, mistakes, reviews and changed grades of a class."""

import pytest
from msgspec.structs import replace

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.statistics import ClassStatistics
from grader.batch.grading_result import build_empty_result
from grader.batch.learner_summary import summarize_record
from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.merging import Override
from grader.batch.store.state import AssignmentState
from grader.models.submission import Submission
from tests.batch.helpers import (
    build_grade,
    build_grading_result,
    build_learner,
    build_small_key,
    build_small_record,
)

SIX_OF_EIGHT = build_grading_result(J=4, dJ=2)
FULL_MARKS = build_grading_result(J=4, dJ=4)
TOTAL_OF_SIX = Override(score=Amount(6, is_change=False))
PREVIOUS_STATE = AssignmentState(
    learners=[build_learner("ana")], grades={"ana": build_grade("ana", J=4, dJ=2)}
)


def compute_statistics(records, previous_state=None, code_digest="first", change_causes=()):
    statistics = ClassStatistics(
        build_small_key(), previous_state or AssignmentState(), list(change_causes)
    )
    for record in records:
        learner = build_learner(record.id, code_digest)
        graded = GradedSubmission(
            learner=learner, record=record, submission=Submission(), plots={}, answers={}
        )
        statistics.add_learner(graded, summarize_record(record))
    return statistics


def test_scores_leave_out_a_learner_with_a_fault():
    results = [FULL_MARKS, SIX_OF_EIGHT, build_grading_result(J=1), build_empty_result("OSError")]
    statistics = compute_statistics(map(build_small_record, results))
    assert statistics.format_headline() == "Mean 5 and median 6, out of 8. Full score: 1 of 4."
    assert statistics.compute_histogram() == [0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1]
    assert statistics.changes == []


def test_mistakes_are_ranked_by_learner_count():
    results = [build_grading_result(J=0, dJ=0), SIX_OF_EIGHT]
    groups = compute_statistics(map(build_small_record, results)).rank_mistakes()
    assert [(group.description, len(group.learners)) for group in groups] == [
        ("dJ is incorrect.", 2),
        ("J is incorrect.", 1),
    ]


def test_exercise_is_unstarted_if_no_learner_has_started_it():
    results = [build_grading_result(J=None, dJ=None), build_grading_result(J=0, dJ=None)]
    assert compute_statistics(map(build_small_record, results)).find_unstarted_exercises() == [
        "ex_dJ"
    ]


def test_submission_without_any_function_needs_review():
    record = build_small_record(build_grading_result(J=None, dJ=None))
    (review,) = compute_statistics([record]).reviews
    assert [flag.message for flag in review.flags] == ["No function has been written."]


@pytest.mark.parametrize(
    ("record", "code_digest", "expected_descriptions"),
    [
        (build_small_record(SIX_OF_EIGHT), "second", []),
        (build_small_record(FULL_MARKS), "first", ["6 to 8 (changed settings)"]),
        (build_small_record(FULL_MARKS), "second", ["6 to 8 (new submission, changed settings)"]),
        (build_small_record(FULL_MARKS, "bao"), "first", ["no grade to 8 (new)"]),
        (
            build_small_record(build_empty_result("OSError")),
            "first",
            ["6 to no grade (changed settings)"],
        ),
        (
            build_small_record(SIX_OF_EIGHT, override=Override(score=Amount(1, is_change=True))),
            "first",
            ["6 to 7 (overrides)"],
        ),
        (
            build_small_record(SIX_OF_EIGHT, key=build_small_key(J=4, dJ=6)),
            "first",
            ["6 of 8 to 6 of 10 (changed settings)"],
        ),
    ],
)
def test_changed_grade_is_listed_with_its_causes(record, code_digest, expected_descriptions):
    statistics = compute_statistics(
        [record], PREVIOUS_STATE, code_digest=code_digest, change_causes=["changed settings"]
    )
    assert [change.description for change in statistics.changes] == expected_descriptions


def test_new_graded_score_under_an_override_needs_review():
    record = build_small_record(FULL_MARKS, override=TOTAL_OF_SIX)
    statistics = compute_statistics([record], PREVIOUS_STATE)
    assert statistics.changes == []
    (review,) = statistics.reviews
    assert "now earns 8, not 6" in review.flags[0].message


@pytest.mark.parametrize(
    ("unmarked_count", "expected_text"),
    [
        (1, "1 of 3 learners. The others have mean 7 and median 7, out of 8."),
        (2, "2 of 3 learners. The code alone has mean 6 and median 6, out of 8."),
    ],
)
def test_headline_does_not_count_missing_manual_points_as_zero(unmarked_count, expected_text):
    record = build_small_record(SIX_OF_EIGHT)
    records = [replace(record, unmarked_parts=["essay"])] * unmarked_count
    records += [replace(record, score=7)] * (3 - unmarked_count)
    assert expected_text in compute_statistics(records).format_headline()
