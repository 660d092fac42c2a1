"""Decides whether a run may change an output directory, and which submissions count after it.

An output directory records one assignment. A run that could lose or misapply a grade is refused.
"""

from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.batch.documents.versions import merge_documents
from grader.batch.learner import Learner
from grader.batch.options import GradeOptions
from grader.batch.output_directory import OVERRIDES_FILE_NAME
from grader.batch.overrides.entries import TOTAL_COLUMN, match_entries_to_learners
from grader.batch.overrides.reader import read_override_files
from grader.batch.store.assignment_store import AssignmentStore
from grader.batch.store.state import AssignmentState
from grader.errors import UserError
from grader.models.answer_key import AnswerKey
from grader.models.grade import Points

_MAX_LISTED_NAME_COUNT = 5


@dataclass
class RegradeRequest:
    """The inputs of a run that the policy compares with the stored state."""

    options: GradeOptions
    key: AnswerKey  # With the settings applied.
    learners: list[Learner]  # Those of the download.
    gradebook_column: str  # Empty without --gradebook.
    settings_path: Path


def require_same_assignment(request: RegradeRequest, store: AssignmentStore) -> None:
    """Raise UserError if `request` may be for another assignment than the one in `store`."""
    state = store.state
    if not state.grades or request.options.replace:
        return
    conflict = (
        _find_function_conflict(request, state)
        or _find_course_conflict(request.key, store.stored_key)
        or _find_total_conflict(request.key, store)
        or _find_column_conflict(request, state)
        or _find_download_conflict(request, state)
    )
    if not conflict:
        return
    lines = [
        conflict,
        f"Nothing in {store.directory} was changed. Your options:",
        "  For another assignment, use a new --out directory.",
    ]
    if store.settings_path.exists():
        lines.append(
            f"  To regrade with the previous settings, add --settings {store.settings_path}"
        )
    lines += [
        "  For late or new submissions, add --add. All other results are kept.",
        f"  To replace the stored results with this run, add --replace. {OVERRIDES_FILE_NAME} "
        "still applies.",
    ]
    raise UserError("\n".join(lines))


def merge_learners(
    request: RegradeRequest, state: AssignmentState
) -> tuple[list[Learner], list[str]]:
    """Return the learners on record after the run, sorted by id, and notes for the instructor."""
    options = request.options
    stored_learners = {learner.id: learner for learner in state.learners}
    merged: dict[str, Learner] = {}
    notes = []
    for learner in request.learners:
        stored = stored_learners.get(learner.id)
        if stored is None or options.replace:
            merged[learner.id] = replace(learner, is_added=options.add)
            continue
        with_code, code_notes = _merge_code(request, stored, learner)
        merged[learner.id], document_notes = merge_documents(
            with_code,
            stored=stored,
            incoming=learner,
            is_late_work=options.add,
            is_alone=len(request.learners) == 1,
        )
        notes += code_notes + document_notes

    for learner_id, grade in state.grades.items():
        stored = stored_learners.get(learner_id) or Learner(
            id=learner_id,
            name=grade.name,
            files=[],
            submitted_at=grade.submitted_at,
            is_late=grade.is_late,
            attempt=grade.attempt,
        )
        is_kept = options.add or (stored.is_added and not options.replace)
        if learner_id in merged or stored.is_absent or not is_kept:
            continue
        if not stored.submission_id and grade.max_score != request.key.total_points:
            raise UserError(
                f"{options.out} has no copy of the earlier submissions to regrade. Grade the "
                "whole download first, and then add to it."
            )
        merged[learner_id] = stored
    return sorted(merged.values(), key=lambda learner: learner.id), notes


def _merge_code(
    request: RegradeRequest, stored: Learner, learner: Learner
) -> tuple[Learner, list[str]]:
    """Return the learner to store, with the code of `stored` or of `learner`, and any notes."""
    is_late_work = request.options.add
    has_only_documents = bool(learner.documents) and not learner.digests.has_code
    has_stored_code = stored.digests.has_code and not (stored.is_absent or stored.digests.is_empty)
    has_added_code = stored.is_added or bool(stored.superseded_digests)
    if has_only_documents and has_stored_code and (is_late_work or has_added_code):
        return stored, [
            f"{learner.id}: this submission has no readable code, so the stored code still counts."
        ]
    if stored.has_superseded(learner) and not _is_correction(request, learner, stored):
        # A legacy digest can depend on a message's wording, so the current one is stored too.
        digests = dict.fromkeys([*stored.superseded_digests, learner.digests.version])
        return replace(stored, superseded_digests=list(digests)), [
            f"{learner.id}: the submission that was added later still counts, not this older "
            "one. To restore the older one, --add it alone."
        ]
    return _replace_submission(stored, learner, is_late_work), []


def _is_correction(request: RegradeRequest, learner: Learner, stored: Learner) -> bool:
    """Return whether the instructor means to restore the superseded submission of `learner`.

    Regrading or adding a download again must not undo the late work that was added since. So it is
    restored only if it is added alone, or from the path that its replacement came from.
    """
    is_from_same_path = learner.download_digest == stored.download_digest
    return request.options.add and (len(request.learners) == 1 or is_from_same_path)


def _replace_submission(stored: Learner, learner: Learner, is_late_work: bool) -> Learner:
    """Return the learner to store in place of `stored`, with the submission of `learner`."""
    new_version = learner.digests.version
    superseded_digests = [digest for digest in stored.superseded_digests if digest != new_version]
    if is_late_work and stored.digests.version not in ("", new_version):
        superseded_digests.append(stored.digests.version)
    if is_late_work and not (learner.feedback_path or learner.name):
        # The file came by email, so the platform's name, dates and feedback path still apply.
        learner = replace(
            stored,
            submission_id=learner.submission_id,
            digests=learner.digests,
            download_digest=learner.download_digest,
            notes=learner.notes,
            is_absent=False,
        )
    is_added = stored.is_added or (is_late_work and stored.is_absent)
    return replace(learner, is_added=is_added, superseded_digests=superseded_digests)


def _find_function_conflict(request: RegradeRequest, state: AssignmentState) -> str | None:
    previous_names = next(
        (set(grade.statuses) for grade in state.grades.values() if grade.statuses), None
    )
    names = {function.name for function in request.key.functions}
    if previous_names is None or names == previous_names:
        return None
    # Naming the settings with --settings confirms a wider or narrower selection.
    if request.options.settings and (names > previous_names or names < previous_names):
        return None
    started_names = {
        name
        for grade in state.grades.values()
        for name, status in grade.statuses.items()
        if status != "not_started"
    }
    if started_names and started_names <= names < previous_names:
        return None
    source = request.settings_path if request.settings_path.exists() else "no settings"
    return (
        f"This output directory has grades for {_format_names(previous_names)}, but this run "
        f"would grade {_format_names(names)} ({source})."
    )


def _find_course_conflict(key: AnswerKey, stored_key: AnswerKey | None) -> str | None:
    """Return a message if `key` has the kit's version of an exercise that was the instructor's."""
    if stored_key is None:
        return None
    custom_names = {exercise.name for exercise in stored_key.exercises if exercise.is_custom}
    kit_names = {exercise.name for exercise in key.required_exercises if not exercise.is_custom}
    if replaced_names := custom_names & kit_names:
        return (
            f"This output directory was graded with your own {_format_names(replaced_names)}. Run "
            "the command from your course directory."
        )
    return None


def _find_total_conflict(key: AnswerKey, store: AssignmentStore) -> str | None:
    """Return a message if the maximum score changes under an override that sets a total."""
    grades = store.state.grades
    previous_total: Points | None = next(
        (grade.max_score for grade in grades.values() if grade.statuses), None
    )
    if previous_total in (None, key.total_points):
        return None
    all_entries = read_override_files(store.directory, key).entries_by_typed_id
    overridden_ids = [grade.id for grade in grades.values() if grade.score != grade.graded_score]
    entries_by_id, _ = match_entries_to_learners(all_entries, overridden_ids)
    file_name_by_stale_id = {
        learner_id: entry.file_name
        for learner_id, entries in entries_by_id.items()
        for entry in entries
        if entry.column == TOTAL_COLUMN
        and entry.amount
        and not entry.is_change
        and entry.amount.points == grades[learner_id].score
    }
    if not file_name_by_stale_id:
        return None
    return (
        f"The total would go from {previous_total} to {key.total_points}, but "
        f"{_format_names(set(file_name_by_stale_id.values()))} sets "
        f"{_format_names(set(file_name_by_stale_id))} out of {previous_total}. Update those rows."
    )


def _find_column_conflict(request: RegradeRequest, state: AssignmentState) -> str | None:
    column = request.gradebook_column
    if column and state.gradebook_column not in ("", column):
        return (
            f"This output directory's grades are for the column {state.gradebook_column}, not "
            f"{column}."
        )
    return None


def _find_download_conflict(request: RegradeRequest, state: AssignmentState) -> str | None:
    """Return a message if the download lacks a learner, or most of its code is different."""
    if request.options.add:
        return None
    optional_ids = {
        learner.id for learner in state.learners if learner.is_added or learner.is_absent
    }
    download_ids = {learner.id for learner in request.learners}
    if missing_ids := state.grades.keys() - download_ids - optional_ids:
        return (
            f"This download lacks {len(missing_ids):,} of the {len(state.grades):,} learners "
            f"graded before: {_format_names(missing_ids)}."
        )
    stored_learners = {learner.id: learner for learner in state.learners if learner.submission_id}
    change_flags = [
        learner.digests.code != stored.digests.code and not stored.has_superseded(learner)
        for learner in request.learners
        if (stored := stored_learners.get(learner.id))
    ]
    changed_count = sum(change_flags)
    if changed_count > max(len(change_flags) / 2, 1):
        return (
            f"The submissions of {changed_count:,} of {len(change_flags):,} learners differ from "
            "the stored ones, so this may be another assignment."
        )
    return None


def _format_names(names: set[str]) -> str:
    """Return `names` sorted and joined. A long list ends with the count of the rest."""
    items = sorted(names)
    if len(items) > _MAX_LISTED_NAME_COUNT:
        shown_count = _MAX_LISTED_NAME_COUNT - 1
        items = [*items[:shown_count], f"and {len(names) - shown_count:,} more"]
    return ", ".join(items)
