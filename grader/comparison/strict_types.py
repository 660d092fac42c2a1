"""Compares the container types of a result with the solution's, for `strict_types=True`."""

from typing import NamedTuple

from grader.models.answer_key import TestCase
from grader.models.call_result import CallResult
from grader.models.result_types import SCALAR_TYPE_NAMES, ResultType


class TypeMismatch(NamedTuple):
    """The first part of a result whose type is not the solution's."""

    actual: ResultType
    expected: ResultType
    subject: str = "the result"  # A noun phrase for that part.

    def format_clause(self) -> str:
        actual_phrase = self.actual.format_phrase()
        return f"{self.subject} is {actual_phrase}, not {self.expected.format_phrase()}"


def find_type_mismatch(result: CallResult, case: TestCase) -> TypeMismatch | None:
    """Return the first mismatch in `result`, or None if there is none or `case` allows it."""
    if not (case.has_strict_types and case.result_type):
        return None
    return _compare_types(result.result_type or ResultType("value"), case.result_type, "the result")


def _compare_types(actual: ResultType, expected: ResultType, subject: str) -> TypeMismatch | None:
    if {actual.name, expected.name} <= SCALAR_TYPE_NAMES:
        return None
    if (actual.name, actual.shape) != (expected.name, expected.shape):
        return TypeMismatch(actual, expected, subject)
    if expected.name == "ndarray":  # Its dtype may differ.
        return None
    item_count = max(len(actual.item_types), len(expected.item_types))
    for index in range(item_count):
        actual_item = actual.get_item_type(index, item_count)
        expected_item = expected.get_item_type(index, item_count)
        part = "a value" if expected.name == "dict" else f"the element at index {index}"
        if actual_item is None or expected_item is None:
            continue
        if mismatch := _compare_types(actual_item, expected_item, f"{part} of {subject}"):
            return mismatch
    return None
