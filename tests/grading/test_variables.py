"""Graded variables: which assignment counts, and what is accepted."""

import pytest
from msgspec.structs import replace

from grader.answer_key.serialization import encode_key
from grader.grading.variables import hide_answer
from grader.models.answer_key import Check, Exercise, GradedFunction, Tolerance, VariableRule
from grader.models.result_encoding import encode_result
from grader.models.submission import SourceFile, Submission
from tests.helpers import HALF_SLOPE, build_submission

RATE_RULE = VariableRule("number", [], encode_result(0.1234), Tolerance(0.01, 0))
METHOD_RULE = VariableRule("text", [*map(encode_result, ["batch", "sgd"])], encode_result("sgd"))


@pytest.fixture(scope="module")
def key(core_key):
    check = Check("value", "value", weight=1, cases=[], input_fingerprint="")
    functions = [
        GradedFunction(name, "ex10_quiz", 2, parameters=[], checks=[check], hints=(), variable=rule)
        for name, rule in (("rate", RATE_RULE), ("method", METHOD_RULE))
    ]
    exercise = Exercise("ex10_quiz", "quiz", False, ["rate", "method"], imports=[])
    return replace(core_key, exercises=[exercise], functions=functions, references={})


@pytest.mark.parametrize(
    ("source", "status", "mistake_id"),
    [
        ("rate = 0.123", "passed", None),
        ("import numpy as np\nrate = np.array([1.234]) / 10", "passed", None),
        ("def compute():\n    return 0.1234\nrate = ...\nrate = compute()", "passed", None),
        ("rate = 0\nfor _ in range(2):\n    rate += 0.0617", "passed", None),
        ("rate = 0.12", "failed", "variable-wrong-value"),
        ("rate = float('nan')", "failed", "variable-wrong-value"),
        ("rate = '0.1234'", "failed", "variable-wrong-type"),
        ("rate = 0,1234", "failed", "variable-wrong-type"),
        ("rate = [0.1, 0.1234]", "failed", "variable-wrong-type"),
        ("def rate():\n    return 0.1234", "failed", "variable-wrong-type"),
        ("class A:\n    __eq__ = lambda *a: True\nrate = A()", "failed", "variable-wrong-type"),
        ("rate = ...\nrate = 1 / 0", "failed", "variable-not-computed"),
        ("rate = 0.12.34", "failed", "variable-not-computed"),
        ("rate = ...", "not_started", None),
        ("rate = None", "not_started", None),
        ("method = 'sgd'", "not_started", None),
    ],
)
def test_number(source, status, mistake_id, key, grade_submission):
    result = grade_submission(source, key).functions["rate"]
    assert (result.status, result.mistake_id) == (status, mistake_id)
    assert result.score == (2 if status == "passed" else 0)


@pytest.mark.parametrize(
    ("value", "mistake_id"),
    [("' SGD '", None), ("'batch'", "variable-wrong-value"), ("'adam'", "variable-wrong-type")],
)
def test_choice(value, mistake_id, key, grade_submission):
    assert grade_submission(f"method = {value}", key).functions["method"].mistake_id == mistake_id


def test_answer_in_any_file_beats_the_placeholder(key, grade_submission):
    submission = build_submission(ex10_quiz="rate = ...", notes="rate = 0.1234")
    assert grade_submission(submission, key).functions["rate"].status == "passed"


def test_notebook_cell_that_ran_last_counts(key, grade_submission):
    cells = ["rate = 0.1234", "rate = 5"]
    notebook = SourceFile("hw.ipynb", cells, is_notebook=True, execution_counts=[2, 1])
    assert grade_submission(Submission([notebook]), key).functions["rate"].status == "passed"


def test_key_without_the_answer_cannot_tell_two_numbers_apart(key, grade_submission):
    hidden_key = replace(key, functions=list(map(hide_answer, key.functions)))
    assert RATE_RULE.answer.data not in encode_key(hidden_key)
    correct, wrong, text = (
        grade_submission(f"rate = {value}", hidden_key).functions["rate"]
        for value in ("0.1234", "5", "'a'")
    )
    assert replace(correct, listings=[]) == replace(wrong, listings=[])
    assert (correct.status, correct.max_score) == ("passed", 0)
    assert text.mistake_id == "variable-wrong-type"


def test_variable_that_is_computed_with_a_wrong_function_keeps_its_points(
    key, core_key, grade_submission
):
    mixed_key = replace(
        core_key,
        exercises=core_key.exercises + key.exercises,
        functions=core_key.functions[:2] + key.functions,
    )
    result = grade_submission(f"{HALF_SLOPE}\nrate = dJ(2.5617)", mixed_key)
    assert result.functions["dJ"].status == "failed"
    assert result.functions["rate"].score == 2
    assert result.functions["rate"].replaced_dependencies == ["dJ"]


def test_wrong_value_is_not_flagged_for_review(key, grade_submission):
    assert grade_submission("rate = 5", key).review_flags == []
