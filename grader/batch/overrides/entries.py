"""Entry, the one form of everything that an override file says about a learner."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from grader.batch.overrides.amounts import Amount
from grader.batch.tables import normalize_id
from grader.errors import UserError
from grader.models.answer_key import AnswerKey
from grader.models.grade import Points

# Every other column is a function or a manually graded part, whose name has no parentheses.
TOTAL_COLUMN = "(total)"
FLAGS_COLUMN = "(flags)"  # Any amount in it means that the learner's review flags are settled.
COMMENT_COLUMN = "(comment)"
GRADEBOOK_ID_COLUMN = "(gradebook_id)"
SECTION_COLUMN = "(section)"

type EntriesById = dict[str, list[Entry]]


class Entry(Struct, frozen=True, kw_only=True):
    """What one file says about one learner in one column. It is empty if a marker cleared it."""

    file_name: str = ""  # Relative to the output directory.
    column: str
    amount: Amount | None = None
    item_ids: tuple[str, ...] = ()  # Rubric items, which give the points if there is no `amount`.
    text: str = ""  # A comment for the learner, or the value of a column that has no points.
    marker: str = ""  # Who entered it in review.html. Empty if it was typed.
    revision: str = ""  # For one marker, a later revision sorts later. If typed, a hash.
    replaced_revisions: tuple[str, ...] = ()  # Of the others' entries that the marker had in view.
    work_digest: str = ""  # Of the answer or the code that the marker had in view.
    export_revision: str = ""  # Of the file, if it is an export.

    @property
    def has_points(self) -> bool:
        return self.amount is not None or bool(self.item_ids)

    def is_about(self, work_digest: str | None) -> bool:
        """Return whether it was entered for the work with `work_digest`, or for any work."""
        return self.work_digest in ("", work_digest)

    @property
    def is_change(self) -> bool:
        return self.amount is not None and self.amount.is_change


def get_max_points_by_column(key: AnswerKey) -> dict[str, Points]:
    """Return the maximum of each function, of each manually graded part, and of the total."""
    function_points = {function.name: function.points for function in key.functions}
    return function_points | key.manual_points | {TOTAL_COLUMN: key.total_points}


def format_points_column(column: str) -> str:
    """Return how a message names `column`: a function, a manually graded part or the total."""
    return "the total" if column == TOTAL_COLUMN else column


def get_single_text(entries: list[Entry], column: str) -> str:
    """Return one learner's value in `column`, or "". Raise UserError if `entries` disagree."""
    file_name_by_text = {entry.text: entry.file_name for entry in entries if entry.column == column}
    if len(file_name_by_text) > 1:
        values = " but ".join(f"{text!r} in {name}" for text, name in file_name_by_text.items())
        raise UserError(f"One learner's {column.strip('()')} is {values}. Keep one.")
    return next(iter(file_name_by_text), "")


def match_entries_to_learners(
    entries_by_typed_id: EntriesById, learner_ids: Iterable[str]
) -> tuple[EntriesById, EntriesById]:
    """Return the entries that match `learner_ids` by learner id, and the rest by typed id.

    A typed id matches an equal learner id, or else one with the same `normalize_id`.
    """
    ids_by_normalized_id = defaultdict(list)
    for learner_id in learner_ids:
        ids_by_normalized_id[normalize_id(learner_id)].append(learner_id)
    matched: EntriesById = {}
    unmatched = {}
    for typed_id, entries in entries_by_typed_id.items():
        candidate_ids = ids_by_normalized_id[normalize_id(typed_id)]
        if typed_id in candidate_ids:
            candidate_ids = [typed_id]
        if not candidate_ids:
            unmatched[typed_id] = entries
        elif len(candidate_ids) > 1:
            listing = " or ".join(candidate_ids)
            raise UserError(
                f"{entries[0].file_name}: {typed_id} could be {listing}. Write the exact id."
            )
        else:
            matched.setdefault(candidate_ids[0], []).extend(entries)
    return matched, unmatched
