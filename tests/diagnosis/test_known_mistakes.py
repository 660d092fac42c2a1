"""Matching a learner's outputs with the stored outputs of known mistakes."""

import pytest

from grader.diagnosis.known_mistakes import match_known_mistake
from grader.models.answer_key import Advice, KnownMistake, MistakeOutput
from grader.models.call_result import CallError, CallResult, ErrorKind
from grader.models.result_encoding import encode_result
from tests.builders import build_case, build_check, build_error, build_test_run

EXCEPTION = CallResult(error=build_error("ValueError"))


def build_mistake(mistake_id, values, **output_fields):
    """Return a KnownMistake that gives `values` on the first cases of the first check."""
    outputs = [
        MistakeOutput(check_index=0, case_index=index, value=encode_result(value), **output_fields)
        for index, value in enumerate(values)
    ]
    return KnownMistake(Advice(mistake_id, "", ()), outputs)


def diagnose_outputs(outputs, mistakes, **check_fields):
    """Match `outputs` with `mistakes`, in a check whose cases all expect 0."""
    check = build_check([build_case(expected=0) for _ in outputs], **check_fields)
    return match_known_mistake(build_test_run([check], outputs, mistakes=mistakes))


def test_mistake_with_most_matching_outputs_is_the_root_cause():
    mistakes = [
        build_mistake("one-output", [1]),
        build_mistake("two-outputs", [1, 2]),
        build_mistake("later-duplicate", [1, 2]),
    ]
    diagnosis = diagnose_outputs([1, 2], mistakes)
    assert diagnosis.advice.id == "two-outputs"
    assert diagnosis.is_root_cause


@pytest.mark.parametrize("outputs", [[9, 2, 3, 4], [1, 2, 3, 9], [1, 2, 3, 0]])
def test_one_different_value_rules_a_mistake_out(outputs):
    assert diagnose_outputs(outputs, [build_mistake("known", [1, 2, 3, 4])]) is None


def test_exception_is_tolerated_only_with_three_matching_outputs():
    mistakes = [build_mistake("known", [1, 2, 3, 4])]
    assert diagnose_outputs([1, 2, 3, EXCEPTION], mistakes).advice.id == "known"
    assert diagnose_outputs([1, 2, EXCEPTION, EXCEPTION], mistakes) is None


def test_matching_timeout_is_not_a_root_cause():
    timeout = CallResult(error=CallError(ErrorKind.LIMIT_EXCEEDED))
    mistake = build_mistake("endless", [None], error_type=ErrorKind.LIMIT_EXCEEDED.value)
    diagnosis = diagnose_outputs([timeout], [mistake])
    assert diagnosis.advice.id == "endless"
    assert not diagnosis.is_root_cause


@pytest.mark.parametrize(
    ("length", "compared_length", "is_match"),
    [(10, None, True), (11, None, False), (13, 2, True), (14, 2, False)],
)
def test_long_output_matches_by_prefix_and_length(length, compared_length, is_match):
    mistake = build_mistake("long", [[0, 1]], full_length=10)
    diagnosis = diagnose_outputs([list(range(length))], [mistake], compared_length=compared_length)
    assert (diagnosis is not None) is is_match
