"""The examples in the docstrings of stubs."""

import numpy as np
import pytest

from grader.answer_key.cache import build_key
from grader.sandbox.worker.example_output import format_actual_value
from grader.sandbox.worker.examples import run_examples
from tests.helpers import replace_in_file, run_module, write_files

STUB_SOURCE = '''
def double(x):
    """
    >>> value = 2
    >>> double(value)
    4
    """
    return x + 1

def triple(x):
    """
    >>> triple(2)
    6
    >>> triple(3)
    9
    """
    raise NotImplementedError
'''


def test_stub_examples_agree_with_the_solutions():
    assert build_key(0, should_validate=True).max_score == 100


DERIVATIVE_SOURCE = """
def dJ(theta):
    '''
    >>> dJ(0)
    -5
    >>> dJ(2)
    -1
    '''
    return 2 / theta
"""


def test_script_runs_the_examples_of_its_written_functions(workspace):
    source = STUB_SOURCE + "def helper(): return 1\ndef J(x): return x\n"
    source += "import grader\ngrader.examples()"
    write_files(workspace, {"script.py": source})
    assert run_module("script", cwd=workspace).stdout.splitlines() == [
        "value = 2",
        "double(value)",
        "  should be 4",
        "  yours is  3",
        "",
        "J has lost its docstring, which had its examples. Restore it to run them.",
        "",
        "Not written yet: triple.",
        "Fill in the next TODO, then run this file again.",
    ]


def test_examples_do_not_rebind_names():
    namespace = {"value": "original"}
    exec(STUB_SOURCE, namespace)
    run_examples(["double"], namespace)
    assert namespace["value"] == "original"


def test_command_continues_after_an_unwritten_function_and_an_exception(workspace):
    write_files(workspace, {"exercises/mine.py": DERIVATIVE_SOURCE})
    assert run_module("grader", "examples", 1, cwd=workspace).stdout.splitlines() == [
        "dJ(0)",
        "  should be -5",
        "  raised    ZeroDivisionError: division by zero",
        "dJ(2)",
        "  should be -1",
        "  yours is  1",
        "",
        "Not written yet: J.",
    ]


def test_command_reports_a_syntax_error(workspace):
    replace_in_file(workspace / "exercises/ex01_loss.py", "raise NotImplementedError", "return (")
    process = run_module("grader", "examples", "dJ", cwd=workspace)
    assert process.returncode == 0
    assert "never closed" in process.stdout


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.array([[1.0, 1.0], [1.0, 2.5]]), "[[1, 1], [1, 2.5]]"),
        ([np.float64(0.1) + 0.2, -0.0], "[0.3, 0]"),
        ((np.array([2.0]), np.float64(3)), "([2.0], 3.0)"),
        (np.eye(2), "array([[1., 0.], [0., 1.]])"),
        (("a  b",), "('a  b',)"),
    ],
)
def test_actual_value_has_the_notation_of_the_expected_one(value, expected):
    assert format_actual_value(value, expected) == expected
