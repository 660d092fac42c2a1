"""Table: a pandas DataFrame or Series as plain data, and its text. This needs no pandas."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

_MAX_DISPLAYED_COLUMNS = 6
_MAX_DISPLAYED_CELLS = 6  # Of each column.
_MAX_CELL_CHARACTERS = 40
_MAX_LEVEL_COUNT = 20
_TEMPORAL_DTYPE_PREFIXES = ("datetime", "timedelta", "period")

# None is any missing value. A date, a duration or any other object is stored as its text.
Cell = bool | int | float | str | None
Label = tuple[Cell, ...]  # Of a row or a column. It has a cell for each level of the index.


class Column(Struct, frozen=True, omit_defaults=True):
    """The values of one column, or of one level of an index."""

    dtype: Annotated[str, Meta(max_length=200)]  # As pandas writes it. Of the categories, if any.
    cells: list[Cell]
    name: Cell = None  # Only a Series and a level of an index have one.
    categories: list[Cell] | None = None  # Set if the column is categorical.
    is_ordered: bool = False  # Of the categories.

    @property
    def is_temporal(self) -> bool:
        return self.dtype.startswith(_TEMPORAL_DTYPE_PREFIXES)

    @property
    def is_interval(self) -> bool:
        return self.dtype.startswith("interval")

    @property
    def category_codes(self) -> list[int]:
        """For each cell, its index in `categories`, or -1 if it is missing."""
        code_by_category = {category: code for code, category in enumerate(self.categories or [])}
        return [code_by_category.get(cell, -1) for cell in self.cells]

    @property
    def dtype_name(self) -> str:
        return self.dtype if self.categories is None else "category"


class Table(Struct, tag="Table", frozen=True):
    """A DataFrame, or a Series, which has one column and no `column_levels`."""

    columns: list[Column]
    index_levels: Annotated[list[Column], Meta(min_length=1, max_length=_MAX_LEVEL_COUNT)]
    column_levels: Annotated[list[Column], Meta(max_length=_MAX_LEVEL_COUNT)]

    def __post_init__(self) -> None:
        row_counts = {len(column.cells) for column in self.columns + self.index_levels}
        column_counts = {len(level.cells) for level in self.column_levels} or {1}
        if len(row_counts) != 1 or column_counts != {len(self.columns)}:
            raise ValueError(f"the labels and the {len(self.columns)} columns differ in length")

    @property
    def is_series(self) -> bool:
        return not self.column_levels

    @property
    def type_name(self) -> str:
        return "Series" if self.is_series else "DataFrame"

    @property
    def row_count(self) -> int:
        return len(self.index_levels[0].cells)

    @property
    def row_labels(self) -> list[Label]:
        return list(zip(*(level.cells for level in self.index_levels), strict=True))

    @property
    def column_labels(self) -> list[Label]:
        """The label of each column. That of a Series is empty."""
        if self.is_series:
            return [()]
        return list(zip(*(level.cells for level in self.column_levels), strict=True))

    @property
    def has_default_index(self) -> bool:
        return is_default_index(self.index_levels)


def is_default_index(levels: list[Column]) -> bool:
    """Return whether the index with `levels` is 0, 1, 2 and so on."""
    cells = levels[0].cells
    return len(levels) == 1 and levels[0].dtype == "int64" and cells == list(range(len(cells)))


def parse_intervals(cells: list[Cell]) -> list[tuple[float, ...] | None]:
    """Return the bounds of each of `cells`, which are texts such as "(0, 10]", or missing."""
    return [tuple(map(float, str(cell)[1:-1].split(","))) if cell else None for cell in cells]


def format_table(table: Table, max_cell_count: int = _MAX_DISPLAYED_CELLS) -> str:
    """Format `table` like a call of its constructor, with `max_cell_count` cells of each column."""
    columns = [
        _format_list(list(map(format_cell, column.cells[: max_cell_count + 1])), max_cell_count)
        for column in table.columns[: _MAX_DISPLAYED_COLUMNS + 1]
    ]
    if table.is_series:
        text = columns[0]
    else:
        labels = map(format_label, table.column_labels)
        items = [f"{label}: {column}" for label, column in zip(labels, columns, strict=False)]
        text = f"{{{_format_list(items, _MAX_DISPLAYED_COLUMNS)[1:-1]}}}"
    if not table.has_default_index:
        row_labels = list(map(format_label, table.row_labels[: max_cell_count + 1]))
        text += f", index={_format_list(row_labels, max_cell_count)}"
    text = f"{table.type_name}({text})"
    if len(table.columns) > _MAX_DISPLAYED_COLUMNS:
        return f"{text} (shape ({table.row_count}, {len(table.columns)}))"
    return f"{text} ({table.row_count} rows)" if table.row_count > max_cell_count else text


def format_label(label: Label) -> str:
    text = ", ".join(map(format_cell, label))
    return text if len(label) == 1 else f"({text})"


def format_cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return repr(float(f"{cell:.9g}"))
    if isinstance(cell, str) and len(cell) > _MAX_CELL_CHARACTERS:
        return repr(f"{cell[:_MAX_CELL_CHARACTERS]}...")
    return "nan" if cell is None else repr(cell)


def format_table_literal(table: Table) -> str:
    """Return an expression, in which `pd` is pandas, that evaluates to `table` in full."""
    options = ""
    if not table.has_default_index or table.index_levels[0].name is not None or not table.columns:
        options = f", index={_format_index_literal(table.index_levels)}"
    if table.is_series:
        (column,) = table.columns
        options += "" if column.name is None else f", name={column.name!r}"
        return f"pd.Series({_format_values_literal(column)}{options})"
    level, *other_levels = table.column_levels
    is_unique = len(set(level.cells)) == len(level.cells)
    are_labels_keys = is_unique and _is_dtype_inferred(level) and level.name is None
    are_labels_keys = are_labels_keys and not other_levels and None not in level.cells
    keys = level.cells if are_labels_keys else range(len(table.columns))
    items = ", ".join(
        f"{key!r}: {_format_values_literal(column)}"
        for key, column in zip(keys, table.columns, strict=True)
    )
    literal = f"pd.DataFrame({{{items}}}{options})"
    if are_labels_keys:
        return literal
    return f"{literal}.set_axis({_format_index_literal(table.column_levels)}, axis=1)"


def _is_dtype_inferred(column: Column) -> bool:
    """Return whether pandas gives a list of the cells of `column` its dtype."""
    has_value = any(cell is not None for cell in column.cells)
    return has_value and column.dtype_name in ("int64", "float64", "bool", "str")


def _format_cells_literal(cells: list[Cell]) -> str:
    return f"[{', '.join('np.nan' if cell is None else repr(cell) for cell in cells)}]"


def _format_index_literal(levels: list[Column]) -> str:
    if is_default_index(levels):
        return f"pd.RangeIndex({len(levels[0].cells)}, name={levels[0].name!r})"
    indexes = [
        f"pd.Index({_format_values_literal(level)}, name={level.name!r})" for level in levels
    ]
    return indexes[0] if len(levels) == 1 else f"pd.MultiIndex.from_arrays([{', '.join(indexes)}])"


def _format_values_literal(column: Column) -> str:
    def format_array(cells: list[Cell]) -> str:
        if column.is_interval:
            return f"pd.IntervalIndex.from_tuples({parse_intervals(cells)}, dtype={column.dtype!r})"
        return f"pd.Index({_format_cells_literal(cells)}, dtype={column.dtype!r})"

    if _is_dtype_inferred(column):
        return _format_cells_literal(column.cells)
    if column.categories is None:
        return f"{format_array(column.cells)}.array"
    categories = format_array(column.categories)
    return f"pd.Categorical.from_codes({column.category_codes}, {categories}, {column.is_ordered})"


def _format_list(texts: Sequence[str], max_count: int) -> str:
    return f"[{', '.join(texts[:max_count])}{', ...' if len(texts) > max_count else ''}]"
