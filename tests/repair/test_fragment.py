"""Parsing a fragment, locating its nodes, and applying replacements to its text."""

import ast

import pytest

from grader.models.submission import SourceSpan
from grader.repair.fragment import Mutation, get_receiver
from tests.repair.operators.helpers import build_fragment


def build_mutation(fragment, start, end):
    return Mutation(1, "wrong-number", fragment, (start, end), ((start, end, "0"),))


def test_syntax_error_gives_no_tree_and_no_nodes():
    fragment = build_fragment("def f(:")
    assert fragment.tree is None
    assert fragment.nodes == []


def test_nodes_exclude_code_that_cannot_affect_the_result():
    fragment = build_fragment("def f(a: int):\n    print(b)\n    assert c\n    return a, f'{d}'")
    assert [node.id for node in fragment.find_nodes(ast.Name)] == ["a"]


def test_docstring_removal_keeps_the_line_numbers():
    fragment = build_fragment("def f():\n    '''Doc\nstring.'''")
    assert fragment.apply_replacements(fragment.inert_removals) == "def f():\n    (\n)\n"


def test_replacements_are_applied_in_order_of_offset():
    assert build_fragment("a + b").apply_replacements([(4, 5, "c"), (0, 0, "-")]) == "-a + c\n"


def test_source_span_counts_characters_and_lines_of_the_submission():
    fragment = build_fragment("def f(θ):\n    return θ + 25", first_line=10)
    [constant] = fragment.find_nodes(ast.Constant)
    span = fragment.get_source_span(fragment.get_byte_range(constant))
    assert span == SourceSpan(0, 0, first_line=11, last_line=11, start_column=15, end_column=17)


@pytest.mark.parametrize(
    ("source", "expected"),
    [("a * 2", True), ("-a", True), ("a.T", True), ("(a) * 2", False), ("[1][a]", False)],
)
def test_bare_operand_is_recognized(source, expected):
    fragment = build_fragment(source)
    [name] = fragment.find_nodes(ast.Name)
    assert fragment.is_bare_operand(name) is expected


@pytest.mark.parametrize(
    ("first_range", "second_range", "expected"),
    [
        ((0, 3), (2, 5), True),
        ((0, 3), (3, 5), False),
        ((3, 3), (3, 3), True),
        ((0, 0), (0, 3), False),
    ],
)
def test_mutations_overlap_if_they_share_text_or_an_insertion_offset(
    first_range, second_range, expected
):
    fragment = build_fragment("a + b")
    first = build_mutation(fragment, *first_range)
    assert first.overlaps_with(build_mutation(fragment, *second_range)) is expected


def test_mutations_of_different_fragments_do_not_overlap():
    first = build_mutation(build_fragment("a"), 0, 1)
    assert not first.overlaps_with(build_mutation(build_fragment("a"), 0, 1))


def test_method_call_has_a_receiver():
    [call] = build_fragment("a.T.dot(b)").find_nodes(ast.Call)
    assert ast.unparse(get_receiver(call)) == "a.T"


@pytest.mark.parametrize("source", ["f(a)", "np.linalg.inv(a)"])
def test_function_call_has_no_receiver(source):
    [call] = build_fragment(source).find_nodes(ast.Call)
    assert get_receiver(call) is None


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(é: int, b: (str) = '') -> list[int]: pass", "def f(é, b = '') : pass"),
        ("def f(a: tuple[\nint]) -> (int): pass", "def f(a: tuple[\nint]) -> (int): pass"),
        ("@check\ndef f(a: int): pass", "@check\ndef f(a: int): pass"),
    ],
)
def test_inert_removals_delete_only_annotations_that_have_no_effect(source, expected):
    fragment = build_fragment(source)
    assert fragment.apply_replacements(fragment.inert_removals) == f"{expected}\n"
