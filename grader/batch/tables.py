"""Reads CSV files as spreadsheets save them, and writes ones that are safe to open in them."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from grader.batch.text_decoding import decode_text
from grader.errors import UserError

MAX_TABLE_MB = 50
_MAX_TABLE_BYTES = MAX_TABLE_MB * 2**20
_MAX_HEADER_SEARCH_ROWS = 20  # People type titles above the header.
_DELIMITERS = (",", ";", "\t")
_SPREADSHEET_MAGIC_NUMBERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx or .ods, and .xls.

WINDOWS_ENCODING = "windows-1252"
_SUPPORTED_ENCODINGS = ("utf-8", WINDOWS_ENCODING, "utf-16le", "utf-16be")

# "17", "17.5", "17,5", ".5" or "1E-05".
_NUMBER_PATTERN = re.compile(r"(\d{1,9}([.,]\d*)?|\.\d+)([eE][+-]?0?\d)?")
# "1,000", in which the comma could be a decimal point or a thousands separator.
_AMBIGUOUS_NUMBER_PATTERN = re.compile(r"[1-9]\d{0,2},\d{3}")
# "007" or "7.0", with "7" as the group.
_NUMERIC_ID_PATTERN = re.compile(r"0*(\d+)(?:\.0+)?")
# The position before "=SUM(...)". Some spreadsheets also start a cell after a semicolon.
_FORMULA_START_PATTERN = re.compile(r"(^|;)(?=\s*[=+\-@])")
_ESCAPED_FORMULA_START_PATTERN = re.compile(r"(^|;)'(?=\s*[=+\-@])")

type Row = dict[str, str]  # By lower-case heading. An absent column reads as "".


class Table(NamedTuple):
    """The contents of a CSV file, with whitespace stripped from each cell."""

    headings: list[str]  # In their original case.
    rows: list[Row]
    encoding: str  # The one that the file was decoded with.

    def has_column(self, heading: str) -> bool:
        """Return whether the table has `heading`, in any case."""
        return heading.lower() in map(str.lower, self.headings)


def read_table(file_name: str, data: bytes, *signatures: set[str], advice: str = "") -> Table:
    """Parse `data`, detecting its encoding, its delimiter and its header row.

    The header is the first row with all the lower-case headings in any one of `signatures`. If
    there is none, the UserError ends with `advice`. `file_name` is only for messages.
    """
    text, encoding = _decode_table(file_name, data)
    csv.field_size_limit(_MAX_TABLE_BYTES)
    for delimiter in _DELIMITERS:
        # The search is not strict, because quotes look malformed under the wrong delimiter.
        first_rows = islice(_parse_rows(file_name, text, delimiter), _MAX_HEADER_SEARCH_ROWS)
        for header_index, header in enumerate(first_rows):
            headings = {cell.lower() for cell in header}
            if len(header) > 1 and any(signature <= headings for signature in signatures):
                all_rows = _parse_rows(file_name, text, delimiter, is_strict=True)
                body = islice(all_rows, header_index + 1, None)
                keys = [heading.lower() for heading in header]  # All rows share these strings.
                rows = [_build_row(file_name, keys, cells) for cells in body]
                return Table(header, rows, encoding)
    raise UserError(f"{file_name} lacks the expected headings. {advice}")


def parse_number(text: str) -> float | None:
    """Return the unsigned number in `text`, such as 17.5 or 17,5, or None if it is not clear."""
    if not _NUMBER_PATTERN.fullmatch(text) or _AMBIGUOUS_NUMBER_PATTERN.fullmatch(text):
        return None
    return float(text.replace(",", "."))


def escape_formula(cell: str) -> str:
    """Return `cell` with an apostrophe before anything that a spreadsheet would evaluate."""
    return _FORMULA_START_PATTERN.sub(r"\1'", cell)


def unescape_formula(cell: str) -> str:
    """Return `cell` without the apostrophes that `escape_formula` adds."""
    return _ESCAPED_FORMULA_START_PATTERN.sub(r"\1", cell)


def normalize_id(raw_id: str) -> str:
    """Return `raw_id` without what a spreadsheet or a platform may change: "#007" gives "7"."""
    stripped_id = raw_id.strip().lstrip("#'").casefold()
    numeric_match = _NUMERIC_ID_PATTERN.fullmatch(stripped_id)
    return numeric_match[1] if numeric_match else stripped_id


def format_csv(rows: Iterable[Sequence[object]], quote_all: bool = False) -> str:
    """Return `rows` as comma-separated text with CRLF line endings. Formulas are not escaped."""
    output = io.StringIO()
    csv.writer(output, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(rows)
    return output.getvalue()


def _decode_table(file_name: str, data: bytes) -> tuple[str, str]:
    """Return the text of `data` and its encoding, or raise UserError if it is not CSV text."""
    if len(data) > _MAX_TABLE_BYTES:
        raise UserError(f"{file_name} is over the limit of {MAX_TABLE_MB} MB.")
    if data.startswith(_SPREADSHEET_MAGIC_NUMBERS):
        raise UserError(f"{file_name} is a spreadsheet file, not CSV. Save it as CSV UTF-8.")
    text, encoding = decode_text(data, [WINDOWS_ENCODING])
    if encoding is None or encoding not in _SUPPORTED_ENCODINGS:
        raise UserError(f"{file_name} is in an unknown encoding. Save it as CSV UTF-8.")
    return text, encoding


def _parse_rows(
    file_name: str, text: str, delimiter: str, *, is_strict: bool = False
) -> Iterator[list[str]]:
    """Yield the stripped cells of each row in `text` that is not blank."""
    lines = (line.rstrip(" \n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    row_start_line = 1
    try:
        for cells in reader:
            row_start_line = reader.line_num + 1
            if "".join(cells).strip():
                yield [cell.strip() for cell in cells]
    except csv.Error as error:
        raise UserError(
            f"{file_name}, line {row_start_line}: {error}. Check for an unclosed quote."
        ) from error


def _build_row(file_name: str, keys: list[str], cells: list[str]) -> Row:
    if any(cells[len(keys) :]):
        raise UserError(
            f"{file_name}: the row that starts with {cells[0]!r} has more cells than the header. "
            "Put quotes around text that has a comma in it."
        )
    return defaultdict(str, zip(keys, cells, strict=False))
