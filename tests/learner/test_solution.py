"""`grader solution`."""

import pytest

from grader.learner.solution import format_sources
from tests.helpers import SOLUTIONS, build_script, write_files


def test_solution_of_an_unsolved_function_needs_confirmation(workspace, run_cli):
    assert SOLUTIONS["dJ"] not in run_cli("solution", "dJ", input="n\n", status=1)
    assert SOLUTIONS["dJ"] in run_cli("solution", "dJ", input="y\n")
    write_files(workspace, {"exercises/mine.py": build_script()})
    assert run_cli("solution", "dJ").count("return 2 * (theta - 2.5)") == 2


def test_solution_without_a_name_is_that_of_the_current_problem(workspace, run_cli):
    write_files(workspace, {"exercises/mine.py": build_script(["J"])})
    assert "Your dJ is not correct yet" in run_cli("solution", input="n\n", status=1)
    write_files(workspace, {"exercises/mine.py": build_script()})
    assert "For example: grader solution J" in run_cli("solution", status=2)


def test_solution_of_an_exercise_is_its_first_unsolved_function_or_all(workspace, run_cli):
    assert "def " not in run_cli("solution", "ex01", input="n\n", status=1)
    output = run_cli("solution", "ex01", "--yes")
    assert "def J(" in output
    assert "def dJ(" not in output
    write_files(workspace, {"exercises/mine.py": build_script()})
    assert run_cli("solution", "ex01").count("The reference") == 2


def test_loop_gets_advice_to_vectorize(workspace, run_cli):
    loop_source = "def predict(X, t):\n    return [row @ t for row in X]"
    write_files(workspace, {"exercises/mine.py": build_script(predict=loop_source)})
    output = " ".join(run_cli("solution", "predict").split())
    assert "row @ t" in output
    assert "X_b @ theta" in output
    assert "matrix product" in output
    assert "vectorized" in output


@pytest.mark.parametrize(
    ("width", "expected_rows"),
    [
        (22, ["Yours  | The reference", "a      | c", "b      |"]),
        (21, ["Yours", "a", "b", "", "The reference", "c"]),
    ],
)
def test_sources_are_side_by_side_only_if_they_fit(width, expected_rows):
    assert format_sources("a\nb", "c", width) == expected_rows
