"""The deletions that are tried in place of a passing mutation."""

from grader.repair.fragment import Mutation
from grader.repair.simplifications import find_enclosing_deletions
from tests.repair.operators.helpers import build_fragment


def build_mutation(fragment, old_text, mistake_id="wrong-number"):
    start = fragment.source_bytes.index(old_text.encode())
    byte_range = (start, start + len(old_text))
    return Mutation(1, mistake_id, fragment, byte_range, ((*byte_range, "0"),))


def list_simplified_sources(source, old_text):
    fragment = build_fragment(source)
    deletions = find_enclosing_deletions(build_mutation(fragment, old_text), [])
    return [fragment.apply_replacements(deletion.replacements) for deletion in deletions]


def test_only_deletions_that_contain_the_mutation_are_returned():
    fragment = build_fragment("a = 1\nb = 2")
    mutation = build_mutation(fragment, "2")
    enclosing_deletion = build_mutation(fragment, "b = 2", "extra-line")
    other_deletion = build_mutation(fragment, "a = 1", "extra-line")
    all_mutations = [mutation, other_deletion, enclosing_deletion]
    assert list(find_enclosing_deletions(mutation, all_mutations)) == [enclosing_deletion]


def test_deletion_is_not_simplified():
    fragment = build_fragment("b = a + 2")
    mutation = build_mutation(fragment, "2", "extra-part")
    enclosing_deletion = build_mutation(fragment, "b = a + 2", "extra-line")
    assert list(find_enclosing_deletions(mutation, [enclosing_deletion])) == []


def test_mutated_if_condition_gives_each_branch():
    assert list_simplified_sources("if a == 2:\n    b = 1", "2") == ["pass\n", "b = 1\n"]


def test_mutated_elif_condition_gives_else_branches():
    assert list_simplified_sources("if a:\n    b\nelif a == 2:\n    c", "2") == [
        "if a:\n    b\nelse:\n    pass\n",
        "if a:\n    b\nelse:\n    c\n",
    ]


def test_mutated_conditional_expression_gives_each_alternative():
    assert list_simplified_sources("b if a == 2 else c", "2") == ["c\n", "b\n"]


def test_mutated_named_constant_gives_the_branches_that_it_guards():
    assert list_simplified_sources("limit = 2\nif a == limit:\n    b", "2") == [
        "limit = 2\npass\n",
        "limit = 2\nb\n",
    ]
