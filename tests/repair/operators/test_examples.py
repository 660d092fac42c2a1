"""What each repair operator does, and what it says about the fault."""

import importlib
import pkgutil

import pytest

from grader.repair.registry import load_operators
from tests.repair.operators import examples
from tests.repair.operators.helpers import apply_operator, build_call, build_function_source

EXAMPLES = [
    row
    for module in pkgutil.iter_modules(examples.__path__)
    for row in importlib.import_module(f"{examples.__name__}.{module.name}").EXAMPLES
]


@pytest.mark.parametrize("row", EXAMPLES, ids=lambda row: row[0])
def test_operator_produces_expected_source_and_finding(row):
    operator_name, source, expected, finding, *call = row
    results = apply_operator(operator_name, source, *call)
    assert (build_function_source(expected), finding) in results


def test_every_operator_has_an_example():
    assert {operator_name for operator_name, *_ in EXAMPLES} == set(load_operators())


def test_name_quoted_by_a_key_error_is_not_reported_as_undefined():
    mutations = apply_operator("replace_variable", "return a[b]", build_call(error=KeyError("b")))
    assert mutations
    assert not any("defined" in finding or "assigned" in finding for _, finding in mutations)
