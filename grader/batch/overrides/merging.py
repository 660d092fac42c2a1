"""Merges one learner's entries, from any number of files, column by column.

templates/review/decisions.js applies the same rules to the work that is not exported yet.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from grader.batch.overrides.amounts import Amount
from grader.batch.overrides.applied_marks import AppliedItem, AppliedMark
from grader.batch.overrides.entries import (
    COMMENT_COLUMN,
    FLAGS_COLUMN,
    TOTAL_COLUMN,
    Entry,
    format_points_column,
    get_max_points_by_column,
)
from grader.batch.overrides.rubric import Rubric, compute_item_points, select_items
from grader.models.answer_key import AnswerKey
from grader.models.grade import round_points


@dataclass
class Override:
    """Everything that the instructor and the assistants have decided about one learner."""

    score: Amount | None = None  # For the total.
    comment: str = ""
    # By the name of a function or of a manually graded part.
    amount_by_column: dict[str, Amount] = field(default_factory=dict)
    marks: dict[str, AppliedMark] = field(default_factory=dict)  # By manually graded part.
    function_comments: dict[str, str] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)  # A sentence for each, with the files.
    # Those whose points were given to work that has changed since. Only typed ones still apply.
    outdated_columns: list[str] = field(default_factory=list)
    has_settled_flags: bool = False


def select_latest_entries(entries: list[Entry]) -> list[Entry]:
    """Return the typed `entries`, and each marker's latest in each column."""

    def get_origin(entry: Entry) -> tuple[str, str]:
        return entry.marker.casefold(), entry.column

    def get_version(entry: Entry) -> tuple[str, str]:
        return entry.revision, entry.export_revision

    latest_versions = {
        get_origin(entry): get_version(entry) for entry in sorted(entries, key=get_version)
    }
    return [
        entry
        for entry in entries
        if not entry.marker or get_version(entry) == latest_versions[get_origin(entry)]
    ]


def merge_entries(
    entries: list[Entry], key: AnswerKey, rubric: Rubric, work_digests: dict[str, str]
) -> Override:
    """Return the result of one learner's `entries`. `work_digests` has their work, by column."""
    entries_by_column = defaultdict(list)
    for entry in select_latest_entries(entries):
        entries_by_column[entry.column].append(entry)
    override = Override()
    comment_by_column = {}
    for column, max_points in get_max_points_by_column(key).items():
        if column not in entries_by_column:
            continue
        merger = _ColumnMerger(column, max_points, rubric)
        valid_entries = merger.select_valid(entries_by_column[column], work_digests.get(column))
        amount = merger.merge_amounts(valid_entries)
        override.conflicts += merger.conflicts
        if merger.is_outdated:
            override.outdated_columns.append(column)
        # A change alone would be added to 0, in place of the mark that is outdated.
        lacks_mark = (
            merger.is_outdated and column in key.manual_points and amount and amount.is_change
        )
        if merger.conflicts or lacks_mark:
            continue
        if amount:
            override.amount_by_column[column] = amount
        comment_by_column[column] = _join_texts(valid_entries)
        items = merger.get_applied_items(valid_entries)
        if column in key.manual_points and (items or comment_by_column[column]):
            override.marks[column] = AppliedMark(items, comment_by_column[column])

    override.score = override.amount_by_column.pop(TOTAL_COLUMN, None)
    comments = [_join_texts(entries_by_column[COMMENT_COLUMN]), comment_by_column.get(TOTAL_COLUMN)]
    override.comment = "\n".join(filter(None, comments))
    override.function_comments = {
        function.name: comment
        for function in key.functions
        if (comment := comment_by_column.get(function.name))
    }
    override.has_settled_flags = any(
        entry.has_points and entry.is_about(work_digests.get(FLAGS_COLUMN))
        for entry in _remove_replaced(entries_by_column[FLAGS_COLUMN])
    )
    return override


class _ColumnMerger:
    """Merges the entries of one column, and records why it could not."""

    def __init__(self, column: str, max_points: float, rubric: Rubric) -> None:
        self.conflicts: list[str] = []
        self.is_outdated = False
        self._column = column
        self._max_points = max_points
        self._rubric = rubric

    def select_valid(self, entries: list[Entry], work_digest: str | None) -> list[Entry]:
        """Return the `entries` that no marker replaced, except exported ones about earlier work."""
        entries = _remove_replaced(entries)
        current_entries = [entry for entry in entries if entry.is_about(work_digest)]
        outdated_kinds = self._get_amount_kinds(entries) - self._get_amount_kinds(current_entries)
        self.is_outdated = bool(outdated_kinds)
        return [entry for entry in entries if entry.is_about(work_digest) or not entry.marker]

    def merge_amounts(self, entries: list[Entry]) -> Amount | None:
        """Return the points that `entries` set, plus the change that they make."""
        amount = self._select_agreed_amount([entry for entry in entries if not entry.is_change])
        change = self._select_agreed_amount([entry for entry in entries if entry.is_change])
        if amount and change:
            return amount.add_change(change, self._max_points)
        return amount or change

    def get_applied_items(self, entries: list[Entry]) -> list[AppliedItem]:
        """Return the rubric items of the first of `entries` that has any."""
        for entry in entries:
            if items := select_items(self._rubric, self._column, entry.item_ids):
                return [
                    AppliedItem(item.text, item.points, is_deduction=item.kind == "deduction")
                    for item in items
                ]
        return []

    def _get_amount(self, entry: Entry) -> Amount | None:
        items = select_items(self._rubric, self._column, entry.item_ids)
        points = compute_item_points(items, self._max_points)
        if entry.amount or points is None:
            return entry.amount
        return Amount(points, is_change=False)

    def _get_amount_kinds(self, entries: list[Entry]) -> set[bool]:
        """Return `is_change` for each of `entries` that has an amount."""
        return {amount.is_change for amount in map(self._get_amount, entries) if amount}

    def _select_agreed_amount(self, entries: list[Entry]) -> Amount | None:
        """Return the amount that `entries` give. If they give several, record a conflict."""
        amounts = []
        file_name_by_points: dict[float, str] = {}
        for entry in entries:
            if amount := self._get_amount(entry):
                amounts.append(amount)
                file_name_by_points.setdefault(round_points(amount.points), entry.file_name)
        if len(file_name_by_points) <= 1:
            return min(amounts, key=lambda amount: amount.is_bare_number, default=None)
        subject = format_points_column(self._column)
        verb = "changes by" if amounts[0].is_change else "is"
        values = " but ".join(f"{points} in {name}" for points, name in file_name_by_points.items())
        self.conflicts.append(f"{subject} {verb} {values}.")
        return None


def _remove_replaced(entries: list[Entry]) -> list[Entry]:
    """Return the `entries` of one column, without those that a marker saw and then changed."""
    replaced_revisions = {revision for entry in entries for revision in entry.replaced_revisions}
    return [entry for entry in entries if entry.revision not in replaced_revisions]


def _join_texts(entries: list[Entry]) -> str:
    return "\n".join(dict.fromkeys(entry.text for entry in entries if entry.text))
