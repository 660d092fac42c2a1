"""Builds the Evidence for a failure: the call, what it did, and what it should have done."""

from itertools import groupby

from grader.comparison.strict_types import find_type_mismatch
from grader.diagnosis.failure import Failure
from grader.diagnosis.trace_slice import slice_trace
from grader.escaping import escape_control_characters, remove_memory_addresses
from grader.models.answer_key import GradedFunction, TestCase
from grader.models.call_result import CallError, Definition, ErrorKind, TraceEvent
from grader.models.case_results import CaseResult, TestRun
from grader.models.grade import Evidence
from grader.models.submission import SourceSpan, Submission
from grader.models.value_text import format_value
from grader.models.values import Argument, count_elements, format_argument_literal
from grader.reporting.scenario_code import format_scenario_code
from grader.reporting.value_formatting import (
    format_argument,
    format_expected_plot,
    format_plot_series,
)

_MAX_LITERAL_ELEMENTS = 40
_MAX_TRACEBACK_LINES = 4
_MAX_FRAME_CHARACTERS = 160
_MIN_RECURSIVE_FRAMES = 3  # This many equal frames in a row are labeled as a repetition.
_MAX_TRACE_EVENTS = 12
_MAX_TRACE_EVENT_CHARACTERS = 300
_MAX_ALIGNED_STATEMENT_CHARACTERS = 48
_DESCRIPTION_BY_ERROR_KIND = {
    ErrorKind.IDLE_TIMEOUT: "timed out while sleeping or waiting",
    ErrorKind.CRASHED: "terminated the Python process",
    ErrorKind.NOT_RUN: "was not run, because the submission had reached its total time limit",
    ErrorKind.INPUT_REQUESTED: "asked for input",
}


def describe_test_case(function: GradedFunction, case: TestCase) -> Evidence:
    """Return Evidence with only the call and the expected result, both from the answer key."""
    arguments = ", ".join(
        f"{parameter}={format_argument(argument)}"
        for parameter, argument in zip(function.parameters, case.args, strict=False)
    )
    if case.expected_plot:
        expected = f"draw {format_expected_plot(case.expected_plot)}"
    elif case.is_validated:
        expected = "return a result that meets the exercise's requirements"
    else:
        expected = f"return {format_value(case.expected, uses_arrays=function.uses_arrays)}"
    call = escape_control_characters(f"{function.name}({arguments})")
    if function.scenario:
        lines = format_scenario_code(function, list(map(_format_runnable_argument, case.args)))
        call = "\n".join(map(escape_control_characters, lines))
    return Evidence(call=call, expected=expected)


def build_evidence(
    function: GradedFunction, case_result: CaseResult, submission: Submission
) -> Evidence:
    """Return the Evidence for `case_result`, which is incorrect or mutated an argument."""
    case = case_result.case
    call_result = case_result.call_result
    evidence = describe_test_case(function, case)
    if call_result.error:
        evidence.actual = describe_error(call_result.error)
        evidence.traceback = format_traceback(call_result.error, submission)
    elif case_result.is_correct:
        evidence.actual = "returned the correct value, but modified an argument"
        evidence.expected = "leave its arguments unchanged"
    elif case.expected_plot:
        evidence.actual = f"drew {format_plot_series(call_result.plot_series)}"
    else:
        value_text = format_value(call_result.value, case.expected, function.uses_arrays)
        evidence.actual = f"returned {value_text}"
        if mismatch := find_type_mismatch(call_result, case):  # The texts may be the same.
            evidence.actual += escape_control_characters(f" ({mismatch.format_clause()})")
    evidence.output = _sanitize_text(call_result.output.rstrip(), keep_newlines=True)
    return evidence


def describe_error(error: CallError) -> str:
    """Return a verb phrase for `error`, such as "raised ValueError: math domain error"."""
    if error.kind == ErrorKind.FUNCTION_MISSING:
        return escape_control_characters(f"has no {error.message} yet")
    if error.kind == ErrorKind.LIMIT_EXCEEDED:
        return escape_control_characters(f"exceeded {error.message or 'a resource limit'}")
    if error.kind in _DESCRIPTION_BY_ERROR_KIND:
        return _DESCRIPTION_BY_ERROR_KIND[error.kind]
    return _sanitize_text(f"raised {error.exception_type}: {error.message}".rstrip(": \n"))


def format_traceback(error: CallError, submission: Submission) -> list[str]:
    """Return "location: code" for the innermost frames of `error`, with repetitions collapsed."""
    lines = []
    frame_texts = (_format_frame(frame, submission) for frame in error.frames)
    for text, repetitions in groupby(frame_texts):
        if text:
            is_recursion = len(list(repetitions)) >= _MIN_RECURSIVE_FRAMES
            lines.append(f"{text}  (repeated)" if is_recursion else text)
    return lines[-_MAX_TRACEBACK_LINES:]


def format_relevant_trace(
    events: list[TraceEvent],
    test_run: TestRun,
    definition: Definition | None,
    submission: Submission,
) -> list[str]:
    """Return the rows of the first failure's trace, for only the variables that bear on it."""
    relevant_events = slice_trace(events, Failure(test_run, definition, submission))
    return format_variable_trace(relevant_events, submission)


def format_variable_trace(events: list[TraceEvent], submission: Submission) -> list[str]:
    """Return a row for each of the first `events`, with its line and its assignments."""
    shown_events = events[:_MAX_TRACE_EVENTS]
    rows = []
    for event, label in zip(shown_events, _format_labels(shown_events, submission), strict=True):
        assignments = "; ".join(event.assignments)[:_MAX_TRACE_EVENT_CHARACTERS]
        rows.append(_sanitize_text(f"{label} {assignments}".rstrip()))
    if len(events) > _MAX_TRACE_EVENTS:
        rows.append("...")
    return rows


def _format_runnable_argument(argument: Argument) -> str:
    """Return the source of `argument`, or an abbreviation if it is large."""
    if count_elements([argument]) > _MAX_LITERAL_ELEMENTS:
        return format_argument(argument)
    return format_argument_literal(argument)


def _format_labels(events: list[TraceEvent], submission: Submission) -> list[str]:
    """Return each event's line number, or its code in a notebook, which shows no line numbers."""
    spans = [event.span for event in events]
    if not submission.is_kernel and not any(_is_in_notebook(span, submission) for span in spans):
        return [f"line {span.first_line:<3}" for span in spans]
    statements = [_quote_line(span, submission) for span in spans]
    width = min(max(map(len, statements), default=0), _MAX_ALIGNED_STATEMENT_CHARACTERS)
    return [f"{statement:<{width}}  ->" for statement in statements]


def _is_in_notebook(span: SourceSpan, submission: Submission) -> bool:
    return bool(submission.get_lines(span)) and submission.sources[span.source_index].is_notebook


def _quote_line(span: SourceSpan, submission: Submission) -> str:
    """Return the first line of `span`, or an empty string if it is outside `submission`."""
    lines = submission.get_lines(span)
    return lines[0].strip()[:_MAX_FRAME_CHARACTERS] if lines else ""


def _format_frame(frame: SourceSpan, submission: Submission) -> str:
    """Return "location: code", or an empty string if `frame` is outside `submission`."""
    location = submission.format_location(frame)
    if not location:
        return ""
    return escape_control_characters(f"{location}: {_quote_line(frame, submission)}")


def _sanitize_text(text: str, keep_newlines: bool = False) -> str:
    return remove_memory_addresses(escape_control_characters(text, keep_newlines))
