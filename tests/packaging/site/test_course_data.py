"""The lessons, stubs and questions that the page receives."""

import json
import re

import pytest
from msgspec.structs import replace

from grader import config
from grader.course import Course
from grader.errors import CourseWarning
from grader.models.answer_key import Exercise, Question
from grader.packaging.site.assets import Assets
from grader.packaging.site.course_data import build_course_data
from grader.question_text import format_answers_file
from tests.helpers import EXERCISE_NAMES, FUNCTION_NAMES, ROOT, write_files

PNG = (ROOT / "exercises" / "figures" / "chain-rule.png").read_bytes()


def get_blocks(course_data, block_type):
    blocks = (block for exercise in course_data["exercises"] for block in exercise["blocks"])
    return [block for block in blocks if block["type"] == block_type]


def join_html(course_data):
    return "".join(block["html"] for block in get_blocks(course_data, "html"))


@pytest.fixture(scope="module")
def kit_data(answer_key):
    return build_course_data(answer_key, Course(), Assets())


@pytest.fixture
def build_lesson_data(answer_key, tmp_path):
    """A function that returns the data of the kit's first exercise, with another lesson."""

    def build_lesson_data(lesson, other_files=()):
        files = {
            "checks/ex01_loss.py": "",
            "exercises/ex01_loss.py": (ROOT / "exercises" / "ex01_loss.py").read_bytes(),
            "exercises/ex01_loss.md": lesson,
        }
        write_files(tmp_path, files | dict(other_files))
        key = replace(answer_key, functions=answer_key.functions[:2], final_checks=[])
        return build_course_data(key, Course(tmp_path), Assets())

    return build_lesson_data


def test_each_function_has_its_own_task(kit_data):
    names = [block["functionNames"] for block in get_blocks(kit_data, "task")]
    assert names == [[name] for name in FUNCTION_NAMES]


def test_kit_has_nothing_about_a_terminal_or_a_notebook(kit_data):
    pattern = r"terminal|notebook|\bcell\b|grader[ .]|pytest|__name__|\.md\b|check draws"
    assert re.findall(pattern, json.dumps(kit_data)) == []


def test_every_formula_of_the_kit_is_typeset(kit_data):
    html = join_html(kit_data) + kit_data["glossaryHtml"]
    assert "<mfrac>" in html
    assert re.findall(r"\$|prose-latex", html) == []


def test_stub_keeps_its_description_and_its_functions(kit_data):
    stub = kit_data["exercises"][0]["stub"]
    assert 'the loss increases.\n"""\n\n\ndef J(' in stub
    assert stub.endswith("    raise NotImplementedError\n")


def test_later_assignment_has_its_prerequisites_without_points(answer_key, tmp_path):
    write_files(tmp_path, {"grader.toml": "exercises = [5]"})
    key = config.Settings(tmp_path / "grader.toml").apply_to_key(answer_key)
    prerequisite, graded = build_course_data(key, Course(), Assets())["exercises"]
    assert (prerequisite["name"], prerequisite["isGraded"]) == (EXERCISE_NAMES[2], False)
    assert {function["points"] for function in prerequisite["functions"]} == {0}
    assert (graded["name"], graded["isGraded"]) == (EXERCISE_NAMES[4], True)


def test_exercise_with_only_questions_has_no_stub(answer_key):
    exercise = Exercise("ex10_essay", "essay", is_core=False, function_names=[], imports=[])
    question = Question("why", exercise.name, points=2, prompt="Why $x^2$?")
    key = replace(answer_key, exercises=[exercise], functions=[], questions=[question])
    course_data = build_course_data(key, Course(), Assets())
    assert course_data["exercises"][0]["stub"] is None
    assert get_blocks(course_data, "question") == [{"type": "question", "name": "why"}]
    before, placeholder, after = course_data["answersTemplate"]
    assert placeholder == {"name": "why"}
    assert f"{before}Because.{after}" == format_answers_file([question], {"why": "Because."})


@pytest.mark.parametrize(
    ("lesson", "expected_names"),
    [("", [["J", "dJ"]]), ("<!-- stubs: dJ -->\n\n<!-- stubs: J -->", [["dJ"], ["J"]])],
)
def test_functions_go_to_their_markers_or_the_end(lesson, expected_names, build_lesson_data):
    tasks = get_blocks(build_lesson_data(lesson), "task")
    assert [task["functionNames"] for task in tasks] == expected_names


def test_commands_in_an_example_become_plots_or_are_omitted(build_lesson_data):
    code = "import grader\nprint(1)\ngrader.show(dJ, eta=-0.5)\ngrader.check()\ngrader.explore()"
    blocks = build_lesson_data(f"```python\n{code}\n```")["exercises"][0]["blocks"]
    assert blocks[:3] == [
        {"type": "example", "source": "print(1)"},
        {"type": "plot", "name": "dJ", "options": {"eta": -0.5}},
        {"type": "plot", "name": "ex01_loss", "options": {}},
    ]


def test_figure_and_example_stay_inside_details(build_lesson_data):
    lesson = "<details>\n\n![$x$ rises](a.png)\n\n```python\nprint(1)\n```\n\n</details>"
    html = join_html(build_lesson_data(lesson, {"exercises/a.png": PNG}))
    content = re.search(r"(?s)<details>(.*)</details>", html)[1]
    assert '<img alt="$x$ rises" height="442" loading="lazy" src="grader-assets/' in content
    assert "print(1)" in content


@pytest.mark.parametrize(
    ("link", "expected_html"),
    [
        ("[a](glossary.md#term)", '<a href="#glossary">a</a>'),
        ("[a](./ex01_loss.md)", '<a href="#ex01_loss">a</a>'),
        ("[a](../solutions/ex01_loss.py)", "<p>a</p>"),
        ("[a](https://example.org)", 'rel="noopener noreferrer" target="_blank">a</a>'),
    ],
)
def test_link_has_a_target_on_the_site_or_is_text(link, expected_html, build_lesson_data):
    assert expected_html in join_html(build_lesson_data(link, {"exercises/glossary.md": "Terms"}))


@pytest.mark.parametrize("address", ["https://example.org/a.png", "../a.png", "ex01_loss.py"])
def test_image_that_is_not_beside_the_lesson_is_omitted(address, build_lesson_data):
    with pytest.warns(CourseWarning, match="omits the image"):
        course_data = build_lesson_data(f"![A curve]({address})", {"a.png": PNG})
    assert "<p>[Image: A curve]</p>" in join_html(course_data)
