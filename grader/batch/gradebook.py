"""Reads a platform's gradebook export, and builds the CSV file that uploads grades to it."""

import html
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from grader.batch.lms import build_export_advice, get_platform, load_platforms
from grader.batch.lms.platform import Gradebook, Platform, RosterEntry
from grader.batch.tables import Row, escape_formula, format_csv, parse_number, read_table
from grader.errors import UserError
from grader.models.grade import round_points

# A cell that holds no grade: empty, dashes, or a status such as "Needs Grading".
_NO_GRADE_PATTERN = re.compile(
    r"-*|.*(needs|progress|ready|not graded|no grade|submitted).*", re.IGNORECASE
)
# A long number whose last digits a spreadsheet has dropped: "1.2E+11".
_SCIENTIFIC_NOTATION_PATTERN = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_GRADE_TOLERANCE_POINTS = 0.011  # Grades are rounded to two decimal places.


class UploadHistory(Struct):
    """Every grade and comment that an output directory has put in an upload for one person."""

    grades: list[float] = []  # In the platform's points.
    comments: list[str] = []  # As HTML. Longest first, which is the order to remove them in.


class UploadRow(NamedTuple):
    """What to upload for one person."""

    score_fraction: float  # From 0 to 1.
    comment: str


def read_gradebook(path: Path, requested_column: str | None) -> Gradebook:
    """Parse the export at `path`, of any platform. `requested_column` is from --column."""
    platforms = sorted(load_platforms(), key=lambda platform: platform.has_generic_export_signature)
    signatures = [signature for platform in platforms for signature in platform.export_signatures]
    table = read_table(str(path), path.read_bytes(), *signatures, advice=build_export_advice())
    headings = {heading.lower() for heading in table.headings}
    platform = next(
        platform
        for platform in platforms
        if any(signature <= headings for signature in platform.export_signatures)
    )
    try:
        gradebook = platform.parse_gradebook(table, requested_column)
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    for entry in gradebook.entries:
        if _SCIENTIFIC_NOTATION_PATTERN.fullmatch(entry.id):
            raise UserError(
                f"{path}: a spreadsheet truncated an id to {entry.id}. Export it again."
            )
    return gradebook


def find_external_grade(
    gradebook: Gradebook, entry: RosterEntry, score_fractions: list[float], history: UploadHistory
) -> str:
    """Return the exported grade of `entry` if someone else set it, or else "".

    A grade counts as the grader's own if it is in `history` or equals one of `score_fractions`.
    """
    cell = entry.row[gradebook.column.lower()]
    if _NO_GRADE_PATTERN.fullmatch(cell):
        return ""
    exported_grade = parse_number(cell)
    if exported_grade is None:
        return cell
    known_grades = history.grades + [
        fraction * gradebook.max_points for fraction in score_fractions
    ]
    if any(abs(exported_grade - grade) < _GRADE_TOLERANCE_POINTS for grade in known_grades):
        return ""
    return cell


def build_upload_csv(
    gradebook: Gradebook,
    upload_by_entry: dict[RosterEntry, UploadRow],
    history_by_id: dict[str, UploadHistory],
) -> bytes:
    """Return the upload, and add its grades and comments to `history_by_id`.

    It has only the rows in `upload_by_entry` and one assignment, so no other grade can change.
    """
    platform = get_platform(gradebook.platform)
    default_by_column = dict(gradebook.trailing_columns)
    comment_column = gradebook.comment_column
    if would_damage_comments(gradebook, upload_by_entry, history_by_id):
        comment_column = ""
    if comment_column:
        default_by_column[comment_column] = ""

    grade_heading = gradebook.upload_heading or gradebook.column
    rows: list[list[object]] = [[*gradebook.leading_columns, grade_heading, *default_by_column]]
    for entry in gradebook.entries:
        if entry not in upload_by_entry:
            continue
        upload = upload_by_entry[entry]
        history = history_by_id.setdefault(entry.id, UploadHistory())
        grade = round_points(upload.score_fraction * gradebook.max_points)
        history.grades = sorted({*history.grades, grade})
        leading_cells = [
            _format_leading_cell(entry.row, heading, platform)
            for heading in gradebook.leading_columns
        ]
        trailing_cells = {
            heading: entry.row[heading.lower()] or default
            for heading, default in default_by_column.items()
        }
        if comment_column:
            exported_cell = trailing_cells[comment_column]
            trailing_cells[comment_column] = _merge_comment(upload.comment, exported_cell, history)
        rows.append([*leading_cells, grade or gradebook.zero_grade, *trailing_cells.values()])
    return format_csv(rows, quote_all=platform.quotes_all_cells).encode()


def would_damage_comments(
    gradebook: Gradebook, entries: Iterable[RosterEntry], history_by_id: dict[str, UploadHistory]
) -> bool:
    """Return whether uploading a comment column would alter a comment that someone else wrote."""
    if not gradebook.export_strips_html:
        return False
    for entry in entries:
        history = history_by_id.get(entry.id, UploadHistory())
        if _remove_uploaded_comments(entry.row[gradebook.comment_column.lower()], history):
            return True
    return False


def _merge_comment(comment: str, exported_cell: str, history: UploadHistory) -> str:
    """Add `comment` to `history`, and return it followed by others' text in `exported_cell`."""
    comment_html = html.escape(" ".join(comment.split()), quote=False)  # The cell is shown as HTML.
    history.comments = sorted(
        {*history.comments, comment_html}, key=lambda text: (-len(text), text)
    )
    if external_text := _remove_uploaded_comments(exported_cell, history):
        return f"{comment_html}<br>{external_text}"
    return comment_html


def _remove_uploaded_comments(cell: str, history: UploadHistory) -> str:
    """Return `cell` without the comments in `history`, or the line break after each."""
    for comment_html in history.comments:
        for text in (comment_html, html.unescape(comment_html)):
            if text in cell:  # Compiling a pattern for every learner's comments would be slow.
                cell = re.sub(rf"{re.escape(text)}\s*(<br ?/?>)?\s*", "", cell)
    return cell


def _format_leading_cell(row: Row, heading: str, platform: Platform) -> str:
    """Return the cell under `heading`, formula-escaped unless the platform needs it unchanged."""
    cell = row[heading.lower()]
    if heading.lower() in platform.key_columns or cell == "-":  # A lone dash means "no value".
        return cell
    return escape_formula(cell)
