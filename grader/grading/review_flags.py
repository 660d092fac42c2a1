"""Finds what an instructor should review in a submission. No flag changes a score."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from grader.course import compute_text_checksum
from grader.escaping import escape_control_characters
from grader.grading.notes import GradingRecord, find_version_in_other_cell
from grader.grading.retries import ConfiguredRun
from grader.models.call_result import Definition
from grader.models.grade import FunctionResult, ReviewFlag
from grader.models.submission import Submission
from grader.reporting.listings import build_listing

_LIMIT_MISTAKE_IDS = ("never-finishes", "too-slow", "waits-too-long", "not-run")
_MISSING_NAME_EXCEPTION_TYPES = ("NameError", "ImportError", "ModuleNotFound")
_MIN_FUNCTIONS_PER_MISSING_NAME = 3
_MAX_PLAUSIBLE_SIZE_LIMIT = 10**7  # A larger number is more likely a guard on values than on sizes.


def build_review_flags(
    record: GradingRecord,
    results: dict[str, FunctionResult],
    names_with_correct_shadowed_version: Collection[str],
) -> list[ReviewFlag]:
    """Return the flags for the graded functions in `results`, and then for the submission."""
    flags = []
    for name, result in results.items():
        run = record.runs.get(name)
        if run is None:  # It is undefined. A mistake id then says why, as for a misspelled name.
            if result.mistake_id and result.status == "not_started":
                flags.append(ReviewFlag(result.message, result.listings))
            continue
        definition = record.load_result.definitions[name]
        flags += _flag_other_versions(name, definition, record.submission)
        flags += _flag_size_limits(run, definition, record.submission)
        flags += _flag_unrunnable_function(run, definition, result)
        if name in names_with_correct_shadowed_version:
            flags += _flag_shadowed_version(name, definition, record.submission)
    flags += _flag_missing_names(record, results)
    flags += _flag_copied_solutions(record)
    flags += _flag_blocked_functions(record, results)
    return flags


def _flag_other_versions(
    name: str, definition: Definition, submission: Submission
) -> Iterator[ReviewFlag]:
    if definition.duplicate_definitions:
        spans = [definition.span, *definition.duplicate_definitions]
        yield ReviewFlag(
            f"{name} has several versions. The first was graded.",
            [build_listing(span, submission) for span in spans],
        )
    if other_span := find_version_in_other_cell(definition, submission):
        yield ReviewFlag(
            f"{name} differs between two cells. The first one shown was graded.",
            [build_listing(span, submission) for span in (definition.span, other_span)],
        )


def _flag_size_limits(
    run: ConfiguredRun, definition: Definition, submission: Submission
) -> Iterator[ReviewFlag]:
    """Yield a flag if the function may have a size limit that the large cases did not test."""
    function = run.test_run.function
    if run.test_run.unverified_checks:
        yield ReviewFlag(
            f"{function.name} could not be tested on a large input. Check it for a hidden size "
            "limit.",
            [build_listing(definition.span, submission)],
        )
    if run.passed and 0 < function.max_exceeded_size < run.size_limit <= _MAX_PLAUSIBLE_SIZE_LIMIT:
        yield ReviewFlag(
            f"{function.name} contains the number {run.size_limit:,.0f}, which is larger than "
            "any test input. Check that it is not a hidden size limit.",
            [build_listing(definition.span, submission)],
        )


def _flag_unrunnable_function(
    run: ConfiguredRun, definition: Definition, result: FunctionResult
) -> Iterator[ReviewFlag]:
    """Yield a flag if a syntax error or a resource limit kept the function from being tested."""
    if run.passed:
        return
    name = run.test_run.function.name
    if definition.load_error:
        yield ReviewFlag(f"{name} has a syntax error.", result.listings[:1])
    elif result.mistake_id in _LIMIT_MISTAKE_IDS or run.test_run.terminated:
        yield ReviewFlag(f"{name} exceeded a time or memory limit.", result.listings[:1])


def _flag_shadowed_version(
    name: str, definition: Definition, submission: Submission
) -> Iterator[ReviewFlag]:
    if shadowed_span := definition.shadowed_definition:
        location = escape_control_characters(submission.format_location(shadowed_span))
        yield ReviewFlag(
            f"{name} is correct at {location}, but an incorrect version replaces it.",
            [build_listing(span, submission) for span in (shadowed_span, definition.span)],
        )


def _flag_missing_names(
    record: GradingRecord, results: dict[str, FunctionResult]
) -> Iterator[ReviewFlag]:
    """Yield a flag for each missing import or name that makes several functions fail."""
    function_names_by_message = defaultdict(list)
    for name in results:
        run = record.runs.get(name)
        if run is None or run.passed:
            continue
        error = run.test_run.first_failure.call_result.error
        if error and error.exception_type.startswith(_MISSING_NAME_EXCEPTION_TYPES):
            function_names_by_message[escape_control_characters(error.message)].append(name)
    for message, names in function_names_by_message.items():
        if len(names) >= _MIN_FUNCTIONS_PER_MISSING_NAME:
            yield ReviewFlag(
                f"One missing import or name breaks {len(names)} functions: {message}",
                results[names[0]].listings[:1],
            )


def _flag_copied_solutions(record: GradingRecord) -> Iterator[ReviewFlag]:
    """Yield a flag for each file or cell that equals a solution file, apart from whitespace."""
    exercise_by_checksum = {
        exercise.solution_checksum: exercise.name for exercise in record.key.exercises
    }
    for source in record.submission.sources:
        for cell in filter(None, source.cells):
            if exercise_name := exercise_by_checksum.get(compute_text_checksum(cell)):
                path = escape_control_characters(source.path)
                yield ReviewFlag(f"{path} is a copy of the solution file of {exercise_name}.")


def _flag_blocked_functions(
    record: GradingRecord, results: dict[str, FunctionResult]
) -> Iterator[ReviewFlag]:
    if not record.key.references:  # In a handout, a blocked function is routine.
        return
    for result in results.values():
        if result.status == "blocked":
            yield ReviewFlag(f"{result.message} Review it manually.", result.listings[:1])
