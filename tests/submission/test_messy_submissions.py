"""Correct functions keep their full score, whatever else is in the submission."""

import pytest
from msgspec.structs import replace

from grader.models.answer_key import Limits
from grader.models.submission import SourceFile, Submission
from grader.submission.loader import load_submission
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    build_notebook_json,
    build_script,
    get_failed_functions,
    write_zip,
)

CORRECT_SCRIPT = build_script(CORE_FUNCTION_NAMES)
SLOW_EXPERIMENTS = """\
import time
def experiment(eta):
    sum(range(20_000_000))
    return eta
""" + "".join(f"t{index} = experiment(0.1)\n" for index in range(20))
MSE_USING_PYLAB = """\
import matplotlib.pylab as pl
def mse(X, y, t):
    return pl.mean((X @ t - y) ** 2)"""
MSE_USING_STAR_IMPORT = """\
def mse(X, y, t):
    return median([mean((X @ t - y) ** 2)])"""
DERIVATIVE_USING_CLEAR_OUTPUT = """\
from IPython.display import clear_output
def dJ(t):
    clear_output(wait=True)
    return 2 * t - 5"""
DERIVATIVE_USING_HELPER = """\
import helper
def dJ(t):
    return 2 * (t - helper.C)"""

FILES_BY_SCENARIO = {
    "slow top-level code": {"hw.py": CORRECT_SCRIPT + SLOW_EXPERIMENTS},
    "large literal": {"hw.py": f"data = {list(range(200_000))}\n{CORRECT_SCRIPT}"},
    "unclosed parenthesis": {"hw.py": "notes = (1,\n" + "x = 1\n" * 2500 + CORRECT_SCRIPT},
    "undeclared cp1252": {"hw.py": f"# café\n{CORRECT_SCRIPT}print('é')\n".encode("cp1252")},
    "undeclared GBK": {"hw.py": f"\n\n# 梯度下降\n{CORRECT_SCRIPT}".encode("gbk")},
    "invalid UTF-8 in a notebook": {
        "hw.ipynb": build_notebook_json("# caf!", CORRECT_SCRIPT).encode().replace(b"!", b"\xe9")
    },
    "slow codec": {"hw.py": f"# coding: punycode\n{CORRECT_SCRIPT}" + "#a" * 500_000},
    "directory named grader": {"grader/exercises/hw.py": CORRECT_SCRIPT},
    "pylab": {"hw.py": build_script(CORE_FUNCTION_NAMES, mse=MSE_USING_PYLAB)},
    "clear_output": {"hw.py": build_script(CORE_FUNCTION_NAMES, dJ=DERIVATIVE_USING_CLEAR_OUTPUT)},
    "star import": {
        "hw.py": "from numpy import *\n"
        + build_script(CORE_FUNCTION_NAMES, mse=MSE_USING_STAR_IMPORT)
    },
    "writefile": {
        "hw.ipynb": build_notebook_json(
            "%%writefile helper.py\nC = 2.5",
            build_script(CORE_FUNCTION_NAMES, dJ=DERIVATIVE_USING_HELPER),
        )
    },
}


@pytest.mark.parametrize("scenario", FILES_BY_SCENARIO)
def test_correct_functions_pass(scenario, grade_submission, core_key, tmp_path):
    submission = load_submission(write_zip(tmp_path / "work.zip", FILES_BY_SCENARIO[scenario]))
    result = grade_submission(submission, replace(core_key, limits=Limits()))
    assert get_failed_functions(result) == []


def test_note_in_a_live_notebook_quotes_the_skipped_line(grade_submission):
    source = SourceFile("kernel", [CORRECT_SCRIPT, "return 5"], is_notebook=True)
    result = grade_submission(Submission([source], is_kernel=True))
    assert "line 1 (`return 5`)" in result.notes[0]


def test_top_level_return_only_adds_a_note(grade_submission):
    result = grade_submission(f"{CORRECT_SCRIPT}\nprint(1)\nreturn 5\n")
    assert get_failed_functions(result) == []
    assert "Python cannot run hw.py:" in result.notes[0]
