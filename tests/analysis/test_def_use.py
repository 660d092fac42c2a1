"""The names that statements bind and reference, and the dependencies between statements."""

import ast

import pytest

from grader.analysis import def_use


def parse_statement(source):
    return ast.parse(source).body[0]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("first, *rest = values", {"first", "rest"}),
        ("def loss(theta):\n    error = theta", {"loss"}),
        ("class Model:\n    rate = 1", {"Model"}),
        ("import os.path, numpy as np", {"os", "np"}),
        ("from math import *", {"*"}),
        ("del rate", {"rate"}),
        ("table[key] = 1", {"table"}),
        ("config.rate = 1", {"rate"}),
        ("squares = [x * x for x in values]", {"squares"}),
        ("match value:\n    case [first, *rest]: pass", {"first", "rest"}),
        ("if __name__ == '__main__':\n    skipped = 1\nelse:\n    bound = 2", {"bound"}),
        ("table.update(a=1)", set()),
    ],
)
def test_bound_names_are_those_assigned_or_deleted(source, expected):
    assert set(def_use.find_bound_names(parse_statement(source))) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("rate = base * 2", {"rate"}),
        ("config.rate = base", {"config"}),
        ("table.update(a=1)", {"table"}),
        ("def loss(theta):\n    return theta", {"loss"}),
    ],
)
def test_modified_names_include_values_that_may_be_mutated(source, expected):
    assert def_use.find_modified_names(parse_statement(source)) == expected


def test_referenced_names_include_defaults_and_attributes_but_not_annotations():
    function = parse_statement("@cache\ndef f(x: Vector = A, *, y=B) -> Matrix: return np.sum(x)")
    assert def_use.find_referenced_names(function) == {"cache", "A", "B", "np", "sum", "x"}


def test_free_names_exclude_parameters_locals_and_attributes():
    function = parse_statement("def f(x):\n    total = np.sum(x)\n    return total * RATE")
    assert def_use.find_free_names(function) == {"np", "RATE"}


@pytest.mark.parametrize(("excluded_names", "expected"), [([], [1, 2, 3]), (["c"], [1, 2])])
def test_closure_handles_cycles_and_stops_at_excluded_names(excluded_names, expected):
    writers_by_name = {"a": [1], "b": [2], "c": [3]}
    referenced_names = {1: {"b"}, 2: {"a", "c"}, 3: {"undefined"}}
    closure = def_use.compute_dependency_closure(
        [1], writers_by_name, referenced_names.get, excluded_names=excluded_names
    )
    assert closure == expected


def test_scanning_reads_the_unindented_lines_of_invalid_code():
    text = "import numpy as np\nrate = (\ndef loss(:\n    error = 1\nclass Model"
    assert def_use.scan_function_names(text) == ["loss", "Model"]
    assert def_use.scan_bound_names(text) == ["rate", "loss", "Model"]
    assert def_use.scan_imported_names(text) == ["np"]


def test_scanning_does_not_take_a_comparison_for_an_assignment():
    assert def_use.scan_bound_names("rate == 1") == []


def test_identifiers_include_words_in_strings_and_comments():
    assert def_use.scan_identifiers("x1 = 'loss' + 2  # rate") == {"x1", "loss", "rate"}
