"""The Platform protocol, and the data that a platform parses from its download and its export."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Protocol

from grader.batch.learner import Learner
from grader.batch.tables import Row, Table
from grader.errors import InternalError
from grader.submission.files import SubmittedFile

# For each name at the top level of a download, that file or all the files in that directory.
type FilesByName = dict[str, list[SubmittedFile]]


@dataclass
class DownloadEntry:
    """One top-level file or directory of a download, and the learner who submitted it."""

    top_level_name: str  # Its key in FilesByName.
    _: KW_ONLY
    learner_id: str
    learner_name: str = ""
    file_name: str = ""  # The name that the learner gave it. Empty for a directory.
    submitted_at: str = ""  # A learner's entries with the same time are one attempt.
    is_late: bool = False
    aliases: list[str] = field(default_factory=list)  # Other ids, such as an email address.
    feedback_path: str = ""  # The path in feedback.zip at which the platform expects feedback.


@dataclass(eq=False, kw_only=True)  # Compared and hashed by identity, since ids may repeat.
class RosterEntry:
    """One person in a gradebook export."""

    id: str  # As the platform's download has it, if it does.
    name: str
    row: Row
    aliases: list[str]  # Other ids, such as a student number. Some may be empty.
    group: str = ""
    lock_reason: str = ""  # Why their grade must not change, such as "is excused".


@dataclass(kw_only=True)
class Gradebook:
    """A parsed gradebook export, with the layout of the CSV file that uploads grades to it."""

    platform: str  # A Platform.name.
    column: str  # The heading of the assignment's column in the export.
    max_points: float  # What the assignment is worth on the platform.
    entries: list[RosterEntry]
    leading_columns: list[str]  # Copied from the export to the upload, to identify each row.
    upload_heading: str = ""  # The heading of `column` in the upload, if that differs.
    # The upload's columns after the grade, with the value to use where the export's cell is empty.
    trailing_columns: dict[str, str] = field(default_factory=dict)
    comment_column: str = ""  # Empty if the export has no column for comments.
    zero_grade: str = "0"  # How the upload writes a grade of 0.
    export_strips_html: bool = False  # If so, an exported comment has lost its formatting.


class Platform(Protocol):
    """A learning platform. A subclass sets `name`, and overrides the defaults that do not fit."""

    name: str  # As messages show it, and as the output directory stores it.
    precedence: int = 100  # Platforms with lower values are tried, and listed, first.

    # Reading a download.

    index_file_name: str = ""  # A top-level file that describes the download, and is not graded.
    # Whether ordinary file names can look like this platform's. If so it is tried after the
    # others, and must recognize more than half of the submissions instead of at least half.
    has_generic_file_names: bool = False
    # Whether the download alters learners' names, so that a name recorded earlier is preferred.
    alters_learner_names: bool = False

    def parse_download(self, files_by_name: FilesByName) -> Iterable[DownloadEntry]:
        """Return an entry for each top-level name in this platform's format, and each submitter."""
        return ()

    # Reading a gradebook export, and writing the upload. Headings here, and the keys of a Row, are
    # in lower case. Those in a Gradebook are spelled as the upload must have them.

    # An export is this platform's if it has all the headings in any one of these sets.
    export_signatures: Sequence[set[str]] = ()
    # Whether other platforms' exports can match the signature too. If so it is tried after them.
    has_generic_export_signature: bool = False
    export_name: str = ""  # Tells the instructor which export to use, if there are several.
    # The columns by which the platform finds a row. They are uploaded without formula escaping.
    key_columns: Sequence[str] = ()
    # The column that holds exactly the download's learner id, if there is one. An id that a
    # spreadsheet has reformatted there is restored from the download.
    id_column: str = ""
    quotes_all_cells: bool = False  # Whether the upload needs quotes around every cell.

    def parse_gradebook(self, table: Table, requested_column: str | None) -> Gradebook:
        """Parse an export that matches `export_signatures`. `requested_column` is from --column."""
        raise InternalError(f"{self.name} has export_signatures, but no parse_gradebook")

    # Matching the learners of a download to gradebook entries, which may be another platform's.

    shares_ids_with_export: bool = True  # Whether a download's learner id is a RosterEntry.id.
    # Whether RosterEntry.id is a database key, which could equal an unrelated id from elsewhere.
    has_internal_ids: bool = False
    names_submissions_by_group: bool = False  # Whether a learner's name may be a RosterEntry.group.

    def get_public_ids(self, learner: Learner) -> list[str]:
        """Return the ids of `learner` that mean the same person in any platform's gradebook."""
        return [] if self.has_internal_ids else [learner.id, *learner.aliases]

    def is_same_person(self, learner: Learner, entry: RosterEntry) -> bool:
        """Return whether to accept `entry`, which has the id of `learner` on this platform."""
        return True

    def is_possible_group(self, learner: Learner, entry: RosterEntry) -> bool:
        """Return whether `learner` may be a group, of which only the member `entry` is matched."""
        return False

    def is_anonymous(self, learner: Learner) -> bool:
        """Return whether the download hides who `learner` is, so that no entry can match."""
        return False

    # Returning feedback.

    # Where the instructor uploads feedback.zip. Empty if the platform takes no feedback files.
    feedback_upload_instruction: str = ""
    # Whether each upload of feedback adds a comment, instead of replacing the previous one.
    appends_feedback: bool = False
