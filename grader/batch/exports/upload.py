"""upload.csv: the grades for the platform to import. One in doubt is left out, with a note."""

from typing import NamedTuple

from grader.batch.exports.statistics import ClassStatistics
from grader.batch.gradebook import (
    UploadHistory,
    UploadRow,
    build_upload_csv,
    find_external_grade,
    would_damage_comments,
)
from grader.batch.learner import format_learner_label
from grader.batch.lms.platform import Gradebook, RosterEntry
from grader.batch.output_directory import UPLOAD_FILE_NAME
from grader.batch.overrides.reader import list_override_files
from grader.batch.run_plan import RunPlan
from grader.batch.store.assignment_store import AssignmentStore
from grader.batch.store.state import AssignmentState
from grader.models.answer_key import AnswerKey

_EXERCISE_PREFIX_LENGTH = 4  # "ex" and two digits.


class UploadResult(NamedTuple):
    """What the instructor is told about upload.csv."""

    notes: list[str]
    no_upload_reason: str = ""  # Why there is no grade to upload although a gradebook was given.


def update_upload(
    plan: RunPlan, store: AssignmentStore, statistics: ClassStatistics
) -> UploadResult:
    """Write upload.csv if the run has a gradebook, and otherwise remove it if it is stale."""
    gradebook = plan.roster.gradebook
    if gradebook is None:
        return UploadResult(
            _remove_stale_upload(store, has_changed_grades=bool(statistics.changes))
        )
    unstarted_exercises = statistics.find_unstarted_exercises()
    if unstarted_exercises and "exercises" not in plan.settings.values:
        reason = _describe_unstarted_exercises(plan.key, unstarted_exercises)
        return UploadResult(store.remove_table(UPLOAD_FILE_NAME), reason)

    histories = store.state.upload_histories
    rows, notes = _select_rows(plan, gradebook, statistics=statistics, state=store.state)
    if would_damage_comments(gradebook, rows, histories):
        notes.append(
            f"{UPLOAD_FILE_NAME} has no comment column. {gradebook.platform} has comments that "
            "were not uploaded from this output directory, and importing the column would strip "
            "their formatting."
        )
    # build_upload_csv adds the rows to `histories`, which write_table saves before the file.
    notes += store.write_table(UPLOAD_FILE_NAME, build_upload_csv(gradebook, rows, histories))
    if not plan.roster.learner_id_by_entry:
        return UploadResult(
            notes, f"{UPLOAD_FILE_NAME} has no grades: {plan.roster.no_match_reason}"
        )
    if not rows:
        return UploadResult(
            notes, f"{UPLOAD_FILE_NAME} has no grades, for the reasons in the notes."
        )
    return UploadResult(notes)


def _select_rows(
    plan: RunPlan, gradebook: Gradebook, *, statistics: ClassStatistics, state: AssignmentState
) -> tuple[dict[RosterEntry, UploadRow], list[str]]:
    """Return a row for each final grade, and a note in its place if it was set on the platform."""
    grades = {grade.id: grade for grade in statistics.learners}
    rows = {}
    notes = []
    for entry, learner_id in plan.roster.learner_id_by_entry.items():
        grade = grades[learner_id]
        if grade.score is None or grade.is_on_hold:
            continue
        share = grade.score / plan.key.total_points
        known_shares = [share]
        previous = state.grades.get(learner_id)
        if not state.has_complete_upload_history and previous and previous.score is not None:
            known_shares.append(previous.score / previous.max_score)
        history = state.upload_histories.get(entry.id, UploadHistory())
        external_grade = find_external_grade(gradebook, entry, known_shares, history)
        if external_grade and not plan.options.overwrite_grades:
            notes.append(
                f"{format_learner_label(entry.id, entry.name)} has {external_grade} on "
                f"{gradebook.platform}, which was not uploaded from this output directory. That "
                "grade is unchanged. --overwrite-grades replaces it."
            )
        else:
            rows[entry] = UploadRow(share, grade.gradebook_comment)
    return rows, notes


def _describe_unstarted_exercises(key: AnswerKey, unstarted_exercises: list[str]) -> str:
    started_prefixes = ", ".join(
        f'"{exercise.name[:_EXERCISE_PREFIX_LENGTH]}"'
        for exercise in key.graded_exercises
        if exercise.name not in unstarted_exercises
    )
    suggestion = started_prefixes or '"all"'
    return (
        f"No {UPLOAD_FILE_NAME} was written: no learner has started "
        f"{', '.join(unstarted_exercises)}. List the assigned exercises in grader.toml: "
        f'exercises = [{suggestion}], or "all" if all were assigned.'
    )


def _remove_stale_upload(store: AssignmentStore, has_changed_grades: bool) -> list[str]:
    """Remove upload.csv if a grade or an override file has changed since it was written."""
    path = store.directory / UPLOAD_FILE_NAME
    if not path.exists():
        return []
    has_newer_overrides = any(
        override_path.stat().st_mtime > path.stat().st_mtime
        for override_path in list_override_files(store.directory)
    )
    if not has_changed_grades and not has_newer_overrides:
        return []
    notes = store.remove_table(UPLOAD_FILE_NAME)
    return [
        *notes,
        f"{UPLOAD_FILE_NAME} was out of date, and was removed. Pass --gradebook to write it again.",
    ]
