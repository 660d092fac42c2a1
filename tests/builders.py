"""Builds test runs from literal values, so that unit tests need no sandbox and no answer key."""

import numpy as np

from grader.comparison.cases import is_correct_result
from grader.models.answer_key import Check, GradedFunction, TestCase
from grader.models.call_result import CallError, CallResult, ErrorKind, PlotSeries
from grader.models.case_results import CaseResult, TestRun
from grader.models.result_encoding import encode_result
from grader.models.values import Array, encode_argument


def build_case(*args, expected=None, expected_plot=None):
    return TestCase(list(map(encode_argument, args)), encode_result(expected), expected_plot)


def build_check(cases=(), check_id="values", weight=1, **fields):
    return Check(
        id=check_id,
        title=check_id,
        weight=weight,
        cases=list(cases),
        input_fingerprint="",
        **fields,
    )


def build_function(checks=(), name="f", **fields):
    defaults = {"exercise": "ex01_first", "points": 6, "parameters": ["a", "b"], "hints": ()}
    return GradedFunction(name=name, checks=list(checks), **defaults | fields)


def build_error(exception_type, message="", frames=()):
    return CallError(
        kind=ErrorKind.EXCEPTION,
        message=message,
        frames=list(frames),
        exception_type=exception_type,
    )


def build_series(points, **fields):
    return PlotSeries(Array.from_numpy(np.array(points, dtype=float)), **fields)


def build_test_run(checks, outputs, **function_fields):
    """Return the TestRun in which the cases of `checks`, in order, gave `outputs`.

    An output is a CallResult, or a value that the call returned.
    """
    remaining_outputs = iter(outputs)
    case_results = []
    for check_index, check in enumerate(checks):
        for case_index, case in enumerate(check.cases):
            output = next(remaining_outputs)
            if not isinstance(output, CallResult):
                output = CallResult(encode_result(output))
            case_results.append(
                CaseResult(
                    position=(check_index, case_index),
                    check=check,
                    case=case,
                    call_result=output,
                    is_correct=is_correct_result(output, case, check.compared_length),
                )
            )
    check_verdicts = [
        all(result.is_correct for result in case_results if result.check is check)
        for check in checks
    ]
    return TestRun(
        function=build_function(checks, **function_fields),
        case_results=case_results,
        check_verdicts=check_verdicts,
    )


def build_single_case_run(actual, expected, **function_fields):
    """Return the TestRun of one call that gave `actual` instead of `expected`."""
    check = build_check([build_case(expected=expected)])
    return build_test_run([check], [actual], **function_fields)


def compare_implementations(submitted, reference, inputs):
    """Return the TestRun of `submitted` against `reference`, called with each of `inputs`."""
    cases = [build_case(argument, expected=reference(argument)) for argument in inputs]
    return build_test_run([build_check(cases)], map(submitted, inputs))
