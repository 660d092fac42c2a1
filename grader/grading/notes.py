"""The notes about a submission as a whole, which the learner and the instructor both see."""

__lazy_modules__ = ["grader.repair.extraction"]

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.analysis.magics import is_detached_cell
from grader.diagnosis.missing_definitions import find_text_cell_definitions
from grader.escaping import escape_control_characters
from grader.grading.feedback import format_blocked_message
from grader.grading.retries import ConfiguredRun
from grader.models.answer_key import AnswerKey
from grader.models.call_result import Definition, ErrorKind, LoadResult
from grader.models.submission import SourceSpan, Submission
from grader.phrases import join_phrases
from grader.repair.extraction import is_too_long_to_search

_MAX_QUOTED_CHARACTERS = 60
_MAX_SYNTAX_ERROR_NOTES = 3
_TYPE_NAME_BY_NDIM = ["a number", "a 1-D array", "a plain 2-D array", "an array"]


class GradingRecord(NamedTuple):
    """What has been observed about a submission, from which notes and review flags are built."""

    key: AnswerKey
    submission: Submission
    load_result: LoadResult
    is_partly_loaded: bool  # Its top-level code is too slow to run whole.
    runs: dict[str, ConfiguredRun]  # By the name of each function that has been graded.
    nonstandard_types: dict[str, str]  # For each dependency whose result had to be converted.


def build_notes(record: GradingRecord) -> list[str]:
    """Return every note, with its control characters escaped."""
    notes = [
        *_select_read_errors(record),
        *_describe_load_problems(record),
        *_describe_doubtful_scores(record),
        *_describe_graded_versions(record),
        *_describe_converted_results(record),
    ]
    if record.key.references:  # In a handout, a blocked function is routine.
        for name, run in record.runs.items():
            if run.blocked_by:
                notes.append(format_blocked_message(name, run.blocked_by))
    return [escape_control_characters(note) for note in notes]


def find_version_in_other_cell(definition: Definition, submission: Submission) -> SourceSpan | None:
    """Return a different version of a function in another cell of the same notebook, if any."""
    span = definition.shadowed_definition
    if span is None or span.source_index != definition.span.source_index:
        return None
    if span.cell_index == definition.span.cell_index:
        return None
    if not submission.get_lines(span) or not submission.get_lines(definition.span):
        return None
    source = submission.sources[span.source_index]
    if source.is_notebook and not is_detached_cell(source.cells[span.cell_index]):
        return span
    return None


def _select_read_errors(record: GradingRecord) -> list[str]:
    if record.submission.lacks_code_files and not record.key.functions:
        return []  # The assignment has only written questions.
    return record.submission.read_errors


def _describe_load_problems(record: GradingRecord) -> Iterator[str]:
    """Yield a note for each kind of code that was not run."""
    load_result = record.load_result
    for error in load_result.syntax_errors[:_MAX_SYNTAX_ERROR_NOTES]:
        if error.kind == ErrorKind.NOT_RUN:
            yield "Not graded: the submission's definitions alone take too long to run."
        elif location := record.submission.format_location(next(iter(error.frames), None)):
            cause = error.message.rstrip(".?")
            if record.submission.is_kernel:  # A notebook shows no line numbers.
                code = record.submission.get_lines(error.frames[0])[0].strip()
                location += f" (`{code[:_MAX_QUOTED_CHARACTERS]}`)"
            yield f"Python cannot run {location}: {cause}. The grader skipped that line."
    if record.is_partly_loaded and load_result.definitions:
        yield (
            "The code outside functions is too slow to run completely, so each function was "
            "graded with only a part of it."
        )
    undefined_names = set(record.key.function_names) - set(load_result.definitions)
    locations = find_text_cell_definitions(record.submission.sources, undefined_names)
    for name, location in locations.items():
        yield f"{name} was not graded: {location} is in a Markdown or raw cell, not a code cell."


def _describe_doubtful_scores(record: GradingRecord) -> Iterator[str]:
    """Yield a note wherever a score may not be the one that the learner's work deserves."""
    submission = record.submission
    for name, run in record.runs.items():
        definition = record.load_result.definitions[name]
        if other_span := find_version_in_other_cell(definition, submission):
            yield _describe_other_cell(name, definition.span, other_span, submission)
        if run.test_run.unverified_checks:
            yield (
                f"{name} ran out of time, memory or stack on a very large input, so it was not "
                "tested at that size. That cost no points."
            )
        could_earn_credit = not run.passed and record.key.near_miss_share
        if could_earn_credit and is_too_long_to_search(definition, submission):
            yield (
                f"{name} is too long for the repair search, so it got no partial credit for "
                "being a few edits from correct."
            )


def _describe_other_cell(
    name: str, graded_span: SourceSpan, other_span: SourceSpan, submission: Submission
) -> str:
    counts = submission.sources[other_span.source_index].execution_counts
    if counts and counts[graded_span.cell_index] > counts[other_span.cell_index]:
        reason = "has the higher execution count"
    else:
        reason = "comes last"
    return (
        f"{name} has another version at {submission.format_location(other_span)}. Graded: "
        f"{submission.format_location(graded_span)}, which {reason}. Delete one of them, and save."
    )


def _describe_graded_versions(record: GradingRecord) -> Iterator[str]:
    """Yield a note wherever the graded code is not simply what running the files would give."""
    format_location = record.submission.format_location
    for name, run in record.runs.items():
        definition = record.load_result.definitions[name]
        if run.options.restore_globals:
            rebound_names = " and ".join(definition.rebound_globals)
            yield (
                f"{name} was graded with the earlier value of {rebound_names}, which later code "
                "reassigns."
            )
        if definition.duplicate_definitions:
            locations = ", ".join(map(format_location, definition.duplicate_definitions))
            graded_location = format_location(definition.span)
            yield f"{name} is also defined at {locations}. Graded: {graded_location}."
        if any(result.hit_breakpoint for result in run.test_run.call_results):
            yield f"A breakpoint in {name} was skipped. To stop there: grader debug {name}"


def _describe_converted_results(record: GradingRecord) -> Iterator[str]:
    """Yield a note for each function whose result was converted to suit its callers."""
    callers_by_dependency = defaultdict(list)
    for name, run in record.runs.items():
        for dependency in run.options.normalized_dependencies:
            callers_by_dependency[dependency].append(name)
    for name, callers in callers_by_dependency.items():
        result_ndims = record.key.get_function(name).result_ndims
        expected_types = " and ".join(_TYPE_NAME_BY_NDIM[ndim] for ndim in result_ndims)
        yield (
            f"{name} returns {record.nonstandard_types[name]}. That is accepted, but will not work "
            f"together with your {join_phrases(callers, 'or')}, so the grader converted it. "
            f"Return {expected_types}."
        )
