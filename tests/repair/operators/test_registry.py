"""The registration, discovery and ordering of repair operators."""

import ast
import sys

import pytest

from grader.diagnosis.messages import load_catalog
from grader.repair import operators, registry
from grader.repair.edits import replace_node
from grader.repair.registry import COST_PER_EDIT, load_operators
from tests.repair.operators.helpers import build_context, build_fragment


@pytest.fixture
def temporary_registry(monkeypatch):
    """Discard the operators that the test registers."""
    monkeypatch.setattr(registry, "_operators_by_name", dict(load_operators()))
    load_operators.cache_clear()
    yield
    load_operators.cache_clear()


def test_every_mistake_id_is_in_the_message_catalog():
    catalog = load_catalog()
    assert {operator.mistake_id for operator in load_operators().values()} - set(catalog) == set()


def test_every_operator_docstring_has_an_example():
    for name, operator in load_operators().items():
        assert " -> " in operator.function.__doc__, name


def test_documented_example_is_discovered(temporary_registry, tmp_path, monkeypatch):
    example_lines = [line[4:] for line in operators.__doc__.split("\n") if line.startswith("    ")]
    (tmp_path / "example.py").write_text("\n".join(example_lines), "utf-8")
    monkeypatch.setattr(operators, "__path__", [*operators.__path__, str(tmp_path)])

    operator = load_operators()["sort_result"]
    del sys.modules["grader.repair.operators.example"]

    fragment = build_fragment("def f(a): return a")
    [mutation] = operator.generate_mutations(fragment, build_context(fragment))
    assert fragment.apply_replacements(mutation.replacements) == "def f(a): return sorted(a)\n"


def test_duplicate_operator_name_is_rejected():
    decorator = registry.register_operator(ast.BinOp, mistake_id="wrong-order", cost=1)
    with pytest.raises(ValueError, match="swap_operands"):
        decorator(load_operators()["swap_operands"].function)


def test_edit_without_any_cost_is_rejected(temporary_registry):
    @registry.register_operator(ast.Name, mistake_id="wrong-variable", cost=COST_PER_EDIT)
    def omit_cost(node, fragment, context):
        yield replace_node(fragment, node, "0")

    fragment = build_fragment("a")
    with pytest.raises(ValueError, match="omit_cost"):
        list(load_operators()["omit_cost"].generate_mutations(fragment, build_context(fragment)))


def test_operators_are_in_order_of_name():
    assert list(load_operators()) == sorted(load_operators())
