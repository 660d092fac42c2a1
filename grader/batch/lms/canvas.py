"""Canvas: its download, in which every submitted file is at the top level, and its grades export.

A file is named NAME_[LATE_]USERID_ATTACHMENTID_FILE, as in "okaforamara_LATE_4821_990017_hw.py".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from grader.batch.learner import Learner
from grader.batch.lms.parsing import choose_column, match_names, parse_max_points
from grader.batch.lms.platform import DownloadEntry, FilesByName, Gradebook, Platform, RosterEntry
from grader.batch.person_names import is_concatenated_name
from grader.batch.tables import Table
from grader.course import EXERCISE_NAME_PATTERN
from grader.errors import UserError

_NAME_CHARACTER = r"[\w\x80-\U0010ffff]"  # Beyond ASCII, Canvas keeps marks as well as letters.
_AFTER_NAME = r"""
    (?P<late>late_)?
    (?P<id> \d+ | anon_[^\W_]+ ) _
    (?: (?P<text> (?:text|link)\.html )         # A text entry or a URL, with no attachment.
      | (?P<attachment>[1-9]\d{0,19}) _ (?P<file>.+?)
        (?: [-._] [\da-f-]{36} )?               # Canvas sometimes appends a UUID.
    )
"""
# The name is optional, and as short as possible.
_ENTRY_PATTERN = re.compile(
    rf"(?: (?P<name>{_NAME_CHARACTER}*?) _ )?? {_AFTER_NAME}", re.IGNORECASE | re.VERBOSE
)
# The same for a name that ends in a number, such as "team_2" in "team_2_4822_990018_hw.py".
_NUMBERED_NAME_ENTRY_PATTERN = re.compile(
    rf"(?P<name> (?:{_NAME_CHARACTER}*?_)?? \d+ ) _ {_AFTER_NAME}", re.IGNORECASE | re.VERBOSE
)
# The end of a file name, with the counter or UUID that Canvas adds to a repeated name: "-1.py".
_VERSION_PATTERN = re.compile(r"(?:-(?:\d+|[\da-f-]{36}))?(?P<suffix>\.\w+)$")
_MAX_GROUP_NUMBER_DIGITS = 2
_LOOKALIKE_NAMES_PER_ID = 1.25  # A real download has one name for each user id.

# "Lab 3 (60218)"
_ASSIGNMENT_HEADING_PATTERN = re.compile(r"(?P<title>.*) \(\d+\)", re.IGNORECASE)
# An upload must have these in this order, however a spreadsheet has rearranged the export.
_LEADING_COLUMNS = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)


class Canvas(Platform):
    """Identifies a learner by an internal user id, in both the download and the export."""

    name = "Canvas"
    precedence = 10

    has_generic_file_names = True
    alters_learner_names = True  # "Amara Okafor" becomes "okaforamara".

    export_signatures = ({"id", "section"},)
    key_columns = ("id",)
    id_column = "id"

    has_internal_ids = True

    feedback_upload_instruction = '"Re-upload Submissions", once: each upload adds a comment'
    appends_feedback = True

    def parse_download(self, files_by_name: FilesByName) -> Iterator[DownloadEntry]:
        matches = _resolve_ambiguous_names(list(match_names(_ENTRY_PATTERN, files_by_name)))
        if not matches or _is_lookalike_download(matches):
            return
        new_file_names = _rename_resubmitted_files(matches)
        for match in matches:
            file_name = new_file_names.get(match[0], match["file"] or match["text"])
            yield DownloadEntry(
                match[0],
                learner_id=match["id"],
                learner_name=match["name"] or "",
                file_name=file_name,
                is_late=bool(match["late"]),
                feedback_path=_build_feedback_path(match, file_name),
            )

    def parse_gradebook(self, table: Table, requested_column: str | None) -> Gradebook:
        column = choose_column(table.headings, _ASSIGNMENT_HEADING_PATTERN, requested_column)[0]
        leading_columns = [heading for heading in _LEADING_COLUMNS if table.has_column(heading)]
        if "Student" not in leading_columns and "LastName" not in leading_columns:
            raise UserError("it has no Student column. Export it again.")
        max_points_cells = (
            row[column.lower()]
            for row in table.rows
            if row[leading_columns[0].lower()].lower() == "points possible"
        )
        entries = [
            RosterEntry(
                id=row["id"],
                name=row["student"] or f"{row['lastname']}, {row['firstname']}",
                row=row,
                aliases=[row["sis user id"], row["sis login id"]],
                lock_reason="is excused" if row[column.lower()].upper() == "EX" else "",
            )
            for row in table.rows
            if row["id"]
        ]
        return Gradebook(
            platform=self.name,
            column=column,
            max_points=parse_max_points(next(max_points_cells, ""), column),
            entries=entries,
            leading_columns=leading_columns,
        )

    def is_possible_group(self, learner: Learner, entry: RosterEntry) -> bool:
        """A group's file has the name of the group, but the user id of one member."""
        return bool(learner.name) and not is_concatenated_name(learner.name, entry.name)

    def is_anonymous(self, learner: Learner) -> bool:
        return learner.id.startswith("anon_")


def _resolve_ambiguous_names(matches: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return `matches`, with the more likely parse of each name that has three numbers in a row.

    The first number ends a group's name in "team_2_4822_990018_hw.py", but the last one starts the
    learner's file name in "kim_7_990019_2026_hw.py".
    """
    alternatives = [_match_numbered_name(match) for match in matches]
    unambiguous_attachment_ids = [
        int(match["attachment"])
        for match, alternative in zip(matches, alternatives, strict=True)
        if match["attachment"] and not alternative
    ]
    median_id = median(unambiguous_attachment_ids) if unambiguous_attachment_ids else None
    return [
        alternative if alternative and _is_more_likely(alternative, match, median_id) else match
        for match, alternative in zip(matches, alternatives, strict=True)
    ]


def _match_numbered_name(match: re.Match[str]) -> re.Match[str] | None:
    """Return the parse in which the user id of `match` is the end of the name, if there is one."""
    if match["late"] or not match["id"].isdigit():
        return None
    alternative = _NUMBERED_NAME_ENTRY_PATTERN.fullmatch(match[0])
    if alternative and alternative.end("name") == match.end("id") and alternative["attachment"]:
        return alternative
    return None


def _is_more_likely(
    alternative: re.Match[str], match: re.Match[str], median_attachment_id: float | None
) -> bool:
    """Return whether `alternative` is a more likely parse of a name than `match`."""
    if median_attachment_id:
        # The attachment ids of one assignment are close to each other.
        alternative_distance = abs(int(alternative["attachment"]) - median_attachment_id)
        return alternative_distance < abs(int(match["attachment"]) - median_attachment_id)
    has_longer_attachment_id = len(alternative["attachment"]) > len(match["attachment"])
    return len(match["id"]) <= _MAX_GROUP_NUMBER_DIGITS and has_longer_attachment_id


def _is_lookalike_download(matches: list[re.Match[str]]) -> bool:
    """Return whether the numbers in the names identify nobody, as in "hw_2026_3_ana.py".

    In a real download, user ids and names correspond, even if someone has added a copy of a file.
    """
    users = {(match["id"], match["name"]) for match in matches}
    user_ids = {user_id for user_id, _ in users}
    if len(users) >= _LOOKALIKE_NAMES_PER_ID * len(user_ids):
        return True
    files = {
        (match["id"], match["attachment"], match["file"].partition(".")[0])
        for match in matches
        if match["file"]
    }
    attachments = {(user_id, attachment_id) for user_id, attachment_id, _ in files}
    user_names = {name or user_id for user_id, name in users}
    return len(attachments) < len(files) and len(user_names) <= max(len(user_ids) / 2, 1)


def _rename_resubmitted_files(matches: list[re.Match[str]]) -> dict[str, str]:
    """Return a new file name for each version of a resubmitted file, by its top-level name.

    Canvas calls the second "hw.py" of a user "hw-1.py". The newest version gets the original name
    back, and the others become "hw.old-1.py" and so on.
    """
    attachments = [match for match in matches if match["file"]]
    attachments.sort(key=lambda match: int(match["attachment"]), reverse=True)
    versions_by_file = defaultdict(list)
    for match in attachments:
        original_name = _VERSION_PATTERN.sub(r"\g<suffix>", match["file"])
        versions_by_file[match["id"], original_name].append(match)

    new_file_names = {}
    for (_, original_name), versions in versions_by_file.items():
        newest, *older = versions
        # Unless there is a "part.py" too, "part-1.py" and "part-2.py" are different files.
        has_original = any(match["file"] == original_name for match in versions)
        if older and (has_original or EXERCISE_NAME_PATTERN.match(original_name)):
            new_file_names[newest[0]] = original_name
            for age, match in enumerate(older, 1):
                old_ending = rf".old-{age}\g<suffix>"
                new_file_names[match[0]] = _VERSION_PATTERN.sub(old_ending, original_name)
    return new_file_names


def _build_feedback_path(match: re.Match[str], file_name: str) -> str:
    """Return the path of the feedback on an attachment, or "" if the entry cannot get any.

    Canvas reads only the two ids, and shows the feedback under the attachment's own name. So it
    needs the suffix of `file_name`.
    """
    if match["attachment"] and (ending := _VERSION_PATTERN.search(file_name)):
        return f"{match['id']}_{match['attachment']}_feedback{ending['suffix']}"
    return ""
