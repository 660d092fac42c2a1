"""The files that release 0.2.0 stored, on Python 3.11 and NumPy 2.4.

`course/graded` is the output directory of a Canvas class. Late submissions replaced a notebook
(4001) and a truncated file (4002), and added a learner (4005). The overrides are in Windows-1252.
The course has two exercises of the instructor's own, and ex10 generates its inputs with Hypothesis.
"""

import json
import sys
from pathlib import Path

import msgspec
import pytest

from grader.batch.marking.answers import UNASSIGNED, AnswerFinder
from grader.course import Course
from grader.models.written_work import Document, Passage
from grader.submission.loader import load_submission
from tests.helpers import HALF_SLOPE, write_zip

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Needs confinement.")

REGRADE = ["grade", "canvas.zip", "--out", "graded", "--gradebook", "export.csv"]
RECORD_FIELDS = ["name", "score", "graded_score", "max_score", "comment", "late", "adjusted"]


def read_records():
    """Return the RECORD_FIELDS of each learner in results.json, by learner id."""
    results = json.loads(Path("graded/results.json").read_bytes())
    return {
        record["id"]: {field: record[field] for field in RECORD_FIELDS}
        for record in results["submissions"]
    }


def read_stored_inputs():
    """Return (function name, check id, encoded arguments) for each case in answer.key."""
    key = msgspec.msgpack.decode(Path("graded/answer.key").read_bytes())["key"]
    return {
        (function["name"], check.get("id", check["title"]), msgspec.msgpack.encode(case["args"]))
        for function in key["functions"] + key["finales"]
        for check in function["checks"]
        for case in check["cases"]
    }


def test_regrade_keeps_every_stored_input(release_0_2_0_directory, run_cli):
    stored_inputs = read_stored_inputs()
    run_cli(*REGRADE)
    assert len(stored_inputs) > 500
    assert {entry[:2] for entry in stored_inputs - read_stored_inputs()} == set()


def test_regrade_keeps_late_submissions_overrides_and_settings(release_0_2_0_directory, run_cli):
    stored_records = read_records()
    stored_files = {
        name: Path("graded", name).read_bytes() for name in ("overrides.csv", "upload.csv")
    }
    Path("grader.toml").unlink()
    for _ in range(2):
        run_cli(*REGRADE)
        assert read_records() == stored_records
        assert {name: Path("graded", name).read_bytes() for name in stored_files} == stored_files
    assert list(Path("graded").glob("*edited*")) == []


def test_stored_key_grades_one_learner_without_a_rebuild(release_0_2_0_directory, run_cli):
    stored_key = Path("graded/answer.key").read_bytes()
    assert "Score: 110/112" in run_cli(*REGRADE, "--only", "4002")
    assert Path("graded/answer.key").read_bytes() == stored_key


def test_workspace_keeps_hint_progress_and_settings(release_0_2_0_directory, run_cli, monkeypatch):
    monkeypatch.chdir(release_0_2_0_directory.parent / "workspace")
    assert "Hint 3 of" in run_cli("hint")
    assert "6/64" in run_cli()


def test_new_submission_with_an_unreadable_file_replaces_a_stored_late_one(
    release_0_2_0_directory, run_cli
):
    files = {
        "okaforbao_4001_99011_hw.py": HALF_SLOPE,
        "okaforbao_4001_99012_Untitled.ipynb": "",
        "okaforefua_4004_99013_hw.py": HALF_SLOPE,
    }
    run_cli("grade", write_zip(Path("late.zip"), files), "--out", "graded", "--add")
    assert read_records()["4001"]["graded_score"] == 2


def test_deleted_journal_is_not_taken_for_an_edit(release_0_2_0_directory, run_cli):
    Path("graded/.grader/journal.sqlite").unlink()
    stored_grades = Path("graded/grades.csv").read_bytes()
    Path("graded/overrides.csv").write_text("id,written\n4000,1")
    assert "edited" not in run_cli(*REGRADE)
    assert Path("graded/grades-previous-1.csv").read_bytes() == stored_grades


def test_text_of_its_workbook_is_not_a_written_answer(release_0_2_0_directory, answer_key):
    submission = load_submission(
        release_0_2_0_directory.parent / "workspace/exercises/workbook.ipynb"
    )
    (notebook,) = submission.sources
    assert len(notebook.markdown_cells) > 10
    notebook.markdown_cells[-1] += "\n\nMy answer."
    submission.documents = [Document(notebook.path, list(map(Passage, notebook.markdown_cells)))]
    answer = AnswerFinder(answer_key, Course()).find_answers(submission)[UNASSIGNED]
    assert [passage.text for passage in answer.passages] == ["My answer."]
