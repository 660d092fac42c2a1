"""Decides which gradebook entries each learner of a download stands for.

A wrong match gives someone another person's grade, so an ambiguous one is an error, which the
instructor resolves with the gradebook_id column of overrides.csv.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from grader.batch.learner import Learner, format_learner_label
from grader.batch.lms import get_platform
from grader.batch.lms.plain_directory import PLAIN_DIRECTORY
from grader.batch.lms.platform import Gradebook, Platform, RosterEntry
from grader.batch.output_directory import OVERRIDES_FILE_NAME
from grader.batch.person_names import normalize_group_name, normalize_name, split_name
from grader.batch.tables import normalize_id
from grader.errors import UserError


class _EntryIndex:
    """A multimap from normalized keys to gradebook entries. An empty key matches nothing."""

    def __init__(self) -> None:
        self._entries_by_key: dict[str, list[RosterEntry]] = defaultdict(list)

    def add_entry(self, entry: RosterEntry, keys: Iterable[str]) -> None:
        for key in keys:
            if key:
                self._entries_by_key[key].append(entry)

    def find_entries(self, *keys: str) -> list[RosterEntry]:
        """Return the entries that have any of `keys`, each once."""
        entries = (entry for key in keys for entry in self._entries_by_key.get(key, []))
        return list(dict.fromkeys(entries))


class GradebookMatcher:
    """Looks up the entries of `gradebook` for the `learners` of a download from `platform`."""

    def __init__(self, gradebook: Gradebook, platform: Platform, learners: list[Learner]) -> None:
        self._platform = platform
        # Whether Learner.id and RosterEntry.id are the same kind of id.
        self.has_shared_ids = (
            platform.name == gradebook.platform and platform.shares_ids_with_export
        )
        self._primary_id_index = _EntryIndex()
        self._public_id_index = _EntryIndex()
        self._name_index = _EntryIndex()
        self._group_index = _EntryIndex()

        # Only an instructor would name a submission by an id that is internal to a platform.
        is_primary_id_public = (
            platform.name == PLAIN_DIRECTORY
            or not get_platform(gradebook.platform).has_internal_ids
        )
        for entry in gradebook.entries:
            primary_id = normalize_id(entry.id)
            public_ids = {normalize_id(alias) for alias in entry.aliases}
            if is_primary_id_public:
                public_ids.add(primary_id)
            self._primary_id_index.add_entry(entry, [primary_id])
            self._public_id_index.add_entry(entry, public_ids)
            self._name_index.add_entry(entry, _build_name_keys(entry.name, public_ids))
            self._group_index.add_entry(entry, [normalize_group_name(entry.group)])
        self._has_public_id_match = any(map(self._find_by_public_ids, learners))

    def find_by_id(self, typed_id: str) -> list[RosterEntry]:
        """Return the entries whose id, or else one of whose aliases, an instructor has typed."""
        key = normalize_id(typed_id)
        return self._primary_id_index.find_entries(key) or self._public_id_index.find_entries(key)

    def find_by_name(self, name: str) -> list[RosterEntry]:
        """Return the entries called `name`, in any word order."""
        return self._name_index.find_entries(normalize_name(name))

    def find_candidates(self, learner: Learner) -> list[RosterEntry]:
        """Return every entry that `learner` might stand for."""
        if self._platform.names_submissions_by_group:
            members = self._group_index.find_entries(normalize_group_name(learner.name))
            if members:
                return members
        # Such a file came from no platform, for example by email, so the instructor named it.
        if learner.is_added and not learner.feedback_path and not learner.submitted_at:
            return self.find_by_id(learner.id) or self.find_by_name(learner.id)
        if self.has_shared_ids:
            return self._find_by_shared_id(learner)
        return self._find_by_public_ids_and_name(learner)

    def _find_by_shared_id(self, learner: Learner) -> list[RosterEntry]:
        keys = map(normalize_id, [learner.id, *learner.aliases])
        entries = self._primary_id_index.find_entries(*keys)
        exact_entries = [entry for entry in entries if entry.id == learner.id]
        return [
            entry
            for entry in exact_entries or entries
            if self._platform.is_same_person(learner, entry)
        ]

    def _find_by_public_ids_and_name(self, learner: Learner) -> list[RosterEntry]:
        id_matches = self._find_by_public_ids(learner)
        name_matches = self.find_by_name(learner.name or learner.id)
        if id_matches:
            if learner.name and set(id_matches).isdisjoint(name_matches):
                return id_matches + name_matches  # If the name is another entry's, it is ambiguous.
            return id_matches
        # If other learners' ids match but this one's does not, an equal name is a coincidence.
        if self._has_public_id_match and learner.name and self._platform.get_public_ids(learner):
            return []
        return name_matches

    def _find_by_public_ids(self, learner: Learner) -> list[RosterEntry]:
        keys = map(normalize_id, self._platform.get_public_ids(learner))
        return self._public_id_index.find_entries(*keys)


class MatchResult(NamedTuple):
    """The matched entries, and a note on each learner who has none."""

    learner_id_by_entry: dict[RosterEntry, str]
    notes: list[str]


def match_learners(
    matcher: GradebookMatcher, learners: list[Learner], gradebook_ids: dict[str, str]
) -> MatchResult:
    """Match each of `learners` to entries, or raise a UserError that lists every ambiguity.

    An id in `gradebook_ids`, which is keyed by learner id, replaces the automatic match.
    """
    learner_id_by_entry: dict[RosterEntry, str] = {}
    notes = []
    ambiguities = []
    for learner in learners:
        label = format_learner_label(learner.id, learner.name)
        gradebook_id = gradebook_ids.get(learner.id, "")
        if gradebook_id.lower() == "none":
            notes.append(f"{label} is excluded from the upload by {OVERRIDES_FILE_NAME}.")
            continue
        if gradebook_id:
            entries = matcher.find_by_id(gradebook_id)
        else:
            entries = matcher.find_candidates(learner)

        if ambiguity := _describe_ambiguity(learner, entries, gradebook_id):
            ambiguities.append(f"{label} {ambiguity}")
            continue
        if not entries:
            notes.append(f"{label} matches no gradebook row, and is excluded from the upload.")
        for entry in entries:
            first_learner_id = learner_id_by_entry.setdefault(entry, learner.id)
            if first_learner_id != learner.id:
                ambiguities.append(f"{first_learner_id} and {label} both match {entry.id}")

    if ambiguities:
        listing = "".join(f"  {ambiguity}\n" for ambiguity in ambiguities)
        raise UserError(
            f"Some submissions do not match exactly one gradebook row:\n{listing}"
            f"In the --out directory, add a gradebook_id column to {OVERRIDES_FILE_NAME}. "
            "Give each such submission a row, with its id and the correct gradebook_id "
            "(or the word none)."
        )
    return MatchResult(learner_id_by_entry, notes)


def _describe_ambiguity(learner: Learner, entries: list[RosterEntry], gradebook_id: str) -> str:
    """Return why the `entries` found for `learner` cannot be used, or "" if they can."""
    if gradebook_id and not entries:
        return f"is given the gradebook_id {gradebook_id}, which no row has"
    if len(entries) > 1 and (gradebook_id or not _is_group_submission(learner, entries)):
        labels = [format_learner_label(entry.id, entry.name) for entry in entries]
        return f"could be {' or '.join(labels)}"
    return ""


def _is_group_submission(learner: Learner, entries: list[RosterEntry]) -> bool:
    """Return whether all `entries` are in one group, whose name is that of `learner`."""
    groups = {entry.group for entry in entries}
    if len(groups) != 1:
        return False
    group_key = normalize_group_name(groups.pop())
    return bool(group_key) and group_key == normalize_group_name(learner.name)


def _build_name_keys(name: str, public_ids: set[str]) -> set[str]:
    """Return the normalized forms in which any platform's download may write `name`."""
    words = split_name(name)
    if not words:
        return set()
    return {
        normalize_name(name),
        "".join(words),  # "amaraokafor"
        "".join(words[-1:] + words[:-1]),  # "okaforamara"
        *(normalize_name(f"{public_id} {name}") for public_id in public_ids),  # "ao7 Amara Okafor"
    }
