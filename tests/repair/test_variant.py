"""Applying edits one after another, and mapping their ranges back to the learner's text."""

from copy import replace

import pytest

from grader.repair.findings import format_finding
from grader.repair.fragment import Finding, Mutation
from grader.repair.provenance import find_original_range, rebase_mutation
from grader.repair.variant import Variant
from tests.repair.operators.helpers import build_fragment

SOURCE = "def f(a):\n    b = a + 1\n    return b * 3"


def find_range(fragment, text):
    start = fragment.source_bytes.index(text.encode())
    return start, start + len(text.encode())


def build_mutation(variant, old_text, new_text, mistake_id="wrong-number"):
    [fragment] = variant.fragments
    byte_range = find_range(fragment, old_text)
    return Mutation(1, mistake_id, fragment, byte_range, ((*byte_range, new_text),))


def apply_edits(*text_pairs):
    variant = Variant([build_fragment(SOURCE)])
    for old_text, new_text in text_pairs:
        variant = variant.extend((build_mutation(variant, old_text, new_text),))
    return variant


def test_each_step_edits_the_result_of_the_previous_one():
    variant = apply_edits(("1", "1000"), ("3", "4"))
    [(_, text)] = variant.build_statement_patches()
    assert text == "def f(a):\n    b = a + 1000\n    return b * 4\n"
    assert variant.edit_count == 2


@pytest.mark.parametrize(
    ("edits", "new_text", "original_text"),
    [
        ([("1", "1000")], "b * 3", "b * 3"),
        ([("1", "θ₀")], "a + θ₀", "a + 1"),
        ([("a + 1", "a"), ("3", "30")], "return b * 30", "return b * 3"),
        ([("b * 3", "(3 - 9) * b")], "3", "3"),
    ],
)
def test_range_maps_to_the_text_that_it_stems_from(edits, new_text, original_text):
    [fragment] = apply_edits(*edits).fragments
    original_range = find_original_range(fragment, find_range(fragment, new_text))
    assert original_range == find_range(build_fragment(SOURCE), original_text)


def test_finding_quotes_the_code_without_earlier_edits():
    [fragment] = apply_edits(("1", "1000")).fragments
    finding = Finding("{} is wrong", (find_range(fragment, "a + 1000"),))
    assert format_finding(finding, fragment) == "`a + 1` is wrong"


def test_text_that_an_earlier_edit_wrote_cannot_be_edited():
    variant = apply_edits(("1", "77"))
    assert not variant.can_extend((build_mutation(variant, "77", "78"),))
    assert variant.can_extend((build_mutation(variant, "3", "4"),))


def test_fourth_edit_is_refused():
    variant = apply_edits(("1", "2"), ("3", "4"), ("+", "-"))
    assert not variant.can_extend((build_mutation(variant, "*", "/"),))


def test_later_edit_is_rebased_unless_it_overlaps_an_earlier_one():
    variant = apply_edits(("1", "1000"))
    rebased = rebase_mutation(build_mutation(variant, "3", "4"))
    assert rebased.fragment.apply_replacements(rebased.replacements) == f"{SOURCE[:-1]}4\n"
    assert rebase_mutation(build_mutation(variant, "a + 1000", "a")) is None


def test_finding_cannot_quote_a_name_that_an_earlier_edit_wrote():
    variant = apply_edits(("1", "sum(a)"))
    mutation = build_mutation(variant, "3", "4")
    assert variant.can_extend((replace(mutation, finding=Finding("{}", ("b",))),))
    assert not variant.can_extend((replace(mutation, finding=Finding("{}", ("sum",))),))
