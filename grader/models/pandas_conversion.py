"""Converts between pandas objects and Table. Only decoding imports pandas, which is optional."""

import math
import numbers
import re
import sys
from contextlib import suppress
from typing import Any

import numpy as np

from grader.models.tables import Cell, Column, Table, is_default_index, parse_intervals

_MESSAGEPACK_INT_LIMIT = 2**63
_MAX_DTYPE_CHARACTERS = 200
# A Table may come from learner code, so no other dtype is passed to pandas.
_DECODABLE_DTYPE = re.compile(
    r"(u?int|float)\d\d?|bool(ean)?|str(ing)?|object"
    r"|(datetime64|timedelta64|period|interval)\[[\w ,:/+-]+\]",
    re.IGNORECASE,
)


def is_pandas_table(value: object) -> bool:
    """Return whether `value` is a DataFrame or a Series."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def contains_pandas_table(value: object, max_depth: int = 3) -> bool:
    """Return whether `value` is a DataFrame or a Series, or has one in nested lists or tuples."""
    if "pandas" not in sys.modules:
        return False
    if not isinstance(value, list | tuple) or not max_depth:
        return is_pandas_table(value)
    return any(
        contains_pandas_table(item, max_depth - 1)
        for item in value
        if type(item) not in (int, float, str)
    )


def convert_pandas_value(value: Any) -> Any:
    """Return a list for a pandas Index or array, a Cell for a pandas scalar, or else `value`."""
    pandas = sys.modules.get("pandas")
    if pandas is None:
        return value
    if isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        return value.tolist()
    if value is pandas.NA or value is pandas.NaT:
        return math.nan
    return str(value) if isinstance(value, pandas.Timestamp | pandas.Timedelta) else value


def encode_table(value: Any) -> Table:
    """Return the Table for a DataFrame or a Series. A cell of another type becomes its text."""
    index_levels = _encode_index(value.index)
    if value.ndim == 1:
        return Table([_encode_column(value, value.name)], index_levels, column_levels=[])
    columns = [_encode_column(column) for _, column in value.items()]
    return Table(columns, index_levels, _encode_index(value.columns))


def encode_table_exactly(value: Any) -> Table | None:
    """Return what `encode_table` does, or None if `decode_table` would not restore `value`."""
    table = encode_table(value)
    with suppress(TypeError, ValueError):
        # `equals` tells None from nan, and both are the same missing value here.
        decoded = decode_table(table)
        if decoded.equals(value) or decoded.equals(value.mask(value.isna(), math.nan)):
            return table
    return None


def decode_table(table: Table) -> Any:
    """Return a new DataFrame or Series. Raise ValueError for an unsupported dtype."""
    import pandas

    index = _decode_index(table.index_levels)
    columns = [_decode_column(column) for column in table.columns]
    if table.is_series:
        return columns[0].set_axis(index)
    frame = pandas.DataFrame(dict(enumerate(columns)), index=range(table.row_count))
    frame.index = index
    frame.columns = _decode_index(table.column_levels)
    return frame


def _encode_index(index: Any) -> list[Column]:
    levels = map(index.get_level_values, range(index.nlevels))
    return [_encode_column(level, level.name) for level in levels]


def _encode_column(values: Any, name: object = None) -> Column:
    """Return the Column for `values`, which is a Series or an Index."""
    encoded_name = None if name is None else _encode_cell(name)
    dtype = values.dtype
    if dtype.name != "category":
        return Column(str(dtype)[:_MAX_DTYPE_CHARACTERS], _encode_cells(values), encoded_name)
    categories = _encode_column(dtype.categories)
    return Column(
        dtype=categories.dtype,
        cells=[
            None if code < 0 else categories.cells[code] for code in values.array.codes.tolist()
        ],
        name=encoded_name,
        categories=categories.cells,
        is_ordered=bool(dtype.ordered),
    )


def _encode_cells(values: Any) -> list[Cell]:
    # Numbers need no conversion, which would take most of the time for a large table.
    is_native = isinstance(values.dtype, np.dtype) and values.dtype.char in "?bhilqfd"
    cells = values.tolist() if is_native else list(map(_encode_cell, values.tolist()))
    for index in np.flatnonzero(values.isna()).tolist():
        cells[index] = None
    return cells


def _encode_cell(cell: Any) -> Cell:
    if isinstance(cell, np.bool_ | bool):
        return bool(cell)
    if isinstance(cell, int | np.integer) and abs(int(cell)) < _MESSAGEPACK_INT_LIMIT:
        return int(cell)
    if isinstance(cell, numbers.Real):
        with suppress(OverflowError, TypeError):
            return float(cell)
    return str(cell).encode(errors="replace").decode()  # A lone surrogate cannot be serialized.


def _decode_index(levels: list[Column]) -> Any:
    import pandas

    if is_default_index(levels):
        return pandas.RangeIndex(len(levels[0].cells), name=levels[0].name)
    indexes = [pandas.Index(_decode_column(level)) for level in levels]
    return indexes[0] if len(indexes) == 1 else pandas.MultiIndex.from_arrays(indexes)


def _decode_column(column: Column) -> Any:
    """Return `column` as a Series with the default index."""
    import pandas

    if not _DECODABLE_DTYPE.fullmatch(column.dtype):
        raise ValueError(f"dtype {column.dtype!r} cannot be decoded")
    cells = column.cells if column.categories is None else column.categories
    if column.is_interval:
        values = pandas.IntervalIndex.from_tuples(parse_intervals(cells), dtype=column.dtype)
    else:
        cells = [math.nan if cell is None else cell for cell in cells]
        values = pandas.Series(cells, dtype=column.dtype)
    if column.categories is not None:
        categories = pandas.Index(values)
        values = pandas.Categorical.from_codes(column.category_codes, categories, column.is_ordered)
    return pandas.Series(values, name=column.name)
