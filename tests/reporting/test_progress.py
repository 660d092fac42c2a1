"""The progress table and the next step."""

import pytest

from grader.models.answer_key import KEY_FORMAT, AnswerKey, Exercise
from grader.models.grade import FunctionResult
from grader.reporting.progress import format_next_step, format_progress
from tests.builders import build_function

KEY = AnswerKey(
    format=KEY_FORMAT,
    seed=0,
    fingerprint="",
    title="",
    exercises=[Exercise("ex01_first", "", is_core=True, function_names=["f", "g"], imports=[])],
    functions=[build_function(name="f"), build_function(name="g")],
    final_checks=[],
    references={},
)


def build_results(**status_by_name):
    return {
        name: FunctionResult(status, score=6 if status == "passed" else 0, max_score=6)
        for name, status in status_by_name.items()
    }


@pytest.mark.parametrize(
    ("results", "row", "color"),
    [
        (build_results(f="passed", g="passed"), "12/12  done", "green"),
        (build_results(f="not_started", g="not_started"), "0/12  not started", None),
        (build_results(f="passed", g="not_started"), "6/12  write g", "yellow"),
        (build_results(f="blocked", g="failed"), "0/12  fix g; blocked: f", "red"),
    ],
)
def test_exercise_row_has_score_and_remaining_work(results, row, color):
    exercise_line, _ = format_progress(KEY, results)
    assert exercise_line.text.split(maxsplit=1) == ["ex01_first", row]
    assert exercise_line.color == color


@pytest.mark.parametrize(
    ("results", "next_name", "prefix"),
    [
        (build_results(f="not_started", g="not_started"), "f", "Start here: write f "),
        (build_results(f="passed", g="not_started"), "g", "Next: write g "),
        (build_results(f="not_started", g="failed"), "g", "Next: fix g "),
        (build_results(f="passed"), None, "These are correct."),
        (build_results(f="passed", g="passed"), None, "Everything is correct."),
    ],
)
def test_next_step_is_for_the_next_function(results, next_name, prefix):
    assert format_next_step(KEY, results, KEY.find_function(next_name)).text.startswith(prefix)


def test_next_step_for_part_of_the_course_passes_the_name_to_hint():
    line = format_next_step(KEY, build_results(g="failed"), KEY.get_function("g"))
    assert line.text.endswith("For help: grader hint g")
