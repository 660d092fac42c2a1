"""Normalizing what editors and nbconvert leave in source code."""

from grader.models.submission import SourceFile, Submission
from grader.submission.normalize import normalize_submission


def normalize_source(source):
    return normalize_submission(Submission([source])).sources[0]


def normalize_script(text):
    return normalize_source(SourceFile("hw.py", [text]))


def test_nul_is_replaced():
    assert normalize_script("# \0").cells == ["# \ufffd"]


def test_exported_line_magic_becomes_its_statement():
    assert normalize_script("get_ipython().run_line_magic('time', 'x = 1')").cells == ["x = 1"]


def test_exported_cell_magic_becomes_a_cell_and_line_numbers_are_kept():
    source = normalize_script("a = 1\nget_ipython().run_cell_magic('time', '', 'b = 2')\nc = 3")
    assert source.cells == ["a = 1\n", "%%time \nb = 2", "\n\nc = 3"]
    assert source.cell_names == {1: "the cell at hw.py:2"}


def test_exported_magic_with_an_invalid_literal_is_unchanged():
    text = r"get_ipython().run_cell_magic('time', '', '\x')"
    assert normalize_script(text).cells == [text]


def test_exported_writefile_cell_becomes_a_module():
    script = SourceFile("hw.py", ["get_ipython().run_cell_magic('writefile', 'a.py', 'A = 1')"])
    sources = normalize_submission(Submission([script])).sources
    assert [source.path for source in sources] == ["hw.py", "a.py"]


def test_timeit_cell_never_counts_as_executed_last():
    cells = ["x = 1", "%%timeit\nx = 2"]
    notebook = SourceFile("hw.ipynb", cells, is_notebook=True, execution_counts=[1, 2])
    assert normalize_source(notebook).execution_counts == [1, -1]
