"""A check's own tolerance, and `strict_types`."""

from collections import Counter, namedtuple

import numpy as np
import pytest

from grader.comparison.strict_types import find_type_mismatch
from grader.comparison.values import compare_values
from grader.diagnosis.differences import find_difference
from grader.models import answer_key
from grader.models.answer_key import Tolerance
from grader.models.call_result import CallResult
from grader.models.result_encoding import encode_result
from grader.models.result_types import describe_result_type

Point = namedtuple("Point", "x y")


@pytest.mark.parametrize(
    ("actual", "expected", "tolerance", "is_equal"),
    [
        ([1.005, 1005], [1, 1000], Tolerance(0.01, 0), True),
        ([1.02, 1000], [1, 1000], Tolerance(0.01, 0), False),
        ({"a": [1.05, "x"]}, {"a": [1.0, "x"]}, Tolerance(0, 0.1), True),
        ({2: "x"}, {1: "x"}, Tolerance(0, 5), False),
        (1e300, np.inf, Tolerance(0.01, 0), False),
        ([np.inf, 1.001], [np.inf, 1], Tolerance(0.01, 0), True),
        (np.nan, 1.0, Tolerance(1, 1), False),
        (1 + 1e-10, 1.0, Tolerance(0, 0), False),
    ],
)
def test_tolerance_applies_to_each_element(actual, expected, tolerance, is_equal):
    values = encode_result(actual), encode_result(expected)
    assert compare_values(*values, tolerance=tolerance) == is_equal


def test_first_difference_skips_elements_within_the_tolerance():
    values = encode_result([1.05, 2.5]), encode_result([1.0, 2.0])
    difference = find_difference(*values, tolerance=Tolerance(0, 0.1))
    assert difference == ("is 2.5, not 2.0 (the tolerance is 0.1)", (1,))


@pytest.mark.parametrize(
    ("actual", "expected", "clause"),
    [
        ([1, np.float32(2)], [1.0, 2], None),
        (np.array(2), 2.0, None),
        (Point(1, 2), (1, 2), None),
        (Counter("a"), {"a": 1}, None),
        (np.zeros(2, int), np.zeros(2), None),
        ((1, 2), [1, 2], "the result is a tuple, not a list"),
        ([2.0], 2.0, "the result is a list, not a number"),
        ({"a": ()}, {"a": []}, "a value of the result is a tuple, not a list"),
        ([(1,), [2]], [(1,), (2,)], "the element at index 1 of the result is a list, not a tuple"),
        (
            np.zeros((2, 1)),
            np.zeros(2),
            "the result is a NumPy array of shape (2, 1), not a NumPy array of shape (2,)",
        ),
    ],
)
def test_strict_types_compare_containers_only(actual, expected, clause):
    case = answer_key.TestCase(
        [], has_strict_types=True, result_type=describe_result_type(expected)
    )
    mismatch = find_type_mismatch(CallResult(result_type=describe_result_type(actual)), case)
    assert (mismatch and mismatch.format_clause()) == clause
