"""The result of the repair search, and its conversion from a variant."""

import difflib
from collections.abc import Iterator
from typing import NamedTuple

from grader.analysis.starter_code import NO_GIVEN_CODE, GivenCode
from grader.escaping import escape_control_characters
from grader.models.case_results import TestRun
from grader.models.submission import SourceSpan
from grader.repair.attempts import is_genuine_attempt
from grader.repair.findings import format_finding
from grader.repair.fragment import Mutation, SourceFragment
from grader.repair.provenance import find_original_range, get_original_fragment
from grader.repair.variant import Variant
from grader.sandbox.protocol import StatementPatch

_MAX_USUAL_COST = 1.7


class Fault(NamedTuple):
    """What one step of a patch corrects."""

    mistake_id: str
    finding: str  # A clause that quotes the learner's code.
    highlights: list[SourceSpan]
    # Whether the edit is a usual one. An unusual edit may only make up for a mistake elsewhere.
    is_usual: bool = True


class Patch(NamedTuple):
    """The faults of a function, and the edits that repair them if they were verified."""

    faults: list[Fault]  # In the order of the code.
    # None for a partial patch, which improves the results but does not pass every check.
    edit_count: int | None = None
    is_genuine_attempt: bool = False  # It corrects the learner's code, and does not replace it.
    diff_text: str = ""  # The last hint. It is never part of a result or a handout's hints.
    statement_patches: tuple[StatementPatch, ...] = ()
    has_row_loop: bool = False  # The patched code still fails the check of vectorization.

    @property
    def is_verified(self) -> bool:
        return self.edit_count is not None

    @property
    def highlights(self) -> list[SourceSpan]:
        return [span for fault in self.faults for span in fault.highlights]


def build_patch(
    variant: Variant, test_run: TestRun, given_code: GivenCode = NO_GIVEN_CODE
) -> Patch:
    """Return the Patch for `variant`, which passes the checks that failed in `test_run`."""
    original_fragments = list(map(get_original_fragment, variant.fragments))
    diff_lines = ["With this change, every check passes:"]
    for original, patched in zip(original_fragments, variant.fragments, strict=True):
        diff_lines += _format_diff(original, patched)
    return Patch(
        faults=_list_faults(variant),
        edit_count=variant.edit_count,
        is_genuine_attempt=is_genuine_attempt(
            original_fragments, variant.fragments, test_run, given_code
        ),
        diff_text="\n".join(map(escape_control_characters, diff_lines)),
        statement_patches=tuple(variant.build_statement_patches()),
    )


def build_partial_patch(variant: Variant) -> Patch:
    """Return an unverified Patch, which only locates the edits of a `variant` that still fails."""
    return Patch(_list_faults(variant))


def _list_faults(variant: Variant) -> list[Fault]:
    faults = [
        Fault(
            mistake_id=step[0].mistake_id,
            finding=format_finding(step[0].finding, step[0].fragment),
            highlights=list(map(_get_highlight, step)),
            is_usual=step[0].cost <= _MAX_USUAL_COST,
        )
        for step in variant.steps
    ]
    return sorted(faults, key=lambda fault: _get_position(fault.highlights[0]))


def _get_position(span: SourceSpan) -> tuple[int, ...]:
    return span.source_index, span.cell_index, span.first_line, span.start_column


def _get_highlight(mutation: Mutation) -> SourceSpan:
    byte_range = find_original_range(mutation.fragment, mutation.highlight)
    assert byte_range  # The search does not edit the text that an earlier edit wrote.
    return get_original_fragment(mutation.fragment).get_source_span(byte_range)


def _format_diff(original: SourceFragment, patched: SourceFragment) -> Iterator[str]:
    """Yield each line that `patched` removes, with its line number, and each that it adds."""
    old_lines = original.source_bytes.decode().split("\n")
    new_lines = patched.source_bytes.decode().split("\n")
    first_line = original.source_span.first_line
    opcodes = difflib.SequenceMatcher(None, old_lines, new_lines).get_opcodes()
    for tag, old_start, old_end, new_start, new_end in opcodes:
        if tag == "equal":
            continue
        for index in range(old_start, old_end):
            yield f"  - {first_line + index:>3} | {original.indent}{old_lines[index]}"
        suffix = f"  (after line {first_line + old_start - 1})" if tag == "insert" else ""
        for line in new_lines[new_start:new_end]:
            if line.strip() != "pass":  # A deleted statement is replaced by `pass`.
                yield f"  +     | {original.indent}{line}{suffix}"
