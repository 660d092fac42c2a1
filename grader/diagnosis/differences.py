"""Finds the first part of a returned value that differs from the expected one, and describes it."""

from typing import NamedTuple

import numpy as np

from grader.comparison.values import (
    compare_elements,
    compare_values,
    compute_max_error,
    find_table_difference,
    get_arrays,
    get_max_magnitude,
    pair_arrays,
)
from grader.models.answer_key import Tolerance
from grader.models.tables import Table
from grader.models.value_text import format_value
from grader.models.values import Array, ExactValue, MixedCollection, Value
from grader.phrases import join_phrases

_MAX_MATCHED_ITEMS = 60  # Matching the items of two collections takes quadratic time.
_MAX_LISTED_ITEMS = 3
_MAX_VALUE_CHARACTERS = 60
_MAX_SHORT_STRING_LENGTH = 11
_MAX_SMALL_ERROR = 1e-4  # Relative. Two numbers that are this close are hard to tell apart.


class Difference(NamedTuple):
    """What is incorrect about the part of a value at `subscripts`."""

    predicate: str  # Such as "is 5, not 7".
    subscripts: tuple[int | str, ...] = ()  # Indices, and formatted dict keys.

    def format_clause(self, subject: str) -> str:
        """Return a clause about the part of `subject`, such as "the result", that differs."""
        match self.subscripts:
            case ():
                return f"{subject} {self.predicate}"
            case (int(index),):
                part = f"the element at index {index}"
            case (key,):
                return f"the value for the key {key} in {subject} {self.predicate}"
            case _:
                part = f"the element {''.join(f'[{item}]' for item in self.subscripts)}"
        return f"{part} of {subject} {self.predicate}"

    def nest_under(self, subscript: int | str) -> "Difference":
        return Difference(self.predicate, (subscript, *self.subscripts))


def find_difference(
    actual: Value, expected: Value, scale: float = 0, tolerance: Tolerance | None = None
) -> Difference | None:
    """Return the first difference, or None. `scale` is that of an enclosing numeric value."""
    if is_equal(actual, expected, scale, tolerance):
        return None
    scale = max(scale, compute_scale(expected))
    difference = None
    match actual, expected:
        case ExactValue(str(actual_text)), ExactValue(str(expected_text)):
            difference = _compare_strings(actual_text, expected_text)
        case MixedCollection("dict", actual_items), MixedCollection("dict", expected_items):
            difference = _compare_dicts(actual_items, expected_items, tolerance)
        case MixedCollection("set", actual_items), MixedCollection("set", expected_items):
            predicate = _describe_unmatched(actual_items, expected_items, "element", tolerance)
            difference = Difference(predicate) if predicate else None
        case Table(), Table():
            difference = Difference(find_table_difference(actual, expected, tolerance))
        case Array(), Array() if pairs := pair_arrays(actual, expected):
            difference = _compare_arrays(
                pairs[0].actual, actual.is_integer, expected, scale, tolerance
            )
        case _:
            difference = _compare_sequences(actual, expected, scale, tolerance)
    return difference or _contrast_values(actual, expected)


def is_equal(
    actual: Value, expected: Value, scale: float = 0, tolerance: Tolerance | None = None
) -> bool:
    """Return whether the values match: within `tolerance`, or that of a value of `scale`."""
    if compare_values(actual, expected, tolerance=tolerance):
        return True
    if tolerance or not scale or (isinstance(expected, Array) and expected.is_integer):
        return False
    pairs = pair_arrays(actual, expected)
    return pairs is not None and all(compare_elements(*pair, scale).all() for pair in pairs)


def compute_scale(expected: Value) -> float:
    """Return the magnitude that the tolerance for `expected` is relative to."""
    return max(map(get_max_magnitude, get_arrays(expected, like=expected)), default=0)


def get_length(value: Value) -> int | None:
    """Return the length of a list, a tuple or an array, or None for any other value."""
    match value:
        case Array(shape=(length, *_)):
            return length
        case list(items) | MixedCollection("list" | "tuple", items):
            return len(items)
    return None


def get_elements(value: Value) -> list[Value] | None:
    """Return the elements of a list, a tuple or an array, or None if it is long or not one."""
    length = get_length(value)
    if length is None or length > _MAX_MATCHED_ITEMS:
        return None
    if isinstance(value, Array):
        return [Array(row.shape, row.tobytes(), value.is_integer) for row in value.ndarray]
    assert isinstance(value, list | MixedCollection)
    return [*value] if isinstance(value, list) else value.items


def subtract_items(
    items: list[Value], others: list[Value], tolerance: Tolerance | None = None
) -> list[Value]:
    """Return `items` without one match for each of `others`."""
    remaining = list(items)
    for other in others:
        for index, item in enumerate(remaining):
            if compare_values(item, other, tolerance=tolerance):
                del remaining[index]
                break
    return remaining


def format_short_value(value: Value) -> str:
    text = format_value(value, uses_arrays=False)
    return text if len(text) <= _MAX_VALUE_CHARACTERS else f"{text[:_MAX_VALUE_CHARACTERS]} ..."


def _contrast_values(actual: Value, expected: Value) -> Difference:
    return Difference(f"is {format_short_value(actual)}, not {format_short_value(expected)}")


def _compare_arrays(
    actual: np.ndarray, is_integer: bool, expected: Array, scale: float, tolerance: Tolerance | None
) -> Difference | None:
    """Describe the first element of `actual` that differs. It has the shape of `expected`."""
    is_close = compare_elements(
        actual, expected.ndarray, 0 if expected.is_integer else scale, tolerance
    )
    if is_close.all():
        return None
    index = tuple(map(int, np.unravel_index(is_close.argmin(), is_close.shape)))
    actual_number = actual[index]
    expected_number = expected.ndarray[index]
    error = abs(actual_number - expected_number)
    max_error = compute_max_error(expected_number, scale, tolerance)
    if not expected.is_integer and error <= _MAX_SMALL_ERROR * scale:
        predicate = f"differs from the expected value by {error:.2g}; the tolerance is "
        return Difference(f"{predicate}{max_error:.2g}", index)
    difference = _contrast_values(
        Array((), actual_number.tobytes(), is_integer),
        Array((), expected_number.tobytes(), expected.is_integer),
    )
    suffix = f" (the tolerance is {max_error:.2g})" if tolerance else ""
    return Difference(difference.predicate + suffix, index)


def _compare_sequences(
    actual: Value, expected: Value, scale: float, tolerance: Tolerance | None
) -> Difference | None:
    actual_length = get_length(actual)
    expected_length = get_length(expected)
    if actual_length is None or expected_length is None:
        return None
    actual_items = get_elements(actual)
    expected_items = get_elements(expected)
    if actual_length != expected_length:
        predicate = f"has length {actual_length}, not {expected_length}"
        if actual_items is not None and expected_items is not None:
            unmatched = _describe_unmatched(actual_items, expected_items, "element", tolerance)
            predicate += f": it {unmatched}" if unmatched else ""
        return Difference(predicate)
    for index, items in enumerate(zip(actual_items or [], expected_items or [], strict=False)):
        if difference := find_difference(*items, scale, tolerance):
            return difference.nest_under(index)
    return None


def _compare_dicts(
    actual_items: list[Value], expected_items: list[Value], tolerance: Tolerance | None
) -> Difference | None:
    actual_pairs = _get_pairs(actual_items)
    expected_pairs = _get_pairs(expected_items)
    actual_keys = [key for key, _ in actual_pairs]
    expected_keys = [key for key, _ in expected_pairs]
    if unmatched := _describe_unmatched(actual_keys, expected_keys, "key"):
        return Difference(unmatched)
    if len(actual_keys) != len(expected_keys):
        return Difference(f"has {len(actual_keys)} keys, not {len(expected_keys)}")
    for (key, value), (expected_key, expected) in zip(actual_pairs, expected_pairs, strict=True):
        if compare_values(key, expected_key) and (
            difference := find_difference(value, expected, tolerance=tolerance)
        ):
            return difference.nest_under(format_short_value(key))
    return None


def _get_pairs(items: list[Value]) -> list[tuple[Value, Value]]:
    """Return the keys and values of a dict. A worker's reply is not trusted to hold only pairs."""
    return [
        (item.items[0], item.items[1])
        for item in items
        if isinstance(item, MixedCollection) and len(item.items) == 2
    ]


def _describe_unmatched(
    actual_items: list[Value],
    expected_items: list[Value],
    noun: str,
    tolerance: Tolerance | None = None,
) -> str:
    """Return a predicate that lists the missing and the extra items, or ""."""
    if max(len(actual_items), len(expected_items)) > _MAX_MATCHED_ITEMS:
        return ""
    predicates = []
    if missing := subtract_items(expected_items, actual_items, tolerance):
        predicates.append(f"is missing the {_list_items(missing, noun)}")
    if extra := subtract_items(actual_items, expected_items, tolerance):
        predicates.append(f"has the extra {_list_items(extra, noun)}")
    return ", and ".join(predicates)


def _list_items(items: list[Value], noun: str) -> str:
    texts = list(map(format_short_value, items[:_MAX_LISTED_ITEMS]))
    if len(items) > _MAX_LISTED_ITEMS:
        texts.append(f"{len(items) - _MAX_LISTED_ITEMS} more")
    return f"{noun} {texts[0]}" if len(texts) == 1 else f"{noun}s {join_phrases(texts)}"


def _compare_strings(actual: str, expected: str) -> Difference | None:
    """Say where the strings differ, or return None if it is clearer to show both in full."""
    pairs = zip(actual, expected, strict=False)
    index = next((index for index, (left, right) in enumerate(pairs) if left != right), None)
    if index is not None and actual.lower() == expected.lower():
        characters = f"{actual[index]!r}, not {expected[index]!r}"
        return Difference(f"differs only in letter case: at index {index} it has {characters}")
    if not actual or not expected or max(len(actual), len(expected)) <= _MAX_SHORT_STRING_LENGTH:
        return None
    for position, remove in (("end", str.removeprefix), ("start", str.removesuffix)):
        if (extra := remove(actual, expected)) != actual:
            return Difference(f"has an extra {_quote_text(extra)} at the {position}")
        if (missing := remove(expected, actual)) != expected:
            return Difference(f"is missing {_quote_text(missing)} at the {position}")
    if not index:
        return None
    characters = f"{actual[index]!r}, not {expected[index]!r}"
    return Difference(f"first differs at index {index}: it has {characters}")


def _quote_text(text: str) -> str:
    return format_short_value(ExactValue(text))
