"""Whether one call passes its test case."""

import math

from grader.comparison.cases import is_correct_result
from grader.models.call_result import CallResult
from grader.models.result_encoding import encode_result
from tests.builders import build_case, build_error


def test_equal_value_is_correct():
    assert is_correct_result(CallResult(encode_result(2.0)), build_case(expected=2))


def test_result_from_an_unsupported_plot_call_is_never_correct():
    result = CallResult(encode_result(2.0), needs_matplotlib=True)
    assert not is_correct_result(result, build_case(expected=2))


def test_overflow_error_is_correct_where_nan_is_expected():
    result = CallResult(error=build_error("OverflowError"))
    assert is_correct_result(result, build_case(expected=math.nan))


def test_overflow_error_is_incorrect_where_a_number_is_expected():
    result = CallResult(error=build_error("OverflowError"))
    assert not is_correct_result(result, build_case(expected=1.0))


def test_other_error_is_incorrect_where_nan_is_expected():
    result = CallResult(error=build_error("TypeError"))
    assert not is_correct_result(result, build_case(expected=math.nan))
