"""The fitness of a candidate's result, and the line limit of a test case."""

import pytest

from grader.models.answer_key import Advice, KnownMistake, MistakeOutput
from grader.models.call_result import CallResult
from grader.models.result_encoding import encode_result
from grader.repair.fitness import CORRECT_FITNESS, ScreeningCase
from tests.builders import build_case, build_check, build_error, build_function

EXPECTED = [1.0, 2.0, 3.0]


def build_screening_case(mistakes=(), expected=EXPECTED, **check_fields):
    check = build_check([build_case(1.0, expected=expected)], **check_fields)
    return ScreeningCase(build_function([check], mistakes=list(mistakes)), (0, 0))


def compute_fitness(case, value, **fields):
    return case.rate_result(CallResult(encode_result(value), **fields)).fitness


@pytest.mark.parametrize(
    "values",
    [
        [None, [9.0], [9.0, 8.0, 7.0], [1.0, 8.0, 7.0], [2.0, 4.0, 6.0], EXPECTED],
        [None, 4, "xy", "xyz", "cab", "abx", "abc"],
        [[], [("b", 9)], [("b", 2), ("a", 1)], [("a", 1), ("b", 2)]],
        [{}, {"a": 9}, {"a": 1, "b": 9}, {"a": 1, "b": 2}],
        [None, 9, 4, 3],
        [None, 1.234567, 5.0, 2.5],
        [None, False, True],
    ],
)
def test_fitness_rises_towards_the_expected_value(values):
    case = build_screening_case(expected=values[-1])
    fitnesses = [compute_fitness(case, value) for value in values]
    assert fitnesses == sorted(set(fitnesses))
    assert fitnesses[-1] == CORRECT_FITNESS


@pytest.mark.parametrize(
    ("actual", "expected"),
    [([1e-12, 0.0], [0.0, 0.0]), ([], []), (None, None), ([float("inf")], [float("inf")])],
)
def test_result_that_the_checks_accept_is_correct(actual, expected):
    assert compute_fitness(build_screening_case(expected=expected), actual) == CORRECT_FITNESS


def test_error_has_no_fitness():
    assert (
        build_screening_case().rate_result(CallResult(error=build_error("TypeError"))).fitness == 0
    )


def test_known_mistake_is_fitter_than_an_unknown_one():
    output = MistakeOutput(0, 0, encode_result([9.0, 8.0, 7.0]))
    case = build_screening_case([KnownMistake(Advice("id", "", ()), [output])])
    assert compute_fitness(case, [9.0, 8.0, 7.0]) > compute_fitness(case, [9.0, 8.0, 6.0])


def test_mutation_lowers_fitness_only_where_it_is_forbidden():
    allowing_case = build_screening_case()
    forbidding_case = build_screening_case(forbids_mutation=True)
    assert compute_fitness(allowing_case, EXPECTED, mutated_arguments=[0]) == CORRECT_FITNESS
    assert compute_fitness(forbidding_case, EXPECTED, mutated_arguments=[0]) < CORRECT_FITNESS


def test_long_running_check_gets_a_higher_line_limit():
    assert build_screening_case(timeout_seconds=3).line_limit > build_screening_case().line_limit
