"""Extracting fragments, and the cost and order of candidates."""

import numpy as np
import pytest

from grader.models.call_result import CallError, CallProfile, Definition, ErrorKind
from grader.models.submission import SourceSpan
from grader.repair import candidates
from grader.repair.candidates import FailedCall, generate_candidates
from grader.repair.extraction import (
    MAX_FRAGMENT_NODES,
    extract_fragments,
    is_too_long_to_search,
    is_trivial,
)
from grader.repair.registry import load_operators
from grader.repair.variant import count_edits
from tests.builders import build_case, build_check, build_function
from tests.helpers import build_submission
from tests.repair.operators.helpers import build_fragment

TWO_NEGATIONS = "def f(a):\n    b = -a\n    return -b"


def build_span(first_line, last_line):
    return SourceSpan(0, 0, first_line, last_line)


def build_error(line):
    return CallError(ErrorKind.EXCEPTION, frames=[build_span(line, line)], exception_type="OSError")


def list_candidates(source, argument=None, likely_mistake_ids=(), **profile_fields):
    """Return the candidates for a call of `f` that should give a list."""
    case = build_case(np.ones(2) if argument is None else argument, expected=[1, 2])
    call = FailedCall(
        function=build_function([build_check([case])], parameters=["a"]),
        case=case,
        profile=CallProfile(**profile_fields),
        likely_mistake_ids=frozenset(likely_mistake_ids),
    )
    return generate_candidates([build_fragment(source)], related_names=[], call=call)


def apply_candidate(candidate):
    replacements = [replacement for mutation in candidate for replacement in mutation.replacements]
    return candidate[0].fragment.apply_replacements(replacements).removesuffix("\n")


def find_candidate(all_candidates, patched_source):
    [candidate] = [each for each in all_candidates if apply_candidate(each) == patched_source]
    return candidate


def test_function_is_extracted_before_its_helpers():
    submission = build_submission(hw="SCALE = 2\ndef f(a): return SCALE * a")
    definition = Definition(build_span(2, 2), helper_spans=[build_span(1, 1)])
    fragments = extract_fragments(definition, submission)
    assert [fragment.source_span.first_line for fragment in fragments] == [2, 1]


def test_dedented_line_is_extracted_with_its_function():
    submission = build_submission(hw="def f(a):\n    b = a\nreturn b")
    definition = Definition(build_span(1, 2), dedent_error=build_error(3))
    [fragment] = extract_fragments(definition, submission)
    assert fragment.lines[-1] == b"return b"


def test_function_with_too_many_nodes_is_not_searched():
    submission = build_submission(hw=f"def f(a): return [{'a, ' * MAX_FRAGMENT_NODES}]")
    definition = Definition(build_span(1, 1))
    assert is_too_long_to_search(definition, submission)
    assert extract_fragments(definition, submission) == []


@pytest.mark.parametrize(
    ("body", "expected"),
    [("return 1", True), ("return a", True), ("return a + 1", False), ("return (", False)],
)
def test_function_is_trivial_if_it_computes_nothing(body, expected):
    assert is_trivial(build_fragment(f"def f(a): {body}")) is expected


def test_single_mutations_are_in_order_of_cost():
    costs = [
        candidate[0].cost for candidate in list_candidates(TWO_NEGATIONS) if len(candidate) == 1
    ]
    assert costs == sorted(costs)


def test_equal_costs_of_one_operator_are_in_node_order():
    assert [apply_candidate(candidate) for candidate in list_candidates(TWO_NEGATIONS)[:2]] == [
        "def f(a):\n    b = a\n    return -b",
        "def f(a):\n    b = -a\n    return b",
    ]


def test_mutation_on_the_error_line_comes_first():
    first_candidate = list_candidates(TWO_NEGATIONS, raising_lines=[("f", 2)])[0]
    assert apply_candidate(first_candidate) == "def f(a):\n    b = -a\n    return b"


def test_likely_mistake_lowers_the_cost():
    patched_source = "def f(a):\n    b = a\n    return -b"
    [default] = find_candidate(list_candidates(TWO_NEGATIONS), patched_source)
    likely_candidates = list_candidates(TWO_NEGATIONS, likely_mistake_ids=["wrong-sign"])
    [likely] = find_candidate(likely_candidates, patched_source)
    assert likely.cost < default.cost


def test_cheapest_of_equal_replacements_is_kept():
    # keep_row_axis and extend_index both make this change.
    all_candidates = list_candidates("def f(a): return a[0]")
    [mutation] = find_candidate(all_candidates, "def f(a): return a[0:0 + 1]")
    assert mutation.mistake_id == "row-is-flat"


def test_equivalent_mutations_are_combined():
    candidate = find_candidate(list_candidates(TWO_NEGATIONS), "def f(a):\n    b = a\n    return b")
    assert len(candidate) == 2
    assert count_edits(candidate) == 2


def test_statement_that_the_call_never_reached_is_not_edited():
    source = "def f(a):\n    if a:\n        return -1\n    return -a"
    all_candidates = list_candidates(source, executed_lines=[("f", 1), ("f", 3)])
    patched_sources = list(map(apply_candidate, all_candidates))
    assert source.replace("-a", "a") in patched_sources
    assert source.replace("-1", "1") not in patched_sources


@pytest.mark.parametrize(("argument", "expected"), [(np.ones(2), True), ([1, 2], False)])
def test_numpy_is_proposed_only_in_an_exercise_with_arrays(argument, expected):
    patched_sources = map(apply_candidate, list_candidates("def f(a): return a + a", argument))
    assert any("np." in source for source in patched_sources) is expected


@pytest.mark.parametrize(("condition", "expected"), [("a[0] > a[1]", False), ("len(a) > 1", True)])
def test_sorting_is_not_proposed_around_code_that_sorts_by_hand(condition, expected):
    source = f"def f(a):\n    if {condition}:\n        a = a[::-1]\n    return a"
    patched_sources = map(apply_candidate, list_candidates(source, [2, 1]))
    assert any("sorted" in source for source in patched_sources) is expected


def test_syntax_error_gives_only_syntax_repairs():
    all_candidates = list_candidates("def f(a)\n    return a")
    assert {candidate[0].mistake_id for candidate in all_candidates} == {"syntax-error"}


def test_exception_in_one_operator_does_not_affect_the_others(monkeypatch):
    def raise_error(node, fragment, context):
        raise IndexError

    operator = load_operators()["remove_unary_operator"]
    operators = {"first": operator._replace(function=raise_error), "second": operator}
    monkeypatch.setattr(candidates, "load_operators", lambda: operators)
    patched_sources = [apply_candidate(each) for each in list_candidates("def f(a): return -a")]
    assert patched_sources == ["def f(a): return a"]
