"""The checks that keep solutions out of a handout."""

import pytest

from grader.packaging.handout_verification import find_leaks
from tests.helpers import FUNCTION_NAMES, SOLUTIONS, build_script, write_files


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_each_solution_is_detected_as_a_leak(name, answer_key, tmp_path):
    write_files(tmp_path, {"notes.txt": SOLUTIONS[name]})
    assert f"notes.txt has a line of {name}" in find_leaks(tmp_path, answer_key)


def test_solved_stub_is_not_handed_out(tmp_path, monkeypatch, run_cli):
    monkeypatch.chdir(tmp_path)
    run_cli("new", "ex01_loss")
    stub = build_script(["J", "dJ"], J="def J(t): pass")
    write_files(tmp_path, {"exercises/ex01_loss.py": stub})
    assert "has implemented functions (dJ)" in run_cli("handout", tmp_path / "lab", status=2)
    assert not (tmp_path / "lab").exists()
