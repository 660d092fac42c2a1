"""feedback/: an HTML page for each learner."""

from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from markupsafe import Markup

from grader.batch.digests import hash_value
from grader.batch.exports import score_table
from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.score_table import RowLabel
from grader.batch.exports.written_parts import build_written_parts
from grader.batch.output_directory import FEEDBACK_DIRECTORY_NAME
from grader.batch.person_names import has_distinct_id
from grader.batch.run_plan import RunPlan
from grader.batch.store.assignment_store import AssignmentStore
from grader.markdown.rendering import render_markdown, render_passages
from grader.models.answer_key import AnswerKey
from grader.reporting.html import compute_template_digest, get_template
from grader.scoring import BreakdownState

_CSS_CLASS_BY_LABEL = {
    RowLabel.CORRECT: "success",
    BreakdownState.PASSED: "success",
    RowLabel.INCORRECT: "danger",
    BreakdownState.FAILED: "danger",
    RowLabel.BLOCKED: "warning",
    RowLabel.UNMARKED: "warning",
}


class FeedbackPage(NamedTuple):
    """One learner's page, as it is in the output directory."""

    data: bytes
    digest: str  # Of `data`, and of everything that it was rendered from.


def update_feedback_page(
    plan: RunPlan, store: AssignmentStore, graded: GradedSubmission
) -> FeedbackPage:
    """Write the page of `graded`, unless the file and its inputs are those of the last run."""
    input_digest = hash_value((plan.shared_input_digest, compute_template_digest(), graded))

    def build_page(data: bytes) -> FeedbackPage:
        return FeedbackPage(data, digest=hash_value((input_digest, data)))

    page_path = graded.record.page_path
    if previous_grade := store.state.grades.get(graded.record.id):
        with suppress(OSError):
            existing_page = build_page((store.directory / page_path).read_bytes())
            if existing_page.digest == previous_grade.page_digest:
                return existing_page
    page = build_page(render_feedback_page(plan.key, graded).encode())
    store.write_file(page_path, page.data)
    return page


def render_feedback_page(key: AnswerKey, graded: GradedSubmission) -> str:
    record = graded.record
    incorrect_results = score_table.select_incorrect_results(record)
    adjusted_results = {
        name: result
        for name, result in record.functions.items()
        if score_table.is_adjusted(record, name) and name not in incorrect_results
    }
    messages = {result.message for result in incorrect_results.values()}
    return get_template("feedback.html").render(
        key=key,
        record=record,
        plots=graded.plots,
        has_distinct_id=has_distinct_id(record.id, record.name),
        notes=[] if record.fault else [note for note in record.notes if note not in messages],
        incorrect_results=incorrect_results,
        adjusted_results=adjusted_results,
        written_parts=build_written_parts(key, graded),
        table=score_table.build_score_table(key, graded),
        adjustment_title=score_table.ADJUSTMENT_TITLE,
        format_change=score_table.format_change,
        format_check_titles=_format_check_titles,
        render_badge=_render_badge,
        render_markdown=render_markdown,
        render_passages=render_passages,
    )


def remove_feedback_page(output_directory: Path, page_path: str) -> None:
    """Remove the page. Only the last part of `page_path` is used, as it comes from a file."""
    page_name = PurePosixPath(page_path).name
    (output_directory / FEEDBACK_DIRECTORY_NAME / page_name).unlink(missing_ok=True)


@cache
def _render_badge(label: RowLabel | BreakdownState) -> Markup:
    return Markup('<span class="badge {}">{}</span>').format(
        _CSS_CLASS_BY_LABEL.get(label, ""), label
    )


def _format_check_titles(key: AnswerKey, function_name: str) -> str:
    return "; ".join(check.title for check in key.get_function(function_name).checks)
