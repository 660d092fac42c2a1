"""The part of the exports that depends on one learner alone, and so can run in parallel."""

from typing import NamedTuple

from grader.batch.exports.code_files import write_code_files
from grader.batch.exports.feedback_files import build_feedback_file
from grader.batch.exports.feedback_pages import update_feedback_page
from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.review import render_answers
from grader.batch.file_stems import build_file_stems
from grader.batch.grading_result import GradingResult
from grader.batch.learner import Learner
from grader.batch.learner_summary import LearnerSummary, summarize_record
from grader.batch.marking.answers import AnswerFinder
from grader.batch.output_directory import FEEDBACK_DIRECTORY_NAME
from grader.batch.overrides.merging import merge_entries
from grader.batch.overrides.work_digests import compute_work_digests, stamp_typed_marks
from grader.batch.record import build_record
from grader.batch.run_plan import RunPlan
from grader.batch.store.assignment_store import AssignmentStore


class LearnerExport(NamedTuple):
    """What one learner adds to the files of the whole class."""

    graded: GradedSubmission
    summary: LearnerSummary
    feedback_file: bytes | None  # For feedback.zip, if the platform takes one and it is final.
    answer_html_by_digest: dict[str, str]  # For review.html.


class LearnerExporter:
    """It may run in a forked process, so it must neither use `store.cache` nor change the state."""

    def __init__(self, plan: RunPlan, store: AssignmentStore) -> None:
        self._plan = plan
        self._store = store
        self._answer_finder = AnswerFinder(plan.key, plan.course)
        self._file_stems = build_file_stems([learner.id for learner in plan.roster.learners])

    def export_learner(self, learner: Learner, grading_result: GradingResult) -> LearnerExport:
        """Apply the overrides of `learner`, and write their feedback page and their code files."""
        key = self._plan.key
        graded = self._load_graded_submission(learner, grading_result)
        page = update_feedback_page(self._plan, self._store, graded)
        write_code_files(self._store.directory, graded)
        summary = summarize_record(graded.record, graded.entries)
        summary.page_digest = page.digest
        feedback_file = None
        if summary.is_final and learner.feedback_path:
            feedback_file = build_feedback_file(key, graded, page.data)
        return LearnerExport(
            graded=graded,
            summary=summary,
            feedback_file=feedback_file,
            answer_html_by_digest=render_answers(key, graded),
        )

    def _load_graded_submission(
        self, learner: Learner, grading_result: GradingResult
    ) -> GradedSubmission:
        plan = self._plan
        submission = self._store.submissions.read_submission(learner.submission_id)
        submission = self._store.documents.attach_documents(submission, learner)
        answers = self._answer_finder.find_answers(submission)
        previous_grade = self._store.state.grades.get(learner.id)
        work_digests = compute_work_digests(learner, grading_result.result, answers)
        entries = stamp_typed_marks(
            plan.roster.overrides.get(learner.id, []),
            plan.key,
            work_digests=work_digests,
            previous=previous_grade.typed_mark_digests if previous_grade else {},
        )
        record = build_record(
            plan.key,
            learner,
            grading_result,
            override=merge_entries(
                entries, plan.key, rubric=plan.rubric, work_digests=work_digests
            ),
            page_path=f"{FEEDBACK_DIRECTORY_NAME}/{self._file_stems[learner.id]}.html",
            previous_score=previous_grade.score if previous_grade else None,
        )
        return GradedSubmission(
            learner=learner,
            record=record,
            submission=submission,
            plots=grading_result.get_panel_images(),
            answers=answers,
            entries=entries,
            work_digests=work_digests,
        )
