"""`grader show`, and the validation of its plot options."""

import math

import pytest
from matplotlib.image import imread

from grader.errors import UserError
from grader.learner.cli import parse_show_arguments
from grader.learner.show import collect_options, find_plots, select_plots
from tests.helpers import EXERCISE_NAMES, build_script, write_files


@pytest.mark.parametrize("exercise", EXERCISE_NAMES)
def test_image_depends_on_the_submission(exercise, workspace, run_cli):
    run_cli("show", exercise, "--out", "before.png")
    diverging_source = "def dJ(t):\n    return -1e300 * t - 1"
    write_files(workspace, {"exercises/mine.py": build_script(dJ=diverging_source)})
    run_cli("show", exercise, "--out", "after.png")
    assert imread("before.png").tobytes() != imread("after.png").tobytes()


def test_options_are_listed_applied_and_validated(workspace, run_cli):
    write_files(workspace, {"exercises/mine.py": build_script()})
    assert "--eta 0.8 --start 0 --steps 50" in run_cli("show", "ex02", "--out", "a.svg")
    for exercise in ("ex02", "ex05", "ex09"):
        run_cli("show", exercise, "--eta", 0.9, "--start=-1", "--steps", 20, "--out", "b.svg")
        assert "η\xa0=\xa00.9" in (workspace / "b.svg").read_text("utf-8")
    assert "Choose from: eta, start, steps" in run_cli("show", "ex02", "--rate", 1, status=2)
    assert "an integer" in run_cli("show", "ex05", "--steps", 2.5, status=2)
    assert "needs a number" in run_cli("show", "ex05", "--eta", status=2)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ([], (None, {})),
        (["--eta", "0.5", "ex02"], ("ex02", {"eta": 0.5})),
        (["ex09", "--batch-size=-1"], ("ex09", {"batch_size": -1})),
        (["ex02,", "eta=0.5,", "batch_size=2"], ("ex02", {"eta": 0.5, "batch_size": 2})),
    ],
)
def test_arguments_are_parsed_into_a_name_and_options(arguments, expected):
    assert parse_show_arguments(arguments) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--eta", "fast"], "--eta needs a number"), (["ex01", "ex02"], "not both ex01 and ex02")],
)
def test_malformed_arguments_are_rejected(arguments, message):
    with pytest.raises(UserError, match=message):
        parse_show_arguments(arguments)


@pytest.mark.parametrize("value", [math.nan, math.inf, -1e100, "0.5", None])
@pytest.mark.parametrize("option_name", ["eta", "steps"])
def test_option_value_must_be_a_bounded_number(option_name, value, answer_key):
    with pytest.raises(UserError, match=f"{option_name} must be"):
        select_plots(answer_key, "ex02", {option_name: value})


def test_integer_option_ranges_up_to_ten_times_its_slider_maximum(answer_key):
    steps = collect_options(find_plots(answer_key, "ex02"))["steps"]
    for value in (steps.minimum, 10.0 * steps.maximum):
        assert select_plots(answer_key, "ex02", {"steps": value}) != []
    for value in (steps.minimum - 1, 10 * steps.maximum + 1):
        with pytest.raises(UserError, match="an integer"):
            select_plots(answer_key, "ex02", {"steps": value})


def test_float_option_may_leave_its_slider_range(answer_key):
    assert select_plots(answer_key, "ex02", {"eta": -1000.5}) != []
