"""`question()`, and the settings that apply to it."""

import re

import pytest
from msgspec.structs import replace

from grader.config import Settings
from grader.errors import UserError
from grader.models.answer_key import Question
from tests.authoring.helpers import build_course_key

HEADER = "from grader.authoring import question, variable\n"
VARIABLE_FILES = {"exercises": "limit = ...\n", "solutions": "limit = 3\n"}


def test_exercise_with_only_questions_needs_no_stub_or_solution(tmp_path, sandbox):
    checks = HEADER + 'question("why", 2.5, r"""\n    Why $\\theta$?\n\n        code\n    """)'
    key = build_course_key(tmp_path, sandbox, checks=checks)
    assert key.questions == [Question("why", "ex90_fit", 2.5, "Why $\\theta$?\n\n    code")]
    assert [exercise.name for exercise in key.graded_exercises] == ["ex90_fit"]


@pytest.mark.parametrize("prompt", ["It costs $5.\nnot $6", "Let\nu = 1, or\ne.g. 2", "a\n\tto b"])
def test_ordinary_line_breaks_and_tabs_are_accepted(prompt, tmp_path, sandbox):
    key = build_course_key(tmp_path, sandbox, checks=f"{HEADER}question('why', 1, {prompt!r})")
    assert key.questions[0].name == "why"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('question("why", 1, " \\n")', "prompt of why is empty"),
        ('question("why", 1)', "missing a required argument: 'prompt'"),
        ('question("why", "Why?", 1)', "points='Why\\?' is not valid"),
        ('question("why", -1, "Why?")', "from 0 to 10000, not -1"),
        ('question("why", float("nan"), "Why?")', "not nan"),
        ('question("Score", 1, "Why?")', "no function or column has"),
        ('question("1a", 1, "Why?")', "Start it with a letter"),
        ('question("Limit", 1, "Why?"); variable("limit", 1)', "same name as limit in ex90_fit"),
        ('question("why", 1, "A?"); question("WHY", 1, "B?")', "same name as the question at"),
        (r'question("why", 1, "Is $\frac12$ small?")', r'\\frac .* raw string: r"'),
        (r'question("why", 1, "What is $$\theta$$?")', r"\\theta in the prompt"),
        (r'question("why", 1, "What is $\alpha$?")', r"\\alpha"),
        (r'question("why", 1, "What is $\rho$?")', r"\\rho"),
        (r'question("why", 1, "What is $\nabla J$?")', r"\\nabla"),
        (r'question("why", 1, "Is $a \neq b$?")', r"\\neq"),
        (r'question("why", 1, "Does $a \to b$?")', r"\\to"),
    ],
)
def test_misuse_is_reported_at_its_line(statement, message, tmp_path, sandbox):
    error = build_course_key(tmp_path, sandbox, checks=HEADER + statement, **VARIABLE_FILES)
    assert re.search(rf"checks.ex90_fit\.py:2: .*{message}", error)


@pytest.fixture
def apply_settings(answer_key, tmp_path):
    questions = [
        Question("why", "ex01_loss", 2, "Why?"),
        Question("how", "ex02_descent", 3, "How?"),
    ]

    def apply_settings(text):
        (tmp_path / "grader.toml").write_text(text)
        settings = Settings(tmp_path / "grader.toml")
        return settings.apply_to_key(replace(answer_key, questions=questions))

    return apply_settings


@pytest.mark.parametrize(
    ("text", "expected_points"),
    [
        ("", {"why": 2, "how": 3}),
        ('exercises = ["ex02"]', {"how": 3}),
        ("[points]\nhow = 7", {"why": 2, "how": 7}),
        ("[by_hand]\nstyle = 1\nhow = 0", {"why": 2, "how": 0, "style": 1}),
    ],
)
def test_settings_select_questions_and_set_their_points(text, expected_points, apply_settings):
    key = apply_settings(text)
    assert list(key.manual_points.items()) == list(expected_points.items())
    assert all(question.points == expected_points[question.name] for question in key.questions)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[points]\nhoww = 1", "Did you mean how"),
        ("[by_hand]\nHow = 1", "by_hand.How: choose a name"),
        ("[points]\nhow = 1\n[by_hand]\nhow = 2", "Remove one of the two"),
    ],
)
def test_invalid_setting_of_a_question_is_named(text, message, apply_settings):
    with pytest.raises(UserError, match=message):
        apply_settings(text)
