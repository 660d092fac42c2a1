"""Recovering modules from `%%writefile` cells."""

from grader.models.submission import SourceFile
from grader.submission.writefile import extract_written_modules


def build_notebook(cells, execution_counts=()):
    return SourceFile("hw.ipynb", cells, is_notebook=True, execution_counts=list(execution_counts))


def test_append_option_extends_the_module():
    notebook = build_notebook(["%%writefile ./helper.py\nA = 1", "%%file -a helper.py\nB = 2"])
    expected_module = SourceFile("helper.py", ["\nA = 1\nB = 2"], is_library=True)
    assert extract_written_modules([notebook]) == [expected_module]


def test_cell_executed_last_defines_the_module():
    cells = ["%%writefile helper.py\nA = 1", "%%writefile helper.py\nA = 2"]
    (module,) = extract_written_modules([build_notebook(cells, execution_counts=[7, 3])])
    assert module.cells == ["\nA = 1"]


def test_submitted_module_takes_precedence():
    notebook = build_notebook(["%%writefile helper.py\nA = 1"])
    assert extract_written_modules([notebook, SourceFile("work/helper.py", ["A = 2"])]) == []
