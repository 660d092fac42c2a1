"""Which runs may change an output directory, and whose submission counts afterwards."""

from pathlib import Path

import pytest

from grader.batch.options import GradeOptions
from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.merging import Override
from grader.batch.regrade_policy import RegradeRequest, merge_learners, require_same_assignment
from grader.batch.store.assignment_store import open_store
from grader.batch.store.state import AssignmentState
from grader.errors import UserError
from tests.batch.helpers import (
    build_grade,
    build_learner,
    build_small_key,
)

LEARNERS = [build_learner(learner_id) for learner_id in ("ana", "bao", "cy")]
SETTINGS_PATH = Path("lab.toml")


def build_state(learners):
    """Return a state in which each of `learners` has passed J and has not started dJ."""
    grades = {learner.id: build_grade(learner.id, J=4, dJ=None) for learner in learners}
    return AssignmentState(learners=learners, grades=grades, gradebook_column="Lab 3")


def build_request(learners=LEARNERS, key=None, column="", **options):
    return RegradeRequest(
        options=GradeOptions(Path("class"), Path("out"), **options),
        key=key or build_small_key(),
        learners=learners,
        gradebook_column=column,
        settings_path=SETTINGS_PATH,
    )


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path) as store:
        store.state = build_state(LEARNERS)
        yield store


@pytest.mark.parametrize(
    ("regrade_request", "expected_message"),
    [
        (build_request(key=build_small_key(J=4, dJ=4, mse=4)), "would grade J, dJ, mse"),
        (build_request(key=build_small_key(dJ=4)), "would grade dJ"),
        (build_request(key=build_small_key(mse=4), settings=SETTINGS_PATH), "would grade mse"),
        (build_request(column="Lab 4"), "column Lab 3, not Lab 4"),
        (build_request(LEARNERS[:1]), "lacks 2 of the 3 learners graded before: bao, cy"),
        (
            build_request([build_learner("ana", "new"), build_learner("bao", "new"), LEARNERS[2]]),
            "2 of 3 learners",
        ),
    ],
)
def test_conflict_is_refused_without_the_replace_option(regrade_request, expected_message, store):
    with pytest.raises(UserError, match=expected_message):
        require_same_assignment(regrade_request, store)
    regrade_request.options.replace = True
    require_same_assignment(regrade_request, store)


@pytest.mark.parametrize(
    "regrade_request",
    [
        build_request(column="Lab 3"),
        build_request(key=build_small_key(J=4, dJ=4, mse=4), settings=SETTINGS_PATH),
        build_request(key=build_small_key(J=4)),
        build_request(LEARNERS[:1], add=True),
        build_request([build_learner("ana", "new"), *LEARNERS[1:]]),
    ],
    ids=["same column", "named settings", "unstarted function", "late work", "one resubmission"],
)
def test_same_assignment_is_accepted_and_keeps_every_learner(regrade_request, store):
    require_same_assignment(regrade_request, store)
    learners, _ = merge_learners(regrade_request, store.state)
    assert [learner.id for learner in learners] == ["ana", "bao", "cy"]


def test_new_maximum_is_refused_while_an_override_sets_a_total(store):
    override = Override(score=Amount(7, is_change=False))
    store.state.grades["bao"] = build_grade("bao", override, J=4, dJ=None)
    (store.directory / "overrides.csv").write_text("id,score\nbao,7")
    with pytest.raises(UserError, match="sets bao out of 8"):
        require_same_assignment(build_request(key=build_small_key(J=30, dJ=4)), store)


def test_late_work_supersedes_the_stored_submission_and_keeps_the_platform_fields():
    state = build_state([build_learner("ana", name="Ana", feedback_path="ana.html")])
    (learner,), _ = merge_learners(build_request([build_learner("ana", "late")], add=True), state)
    assert learner.submission_id == "late"
    assert learner.superseded_digests == ["first"]
    assert learner.feedback_path == "ana.html"


@pytest.mark.parametrize(
    ("regrade_request", "expected_submission_id", "expected_note_count"),
    [
        (build_request(), "late", 1),
        (build_request(add=True), "late", 1),
        (build_request(LEARNERS[:1], add=True), "first", 0),
        (build_request(replace=True), "first", 0),
    ],
    ids=["regrade", "added with the class", "added alone", "replaced"],
)
def test_superseded_submission_is_restored_only_on_request(
    regrade_request, expected_submission_id, expected_note_count
):
    stored = build_learner("ana", "late", superseded_digests=["first"], download_digest="email")
    learners, notes = merge_learners(regrade_request, build_state([stored]))
    assert learners[0].submission_id == expected_submission_id
    assert len(notes) == expected_note_count


@pytest.mark.parametrize(("should_replace", "expected_count"), [(False, 4), (True, 3)])
def test_added_learner_is_kept_until_the_record_is_replaced(should_replace, expected_count):
    state = build_state([*LEARNERS, build_learner("dee", is_added=True)])
    learners, _ = merge_learners(build_request(replace=should_replace), state)
    assert len(learners) == expected_count


def test_grade_without_a_stored_submission_cannot_get_a_new_maximum():
    state = AssignmentState(grades={"dee": build_grade("dee", J=4, dJ=4)})
    with pytest.raises(UserError, match="no copy of the earlier submissions"):
        merge_learners(build_request(key=build_small_key(J=6, dJ=4), add=True), state)
