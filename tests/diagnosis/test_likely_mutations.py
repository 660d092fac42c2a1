"""The mistake ids that test results suggest to the repair search."""

import numpy as np
import pytest

from grader.diagnosis.likely_mutations import predict_mistake_ids
from grader.models.call_result import CallResult
from tests.builders import (
    build_case,
    build_check,
    build_error,
    build_single_case_run,
    build_test_run,
    compare_implementations,
)

VECTORS = [np.array([1.0, 2.0]), np.array([3.0, 5.0]), np.array([4.0, 7.0])]
WRONG_FACTOR_IDS = {"missing-factor", "extra-part", "wrong-number", "wrong-brackets"}


@pytest.mark.parametrize(
    ("submitted", "mistake_ids"),
    [
        pytest.param(lambda x: None, {"missing-line", "result-unused"}, id="no result"),
        pytest.param(lambda x: 2 * (x - x**2), WRONG_FACTOR_IDS, id="scaled result"),
        pytest.param(lambda x: x**2 - x, {"wrong-sign"}, id="negated result"),
        pytest.param(lambda x: x - 2 * x**2, WRONG_FACTOR_IDS, id="scaled update"),
        pytest.param(lambda x: x + x**2, {"wrong-sign"}, id="negated update"),
        pytest.param(np.sin, set(), id="unrelated"),
    ],
)
def test_wrong_values_predict_mistake_ids(submitted, mistake_ids):
    test_run = compare_implementations(submitted, lambda x: x - x**2, VECTORS)
    assert predict_mistake_ids(test_run) == mistake_ids


def test_mutated_argument_predicts_shared_array():
    output = CallResult(mutated_arguments=[0], error=build_error("ValueError"))
    assert predict_mistake_ids(build_single_case_run(output, expected=1)) == {"shared-array"}


@pytest.mark.parametrize(
    ("is_edge_case", "mistake_ids"), [(False, {"misplaced-line"}), (True, set())]
)
def test_failure_in_later_ordinary_check_predicts_misplaced_line(is_edge_case, mistake_ids):
    checks = [
        build_check([build_case(expected=1)]),
        build_check([build_case(expected=2)], is_edge_case=is_edge_case),
    ]
    assert predict_mistake_ids(build_test_run(checks, [1, 5])) == mistake_ids
