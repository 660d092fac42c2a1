"""Maps a range of an edited fragment back to the text that the learner wrote."""

from copy import replace
from functools import lru_cache
from typing import NamedTuple

from grader.repair.fragment import ByteRange, Mutation, SourceFragment


class _Change(NamedTuple):
    """The range that one replacement covered, and the range of its new text."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


def get_original_fragment(fragment: SourceFragment) -> SourceFragment:
    while fragment.applied_mutations:
        fragment = fragment.applied_mutations[0].fragment
    return fragment


def find_original_range(fragment: SourceFragment, byte_range: ByteRange) -> ByteRange | None:
    """Return the learner's text that `byte_range` stems from, or None if an edit wrote it."""
    if not fragment.applied_mutations:
        return byte_range
    parent = fragment.applied_mutations[0].fragment
    changes = _list_changes(fragment)
    start, end = byte_range
    if not any(change.new_start <= start < end <= change.new_end for change in changes):
        return find_original_range(parent, (_map_start(start, changes), _map_end(end, changes)))
    # An edit that moves or regroups code copies its text, perhaps with other indentation.
    first_line = fragment.source_bytes[start:end].split(b"\n")[0]
    for change in changes:
        offset = parent.source_bytes.find(first_line, change.old_start, change.old_end)
        if offset >= 0:
            return find_original_range(parent, (offset, offset + len(first_line)))
    return None


def rebase_mutation(mutation: Mutation) -> Mutation | None:
    """Return `mutation` for the original fragment, or None if it overlaps an earlier edit.

    Only the replacements are mapped, so the result is good for running and not for feedback.
    """
    fragment = mutation.fragment
    if not fragment.applied_mutations:
        return mutation
    changes = _list_changes(fragment)
    replacements = []
    for start, end, text in mutation.replacements:
        if any(start < change.new_end and change.new_start < end for change in changes):
            return None
        old_end = _map_end(end, changes)
        replacements.append((min(_map_start(start, changes), old_end), old_end, text))
    parent = fragment.applied_mutations[0].fragment
    return rebase_mutation(replace(mutation, fragment=parent, replacements=tuple(replacements)))


@lru_cache(maxsize=8)  # Each of a fragment's candidates needs them.
def _list_changes(fragment: SourceFragment) -> list[_Change]:
    """Return the changes that gave `fragment`, in the order of the text."""
    replacements = [
        replacement
        for mutation in fragment.applied_mutations
        for replacement in mutation.replacements
    ]
    changes = []
    shift = 0
    for start, end, text in sorted(replacements, key=lambda replacement: replacement[:2]):
        new_length = len(text.encode())
        changes.append(_Change(start, end, start + shift, start + shift + new_length))
        shift += new_length - (end - start)
    return changes


def _map_start(offset: int, changes: list[_Change]) -> int:
    """Return the old offset of a range's start. One in new text maps to what that replaced."""
    for change in reversed(changes):
        if offset >= change.new_end:
            return offset - change.new_end + change.old_end
        if offset >= change.new_start:
            return change.old_start
    return offset


def _map_end(offset: int, changes: list[_Change]) -> int:
    """Return the old offset of a range's end. One in new text maps to what that replaced."""
    for change in reversed(changes):
        if offset > change.new_start:
            return max(offset - change.new_end, 0) + change.old_end
    return offset
