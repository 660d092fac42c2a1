"""Brightspace: its download, whose names vary from site to site, and its grades export."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from grader.batch.learner import Learner
from grader.batch.lms.parsing import choose_column, get_full_name, match_names, parse_max_points
from grader.batch.lms.platform import DownloadEntry, FilesByName, Gradebook, Platform, RosterEntry
from grader.batch.tables import Table

# "30417-551208 - Amara Okafor - Mar 3, 2026 126 PM - hw.py"
_ENTRY_PATTERN = re.compile(
    r"""
    (?P<directory>
        (?P<id>\d+) -\d+ [ ]-[ ]                    # The user's id, and the assignment's.
        (?P<name>.+?) [ ]?-[ ]?
        (?P<time>
            (?: [^\W\d_]+\.? [ ] \d\d?              # "Mar 3"
              | \d\d? [ ] [^\W\d_]+\.?              # "3 March"
            ) ,?[ ] \d{4} ,?[ ]
            \d\d? [:_]? \d\d (?:\s?[AP]M)?          # "126 PM" or "13:26"
          |                                         # Or any field between " - " that has a year.
            (?<=[ ]-[ ]) (?:(?![ ]-[ ]).)*? \d{4} (?:(?![ ]-[ ]).)*?
        )
    )
    (?: (?: [ ]-[ ] | (?<=[\dM])-(?=.*\.) ) (?P<file>.+)    # " - hw.py" or "-hw.py"
      | (?P<suffix>\.\w+)                                   # ".py"
    )?                                                      # A directory has neither.
    """,
    re.VERBOSE,
)
# Some sites put the student number after the name: "Okafor Amara 101234567".
_STUDENT_NUMBER_PATTERN = re.compile(r" (\d{4,})$")
# The end of a time: "115 PM", "1326" or "13_26".
_CLOCK_PATTERN = re.compile(r"(\d)[:_]?(\d\d)\s*([AP]M)?$")
# A month, such as "March" or "Mar.", with its first three letters as the group.
_MONTH_PATTERN = re.compile(r"([A-Za-z]{3})\S*")
_TIME_FORMATS = ("%b %d %Y %I %M %p", "%d %b %Y %H %M", "%d %b %Y %I %M %p", "%b %d %Y %H %M")

# "Lab 3 Points Grade <Numeric MaxPoints:20>", and the two parts of that which are read separately.
_ASSIGNMENT_HEADING_PATTERN = re.compile(r"(?P<title>.*) Points Grade(?: *<.*>)?", re.IGNORECASE)
_HEADING_PROPERTIES_PATTERN = re.compile(r" *<[^<]*>$")
_MAX_POINTS_PATTERN = re.compile(r"MaxPoints: ?([\d.,]*\d)", re.IGNORECASE)
_ID_COLUMNS = ("OrgDefinedId", "Username")
_END_OF_LINE_COLUMN = "End-of-Line Indicator"


class Brightspace(Platform):
    """The user id in a download is not in the export, so learners are mostly matched by name."""

    name = "Brightspace"
    precedence = 40

    index_file_name = "index.html"
    alters_learner_names = True

    export_signatures = ({"orgdefinedid"}, {"username", _END_OF_LINE_COLUMN.lower()})
    key_columns = tuple(heading.lower() for heading in _ID_COLUMNS)

    shares_ids_with_export = False

    feedback_upload_instruction = '"Add Feedback Files"'

    def parse_download(self, files_by_name: FilesByName) -> Iterator[DownloadEntry]:
        for match in match_names(_ENTRY_PATTERN, files_by_name):
            file_name = match["file"] or ""
            if match["suffix"]:
                file_name = f"submission{match['suffix']}"
            yield DownloadEntry(
                match[0],
                learner_id=match["id"],
                learner_name=_STUDENT_NUMBER_PATTERN.sub("", match["name"]),
                file_name=file_name,
                submitted_at=_normalize_time(match["time"]),
                aliases=_STUDENT_NUMBER_PATTERN.findall(match["name"]),
                feedback_path=f"{match['directory']}/feedback.html",
            )

    def parse_gradebook(self, table: Table, requested_column: str | None) -> Gradebook:
        column = choose_column(table.headings, _ASSIGNMENT_HEADING_PATTERN, requested_column)[0]
        id_columns = [heading for heading in _ID_COLUMNS if table.has_column(heading)]
        entries = []
        for row in table.rows:
            cells = [row[heading.lower()] for heading in id_columns]
            ids = [cell for cell in cells if cell.strip("#")]  # Even an empty id starts with "#".
            if ids:
                aliases = [*ids[1:], row["email"]]
                entries.append(
                    RosterEntry(id=ids[0], name=get_full_name(row), row=row, aliases=aliases)
                )
        return Gradebook(
            platform=self.name,
            column=column,
            max_points=parse_max_points("".join(_MAX_POINTS_PATTERN.findall(column)), column),
            entries=entries,
            leading_columns=id_columns,
            upload_heading=_HEADING_PROPERTIES_PATTERN.sub("", column),
            trailing_columns={_END_OF_LINE_COLUMN: "#"},
        )

    def get_public_ids(self, learner: Learner) -> list[str]:
        """Return only the student number: `learner.id` is internal to Brightspace."""
        return learner.aliases


def _normalize_time(text: str) -> str:
    """Return `text` as "YYYY-MM-DD HH:MM", which sorts by time, or unchanged if it is unknown."""
    # Without a space before the minutes, strptime would read "115 PM" as 11:05.
    normalized = _CLOCK_PATTERN.sub(r"\1 \2 \3", text.replace(",", ""))
    normalized = _MONTH_PATTERN.sub(r"\1", normalized).strip()
    for time_format in _TIME_FORMATS:
        with suppress(ValueError):
            return f"{datetime.strptime(normalized, time_format):%Y-%m-%d %H:%M}"
    return text
