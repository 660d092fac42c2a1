"""Reads overrides.csv, and every file in overrides/."""

from pathlib import Path
from typing import NamedTuple

from grader.batch.output_directory import OVERRIDES_DIRECTORY_NAME, OVERRIDES_FILE_NAME
from grader.batch.overrides.entries import EntriesById, Entry
from grader.batch.overrides.exported_files import is_export, parse_export
from grader.batch.overrides.rubric import Rubric, RubricItem, build_rubric
from grader.batch.overrides.typed_files import build_header_advice, parse_typed_table
from grader.batch.tables import WINDOWS_ENCODING, Table, read_table
from grader.errors import UserError
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey

# The last three are read only for the error that says how to save them.
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_IGNORED_PREFIXES = (".", "~$", "__MACOSX")  # Hidden files, and a spreadsheet's lock files.
_MAX_QUOTED_TEXT_CHARACTERS = 60


class OverrideFiles(NamedTuple):
    """The contents of all the override files."""

    entries_by_typed_id: EntriesById
    rubric: Rubric
    notes: list[str]  # For the instructor.


def list_override_files(output_directory: Path) -> list[Path]:
    """Return overrides.csv if it exists, and then the visible files under overrides/."""
    directory = output_directory / OVERRIDES_DIRECTORY_NAME
    visible_paths = [
        path
        for path in sorted(directory.rglob("*"))
        if not any(part.startswith(_IGNORED_PREFIXES) for part in path.relative_to(directory).parts)
    ]
    return list(filter(Path.is_file, [output_directory / OVERRIDES_FILE_NAME, *visible_paths]))


def read_override_files(output_directory: Path, key: AnswerKey) -> OverrideFiles:
    """Return what the files in `output_directory` say about the assignment `key`."""
    entries_by_typed_id: EntriesById = {}
    items: list[RubricItem] = []
    notes = []
    for path in list_override_files(output_directory):
        file_name = escape_control_characters(path.relative_to(output_directory).as_posix())
        if path.suffix.lower() not in _TABLE_SUFFIXES:
            notes.append(f"{file_name} is not a CSV file, and is ignored.")
            continue
        data = path.read_bytes() or b"id,score"
        table = read_table(file_name, data, {"id"}, advice=build_header_advice(key))
        if is_export(table):
            entries, file_items, file_notes = parse_export(file_name, table, key)
            items += file_items
        else:
            entries, file_notes = parse_typed_table(file_name, table, key)
        for typed_id, entry in entries:
            entries_by_typed_id.setdefault(typed_id, []).append(entry)
        notes += file_notes + _describe_encoding(file_name, table, [each for _, each in entries])
    rubric = build_rubric(key, items)
    _require_known_items(entries_by_typed_id, rubric)
    return OverrideFiles(entries_by_typed_id, rubric, list(map(escape_control_characters, notes)))


def _describe_encoding(file_name: str, table: Table, entries: list[Entry]) -> list[str]:
    """Return a note if the text of one of `entries` may have been decoded wrongly."""
    non_ascii_texts = [entry.text for entry in entries if not entry.text.isascii()]
    if not non_ascii_texts or table.encoding != WINDOWS_ENCODING:
        return []
    excerpt = non_ascii_texts[0][:_MAX_QUOTED_TEXT_CHARACTERS]
    return [
        f"{file_name} is not UTF-8, so it was read as Windows-1252. If the comment "
        f"{excerpt!r} is not what you typed, save the file as CSV UTF-8."
    ]


def _require_known_items(entries_by_typed_id: EntriesById, rubric: Rubric) -> None:
    for typed_id, entries in entries_by_typed_id.items():
        for entry in entries:
            if any((entry.column, item_id) not in rubric for item_id in entry.item_ids):
                raise UserError(
                    f"{entry.file_name}: the {entry.column} of {typed_id} has a rubric item that "
                    "no file defines. Export it again from review.html."
                )
