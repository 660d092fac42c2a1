"""Builds parameter probes: pairs of calls that reveal whether a function ignores a parameter."""

from itertools import zip_longest
from typing import Any

import numpy as np

from grader.authoring.function_spec import FunctionSpec
from grader.authoring.variants import run_variant
from grader.comparison.cases import has_correct_value
from grader.models.answer_key import Check, ParameterProbe, TestCase
from grader.models.tables import Table
from grader.models.values import (
    Argument,
    Array,
    AxesPlaceholder,
    Formula,
    count_elements,
    decode_argument,
    encode_argument,
)

_MAX_CALLS_PER_PROBE = 8


def build_probes(
    spec: FunctionSpec, checks: list[Check], parameters: list[str]
) -> list[ParameterProbe]:
    """Return a probe for each of `parameters` that is seen to affect the reference's result."""
    if spec.validator_function:  # Another correct answer may not need every parameter.
        return []
    cases = _interleave_ordinary_cases(checks)
    probes = []
    for parameter_index, parameter in enumerate(parameters):
        if calls := _find_differing_calls(spec, cases, parameter_index):
            probes.append(ParameterProbe(parameter, calls))
    return probes


def _interleave_ordinary_cases(checks: list[Check]) -> list[TestCase]:
    """Return the small cases of the ordinary `checks`, last first, one from each check in turn.

    A probe then has several kinds of call, so that one kind, such as one iteration, cannot mislead.
    """
    case_lists = [
        check.cases[::-1]
        for check in checks
        if not check.is_long_running and not check.is_edge_case
    ]
    interleaved = (case for row in zip_longest(*case_lists) for case in row)
    return [case for case in interleaved if case and not case.exceeded_size]


def _find_differing_calls(
    spec: FunctionSpec, cases: list[TestCase], parameter_index: int
) -> list[list[Argument]]:
    """Return consecutive pairs of calls that differ at `parameter_index`, and in their results."""
    cases = [case for case in cases if parameter_index < len(case.args)]
    alternatives = [case.args[parameter_index] for case in cases]
    calls: list[list[Argument]] = []
    for case in cases:
        if len(calls) >= _MAX_CALLS_PER_PROBE:
            break
        args = list(case.args)
        args[parameter_index] = _perturb_argument(args[parameter_index], alternatives)
        try:
            result = run_variant(spec, spec.reference, args, "value").call_result
        except Exception:  # The reference does not accept the perturbed argument.
            continue
        if not result.error and not has_correct_value(result, case):
            calls += [case.args, args]
    return calls


def _perturb_argument(argument: Argument, alternatives: list[Argument]) -> Any:
    """Return a changed `argument`, or one of `alternatives` if no arithmetic applies to it."""
    if isinstance(argument, Array) and argument.shape and count_elements(argument):
        array = decode_argument(argument)
        # Of a matrix, only the last column changes: the others may have to keep their values.
        view = array[:, -1] if array.ndim == 2 else array.reshape(-1)
        view += 1 + np.arange(len(view))
        return encode_argument(array)
    if (
        isinstance(argument, list)
        and argument
        and all(isinstance(item, Array) for item in argument)
    ):
        return [encode_argument(np.roll(decode_argument(item), 1)) for item in argument]
    if isinstance(argument, list | Array | Table | Formula | AxesPlaceholder):
        return next((other for other in alternatives if other != argument), argument)
    return argument + 1 if isinstance(argument, int) else argument / 2
