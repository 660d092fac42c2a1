"""Grades a function, and builds the sequence of hints for its current mistake."""

from grader.grading.pipeline import SubmissionGrader
from grader.learner.check import format_notes
from grader.learner.hints import HintSequence
from grader.learner.session import find_target_function
from grader.models.answer_key import GradedFunction
from grader.reporting.function_feedback import format_failure
from grader.reporting.styled_line import StyledLine


def build_hint_sequence(grader: SubmissionGrader, name: str | None) -> HintSequence:
    """Return the hints for the function that `name` selects. There are none if it passes."""
    function = find_target_function(grader, name)
    if function is None:
        subject = f"All checks of {name}" if name else "All checks"
        message = f"{subject} pass, so there is no hint."
        return HintSequence(heading=[StyledLine(message, "green")])
    result = grader.grade_function(function)
    if result.status == "passed":
        verdict = result.message or f"{function.name} is correct."
        message = f"{verdict} For the next step, run: grader"
        return HintSequence(heading=[StyledLine(message, "green")])
    failure_lines = format_failure(result, include_hint=False)
    return HintSequence(
        heading=format_notes(grader.read_errors) + failure_lines,
        function_name=function.name,
        mistake_id=result.mistake_id or result.status,
        hints=collect_hints(grader, function),
    )


def collect_hints(grader: SubmissionGrader, function: GradedFunction) -> list[str]:
    """Return the hints of the function's result, and then the diff of its patch, if it has one.

    The diff gives the answer away, so it is included only if the key has the solutions anyway.
    """
    hints = grader.grade_function(function).hints
    patch = grader.patches.get(function.name)
    if patch and patch.diff_text and grader.key.references:
        return [*hints, patch.diff_text]
    return hints
