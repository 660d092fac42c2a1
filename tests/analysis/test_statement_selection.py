"""Which files are parsed, and which of their top-level statements run."""

import pytest

from grader.analysis import statement_selection
from grader.analysis.program import Program, order_cells
from grader.models.submission import SourceFile

FUNCTION = "def loss(x): return x * CONFIG['rate']"


def build_program(*sources, begin_step=lambda span: True):
    return Program(list(sources), ["loss"], has_magics=False, begin_step=begin_step)


def select_lines(lines, select_statements, *args):
    """Return those of the script's `lines` that run."""
    program = build_program(SourceFile("hw.py", ["\n".join(lines)]))
    statements = program.prepare_statements(0, select_statements(program, *args))
    return [lines[statement.span.first_line - 1] for statement in statements]


@pytest.mark.parametrize(
    ("extra_lines", "expected"),
    [
        (["train()"], []),
        (["CONFIG.update(rate=2)"], ["CONFIG.update(rate=2)"]),
        (["alias = CONFIG", "alias.clear()", "train()"], ["alias = CONFIG", "alias.clear()"]),
        (["np.seterr(all='raise')", "train()"], ["np.seterr(all='raise')"]),
        (["globals()", "train()"], ["globals()", "train()"]),
        (["from os import *", "train()"], ["from os import *", "train()"]),
        (["from ex01 import *", "train()"], ["from ex01 import *"]),
    ],
    ids=["unrelated", "mutation", "alias", "setting", "reflection", "star", "exercise-star"],
)
def test_relevant_scope_skips_only_what_cannot_affect_a_function(extra_lines, expected):
    lines = ["CONFIG = {}", FUNCTION]
    selected = select_lines(
        lines + extra_lines, statement_selection.select_relevant, ["loss"], ["ex01"]
    )
    assert selected == lines + expected


@pytest.mark.parametrize(
    ("body", "is_selected"), [("np.random.rand()", True), ("np.sum(x)", False)]
)
def test_random_seed_is_relevant_only_to_a_function_that_uses_random(body, is_selected):
    lines = ["np.random.seed(1)", f"def loss(x): return {body}"]
    selected = select_lines(lines, statement_selection.select_relevant, ["loss"], [])
    assert (lines[0] in selected) == is_selected


def test_referenced_scope_follows_names_but_not_mutations():
    lines = ["CONFIG = dict()", FUNCTION, "__all__ = ['loss']", "CONFIG.update(rate=2)"]
    assert select_lines(lines, statement_selection.select_referenced, ["loss"]) == lines[:3]


def test_definitions_scope_skips_calls():
    lines = [FUNCTION, "class Model: pass", "sizes = [1]", "CONFIG = dict()", "train()"]
    assert select_lines(lines, statement_selection.select_definitions) == lines[:3]


def test_all_scope_skips_nothing():
    lines = [FUNCTION, "train()"]
    assert select_lines(lines, statement_selection.select_all) == lines


def test_file_is_parsed_only_if_a_root_may_import_it():
    program = build_program(
        SourceFile("scratch.py", ["train()"]),
        SourceFile("hw.py", [f"from config import CONFIG\n{FUNCTION}"]),
        SourceFile("config.py", ["CONFIG = {}"]),
    )
    assert program.root_indices == [1]
    assert list(program.statements_by_source) == [1, 2]


def test_unpredicted_import_runs_the_whole_file():
    program = build_program(SourceFile("hw.py", [FUNCTION]), SourceFile("other.py", ["train()"]))
    assert len(program.prepare_statements(1, set())) == 1


def test_cell_is_skipped_if_begin_step_returns_false():
    notebook = SourceFile("hw.ipynb", ["slow = 1", FUNCTION], is_notebook=True)
    program = build_program(notebook, begin_step=lambda span: span.cell_index != 0)
    assert [statement.bound_names for statement in program.list_statements()] == [["loss"]]


def test_detached_cell_runs_first_and_only_if_it_defines_a_graded_function():
    notebook = SourceFile("hw.ipynb", ["a = 1", "%%timeit\na = 2", f"%%timeit\n{FUNCTION}"])
    assert order_cells(notebook, ["loss"]) == [2, 0]
