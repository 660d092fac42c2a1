"""Grades a variable: a number or a choice that the learner assigns at the top level.

No message shows the expected value, or says how close an answer is. There is no repair search.
"""

__lazy_modules__ = ["grader.reporting.evidence"]

from msgspec.structs import replace

from grader.comparison.tables import match_labels
from grader.comparison.values import compare_values
from grader.escaping import escape_control_characters
from grader.models.answer_key import GradedFunction, VariableKind, VariableRule
from grader.models.call_result import VariableValue
from grader.models.grade import FunctionResult, round_points
from grader.models.submission import Submission
from grader.models.value_text import format_value
from grader.models.values import Array, ExactValue, Value, count_elements
from grader.reporting.evidence import describe_error
from grader.reporting.listings import build_listing

_MAX_VALUE_CHARACTERS = 80


def grade_variable(
    function: GradedFunction, assignment: VariableValue | None, submission: Submission
) -> FunctionResult:
    """Return the result of the variable `function`. Without its answer, it has no points."""
    rule = function.variable
    assert rule
    max_score = 0 if function.has_hidden_answer else round_points(function.points)
    result = FunctionResult("not_started", 0, max_score, hints=list(function.hints))
    if assignment:
        result.location = escape_control_characters(submission.format_location(assignment.span))
    if assignment is None or (assignment.value is None and assignment.error is None):
        result.message = f"{function.name} has no value yet. Set it to {describe_rule(rule)}."
        return result

    mistake = _find_mistake(assignment, rule)
    highlights = [assignment.span] if mistake else []
    result.listings = [build_listing(assignment.span, submission, highlights, "your answer")]
    if mistake:
        (check,) = function.checks
        result.status = "failed"
        result.mistake_id, result.summary, detail = mistake
        result.message = escape_control_characters(f"{function.name} {result.summary} {detail}")
        result.failed_check_titles = [check.title]
        result.failed_check_ids = [check.id]
        return result
    result.status = "passed"
    result.score = max_score
    result.hints = []
    if function.has_hidden_answer:
        result.message = (
            f"{function.name} has the right type, but may be incorrect. Its value is checked only "
            "after you submit, so its points are not in this score."
        )
    return result


def hide_answer(function: GradedFunction) -> GradedFunction:
    """Return `function` without its answer, if it is a variable. Only the type is then checked."""
    if function.variable is None:
        return function
    (check,) = function.checks
    return replace(
        function,
        variable=replace(function.variable, answer=None),
        checks=[replace(check, title=f"is {describe_rule(function.variable)}")],
    )


def describe_rule(rule: VariableRule) -> str:
    """Return a noun phrase for the values that `rule` accepts, such as "a number"."""
    if rule.choices:
        return f"one of {', '.join(map(format_value, rule.choices))}"
    return {"number": "a number", "text": "a string", "boolean": "True or False"}[rule.kind]


def is_equal_answer(actual: Value, expected: Value, rule: VariableRule) -> bool:
    """Compare numbers within the tolerance, and strings without case or surrounding whitespace."""
    match actual, expected:
        case ExactValue(str(actual_text)), ExactValue(str(expected_text)):
            return actual_text.strip().casefold() == expected_text.strip().casefold()
    return compare_values(actual, expected, tolerance=rule.tolerance)


def _find_mistake(assignment: VariableValue, rule: VariableRule) -> tuple[str, str, str] | None:
    """Return the id, the summary and the detail of what is wrong with `assignment`, if anything."""
    if assignment.error:
        detail = f"Its assignment {describe_error(assignment.error)}."
        return "variable-not-computed", "could not be computed.", detail
    value = match_labels(assignment.value, expected=None)  # A Series of one number is a number.
    detail = f"Yours is {format_value(value)[:_MAX_VALUE_CHARACTERS]}."
    is_listed = any(is_equal_answer(value, choice, rule) for choice in rule.choices)
    if get_value_kind(value) != rule.kind or (rule.choices and not is_listed):
        return "variable-wrong-type", f"must be {describe_rule(rule)}.", detail
    if rule.answer is not None and not is_equal_answer(value, rule.answer, rule):
        return "variable-wrong-value", "is incorrect.", detail
    return None


def get_value_kind(value: Value) -> VariableKind | None:
    """Return the kind of answer that `value` is, if any."""
    match value:
        case Array() if count_elements(value) == 1:
            return "number"
        case ExactValue(bool()):
            return "boolean"
        case ExactValue(str()):
            return "text"
    return None
