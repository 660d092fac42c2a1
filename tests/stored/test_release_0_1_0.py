"""The files that release 0.1.0 stored: a graded class in `graded`, and a learner's workspace."""

import json
import sys
from pathlib import Path

import pytest

from grader.answer_key.serialization import read_key

pytestmark = pytest.mark.usefixtures("release_0_1_0_directory")
requires_linux = pytest.mark.skipif(sys.platform != "linux", reason="Needs confinement.")

REGRADE = ["grade", "class", "--out", "graded"]


def read_results():
    return json.loads(Path("graded/results.json").read_bytes())


def read_grades():
    """Return (score, max_score, comment) by learner id."""
    return {
        record["id"]: (record["score"], record["max_score"], record["comment"])
        for record in read_results()["submissions"]
    }


def read_stored_inputs():
    """Return (check id, arguments) for each stored case of gradient_descent."""
    checks = read_key(Path("graded/answer.key")).get_function("gradient_descent").checks
    return {(check.id, repr(case.args)) for check in checks for case in check.cases}


@requires_linux
def test_regrade_keeps_the_seed_inputs_settings_and_overrides(run_cli):
    stored_seed = read_results()["seed"]
    stored_grades = read_grades()
    stored_inputs = read_stored_inputs()
    stored_overrides = Path("graded/overrides.csv").read_bytes()
    Path("grader.toml").unlink()
    run_cli(*REGRADE, "--gradebook", "export.csv")
    assert read_results()["seed"] == stored_seed
    assert read_grades() == stored_grades
    assert stored_grades["bao"] == (18, 20, "The slope was right on paper, très bien.")
    assert stored_inputs <= read_stored_inputs()
    assert Path("graded/overrides.csv").read_bytes() == stored_overrides
    assert list(Path("graded").glob("*edited*")) == []


@requires_linux
def test_stored_key_grades_one_learner(run_cli):
    output = run_cli(*REGRADE, "--only", "bao")
    assert "half the slope" in output
    assert "gradient_descent: 12/12" in output


def test_workspace_keeps_hint_progress(run_cli, monkeypatch):
    monkeypatch.chdir("workspace")
    assert "Hint 3 of" in run_cli("hint")
