"""Output directories in earlier formats open with their grades, late work and upload history."""

import json
from pathlib import Path

import msgspec
import pytest

from grader.answer_key.serialization import read_key
from grader.batch.digests import hash_bytes
from grader.batch.store.assignment_store import open_store
from grader.batch.store.state import STATE_FORMAT
from tests.batch.helpers import (
    read_records,
)
from tests.helpers import (
    extract_release_archive,
)


def read_state(directory):
    with open_store(directory) as store:
        return store.state


def convert_to_format_2(directory):
    """Rewrite the format 1 state of `directory` as format 2, whose digests are in tables.json."""
    state_path = directory / ".grader" / "assignment.json"
    learners = msgspec.to_builtins(read_state(directory).learners)
    state = json.loads(state_path.read_bytes()) | {"format": 2, "learners": learners}
    state_path.write_text(json.dumps(state))
    table_digests = {
        name: [hash_bytes((directory / name).read_bytes())] for name in ("grades.csv", "upload.csv")
    }
    (directory / ".grader" / "tables.json").write_text(json.dumps(table_digests))
    (directory / ".grader" / "journal.sqlite").unlink()


@pytest.fixture(params=["no state file", "format 1", "format 2"])
def stored_directory(request, tmp_path):
    """An output directory in each earlier format."""
    if request.param == "no state file":
        extract_release_archive("0.1.0", tmp_path)
        return tmp_path / "graded"
    extract_release_archive("0.2.0", tmp_path)
    directory = tmp_path / "course" / "graded"
    if request.param == "format 2":
        convert_to_format_2(directory)
    return directory


def test_grades_and_table_digests_are_imported_once(stored_directory):
    expected_scores = {
        learner_id: record["score"] for learner_id, record in read_records(stored_directory).items()
    }
    with open_store(stored_directory) as store:
        state = store.state
        store.begin_run(store.stored_key)
    assert state.format == STATE_FORMAT
    assert {grade.id: grade.score for grade in state.grades.values()} == expected_scores
    for name in ("grades.csv", "upload.csv"):
        assert hash_bytes((stored_directory / name).read_bytes()) in state.table_digests[name]
    assert not (stored_directory / ".grader" / "tables.json").exists()

    (stored_directory / "results.json").write_text("replaced by a run that was then killed")
    (stored_directory / ".grader" / "journal.sqlite").unlink()
    assert read_state(stored_directory) == state


def test_release_0_1_0_retains_the_results_that_cannot_be_regraded(release_0_1_0_directory):
    state = read_state(Path("graded"))
    assert list(state.retained_results) == ["ana", "bao", "cy"]
    result = state.retained_results["bao"].result
    assert result.score == 16  # An override makes it 18.
    assert "is the slope of J" in result.functions["dJ"].failed_check_ids
    assert state.key_fingerprint == read_key(Path("graded/answer.key")).fingerprint
    assert not state.has_complete_upload_history


def test_release_0_2_0_keeps_late_work_and_upload_history(release_0_2_0_directory):
    stored_state = json.loads(Path("graded/.grader/assignment.json").read_bytes())
    state = read_state(Path("graded"))
    assert msgspec.to_builtins(state.upload_histories) == stored_state["sent"]
    assert state.has_complete_upload_history
    assert state.retained_results == {}
    for learner, stored_learner in zip(state.learners, stored_state["learners"], strict=True):
        assert learner.superseded_digests == stored_learner["superseded"]
        assert learner.is_added == stored_learner["added"]
        assert learner.digests.legacy == stored_learner["work"]
