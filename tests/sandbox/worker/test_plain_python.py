"""Unusual but valid submissions get the verdict that plain Python gives them."""

import pytest

from grader.submission.loader import load_submission
from tests.helpers import HALF_SLOPE, ROOT, SOLUTIONS, build_notebook_json

CASES = ROOT / "tests" / "cases"
# By submission in cases/right, the total points of the functions that it defines.
RIGHT_SCORES = {
    "config_controls_loop.py": 24,
    "config_in_class.py": 4,
    "config_in_other_module": 4,
    "exported_time_magic.py": 100,
    "import_in_function": 43,
    "imports_doctest.py": 4,
    "lazy_circular_import": 4,
    "plot_imports_cycler.py": 8,
    "plot_named_color.py": 8,
    "plot_show_then_clear.py": 8,
    "reads_annotations.py": 4,
    "timeit_cell.ipynb": 4,
}
CORRECT_DERIVATIVE = SOLUTIONS["dJ"]


@pytest.mark.parametrize("name", RIGHT_SCORES)
def test_correct_submission_gets_all_its_points(name, grade_submission, answer_key):
    result = grade_submission(load_submission(CASES / "right" / name), answer_key)
    assert result.score == RIGHT_SCORES[name]


@pytest.mark.parametrize(
    "code",
    [
        f"# a\0b\n{CORRECT_DERIVATIVE}",
        f"x = {' + '.join(['1'] * 3000)}\n{CORRECT_DERIVATIVE}",
        f"x = {'[' * 190}{']' * 190}\ny = {'-' * 2000}1\n{CORRECT_DERIVATIVE}",
        f"x = a{'.b' * 1500} if 1 else 0\n{CORRECT_DERIVATIVE}",
        "def dJ(theta: missing.Type) -> Missing:\n    return 2 * theta - 5",
        "from __future__ import annotations\ndef dJ(t: float):\n"
        "    return 2 * t - len(dJ.__annotations__['t'])",
        """def dJ(t):\n    print(f"{"nested"}")\n    return 2 * t - 5""",
        "import pdb\ndef dJ(t):\n    pdb.set_trace()\n    return 2 * t - 5 * callable(pdb.Pdb)",
        "get_ipython().run_line_magic('time', 'C = 2.5')\ndJ = lambda t: 2 * (t - C)",
    ],
    ids=[
        "null-byte",
        "long-sum",
        "deep-nesting",
        "long-attribute-chain",
        "undefined-annotation",
        "future-annotations",
        "nested-quotes",
        "pdb",
        "exported-line-magic",
    ],
)
def test_unusual_source_passes(code, grade_files):
    assert grade_files({"hw.py": code}).functions["dJ"].status == "passed"


@pytest.mark.parametrize("magic", ["timeit", "writefile old.py", "python"])
def test_definition_in_a_detached_cell_replaces_nothing(magic, grade_files):
    notebook = build_notebook_json(CORRECT_DERIVATIVE, f"%%{magic}\n{HALF_SLOPE}")
    result = grade_files({"hw.ipynb": notebook})
    assert result.functions["dJ"].status == "passed"
    assert result.notes == []


def test_exported_cell_magic_is_repaired_and_keeps_later_line_numbers(grade_files):
    code = f"\nget_ipython().run_cell_magic('time', '', {HALF_SLOPE!r})\ndef J(t):\n    return q"
    functions = grade_files({"hw.py": code}).functions
    assert functions["dJ"].score == 2
    assert functions["dJ"].location == "the cell at hw.py:2, line 3"
    assert functions["J"].location == "hw.py:4"
