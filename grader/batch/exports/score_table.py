"""Itemizes a learner's score for their feedback, in rows that add up to it after any override."""

from enum import StrEnum
from typing import NamedTuple

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.record import LearnerRecord
from grader.models.answer_key import AnswerKey
from grader.models.grade import FunctionResult, Points, round_points
from grader.reporting.function_feedback import needs_attention

ADJUSTMENT_TITLE = "Adjustment by your instructor"


class RowLabel(StrEnum):
    """The state of a ScoreRow. Feedback shows the value."""

    CORRECT = "correct"
    INCORRECT = "incorrect"
    BLOCKED = "blocked"
    NOT_FOUND = "not found"
    NOT_STARTED = "not started"
    NOT_GRADED = "not graded"
    ADJUSTED = "adjusted"
    MARKED = "graded manually"
    UNMARKED = "not graded yet"
    IN_TOTAL = "in the total"


_LABEL_BY_STATUS = {
    "passed": RowLabel.CORRECT,
    "failed": RowLabel.INCORRECT,
    "blocked": RowLabel.BLOCKED,
    "not_started": RowLabel.NOT_FOUND,  # With a diagnosis, such as a misspelled name.
}


class ScoreRow(NamedTuple):
    """The points for a function, a manually graded part, or all the functions that are missing."""

    title: str
    label: RowLabel
    points: Points | None  # None if there are none yet.
    max_points: Points


class ScoreTable(NamedTuple):
    """The points of `rows`, plus `adjustment`, are the learner's score."""

    rows: list[ScoreRow]
    adjustment: Points  # What an override of the total adds. It may be negative.
    missing_names: list[str]  # The functions that share one row, because they have no feedback.
    has_read_errors: bool  # If so, the missing functions may be in a file that was not read.


class MarkRow(NamedTuple):
    """One term of the sum that gives the points of a manually graded part."""

    points: Points  # Negative for a deduction.
    comment: str


def build_score_table(key: AnswerKey, graded: GradedSubmission) -> ScoreTable:
    """Return the rows of `graded`: its functions, and then its manually graded parts."""
    record = graded.record
    has_read_errors = bool(graded.submission.read_errors)
    rows = []
    missing_names = []
    for name, result in record.functions.items():
        if result.status != "not_started" or needs_attention(result) or is_adjusted(record, name):
            points = record.overridden_points.get(name, result.score)
            rows.append(ScoreRow(name, _select_label(result, points), points, result.max_score))
        else:
            missing_names.append(name)
    if missing_names:
        title = missing_names[0] if len(missing_names) == 1 else f"{len(missing_names)} other parts"
        if not rows and len(missing_names) > 1:
            title = "Code"
        max_points = round_points(sum(record.functions[name].max_score for name in missing_names))
        label = RowLabel.NOT_FOUND if has_read_errors else RowLabel.NOT_STARTED
        rows.append(ScoreRow(title, label, 0, max_points))
    if key.functions and not record.functions:
        rows.append(ScoreRow("Code", RowLabel.NOT_GRADED, None, key.max_score))
    for name, max_points in key.manual_points.items():
        manual_points = record.overridden_points.get(name)
        rows.append(ScoreRow(name, _select_manual_label(record, name), manual_points, max_points))

    row_total = sum(row.points or 0 for row in rows)
    adjustment = 0 if record.score is None else round_points(record.score - row_total)
    return ScoreTable(rows, adjustment, missing_names, has_read_errors)


def build_mark_rows(key: AnswerKey, record: LearnerRecord, name: str) -> list[MarkRow]:
    """Return the rubric items of the part `name`, with the rows that make them add up."""
    mark = record.marks.get(name)
    if mark is None or not mark.items:
        return []
    max_points = key.manual_points[name]
    awards = [MarkRow(item.points, item.comment) for item in mark.items if not item.is_deduction]
    rows = awards or [MarkRow(max_points, "Points before deductions")]

    def add_correction(expected_total: float, comment: str) -> None:
        if difference := round_points(expected_total - _sum_points(rows)):
            rows.append(MarkRow(difference, comment))

    add_correction(min(_sum_points(rows), max_points), f"The maximum is {max_points}")
    rows += [MarkRow(-item.points, item.comment) for item in mark.items if item.is_deduction]
    add_correction(max(_sum_points(rows), 0), "The minimum is 0")
    if name in record.overridden_points:
        add_correction(record.overridden_points[name], ADJUSTMENT_TITLE)
    return rows


def select_incorrect_results(record: LearnerRecord) -> dict[str, FunctionResult]:
    """Return the functions and final checks that the learner has to fix, by name."""
    return {
        name: result
        for name, result in (record.functions | record.final_checks).items()
        if needs_attention(result) or (result.status == "blocked" and name in record.functions)
    }


def is_adjusted(record: LearnerRecord, name: str) -> bool:
    """Return whether the instructor gave points or a comment for the function `name`."""
    return name in record.overridden_points or name in record.function_comments


def format_change(points: float) -> str:
    """Return `points` with its sign, such as "+2" or "−0.5". Zero has none."""
    magnitude = round_points(abs(points))
    if not magnitude:
        return "0"
    return f"+{magnitude}" if points > 0 else f"−{magnitude}"


def _sum_points(rows: list[MarkRow]) -> float:
    return sum(row.points for row in rows)


def _select_label(result: FunctionResult, points: Points) -> RowLabel:
    return _LABEL_BY_STATUS[result.status] if points == result.score else RowLabel.ADJUSTED


def _select_manual_label(record: LearnerRecord, name: str) -> RowLabel:
    if name in record.overridden_points:
        return RowLabel.MARKED
    return RowLabel.UNMARKED if name in record.unmarked_parts else RowLabel.IN_TOTAL
