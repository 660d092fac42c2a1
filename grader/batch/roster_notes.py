"""Notes that tell the instructor which gradebook entries and overrides were not used, and why."""

from grader.batch.learner import Learner, format_learner_label
from grader.batch.lms.platform import Gradebook, Platform, RosterEntry
from grader.batch.overrides.entries import EntriesById


def describe_ungraded_entries(
    gradebook: Gradebook,
    *,
    platform: Platform,
    learners: list[Learner],
    learner_id_by_entry: dict[RosterEntry, str],
) -> list[str]:
    """Return a note on each possible group, and on each entry whose grade will not be uploaded."""
    learner_by_id = {learner.id: learner for learner in learners}
    notes = []
    for entry, learner_id in learner_id_by_entry.items():
        learner = learner_by_id[learner_id]
        if not learner.is_absent and platform.is_possible_group(learner, entry):
            notes.append(
                f"{format_learner_label(learner.id, learner.name)} may be a group. "
                f"{platform.name} names one member, {entry.name}, so check that the other members "
                "get the grade too."
            )

    # The work of an unmatched entry may be in a group's submission, or in an unmatched one.
    has_possible_groups = bool(notes)
    unmatched_learner_ids = learner_by_id.keys() - learner_id_by_entry.values()
    if has_possible_groups or unmatched_learner_ids:
        unmatched_reason = "has no submission under their own name"
    else:
        unmatched_reason = "submitted nothing"
    for entry in gradebook.entries:
        if entry.lock_reason or entry not in learner_id_by_entry:
            label = format_learner_label(entry.id, entry.name)
            notes.append(
                f"{label} {entry.lock_reason or unmatched_reason}, so their grade is unchanged."
            )
    return notes


def describe_unmatched_overrides(unmatched: EntriesById, *, has_gradebook: bool) -> list[str]:
    """Return a note on each typed id in `unmatched`, which only an override file has."""
    sources = "this download or the gradebook" if has_gradebook else "this download"
    return [
        f"{entries[0].file_name} names {typed_id!r}, who is not in {sources}."
        for typed_id, entries in unmatched.items()
    ]
