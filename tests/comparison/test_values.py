"""Comparison of returned values with expected ones."""

from math import inf, nan

import numpy as np
import pytest

from grader.comparison.values import compare_values, get_max_magnitude
from grader.models.result_encoding import encode_result


def is_match(actual, expected, compared_length=None):
    return compare_values(encode_result(actual), encode_result(expected), compared_length)


@pytest.mark.parametrize(
    ("actual", "expected", "is_equal"),
    [
        (1 + 0.9e-7, 1.0, True),
        (1 + 1.1e-7, 1.0, False),
        (0.9e-9, 0.0, True),
        (1.1e-9, 0.0, False),
        ([1e6, 0.09], [1e6, 0.0], True),
        ([1e6, 0.11], [1e6, 0.0], False),
    ],
)
def test_tolerance_is_relative_to_largest_expected_element(actual, expected, is_equal):
    assert is_match(actual, expected) is is_equal


@pytest.mark.parametrize("actual", [[[1.0, 2.0]], [[1.0], [2.0]], (1, 2)])
def test_row_column_and_tuple_match_vector(actual):
    assert is_match(actual, np.array([1.0, 2.0]))


@pytest.mark.parametrize("actual", [1.0, [1.0], np.ones(3), np.ones((2, 2))])
def test_shapes_are_not_broadcast(actual):
    assert not is_match(actual, np.ones(2))


@pytest.mark.parametrize(
    ("actual", "expected", "is_equal"),
    [
        (inf, inf, True),
        (nan, nan, True),
        (inf, nan, True),
        (nan, inf, False),
        (-inf, inf, False),
        (1.0, nan, False),
        (nan, 1.0, False),
    ],
)
def test_non_finite_elements(actual, expected, is_equal):
    # The first elements differ slightly, so that the arrays are not equal byte for byte.
    assert is_match([1 + 1e-12, actual], [1.0, expected]) is is_equal


def test_infinite_element_does_not_widen_tolerance():
    assert get_max_magnitude(np.array([-3, inf, nan])) == 3
    assert not is_match([2.0, inf], [1.0, inf])


@pytest.mark.parametrize(
    ("expected", "is_equal"), [(10**9, False), (2**45 - 1, False), (2**45, True), (1e9, True)]
)
def test_off_by_one_fails_for_exact_integers(expected, is_equal):
    assert is_match(expected + 1, expected) is is_equal


def test_tuple_is_compared_element_by_element():
    expected = (np.array([1.0, 2.0]), 3.0)
    assert is_match(([1, 2], 3), expected)
    assert not is_match(([1, 2], 4), expected)
    assert not is_match((3, [1, 2]), expected)
    assert not is_match(([1, 2], 3, 3), expected)


@pytest.mark.parametrize(
    ("actual", "expected", "is_equal"),
    [
        (("a", 1 + 1e-12), ["a", 1.0], True),
        (["a"], ["a", "b"], False),
        ({"a", "b"}, ["a", "b"], False),
        ({"b": 2, "a": 1 + 1e-12}, {"a": 1, "b": 2}, True),
        ({"a": 2}, {"a": 1}, False),
        ("a", "A", False),
        (1, True, False),
        (None, 0, False),
    ],
)
def test_collections_and_exact_values(actual, expected, is_equal):
    assert is_match(actual, expected) is is_equal


def test_compared_length_ignores_later_elements_but_not_length():
    assert is_match([1, 2, 9], [1, 2, 3], compared_length=2)
    assert not is_match([1, 9, 3], [1, 2, 3], compared_length=2)
    assert not is_match([1, 2], [1, 2, 3], compared_length=2)
