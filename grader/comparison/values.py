"""Decides whether a returned value equals the expected one, within a tolerance.

The default tolerance is relative to the largest expected magnitude in the whole value. A check's
own Tolerance is relative to each element.
"""

from typing import NamedTuple

import numpy as np

from grader.comparison.tables import describe_table_difference, match_labels
from grader.models.answer_key import Tolerance
from grader.models.tables import Table
from grader.models.values import Array, MixedCollection, Value

RELATIVE_TOLERANCE = 1e-7
ABSOLUTE_TOLERANCE = 1e-9
# Caps the tolerance for integers at 0.1, so that a large count that is off by one is wrong.
_MAX_INTEGER_SCALE = 0.1 / RELATIVE_TOLERANCE
# From here on the cap does not apply, because floating-point rounding could exceed it.
_MAX_EXACT_INTEGER = 2**45


class ArrayPair(NamedTuple):
    """One array of a returned value and its expected counterpart, with the same shape."""

    actual: np.ndarray
    expected: np.ndarray


def compare_values(
    actual: Value,
    expected: Value,
    compared_length: int | None = None,
    tolerance: Tolerance | None = None,
) -> bool:
    """Return whether `actual` matches `expected`.

    With `compared_length`, the shapes must still match, but only that many leading elements of
    each array are compared.
    """
    if actual == expected:
        return True
    actual = match_labels(actual, expected)
    if isinstance(expected, Table):
        return isinstance(actual, Table) and not find_table_difference(actual, expected, tolerance)
    if isinstance(expected, MixedCollection):
        return isinstance(actual, MixedCollection) and _compare_collections(
            actual, expected, tolerance
        )
    pairs = pair_arrays(actual, expected)
    if pairs is None:
        return False
    if compared_length:
        pairs = [
            ArrayPair(
                pair.actual.ravel()[:compared_length], pair.expected.ravel()[:compared_length]
            )
            for pair in pairs
        ]
    scale = _limit_scale(max(get_max_magnitude(pair.expected) for pair in pairs), expected)
    return all(
        compare_elements(pair.actual, pair.expected, scale, tolerance).all() for pair in pairs
    )


def find_table_difference(actual: Table, expected: Table, tolerance: Tolerance | None) -> str:
    """Return a predicate about how `actual` differs, or "". Each column has its own scale."""

    def compare_numbers(numbers: np.ndarray, expected_numbers: Array) -> np.ndarray:
        scale = _limit_scale(get_max_magnitude(expected_numbers.ndarray), expected_numbers)
        return compare_elements(numbers, expected_numbers.ndarray, scale, tolerance)

    return describe_table_difference(actual, expected, compare_numbers)


def pair_arrays(actual: Value, expected: Value) -> list[ArrayPair] | None:
    """Pair the arrays of `actual` with those of `expected`, or return None if shapes differ.

    Axes of length one are ignored, so a row or a column matches a 1-D array. Nothing is broadcast.
    """
    actual_arrays = get_arrays(actual, like=expected)
    expected_arrays = get_arrays(expected, like=expected)
    if not expected_arrays or len(actual_arrays) != len(expected_arrays):
        return None
    pairs = []
    for actual_array, expected_array in zip(actual_arrays, expected_arrays, strict=True):
        if actual_array.squeeze().shape != expected_array.squeeze().shape:
            return None
        pairs.append(ArrayPair(actual_array.reshape(expected_array.shape), expected_array))
    return pairs


def get_arrays(value: Value, like: Value = None) -> list[np.ndarray]:
    """Return the arrays in `value`, or an empty list if it is not numeric.

    A tuple of equally shaped arrays and one array of rows are interchangeable. The result has the
    form of `like`: one array for each element if that is a tuple, and otherwise one stacked array.
    """
    if isinstance(value, list):
        arrays = [element.ndarray for element in value]
        has_one_shape = len({array.squeeze().shape for array in arrays}) == 1
        if has_one_shape and not isinstance(like, list):
            return [np.array([array.squeeze() for array in arrays])]
        return arrays
    if not isinstance(value, Array):
        return []
    if isinstance(like, list) and value.shape[:1] == (len(like),):
        return list(value.ndarray)
    return [value.ndarray]


def compare_elements(
    actual: np.ndarray,
    expected: np.ndarray,
    scale: float | None = None,
    tolerance: Tolerance | None = None,
) -> np.ndarray:
    """Return a boolean array that is true where `actual` is within tolerance of `expected`.

    Without `tolerance`, it is relative to `scale`, which defaults to the largest magnitude in
    `expected`.
    """
    if scale is None:
        scale = get_max_magnitude(expected)
    with np.errstate(all="ignore"):
        is_close = abs(actual - expected) <= compute_max_error(expected, scale, tolerance)
    if is_close.all() or np.isfinite(expected).all():
        return np.asarray(is_close)
    # After an overflow, equivalent formulas may differ in whether they give inf or nan.
    has_same_overflow = (actual == expected) | (~np.isfinite(actual) & np.isnan(expected))
    return np.asarray(is_close | has_same_overflow)


def compute_max_error(
    expected: np.ndarray, scale: float, tolerance: Tolerance | None
) -> np.ndarray | float:
    """Return the largest accepted error of each element: by `tolerance`, or else by `scale`."""
    if tolerance:
        return tolerance.compute_max_error(expected)
    return RELATIVE_TOLERANCE * scale + ABSOLUTE_TOLERANCE


def get_max_magnitude(array: np.ndarray) -> float:
    """Return the largest finite absolute value in `array`, or 0 if it has none."""
    magnitudes = abs(array)
    max_magnitude = float(magnitudes.max(initial=0))
    if max_magnitude < np.inf:
        return max_magnitude
    return float(magnitudes[np.isfinite(magnitudes)].max(initial=0))


def _limit_scale(scale: float, expected: Value) -> float:
    """Return `scale`, capped if `expected` is an array of integers."""
    if isinstance(expected, Array) and expected.is_integer and scale < _MAX_EXACT_INTEGER:
        return min(scale, _MAX_INTEGER_SCALE)
    return scale


def _compare_collections(
    actual: MixedCollection, expected: MixedCollection, tolerance: Tolerance | None
) -> bool:
    """Compare item by item. A list and a tuple are interchangeable."""
    kinds = {actual.kind, expected.kind}
    return (
        (len(kinds) == 1 or kinds == {"list", "tuple"})
        and len(actual.items) == len(expected.items)
        and all(
            compare_values(*items, tolerance=tolerance)
            for items in zip(actual.items, expected.items, strict=True)
        )
        and (tolerance is None or expected.kind != "dict" or _has_same_keys(actual, expected))
    )


def _has_same_keys(actual: MixedCollection, expected: MixedCollection) -> bool:
    """Return whether two dicts have the same keys, to which a check's tolerance does not apply."""
    actual_keys, expected_keys = (
        [pair.items[0] for pair in each.items if isinstance(pair, MixedCollection)]
        for each in (actual, expected)
    )
    return all(map(compare_values, actual_keys, expected_keys))
