"""Decides whether one call passes its test case."""

import numpy as np

from grader.comparison.plots import contains_expected_plot
from grader.comparison.strict_types import find_type_mismatch
from grader.comparison.values import compare_values
from grader.models.answer_key import TestCase
from grader.models.call_result import CallError, CallResult, VerdictKind
from grader.models.case_results import CaseResult
from grader.models.result_encoding import encode_result
from grader.models.tables import Table
from grader.models.values import (
    Argument,
    Array,
    AxesPlaceholder,
    Value,
    decode_argument,
    requires_pandas,
)


def is_correct_result(
    result: CallResult, case: TestCase, compared_length: int | None = None
) -> bool:
    """Return whether `result` has the value or the plot that `case` expects.

    `compared_length` is that of the case's Check. Mutated arguments are judged separately.
    """
    return has_correct_value(result, case, compared_length) and (
        result.error is not None or find_type_mismatch(result, case) is None
    )


def has_correct_value(
    result: CallResult, case: TestCase, compared_length: int | None = None
) -> bool:
    """Return what `is_correct_result` does, but without regard to `case.has_strict_types`."""
    if result.needs_matplotlib:
        return False
    if case.is_validated:
        return result.verdict is not None and result.verdict.kind == VerdictKind.PASSED
    if result.error:
        # Some ways of summing raise on overflow where others return nan.
        return _is_overflow(result.error) and _expects_only_nan(case)
    if case.expected_plot:
        return contains_expected_plot(result.plot_series, case.expected_plot)
    return compare_values(result.value, case.expected, compared_length, case.tolerance)


def _is_overflow(error: CallError) -> bool:
    """Return whether `error` is an OverflowError, or `math.fsum`'s error on infinities."""
    return error.exception_type == "OverflowError" or "inf + inf" in error.message


def _expects_only_nan(case: TestCase) -> bool:
    return isinstance(case.expected, Array) and bool(np.isnan(case.expected.ndarray).all())


def is_argument_returned(case_result: CaseResult, argument_index: int) -> bool:
    """Return whether the call's value equals its argument at `argument_index`."""
    args = case_result.case.args
    value = case_result.call_result.value
    return argument_index < len(args) and equals_argument(value, args[argument_index])


def equals_argument(value: Value, argument: Argument) -> bool:
    if isinstance(argument, Table):
        return compare_values(value, argument)
    if isinstance(argument, AxesPlaceholder) or requires_pandas(argument):
        return False
    return compare_values(value, encode_result(decode_argument(argument)))
