"""Running a validator on one result, and the random numbers that make results repeatable."""

import random
from collections import defaultdict
from fractions import Fraction

import numpy as np
import pytest

from grader.models.answer_key import DriverScript
from grader.models.call_result import VerdictKind
from grader.models.result_types import describe_result_type
from grader.sandbox.protocol import ValidationRequest
from grader.sandbox.worker.random_state import override_random_state
from grader.sandbox.worker.validators import run_validator, serialize_result


def validate_result(body, result, solution_result=0):
    script = DriverScript("validate", f"def validate(result): {body}", [])
    result_type = describe_result_type(solution_result)
    return run_validator(ValidationRequest(script, [], serialize_result(result), result_type))


@pytest.mark.parametrize(
    ("result", "solution_result", "expected"),
    [
        ([[1], [2]], np.zeros(2), np.array([1.0, 2.0])),
        ([1.0, 2.0, 3.0], np.arange(2), np.array([1, 2, 3])),
        ([0.5], np.arange(1), np.array([0.5])),
        (np.array([[1, 2]]), [0, 0], [1, 2]),
        (np.array([1.0, 2.5]), (0, 0.0), (1, 2.5)),
        ([[1, 2], np.int64(3)], (np.zeros(2), 0), (np.array([1.0, 2.0]), 3)),
        (np.float32(0.5), 0.0, 0.5),
        (Fraction(1, 2), 0.0, 0.5),
        (2**80 + 1, 0, 2**80 + 1),
        (defaultdict(list, b=1, a=(2,)), {"a": [0], "b": 0.0}, {"b": 1.0, "a": [2]}),
        (np.array(["a", "b"]), ["c"], ["a", "b"]),
        ("12", [0, 0], "12"),
    ],
)
def test_result_is_converted_to_the_types_of_the_solution(result, solution_result, expected):
    verdict = validate_result("assert False, repr(result)", result, solution_result)
    assert verdict.message == repr(expected)


def test_series_and_arrays_are_interchangeable():
    series = pytest.importorskip("pandas").Series([1.0, 2.0])
    for result, solution_result in ((series, np.zeros(2)), ([1.0, 2.0], series), (series, series)):
        verdict = validate_result("assert False, type(result).__name__", result, solution_result)
        assert verdict.message == type(solution_result).__name__


def test_assert_without_a_message_reports_its_condition():
    verdict = validate_result("assert result > 0; assert result < 2", 5)
    assert verdict.message == "The condition `result < 2` is false."
    assert verdict.passed_assert_count == 1


@pytest.mark.parametrize(
    ("body", "result", "kind"),
    [
        ("assert result", (item for item in []), VerdictKind.NOT_PLAIN_DATA),
        ("assert result > 0", "text", VerdictKind.RAISED),
        ("raise SystemExit", 1, VerdictKind.RAISED),
        ("return bool(result)", 0, VerdictKind.RETURNED_VALUE),
    ],
)
def test_only_a_normal_return_passes(body, result, kind):
    assert validate_result(body, result).kind == kind


def draw_unseeded_numbers():
    random.seed()
    return (
        np.random.default_rng().random(),
        np.random.default_rng().random(),
        np.random.RandomState().rand(),
        np.random.rand(),
        random.Random().random(),
        random.random(),
    )


def test_unseeded_generators_are_repeatable_only_within_the_override():
    with override_random_state(1):
        first_numbers = draw_unseeded_numbers()
    with override_random_state(1):
        assert draw_unseeded_numbers() == first_numbers
    assert len(set(first_numbers)) == len(first_numbers)
    assert draw_unseeded_numbers()[0] != draw_unseeded_numbers()[0]
