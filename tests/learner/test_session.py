"""Which function a learner's command applies to."""

import pytest

from grader.grading.pipeline import SubmissionGrader
from grader.learner.check import format_course_summary
from grader.learner.session import find_target_function
from tests.helpers import IMPORTS, SOLUTIONS, build_script, build_submission


@pytest.mark.parametrize(
    ("name", "expected_name"),
    [(None, "dJ"), ("J", "J"), ("ex01_loss", "dJ"), ("ex02_descent", "gradient_descent")],
)
def test_name_selects_a_function_or_the_first_unsolved_one(name, expected_name, core_key, sandbox):
    grader = SubmissionGrader(core_key, build_submission(hw=build_script(["J"])), sandbox)
    assert find_target_function(grader, name).name == expected_name


@pytest.mark.parametrize(
    ("source", "expected_name"),
    [
        ("def add_bias(X):\n    return X", "add_bias"),
        ("def addbias(X):\n    return X", "add_bias"),
        (SOLUTIONS["add_bias"], "J"),
        ("def mse(X_b, y, theta):\n    return sum(predict(X_b, theta) - y)", "predict"),
        (
            "def residuals(X_b, y, theta):\n    return predict(X_b, theta) - y\n"
            "def mse(X_b, y, theta):\n    return sum(residuals(X_b, y, theta))",
            "predict",
        ),
    ],
    ids=["failing", "misspelled", "passing", "dependency", "dependency_of_helper"],
)
def test_incorrect_attempt_precedes_unrelated_unwritten_functions(
    source, expected_name, core_key, sandbox
):
    stub = "def predict(X_b, theta):\n    raise NotImplementedError\n"
    grader = SubmissionGrader(core_key, build_submission(hw=IMPORTS + stub + source), sandbox)
    assert find_target_function(grader).name == expected_name
    assert f" {expected_name} (" in format_course_summary(grader)[-1].text
