"""Writes every export of a run, in one pass over the learners."""

from collections.abc import Generator, Iterable
from contextlib import closing
from typing import NamedTuple

from grader.batch.exports import code_files, feedback_pages
from grader.batch.exports.feedback_archive import FeedbackArchive
from grader.batch.exports.grades_table import GradesTable
from grader.batch.exports.learner_exporter import LearnerExport, LearnerExporter
from grader.batch.exports.next_steps import build_next_steps
from grader.batch.exports.report import render_report
from grader.batch.exports.results import ResultsWriter
from grader.batch.exports.review import ReviewWriter
from grader.batch.exports.statistics import ClassStatistics
from grader.batch.exports.upload import update_upload
from grader.batch.fork_map import map_in_forks
from grader.batch.grading_result import GradingResult
from grader.batch.output_directory import (
    GRADES_FILE_NAME,
    REPORT_FILE_NAME,
    RESULTS_FILE_NAME,
    REVIEW_FILE_NAME,
)
from grader.batch.run_plan import RunPlan
from grader.batch.store.assignment_store import AssignmentStore
from grader.reporting.html import enable_bytecode_cache

_MIN_LEARNERS_PER_PROCESS = 25  # Fewer take less time than starting the process does.
_MAX_PROCESS_COUNT = 4  # More would wait for the parent, which writes the class's files.


class ExportResult(NamedTuple):
    """What the terminal summary says about the exports."""

    statistics: ClassStatistics
    notes: list[str]  # The plan's notes for the instructor, and then those of the exports.
    feedback_count: int  # The entries in feedback.zip.
    no_upload_reason: str  # Why there is no grade to upload although a gradebook was given.


def write_exports(
    plan: RunPlan, store: AssignmentStore, grading_results: Iterable[GradingResult]
) -> ExportResult:
    """Write every export. `grading_results` has one for each learner, in the order of the roster.

    results.json is replaced last, so a script never reads the results of an incomplete run.
    """
    enable_bytecode_cache()
    statistics = ClassStatistics(plan.key, store.state, plan.change_causes)
    grades_table = GradesTable(plan.key)
    archive = FeedbackArchive(plan, store)
    with store.open_file(RESULTS_FILE_NAME) as results_file:
        results = ResultsWriter(results_file, plan.key.seed, plan.environment)
        with (
            archive.open_zip() as zip_file,
            store.open_file(REVIEW_FILE_NAME) as review_file,
            closing(_export_learners(plan, store, grading_results)) as learner_exports,
        ):
            review = ReviewWriter(review_file, plan.key, plan.rubric)
            for graded, summary, feedback_file, answer_html_by_digest in learner_exports:
                results.write_record(graded.record)
                if feedback_file is not None:
                    archive.add_feedback(zip_file, graded, feedback_file)
                grades_table.add_record(graded.record)
                statistics.add_learner(graded, summary)
                review.write_learner(graded, answer_html_by_digest, statistics)
            review.write_footer()
        results.write_footer()

        feedback_count, archive_notes = archive.select_new_feedback(bool(statistics.changes))
        table_notes = store.write_table(GRADES_FILE_NAME, grades_table.encode_csv())
        removal_notes = _remove_stale_files(store, statistics)
        upload = update_upload(plan, store, statistics)
        notes = [*plan.notes, *archive_notes, *table_notes, *removal_notes, *upload.notes]
        next_steps = build_next_steps(
            plan,
            statistics,
            feedback_count=feedback_count,
            no_upload_reason=upload.no_upload_reason,
        )
        report = render_report(plan, statistics, notes=notes, next_steps=next_steps)
        store.write_file(REPORT_FILE_NAME, report.encode())
    return ExportResult(
        statistics=statistics,
        notes=notes,
        feedback_count=feedback_count,
        no_upload_reason=upload.no_upload_reason,
    )


def _export_learners(
    plan: RunPlan, store: AssignmentStore, grading_results: Iterable[GradingResult]
) -> Generator[LearnerExport]:
    learners = plan.roster.learners
    exporter = LearnerExporter(plan, store)
    return map_in_forks(
        lambda arguments: exporter.export_learner(*arguments),
        zip(learners, grading_results, strict=True),
        process_count=min(
            plan.options.job_count, len(learners) // _MIN_LEARNERS_PER_PROCESS, _MAX_PROCESS_COUNT
        ),
    )


def _remove_stale_files(store: AssignmentStore, statistics: ClassStatistics) -> list[str]:
    """Remove the last run's pages and code that have no learner. Return a note on each who left."""
    previous_grades = store.state.grades.values()
    page_paths = {learner.page_path for learner in statistics.learners}
    for page_path in {grade.page_path for grade in previous_grades} - page_paths:
        feedback_pages.remove_feedback_page(store.directory, page_path)
        code_files.remove_code_files(store.directory, page_path)
    learner_ids = {learner.id for learner in statistics.learners}
    return [
        f"{grade.id} had {grade.score} points, and is no longer in the results."
        for grade in previous_grades
        if grade.id not in learner_ids
    ]
