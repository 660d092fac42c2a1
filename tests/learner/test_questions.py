"""What a learner is given for written questions, and is told about them."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.course import Course
from grader.errors import UserError
from grader.learner import session
from grader.learner.workbook import build_workbook_cells
from grader.models.answer_key import Exercise, Question
from tests.helpers import write_files

QUESTIONS = [Question("why so", "ex01_loss", 2, "Why?"), Question("how", "ex10_essay", 3, "How?")]
ESSAY = Exercise("ex10_essay", "essay", is_core=False, function_names=[], imports=[])


@pytest.fixture
def key(answer_key):
    return replace(answer_key, exercises=[*answer_key.exercises, ESSAY], questions=QUESTIONS)


@pytest.fixture
def course_workspace(key, workspace, monkeypatch):
    monkeypatch.setattr(session, "load_public_key", lambda *args: key)
    return workspace


def list_first_lines(key, directory, lesson):
    """Return the start of each cell of the first exercise, if `lesson` is its lesson."""
    write_files(directory, {"ex01_loss.md": lesson})

    def get_stub_path(name):
        return directory / name if name == "ex01_loss.md" else Course().get_stub_path(name)

    key = replace(key, functions=key.functions[:2], questions=key.questions[:1])
    return [cell.text[:13] for cell in build_workbook_cells(key, get_stub_path)[3:-2]]


@pytest.mark.parametrize(
    ("lesson", "expected_index"),
    [
        ("A\n\n<!-- stubs: why_so -->\n\nB", 1),
        ("A\n\n<!-- stubs: J, why_so -->\n\nB", 3),
        ("A\n\n<!-- stubs -->\n\nB", -2),
    ],
)
def test_question_is_at_its_marker_or_else_after_its_exercise(
    lesson, expected_index, key, tmp_path
):
    lines = list_first_lines(key, tmp_path, lesson)
    assert lines[expected_index:][:2] == ["<!-- question", "**Answer 1 (w"]
    assert lines.count("<!-- question") == 1
    assert "def dJ(theta:" in lines


def test_misspelled_question_in_a_marker_is_named(key, tmp_path):
    with pytest.raises(UserError, match="Did you mean why_so"):
        list_first_lines(key, tmp_path, "<!-- stubs: why_sp -->")


def test_notebook_command_never_overwrites_the_answers(course_workspace, run_cli):
    answers_path = Path("exercises/answers.md")
    assert "answers.md" in run_cli("notebook")
    assert "How?" in answers_path.read_text("utf-8")
    answers_path.write_text("Mine")
    run_cli("notebook", "other.ipynb")
    assert answers_path.read_text() == "Mine"


def test_questions_are_listed_apart_from_the_score(course_workspace, run_cli):
    output = run_cli("check")
    assert output.index("0/100") < output.index("graded after you submit (points: 2)")
    assert "exercises/answers.md" in output
    assert "graded after you submit" in run_cli("check", "how", status=2)


@pytest.mark.parametrize("arguments", [["check"], ["check", "ex10"], ["examples"], ["hint"]])
def test_commands_work_with_only_questions(arguments, course_workspace, run_cli):
    Path("grader.toml").write_text("exercises = [10]")
    assert "0/0" not in run_cli(*arguments)
