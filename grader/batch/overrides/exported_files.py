"""Parses a file that review.html exported: a row for each rubric item, and for each entry.

templates/review/export.js writes it. Revisions and digests start with a letter, so that a
spreadsheet does not take them for numbers.
"""

import re
from typing import NamedTuple

from grader.batch.digests import hash_value
from grader.batch.overrides.amounts import Amount, parse_amount
from grader.batch.overrides.entries import FLAGS_COLUMN, Entry, get_max_points_by_column
from grader.batch.overrides.rubric import ItemKind, RubricItem
from grader.batch.tables import Row, Table, parse_number, unescape_formula
from grader.errors import UserError
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey
from grader.models.grade import round_points

EXPORT_FORMAT = 1
_HEADINGS = (
    "kind id column points items comment marker revision replaces work exported assignment format"
).split()
_ITEM_KINDS: dict[str, ItemKind] = {
    "award": "award",
    "deduction": "deduction",
    "deleted": "deleted",
}
_ENTRY_KINDS = ("set", "change")
_REVISION_PATTERN = re.compile(r"r\d{13}")  # Milliseconds since 1970.
_EXPORT_AGAIN = "Export it again from review.html."


class Export(NamedTuple):
    """The contents of one exported file."""

    entries: list[tuple[str, Entry]]  # Each with its learner's id.
    items: list[RubricItem]
    notes: list[str]


def compute_assignment_id(key: AnswerKey) -> str:
    """Return the id that tells one output directory's exports and saved work from another's."""
    return f"a{hash_value(str(key.seed))[:12]}"


def is_export(table: Table) -> bool:
    return table.has_column("assignment") and table.has_column("revision")


def parse_export(file_name: str, table: Table, key: AnswerKey) -> Export:
    """Return the rows of `table` whose columns `key` grades. Raise UserError if it is damaged."""
    for heading in _HEADINGS:
        if not table.has_column(heading):
            raise UserError(f"{file_name} lacks the column {heading!r}. {_EXPORT_AGAIN}")
    assignment_id = compute_assignment_id(key)
    max_points_by_column = get_max_points_by_column(key) | {FLAGS_COLUMN: 0}
    entries = []
    items = []
    unknown_columns = set()
    for row in table.rows:
        _validate_row(file_name, row, assignment_id)
        if row["column"] not in max_points_by_column:
            unknown_columns.add(row["column"])
        elif row["kind"] in _ITEM_KINDS:
            items.append(_parse_item(file_name, row))
        else:
            entry = _parse_entry(file_name, row, max_points_by_column[row["column"]])
            entries.append((unescape_formula(row["id"]), entry))
    notes = [
        f"{file_name} has rows for {column!r}, which is not graded. They are ignored."
        for column in sorted(unknown_columns)
    ]
    return Export(entries, items, notes)


def _validate_row(file_name: str, row: Row, assignment_id: str) -> None:
    subject = f"{file_name}: the row for {row['id']!r} in {row['column']!r}"
    has_revisions = all(_REVISION_PATTERN.fullmatch(row[name]) for name in ("revision", "exported"))
    file_format = parse_number(row["format"])
    if file_format and file_format != EXPORT_FORMAT:
        raise UserError(f"{file_name} has format {row['format']}. Upgrade the kit to read it.")
    if not (has_revisions and row["marker"] and file_format):
        raise UserError(
            f"{subject} is incomplete. {_EXPORT_AGAIN} Typed rows go in a file of their own."
        )
    if row["kind"] not in (*_ITEM_KINDS, *_ENTRY_KINDS):
        raise UserError(f"{subject} has the unknown kind {row['kind']!r}. {_EXPORT_AGAIN}")
    if row["assignment"] != assignment_id:
        raise UserError(
            f"{file_name} was exported from the review.html of another output directory. Move it "
            f"there. If it does belong here, set its assignment column to {assignment_id}."
        )


def _parse_item(file_name: str, row: Row) -> RubricItem:
    points = parse_number(row["points"])
    if points is None:
        raise UserError(
            f"{file_name}: the rubric item {row['comment']!r} has the points {row['points']!r}. "
            "Write a number without a sign."
        )
    return RubricItem(
        id=row["id"],
        column=row["column"],
        kind=_ITEM_KINDS[row["kind"]],
        points=round_points(points),
        text=_read_text(row["comment"]),
        revision=row["revision"],
        marker=_read_text(row["marker"]),
        file_name=file_name,
        export_revision=row["exported"],
    )


def _parse_entry(file_name: str, row: Row, max_points: float) -> Entry:
    subject = f"{file_name}: the {row['column']} of {row['id']}"
    amount = parse_amount(row["points"], max_points, subject=subject)
    if amount:
        amount = Amount(amount.points, is_change=amount.is_change or row["kind"] == "change")
    return Entry(
        file_name=file_name,
        column=row["column"],
        amount=amount,
        item_ids=tuple(row["items"].split()),
        text=_read_text(row["comment"]),
        marker=_read_text(row["marker"]),
        revision=row["revision"],
        replaced_revisions=tuple(row["replaces"].split()),
        work_digest=row["work"],
        export_revision=row["exported"],
    )


def _read_text(cell: str) -> str:
    return escape_control_characters(unescape_formula(cell), keep_newlines=True)
