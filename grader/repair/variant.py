"""The learner's code with the edits of some steps of the search applied."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grader.repair.findings import list_subject_ranges
from grader.repair.fragment import Candidate, Mutation, SourceFragment
from grader.repair.provenance import find_original_range, get_original_fragment
from grader.sandbox.protocol import StatementPatch

MAX_EDIT_COUNT = 3
_DISPLACEMENT_IDS = ("misplaced-line", "extra-line")


@dataclass(frozen=True, eq=False)
class Variant:
    """`base_fragments` with `mutations` applied. It is parsed only if `fragments` is read."""

    base_fragments: Sequence[SourceFragment]  # The function, and then its helpers.
    mutations: Candidate = ()
    # Every step from the learner's code to this variant, those behind `base_fragments` included.
    steps: tuple[Candidate, ...] = ()

    def extend(self, candidate: Candidate) -> "Variant":
        """Return this variant with one more step, whose mutations are of `fragments`."""
        return Variant(self.fragments, candidate, (*self.steps, candidate))

    def can_extend(self, candidate: Candidate) -> bool:
        """Return whether `candidate` fits the edit limit, and is about the learner's own code.

        It is not if it changes text that an earlier edit wrote, or if it moves or replaces a
        statement that an earlier edit moved or deleted.
        """
        if self.edit_count + count_edits(candidate) > MAX_EDIT_COUNT:
            return False
        if self.steps and _get_statement_name(candidate[0]) in self._displaced_names:
            return False
        return not self.steps or all(map(_is_about_original_text, candidate))

    @cached_property
    def fragments(self) -> list[SourceFragment]:
        fragments = []
        for fragment in self.base_fragments:
            if mutations := self._get_mutations(fragment):
                replacements = [each for mutation in mutations for each in mutation.replacements]
                text = fragment.apply_replacements(replacements).removesuffix("\n")
                fragment = SourceFragment(fragment.source_span, text, mutations)
            fragments.append(fragment)
        return fragments

    @cached_property
    def edit_count(self) -> int:
        return sum(map(count_edits, self.steps))

    def build_statement_patches(self) -> list[StatementPatch]:
        """Return the source of the function, and that of each helper that has been edited."""
        patches = []
        for index, fragment in enumerate(self.base_fragments):
            mutations = self._get_mutations(fragment)
            if mutations or fragment.applied_mutations or (index == 0 and not self.steps):
                replacements = [each for mutation in mutations for each in mutation.replacements]
                text = fragment.apply_replacements(replacements + fragment.inert_removals)
                patches.append((fragment.source_span, text))
        return patches

    @cached_property
    def _displaced_names(self) -> set[str]:
        """The first word of each statement that a step has moved or deleted."""
        displacements = [step[0] for step in self.steps if step[0].mistake_id in _DISPLACEMENT_IDS]
        return set(map(_get_statement_name, displacements)) - {"", "return", "if"}

    def _get_mutations(self, fragment: SourceFragment) -> list[Mutation]:
        return [mutation for mutation in self.mutations if mutation.fragment is fragment]


def count_edits(candidate: Candidate) -> int:
    """Return the number of lines that `candidate` highlights. Repeats on a line are one edit."""
    if len(candidate) == 1:
        return 1
    return len({(mutation.fragment, mutation.get_line_index()) for mutation in candidate})


def _is_about_original_text(mutation: Mutation) -> bool:
    fragment = mutation.fragment
    ranges = [mutation.highlight, *list_subject_ranges(mutation.finding, fragment)]
    new_words = _find_new_words(fragment)
    quotes_new_name = any(subject in new_words for subject in mutation.finding.subjects)
    return not quotes_new_name and all(find_original_range(fragment, each) for each in ranges)


@lru_cache(maxsize=8)
def _find_new_words(fragment: SourceFragment) -> set[str]:
    """Return the words of `fragment` that only its edits have."""
    words, original_words = (
        set(re.findall(r"\w+", each.source_bytes.decode()))
        for each in (fragment, get_original_fragment(fragment))
    )
    return words - original_words


def _get_statement_name(mutation: Mutation) -> str:
    """Return the first word of the statement that `mutation` inserts, moves or deletes, or ""."""
    code = ""
    if mutation.mistake_id == "missing-line":
        code = mutation.replacements[0][2]
    elif mutation.mistake_id in _DISPLACEMENT_IDS:
        code = mutation.fragment.source_bytes[slice(*mutation.highlight)].decode()
    return next(iter(re.findall(r"\w+", code)), "")
