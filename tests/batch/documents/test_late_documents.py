"""Late work and regrades of submissions that have documents."""

import json
from pathlib import Path

import pytest

from grader.batch import worker_pool
from grader.batch.documents import spool
from grader.batch.grading_result import build_empty_result
from grader.batch.store.assignment_store import open_store
from tests.batch.documents.helpers import build_cell, build_notebook
from tests.batch.helpers import ADD_OPTIONS, EX01_SETTINGS, GRADE_CLASS
from tests.helpers import write_files, write_zip


def read_work(learner_id="bao", directory=Path("out")):
    """Return the stored code of a learner, and the text of their documents."""
    with open_store(directory) as store:
        (learner,) = [learner for learner in store.state.learners if learner.id == learner_id]
        submission = store.submissions.read_submission(learner.submission_id)
        documents = store.documents.attach_documents(submission, learner).documents
    code = "".join(cell for source in submission.sources for cell in source.cells)
    return code, [passage.text for document in documents for passage in document.passages]


@pytest.fixture
def worker_inputs(monkeypatch):
    """The encoded submissions that would have been graded. No worker is started."""
    inputs = []

    def record_inputs(pool, key, submissions, worker_count):
        for learner_id, data in submissions:
            inputs.append(data)
            yield learner_id, build_empty_result()

    monkeypatch.setattr(worker_pool.GradingPool, "grade_submissions", record_inputs)
    monkeypatch.setattr(worker_pool, "can_confine", lambda *arguments: True)
    return inputs


@pytest.fixture
def graded_class(assignment_directory, worker_inputs, run_cli):
    notebook = build_notebook(build_cell("code", "a = 1"), build_cell("markdown", "notebook text"))
    files = {
        "class/ana.ipynb": notebook,
        "class/bao/hw.py": "b = 1",
        "class/bao/answers.md": "first",
        "grader.toml": EX01_SETTINGS,
    }
    write_files(assignment_directory, files)
    run_cli(*GRADE_CLASS)
    return assignment_directory


@pytest.mark.parametrize(
    ("path", "files", "expected_work"),
    [
        ("bao.md", {"bao.md": "late"}, ("b = 1", ["late"])),
        ("bao", {"bao/answers.md": "late"}, ("b = 1", ["late"])),
        ("bao.txt", {"bao.txt": "late"}, ("b = 1", ["first", "late"])),
        ("bao.py", {"bao.py": "b = 2"}, ("b = 2", ["first"])),
        ("bao", {"bao/hw.py": "b = 2", "bao/bao.md": "late"}, ("b = 2", ["late"])),
        (
            "late",
            {"late/bao/hw.py": "b = 1", "late/bao/answers.md": "late", "late/cy.py": ""},
            ("b = 1", ["late"]),
        ),
        (
            "bao.ipynb",
            {"bao.ipynb": build_notebook(build_cell("markdown", "late"))},
            ("b = 1", ["first", "late"]),
        ),
    ],
)
def test_added_work_survives_a_regrade(graded_class, run_cli, path, files, expected_work):
    write_files(graded_class, files)
    run_cli("grade", path, *ADD_OPTIONS)
    assert read_work() == expected_work
    run_cli(*GRADE_CLASS)
    run_cli("grade", "class", *ADD_OPTIONS)
    assert read_work() == expected_work


@pytest.mark.parametrize("document_path", ["bao/answers.md", "bao.md"])
def test_added_zip_of_one_learner_is_not_a_class(graded_class, run_cli, document_path):
    files = {"bao/hw.py": "b = 2", "bao/empty.py": "", document_path: "late"}
    run_cli("grade", write_zip(Path("late.zip"), files), *ADD_OPTIONS)
    assert read_work() == ("b = 2", ["late"])


def test_document_added_to_an_earlier_release_survives_a_regrade(graded_class, run_cli):
    state_path = Path("out/.grader/assignment.json")
    state = json.loads(state_path.read_bytes())
    for learner in state["learners"]:
        del learner["documents"], learner["has_document_history"]
    state_path.write_text(json.dumps(state))
    write_files(graded_class, {"bao.md": "late"})
    run_cli("grade", "bao.md", *ADD_OPTIONS)
    run_cli(*GRADE_CLASS)
    assert read_work() == ("b = 1", ["late"])
    assert read_work("ana") == ("a = 1", ["notebook text"])


def test_added_script_keeps_the_answers_in_a_notebook(graded_class, run_cli):
    write_files(graded_class, {"ana.py": "a = 2"})
    assert "ana.ipynb still counts" in run_cli("grade", "ana.py", *ADD_OPTIONS)
    assert read_work("ana") == ("a = 2", ["notebook text"])


def test_earlier_document_is_restored_when_it_is_added_alone(graded_class, run_cli):
    write_files(graded_class, {"bao.md": "late"})
    run_cli("grade", "bao.md", *ADD_OPTIONS)
    run_cli("grade", "class/bao", *ADD_OPTIONS)
    assert read_work() == ("b = 1", ["first"])


def test_workers_receive_no_written_work(graded_class, worker_inputs):
    assert len(worker_inputs) == 2
    assert not any(b"first" in data or b"notebook text" in data for data in worker_inputs)


def test_regrade_converts_no_document_again(graded_class, run_cli, monkeypatch):
    monkeypatch.setattr(spool, "convert_draft", None)
    run_cli(*GRADE_CLASS)
    assert read_work() == ("b = 1", ["first"])
