"""Blackboard: its download, with a receipt for each attempt, and its Grade Center export.

It has no bulk upload of feedback files.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.batch.lms.parsing import choose_column, get_full_name, match_names, parse_max_points
from grader.batch.lms.platform import DownloadEntry, FilesByName, Gradebook, Platform, RosterEntry
from grader.batch.tables import Table
from grader.errors import UserError

# "Lab_3_a_okafor_attempt_2026-03-03-21-26-07_hw.py". The prefix is the assignment's title and then
# the username, and either may contain underscores. A receipt has ".txt" in place of "_hw.py".
_ENTRY_PATTERN = re.compile(
    r"(?P<prefix>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# A receipt's first line: "Name: Amara Okafor (a_okafor)".
_RECEIPT_SUBMITTER_PATTERN = re.compile(
    r"[^:\n]*: *(?P<name>.*) \((?P<username>.+)\)\s*$", re.MULTILINE
)
# Two lines of a receipt: "Original filename: my hw.py", then "Filename: Lab_3_..._my20hw.py".
_RECEIPT_FILE_PATTERN = re.compile(
    r"filename: (?P<original>.{0,300}\S)\s{1,9}Filename: (?P<stored>.*\S)"
)
_MAX_RECEIPT_BYTES = 2 * 2**20

# "Lab 3 [Total Pts: 20 Score] |480213"
_ASSIGNMENT_HEADING_PATTERN = re.compile(
    r"(?P<title>.*?) *\[Total Pts: (?:up to )?(?P<max_points>[\d.,]+) *(?P<display>.*)\] *\|\d+",
    re.IGNORECASE,
)
# "Weighted Total [Total Pts: ...": Blackboard calculates these columns itself.
_CALCULATED_HEADING_PATTERN = re.compile(r"((Weighted )?Total|Overall Grade) \[")
_COMMENT_COLUMN = "Feedback to Learner"
# These belong to the assignment whose column they follow, and an upload needs all four.
_DEFAULT_BY_FEEDBACK_COLUMN = {
    "Grading Notes": "",
    "Notes Format": "SMART_TEXT",
    _COMMENT_COLUMN: "",
    "Feedback Format": "SMART_TEXT",
}


class _Submitter(NamedTuple):
    """The learner who made an attempt."""

    username: str
    name: str = ""


class _Receipts(NamedTuple):
    """What the receipts of a download say."""

    submitter_by_prefix: dict[str, _Submitter]
    original_file_names: dict[tuple[str, str], str]  # By prefix and top-level name.


class Blackboard(Platform):
    """Identifies a learner by username, in both the download and the export."""

    name = "Blackboard"
    precedence = 30

    export_signatures = ({"username"},)
    has_generic_export_signature = True
    key_columns = ("username",)
    id_column = "username"
    quotes_all_cells = True

    def parse_download(self, files_by_name: FilesByName) -> Iterator[DownloadEntry]:
        matches = list(match_names(_ENTRY_PATTERN, files_by_name))
        receipts = _read_receipts(matches, files_by_name)
        titles = {
            prefix.removesuffix(submitter.username)
            for prefix, submitter in receipts.submitter_by_prefix.items()
        }
        for match in matches:
            prefix = match["prefix"]
            submitter = receipts.submitter_by_prefix.get(prefix)
            if submitter is None:
                submitter = _Submitter(_guess_username(prefix, titles))
            stored_file_name = match["file"] or "receipt.txt"
            yield DownloadEntry(
                match[0],
                learner_id=submitter.username,
                learner_name=submitter.name,
                file_name=receipts.original_file_names.get((prefix, match[0]), stored_file_name),
                submitted_at="{}-{}-{} {}:{}:{}".format(*match["time"].split("-")),
            )

    def parse_gradebook(self, table: Table, requested_column: str | None) -> Gradebook:
        headings = [
            heading for heading in table.headings if not _CALCULATED_HEADING_PATTERN.match(heading)
        ]
        assignment = choose_column(headings, _ASSIGNMENT_HEADING_PATTERN, requested_column)
        column = assignment[0]
        if assignment["display"].lower() not in ("", "score"):
            raise UserError(
                f"{column} is shown as {assignment['display']}. Set it to Score, and export again."
            )
        entries = [
            RosterEntry(
                id=row["username"], name=get_full_name(row), row=row, aliases=[row["student id"]]
            )
            for row in table.rows
            if row["username"]
        ]
        feedback_columns = _find_feedback_columns(table.headings, column)
        return Gradebook(
            platform=self.name,
            column=column,
            max_points=parse_max_points(assignment["max_points"], column),
            entries=entries,
            leading_columns=["Username"],
            trailing_columns=feedback_columns,
            comment_column=_COMMENT_COLUMN if feedback_columns else "",
        )


def _read_receipts(matches: list[re.Match[str]], files_by_name: FilesByName) -> _Receipts:
    """Parse the receipts among `matches`, skipping any that cannot be read."""
    receipts = _Receipts({}, {})
    for match in matches:
        if match["file"]:
            continue
        try:
            data = files_by_name[match[0]][0].read_bytes(_MAX_RECEIPT_BYTES)
        except UserError:
            continue
        text = data.decode("utf-8-sig", "replace")
        prefix = match["prefix"]
        line = _RECEIPT_SUBMITTER_PATTERN.match(text)
        if line and prefix.endswith(f"_{line['username']}"):
            receipts.submitter_by_prefix[prefix] = _Submitter(line["username"], line["name"])
        # A learner's comment can imitate a label, so only the last list of files is the real one.
        file_list = text.rpartition("\nFiles:")[2]
        for file in _RECEIPT_FILE_PATTERN.finditer(file_list):
            receipts.original_file_names[prefix, file["stored"]] = file["original"]
    return receipts


def _guess_username(prefix: str, titles: set[str]) -> str:
    """Return `prefix` without the longest of the assignment `titles`, or else its first word."""
    title = max(filter(prefix.startswith, titles), key=len, default=None)
    username = "" if title is None else prefix.removeprefix(title)
    return username or prefix.partition("_")[2] or prefix


def _find_feedback_columns(headings: list[str], column: str) -> dict[str, str]:
    """Return the feedback columns of the assignment `column` with their defaults, if it has any."""
    start = headings.index(column) + 1
    following = headings[start : start + len(_DEFAULT_BY_FEEDBACK_COLUMN)]
    # The comment is at most the third. A Row cannot tell two assignments' comments apart.
    if _COMMENT_COLUMN not in following[:3] or headings.count(_COMMENT_COLUMN) != 1:
        return {}
    return {
        heading: _DEFAULT_BY_FEEDBACK_COLUMN[heading]
        for heading in following
        if heading in _DEFAULT_BY_FEEDBACK_COLUMN
    }
