"""Diagnoses a failure from the form of the returned value: its type, shape or elements.

Each diagnose_* function returns None if its pattern does not hold on every call that it examines.
rules.py decides the order in which they are tried. `code` is None if it could not be parsed.
"""

from functools import partial
from itertools import permutations

import numpy as np

from grader.comparison.cases import equals_argument, is_argument_returned
from grader.comparison.values import compare_elements, compare_values, get_arrays
from grader.diagnosis.differences import (
    find_difference,
    format_short_value,
    get_elements,
    get_length,
    subtract_items,
)
from grader.diagnosis.messages import Diagnosis, build_diagnosis, build_finding
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.return_values import (
    count_return_values,
    describe_first_difference,
    name_return_values,
    pair_return_values,
)
from grader.diagnosis.value_relations import MIN_SAMPLE_COUNT
from grader.models.case_results import CaseResult, TestRun
from grader.models.tables import Table
from grader.models.values import (
    Array,
    ExactValue,
    MixedCollection,
    Value,
)
from grader.repair.findings import quote_code

_MAX_PERMUTED_TUPLE_LENGTH = 4
_MAX_EXAMINED_FAILURES = 20
_MIN_CONSTANT_RESULT_COUNT = 5


def diagnose_type(test_run: TestRun) -> Diagnosis | None:
    """Diagnose a first failure whose type no test case expects, such as a string for a number."""
    failure = test_run.first_failure
    uses_arrays = test_run.function.uses_arrays
    actual_type = _describe_type(failure.call_result.value, uses_arrays)
    if any(
        _describe_type(case.expected, uses_arrays) == actual_type
        for check in test_run.function.checks
        for case in check.cases
    ):
        return None
    expected_type = _describe_type(failure.case.expected, uses_arrays)
    return build_finding("wrong-kind", f"the result is {actual_type}, not {expected_type}")


def diagnose_return_count(
    test_run: TestRun, code: ParsedFunction | None = None
) -> Diagnosis | None:
    """Diagnose a first failure with too few or too many return values, or a wrong order of them."""
    failure = test_run.first_failure
    actual = failure.call_result.value
    count = count_return_values(test_run, code)
    if count == 1:
        is_ragged = isinstance(actual, list) and len(get_arrays(actual)) > 1
        is_extra = is_ragged and test_run.function.uses_arrays
        return build_diagnosis("extra-parts") if is_extra else None
    if get_length(failure.case.expected) != count:
        return None
    pairs = pair_return_values(failure, count)
    if not pairs:
        return build_diagnosis("wrong-parts", f"The exercise specifies {count}.")
    if all(_has_reordered_values(result, count) for result in _list_failures(test_run)):
        return build_diagnosis("parts-out-of-order")
    return None


def diagnose_shape(test_run: TestRun, code: ParsedFunction | None = None) -> Diagnosis | None:
    """Diagnose a first failure that returned an array of the wrong shape."""
    if not test_run.function.uses_arrays:
        return None
    failure = test_run.first_failure
    count = count_return_values(test_run, code)
    pairs = pair_return_values(failure, count)
    for index, values in enumerate(pairs or [(failure.call_result.value, failure.case.expected)]):
        actual_arrays, expected_arrays = map(get_arrays, values)
        if len(actual_arrays) != 1 or len(expected_arrays) != 1:
            continue
        actual = actual_arrays[0]
        expected = expected_arrays[0]
        if actual.squeeze().shape != expected.squeeze().shape:
            subject = name_return_values(test_run, [index], code) if pairs else "the result"
            finding = f"{subject} {_contrast_shapes(actual.shape, expected.shape)}"
            return build_finding(_classify_shape_mismatch(actual, expected), finding)
    return None


def diagnose_history(test_run: TestRun) -> Diagnosis | None:
    """For a function that returns one value per iteration, report where the values first differ."""
    failure = test_run.first_failure
    actual_value = failure.call_result.value
    expected_value = failure.case.expected
    if not test_run.function.history_variable:
        return None
    if not (isinstance(actual_value, Array) and isinstance(expected_value, Array)):
        return None
    expected = expected_value.ndarray
    actual = actual_value.ndarray
    if expected.ndim == 1 and actual.ndim:
        actual = np.atleast_1d(actual.squeeze())
    if not actual.ndim or not len(actual) or actual.shape[1:] != expected.shape[1:]:
        return None

    length = min(len(actual), len(expected), failure.check.compared_length or len(actual))
    difference = find_difference(
        Array.from_numpy(actual[:length]),
        Array.from_numpy(expected[:length]),
        tolerance=failure.case.tolerance,
    )
    if difference is None:
        mistake_id = "path-too-short" if len(actual) < len(expected) else "path-too-long"
        detail = f"The history has length {len(actual)}, not {len(expected)}."
        return build_diagnosis(mistake_id, detail)
    index = difference.subscripts[0]
    clause = difference.format_clause("the history")
    if index == 0:
        return build_finding("path-starts-wrong", clause)
    # If the history starts with an argument, the element at index i comes from iteration i.
    first_element = Array.from_numpy(expected[0])
    if any(equals_argument(first_element, argument) for argument in failure.case.args):
        clause = f"iteration {index} is the first to give an incorrect value: {clause}"
    return build_finding("path-leaves", clause)


def diagnose_returned_argument(test_run: TestRun) -> Diagnosis | None:
    """Diagnose a function that returns the same argument in every case of the failed check."""
    failed_check = test_run.first_failure.check
    case_results = [result for result in test_run.case_results if result.check is failed_check]
    if len(case_results) < MIN_SAMPLE_COUNT:
        return None
    for index, parameter in enumerate(test_run.function.parameters):
        if all(is_argument_returned(result, index) for result in case_results):
            detail = f"The result equals {quote_code(parameter)}."
            return build_diagnosis("returns-argument", detail)
    return None


def diagnose_constant_result(test_run: TestRun) -> Diagnosis | None:
    """Diagnose a result that is the same in every test case, or a boolean that is inverted."""
    results = test_run.case_results
    value = test_run.first_failure.call_result.value
    if len(results) < _MIN_CONSTANT_RESULT_COUNT or test_run.terminated:
        return None
    if all(result.case.expected == results[0].case.expected for result in results):
        return None
    if all(not call.error and call.value == value for call in test_run.call_results):
        finding = f"the result is {format_short_value(value)} in every test"
        return build_finding("constant-result", finding)
    if all(_is_boolean(result.call_result.value) and not result.is_correct for result in results):
        return build_diagnosis("inverted-boolean")
    return None


def diagnose_elements(test_run: TestRun, code: ParsedFunction | None = None) -> Diagnosis | None:
    """Diagnose a list or a tuple with a wrong length or order, or with duplicates."""
    failure = test_run.first_failure
    actual_length = get_length(failure.call_result.value)
    expected_length = get_length(failure.case.expected)
    if test_run.function.uses_arrays or actual_length is None or expected_length is None:
        return None
    clause = describe_first_difference(test_run, code)
    failures = _list_failures(test_run)
    if all(map(_has_reordered_elements, failures)):
        finding = f"the result has the expected elements in another order: {clause}"
        return build_finding("entries-out-of-order", finding.removesuffix(": "))
    if all(map(_has_only_extra_duplicates, failures)):
        return build_finding("duplicate-elements", f"{clause} (each extra element is a duplicate)")
    return build_finding("wrong-length", clause) if actual_length != expected_length else None


def _list_failures(test_run: TestRun) -> list[CaseResult]:
    """Return the first failure, and some of the other incorrect calls that returned a value."""
    failures = [
        result
        for result in test_run.case_results
        if not result.is_correct and not result.call_result.error
    ]
    return [test_run.first_failure, *failures[:_MAX_EXAMINED_FAILURES]]


def _describe_type(value: Value, uses_arrays: bool) -> str:
    match value:
        case ExactValue(text_or_boolean):
            return "a string" if isinstance(text_or_boolean, str) else "a boolean"
        case MixedCollection("set" | "dict" as kind):
            return f"a {kind}"
        case Table():
            return f"a {value.type_name}"
        case str():  # The description of a result that is not plain data.
            return value
        case None:
            return "None"
    if uses_arrays:  # A number in place of an array is a wrong shape.
        return "a number or an array"
    return "a number" if get_length(value) is None else "a list or tuple"


def _is_boolean(value: Value) -> bool:
    return isinstance(value, ExactValue) and isinstance(value.value, bool)


def _has_reordered_values(case_result: CaseResult, count: int) -> bool:
    pairs = pair_return_values(case_result, count)
    if not 0 < len(pairs) <= _MAX_PERMUTED_TUPLE_LENGTH:
        return False
    actual, expected = zip(*pairs, strict=True)
    is_match = partial(compare_values, tolerance=case_result.case.tolerance)
    return any(all(map(is_match, order, expected)) for order in permutations(actual))


def _has_reordered_elements(case_result: CaseResult) -> bool:
    actual = get_elements(case_result.call_result.value)
    expected = get_elements(case_result.case.expected)
    if actual is None or expected is None:
        return False
    tolerance = case_result.case.tolerance
    return len(actual) == len(expected) and not subtract_items(actual, expected, tolerance)


def _has_only_extra_duplicates(case_result: CaseResult) -> bool:
    """Return whether the expected elements are distinct, and the result only repeats some."""
    actual = get_elements(case_result.call_result.value)
    expected = get_elements(case_result.case.expected)
    if not actual or not expected or len(actual) <= len(expected):
        return False
    return not subtract_items(expected, actual) and all(
        sum(compare_values(item, other) for other in expected) == 1 for item in actual
    )


def _contrast_shapes(actual: tuple[int, ...], expected: tuple[int, ...]) -> str:
    if not actual:
        return f"is a single number, not an array of shape {expected}"
    if not expected:
        return f"is an array of shape {actual}, not a single number"
    return f"has shape {actual}, not {expected}"


def _classify_shape_mismatch(actual: np.ndarray, expected: np.ndarray) -> str:
    """Return the mistake id for two arrays of different shapes."""
    if actual.size == 1:
        return "one-number"
    if expected.ndim == 0 and actual.size:
        return "many-numbers"
    if expected.ndim == 1 and actual.squeeze().ndim == 2:
        return "table-for-vector"
    if actual.T.shape == expected.shape and compare_elements(actual.T, expected).all():
        return "transposed"
    return "wrong-shape"
