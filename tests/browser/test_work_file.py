"""Loading saved work into the page."""

import base64

import pytest

from grader.question_text import format_answers_file
from tests.browser.service_client import (
    DESCENT_PATH,
    LOSS_PATH,
    SOLVED_FILES,
    STUB_FILES,
    ServiceClient,
)
from tests.helpers import HALF_SLOPE, ROOT, build_notebook_json, build_script, write_zip

WORK = f"# θ 😀\n{HALF_SLOPE}\n"


def load_file(service, name, content):
    data = content.encode() if isinstance(content, str) else content
    return service.call("loadFile", name=name, base64=base64.b64encode(data).decode())


@pytest.fixture
def build_zip(tmp_path):
    return lambda content_by_path: write_zip(tmp_path / "a.zip", content_by_path).read_bytes()


def test_download_is_read_back_exactly(service, build_zip):
    files = STUB_FILES | {
        LOSS_PATH: SOLVED_FILES[LOSS_PATH],
        DESCENT_PATH: "# coding: latin-1\n\té = 'θ\0'  \n\n",
        "exercises/ex05_batch.py": "",
    }
    data = build_zip(files | {f".removed/{LOSS_PATH}": WORK})
    assert load_file(service, "my-work.zip", data) == {"files": files, "answers": {}, "notes": []}


def test_written_answers_are_read_back(examples_key, page_sandbox, build_zip):
    answers = {examples_key.questions[0].name: "Because $x^2$\n\n- is **convex**"}
    content = format_answers_file(examples_key.questions, answers)
    service = ServiceClient(examples_key, page_sandbox)
    data = build_zip({"exercises/answers.md": content})
    assert load_file(service, "my-work.zip", data)["answers"] == answers
    windows_content = content.replace("\n", "\r\n").encode("utf-8-sig")
    assert load_file(service, "answers (1).md", windows_content)["answers"] == answers


@pytest.mark.parametrize(
    "content_by_path",
    [
        {f"work/{LOSS_PATH}": WORK, "__MACOSX/work/exercises/._ex01_loss.py": b"\0\5"},
        {"work\\exercises\\ex01_loss.py": WORK.replace("\n", "\r\n").encode("utf-8-sig")},
        {"ex01_loss.py": WORK},
        {f"solutions/{LOSS_PATH}": WORK},
        {
            f"kit/{LOSS_PATH}": WORK,
            "kit/exercises/ex01_loss.md": "A lesson",
            "kit/solutions/ex02_descent.py": "def gradient_descent(): pass",
            "kit/checks/ex02_descent.py": "",
            "kit/grader/cli.py": "",
        },
    ],
    ids=["macos", "windows", "flat", "workspace-named-solutions", "whole-kit"],
)
def test_archive_that_was_zipped_again_is_read(service, build_zip, content_by_path):
    reply = load_file(service, "Archive", build_zip(content_by_path))
    assert (reply["files"], reply["notes"]) == ({LOSS_PATH: WORK}, [])


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("ex01_loss.py", "utf-16"),
        ("Copy of EX01_loss (2).py.txt", "utf-8-sig"),
        ("ex01_loss.txt", "utf-8"),
        ("homework.py", "utf-8"),
        ("homework.txt", "utf-8"),
    ],
)
def test_single_file_goes_to_its_exercise(service, name, encoding):
    assert load_file(service, name, WORK.encode(encoding))["files"] == {LOSS_PATH: WORK}


def test_work_that_is_not_loaded_gets_a_note(service, build_zip):
    data = build_zip(
        {
            LOSS_PATH: WORK,
            "exercises/ex01_loss copy.py": HALF_SLOPE,
            "exercises/helpers.py": "def helper(): pass",
            "workbook.ipynb": build_notebook_json(WORK),
        }
    )
    reply = load_file(service, "work.zip", data)
    assert reply["files"] == {LOSS_PATH: WORK}
    assert len(reply["notes"]) == 3


def test_solutions_directory_is_not_work(service, build_zip):
    reply = load_file(service, "work.zip", build_zip({"solutions/ex01_loss.py": WORK}))
    assert "one of the course's solutions" in reply["userError"]


@pytest.mark.parametrize(
    ("name", "content", "expected_message"),
    [
        ("work.ipynb", build_notebook_json(WORK), "is a notebook"),
        ("ex01_loss.py", build_notebook_json(WORK), "is a notebook"),
        ("work.zip", b"PK\3\4 and nothing more", "not a sound zip file"),
        ("work.rar", b"Rar!", "only zips are"),
        ("ex01_loss.py", "", "is empty"),
        ("ex01_loss.py", "#" * 2**21, "over the limit of 1 MB"),
        ("ex01_loss.py", r"{\rtf1 def J}", "Rich Text"),
        ("ex01_loss.py", SOLVED_FILES[LOSS_PATH], "solutions or checks"),
        ("ex01_loss.py", (ROOT / "checks/ex01_loss.py").read_bytes(), "solutions or checks"),
        ("all.py", build_script(), "several exercises"),
        ("other.py", "def f(): pass", "not an exercise"),
        ("photo.png", b"\x89PNG", "no exercise of this course"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_other_file_is_refused_with_its_cause(service, name, content, expected_message):
    assert expected_message in load_file(service, name, content)["userError"]
