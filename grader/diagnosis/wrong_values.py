"""Diagnoses a result that has the expected type and shape, but incorrect values."""

import numpy as np

from grader.comparison.values import get_arrays, get_max_magnitude, pair_arrays
from grader.diagnosis.messages import Diagnosis, add_sentence, build_diagnosis, build_finding
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.return_values import (
    count_return_values,
    describe_first_difference,
    describe_wrong_return_values,
    find_wrong_indices,
    pair_return_values,
)
from grader.diagnosis.value_relations import Sample, diagnose_relation
from grader.models.case_results import CaseResult, TestRun
from grader.models.values import Array, Value

_MAX_SAMPLE_MAGNITUDE = 1e9  # A call with a larger expected value is not used to find a relation.
_IDS_WITHOUT_NUMBERS = ("slightly-off", "rounded", "entries-out-of-order")


def diagnose_values(test_run: TestRun, code: ParsedFunction | None = None) -> Diagnosis | None:
    """Report which return values are incorrect, and any relation that holds on every call."""
    failure = test_run.first_failure
    count = count_return_values(test_run, code)
    wrong_indices = find_wrong_indices(failure, count)
    wrong_values_clause = describe_wrong_return_values(test_run, code)
    subject = "the result"
    if wrong_values_clause:
        subject = "it" if len(wrong_indices) == 1 else "each"
    first_parameter = next(iter(test_run.function.parameters), "")
    relation = diagnose_relation(
        _collect_samples(test_run, count, wrong_indices), subject, first_parameter
    )
    difference = format_sentence(describe_first_difference(test_run, code))
    if relation and not relation.detail and relation.advice.id in _IDS_WITHOUT_NUMBERS:
        relation = add_sentence(relation, difference)
    if not wrong_values_clause:
        return relation
    if relation is None:
        return build_finding("partly-wrong", wrong_values_clause, detail=difference)
    return relation._replace(finding=wrong_values_clause, detail=relation.detail or difference)


def diagnose_first_difference(test_run: TestRun, code: ParsedFunction | None = None) -> Diagnosis:
    """Describe the first incorrect part of the result, with the failed check's advice if any."""
    failure = test_run.first_failure
    clause = describe_first_difference(test_run, code)
    if failure.check.advice and not failure.check.is_edge_case:
        return Diagnosis(failure.check.advice, format_sentence(clause))
    if _is_finite(failure.case.expected) and not _is_finite(failure.call_result.value):
        return build_diagnosis("not-finite", format_sentence(clause))
    return build_finding("unexplained", clause)


def format_sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}." if clause else ""


def _collect_samples(test_run: TestRun, count: int, indices: list[int]) -> list[Sample]:
    """Return the results of the ordinary checks and the failed one, or their values at `indices`.

    There are none if any call returned something that cannot be paired with the expected value.
    """
    samples = []
    for result in test_run.case_results:
        is_examined = not result.check.is_edge_case or result.check is test_run.first_failure.check
        if not is_examined or result.call_result.error:
            continue
        value_pairs = [(result.call_result.value, result.case.expected)]
        if indices and (return_values := pair_return_values(result, count)):
            value_pairs = [return_values[index] for index in indices]
        for actual, expected in value_pairs:
            pairs = pair_arrays(actual, expected)
            if pairs is None and not result.is_correct:
                return []
            samples += [
                Sample(*pair, _get_input_shape(result))
                for pair in pairs or []
                if _can_show_relation(pair.expected)
            ]
    return samples


def _get_input_shape(case_result: CaseResult) -> tuple[int, ...]:
    argument = next(iter(case_result.case.args), None)
    if isinstance(argument, list):
        return (len(argument),)
    return argument.shape if isinstance(argument, Array) else ()


def _can_show_relation(expected: np.ndarray) -> bool:
    return (
        expected.size > 0
        and get_max_magnitude(expected) < _MAX_SAMPLE_MAGNITUDE
        and bool(np.isfinite(expected).all())
    )


def _is_finite(value: Value) -> bool:
    return all(np.isfinite(array).all() for array in get_arrays(value))
