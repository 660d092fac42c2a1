"""The order of the diagnosis rules, and how a verified patch refines a diagnosis."""

import pytest

from grader.diagnosis.failure import Failure
from grader.diagnosis.rules import (
    diagnose_failure,
    diagnose_swallowed_error,
    is_rule_reached,
)
from grader.models.answer_key import Advice
from grader.models.call_result import CallResult
from grader.models.result_encoding import encode_result
from grader.models.submission import Submission
from tests.builders import (
    build_case,
    build_check,
    build_error,
    build_single_case_run,
    build_test_run,
)


def get_mistake_id(test_run, **diagnostics):
    failure = Failure(test_run, None, Submission(), **diagnostics)
    return diagnose_failure(failure).advice.id


def build_results(*values):
    return [CallResult(encode_result(value)) for value in values]


@pytest.mark.parametrize(
    ("actual", "mistake_id"),
    [
        (CallResult(error=build_error("ZeroDivisionError")), "divides-by-zero"),
        (None, "returns-nothing"),
        (CallResult(output="3"), "printed-not-returned"),
        ("3", "wrong-kind"),
        (float("nan"), "not-finite"),
        (4.0, "unexplained"),
    ],
)
def test_result_alone_gives_a_mistake_id(actual, mistake_id):
    assert get_mistake_id(build_single_case_run(actual, 3.0)) == mistake_id


def test_correct_value_with_a_mutated_argument_is_diagnosed():
    check = build_check([build_case([1.0], expected=3.0)], forbids_mutation=True)
    test_run = build_test_run([check], [CallResult(encode_result(3.0), mutated_arguments=[0])])
    test_run.check_verdicts[0] = False
    assert get_mistake_id(test_run) == "changes-argument"


def test_swallowed_name_error_comes_before_a_missing_return():
    traced_call = CallResult(swallowed_error=build_error("NameError"))
    test_run = build_single_case_run(None, 3.0)
    assert get_mistake_id(test_run, traced_call=traced_call) == "error-swallowed"


def test_different_value_on_a_repeated_call_is_retained_state():
    test_run = build_single_case_run(4.0, 3.0)
    assert get_mistake_id(test_run, repeated_calls=build_results(4.0, 5.0)) == "keeps-state"


@pytest.mark.parametrize("forbids_mutation", [True, False])
def test_mutation_is_mentioned_only_if_a_check_forbids_it(forbids_mutation):
    check = build_check([build_case([1.0], expected=3.0)], forbids_mutation=forbids_mutation)
    test_run = build_test_run([check], [CallResult(encode_result(4.0), mutated_arguments=[0])])
    diagnosis = diagnose_failure(Failure(test_run, None, Submission()))
    assert ("It also modifies `a` in place." in diagnosis.detail) == forbids_mutation


def test_none_is_an_ordinary_wrong_value_if_another_case_expects_it():
    check = build_check([build_case(expected=value) for value in (3, None, 4)])
    assert get_mistake_id(build_test_run([check], [None, None, 4])) == "unexplained"


@pytest.mark.parametrize(("last_output", "mistake_id"), [(3, "edge"), (9, "unexplained")])
def test_edge_case_advice_is_given_only_if_every_ordinary_case_passes(last_output, mistake_id):
    checks = [
        build_check([build_case(expected=1)], is_edge_case=True, advice=Advice("edge", "", ())),
        build_check([build_case(expected=3)]),
    ]
    assert get_mistake_id(build_test_run(checks, [2, last_output])) == mistake_id


@pytest.mark.parametrize(
    ("actual", "expected"), [(CallResult(error=build_error("TypeError")), False), (4.0, True)]
)
def test_rule_is_reached_only_if_no_earlier_one_matches(actual, expected):
    failure = Failure(build_single_case_run(actual, 3.0), None, Submission())
    assert is_rule_reached(diagnose_swallowed_error, failure) == expected


def test_print_in_place_of_return_is_highlighted(grade_submission):
    result = grade_submission("def dJ(theta):\n    print(2 * theta - 5)").functions["dJ"]
    assert result.mistake_id == "printed-not-returned"
    assert result.listings[0].highlights == [(2, 4, 24)]
