"""Adds to a test case how its result is judged: a tolerance, strict types or a validator."""

import os
import sys
from types import FrameType
from typing import Any

from msgspec.structs import replace

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.specs import CheckSpec, Drawing
from grader.authoring.variants import call_variant
from grader.models.answer_key import TestCase
from grader.models.result_types import describe_result_type

_SOLUTIONS_PATH_PART = f"{os.sep}solutions{os.sep}"


def apply_comparison_options(spec: FunctionSpec, check: CheckSpec, case: TestCase) -> TestCase:
    """Return `case`, which expects the solution's result, with the options of `check`."""
    is_validated = spec.validator_function is not None
    if case.expected_plot:
        if is_validated or check.comparison.tolerance or check.comparison.strict_types:
            raise CourseDefinitionError(
                "rtol, atol, strict_types and validators apply to returned values, but this check "
                "compares a plot. Remove them.",
                check.location,
            )
        return case
    options = check.comparison.apply_defaults(spec.comparison)
    if is_validated and (options.tolerance or check.compared_length):
        raise CourseDefinitionError(
            f"{spec.name} has a validator, so rtol, atol and head have no effect. Remove them, and "
            "put any tolerance in an assert.",
            spec.location if spec.comparison.tolerance else check.location,
        )
    case = replace(case, tolerance=options.tolerance, has_strict_types=bool(options.strict_types))
    if not (is_validated or case.has_strict_types):
        return case
    # The first run was timed for the author's warning, so it could not count lines.
    result, line_count = _run_solution(spec, case)
    case.result_type = describe_result_type(result.value if isinstance(result, Drawing) else result)
    if is_validated:  # The exact count could reveal the result.
        return replace(
            case, expected=None, is_validated=True, solution_line_count=2 ** line_count.bit_length()
        )
    return case


def _run_solution(spec: FunctionSpec, case: TestCase) -> tuple[Any, int]:
    """Return the solution's result for `case`, and how many lines in solutions/ it ran."""
    line_count = 0

    def count_line(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal line_count
        line_count += event == "line"
        return count_line

    def trace_call(frame: FrameType, event: str, argument: Any) -> Any:
        return count_line if _SOLUTIONS_PATH_PART in frame.f_code.co_filename else None

    sys.settrace(None if case.exceeded_size else trace_call)
    try:
        result = call_variant(spec, spec.reference, case.args)
    finally:
        sys.settrace(None)
    return result, line_count
