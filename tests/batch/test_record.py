"""Applying overrides to a grading result, and summarizing the record."""

import pytest

from grader.batch.grading_result import build_empty_result
from grader.batch.learner_summary import summarize_record
from tests.batch.helpers import (
    build_grading_result,
    build_small_key,
    build_small_record,
    read_override,
)

SIX_OF_EIGHT = build_grading_result(J=4, dJ=2)
FAULT = build_empty_result(fault="OSError: \x1b")
KEY_WITH_MANUAL_PART = build_small_key(manual_points={"written": 2})


@pytest.fixture
def apply_overrides(tmp_path):
    """A function that returns ana's record under the text of an overrides.csv."""

    def apply_overrides(text, grading_result=SIX_OF_EIGHT, key=None, previous_score=None):
        key = key or build_small_key()
        path = tmp_path / "overrides.csv"
        path.write_text(text)
        return build_small_record(
            grading_result,
            key=key,
            override=read_override(tmp_path, key),
            previous_score=previous_score,
        )

    return apply_overrides


@pytest.mark.parametrize(
    ("text", "expected_score"),
    [
        ("id,change\nana,1", 7),
        ("id,change\nana,-1.5", 4.5),
        ("id,change\nana,25%", 8),
        ("id,change\nana,5", 8),
        ("id,change\nana,-7", 0),
        ("id,dJ change\nana,1", 7),
        ("id,dJ change\nana,3", 8),
        ("id,dJ_change\nana,9%", 6.36),
        ("id,dJ,change\nana,0,1", 5),
        ("id,score,change\nana,4,1", 5),
        ("id,score,Change\nana,-2,1", 5),
        ("id,score\nana,1 point", 1),
        ("id,score\nana,0", 0),
        ("id,score\nana,2", 2),
    ],
)
def test_override_changes_the_score_but_not_the_graded_score(text, expected_score, apply_overrides):
    record = apply_overrides(text)
    assert record.score == expected_score
    assert record.graded_score == 6


def test_small_bare_total_is_not_applied(apply_overrides):
    record = apply_overrides("id,score\nana,1")
    assert record.score == 6
    assert record.unconfirmed_score == 1
    assert not summarize_record(record).is_final


def test_small_bare_total_that_is_already_on_record_is_applied(apply_overrides):
    assert apply_overrides("id,score\nana,1", previous_score=1).score == 1


def test_small_bare_total_above_the_graded_score_is_applied(apply_overrides):
    assert apply_overrides("id,score\nana,1", build_grading_result(J=0, dJ=0)).score == 1


@pytest.mark.parametrize(
    ("text", "expected_score", "expected_parts"),
    [
        ("id,change\nana,1", 7, ["written"]),
        ("id,written\nana,2", 8, []),
        ("id,score\nana,9", 9, []),
    ],
)
def test_manual_part_is_unmarked_until_it_or_the_total_is_set(
    text, expected_score, expected_parts, apply_overrides
):
    record = apply_overrides(text, key=KEY_WITH_MANUAL_PART)
    assert record.score == expected_score
    assert record.unmarked_parts == expected_parts


def test_fault_gives_no_score_and_an_escaped_note():
    record = build_small_record(FAULT)
    assert record.score is None
    assert record.graded_score is None
    assert record.notes == ["The grader itself failed, so there is no grade. OSError: \\x1b"]


@pytest.mark.parametrize(
    ("text", "expected_score"), [("id,score\nana,5", 5), ("id,change\nana,5", None)]
)
def test_only_a_total_gives_a_score_after_a_fault(text, expected_score, apply_overrides):
    assert apply_overrides(text, FAULT).score == expected_score


def test_gradebook_comment_has_at_most_three_messages():
    record = build_small_record(build_grading_result(f1=0, f2=0, f3=0, f4=0, f5=0))
    assert summarize_record(record).gradebook_comment.endswith("f3 is incorrect. And 2 more.")
