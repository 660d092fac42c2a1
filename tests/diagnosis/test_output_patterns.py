"""Diagnoses from the plot, type, shape and values of a wrong output."""

import numpy as np
import pytest

from grader.diagnosis import output_patterns
from grader.diagnosis.plot_patterns import diagnose_plot
from grader.diagnosis.wrong_values import diagnose_values
from grader.models.answer_key import Curve, ExpectedPlot
from grader.models.call_result import CallResult
from grader.models.values import Array
from tests.builders import (
    build_case,
    build_check,
    build_series,
    build_single_case_run,
    build_test_run,
    compare_implementations,
)

SHAPES = [(3, 2), (4, 3), (5, 2)]
MATRICES = [np.sqrt(np.arange(np.prod(shape)) + 2).reshape(shape) for shape in SHAPES]
CURVE = ExpectedPlot(curve=Curve(coefficients=[1, 0, 0], span=(0, 7)))
POINTS = ExpectedPlot(points=Array.from_numpy([[1.0, 2.0], [3.0, 4.0]]))
LINES = ExpectedPlot(lines=Array.from_numpy([[0.0, 1.0]]))


def sum_columns(matrix):
    return matrix.sum(axis=0)


@pytest.mark.parametrize(
    ("expected_plot", "drawn_points", "mistake_id"),
    [
        (CURVE, None, "nothing-drawn"),
        (CURVE, [[1, 5], [2, 5]], "curve-missing"),
        (CURVE, [[1, 1], [2, 4]], "curve-incomplete"),
        (POINTS, [[2, 1], [4, 3]], "axes-swapped"),
        (POINTS, [[1, 2]], "points-missing"),
        (LINES, [[0, 1], [1, 1]], "lines-missing"),
    ],
)
def test_wrong_plot_is_diagnosed(expected_plot, drawn_points, mistake_id):
    output = CallResult(plot_series=[build_series(drawn_points)] if drawn_points else [])
    test_run = build_test_run([build_check([build_case(expected_plot=expected_plot)])], [output])
    assert diagnose_plot(test_run).advice.id == mistake_id


@pytest.mark.parametrize("actual", ["1", True, {1}, {1: 1}, object()])
def test_non_numeric_result_has_wrong_type(actual):
    diagnosis = output_patterns.diagnose_type(build_single_case_run(actual, expected=1))
    assert diagnosis.advice.id == "wrong-kind"


@pytest.mark.parametrize(
    ("actual", "expected", "mistake_id"),
    [
        (1, ([1, 2], 3), "wrong-parts"),
        (([1, 2], 3), [1, 2], "extra-parts"),
        ((3, [1, 2]), ([1, 2], 3), "parts-out-of-order"),
        (1, [1, 2], "one-number"),
        ([1, 2], 1, "many-numbers"),
        (np.ones((2, 2)), [1, 2], "table-for-vector"),
        (MATRICES[0].T, MATRICES[0], "transposed"),
        ([1, 2, 3], [1, 2], "wrong-shape"),
    ],
)
def test_wrong_shape_is_diagnosed(actual, expected, mistake_id):
    test_run = build_single_case_run(actual, expected, result_ndims=(1,))
    diagnosis = output_patterns.diagnose_return_count(test_run)
    diagnosis = diagnosis or output_patterns.diagnose_shape(test_run)
    assert diagnosis.advice.id == mistake_id


@pytest.mark.parametrize(
    ("actual", "mistake_id"),
    [
        ([2, 3], "path-starts-wrong"),
        ([1, 2, 9], "path-leaves"),
        ([1, 2], "path-too-short"),
        ([1, 2, 3, 4], "path-too-long"),
    ],
)
def test_wrong_history_is_diagnosed(actual, mistake_id):
    test_run = build_single_case_run(actual, expected=[1, 2, 3], history_variable="x")
    assert output_patterns.diagnose_history(test_run).advice.id == mistake_id


def test_returned_argument_is_diagnosed():
    test_run = compare_implementations(np.copy, np.square, MATRICES)
    assert output_patterns.diagnose_returned_argument(test_run).advice.id == "returns-argument"


@pytest.mark.parametrize(
    ("submitted", "mistake_id"),
    [
        (lambda matrix: -sum_columns(matrix), "flipped-sign"),
        (lambda matrix: 3 * sum_columns(matrix), "constant-factor"),
        (lambda matrix: matrix.mean(axis=0), "row-count-factor"),
        (lambda matrix: sum_columns(matrix) + 7, "constant-offset"),
        (lambda matrix: sum_columns(matrix)[::-1], "entries-out-of-order"),
        (lambda matrix: sum_columns(matrix).round(2), "rounded"),
        (lambda matrix: sum_columns(matrix).astype(int), "rounded"),
        (lambda matrix: sum_columns(matrix) * (1 + 1e-5), "slightly-off"),
    ],
)
def test_relation_on_every_call_is_diagnosed(submitted, mistake_id):
    test_run = compare_implementations(submitted, sum_columns, MATRICES)
    assert diagnose_values(test_run).advice.id == mistake_id


@pytest.mark.parametrize(
    ("submitted", "factor"),
    [
        (lambda matrix: sum_columns(matrix) / 2, "1/2"),
        (lambda matrix: np.pi * sum_columns(matrix), "3.14159"),
        (lambda matrix: matrix.mean(axis=0), "1/m"),
        (lambda matrix: 2 * len(matrix) * sum_columns(matrix), "2 * m"),
    ],
)
def test_detail_states_the_factor(submitted, factor):
    test_run = compare_implementations(submitted, sum_columns, MATRICES)
    assert f" is {factor} times " in diagnose_values(test_run).detail


def test_one_wrong_tuple_element_is_diagnosed():
    test_run = compare_implementations(
        lambda matrix: (sum_columns(matrix), matrix.size),
        lambda matrix: (sum_columns(matrix), matrix.max()),
        MATRICES,
    )
    diagnosis = diagnose_values(test_run)
    assert diagnosis.advice.id == "partly-wrong"
    assert diagnosis.finding == "the second return value is wrong"


def test_tiny_error_is_not_a_factor_of_a_size_that_never_varies():
    matrices = [MATRICES[0] * scale for scale in (1, 2, 3)]
    test_run = compare_implementations(lambda x: x.sum() * (1 + 3e-7), np.sum, matrices)
    diagnosis = diagnose_values(test_run)
    assert diagnosis.advice.id == "slightly-off"
    assert diagnosis.detail == (
        "The result differs from the expected value by 3.7e-06; the tolerance is 1.2e-06."
    )


@pytest.mark.parametrize(
    ("actual_values", "expected_values"),
    [
        pytest.param([2, 2, 0, 2], [1, 1, 0, 1], id="factor on one distinct value"),
        pytest.param([2, 3, 2, 3], [1, 2, 1, 2], id="offset on two distinct values"),
        pytest.param([0, 0, 0, 0], [0.1, 0.2, 0.3, 0.4], id="rounding to a constant"),
    ],
)
def test_relation_that_small_numbers_fit_by_chance_is_not_reported(actual_values, expected_values):
    check = build_check([build_case(expected=value) for value in expected_values])
    assert diagnose_values(build_test_run([check], actual_values)) is None


def test_factor_of_a_list_names_its_length():
    inputs = [[1, 2], [3, 4, 8], [5, 6, 7, 9]]
    test_run = compare_implementations(sum, lambda items: sum(items) / len(items), inputs)
    assert diagnose_values(test_run).detail.endswith("where m is the length of `a`.")


def test_history_names_the_first_incorrect_iteration():
    check = build_check([build_case(1.0, expected=[1.0, 2.0, 3.0])])
    test_run = build_test_run([check], [[1.0, 2.0, 9.0]], history_variable="x")
    assert output_patterns.diagnose_history(test_run).finding == (
        "iteration 2 is the first to give an incorrect value: the element at index 2 of the "
        "history is 9.0, not 3.0"
    )


def test_two_calls_are_too_few_for_a_pattern():
    test_run = compare_implementations(np.copy, np.negative, MATRICES[:2])
    assert diagnose_values(test_run) is None
    assert output_patterns.diagnose_returned_argument(test_run) is None


@pytest.mark.parametrize(
    "diagnose",
    [
        diagnose_plot,
        output_patterns.diagnose_type,
        output_patterns.diagnose_shape,
        output_patterns.diagnose_history,
        output_patterns.diagnose_returned_argument,
        diagnose_values,
    ],
)
def test_unrelated_values_match_no_pattern(diagnose):
    assert diagnose(compare_implementations(np.sin, np.square, MATRICES)) is None
