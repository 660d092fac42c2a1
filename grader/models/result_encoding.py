"""Converts whatever a function returns to a Value, so that equivalent results compare as equal."""

import math
import numbers
from collections import deque
from collections.abc import Mapping, Set
from decimal import Decimal
from typing import Any

import numpy as np

from grader.models.pandas_conversion import (
    contains_pandas_table,
    convert_pandas_value,
    encode_table,
    is_pandas_table,
)
from grader.models.values import (
    MAX_NDIM,
    MAX_TUPLE_LENGTH,
    Array,
    ExactValue,
    MixedCollection,
    Value,
)

MAX_ELEMENT_COUNT = 200_000
TOO_LARGE = "a result that is far too large"
_EXACT_TYPES = (str, bool, np.bool_)
_MAX_DEPTH = 12
_MAX_TYPE_NAME_LENGTH = 80
_MAX_RELATIVE_IMAGINARY_PART = 1e-12


def encode_result(result: Any, depth: int = 0) -> Value:
    """Return the Value for `result`. `depth` is how deeply it is nested in collections.

    Lists, tuples and arrays of numbers all become an Array. A result that is too large, or of an
    unsupported type, becomes a string that describes it.
    """
    if result is None:
        return None
    if is_pandas_table(result):
        return encode_table(result) if result.size <= MAX_ELEMENT_COUNT else TOO_LARGE
    if contains_pandas_table(result):  # As an array, it would lose its labels.
        return _encode_collection(result, depth)
    result = convert_pandas_value(result)
    if isinstance(result, _EXACT_TYPES):
        return _encode_exact_value(result)
    try:
        arrays = _convert_to_arrays(result)
    except (TypeError, ValueError, RecursionError):
        return _encode_collection(result, depth)
    if isinstance(arrays, np.ndarray):
        if arrays.size > MAX_ELEMENT_COUNT or arrays.ndim > MAX_NDIM:
            return TOO_LARGE
        return Array.from_numpy(arrays)
    if len(arrays) > MAX_TUPLE_LENGTH or any(array.ndim > MAX_NDIM for array in arrays):
        return _encode_collection(result, depth)
    if sum(array.size for array in arrays) > MAX_ELEMENT_COUNT:
        return TOO_LARGE
    return [Array.from_numpy(array) for array in arrays]


def _encode_exact_value(result: str | bool | np.bool_) -> Value:
    value: Any = result.item() if isinstance(result, np.generic) else result
    if isinstance(value, str):
        value = value.encode(errors="replace").decode()  # A lone surrogate cannot be serialized.
    return ExactValue(value) if len(str(value)) <= MAX_ELEMENT_COUNT else TOO_LARGE


def _encode_collection(result: Any, depth: int) -> Value:
    """Return a MixedCollection, with sets and dicts sorted, or a description of any other type."""
    if isinstance(result, np.ndarray) and result.ndim:
        result = result.tolist()
    if not isinstance(result, list | tuple | deque | Set | Mapping):
        return f"a {type(result).__name__[:_MAX_TYPE_NAME_LENGTH]}"
    if len(result) > MAX_ELEMENT_COUNT or depth > _MAX_DEPTH:
        return TOO_LARGE

    def encode_items(items: Any) -> list[Value]:
        return [encode_result(item, depth + 1) for item in items]

    if isinstance(result, Mapping):
        pairs = sorted(result.items(), key=lambda pair: _get_sort_key(pair[0]))
        return MixedCollection(
            "dict", [MixedCollection("tuple", encode_items(pair)) for pair in pairs]
        )
    if isinstance(result, Set):
        return MixedCollection("set", encode_items(sorted(result, key=_get_sort_key)))
    return MixedCollection("tuple" if isinstance(result, tuple) else "list", encode_items(result))


def _get_sort_key(item: Any) -> tuple[float, str]:
    """Return a key that orders the items of a set the same way in every process."""
    if isinstance(item, numbers.Real):
        return _convert_to_float(item), ""
    return 0, repr(encode_result(item, _MAX_DEPTH - 2))


def _convert_to_arrays(result: Any) -> np.ndarray | list[np.ndarray]:
    """Return `result` as one real array, or as several if its items differ in shape.

    Raises TypeError if it has anything but numbers.
    """
    try:
        array = np.asarray(result)
    except ValueError:
        return _convert_ragged_sequence(result)
    if array.dtype.kind in "fiu":
        return array
    # Eigenvalue routines may give real numbers a complex type.
    if array.dtype.kind == "c" and np.all(
        abs(array.imag) <= _MAX_RELATIVE_IMAGINARY_PART * abs(array.real)
    ):
        return array.real
    if array.dtype.kind == "O":
        if all(isinstance(item, numbers.Real | Decimal) for item in array.flat):
            return np.reshape([_convert_to_float(item) for item in array.flat], array.shape)
        if array.ndim == 1:
            return _convert_ragged_sequence(list(array))
    raise TypeError(f"dtype kind {array.dtype.kind!r} is not a real number")


def _convert_ragged_sequence(items: Any) -> np.ndarray | list[np.ndarray]:
    """Return an array for each of `items`, which differ in shape.

    A long sequence whose items differ only in axes of length 1 becomes a single array.
    """
    if not isinstance(items, list | tuple | deque):
        raise TypeError(f"{type(items).__name__} is not a sequence")
    arrays = [np.asarray(_convert_to_arrays(item), dtype=float) for item in items]
    if len(arrays) > MAX_TUPLE_LENGTH and len({array.squeeze().shape for array in arrays}) == 1:
        return np.array([array.squeeze() for array in arrays])
    return arrays


def _convert_to_float(number: Any) -> float:
    """Return `number` as a float, which is infinite if it is out of range."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf
