"""Finds a property of one argument that separates the failing test cases from the passing ones."""

import math
from collections.abc import Callable, Iterator, Sized
from typing import Any, NamedTuple

from grader.models.case_results import CaseResult, TestRun
from grader.models.values import Array, decode_argument, requires_pandas
from grader.repair.findings import quote_code

_MIN_PASSING_COUNT = 3
# The probability that failures which are spread at random all have the property.
_MAX_CHANCE = 0.002
_COLLECTION_TYPES = (list, tuple, str, dict, set)


class _InputKind(NamedTuple):
    """A property of an argument, which `predicate` states."""

    predicate: str
    holds_for: Callable[[Any], bool]
    # Its few cases need no statistical evidence, because code often fails on exactly those.
    is_boundary: bool = False
    # Longer arguments have it more often, so it may only stand for their length.
    grows_with_length: bool = False
    min_length_count: int = 0  # With fewer distinct failing lengths, it is not a pattern.


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _has_length(value: Any, length: int) -> bool:
    return isinstance(value, _COLLECTION_TYPES) and len(value) == length


def _get_numbers(value: Any) -> list[float]:
    return list(filter(_is_number, value)) if isinstance(value, list | tuple) else []


def _has_duplicates(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(set(map(repr, value))) < len(value)


def _has_character(value: Any, has_property: Callable[[str], bool]) -> bool:
    return isinstance(value, str) and any(map(has_property, value))


def _has_parity(value: Any, remainder: int) -> bool:
    return isinstance(value, list | tuple | str) and len(value) % 2 == remainder


_CONTENT_TESTS: dict[str, Callable[[Any], bool]] = {
    "contains a negative number": lambda value: min(_get_numbers(value), default=0) < 0,
    "contains 0": lambda value: 0 in _get_numbers(value),
    "contains duplicates": _has_duplicates,
    "contains an uppercase letter": lambda value: _has_character(value, str.isupper),
    "contains a digit": lambda value: _has_character(value, str.isdigit),
    "contains whitespace": lambda value: _has_character(value, str.isspace),
}
_INPUT_KINDS = [
    _InputKind("is empty", lambda value: _has_length(value, 0), is_boundary=True),
    _InputKind("has length 1", lambda value: _has_length(value, 1)),
    _InputKind("has length 2", lambda value: _has_length(value, 2)),
    _InputKind("is 0", lambda value: _is_number(value) and value == 0),
    _InputKind("is negative", lambda value: _is_number(value) and value < 0),
    _InputKind(
        "contains only negative numbers", lambda value: max(_get_numbers(value), default=0) < 0
    ),
    _InputKind("has an even length", lambda value: _has_parity(value, 0), min_length_count=3),
    _InputKind("has an odd length", lambda value: _has_parity(value, 1), min_length_count=3),
    *(_InputKind(text, test, grows_with_length=True) for text, test in _CONTENT_TESTS.items()),
]


def describe_failing_inputs(test_run: TestRun) -> str:
    """Return a sentence such as "It fails only in tests where `items` is empty.", or ""."""
    passing = [result for result in test_run.case_results if result.is_correct]
    failing = [result for result in test_run.case_results if not result.is_correct]
    if test_run.terminated or not failing or len(passing) < _MIN_PASSING_COUNT:
        return ""
    candidates = []
    for index, parameter in enumerate(test_run.function.parameters):
        failing_values = _decode_arguments(failing, index)
        passing_values = _decode_arguments(passing, index)
        for chance, kind in _find_separating_kinds(failing_values, passing_values):
            candidates.append((chance, f"{quote_code(parameter)} {kind.predicate}"))
    if not candidates:
        return ""
    _, clause = min(candidates, key=lambda candidate: candidate[0])
    return f"It fails only in tests where {clause}."


def _decode_arguments(case_results: list[CaseResult], index: int) -> list[Any]:
    """Return each case's argument at `index`, with None for an array, a table or no argument."""
    return [
        decode_argument(args[index])
        if index < len(args)
        and not (isinstance(args[index], Array) or requires_pandas(args[index]))
        else None
        for args in (result.case.args for result in case_results)
    ]


def _find_separating_kinds(
    failing_values: list[Any], passing_values: list[Any]
) -> Iterator[tuple[float, _InputKind]]:
    """Yield each kind that all of `failing_values` have, with the chance of a coincidence."""
    failing_count = len(failing_values)
    for kind in _INPUT_KINDS:
        if not all(map(kind.holds_for, failing_values)):
            continue
        if kind.min_length_count and len(set(map(len, failing_values))) < kind.min_length_count:
            continue
        other_values = [value for value in passing_values if not kind.holds_for(value)]
        matching_count = failing_count + len(passing_values) - len(other_values)
        if kind.is_boundary and matching_count == failing_count:
            yield 0, kind
        if matching_count > 2 * failing_count:
            continue
        if kind.grows_with_length:  # Only a long value without the property is evidence for it.
            min_length = min(map(len, failing_values))
            other_values = [
                value
                for value in other_values
                if isinstance(value, Sized) and len(value) >= min_length
            ]
        total_count = matching_count + len(other_values)
        chance = math.comb(matching_count, failing_count) / math.comb(total_count, failing_count)
        if chance <= _MAX_CHANCE:
            yield chance, kind
