"""Builds the calls with which grading tells a loop over the rows from vectorized code."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.row_groups import (
    RowGroup,
    count_argument_rows,
    find_row_groups,
    list_scaled_inputs,
)
from grader.authoring.variants import call_variant
from grader.comparison.values import get_arrays
from grader.models.answer_key import GradedFunction
from grader.models.code_rules import ScalingProbe
from grader.models.result_encoding import encode_result
from grader.models.values import Argument
from grader.sandbox.worker.monitoring.line_counter import Line, LineCounter
from grader.sandbox.worker.monitoring.line_limiter import LineLimitExceeded
from grader.sandbox.worker.monitoring.scope import RuleScope

_MIN_ROW_COUNT = 2
_PREFERRED_ROW_COUNT = 8  # Of the small call: more than most inputs have columns.
_MAX_SMALL_INPUTS = 4
_MIN_ROW_GROWTH = 30
_MAX_SOLUTION_GROWTH = 2
_MAX_SOLUTION_RUN_COUNT = 50_000
# A second matrix that is this small may have a row for each class, and not for each data point.
_MAX_FEW_ROWS = 5
_MAX_FEW_ROWS_SHARE = 0.7  # Of the rows of the first matrix.


class ScalingProbeBuilder:
    """Builds the probes of `function` from `inputs`, a sample that does not depend on the seed."""

    def __init__(
        self,
        spec: FunctionSpec,
        function: GradedFunction,
        inputs: list[list[Argument]],
        solution_paths: list[Path],
    ) -> None:
        self._spec = spec
        self._function = function
        self._inputs = inputs
        self._groups = find_row_groups(inputs)
        self._scope = RuleScope(spec.name, set(map(str, solution_paths)))
        self._solution_loop: Line | None = None  # The first that made a probe unusable.

    def build_named_probes(self, parameters: list[str]) -> list[ScalingProbe]:
        """Return a probe for the rows of each of `parameters`, or raise CourseDefinitionError."""
        indices = set(map(self._function.parameters.index, parameters))
        probes = []
        for index in sorted(indices):
            group = next((each for each in self._groups if index in each.argument_indices), None)
            if group is None:
                raise self._build_error(index)
            if index == min(indices.intersection(group.argument_indices)):
                other_indices = [other for other in group.argument_indices if other != index]
                probe = self._build_probe(group._replace(argument_indices=[index, *other_indices]))
                if probe is None:
                    raise self._build_error(index)
                probes.append(probe)
        return probes

    def build_default_probes(self) -> list[ScalingProbe]:
        """Return a probe for each argument that appears to be data, or raise if there is none."""
        probes = []
        main_group = None
        for group in self._groups:
            has_data_ndim = group.ndim == self._groups[0].ndim
            if not has_data_ndim and (main_group or self._solution_loop or group.ndim == 0):
                break
            if main_group and not self._is_second_data_group(group, main_group):
                continue
            if probe := self._build_probe(group):
                probes.append(probe)
                main_group = main_group or group
        if not probes:
            raise self._build_error(self._groups[0].argument_indices[0] if self._groups else None)
        return probes

    def _is_second_data_group(self, group: RowGroup, main_group: RowGroup) -> bool:
        if self._function.scenario:  # A method may receive only the smaller of two data sets.
            return group.ndim > 0
        row_share = sum(group.row_counts) / sum(main_group.row_counts)
        has_few_rows = max(group.row_counts) <= _MAX_FEW_ROWS and row_share < _MAX_FEW_ROWS_SHARE
        return group.ndim > 1 and (not has_few_rows or self._has_result_per_row(group))

    def _has_result_per_row(self, group: RowGroup) -> bool:
        """Return whether the result has a row for each of `group`, and is no updated copy of it."""
        for args, row_count in zip(self._inputs, group.row_counts, strict=True):
            try:
                result = call_variant(self._spec, self._spec.reference, args)
            except Exception:
                return False
            own_shape = getattr(args[group.argument_indices[0]], "shape", None)
            shapes = [array.shape for array in get_arrays(encode_result(result))]
            if not any(shape[:1] == (row_count,) and shape != own_shape for shape in shapes):
                return False
        return True

    def _build_probe(self, group: RowGroup) -> ScalingProbe | None:
        """Return the first pair of inputs on which the solution's line counts are about equal."""
        index = group.argument_indices[0]
        for small_args, large_args in self._list_input_pairs(group):
            small_counts, is_small_finite = self._run_solution(small_args)
            large_counts, is_large_finite = self._run_solution(large_args)
            if not small_counts or not large_counts:
                continue
            small_count, large_count = max(small_counts.values()), max(large_counts.values())
            if loops := _list_growing_lines(small_counts, large_counts):
                self._solution_loop = self._solution_loop or loops[0]
                continue
            # After an overflow, equivalent stopping conditions give different iteration counts.
            has_diverged = is_small_finite and not is_large_finite and large_count != small_count
            if not has_diverged and small_count <= _MAX_SOLUTION_GROWTH * large_count:
                return ScalingProbe(
                    parameter=self._function.parameters[index],
                    small_args=small_args,
                    small_row_count=count_argument_rows(small_args[index]),
                    large_args=large_args,
                    large_row_count=count_argument_rows(large_args[index]),
                    solution_run_count=small_count,
                )
        return None

    def _list_input_pairs(self, group: RowGroup) -> Iterator[tuple[list[Argument], list[Argument]]]:
        """Yield small inputs with their rows repeated, and then with the checks' largest input."""
        index = group.argument_indices[0]

        def count_rows(args: list[Argument]) -> int:
            return count_argument_rows(args[index]) if index < len(args) else 0

        small_inputs = sorted(
            (args for args in self._inputs if count_rows(args) >= _MIN_ROW_COUNT),
            key=lambda args: abs(count_rows(args) - _PREFERRED_ROW_COUNT),
        )[:_MAX_SMALL_INPUTS]
        for small_args in small_inputs:
            for large_args in list_scaled_inputs(small_args, group):
                yield small_args, large_args
        case_inputs = (case.args for check in self._function.checks for case in check.cases)
        largest_args = max(case_inputs, key=count_rows)
        for small_args in small_inputs:
            if count_rows(largest_args) >= _MIN_ROW_GROWTH * count_rows(small_args):
                yield small_args, largest_args

    def _run_solution(self, args: list[Argument]) -> tuple[dict[Line, int], bool]:
        """Return the line counts, or {} if the solution raises, and if its result is finite."""
        counter = LineCounter(self._scope, _MAX_SOLUTION_RUN_COUNT)
        try:
            with counter.monitor_call():
                result = call_variant(self._spec, self._spec.reference, args)
        except LineLimitExceeded:
            result = None
        except Exception:
            return {}, False
        is_finite = all(np.isfinite(array).all() for array in get_arrays(encode_result(result)))
        return counter.get_run_counts(), is_finite

    def _build_error(self, parameter_index: int | None) -> CourseDefinitionError:
        name = self._spec.name
        if parameter_index is None:
            return CourseDefinitionError(
                f"{name} must be vectorized, but none of its arguments has rows. Generate an "
                "array, a list or a table, or remove vectorized=.",
                self._spec.location,
            )
        parameter = self._function.parameters[parameter_index]
        if self._solution_loop:
            filename, line_number = self._solution_loop
            return CourseDefinitionError(
                f"{name} must be vectorized, but this line of its solution runs more often when "
                f"{parameter} has more rows. Vectorize the solution, or name the parameters that "
                f'it is vectorized over, as in vectorized=["NAME"], at {self._spec.location}.',
                f"{filename}:{line_number}",
            )
        return CourseDefinitionError(
            f"the cases of {name} are too small or too alike to tell a loop from vectorized code. "
            f"Generate {parameter} with at least {_MIN_ROW_COUNT} rows. If the solution cannot "
            f"take repeated rows, also give a check an example with {_MIN_ROW_GROWTH} times as "
            "many rows as the generated cases have.",
            self._spec.location,
        )


def _list_growing_lines(small_counts: dict[Line, int], large_counts: dict[Line, int]) -> list[Line]:
    return [
        line
        for line, count in large_counts.items()
        if count > _MAX_SOLUTION_GROWTH * small_counts.get(line, max(small_counts.values()))
    ]
