"""Running `grader grade` again on the same output directory."""

import os
import sys

import pytest

from grader.answer_key.serialization import read_key, write_key
from grader.batch import run_plan
from grader.batch.store.assignment_store import AssignmentStore
from tests.batch.helpers import (
    CORRECT_CORE,
    EX01_SETTINGS,
    GRADE_CLASS,
    OUTPUT_DIRECTORY,
    read_output_files,
    read_results,
    read_scores,
    requires_confinement,
)
from tests.helpers import (
    build_script,
    write_files,
)

pytestmark = requires_confinement


def read_learner_files():
    files = read_output_files()
    return {path: data for path, data in files.items() if path.parts[1] in ("feedback", "code")}


def test_regrade_replaces_exactly_the_learner_files_that_are_out_of_date(ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    pages = OUTPUT_DIRECTORY / "feedback"
    original_files = read_learner_files()
    untouched_paths = [pages / "cy.html", OUTPUT_DIRECTORY / "code" / "cy" / "cy.py"]
    for path in untouched_paths:
        os.utime(path, (0, 0))
    (pages / "ana.html").unlink()
    edits = {"feedback/bao.html": "edited", "code/ana/ana.py": "edited", "code/bao/extra.py": ""}
    write_files(OUTPUT_DIRECTORY, edits)
    run_cli(*GRADE_CLASS)
    assert read_learner_files() == original_files
    assert [path.stat().st_mtime for path in untouched_paths] == [0, 0]

    write_files(OUTPUT_DIRECTORY, {"overrides.csv": "id,comment\ncy,Well done"})
    run_cli(*GRADE_CLASS)
    assert "Well done" in (pages / "cy.html").read_text("utf-8")


def test_regrade_grades_only_what_changed_and_lists_it(core_class, run_cli):
    run_cli(*GRADE_CLASS)
    write_files(core_class, {"class/007/hw.py": CORRECT_CORE})
    (core_class / "grader.toml").unlink()
    output = run_cli(*GRADE_CLASS)
    assert "Unchanged: 1" in output
    assert "007: 62 to 64 (new submission)" in output

    (core_class / "class" / "ana.py").unlink()
    assert "ana had 64 points, and is no longer" in run_cli(*GRADE_CLASS, "--replace")
    assert [path.name for path in (OUTPUT_DIRECTORY / "feedback").iterdir()] == ["007.html"]

    write_files(core_class, {"grader.toml": EX01_SETTINGS})
    output = run_cli(*GRADE_CLASS, "--settings", "grader.toml")
    assert "007: 64 of 64 to 8 of 8 (changed settings)" in output
    assert "another seed" in run_cli(*GRADE_CLASS, "--seed", 99, status=2)


def test_changed_kit_keeps_the_stored_inputs(core_class, run_cli):
    key_path = OUTPUT_DIRECTORY / "answer.key"
    stored_key = read_key(key_path)
    case = stored_key.get_function("dJ").checks[0].cases[-1]
    assert case.is_generated
    case.args = [3.25]
    stored_key.fingerprint = "older"
    write_key(key_path, stored_key)
    run_cli(*GRADE_CLASS)
    case = read_key(key_path).get_function("dJ").checks[0].cases[-1]
    assert case.args == [3.25]
    assert case.expected.ndarray == 1.5


@pytest.mark.parametrize(
    ("changed_files", "expected_message"),
    [
        ({"grader.toml": 'exercises = ["ex02"]'}, "would grade gradient_descent"),
        ({"grader.toml": 'exercises = ["ex01", "ex02"]'}, "would grade"),
        (
            {f"class/{learner_id}.py": build_script() for learner_id in ("ana", "bao", "cy")},
            "may be another assignment",
        ),
        ({"grader.toml": f"{EX01_SETTINGS}\n[points]\nJ = 30"}, "sets bao out of 8"),
    ],
)
def test_other_assignment_is_refused_and_changes_nothing(
    changed_files, expected_message, ex01_class, run_cli
):
    write_files(ex01_class, {"out/overrides.csv": "id,score\nbao,7"})
    run_cli(*GRADE_CLASS)
    previous_files = read_output_files()
    write_files(ex01_class, changed_files)
    output = run_cli(*GRADE_CLASS, status=2)
    assert expected_message in output
    assert "new --out" in output
    assert read_output_files() == previous_files
    run_cli(*GRADE_CLASS, "--replace")


def test_other_library_version_regrades_everyone_and_says_why(ex01_class, run_cli, monkeypatch):
    run_cli(*GRADE_CLASS)
    environment = read_results()["environment"]
    assert environment["python"] == sys.version.split()[0]
    assert "Unchanged: 3" in run_cli(*GRADE_CLASS)
    monkeypatch.setattr(run_plan, "get_environment", lambda _: environment | {"numpy": "9.0"})
    output = run_cli(*GRADE_CLASS)
    assert "Graded now: 3" in output
    assert f"numpy 9.0 instead of {environment['numpy']}" in output


def test_full_disk_keeps_the_previous_grades_for_the_next_run(core_class, run_cli, monkeypatch):
    def raise_disk_full(*args):
        raise OSError(28, "No space left on device")

    def grade_with_full_disk(failing_method):
        with monkeypatch.context() as patch:
            patch.setattr(AssignmentStore, failing_method, raise_disk_full)
            assert "No space left" in run_cli(*GRADE_CLASS, status=2)

    run_cli(*GRADE_CLASS)
    write_files(core_class, {"class/007/hw.py": CORRECT_CORE})
    grade_with_full_disk("write_table")
    assert read_scores()["007"] == 62
    assert list(core_class.rglob("*.draft")) == []
    grade_with_full_disk("commit_run")
    output = run_cli(*GRADE_CLASS)
    assert "007: 62 to 64 (new submission)" in output
    assert "edited" not in output


def test_damaged_cache_is_rebuilt_and_damaged_key_is_refused(ex01_class, run_cli):
    run_cli(*GRADE_CLASS)
    (OUTPUT_DIRECTORY / ".grader" / "journal.sqlite").write_bytes(b"junk" * 2000)
    assert "Graded now: 3" in run_cli(*GRADE_CLASS)
    assert read_scores() == {"ana": 8, "bao": 6, "cy": 6}

    key_path = OUTPUT_DIRECTORY / "answer.key"
    key_data = bytearray(key_path.read_bytes())
    key_data[len(key_data) // 2] ^= 1
    key_path.write_bytes(key_data)
    assert "answer.key is damaged" in run_cli(*GRADE_CLASS, status=2)


def test_deleting_the_cache_and_results_json_loses_nothing(ex01_class, grade_download):
    grade_download("Canvas")
    (OUTPUT_DIRECTORY / ".grader" / "journal.sqlite").unlink()
    (OUTPUT_DIRECTORY / "results.json").unlink()
    write_files(ex01_class, {"out/overrides.csv": "id,score\n4001,7"})
    assert "6 to 7 (overrides)" in grade_download("Canvas")
    assert read_scores()["4001"] == 7
    assert list(OUTPUT_DIRECTORY.glob("*edited*")) == []
