"""Moodle: its download of all submissions, and its offline grading worksheet."""

import re
from collections.abc import Iterator

from grader.batch.learner import Learner
from grader.batch.lms.parsing import match_names, parse_max_points
from grader.batch.lms.platform import DownloadEntry, FilesByName, Gradebook, Platform, RosterEntry
from grader.batch.person_names import split_name
from grader.batch.tables import Row, Table

# The directory "Amara Okafor_70412_assignsubmission_file", or the file "..._file_hw.py". The
# default group has no id.
_ENTRY_PATTERN = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_SEPARATOR_PATTERN = re.compile(r"[_/\\]")
_IDENTIFIER_LABEL_PATTERN = re.compile(r"^\D+")  # "Participant " in "Participant 70412".
_NOT_ASCII_LETTER_PATTERN = re.compile("[^a-z]")

_GRADE_COLUMN = "Grade"
_COMMENT_COLUMN = "Feedback comments"
# Some releases of Moodle take exactly 0 to mean "no change". This is stored, and shown as 0.00.
_ZERO_GRADE = "0.00001"


class Moodle(Platform):
    """Identifies a learner by an internal participant number, and a group by its name."""

    name = "Moodle"
    precedence = 20

    export_signatures = ({"identifier", "grade", "last modified (grade)"},)
    export_name = "the offline grading worksheet"
    key_columns = ("identifier",)

    has_internal_ids = True
    names_submissions_by_group = True

    feedback_upload_instruction = '"Upload multiple feedback files in a zip"'

    def parse_download(self, files_by_name: FilesByName) -> Iterator[DownloadEntry]:
        for match in match_names(_ENTRY_PATTERN, files_by_name):
            yield DownloadEntry(
                match[0],
                learner_id=match["id"] or match["name"],
                learner_name=match["name"],
                file_name=match["file"],
                feedback_path=_build_feedback_path(match),
            )

    def parse_gradebook(self, table: Table, requested_column: str | None) -> Gradebook:
        """A worksheet is for one assignment, so `requested_column` is ignored."""
        max_points_cell = table.rows[0]["maximum grade"] if table.rows else ""
        has_comments = table.has_column(_COMMENT_COLUMN)
        return Gradebook(
            platform=self.name,
            column=_GRADE_COLUMN,
            max_points=parse_max_points(max_points_cell, _GRADE_COLUMN),
            entries=[_parse_roster_entry(row) for row in table.rows if row["identifier"]],
            leading_columns=["Identifier", "Full name", "Maximum Grade", "Last modified (grade)"],
            comment_column=_COMMENT_COLUMN if has_comments else "",
            zero_grade=_ZERO_GRADE,
            export_strips_html=has_comments,
        )

    def is_same_person(self, learner: Learner, entry: RosterEntry) -> bool:
        """Compare the names too, since a group's number may equal some participant's."""
        # With hidden identities, the download calls everyone "Participant".
        if entry.row["identifier"].lower().startswith(learner.name.lower()):
            return True
        if set(split_name(entry.name)) <= set(split_name(learner.name)):
            return True
        # A zip or a spreadsheet often corrupts the letters that are not ASCII.
        entry_letters = _NOT_ASCII_LETTER_PATTERN.sub("", entry.name.lower())
        learner_letters = _NOT_ASCII_LETTER_PATTERN.sub("", learner.name.lower())
        return bool(entry_letters) and entry_letters in learner_letters


def _build_feedback_path(match: re.Match[str]) -> str:
    """Return the path of the feedback for a match of _ENTRY_PATTERN, or "" if it has no id."""
    if not match["id"]:
        return ""
    # Moodle ignores the name, but it splits the path at underscores and skips hidden files.
    safe_name = _SEPARATOR_PATTERN.sub(" ", match["name"]).lstrip(".~ ") or "Participant"
    return f"{safe_name}_{match['id']}_assignsubmission_file_/feedback.html"


def _parse_roster_entry(row: Row) -> RosterEntry:
    is_locked = row["grade can be changed"].lower() == "no"
    return RosterEntry(
        id=_IDENTIFIER_LABEL_PATTERN.sub("", row["identifier"]),
        name=row["full name"],
        row=row,
        aliases=[row["email address"], row["id number"], row["username"]],
        group=row["group"],
        lock_reason="has a locked grade" if is_locked else "",
    )
