"""Rates how close a candidate's result on one test case is to the expected one, from 0 to 1."""

import math
from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from operator import eq
from typing import NamedTuple

import msgspec
import numpy as np

from grader.comparison.cases import has_correct_value, is_correct_result
from grader.comparison.tables import match_labels
from grader.comparison.values import get_arrays, get_max_magnitude
from grader.models.answer_key import GradedFunction
from grader.models.call_result import CallResult
from grader.models.case_results import CasePosition
from grader.models.tables import Table
from grader.models.values import Array, ExactValue, Formula, MixedCollection, Value, count_elements

CORRECT_FITNESS = 1
_NONE_FITNESS = 0.05
_ANY_VALUE_FITNESS = 0.1
# These are added to _ANY_VALUE_FITNESS. The last two are multiplied by a fraction.
_SAME_TYPE_WEIGHT = 0.08
_SAME_LENGTH_WEIGHT = 0.07
_SAME_POSITION_WEIGHT = 0.3
_SAME_ELEMENT_WEIGHT = 0.25
# For a known mistake, or a simple transformation of the expected result.
_SIMPLE_MISTAKE_FITNESS = 0.6
_OFF_BY_ONE_FITNESS = 0.3
_WRONG_TYPE_FITNESS = 0.8  # For a correct value in a container that `strict_types` forbids.
_PASSED_ASSERTS_WEIGHT = 0.65  # It is approached as more asserts of a validator pass.
_HALF_WEIGHT_ASSERT_COUNT = 2
_MUTATION_PENALTY = 0.1
_MAX_SIMPLE_DENOMINATOR = 12  # Of a ratio between a scalar and the expected one.
_MAX_SIMPLE_RATIO = 30
_MAX_COMPARED_ELEMENTS = 200  # Of each array, string or collection.
_COMPARED_DIGITS = 6  # Relative to the largest expected magnitude, or else to _MIN_SCALE.
_MIN_SCALE = 0.01

# A line limit is enough for a correct answer that is written with nested loops.
_BASE_LINE_LIMIT = 200
_LINES_PER_ARGUMENT_ELEMENT = 25
_LINES_PER_LITERAL_CHARACTER = 8
_LINES_PER_RESULT_ELEMENT = 30
_LINES_PER_SOLUTION_LINE = 2
_LINES_PER_CURVE = 3000
_LONG_RUN_LINE_LIMIT = 150_000
_MAX_ITERATION_ARGUMENT = 9  # An integer argument up to this is taken for an iteration count.


class RatedResult(NamedTuple):
    """What one variant did on one test case."""

    call_result: CallResult
    fitness: float
    signature: Hashable  # Equal for two calls that behaved alike.
    has_reached_line_limit: bool = False  # The call is endless, or only needs a higher limit.

    @property
    def is_correct(self) -> bool:
        return self.fitness == CORRECT_FITNESS


class ScreeningCase:
    """The test case at `position`, with the line limit and the fitness function of the search."""

    def __init__(self, function: GradedFunction, position: CasePosition) -> None:
        self.function = function
        self.position = position
        self.check = function.checks[position[0]]
        self.case = self.check.cases[position[1]]
        self.line_limit = self._compute_line_limit()
        self._forbids_mutation = any(check.forbids_mutation for check in function.checks)
        self._fitness_by_value: dict[bytes, float] = {}  # Many candidates give the same result.

    def rate_result(self, result: CallResult) -> RatedResult:
        """Give CORRECT_FITNESS if `result` passes, and less the further it is from passing."""
        if error := result.error:
            signature = (error.name, error.message, result.executed_line_count)
            fitness = float(is_correct_result(result, self.case))
            has_reached_line_limit = result.executed_line_count >= self.line_limit
            return RatedResult(result, fitness, signature, has_reached_line_limit)
        result.value = match_labels(result.value, self.case.expected)
        encoded = msgspec.msgpack.encode(
            (
                result.value,
                result.plot_series,
                result.needs_matplotlib,
                result.result_type,
                result.verdict,
            )
        )
        if encoded not in self._fitness_by_value:
            self._fitness_by_value[encoded] = self._compute_value_fitness(result)
        fitness = self._fitness_by_value[encoded]
        is_mutated = self._forbids_mutation and bool(result.mutated_arguments)
        if is_mutated:
            fitness -= _MUTATION_PENALTY
        # Different faults give the same boolean or count, but seldom by the same path.
        path_length = result.executed_line_count if len(self._expected_elements) == 1 else 0
        return RatedResult(result, fitness, (encoded, is_mutated, path_length))

    def _compute_line_limit(self) -> int:
        """Return how many of the learner's lines a candidate may run on this case."""
        if self.check.is_long_running or self.case.exceeded_size:
            return _LONG_RUN_LINE_LIMIT
        args = self.case.args
        iteration_counts = [
            argument
            for argument in args
            if isinstance(argument, int) and 0 < argument <= _MAX_ITERATION_ARGUMENT
        ]
        argument_size = count_elements(args) * max(iteration_counts, default=1)
        literal_length = sum(len(each.source) for each in args if isinstance(each, Formula))
        line_limit = (
            _BASE_LINE_LIMIT
            + _LINES_PER_ARGUMENT_ELEMENT * argument_size
            + _LINES_PER_LITERAL_CHARACTER * literal_length
            + _LINES_PER_RESULT_ELEMENT * count_elements(self.case.expected)
            + _LINES_PER_SOLUTION_LINE * self.case.solution_line_count
        )
        expected_plots = [check.cases[0].expected_plot for check in self.function.checks]
        if any(plot and plot.curve for plot in expected_plots):
            line_limit += _LINES_PER_CURVE
        return line_limit

    def _compute_value_fitness(self, result: CallResult) -> float:
        # The shortcuts below assume the default comparison.
        is_custom = self.case.has_strict_types or self.case.tolerance or self.case.is_validated
        if is_custom and has_correct_value(result, self.case, self.check.compared_length):
            is_correct = is_correct_result(result, self.case, self.check.compared_length)
            return CORRECT_FITNESS if is_correct else _WRONG_TYPE_FITNESS
        if self.case.is_validated:
            return _rate_rejected_result(result)
        if self.case.expected_plot or self.case.expected is None:
            is_correct = is_correct_result(result, self.case)
            return CORRECT_FITNESS if is_correct else _ANY_VALUE_FITNESS
        if result.value is None:
            return _NONE_FITNESS
        actual = self._apply_tolerance(_list_elements(result.value, self._scale))
        expected = self._expected_elements
        length = max(len(actual), len(expected), 1)
        same_position_fraction = sum(map(eq, actual, expected)) / length
        # The full comparison is slow, and can succeed only if these hold.
        may_be_correct = len(actual) == len(expected) and (
            same_position_fraction >= 0.5 or not self._is_rounding_reliable
        )
        if may_be_correct and is_correct_result(result, self.case, self.check.compared_length):
            return CORRECT_FITNESS
        has_same_type = type(result.value) is type(self.case.expected)
        same_element_fraction = (Counter(actual) & self._expected_counts).total() / length
        similarity = (
            _ANY_VALUE_FITNESS
            + _SAME_TYPE_WEIGHT * has_same_type
            + _SAME_LENGTH_WEIGHT * (len(actual) == len(expected))
            + _SAME_POSITION_WEIGHT * same_position_fraction
            + _SAME_ELEMENT_WEIGHT * same_element_fraction
        )
        if actual and actual in self._known_mistake_elements:  # Only one mistake may be left.
            return max(similarity, _SIMPLE_MISTAKE_FITNESS)
        if has_same_type and len(actual) == len(expected):
            return max(similarity, _rate_relation(result.value, self.case.expected))
        return similarity

    def _apply_tolerance(self, elements: list[Hashable]) -> list[Hashable]:
        """Replace each of `elements` that is within the case's tolerance by the expected one."""
        if tolerance := self.case.tolerance:
            pairs = zip(elements, self._expected_elements, strict=False)
            for index, (actual, expected) in enumerate(list(pairs)):
                if isinstance(actual, float) and isinstance(expected, float):
                    max_error = tolerance.compute_max_error(np.array(expected * self._scale))
                    if abs(actual - expected) * self._scale <= max_error:
                        elements[index] = expected
        return elements

    @cached_property
    def _scale(self) -> float:
        """The magnitude that numbers are rounded relative to."""
        magnitudes = map(get_max_magnitude, get_arrays(self.case.expected, like=[]))
        return max([*magnitudes, 0]) or 1

    @cached_property
    def _is_rounding_reliable(self) -> bool:
        """Whether most rounded elements of a correct result equal the expected ones."""
        arrays = get_arrays(self.case.expected, like=[])
        return (
            bool(arrays)
            and self._scale >= _MIN_SCALE
            and not self.check.compared_length
            and all(array.size and np.isfinite(array).all() for array in arrays)
        )

    @cached_property
    def _expected_elements(self) -> list[Hashable]:
        return _list_elements(self.case.expected, self._scale)

    @cached_property
    def _expected_counts(self) -> Counter[Hashable]:
        return Counter(self._expected_elements)

    @cached_property
    def _known_mistake_elements(self) -> list[list[Hashable]]:
        return [
            _list_elements(output.value, self._scale)
            for mistake in self.function.mistakes
            for output in mistake.outputs
            if (output.check_index, output.case_index) == self.position
        ]


def _rate_rejected_result(result: CallResult) -> float:
    """Return a fitness that grows with the number of a validator's asserts that `result` passed."""
    if result.value is None or result.verdict is None:
        return _NONE_FITNESS
    count = result.verdict.passed_assert_count
    return _ANY_VALUE_FITNESS + _PASSED_ASSERTS_WEIGHT * count / (count + _HALF_WEIGHT_ASSERT_COUNT)


def _list_elements(value: Value, scale: float) -> list[Hashable]:
    """Return the first characters, booleans and rounded numbers in `value`, however nested."""
    match value:
        case Array():
            numbers = value.ndarray.ravel()[:_MAX_COMPARED_ELEMENTS].tolist()
            return [round(number / scale, _COMPARED_DIGITS) for number in numbers]
        case ExactValue(str() as text):
            return list(text[:_MAX_COMPARED_ELEMENTS])
        case ExactValue(boolean):
            return [str(boolean)]
        case Table():
            return _list_table_elements(value, scale)
        case MixedCollection(items=items) | (list() as items):
            return [
                element
                for item in items[:_MAX_COMPARED_ELEMENTS]
                for element in _list_elements(item, scale)
            ]
    return []


def _list_table_elements(table: Table, scale: float) -> list[Hashable]:
    """Return the column labels, and the first cells of each column, in the order of the labels."""
    elements: list[Hashable] = []
    labelled_columns = zip(table.column_labels, table.columns, strict=True)
    for label, column in sorted(labelled_columns, key=lambda pair: str(pair[0])):
        elements.append(label)
        elements += [
            round(cell / scale, _COMPARED_DIGITS) if isinstance(cell, int | float) else cell
            for cell in column.cells[: _MAX_COMPARED_ELEMENTS // len(table.columns)]
        ]
    return elements


def _rate_relation(actual_value: Value, expected_value: Value) -> float:
    """Return a fitness if the first array is a simple function of the second, and otherwise 0."""
    if not (isinstance(actual_value, Array) and isinstance(expected_value, Array)):
        return 0
    actual = actual_value.ndarray.ravel()[:_MAX_COMPARED_ELEMENTS].tolist()
    expected = expected_value.ndarray.ravel()[:_MAX_COMPARED_ELEMENTS].tolist()
    if len(expected) > 1:
        return _SIMPLE_MISTAKE_FITNESS if _is_multiple(actual, expected) else 0
    if not expected:
        return 0
    if expected_value.is_integer:  # Small integers have a simple ratio by chance.
        return _OFF_BY_ONE_FITNESS if abs(actual[0] - expected[0]) == 1 else 0
    return _SIMPLE_MISTAKE_FITNESS if _is_simple_transformation(actual[0], expected[0]) else 0


def _is_multiple(actual: list[float], expected: list[float]) -> bool:
    ratio = max(actual, key=abs) / (max(expected, key=abs) or 1)
    return ratio != 0 and all(
        _is_close(actual_element, ratio * expected_element)
        for actual_element, expected_element in zip(actual, expected, strict=True)
    )


def _is_simple_transformation(actual: float, expected: float) -> bool:
    """Return whether `actual` is the square, the root or a simple multiple of `expected`."""
    if _is_close(actual * actual, expected) or _is_close(actual, expected * expected):
        return True
    ratio = abs(actual / expected) if expected else 0
    return 1 / _MAX_SIMPLE_RATIO < ratio < _MAX_SIMPLE_RATIO and any(
        _is_close(ratio * denominator, round(ratio * denominator))
        for denominator in range(1, _MAX_SIMPLE_DENOMINATOR + 1)
    )


def _is_close(actual: float, expected: float) -> bool:
    return math.isclose(actual, expected, rel_tol=1e-7, abs_tol=1e-9)
