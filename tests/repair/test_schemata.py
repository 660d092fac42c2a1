"""Merging variants into one function must not change what any of them does."""

import pytest

from grader.repair.fragment import Mutation
from grader.repair.schemata import build_merged_patches, is_merged
from grader.repair.variant import Variant
from tests.repair.operators.helpers import build_fragment

SOURCE = """\
def f(a: int, b):
    seen = []
    while a < b:
        a += 2
        seen.append(a)
    return a, seen"""


def build_variants(*edits):
    """Return a variant of SOURCE for each (old text, new text) of `edits`."""
    fragment = build_fragment(SOURCE)
    root = Variant([fragment])
    variants = []
    for old, new in edits:
        byte_range = SOURCE.index(old), SOURCE.index(old) + len(old)
        mutation = Mutation(1, "", fragment, byte_range, ((*byte_range, new),))
        variants.append(root.extend((mutation,)))
    return variants


def call_patched_function(patches):
    namespace = {}
    for _, text in patches:
        exec(text, namespace)
    return namespace["f"](0, 4)


def test_merged_variants_share_one_text_and_keep_their_results():
    variants = build_variants(("<", "<="), ("2", "3"), ("2", "1"), ("a, seen", "*seen, b"))
    merged_patches = build_merged_patches(variants)
    assert len({patches[-1] for patches in merged_patches}) == 1
    results = list(map(call_patched_function, merged_patches))
    assert results == [(6, [2, 4, 6]), (6, [3, 6]), (4, [1, 2, 3, 4]), (2, 4, 4)]


@pytest.mark.parametrize(
    "edit",
    [("+=", "-="), ("seen.append(a)", "pass"), ("a, seen", ""), ("[]", "[]\n    b = 0")],
)
def test_edit_of_more_than_an_expression_is_not_merged(edit):
    variants = build_variants(edit, ("2", "3"), ("2", "1"))
    merged_patches = build_merged_patches(variants)
    assert list(map(is_merged, merged_patches)) == [False, True, True]
    assert merged_patches[0] == variants[0].build_statement_patches()
