"""Parses a file that was typed in a spreadsheet: a row for each learner, with any columns."""

from collections.abc import Iterator
from typing import NamedTuple

from grader.batch.digests import hash_value
from grader.batch.overrides.amounts import Amount, parse_amount
from grader.batch.overrides.entries import (
    COMMENT_COLUMN,
    GRADEBOOK_ID_COLUMN,
    SECTION_COLUMN,
    TOTAL_COLUMN,
    Entry,
    get_max_points_by_column,
)
from grader.batch.tables import Row, Table
from grader.errors import UserError
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey

_TEXT_COLUMN_BY_HEADING = {
    "comment": COMMENT_COLUMN,
    "gradebook_id": GRADEBOOK_ID_COLUMN,
    "section": SECTION_COLUMN,
}


class _PointsColumn(NamedTuple):
    """The total, a function or a manually graded part, and its headings in lower case."""

    name: str
    max_points: float
    heading: str
    change_headings: list[str]  # Of the columns whose values are added to it.


def build_overrides_header(key: AnswerKey) -> str:
    """Return the first line of a new overrides.csv for the assignment `key`."""
    change_heading = _get_change_headings("score", key)[0]
    return ",".join(["id", "score", *key.manual_points, "comment", change_heading])


def build_header_advice(key: AnswerKey) -> str:
    return f"Its first line should be: {build_overrides_header(key)}"


def parse_typed_table(
    file_name: str, table: Table, key: AnswerKey
) -> tuple[list[tuple[str, Entry]], list[str]]:
    """Return the typed id and the entry of each filled cell, and a note on each unknown column."""
    points_columns = _build_points_columns(key)
    text_column_by_heading = _build_text_columns(key)
    known_headings = {*text_column_by_heading}
    for column in points_columns:
        known_headings.update([column.heading, *column.change_headings])
    headings = [heading for heading in table.headings if heading.lower() not in ("id", "")]
    if known_headings.isdisjoint(map(str.lower, headings)):
        raise UserError(f"{file_name} lacks the expected headings. {build_header_advice(key)}")

    entries = [
        (row["id"], entry)
        for row in table.rows
        for entry in _parse_row(file_name, row, points_columns, text_column_by_heading)
    ]
    notes = [
        f"{file_name} has a column {heading!r}, which is ignored."
        for heading in headings
        if heading.lower() not in known_headings
    ]
    return entries, notes


def _build_points_columns(key: AnswerKey) -> list[_PointsColumn]:
    max_points_by_column = get_max_points_by_column(key)
    column_by_heading = {name.lower(): name for name in max_points_by_column}
    column_by_heading["score"] = column_by_heading.pop(TOTAL_COLUMN)
    return [
        _PointsColumn(name, max_points_by_column[name], heading, _get_change_headings(heading, key))
        for heading, name in column_by_heading.items()
    ]


def _build_text_columns(key: AnswerKey) -> dict[str, str]:
    """Return the column of each lower-case heading whose cells are text."""
    column_by_heading = dict(_TEXT_COLUMN_BY_HEADING)
    for name in [*(function.name for function in key.functions), *key.manual_points]:
        column_by_heading[f"{name.lower()} comment"] = name
        column_by_heading[f"{name.lower()}_comment"] = name
    for heading in _get_part_headings(key) - {"comment", "gradebook_id"}:
        column_by_heading.pop(heading, None)
    return column_by_heading


def _get_change_headings(heading: str, key: AnswerKey) -> list[str]:
    """Return the headings of the columns that hold a change to the one under `heading`."""
    headings = [f"{heading} change", f"{heading}_change"]
    if heading == "score":
        headings.insert(0, "change")
    part_headings = _get_part_headings(key)
    return [heading for heading in headings if heading not in part_headings]


def _get_part_headings(key: AnswerKey) -> set[str]:
    """Return the headings of the functions and the manual parts, which have priority."""
    return {part.lower() for part in (*key.function_names, *key.manual_points)}


def _parse_row(
    file_name: str,
    row: Row,
    points_columns: list[_PointsColumn],
    text_column_by_heading: dict[str, str],
) -> Iterator[Entry]:
    for column in points_columns:
        if amount := _read_amount(file_name, row, column):
            revision = _compute_revision([float(amount.points), amount.is_change])
            yield Entry(file_name=file_name, column=column.name, amount=amount, revision=revision)
    for heading, name in text_column_by_heading.items():
        if cell := row.get(heading):
            text = escape_control_characters(cell, keep_newlines=True)
            revision = _compute_revision(text)
            yield Entry(file_name=file_name, column=name, text=text, revision=revision)


def _compute_revision(value: object) -> str:
    """Return the revision by which an entry from review.html can replace the typed `value`."""
    return f"t{hash_value(value)[:12]}"


def _read_amount(file_name: str, row: Row, column: _PointsColumn) -> Amount | None:
    """Return the value of `column` in `row` plus its changes, or None if all of them are empty."""

    def parse_cell(heading: str) -> Amount | None:
        subject = f"{file_name}: the {heading} of {row['id']}"
        return parse_amount(row.get(heading, ""), column.max_points, subject=subject)

    amount = parse_cell(column.heading)
    for heading in column.change_headings:
        if cell_amount := parse_cell(heading):
            change = Amount(cell_amount.points, is_change=True)  # Here it needs no sign.
            amount = amount.add_change(change, column.max_points) if amount else change
    return amount
