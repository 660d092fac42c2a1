"""The repair search end to end: the faulty line and the message."""

import json

import pytest

from grader.grading.pipeline import SubmissionGrader
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    SOLUTIONS,
    Answer,
    build_script,
    build_submission,
    read_labelled_answers,
    write_files,
)
from tests.repair.mutation_testing import find_surviving_mutations

FIXED_HALF_SLOPE = "2 * (theta - 2.5)"
SHADOWED_FUNCTION = SOLUTIONS["gradient_descent"].replace(
    "history.append(last - eta * dJ(last))", "dJ = dJ(last); history.append(last - eta * dJ)"
)
SWALLOWED_ERROR = "def dJ(t):\n  try:\n    return q * (t - 2.5)\n  except:\n    return 0"
MISSING_AXIS = (
    "def standardize(X):\n    m = X.mean()\n    s = X.std()\n    return (X - m) / s, m, s"
)
ADDED_LIST = "def unscale(t, m, s):\n    w = t[1:] / s\n    return [t[0] - w @ m] + w"
PLOTTED_DERIVATIVE = SOLUTIONS["plot_theta_history"].replace(
    "[J(theta) for theta in theta_h", "[dJ(theta) for theta in theta_h"
)


def get_highlighted_text(result):
    return [
        listing.text.split("\n")[line_number - listing.first_line][start:end]
        for listing in result.listings
        for line_number, start, end in listing.highlights
    ]


def test_search_locates_nine_in_ten_single_faults(grade_function):
    answers = [answer for answer in read_labelled_answers("slips") if answer.fault_count == "one"]
    located_count = 0
    for answer in answers:
        location = grade_function(answer.function, answer.source).location
        located_count += int(location.split(":")[1]) in answer.faulty_lines
    assert len(answers) > 16
    assert located_count >= 0.9 * len(answers)


@pytest.mark.parametrize(
    ("name", "source", "highlighted_text", "mistake_id"),
    [
        ("dJ", "def dJ(θ):\n\treturn 2 * (θ + 2.5)", ["+"], "centre-sign"),
        ("dJ", "def dJ(t):\n    return 2 * (t − 2.5)", ["−"], "pasted-character"),
        ("dJ", "def dJ(t)\n    return 2 * (t - 2.5)", [")"], "syntax-error"),
        ("dJ", "def dJ(t):\n    s = 2 * (t - 2.5)\nreturn s", ["return s"], "left-the-function"),
        ("dJ", SWALLOWED_ERROR, ["q"], "error-swallowed"),
        ("gradient_descent", SHADOWED_FUNCTION, ["dJ"], "name-hides-function"),
        ("standardize", MISSING_AXIS, ["X.mean()", "X.std()"], "no-axis"),
        ("unscale", ADDED_LIST, ["[t[0] - w @ m] + w"], "not-joined"),
        ("plot_theta_history", PLOTTED_DERIVATIVE, ["dJ"], "slope-for-loss"),
    ],
)
def test_fault_is_highlighted_and_named(name, source, highlighted_text, mistake_id, grade_function):
    result = grade_function(name, source)
    assert get_highlighted_text(result) == highlighted_text
    assert result.mistake_id == mistake_id, result.message


def test_fault_that_the_smallest_case_hides_is_repaired_too(grade_function):
    source = """\
def gradient_descent(initial_theta, eta, n_iters=10000, epsilon=1e-8):
    theta = initial_theta
    for i in range(n_iters + 1):
        steps = [initial_theta]
        old = theta
        theta = theta - eta * dJ(theta)
        steps.append(theta)
        if abs(J(theta) - J(old)) < epsilon:
            break
    return steps"""
    result = grade_function("gradient_descent", source)
    assert result.edit_count == 2
    assert "`steps = [initial_theta]` is inside the loop" in result.message


@pytest.mark.parametrize("parameters", ["theta, X_b", "X_b"])
def test_wrong_parameters_are_marked_on_the_def_line(parameters, grade_function):
    result = grade_function("predict", f"def predict({parameters}):\n    return X_b @ theta")
    assert "`theta`" in result.message
    assert get_highlighted_text(result) == [parameters]


def test_search_locates_infinite_loop_condition(grade_function, core_key):
    (answer,) = (answer for answer in read_labelled_answers("slips") if answer.label == "made-02")
    result = grade_function(answer.function, answer.source, core_key)
    assert get_highlighted_text(result) == ["or"]
    assert result.score == 8


@pytest.mark.parametrize(
    ("label", "expected_text"),
    [
        ("t06", "`abs"),
        ("t10", "`history = []` starts empty"),
        ("t12", "`steps = steps.append(x)` loses the list"),
        ("t22", "`range(1, len(y))` starts one element too late"),
        ("t50", "parentheses are missing in `2 / largest * 2 / rows`"),
        ("t62", "`(high - low) / 2 * h`"),
    ],
)
def test_message_quotes_the_faulty_code(label, expected_text, grade_function):
    [answer] = [each for each in read_labelled_answers("misconceptions") if each.label == label]
    assert expected_text in grade_function(answer.function, answer.source).message


@pytest.mark.parametrize(
    "source",
    [
        "def dJ(t):\n    if abs(t - 2.5) < 1:\n        return 0\n    return 2 * (t - 2.5)",
        "def dJ(t):\n    h = 1\n    if abs(t - 2.5) < h:\n        return 0\n    return 2 * t - 5",
    ],
)
def test_needless_branch_is_deleted_and_not_moved_away_from_the_cases(source, grade_function):
    result = grade_function("dJ", source)
    assert result.mistake_id == "extra-line"
    assert get_highlighted_text(result)[0].startswith("if abs")


def test_variable_trace_is_shown_without_a_patch(grade_function):
    source = "def mse(X, y, t):\n    a = np.cos(X)\n    b = a.size\n    return np.tan(b)"
    variable_trace = grade_function("mse", source).evidence.variable_trace
    assert "(shape (2, 2))" in variable_trace[0]
    assert "b = 4" in variable_trace[1]


def test_search_continues_after_an_edit_hangs_in_c_code(grade_function):
    result = grade_function("dJ", "def dJ(t):\n    unused = 99999 * 9999999\n    return t - 2.5")
    assert result.near_miss_points == 2


def test_result_does_not_contain_the_patched_code(answer_key, sandbox):
    submission = build_submission(hw=build_script(dJ=HALF_SLOPE))
    result = SubmissionGrader(answer_key, submission, sandbox).grade_submission()
    assert FIXED_HALF_SLOPE not in repr(result)


def test_class_outputs_have_highlights_but_not_the_patched_code(tmp_path, run_cli, monkeypatch):
    write_files(tmp_path, {"class/ana.py": build_script(CORE_FUNCTION_NAMES, dJ=HALF_SLOPE)})
    monkeypatch.chdir(tmp_path)
    run_cli("grade", "class", "--out", "out", "--trusted")
    leaking_paths = [
        path
        for path in (tmp_path / "out").rglob("*.*")
        if path.suffix in (".html", ".json") and FIXED_HALF_SLOPE in path.read_text("utf-8")
    ]
    (record,) = json.loads((tmp_path / "out" / "results.json").read_bytes())["submissions"]
    assert leaking_paths == []
    assert record["functions"]["dJ"]["code"][0]["marks"] != []
    assert record["functions"]["dJ"]["edit_count"] == 1
    assert record["functions"]["J"]["edit_count"] is None


@pytest.mark.parametrize("name", ["dJ", "mse_gradient", "unscale", "learning_schedule"])
def test_checks_catch_every_changed_number_sign_or_operator(name, answer_key, sandbox):
    answer = Answer(name, "", SOLUTIONS[name])
    tried_count, survivors = find_surviving_mutations(answer_key, sandbox, answer, max_count=150)
    mistake_ids = ("wrong-number", "wrong-sign", "wrong-operator", "missing-factor", "wrong-index")
    assert tried_count > 20
    assert [
        survivor
        for survivor in survivors
        if survivor.mistake_id in mistake_ids and survivor.diff_lines
    ] == []
