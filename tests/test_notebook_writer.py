"""The notebooks that are written without nbformat."""

import json

import nbformat

from grader.notebook_writer import NotebookCell, format_notebook

CELLS = [
    NotebookCell("markdown", "# θ\n\nText"),
    NotebookCell("code", ""),
    NotebookCell("code", "x = 1\nx"),
]


def test_notebook_matches_the_nbformat_schema():
    assert list(nbformat.validator.iter_validate(json.loads(format_notebook(CELLS)))) == []


def test_non_empty_cells_round_trip_with_consecutive_ids():
    notebook = nbformat.reads(format_notebook(CELLS), as_version=4)
    assert [(cell.id, cell.cell_type, cell.source) for cell in notebook.cells] == [
        ("cell-0", "markdown", "# θ\n\nText"),
        ("cell-1", "code", "x = 1\nx"),
    ]


def test_non_ascii_text_is_not_escaped():
    assert "θ" in format_notebook(CELLS)
