"""Records the outputs of each known mistake, with which a learner's outputs are later compared."""

from collections.abc import Iterator

from msgspec.structs import replace

from grader.authoring.errors import attribute_errors, get_definition_location
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.specs import Variant
from grader.authoring.validators import build_validator
from grader.authoring.variants import VariantResult, run_variant
from grader.comparison.cases import is_correct_result
from grader.comparison.values import compare_values
from grader.models.answer_key import Check, ExpectedPlot, KnownMistake, MistakeOutput
from grader.models.values import Array, count_elements
from grader.sandbox.protocol import ValidationRequest
from grader.sandbox.worker.validators import run_validator

_MAX_STORED_ELEMENT_COUNT = 40
_MAX_EXCESS_ELEMENT_COUNT = 1000  # A result this much too long is from a loop that does not stop.
_MAX_LINE_COEFFICIENT = 1e100  # A line with a larger intercept or slope cannot be drawn.


def build_known_mistakes(spec: FunctionSpec, checks: list[Check]) -> list[KnownMistake]:
    """Return the mistakes of `spec`, with their outputs on the cases of `checks` that they fail.

    A mistake is omitted if it fails no case, or has the outputs of an earlier one. Either can
    result from an instructor's change to the solution.
    """
    mistakes: list[KnownMistake] = []
    for advice, variant in spec.mistakes:
        location = get_definition_location(variant) or spec.location
        with attribute_errors(f"the mistake {advice.id}", location):
            mistake = KnownMistake(advice, _record_outputs(spec, variant, checks))
        if mistake.outputs and not any(_has_same_outputs(mistake, other) for other in mistakes):
            mistakes.append(mistake)
    return mistakes


def _record_outputs(
    spec: FunctionSpec, variant: Variant, checks: list[Check]
) -> list[MistakeOutput]:
    """Return the incorrect outputs of `variant`, with those on ordinary checks first."""
    outputs: list[MistakeOutput] = []
    for check_index, check in sorted(enumerate(checks), key=lambda item: item[1].is_edge_case):
        # Slow checks and edge cases add little to a diagnosis, and would take most of the time.
        is_redundant = bool(outputs) and (check.is_edge_case or check.forbids_mutation)
        if not check.is_long_running and not is_redundant:
            outputs += _run_check(spec, variant, check=check, check_index=check_index)
    return outputs


def _run_check(
    spec: FunctionSpec, variant: Variant, *, check: Check, check_index: int
) -> Iterator[MistakeOutput]:
    """Yield the output of `variant` on each case of `check` that it fails, except large cases."""
    aspect = spec.checks[check_index].aspect
    for case_index, case in enumerate(check.cases):
        if case.exceeded_size:
            continue
        result = run_variant(spec, variant, case.args, aspect)
        if not _can_draw(result.plot):
            continue
        if (validator := build_validator(spec)) and not result.call_result.error:
            serialized_value = result.call_result.serialized_value
            request = ValidationRequest.from_case(validator, case, serialized_value)
            result.call_result.verdict = run_validator(request)
        if is_correct_result(result.call_result, case, check.compared_length):
            continue
        yield _build_output(check_index, case_index, result)
        excess_count = count_elements(result.call_result.value) - count_elements(case.expected)
        if excess_count > _MAX_EXCESS_ELEMENT_COUNT:
            return  # The other cases would be as slow, and add no information.


def _can_draw(plot: ExpectedPlot | None) -> bool:
    if plot is None or plot.lines is None:
        return True
    return abs(plot.lines.ndarray).max() < _MAX_LINE_COEFFICIENT


def _build_output(check_index: int, case_index: int, result: VariantResult) -> MistakeOutput:
    """Return `result` in its stored form, in which a long array is flattened and truncated."""
    value = result.call_result.value
    if isinstance(value, Array) and count_elements(value) > _MAX_STORED_ELEMENT_COUNT:
        elements = value.ndarray.ravel()
        truncated_value = Array.from_numpy(elements[:_MAX_STORED_ELEMENT_COUNT])
        return MistakeOutput(check_index, case_index, truncated_value, full_length=len(elements))
    error = result.call_result.error
    return MistakeOutput(
        check_index, case_index, value, plot=result.plot, error_type=error.name if error else None
    )


def _has_same_outputs(first: KnownMistake, second: KnownMistake) -> bool:
    """Return whether the outputs are equal, with the values compared within the tolerance."""
    return len(first.outputs) == len(second.outputs) and all(
        replace(first_output, value=None) == replace(second_output, value=None)
        and compare_values(first_output.value, second_output.value)
        for first_output, second_output in zip(first.outputs, second.outputs, strict=True)
    )
