"""A function that exceeds a limit or ends its worker fails, and the others are unaffected."""

import sys

import pytest
from msgspec.structs import replace

from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.sandbox import Sandbox
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    SOLUTIONS,
    build_script,
    build_submission,
    get_failed_functions,
)

BODY_AND_MISTAKE_ID_BY_SCENARIO = {
    "loop": ("while True: pass", "never-finishes"),
    # Either limit may come first, by the speed of the machine.
    "growing list": (
        "a = []\n    while True: a.append(np.ones(10_000))",
        "exceeds-memory|never-finishes",
    ),
    "bare except": (
        "while True:\n        try: sum(range(999))\n        except: pass",
        "never-finishes",
    ),
    "printing": ("while True: print('x' * 1000)", "never-finishes"),
    "exit": ("exit()", "exits"),
    "hard exit": ("import os; os._exit(0)", "crashes"),
    "crash": ("import ctypes; ctypes.string_at(0)", "crashes"),
    "input": ("return input()", "asks-for-input"),
    "recursion": ("return normal_equation(X, y)", "endless-recursion"),
    "huge result": ("return np.full(10**7, len(X) + len(y))", "wrong-kind"),
    "other package": ("import pytest", "import-fails"),
}


def build_faulty_script(body):
    """Return the core solutions, with `body` as that of `normal_equation`."""
    return build_script(
        CORE_FUNCTION_NAMES, normal_equation=f"def normal_equation(X, y):\n    {body}"
    )


@pytest.mark.parametrize("scenario", BODY_AND_MISTAKE_ID_BY_SCENARIO)
def test_only_the_faulty_function_fails(scenario, grade_submission):
    body, expected_mistake_id = BODY_AND_MISTAKE_ID_BY_SCENARIO[scenario]
    result = grade_submission(build_faulty_script(body))
    assert get_failed_functions(result) == ["normal_equation"]
    assert result.functions["normal_equation"].mistake_id in expected_mistake_id.split("|")


@pytest.mark.parametrize("scenario", ["loop", "growing list", "hard exit", "input"])
def test_only_the_faulty_function_fails_without_a_fork_server(scenario, core_key):
    body, expected_mistake_id = BODY_AND_MISTAKE_ID_BY_SCENARIO[scenario]
    submission = build_submission(hw=build_faulty_script(body))
    launcher = create_launcher(memory_mb=400, use_fork_server=False)
    with Sandbox(Limits(), ProcessBackend(Limits(), launcher)) as sandbox:
        result = SubmissionGrader(core_key, submission, sandbox).grade_submission()
    assert get_failed_functions(result) == ["normal_equation"]
    assert result.functions["normal_equation"].mistake_id in expected_mistake_id.split("|")


@pytest.mark.parametrize(
    ("body", "finding"),
    [
        ("while True: pass", "execution exceeded the CPU limit of 0.6 s"),
        (
            "return np.ones((40000, 40000))",
            "`np.ones((40000, 40000))` exceeded the memory limit of 400 MB",
        ),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux refuses the allocation at once.")
def test_message_names_the_limit_that_was_exceeded(body, finding, core_key, sandbox):
    grader = SubmissionGrader(core_key, build_submission(hw=build_faulty_script(body)), sandbox)
    result = grader.grade_without_search(core_key.get_function("normal_equation"))
    assert result.message == f"In normal_equation, {finding}."
    assert finding.endswith(result.evidence.actual)


def test_sleep_exceeds_the_idle_timeout(grade_submission):
    result = grade_submission(build_faulty_script("import time; time.sleep(1000)"))
    assert result.functions["normal_equation"].mistake_id == "waits-too-long"


def test_total_time_of_a_submission_is_bounded(core_key, sandbox, grade_submission):
    cpu_seconds = 0.2
    infinite_loops = {
        name: f"def {name}(*args):\n    while 1: pass" for name in CORE_FUNCTION_NAMES[1:]
    }
    key = replace(core_key, limits=Limits(cpu_seconds=cpu_seconds))
    start_seconds = sandbox.used_seconds
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, **infinite_loops), key)
    assert result.functions["J"].score == 4
    assert sandbox.used_seconds - start_seconds < 41 * cpu_seconds


def test_slow_dependency_does_not_fail_its_caller(grade_submission):
    slow_gradient = SOLUTIONS["mse_gradient"].replace(
        "return", "sum(range(len(y) ** 3 * 9))\n    return"
    )
    result = grade_submission(build_script(CORE_FUNCTION_NAMES, mse_gradient=slow_gradient))
    assert get_failed_functions(result) == []


def test_output_is_truncated_and_escaped(grade_submission):
    source = "def J(theta):\n    print('\\x1b[2J' * 10**6)\n    return 0"
    output = grade_submission(source).functions["J"].evidence.output
    assert output.startswith("\\x1b[2J")
    assert len(output) < 2000
