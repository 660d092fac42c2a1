"""Courses with validators, tolerances and strict types: what builds, and how it grades."""

import pytest
from msgspec.structs import replace

from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from tests.authoring.helpers import build_course_key
from tests.helpers import build_submission

SOLUTIONS = """\
import numpy as np

def fit(x, y, rate=0.1):
    slope = np.zeros(1)
    for _ in range(10):
        for index in np.random.default_rng().permutation(len(x)):
            slope = slope - rate * (slope * x[index] - y[index]) * x[index]
    return slope

def pair_up(items):
    return list(zip(items, items[1:]))
"""
STUBS = '''\
def fit(x, y, rate=0.1):
    """
    >>> slope = fit(np.array([1.0, 2.0]), np.array([2.0, 4.2]))
    >>> slope
    [2]
    """
    raise NotImplementedError

def pair_up(items):
    raise NotImplementedError
'''
CHECKS = """\
from math import isfinite
import numpy as np
from grader.authoring import function

fit = function("fit", points=4)
pair_up = function("pair_up", points=2, strict_types=True, atol=0.1)

@fit.check(count=3)
def draw_line(draw):
    x = np.array([1.0, 2.0, 1.5])
    return x, x * draw.integer(2, 50)

@pair_up.check
def draw_items(draw):
    return ([draw.integer(0, 9) for _ in range(3)],)

pair_up.holds("is exact", [0, 0], atol=0)

@fit.mistake
def returns_zero(x, y, rate):
    '''never updates the slope.'''
    return np.zeros(1)

def compute_error(slope, x, y):
    return abs(y - slope * x).max()
"""
VALIDATOR = """\
@fit.validator
def validate_fit(result, x, y, rate):
    print("output of the validator")
    assert result.shape == (1,) and isfinite(result[0])
    while result[0] == 12345:
        pass
    assert compute_error(result, x, y) < rate, "the line misses a point"
"""
SHUFFLING_FIT = """\
import random

def fit(x, y, rate=0.1):
    slope = 0
    points = list(zip(x, y))
    for _ in range(10):
        random.shuffle(points)
        for a, b in points:
            slope -= rate * (slope * a - b) * a
    return [slope]
"""


def build_fit_key(directory, sandbox, checks):
    return build_course_key(directory, sandbox, solutions=SOLUTIONS, exercises=STUBS, checks=checks)


@pytest.fixture(scope="module")
def course_key(tmp_path_factory, sandbox):
    key = build_fit_key(tmp_path_factory.mktemp("course"), sandbox, CHECKS + VALIDATOR)
    return replace(key, references={}, limits=Limits(cpu_seconds=0.3))


@pytest.fixture
def grade_function(course_key, sandbox):
    def grade_function(name, source):
        grader = SubmissionGrader(course_key, build_submission(hw=source), sandbox)
        return grader.grade_function(course_key.get_function(name))

    return grade_function


@pytest.mark.parametrize("source", [SOLUTIONS, SHUFFLING_FIT], ids=["solution", "other"])
def test_different_random_answers_pass(grade_function, source, capfd):
    assert grade_function("fit", source).score == 4
    assert capfd.readouterr() == ("", "")


def test_key_has_no_expected_value_for_a_validated_function(course_key):
    assert {case.expected for case in course_key.get_function("fit").checks[0].cases} == {None}


def test_fault_is_marked_and_the_result_is_repeatable(grade_function):
    source = SOLUTIONS.replace("slope - rate", "slope + rate")
    result = grade_function("fit", source)
    assert (result.edit_count, result.score, result.location) == (1, 2, "hw.py:7")
    assert "the line misses a point" in result.message
    assert result.evidence.expected == "return a result that meets the exercise's requirements"
    assert grade_function("fit", source) == result


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("[0]", "never updates the slope"),
        ("'text'", "The result is a str, not a NumPy array of shape (1,)."),
        ("map(abs, x)", "cannot be checked"),
        ("[12345]", "exceeded the time or memory limit"),
    ],
)
def test_strange_result_fails_with_a_reason(grade_function, expression, message):
    result = grade_function("fit", f"def fit(x, y, rate=0.1):\n    return {expression}")
    assert result.score == 0
    assert message in result.message


def test_wrong_container_is_named_and_marked(grade_function):
    result = grade_function("pair_up", SOLUTIONS.replace("list(zip", "tuple(zip"))
    assert "the result is a tuple, not a list" in result.message
    assert result.edit_count == 1


def test_tolerance_of_a_check_overrides_that_of_its_function(grade_function):
    source = "def pair_up(items):\n    return [(a + 0.05, b) for a, b in zip(items, items[1:])]"
    assert grade_function("pair_up", source).failed_check_titles == ["is exact"]


@pytest.mark.parametrize(
    ("definitions", "body", "message"),
    [
        ("", "assert np.allclose(result, fit(x, y))", "calls the solution of fit"),
        ("def check_pairs(x): return pair_up(x)", "assert check_pairs(x)", "solution of pair_up"),
        ("from ex90_fit import fit as solve", "assert solve(x, y)", "is from solutions/"),
        ("import ex90_fit as module", "assert module.fit(x, y)", "uses the module ex90_fit"),
        ("", "assert result.shape == (1,)", "returns the constant 0 passes"),
        ("", "assert x.size; return list(zip(items, items[1:]))", "code from the solution"),
        ("", "print(result)", "has no assert"),
        ("", "assert result.size; return result[0] > 1", "returns a value"),
        ("", "assert result.size; return np.allclose(result * x, y, 0.1)", "returns a value"),
        ("", "assert result[0] < 0", "the solution fails this validator"),
        ("", "assert not compute_error(result, x, y) > 0.1", "nan for every float"),
    ],
)
def test_invalid_validator_is_reported(tmp_path, sandbox, definitions, body, message):
    validator = f"{definitions}\n@fit.validator\ndef validate(result, x, y, rate):\n    {body}\n"
    error = build_fit_key(tmp_path, sandbox, CHECKS + validator)
    assert message in error
    assert "checks/ex90_fit.py:" in error.replace("\\", "/")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("atol=0.1", "atol=-1", "atol=-1 is not valid"),
        ("points=4", "points=4, rtol=0.1", "have no effect"),
        ("result, x, y, rate", "result, x, y", "def validate_fit(result, x, y, rate)"),
        ("atol=0.1", "atol=9", "a constant would pass"),
    ],
)
def test_misused_option_is_reported(tmp_path, sandbox, old, new, message):
    assert message in build_fit_key(tmp_path, sandbox, (CHECKS + VALIDATOR).replace(old, new))
