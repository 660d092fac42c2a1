"""Predicts which kinds of mutation will repair a function, from its test results alone."""

import numpy as np

from grader.comparison.values import compare_elements, pair_arrays
from grader.diagnosis.wrong_values import diagnose_values
from grader.models.case_results import CaseResult, TestRun
from grader.models.values import Array

_WRONG_FACTOR_IDS = {"missing-factor", "extra-part", "wrong-number", "wrong-brackets"}
_MISTAKE_IDS_BY_PATTERN_ID = {
    "constant-factor": _WRONG_FACTOR_IDS,
    "row-count-factor": _WRONG_FACTOR_IDS,
    "flipped-sign": {"wrong-sign"},
}


@np.errstate(all="ignore")
def predict_mistake_ids(test_run: TestRun) -> set[str]:
    """Return the mistake ids of the mutations that the repair search should try early."""
    failure = test_run.first_failure
    mistake_ids: set[str] = set()
    advice = failure.check.advice
    if test_run.first_mutation or (advice and advice.id == "wrong-on-integers"):
        mistake_ids.add("shared-array")
    if failure.is_correct or failure.call_result.error:
        return mistake_ids
    if failure.call_result.value is None and not failure.case.expects_none:
        return mistake_ids | {"missing-line", "result-unused"}
    if test_run.check_verdicts[0] and not failure.check.is_edge_case:
        mistake_ids.add("misplaced-line")
    expected = failure.case.expected
    if isinstance(expected, Array) and expected.is_integer:
        return mistake_ids  # Small integers have a simple ratio by chance.
    if pattern := diagnose_values(test_run):
        mistake_ids |= _MISTAKE_IDS_BY_PATTERN_ID.get(pattern.advice.id, set())
    if ratio := _compute_update_ratio(failure):
        mistake_ids |= _WRONG_FACTOR_IDS if ratio > 0 else {"wrong-sign"}
    return mistake_ids


def _compute_update_ratio(case_result: CaseResult) -> float:
    """Return r if `actual - argument == r * (expected - argument)` for an argument, or else 0."""
    pairs = pair_arrays(case_result.call_result.value, case_result.case.expected)
    if not pairs or pairs[0].expected.size < 2:
        return 0
    actual = pairs[0].actual.ravel()
    expected = pairs[0].expected.ravel()
    for argument in case_result.case.args:
        if not isinstance(argument, Array) or argument.shape != expected.shape:
            continue
        actual_change = actual - argument.ndarray
        expected_change = expected - argument.ndarray
        index = abs(expected_change).argmax()
        ratio = float(actual_change[index] / expected_change[index])
        if np.isfinite(ratio) and compare_elements(actual_change, ratio * expected_change).all():
            return ratio
    return 0
