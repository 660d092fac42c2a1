"""Reads the code and the Markdown in the cells of a Jupyter notebook."""

import codecs
import json
import re
from typing import Any, Literal, NamedTuple

import msgspec

from grader.errors import UserError
from grader.models.submission import SourceFile
from grader.notebook_writer import remove_figure
from grader.submission import limits

# Each bracket or comma may become an object in memory, so they are counted before parsing.
_MAX_JSON_OBJECT_COUNT = 1_000_000
_MAX_NBFORMAT_VALUE_COUNT = 200_000
_MAX_NBFORMAT_BYTES = 4 * limits.MAX_CODE_BYTES
_MAX_CELL_COUNT = 20_000
_MAX_ENCODED_CODE_BYTES = 2 * limits.MAX_CODE_BYTES  # As JSON, with its quotes and escapes.
_MAX_TOTAL_NON_CODE_BYTES = limits.MAX_CODE_BYTES
_MAX_NON_CODE_CELL_LENGTH = 100_000
_MAX_SCALAR_FIELD_BYTES = 99
_MAX_EXECUTION_COUNT = 2**31 - 1
_MAX_ERROR_DETAIL_LENGTH = 120

_NOTEBOOK_JSON_START = re.compile(rb'\s*\{\s*"(cells|nbformat|metadata)"')
_JSON_NULL = msgspec.Raw(b"null")


class Cell(NamedTuple):
    """A notebook cell, without its outputs."""

    cell_type: str | None
    text: str
    execution_count: int  # 0 if it was not executed.
    id: str | None


class _RawCell(msgspec.Struct):
    """A cell whose fields stay as JSON until their sizes have been checked."""

    cell_type: str | None = None
    source: msgspec.Raw = _JSON_NULL
    execution_count: msgspec.Raw = _JSON_NULL
    id: msgspec.Raw = _JSON_NULL


class _RawNotebook(msgspec.Struct):
    """The fields of format 4 that grading needs. The decoder skips the rest, such as images."""

    nbformat: Literal[4]
    cells: list[_RawCell]


def is_notebook(base_name: str, data: bytes) -> bool:
    """Return whether a file is a notebook, by its `base_name` or by the start of its `data`."""
    return ".ipynb" in base_name.lower() or bool(_NOTEBOOK_JSON_START.match(data))


def read_notebook(file_name: str, data: bytes) -> SourceFile:
    """Return the source of the notebook in `data`. It raises the errors of `read_cells`."""
    return build_source(file_name, read_cells(file_name, data))


def read_cells(file_name: str, data: bytes) -> list[Cell]:
    """Return the cells of the notebook in `data`.

    Raise a UserError that names `file_name` if it cannot be parsed, and CodeSizeError if it has
    too many cells or too much code.
    """
    if data.count(b"{") > _MAX_JSON_OBJECT_COUNT:
        raise UserError(
            f"{file_name} has too many parts to read. Clear its outputs, and save it again."
        )
    try:
        try:
            return _parse_format_4(data.removeprefix(codecs.BOM_UTF8))
        except (ValueError, msgspec.MsgspecError, RecursionError):
            return _parse_with_nbformat(file_name, data)
    except TypeError:
        raise UserError(
            f"{file_name} is a damaged notebook (a cell is not text). Save it again."
        ) from None


def build_source(file_name: str, cells: list[Cell]) -> SourceFile:
    """Return the source of `cells`. Non-code cells become empty, so that indices are preserved."""
    execution_counts = [cell.execution_count for cell in cells]
    # The workbook's figures are most of its size, and are not the learner's work.
    markdown_texts = [remove_figure(cell.text) for cell in cells if cell.cell_type == "markdown"]
    return SourceFile(
        path=file_name,
        cells=[cell.text if cell.cell_type == "code" else "" for cell in cells],
        is_notebook=True,
        markdown_cells=[
            text[:_MAX_NON_CODE_CELL_LENGTH] for text in markdown_texts if text.strip()
        ],
        execution_counts=execution_counts if any(execution_counts) else [],
        non_code_cells={
            index: cell.text[:_MAX_NON_CODE_CELL_LENGTH]
            for index, cell in enumerate(cells)
            if cell.cell_type != "code" and "def " in cell.text
        },
    )


def _parse_format_4(data: bytes) -> list[Cell]:
    raw_cells = msgspec.json.decode(data, type=_RawNotebook).cells
    code_bytes = sum(len(cell.source) for cell in raw_cells if cell.cell_type == "code")
    if len(raw_cells) > _MAX_CELL_COUNT or code_bytes > _MAX_ENCODED_CODE_BYTES:
        raise limits.CodeSizeError
    cells = []
    remaining_non_code_bytes = _MAX_TOTAL_NON_CODE_BYTES
    for raw_cell in raw_cells:
        raw_source = raw_cell.source
        if raw_cell.cell_type != "code":
            if len(raw_source) <= remaining_non_code_bytes:
                remaining_non_code_bytes -= len(raw_source)
            else:
                # Images embedded in Markdown can be huge. Drop the text and still read the code.
                raw_source = _JSON_NULL
        cells.append(
            _build_cell(
                cell_type=raw_cell.cell_type,
                source=json.loads(bytes(raw_source).decode(errors="replace")),
                execution_count=_parse_scalar_field(raw_cell.execution_count),
                cell_id=_parse_scalar_field(raw_cell.id),
            )
        )
    return cells


def _parse_scalar_field(field: msgspec.Raw) -> Any:
    """Return the value of `field`, or None if it is too long to be a count or an id."""
    return json.loads(bytes(field)) if len(field) <= _MAX_SCALAR_FIELD_BYTES else None


def _parse_with_nbformat(file_name: str, data: bytes) -> list[Cell]:
    """Return the cells of a notebook that has an older format or is not valid in format 4."""
    if len(data) > _MAX_NBFORMAT_BYTES or sum(map(data.count, b"{[,")) > _MAX_NBFORMAT_VALUE_COUNT:
        raise UserError(
            f"{file_name} is damaged or in an old format, and too large to convert. Save it again."
        )
    try:
        import nbformat  # Optional in a handout, and its import can take a second.
    except ImportError:
        raise UserError(
            f"{file_name} is damaged or in an old format. Open it in Jupyter, and save it again."
        ) from None
    try:
        # nbformat.reads would also validate the schema, which rejects harmless deviations.
        notebook = nbformat.reader.reads(data.decode("utf-8-sig", errors="replace"))
        cell_fields = [
            [cell.get(field) for field in ("cell_type", "source", "execution_count", "id")]
            for cell in nbformat.convert(notebook, to_version=4).cells
        ]
    except nbformat.reader.NotJSONError as error:
        raise UserError(
            f"{file_name} is not a notebook: it is empty, cut off or not JSON. "
            "Save or download it again."
        ) from error
    except Exception as error:  # nbformat has no single exception type for an invalid structure.
        first_line = str(error).partition("\n")[0]
        cause = f"{type(error).__name__}: {first_line[:_MAX_ERROR_DETAIL_LENGTH]}"
        raise UserError(f"{file_name} is a damaged notebook ({cause}). Save it again.") from error
    return [_build_cell(*fields) for fields in cell_fields]


def _build_cell(cell_type: str | None, source: Any, execution_count: Any, cell_id: Any) -> Cell:
    """Return a Cell of unvalidated JSON values. Raise TypeError if `source` is not text."""
    text = re.sub(r"\r\n?", "\n", "".join(source or ""))
    is_valid_count = type(execution_count) is int and 0 < execution_count <= _MAX_EXECUTION_COUNT
    return Cell(
        cell_type=cell_type,
        text=text.encode(errors="replace").decode(),  # JSON can contain lone surrogates.
        execution_count=execution_count if is_valid_count else 0,
        id=cell_id if isinstance(cell_id, str) else None,
    )
