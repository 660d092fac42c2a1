"""Formats a returned value as short text for a learner."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from grader.escaping import escape_control_characters
from grader.models.tables import Table, format_table
from grader.models.values import (
    Array,
    ExactValue,
    MixedCollection,
    Value,
    count_elements,
    format_number,
)

MAX_ROWS = 4  # Of a matrix, or of a list of points.
_MAX_TEXT_CHARACTERS = 300
_MAX_COLLECTION_CHARACTERS = 900
_MAX_COLLECTION_ITEMS = 12
_MAX_TUPLE_ITEMS = 4
_MAX_FLOAT_ELEMENTS = 6
_MAX_INTEGER_ELEMENTS = 12
_BRACKETS_BY_KIND = {"list": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}"), "dict": ("{", "}")}


def format_value(value: Value, like: Value = None, uses_arrays: bool = True) -> str:
    """Format a returned `value`, abbreviated and escaped.

    A tuple of equally shaped arrays is encoded as one array. It is shown as a tuple if `like`,
    the expected value, is a tuple of that length. Unless `uses_arrays`, no shape is mentioned.
    """
    if isinstance(value, Array) and isinstance(like, list) and value.shape[:1] == (len(like),):
        value = [Array.from_numpy(row) for row in value.ndarray]
    if isinstance(value, list):
        return _format_ragged_sequence(value, uses_arrays)
    if isinstance(value, MixedCollection):
        return _format_collection(value, uses_arrays)
    if isinstance(value, Table):
        return escape_control_characters(format_table(value))
    if isinstance(value, ExactValue):
        return escape_control_characters(repr(value.value)[:_MAX_TEXT_CHARACTERS])
    if not isinstance(value, Array):
        return escape_control_characters(str(value))
    text = _format_array(value.ndarray, value.is_integer)
    if count_elements(value) <= _get_max_element_count(value.is_integer):
        return text
    if len(value.shape) == 1:
        return f"{text} ({value.shape[0]} elements)"
    return f"{text} (shape {value.shape})" if uses_arrays else f"{text} ({value.shape[0]} rows)"


def format_outer_rows(
    rows: np.ndarray, format_row: Callable[[np.ndarray], str], max_count: int
) -> list[str]:
    """Format all `rows`, or, above `max_count`, the first few, an ellipsis and the last."""
    if len(rows) <= max_count:
        return [format_row(row) for row in rows]
    return [*map(format_row, rows[: max_count // 2]), "...", format_row(rows[-1])]


def _format_ragged_sequence(arrays: list[Array], uses_arrays: bool) -> str:
    """Format `arrays`, whose encoding keeps neither the container's type nor the numbers' type."""
    if uses_arrays:
        return f"({_format_leading_items(arrays, format_value, _MAX_TUPLE_ITEMS)})"
    is_integer = all(np.array_equal(array.ndarray, array.ndarray.round()) for array in arrays)
    items: list[Value] = [Array(array.shape, array.data, is_integer) for array in arrays]
    is_nested_list = all(array.shape for array in arrays)
    collection = MixedCollection("list" if is_nested_list else "tuple", items)
    return _format_collection(collection, uses_arrays)


def _format_collection(collection: MixedCollection, uses_arrays: bool) -> str:
    if collection.kind == "set" and not collection.items:
        return "set()"
    format_item = partial(
        _format_dict_item if collection.kind == "dict" else format_value, uses_arrays=uses_arrays
    )
    opening, closing = _BRACKETS_BY_KIND[collection.kind]
    items = _format_leading_items(collection.items, format_item, _MAX_COLLECTION_ITEMS)
    if collection.kind == "tuple" and len(collection.items) == 1:
        items += ","
    return f"{opening}{items}{closing}"


def _format_dict_item(item: Value, uses_arrays: bool) -> str:
    if not isinstance(item, MixedCollection):  # The worker's reply is not trusted to hold pairs.
        return "?"
    return ": ".join(format_value(part, uses_arrays=uses_arrays) for part in item.items[:2])


def _format_array(array: np.ndarray, is_integer: bool) -> str:
    if array.ndim == 0:
        return f"{array:.0f}" if is_integer else format_number(float(array))
    max_count = _get_max_element_count(is_integer) if array.ndim == 1 else MAX_ROWS
    texts = format_outer_rows(array, partial(_format_array, is_integer=is_integer), max_count)
    return f"[{', '.join(texts)}]"


def _get_max_element_count(is_integer: bool) -> int:
    return _MAX_INTEGER_ELEMENTS if is_integer else _MAX_FLOAT_ELEMENTS


def _format_leading_items(
    items: Sequence[Value], format_item: Callable[[Value], str], max_count: int
) -> str:
    """Join the first `max_count` of `items`, followed by an ellipsis if there are more."""
    texts = [format_item(item) for item in items[:max_count]]
    if len(items) > max_count:
        texts.append("...")
    return ", ".join(texts)[:_MAX_COLLECTION_CHARACTERS]
