"""A `breakpoint()` stops under `grader debug`, and is stepped over when the code is graded."""

import pytest

from tests.helpers import build_script, run_module, write_files

SOURCE = "def dJ(theta):\n    slope = theta - 2.5\n    breakpoint()\n    return slope"


@pytest.fixture(autouse=True)
def exercise_with_breakpoint(workspace):
    write_files(workspace, {"exercises/ex01_loss.py": build_script(["J", "dJ"], dJ=SOURCE)})


def test_debug_stops_in_the_learners_file(workspace):
    commands = "p theta + 40\nc\np slope * 4\nc\n"
    output = run_module("grader", "debug", cwd=workspace, input=commands).stdout
    assert "ex01_loss.py(" in output
    assert "40.0" in output
    assert "-10.0" in output
    assert "print(dJ(0.0))" in output


def test_pytest_steps_over_a_breakpoint_even_with_pdb(workspace):
    output = run_module("pytest", "grader", "-k", "ex01", "--pdb", cwd=workspace, input="").stdout
    assert "breakpoint in dJ was skipped" in output
    assert "(Pdb)" not in output
