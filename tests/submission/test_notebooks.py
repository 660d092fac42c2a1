"""Reading the cells of a notebook."""

import json
import tracemalloc

import pytest

from grader.errors import UserError
from grader.submission import limits
from grader.submission.loader import load_submission
from grader.submission.notebooks import Cell, build_source, read_cells
from tests.helpers import build_notebook_json, write_zip


def encode_notebook(*cells):
    return json.dumps({"nbformat": 4, "cells": cells}).encode()


def test_cell_is_read_with_normalized_line_endings():
    cell = {"cell_type": "code", "source": ["a\r\n", "b"], "execution_count": 3, "id": "c1"}
    assert read_cells("hw.ipynb", encode_notebook(cell)) == [Cell("code", "a\nb", 3, "c1")]


def test_lone_surrogate_is_replaced():
    (cell,) = read_cells("hw.ipynb", build_notebook_json("# \ud800").encode())
    assert cell.text == "# ?"


@pytest.mark.parametrize("execution_count", [None, True, -1, 2**31, "3"])
def test_invalid_execution_count_is_zero(execution_count):
    notebook = encode_notebook({"cell_type": "code", "execution_count": execution_count})
    (cell,) = read_cells("hw.ipynb", notebook)
    assert cell.execution_count == 0


def test_oversized_markdown_is_dropped_and_code_is_kept():
    notebook = encode_notebook(
        {"cell_type": "markdown", "source": "A" * limits.MAX_CODE_BYTES},
        {"cell_type": "code", "source": "x = 1"},
    )
    assert [cell.text for cell in read_cells("hw.ipynb", notebook)] == ["", "x = 1"]


def test_format_3_is_converted():
    cell = {"cell_type": "code", "input": "x = 1", "prompt_number": 2, "outputs": []}
    notebook = json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [cell]}]})
    (converted_cell,) = read_cells("hw.ipynb", notebook.encode())
    assert converted_cell.text == "x = 1"
    assert converted_cell.execution_count == 2


@pytest.mark.parametrize(
    ("data", "expected_message"),
    [
        (
            b"",
            "hw.ipynb is not a notebook: it is empty, cut off or not JSON. "
            "Save or download it again.",
        ),
        (
            encode_notebook({"cell_type": "code", "source": [1]}),
            "hw.ipynb is a damaged notebook (a cell is not text). Save it again.",
        ),
    ],
    ids=["empty", "source is not text"],
)
def test_invalid_notebook_is_rejected_with_the_cause(data, expected_message):
    with pytest.raises(UserError) as raised:
        read_cells("hw.ipynb", data)
    assert str(raised.value) == expected_message


def test_non_code_cells_keep_their_indices():
    cells = [Cell("markdown", "Notes", 0, None), Cell("raw", "def f(): 1", 0, None)]
    source = build_source("hw.ipynb", [*cells, Cell("code", "x = 1", 4, None)])
    assert source.cells == ["", "", "x = 1"]
    assert source.execution_counts == [0, 0, 4]
    assert source.markdown_cells == ["Notes"]
    assert source.non_code_cells == {1: "def f(): 1"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"nbformat": 3, "metadata": {}, "worksheets": [{"cells": [{}] * 900_000}]}),
        json.dumps({"nbformat": 4, "cells": [{}] * 3_000_000}),
        json.dumps({"nbformat": 4, "cells": [{"cell_type": "code", "source": [""] * 4_000_000}]}),
    ],
    ids=["many format 3 cells", "many cells", "many lines"],
)
def test_notebook_with_millions_of_values_is_rejected_in_bounded_memory(content, tmp_path):
    path = write_zip(tmp_path / "work.zip", {"hw.ipynb": content})
    tracemalloc.start()
    submission = load_submission(path)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < 100e6
    assert "hw.ipynb" in submission.read_errors[0]
