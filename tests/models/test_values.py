"""Encoding of arguments and results as plain data."""

from collections import deque
from fractions import Fraction

import numpy as np
import pytest

from grader.models.result_encoding import MAX_ELEMENT_COUNT, TOO_LARGE, encode_result
from grader.models.values import (
    Array,
    ExactValue,
    UnsupportedArgumentError,
    count_elements,
    decode_argument,
    encode_argument,
)


@pytest.mark.parametrize(
    "argument", [1, 2.5, [1, 2.5], "text", (1,), {"a": [None, True]}, {1, 2}, set(), 10**30]
)
def test_argument_survives_encoding(argument):
    decoded = decode_argument(encode_argument(argument))
    assert decoded == argument
    assert type(decoded) is type(argument)


@pytest.mark.parametrize("dtype", [np.int64, np.float64])
def test_array_argument_keeps_its_dtype(dtype):
    assert decode_argument(encode_argument(np.ones((2, 1), dtype))).dtype == dtype


def test_decoded_array_is_an_independent_copy():
    argument = encode_argument(np.zeros(2))
    decode_argument(argument)[0] = 1
    assert decode_argument(argument).tolist() == [0, 0]


def test_function_is_not_a_supported_argument():
    with pytest.raises(UnsupportedArgumentError):
        encode_argument(len)


@pytest.mark.parametrize(
    "result", [[0.5, 2.0], (0.5, 2), deque([0.5, 2]), [Fraction(1, 2), 2], np.array([0.5 + 0j, 2])]
)
def test_numeric_sequences_have_one_encoding(result):
    assert encode_result(result) == Array.from_numpy([0.5, 2.0])


def test_return_values_of_different_shapes_stay_separate():
    assert encode_result((np.ones(2), 3.0)) == [Array.from_numpy([1.0, 1.0]), Array.from_numpy(3.0)]


def test_boolean_is_not_a_number():
    assert encode_result(np.True_) == ExactValue(True)


def test_order_of_a_dict_does_not_matter():
    assert encode_result({"b": 1, "a": 2}) == encode_result({"a": 2, "b": 1})


def test_unsupported_result_becomes_a_description():
    assert encode_result(object()) == "a object"


def test_oversized_result_is_not_encoded():
    assert encode_result(np.zeros(MAX_ELEMENT_COUNT + 1)) == TOO_LARGE


def test_element_count_includes_nested_arrays():
    assert count_elements([encode_argument(np.ones((2, 3))), 1.5]) == 7
