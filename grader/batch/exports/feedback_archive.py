"""feedback.zip: each learner's feedback, with the name and file type that the platform takes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from zipfile import ZipFile

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.learner_summary import compute_marks_digest
from grader.batch.output_directory import COMPLETE_FEEDBACK_ARCHIVE_NAME, FEEDBACK_ARCHIVE_NAME
from grader.batch.run_plan import RunPlan
from grader.batch.store.assignment_store import AssignmentStore
from grader.batch.store.document_store import collect_document_ids
from grader.zip_writer import add_zip_entry


class FeedbackArchive:
    """Writes feedback.zip: call `add_feedback` within `open_zip`, and then `select_new_feedback`.

    Where each upload adds a comment, a run with --add is incremental: feedback.zip has only the
    feedback that is new, and feedback-all.zip has everyone's.
    """

    def __init__(self, plan: RunPlan, store: AssignmentStore) -> None:
        self._plan = plan
        self._store = store
        self._is_incremental = (
            plan.options.add and plan.platform.appends_feedback and bool(store.state.grades)
        )
        self._previous_code_digests = store.state.get_code_digests()
        self._previous_document_ids = store.state.get_document_ids()
        self._all_paths: set[str] = set()
        self._changed_paths: list[str] = []
        self._repeated_paths: list[str] = []  # Unchanged late work that this download has again.

    def open_zip(self) -> AbstractContextManager[ZipFile]:
        """Open the archive that has everyone's feedback."""
        name = COMPLETE_FEEDBACK_ARCHIVE_NAME if self._is_incremental else FEEDBACK_ARCHIVE_NAME
        return _replace_zip(self._store, name)

    def add_feedback(self, zip_file: ZipFile, graded: GradedSubmission, data: bytes) -> None:
        """Add the learner's feedback file `data`, unless another learner's has its path."""
        learner = graded.learner
        path = learner.feedback_path
        if path in self._all_paths:
            return
        self._all_paths.add(path)
        add_zip_entry(zip_file, path, data)
        is_late_work = learner.is_added or bool(learner.superseded_digests)
        if self._has_new_feedback(graded):
            self._changed_paths.append(path)
        elif is_late_work and learner.id in self._plan.download_ids:
            self._repeated_paths.append(path)

    def select_new_feedback(self, has_changed_grades: bool) -> tuple[int, list[str]]:
        """Leave what is to be uploaded in feedback.zip. Return its entry count, and any notes."""
        complete_path = self._store.directory / COMPLETE_FEEDBACK_ARCHIVE_NAME
        total_count = len(self._all_paths)
        if not self._is_incremental:
            complete_path.unlink(missing_ok=True)
            return total_count, []

        # A run in which nothing has changed repeats an earlier --add.
        is_repeat = not self._changed_paths and not has_changed_grades
        new_paths = self._repeated_paths if is_repeat else self._changed_paths
        with _replace_zip(self._store, FEEDBACK_ARCHIVE_NAME) as zip_file:
            if new_paths:
                with ZipFile(complete_path) as complete_zip_file:
                    for path in new_paths:
                        add_zip_entry(zip_file, path, complete_zip_file.read(path))
        notes = []
        if len(new_paths) < total_count:
            notes.append(
                f"The feedback of {len(new_paths):,} of {total_count:,} learners is new in this "
                f"run. If you have not returned the rest yet, return {complete_path.name}, which "
                "has everyone's."
            )
        return len(new_paths), notes

    def _has_new_feedback(self, graded: GradedSubmission) -> bool:
        record = graded.record
        previous = self._store.state.grades.get(record.id)
        if previous is None or previous.is_on_hold:
            return True
        if previous.marks_digest:
            has_new_marks = previous.marks_digest != compute_marks_digest(record)
        else:  # An earlier release stored it, and its feedback had no items or such comments.
            has_new_marks = bool(record.function_comments) or any(
                mark.items or mark.comment for mark in record.marks.values()
            )
        document_ids = collect_document_ids([graded.learner])
        return (
            has_new_marks
            or self._previous_document_ids.get(record.id, document_ids) != document_ids
            or self._previous_code_digests.get(record.id) != graded.learner.digests.code
            or (previous.score, previous.comment) != (record.score, record.comment)
        )


@contextmanager
def _replace_zip(store: AssignmentStore, name: str) -> Iterator[ZipFile]:
    """Yield a new zip that replaces the file `name`, or removes it if no entry is added."""
    with store.open_file(name) as file, ZipFile(file, "w") as zip_file:
        yield zip_file
    if not zip_file.namelist():
        (store.directory / name).unlink()
