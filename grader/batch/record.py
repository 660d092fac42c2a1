"""One learner's entry in results.json: the grading result with the overrides applied."""

from msgspec import Struct, field

from grader.batch.grading_result import GradingResult
from grader.batch.learner import Learner
from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.applied_marks import AppliedMark
from grader.batch.overrides.entries import get_max_points_by_column
from grader.batch.overrides.merging import Override
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey
from grader.models.grade import FunctionResult, Points, ReviewFlag, round_points

# A total without a sign or a unit needs confirmation if it is below the maximum divided by this.
_SMALL_TOTAL_DIVISOR = 5


class LearnerRecord(Struct):
    """A learner's full grade. It has their code, so only a few are in memory at a time."""

    id: str
    name: str
    score: Points | None  # With the overrides. None only if the grader failed.
    max_score: Points
    graded_score: Points | None  # From the checks alone.
    comment: str  # The instructor's.
    submitted_at: str = field(name="submitted")
    is_late: bool = field(name="late")
    attempt: str
    fault: str  # Why the grader itself failed, if it did.
    notes: list[str]
    page_path: str = field(name="feedback")  # Relative to the output directory.
    functions: dict[str, FunctionResult]
    final_checks: dict[str, FunctionResult] = field(name="finales")
    # The points that the overrides give, by function or manually graded part.
    overridden_points: dict[str, Points] = field(default_factory=dict, name="adjusted")
    # The manually graded parts that have no points yet.
    unmarked_parts: list[str] = field(default_factory=list, name="unmarked")
    review_flags: list[ReviewFlag] = field(default_factory=list, name="concerns")
    unconfirmed_score: Points | None = None  # A total in overrides.csv that was not applied.
    marks: dict[str, AppliedMark] = {}  # By manually graded part.
    function_comments: dict[str, str] = {}  # The instructor's, by function name.
    conflicts: list[str] = []  # Between override files. None of the points in question is applied.
    # The columns whose points were given to work that has changed since.
    outdated_columns: list[str] = field(default_factory=list, name="outdated")
    has_settled_flags: bool = field(default=False, name="settled")


def build_record(
    key: AnswerKey,
    learner: Learner,
    grading_result: GradingResult,
    *,
    override: Override,
    page_path: str,
    previous_score: Points | None,
) -> LearnerRecord:
    """Return the record of `learner`, with `override` applied to `grading_result`."""
    result = grading_result.result
    fault = escape_control_characters(grading_result.fault)
    function_scores = {name: function.score for name, function in result.functions.items()}
    max_points = get_max_points_by_column(key)
    overridden_points = {
        name: amount.apply_to_score(function_scores.get(name, 0), max_points[name])
        for name, amount in override.amount_by_column.items()
    }
    score = None if fault else round_points(sum((function_scores | overridden_points).values()))
    unmarked_parts = [name for name in key.manual_points if name not in overridden_points]

    unconfirmed_score = None
    if total := override.score:
        if _is_unconfirmed(total, score, previous_score=previous_score, max_score=key.total_points):
            unconfirmed_score = round_points(total.points)
        elif not total.is_change:
            score = round_points(total.points)
            unmarked_parts = []
        elif score is not None:
            score = total.apply_to_score(score, key.total_points)

    notes = learner.notes + learner.document_notes + result.notes
    if fault:
        notes.append(f"The grader itself failed, so there is no grade. {fault}")
    return LearnerRecord(
        id=learner.id,
        name=learner.name,
        score=score,
        max_score=key.total_points,
        graded_score=None if fault else result.score,
        comment=override.comment,
        submitted_at=learner.submitted_at,
        is_late=learner.is_late,
        attempt=learner.attempt,
        fault=fault,
        notes=list(dict.fromkeys(notes)),
        page_path=page_path,
        functions=result.functions,
        final_checks=result.final_checks,
        overridden_points=overridden_points,
        unmarked_parts=unmarked_parts,
        review_flags=result.review_flags,
        unconfirmed_score=unconfirmed_score,
        marks=override.marks,
        function_comments=override.function_comments,
        conflicts=override.conflicts,
        outdated_columns=override.outdated_columns,
        has_settled_flags=override.has_settled_flags,
    )


def _is_unconfirmed(
    total: Amount, score: Points | None, *, previous_score: Points | None, max_score: Points
) -> bool:
    """Return whether `total` is new, and may be a change whose + a spreadsheet has dropped."""
    if not total.is_bare_number or round_points(total.points) == previous_score:
        return False
    if score is not None and total.points >= score:
        return False
    return 0 < total.points < max_score / _SMALL_TOTAL_DIVISOR
