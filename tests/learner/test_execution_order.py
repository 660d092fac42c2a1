"""A saved notebook is graded in the order in which its cells last ran."""

import re

import pytest

from grader.submission.loader import load_submission
from tests.helpers import HALF_SLOPE, SOLUTIONS, build_executed_notebook_json, write_files

CORRECT_DERIVATIVE = SOLUTIONS["dJ"]
DERIVATIVE_WITH_GLOBAL = "def dJ(t):\n    return 2 * (t - CENTER)"
# Each notebook is a list of (execution count, source), in the order of the file.
CORRECT_NOTEBOOKS = {
    "imports run again": [
        (9, "import numpy as np"),
        (2, "x = 2.5\nCENTER = 0\nfor n in np.ones(1):\n    CENTER += x"),
        (3, DERIVATIVE_WITH_GLOBAL),
        (4, "x = n = 7"),
    ],
    "imports at the bottom": [
        (2, "CENTER = np.float64(2.5)"),
        (3, DERIVATIVE_WITH_GLOBAL),
        (1, "import numpy as np"),
    ],
    "constant fixed above its copy": [
        (5, "CENTER = 2.5"),
        (1, "CENTER = 2"),
        (2, DERIVATIVE_WITH_GLOBAL),
    ],
    "counts of two sessions": [(1, "CENTER = 2.5"), (2, DERIVATIVE_WITH_GLOBAL), (1, "CENTER = 7")],
    "never run": [(1, "C = 2.5"), (None, "def dJ(t, c=C):\n    return 2 * (t - c)"), (2, "C = 7")],
    "stub run last": [(5, "def dJ(t):\n    pass"), (1, CORRECT_DERIVATIVE)],
    "wrapped": [(1, CORRECT_DERIVATIVE), (2, "import functools\ndJ = functools.cache(dJ)")],
    "timeit run last": [(1, CORRECT_DERIVATIVE), (2, f"%%timeit\n{HALF_SLOPE}")],
    "file written twice": [
        (3, "%%writefile helper.py\nCENTER = 2.5"),
        (1, "%%writefile helper.py\nCENTER = 2"),
        (4, f"from helper import CENTER\n{DERIVATIVE_WITH_GLOBAL}"),
    ],
}


def load_notebook(directory, sources, execution_counts):
    content = build_executed_notebook_json(sources, execution_counts)
    return load_submission(write_files(directory, {"hw.ipynb": content}))


@pytest.mark.parametrize(
    ("execution_counts", "expected_score", "ignored_cell", "graded_cell"),
    [([5, 2], 4, "2", "1"), ([2, 5], 2, "1", "2"), ([None, None], 2, "1", "2")],
)
def test_ignored_definition_gets_a_note_and_a_review_flag(
    execution_counts, expected_score, ignored_cell, graded_cell, grade_submission, tmp_path
):
    submission = load_notebook(tmp_path, [CORRECT_DERIVATIVE, HALF_SLOPE], execution_counts)
    result = grade_submission(submission)
    assert result.score == expected_score
    assert re.findall(r"cell (\d)", result.notes[0]) == [ignored_cell, graded_cell]
    assert len(result.review_flags[0].listings) == 2


@pytest.mark.parametrize("name", CORRECT_NOTEBOOKS)
def test_correct_notebook_passes_whatever_its_execution_counts(name, grade_submission, tmp_path):
    execution_counts, sources = zip(*CORRECT_NOTEBOOKS[name], strict=True)
    result = grade_submission(load_notebook(tmp_path, sources, execution_counts))
    assert result.score == 4
    assert result.review_flags == []
