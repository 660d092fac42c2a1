"""Compares DataFrames and Series by their labels and their values.

The order of the rows matters. The order of the columns, the names of the index and of a Series,
and the dtypes do not, except that a date is not equal to its text.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from grader.models.result_encoding import encode_result
from grader.models.tables import Column, Label, Table, format_cell, format_label
from grader.models.values import Array, ExactValue, MixedCollection, Value

_MAX_LISTED_LABELS = 3

# Returns a boolean array that is true where the actual numbers are close to the expected ones.
CompareNumbers = Callable[[np.ndarray, Array], np.ndarray]


def describe_table_difference(
    actual: Table, expected: Table, compare_numbers: CompareNumbers
) -> str:
    """Return a predicate about the first difference, such as "is missing the column 'a'", or ""."""
    if actual.is_series != expected.is_series:
        return f"is a {actual.type_name}, not a {expected.type_name}"
    actual_labels = _round_labels(actual.column_labels)
    expected_labels = _round_labels(expected.column_labels)
    if predicate := _describe_unmatched(actual_labels, expected_labels, "column"):
        return predicate
    if predicate := _describe_row_difference(actual, expected):
        return predicate
    columns_by_label = defaultdict(list)  # A label may be repeated.
    for label, column in zip(actual_labels, actual.columns, strict=True):
        columns_by_label[label].append(column)
    for label, expected_column in zip(expected_labels, expected.columns, strict=True):
        column = columns_by_label[label].pop(0)
        location = "" if expected.is_series else f" in the column {format_label(label)}"
        if column.is_temporal != expected_column.is_temporal and expected.row_count:
            return f"has the dtype {column.dtype_name}{location}, not {expected_column.dtype_name}"
        index = _find_different_cell(column, expected_column, compare_numbers)
        if index is not None:
            return (
                f"has {format_cell(column.cells[index])}{location} in the row labelled "
                f"{format_label(expected.row_labels[index])}, "
                f"not {format_cell(expected_column.cells[index])}"
            )
    return ""


def contains_table(value: Value) -> bool:
    if isinstance(value, MixedCollection):
        return any(map(contains_table, value.items))
    return isinstance(value, Table)


def match_labels(actual: Value, expected: Value) -> Value:
    """Return `actual` with a Table only where `expected` has one, as far as that is equivalent.

    A Table in place of an array loses its labels. A vector in place of a Series becomes one, but
    only if the expected labels are the default ones.
    """
    if isinstance(expected, Table):
        is_unlabelled = expected.is_series and expected.has_default_index
        return (_convert_to_series(actual) or actual) if is_unlabelled else actual
    if isinstance(actual, Table):
        return _drop_labels(actual)
    if not contains_table(actual) and not contains_table(expected):
        return actual
    items = _list_items(actual)
    expected_items = _list_items(expected)
    if not items:
        return actual
    if len(items) != len(expected_items):
        if contains_table(expected):
            return actual
        expected_items = [None] * len(items)
    items = list(map(match_labels, items, expected_items))
    kind = actual.kind if isinstance(actual, MixedCollection) else "tuple"
    arrays = [item for item in items if isinstance(item, Array)]
    if len(arrays) == len(items) and not isinstance(expected, MixedCollection):
        return encode_result([array.ndarray for array in arrays])
    return MixedCollection(kind, items)


def _list_items(value: Value) -> list[Value]:
    """Return the items of a collection, the rows of an array, or [] for any other value."""
    if isinstance(value, Array) and value.shape and value.data:
        return [Array(row.shape, row.tobytes(), value.is_integer) for row in value.ndarray]
    if isinstance(value, MixedCollection):
        return value.items
    return [*value] if isinstance(value, list) else []


def _drop_labels(table: Table) -> Value:
    columns = [
        [math.nan if cell is None else cell for cell in column.cells] for column in table.columns
    ]
    if table.is_series:
        return encode_result(columns[0])
    if not columns or not table.row_count:
        return Array.from_numpy(np.empty((table.row_count, len(columns))))
    return encode_result(list(map(list, zip(*columns, strict=True))))


def _convert_to_series(value: Value) -> Table | None:
    """Return a vector of numbers, strings or booleans as a Series, or None for any other value."""
    if isinstance(value, Array) and value.shape and value.ndarray.squeeze().ndim <= 1:
        numbers = value.ndarray.ravel().tolist()
        column = Column("float64", [None if math.isnan(number) else number for number in numbers])
    elif isinstance(value, MixedCollection) and value.kind in ("list", "tuple"):
        column = Column(
            "object", [item.value for item in value.items if isinstance(item, ExactValue)]
        )
        if len(column.cells) != len(value.items):
            return None
    else:
        return None
    return Table([column], [Column("int64", list(range(len(column.cells))))], column_levels=[])


def _round_labels(labels: list[Label]) -> list[Label]:
    """Return `labels` without the rounding errors of their floats."""
    return [
        tuple(float(f"{cell:.12g}") if isinstance(cell, float) else cell for cell in label)
        for label in labels
    ]


def _describe_row_difference(actual: Table, expected: Table) -> str:
    actual_labels = _round_labels(actual.row_labels)
    expected_labels = _round_labels(expected.row_labels)
    if actual_labels == expected_labels:
        return ""
    unmatched = _describe_unmatched(actual_labels, expected_labels, "row label")
    if actual.row_count != expected.row_count:
        noun = "row" if actual.row_count == 1 else "rows"
        return f"has {actual.row_count} {noun}, not {expected.row_count}: it {unmatched}"
    if unmatched:
        return f"has another index: it {unmatched}"
    pairs = enumerate(zip(actual_labels, expected_labels, strict=True))
    index = next(index for index, (left, right) in pairs if left != right)
    return (
        f"has its rows in another order: the label at position {index} is "
        f"{format_label(actual_labels[index])}, not {format_label(expected_labels[index])}"
    )


def _describe_unmatched(actual_labels: list[Label], expected_labels: list[Label], noun: str) -> str:
    """Return a predicate that lists the missing and the extra labels, or ""."""
    predicates = []
    if missing := Counter(expected_labels) - Counter(actual_labels):
        predicates.append(f"is missing the {_list_labels(list(missing), noun)}")
    if extra := Counter(actual_labels) - Counter(expected_labels):
        predicates.append(f"has the extra {_list_labels(list(extra), noun)}")
    return ", and ".join(predicates)


def _list_labels(labels: list[Label], noun: str) -> str:
    text = ", ".join(map(format_label, labels[:_MAX_LISTED_LABELS]))
    if len(labels) > _MAX_LISTED_LABELS:
        text += f" and {len(labels) - _MAX_LISTED_LABELS} more"
    return f"{noun} {text}" if len(labels) == 1 else f"{noun}s {text}"


def _find_different_cell(
    actual: Column, expected: Column, compare_numbers: CompareNumbers
) -> int | None:
    """Return the index of the first cell that differs, or None. A boolean counts as 0 or 1."""
    if actual.cells == expected.cells:
        return None
    pairs = list(zip(actual.cells, expected.cells, strict=True))
    is_equal = np.array([left == right for left, right in pairs])
    numeric_indices = [
        index
        for index, (left, right) in enumerate(pairs)
        if isinstance(left, int | float) and type(right) in (int, float)
    ]
    is_equal[numeric_indices] |= compare_numbers(
        np.array([actual.cells[index] for index in numeric_indices], dtype=float),
        Array.from_numpy([expected.cells[index] for index in numeric_indices]),
    )
    return None if is_equal.all() else int(is_equal.argmin())
