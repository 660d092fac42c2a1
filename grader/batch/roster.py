"""Joins the learners of a download with the overrides and the gradebook into one Roster."""

from collections import defaultdict
from typing import NamedTuple

from msgspec.structs import replace

from grader.batch.learner import Learner, format_learner_label
from grader.batch.lms import get_platform
from grader.batch.lms.platform import Gradebook, Platform, RosterEntry
from grader.batch.matching import GradebookMatcher, match_learners
from grader.batch.overrides.entries import (
    GRADEBOOK_ID_COLUMN,
    SECTION_COLUMN,
    EntriesById,
    Entry,
    get_single_text,
    match_entries_to_learners,
)
from grader.batch.person_names import (
    is_concatenated_name,
    normalize_name,
    put_first_name_first,
    split_name,
)
from grader.batch.roster_notes import describe_ungraded_entries, describe_unmatched_overrides
from grader.batch.tables import normalize_id
from grader.errors import UserError, build_unknown_name_error
from grader.escaping import escape_control_characters

_NO_MATCH_REASON = "no submission matches a gradebook row. Check that the export is for this class."
_ANONYMOUS_REASON = (
    "the download is anonymous. Post the grades or turn anonymous grading off, and download it "
    "again."
)
_MAX_LISTED_LEARNERS = 10
_SECTION_HEADINGS = ("section", "sections", "group")  # In a gradebook.


class Roster(NamedTuple):
    """Everyone who gets a grade, and the gradebook entries that their grades go to."""

    learners: list[Learner]  # Including absent ones, who are graded only by an override.
    overrides: EntriesById  # By learner id.
    notes: list[str]  # For the instructor.
    gradebook: Gradebook | None
    learner_id_by_entry: dict[RosterEntry, str]  # The members of a group share a learner id.
    no_match_reason: str = _NO_MATCH_REASON  # To show if `learner_id_by_entry` is empty.


def build_roster(
    learners: list[Learner],
    platform_name: str,
    gradebook: Gradebook | None,
    overrides: EntriesById,
    recorded_learners: list[Learner],
) -> Roster:
    """Return the roster, with its learners sorted by id and without the locked gradebook entries.

    `learners` come from a download of `platform_name`, and `recorded_learners` from the previous
    run. `overrides` is keyed by the ids as the instructor typed them.
    """
    platform = get_platform(platform_name)
    if gradebook is None:
        roster = _join_without_gradebook(learners, overrides, recorded_learners)
    else:
        roster = _join_with_gradebook(learners, overrides, gradebook=gradebook, platform=platform)
    roster = roster._replace(learners=_apply_preferred_names(roster, platform, recorded_learners))
    return roster._replace(
        learners=sorted(_apply_sections(roster, recorded_learners), key=lambda learner: learner.id),
        notes=[escape_control_characters(note) for note in roster.notes],
        learner_id_by_entry={
            entry: learner_id
            for entry, learner_id in roster.learner_id_by_entry.items()
            if not entry.lock_reason
        },
    )


def find_learner(learners: list[Learner], query: str) -> Learner:
    """Return the one learner whose id, alias, name or part of a name is `query`.

    The criteria are tried in that order. Raise UserError unless the first to match does so once.
    """
    query_words = set(split_name(query))

    def has_exact_id(learner: Learner) -> bool:
        return learner.id == query

    def has_equivalent_id(learner: Learner) -> bool:
        return normalize_id(query) in map(normalize_id, [learner.id, *learner.aliases])

    def has_whole_name(learner: Learner) -> bool:
        has_same_words = normalize_name(learner.name) == normalize_name(query)
        return has_same_words or is_concatenated_name(query, learner.name)

    def has_query_words(learner: Learner) -> bool:
        return bool(query_words) and query_words <= set(split_name(learner.name))

    for criterion in (has_exact_id, has_equivalent_id, has_whole_name, has_query_words):
        matches = list(filter(criterion, learners))
        if len(matches) == 1:
            return matches[0]
        if matches:
            labels = [format_learner_label(learner.id, learner.name) for learner in matches]
            listing = " or ".join(labels[:_MAX_LISTED_LEARNERS])
            raise UserError(f"{query} could be {listing}. Give the id.")
    choices = [text for learner in learners for text in (learner.id, learner.name) if text]
    raise build_unknown_name_error("submission", query, choices)


def _join_without_gradebook(
    learners: list[Learner], overrides: EntriesById, recorded_learners: list[Learner]
) -> Roster:
    """Return a roster of `learners`, and of recorded absent learners who still have an override."""
    matched, unmatched = match_entries_to_learners(overrides, [learner.id for learner in learners])
    absent_by_id = {learner.id: learner for learner in recorded_learners if learner.is_absent}
    absent_overrides, unmatched = match_entries_to_learners(unmatched, absent_by_id)
    return Roster(
        learners=learners + [absent_by_id[learner_id] for learner_id in absent_overrides],
        overrides=matched | absent_overrides,
        notes=describe_unmatched_overrides(unmatched, has_gradebook=False),
        gradebook=None,
        learner_id_by_entry={},
    )


def _join_with_gradebook(
    learners: list[Learner],
    overrides: EntriesById,
    *,
    gradebook: Gradebook,
    platform: Platform,
) -> Roster:
    """Return a roster of `learners`, and of others in `gradebook` whom an override grades."""
    matched, unmatched = match_entries_to_learners(overrides, [learner.id for learner in learners])
    matcher = GradebookMatcher(gradebook, platform, learners)
    gradebook_ids = {
        learner_id: get_single_text(entries, GRADEBOOK_ID_COLUMN)
        for learner_id, entries in matched.items()
    }
    learner_id_by_entry, match_notes = match_learners(matcher, learners, gradebook_ids)
    roster = Roster(
        learners=learners,
        overrides=matched,
        notes=[],
        gradebook=gradebook,
        learner_id_by_entry=learner_id_by_entry,
    )
    roster, unmatched = _add_gradebook_overrides(roster, unmatched, matcher)
    override_notes = describe_unmatched_overrides(unmatched, has_gradebook=True)
    if not roster.learner_id_by_entry and any(map(platform.is_anonymous, learners)):
        # One reason replaces the notes on every learner and every entry.
        return roster._replace(notes=override_notes, no_match_reason=_ANONYMOUS_REASON)

    if matcher.has_shared_ids and platform.id_column:
        _restore_numeric_ids(roster.learner_id_by_entry, platform.id_column)
    entry_notes = describe_ungraded_entries(
        gradebook,
        platform=platform,
        learners=roster.learners,
        learner_id_by_entry=roster.learner_id_by_entry,
    )
    return roster._replace(notes=match_notes + entry_notes + override_notes)


def _add_gradebook_overrides(
    roster: Roster, overrides: EntriesById, matcher: GradebookMatcher
) -> tuple[Roster, EntriesById]:
    """Return `roster` with the `overrides` that name a gradebook entry, and the other overrides.

    An override that gives points to an entry without a submission adds an absent learner.
    """
    learners = list(roster.learners)
    overrides_by_learner_id = dict(roster.overrides)
    learner_id_by_entry = dict(roster.learner_id_by_entry)
    unmatched = {}
    # Those with points go first, since they may add the learner whom the others are about.
    for typed_id in sorted(overrides, key=lambda typed_id: not _has_points(overrides[typed_id])):
        override_entries = overrides[typed_id]
        gradebook_id = get_single_text(override_entries, GRADEBOOK_ID_COLUMN)
        entries = matcher.find_by_id(gradebook_id or typed_id) or matcher.find_by_name(typed_id)
        has_points = _has_points(override_entries)
        if len(entries) != 1 or not (entries[0] in learner_id_by_entry or has_points):
            unmatched[typed_id] = override_entries
            continue
        (entry,) = entries
        if entry not in learner_id_by_entry:
            absent_id = escape_control_characters(typed_id)
            learners.append(Learner(id=absent_id, name=entry.name, files=[], is_absent=True))
            learner_id_by_entry[entry] = absent_id
        learner_id = learner_id_by_entry[entry]
        earlier_entries = overrides_by_learner_id.get(learner_id, [])
        overrides_by_learner_id[learner_id] = earlier_entries + override_entries
    extended_roster = roster._replace(
        learners=learners,
        overrides=overrides_by_learner_id,
        learner_id_by_entry=learner_id_by_entry,
    )
    return extended_roster, unmatched


def _has_points(override_entries: list[Entry]) -> bool:
    return any(entry.has_points for entry in override_entries)


def _restore_numeric_ids(learner_id_by_entry: dict[RosterEntry, str], id_column: str) -> None:
    """Overwrite `id_column` in each row where a spreadsheet turned an id such as 007 into 7."""
    for entry, learner_id in learner_id_by_entry.items():
        if entry.lock_reason or not learner_id.isdigit():
            continue
        if normalize_id(learner_id) == normalize_id(entry.id):
            entry.row[id_column] = learner_id


def _apply_preferred_names(
    roster: Roster, platform: Platform, recorded_learners: list[Learner]
) -> list[Learner]:
    """Return the learners of `roster`, named as in the gradebook or else as in the previous run.

    Without a gradebook, a name in the download is kept unless `platform` alters names.
    """
    name_by_id = {learner.id: learner.name for learner in recorded_learners}
    entry_names_by_id = defaultdict(list)
    for entry, learner_id in roster.learner_id_by_entry.items():
        entry_names_by_id[learner_id].append(entry.name)
    for learner_id, entry_names in entry_names_by_id.items():
        if len(entry_names) == 1 and entry_names[0]:  # A group keeps its own name.
            name_by_id[learner_id] = put_first_name_first(entry_names[0])

    should_keep_names = roster.gradebook is None and not platform.alters_learner_names
    learners = []
    for learner in roster.learners:
        if should_keep_names and learner.name:
            learners.append(learner)
        else:
            name = name_by_id.get(learner.id) or learner.name
            learners.append(replace(learner, name=escape_control_characters(name)))
    return learners


def _apply_sections(roster: Roster, recorded_learners: list[Learner]) -> list[Learner]:
    """Return the learners with the section in an override, the gradebook or the previous run."""
    section_by_id = {learner.id: learner.section for learner in recorded_learners}
    for entry, learner_id in roster.learner_id_by_entry.items():
        section_by_id[learner_id] = next(filter(None, map(entry.row.get, _SECTION_HEADINGS)), "")
    for learner_id, entries in roster.overrides.items():
        if section := get_single_text(entries, SECTION_COLUMN):
            section_by_id[learner_id] = section
    return [
        replace(learner, section=section_by_id.get(learner.id, "")) for learner in roster.learners
    ]
