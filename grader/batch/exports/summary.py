"""What `grader grade` prints when it is done."""

from grader.batch.exports.next_steps import (
    describe_conflicts,
    describe_feedback_upload,
    describe_grade_upload,
    describe_outdated_points,
)
from grader.batch.exports.writer import ExportResult
from grader.batch.learner import Learner, format_learner_label
from grader.batch.learner_summary import LearnerSummary
from grader.batch.lms.plain_directory import PLAIN_DIRECTORY
from grader.batch.output_directory import (
    OVERRIDES_FILE_NAME,
    REPORT_FILE_NAME,
    REVIEW_FILE_NAME,
)
from grader.batch.run_plan import RunPlan
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey
from grader.models.grade import SubmissionResult
from grader.reporting.progress import format_all_checks
from grader.reporting.styled_line import StyledLine

_MAX_SECTION_ITEM_COUNT = 20  # The report has them all.
_MAX_MISTAKE_COUNT = 3


def format_class_summary(
    plan: RunPlan,
    exports: ExportResult,
    *,
    graded_count: int,
    fault_count: int,
    elapsed_seconds: float,
) -> list[StyledLine]:
    """Return the counts, findings and next steps of a run, with control characters escaped."""
    learner_count = len(exports.statistics.learners)
    origin = "" if plan.platform.name == PLAIN_DIRECTORY else f" from {plan.platform.name}"
    lines = [
        StyledLine(
            f"Submissions{origin}: {learner_count:,}. Graded now: {graded_count:,}. Unchanged: "
            f"{learner_count - graded_count - fault_count:,}. Time: {elapsed_seconds:.1f} s."
        )
    ]
    if plan.settings.path.exists():
        lines.append(StyledLine(f"Settings: {plan.settings.path}"))
    lines.append(StyledLine(exports.statistics.format_headline()))
    lines += _format_findings(exports)
    lines += [StyledLine(step) for step in _format_next_steps(plan, exports)]
    return [StyledLine(escape_control_characters(text), color) for text, color in lines]


def format_learner_details(
    key: AnswerKey,
    learner: Learner,
    result: SubmissionResult,
    *,
    recorded_grade: LearnerSummary | None,
) -> list[StyledLine]:
    """Return every check of `result`, and how it differs from `recorded_grade`, for --only."""
    lateness = "late" if learner.is_late else ""
    details = [learner.id, learner.name, learner.submitted_at, lateness, learner.attempt]
    lines = [StyledLine(", ".join(filter(None, details)))]
    lines += format_all_checks(key, result.functions | result.final_checks)
    lines += [StyledLine(f"Note: {note}", "yellow") for note in learner.notes + result.notes]
    lines.append(StyledLine(f"Score: {result.score}/{result.max_score}"))
    if recorded_grade and recorded_grade.score != recorded_grade.graded_score:
        message = f"The overrides change the score to {recorded_grade.score:g}."
        lines.append(StyledLine(message, "yellow"))
    if recorded_grade is None or recorded_grade.graded_score != result.score:
        message = "This score differs from the stored grade. To store it, run without --only."
        lines.append(StyledLine(message, "red"))
    return lines


def _format_findings(exports: ExportResult) -> list[StyledLine]:
    statistics = exports.statistics
    mistakes = [
        f"{len(group.learners):,}: {group.description}"
        for group in statistics.rank_mistakes()[:_MAX_MISTAKE_COUNT]
    ]
    changes = [_format_item(learner, description) for learner, description in statistics.changes]
    reviews = [
        _format_item(learner, " ".join(flag.message for flag in flags))
        for learner, flags in statistics.reviews
    ]
    unmarked_items = [
        _format_item(learner, ", ".join(learner.unmarked_parts))
        for learner in statistics.learners
        if learner.unmarked_parts
    ]
    unmarked_title = (
        "Not graded yet, so excluded from the upload and feedback. Mark these in "
        f"{REVIEW_FILE_NAME}, or fill in their columns of {OVERRIDES_FILE_NAME}"
    )
    conflicts_title = (
        "Conflicts, so excluded from the upload and feedback. Correct one of the files, or choose "
        f"in {REVIEW_FILE_NAME}"
    )
    outdated_title = f"Resubmitted after it was marked. Check the points in {REVIEW_FILE_NAME}"
    return [
        *_format_section("Most common mistakes", mistakes),
        *_format_section("Changed grades", changes, color="cyan"),
        *_format_section("Needs review", reviews, color="yellow"),
        *_format_section(unmarked_title, unmarked_items, color="yellow"),
        *_format_section(outdated_title, describe_outdated_points(statistics.learners), "yellow"),
        *_format_section(conflicts_title, describe_conflicts(statistics.learners), color="red"),
        *_format_section("Notes", exports.notes, color="yellow"),
    ]


def _format_item(learner: LearnerSummary, text: str) -> str:
    return f"{format_learner_label(learner.id, learner.name)}: {text}"


def _format_section(title: str, items: list[str], color: str | None = None) -> list[StyledLine]:
    """Return `title` in `color` above the first `items`, or no lines if there are no items."""
    if not items:
        return []
    shown_items = items[:_MAX_SECTION_ITEM_COUNT]
    if len(items) > _MAX_SECTION_ITEM_COUNT:
        shown_items.append(f"and {len(items) - _MAX_SECTION_ITEM_COUNT:,} more, in the report")
    return [StyledLine(f"{title}:", color), *(StyledLine(f"  {item}") for item in shown_items)]


def _format_next_steps(plan: RunPlan, exports: ExportResult) -> list[str]:
    directory = plan.options.out
    steps = [f"Next: open {directory / REPORT_FILE_NAME}"]
    if exports.no_upload_reason:
        return [*steps, exports.no_upload_reason]
    # The grades go first, because a platform may skip a grade that is older than the feedback.
    if grade_upload := describe_grade_upload(plan, directory):
        steps.append(f"Then {grade_upload}")
    if feedback_upload := describe_feedback_upload(plan, directory, exports.feedback_count):
        steps.append(f"Last, {feedback_upload}")
    return steps
