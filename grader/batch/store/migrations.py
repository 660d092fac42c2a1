"""Converts what earlier releases stored. No other module of this package knows their formats.

    Written by  assignment.json  Previous grades  Table digests    Submissions
    0.1.0       none             results.json     journal.sqlite   not stored
    0.2.0       format 1         results.json     journal.sqlite   stored, without digests
                format 2         results.json     tables.json      stored
    0.3.0       format 3         assignment.json  assignment.json  stored

A migration only reads. AssignmentStore saves its result before it replaces any other file.
"""

import sqlite3
from contextlib import suppress
from pathlib import Path

import msgspec

from grader.batch.digests import DIGEST_LENGTH, SubmissionDigests, compute_submission_digests
from grader.batch.grading_result import GradingResult
from grader.batch.learner import Learner
from grader.batch.learner_summary import summarize_record
from grader.batch.output_directory import GRADES_FILE_NAME, RESULTS_FILE_NAME, UPLOAD_FILE_NAME
from grader.batch.record import LearnerRecord
from grader.batch.store.json_files import read_versioned_json, report_damage
from grader.batch.store.state import STATE_FORMAT, AssignmentState
from grader.batch.store.submission_store import SubmissionStore
from grader.errors import UserError
from grader.models.answer_key import KEY_FORMAT, AnswerKey
from grader.models.grade import RESULTS_FORMAT, SubmissionResult

# An overrides.csv with just this in it was written by an earlier release, not by the instructor.
LEGACY_OVERRIDES_HEADER = b"id,score,comment\r\n"
_TABLE_DIGESTS_PATH = ".grader/tables.json"
_FORMAT_WITHOUT_STATE_FILE = 0


class _ResultsFile(msgspec.Struct):
    """results.json, with its records undecoded, so that one is in memory at a time."""

    submissions: list[msgspec.Raw]


def build_initial_state(key: AnswerKey | None) -> AssignmentState:
    """Return the state to migrate for a directory without assignment.json, whose key is `key`."""
    return AssignmentState(
        format=_FORMAT_WITHOUT_STATE_FILE,
        key_fingerprint=key.fingerprint if key else "",
        has_complete_upload_history=False,
    )


def migrate_state(
    state: AssignmentState,
    directory: Path,
    *,
    submissions: SubmissionStore,
    cache_connection: sqlite3.Connection,
) -> None:
    """Update `state` in place to STATE_FORMAT, from the other files of the output `directory`."""
    if state.format == 1:
        for learner in state.learners:
            learner.digests = _compute_missing_digests(learner, submissions)
    if state.format < 3:
        _import_results(state, directory / RESULTS_FILE_NAME)
        state.table_digests = _read_table_digests(directory, cache_connection)
    state.format = STATE_FORMAT


def remove_migrated_files(directory: Path) -> None:
    """Remove the files of the output `directory` whose contents assignment.json has taken over."""
    (directory / _TABLE_DIGESTS_PATH).unlink(missing_ok=True)


def get_key_migration_notes(key: AnswerKey, key_file_name: str) -> list[str]:
    """Return what the instructor must know when a key is rebuilt from the stored `key`."""
    if key.format < KEY_FORMAT and any(exercise.is_custom for exercise in key.exercises):
        return [
            f"{key_file_name} is from a release that could not detect an edit of a Hypothesis "
            "strategy, so such checks keep their stored inputs. To replace those, change the "
            "check's count."
        ]
    return []


def _compute_missing_digests(learner: Learner, submissions: SubmissionStore) -> SubmissionDigests:
    if learner.submission_id:
        with suppress(UserError):  # A missing submission is reported if it is needed.
            return compute_submission_digests(submissions.read_submission(learner.submission_id))
    return SubmissionDigests(code=learner.submission_id, version=learner.submission_id)


def _import_results(state: AssignmentState, results_path: Path) -> None:
    """Fill in `state.grades` and `state.retained_results` from `results_path`, if it exists."""
    if not results_path.exists():
        return
    regradable_ids = {
        learner.id for learner in state.learners if learner.submission_id or learner.is_absent
    }
    results_file = read_versioned_json(results_path, _ResultsFile, RESULTS_FORMAT)
    for encoded_record in results_file.submissions:
        with report_damage(results_path):
            record = msgspec.json.decode(encoded_record, type=LearnerRecord)
        state.grades[record.id] = summarize_record(record)
        if record.id not in regradable_ids:
            state.retained_results[record.id] = _extract_grading_result(record)


def _extract_grading_result(record: LearnerRecord) -> GradingResult:
    """Return the result in `record` as it was before the overrides were applied."""
    for function_result in record.functions.values():
        # Release 0.1.0 identified a check by its title.
        function_result.failed_check_ids = function_result.failed_check_titles
    result = SubmissionResult(
        score=record.graded_score or 0,
        max_score=record.max_score,
        functions=record.functions,
        final_checks=record.final_checks,
        notes=record.notes,
    )
    return GradingResult(result, fault=record.fault)


def _read_table_digests(
    directory: Path, cache_connection: sqlite3.Connection
) -> dict[str, list[str]]:
    path = directory / _TABLE_DIGESTS_PATH
    if path.exists():
        with report_damage(path):
            return msgspec.json.decode(path.read_bytes(), type=dict[str, list[str]])
    # The table `written` has the SHA-256 of each CSV file, without the file's name.
    if not cache_connection.execute("pragma table_info(written)").fetchall():
        return {}
    rows = cache_connection.execute("select lower(hex(digest)) from written")
    digests = [digest[:DIGEST_LENGTH] for (digest,) in rows]
    return dict.fromkeys((GRADES_FILE_NAME, UPLOAD_FILE_NAME), digests)
