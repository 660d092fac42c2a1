"""The names and contents of the files in code/."""

import pytest

from grader.batch.exports.code_files import build_code_files
from grader.models.submission import SourceFile, Submission


@pytest.mark.parametrize(
    ("paths", "expected_names"),
    [
        (["lab/hw.py.txt"], ["hw.py"]),
        (["first/hw.py", "second/hw.py"], ["hw-1.py", "hw-2.py"]),
        (["conftest.py", "test_hw.py"], ["conftest_.py", "test_hw_.py"]),
    ],
)
def test_file_names_are_flat_distinct_and_not_collected_by_pytest(paths, expected_names):
    submission = Submission([SourceFile(path, ["x = 1"]) for path in paths])
    assert list(build_code_files(submission)) == expected_names


def test_notebook_becomes_a_script_with_numbered_cells():
    notebook = SourceFile("hw.ipynb", ["x = 1", "", "y = 2"], is_notebook=True)
    assert build_code_files(Submission([notebook])) == {
        "hw.py": "# %% cell 1\nx = 1\n\n# %% cell 3\ny = 2\n"
    }


def test_library_file_is_left_out():
    assert build_code_files(Submission([SourceFile("tools.py", [""], is_library=True)])) == {}
