"""Loading submissions with unusual layouts, encodings, notebooks and top-level code."""

import json

import pytest

from grader.submission.loader import load_submission
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    ROOT,
    SOLUTIONS,
    build_notebook_json,
    build_script,
    get_failed_functions,
    write_files,
    write_zip,
)


def read_exercise_files(directory_name):
    return {path.name: path.read_bytes() for path in (ROOT / directory_name).glob("ex*.py")}


CORRECT_SCRIPT = build_script(CORE_FUNCTION_NAMES)
INCORRECT_SCRIPT = build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE)
CORRECT_CELLS = ["import numpy as np", *(SOLUTIONS[name] for name in CORE_FUNCTION_NAMES)]
STUB_FILES = {f"exercises/{name}": text for name, text in read_exercise_files("exercises").items()}
SOLUTION_FILES = read_exercise_files("solutions")


def add_import_prefix(prefix):
    """Return the solution files, with `prefix` before each exercise that they import."""
    return {
        name: content.replace(b"from ex0", b"from " + prefix + b"ex0")
        for name, content in SOLUTION_FILES.items()
    }


def build_notebook_with_markdown_definition(cells):
    notebook = json.loads(build_notebook_json(*cells))
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": HALF_SLOPE})
    return json.dumps(notebook)


CORRECT_SUBMISSIONS = {
    "renamed, in nested directories": {
        "a/b/Final (2).PY": CORRECT_SCRIPT,
        "__MACOSX/a/._x.py": b"\0\5",
    },
    "relative imports": add_import_prefix(b"."),
    "package imports": add_import_prefix(b"exercises."),
    "duplicate suffixes": {
        name.replace(".py", "-2.py"): content for name, content in SOLUTION_FILES.items()
    },
    "CRLF and a BOM": {"hw.py": ("\ufeff# é\n" + CORRECT_SCRIPT).replace("\n", "\r\n")},
    "declared encoding": {"hw.py": ("# coding: gbk\n# 梯度\n" + CORRECT_SCRIPT).encode("gbk")},
    "emoji and Cyrillic": {
        "дз 🙂.py": CORRECT_SCRIPT.replace("    return X_b", "    print('🙂я')\n    return X_b")
    },
    "failing top-level code": {
        "hw.py": "import pandas\nopen('data.csv')\ninput()\nexit()\n1e200**2\n"
        + "a = []\nwhile True: a.append(1)\n"
        + CORRECT_SCRIPT
        + "plt.plot([1]); plt.show()\nif __name__ == '__main__':\n    del J\n"
    },
    "warnings as errors": {
        "hw.py": CORRECT_SCRIPT
        + "import warnings\nwarnings.simplefilter('error')\nnp.seterr('raise')"
    },
    "unrelated syntax errors": {
        "hw.py": "def other(:\n    pass\n" + CORRECT_SCRIPT + "print 'done'\n"
    },
    "shadowed definition": {"hw.py": HALF_SLOPE + "\n" + CORRECT_SCRIPT},
    "numbered versions": {"hw-2.py": INCORRECT_SCRIPT, "hw-10.py": CORRECT_SCRIPT},
    "backup copy": {"main - Copy.py": INCORRECT_SCRIPT, "main.py": CORRECT_SCRIPT},
    "stubs beside a notebook": STUB_FILES
    | {"exercises/work.ipynb": build_notebook_json(*CORRECT_CELLS)},
    "contains a virtual environment": {
        "hw.py": CORRECT_SCRIPT,
        "env/pyvenv.cfg": "",
        **{f"env/lib/{index}.py": HALF_SLOPE for index in range(300)},
    },
    "inside a virtual environment": {
        "pyvenv.cfg": "",
        "src/hw.py": CORRECT_SCRIPT,
        "bin/x.py": HALF_SLOPE,
    },
    "duplicate and Markdown cells": {
        "hw.ipynb": build_notebook_with_markdown_definition(CORRECT_CELLS + CORRECT_CELLS)
    },
    "unknown kernel": {
        "hw.ipynb.json": build_notebook_json(*CORRECT_CELLS, kernelspec={"name": "x"})
    },
    "notebook with a BOM": {"hw.ipynb": "\ufeff" + build_notebook_json(*CORRECT_CELLS)},
    "magics": {
        "hw.ipynb": build_notebook_json(
            "%matplotlib inline\n!pip install numpy\nimport numpy as np",
            "pip install numpy",
            "%%bash\necho J",
            *(f"%%time\n{cell}" for cell in CORRECT_CELLS[1:]),
        )
    },
}


@pytest.mark.parametrize("label", CORRECT_SUBMISSIONS)
def test_correct_submission_passes_as_directory_and_zip(label, grade_submission, tmp_path):
    directory = write_files(tmp_path / "work", CORRECT_SUBMISSIONS[label])
    assert get_failed_functions(grade_submission(load_submission(directory))) == []
    zip_path = write_zip(tmp_path / "work.zip", CORRECT_SUBMISSIONS[label])
    assert get_failed_functions(grade_submission(load_submission(zip_path))) == []


def test_magics_work_with_real_matplotlib(grade_submission, answer_key, tmp_path):
    notebook = build_notebook_json(
        "%matplotlib inline\n%run helpers.py",
        build_script(J="J = lambda t: loss(t)"),
        "def dJ(theta):\n    %time slope = 2 * theta - 5\n    return slope",
    )
    helpers = SOLUTIONS["J"].replace("def J", "def loss")
    directory = write_files(tmp_path, {"hw.ipynb": notebook, "helpers.py": helpers})
    assert get_failed_functions(grade_submission(load_submission(directory), answer_key)) == []


@pytest.mark.parametrize("rebinding", ["center = 'red'", "def twice(a, b): pass", "sum = 0"])
def test_global_that_is_rebound_later_is_restored_with_a_note(rebinding, grade_submission):
    source = "center = 2.5\ndef dJ(t):\n    return twice(t - center)\ntwice = lambda x: sum([x, x])"
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, dJ=source) + rebinding)
    assert get_failed_functions(result) == []
    assert "dJ was graded with the earlier value" in result.notes[0]


def test_replaced_large_arrays_are_freed(grade_submission):
    allocations = "data = np.ones(10_000_000)\n" * 8
    source = "def dJ(theta):\n    np.empty(15_000_000)\n    return 2 * theta - 5"
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, dJ=source) + allocations)
    assert get_failed_functions(result) == []


def test_copy_of_the_kit_is_graded_on_its_exercises(grade_files):
    solutions = {
        f"{directory}/{name}": content
        for name, content in SOLUTION_FILES.items()
        for directory in ("solutions", "solutions - Copy")
    }
    assert grade_files(STUB_FILES | solutions | {"grader/own.py": CORRECT_SCRIPT}).score == 0


def test_duplicate_definition_gets_a_note(grade_files):
    result = grade_files({"a.py": HALF_SLOPE, "b.py": CORRECT_SCRIPT})
    location = result.functions["dJ"].location
    assert result.notes == [f"dJ is also defined at a.py:1. Graded: {location}."]


def test_file_named_for_the_exercise_is_graded_with_a_note(grade_files):
    result = grade_files({"ex01_loss.py": HALF_SLOPE, "final.py": CORRECT_SCRIPT})
    assert get_failed_functions(result) == ["dJ"]
    assert "final.py" in result.notes[0]


def test_syntax_error_fails_only_its_function(grade_submission):
    source = "def mse(X, y, theta)\n    return 0"
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, mse=source))
    assert get_failed_functions(result) == ["mse"]
    assert result.functions["mse"].mistake_id == "syntax-error"


@pytest.mark.parametrize(
    ("name", "misspelled_name"), [("dJ", "dj"), ("gradient_descent", "gradint_descent")]
)
def test_misspelled_function_name_is_reported(name, misspelled_name, grade_submission):
    result = grade_submission(f"def {misspelled_name}(theta):\n    return 0").functions[name]
    assert result.mistake_id == "misspelt-name"
    assert misspelled_name in result.message


def test_notebook_with_large_images_passes(grade_files):
    notebook = build_notebook_json(*CORRECT_CELLS, picture="A" * 30_000_000)
    assert get_failed_functions(grade_files({"hw.ipynb": notebook})) == []
