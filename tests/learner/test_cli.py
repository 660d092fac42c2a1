"""The `grader` command itself: its subcommands, and its output with no subcommand."""

import pytest

from tests.helpers import FUNCTION_NAMES, HALF_SLOPE, build_script, write_files


def test_help_lists_learner_commands_before_instructor_commands(run_cli):
    command_rows = run_cli("--help").partition("Commands:\n")[2].splitlines()
    assert [row.split()[0] for row in command_rows] == [
        *["check", "hint", "debug", "examples", "watch", "show", "explore", "solution", "notebook"],
        *["new", "init", "grade", "handout", "site", "gradescope"],
    ]


def test_submission_option_is_rejected_before_a_subcommand(run_cli):
    assert "Put --submission after" in run_cli("--submission", "hw.py", "hint", status=2)


def test_progress_ends_with_the_next_step(workspace, run_cli):
    assert run_cli().splitlines()[-1].startswith("Start here: write J")
    write_files(workspace, {"exercises/mine.py": build_script(FUNCTION_NAMES[:2])})
    assert run_cli().splitlines()[-1].startswith("Next: write gradient_descent")


def test_check_without_a_name_equals_no_subcommand(workspace, run_cli):
    assert run_cli("check") == run_cli()


def test_check_shows_only_the_named_function_or_exercise(workspace, run_cli):
    write_files(workspace, {"exercises/mine.py": build_script(FUNCTION_NAMES[:3], dJ=HALF_SLOPE)})
    verdict, next_step = run_cli("check", "J()").splitlines()
    assert verdict == "J is correct. 4 of 4 points."
    assert next_step.startswith("Next: fix dJ")
    assert next_step.endswith("grader hint dJ")

    assert "ex01_loss: 6 of 8 points." in run_cli("check", 1)
    assert "a correct dJ in place of yours. dJ still needs fixing." in run_cli("check", "ex2")

    verdict, next_step = run_cli("check", "mse").splitlines()
    assert verdict.startswith("mse is not written yet. 0 of ")
    assert next_step.startswith("Next: write mse")


def test_check_includes_a_final_check_only_if_it_can_run(workspace, run_cli):
    write_files(workspace, {"exercises/mine.py": build_script(["unscale"])})
    assert "final check" not in run_cli("check", "ex07")
    write_files(workspace, {"exercises/mine.py": build_script()})
    output = run_cli("check", "unscale")
    assert "The final check passes." in output
    assert "Everything is correct." in output


@pytest.mark.parametrize(
    "command", ["check", "hint", "show", "explore", "solution", "debug", "examples"]
)
def test_command_rejects_an_unknown_or_ungraded_name(command, workspace, run_cli):
    write_files(workspace, {"grader.toml": 'exercises = ["ex02"]'})
    assert "Did you mean ex02_descent?" in run_cli(command, "ex02_decent", status=2)
    assert "ex03_regression is not graded" in run_cli(command, 3, status=2)


def test_prerequisite_is_checked_without_points(workspace, run_cli):
    write_files(
        workspace, {"grader.toml": 'exercises = ["ex02"]', "exercises/mine.py": build_script(["J"])}
    )
    assert run_cli("check", "J").splitlines()[0] == "J is correct."
    assert run_cli("check", "dJ").splitlines()[-1].startswith("Next: write dJ")
    assert "J is in ex01_loss, which is not graded" in run_cli("show", "J", status=2)
