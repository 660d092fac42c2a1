"""Runs a variant of a graded function in this process, and encodes its result as plain data."""

import inspect
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from grader.authoring.function_spec import FunctionSpec
from grader.authoring.specs import Aspect, Drawing, Endless, Variant
from grader.comparison.plots import convert_to_series
from grader.models.answer_key import ExpectedPlot, TestCase
from grader.models.call_result import CallError, CallResult, ErrorKind
from grader.models.result_encoding import encode_result
from grader.models.result_types import describe_result_type
from grader.models.values import Argument, Array, Value, decode_argument
from grader.sandbox.worker.random_state import compute_call_seed, override_random_state
from grader.sandbox.worker.validators import serialize_result


class VariantResult(NamedTuple):
    """The output of one call of a variant."""

    call_result: CallResult
    plot: ExpectedPlot | None = None  # `call_result.plot_series` in the form that a key stores.


def run_variant(
    spec: FunctionSpec, variant: Variant, args: list[Argument], aspect: Aspect
) -> VariantResult:
    """Return what a sandbox worker would report if the learner's function were `variant`."""
    try:
        returned = call_variant(spec, variant, args)
        case = build_case(args, returned, aspect)
    except Endless:
        return VariantResult(CallResult(error=CallError(ErrorKind.LIMIT_EXCEEDED)))
    except (ArithmeticError, ValueError, LookupError) as error:
        call_error = CallError(ErrorKind.EXCEPTION, exception_type=type(error).__name__)
        return VariantResult(CallResult(error=call_error))
    plot_series = convert_to_series(case.expected_plot) if case.expected_plot else []
    result = CallResult(case.expected, plot_series)
    value = returned.value if isinstance(returned, Drawing) else returned
    if spec.comparison.strict_types or any(check.comparison.strict_types for check in spec.checks):
        result.result_type = describe_result_type(value)
    if spec.validator_function:
        result.serialized_value = serialize_result(value)
    return VariantResult(result, case.expected_plot)


def call_variant(
    spec: FunctionSpec, variant: Variant, args: list[Argument], seed_offset: int = 0
) -> Any:
    """Call `variant` with `args`, followed by the reference's defaults for omitted parameters.

    If `spec` has a validator, the call gets the random numbers that a learner's does, or with a
    `seed_offset`, others.
    """
    reference = inspect.unwrap(spec.reference)
    # A scenario is bound to its class, as a method is to its instance.
    omitted_count = reference.__code__.co_argcount - inspect.ismethod(reference) - len(args)
    defaults = reference.__defaults__ or ()
    omitted_args = defaults[-omitted_count:] if omitted_count > 0 else ()
    with ExitStack() as stack:
        if spec.validator_function:
            stack.enter_context(override_random_state(compute_call_seed(args) ^ seed_offset))
        return variant(*map(decode_argument, args), *omitted_args)


def build_case(args: list[Argument], result: Any, aspect: Aspect) -> TestCase:
    """Return the case that expects `result` for `args`. Of a Drawing, it expects only `aspect`."""
    if not isinstance(result, Drawing):
        return TestCase(args, _encode_expected_value(result))
    if aspect == "value":
        return TestCase(args, _encode_expected_value(result.value))
    if aspect == "curve":
        return TestCase(args, expected_plot=ExpectedPlot(curve=result.curve))
    rows = Array.from_numpy(np.reshape(getattr(result, aspect), (-1, 2)))
    plot = ExpectedPlot(points=rows) if aspect == "points" else ExpectedPlot(lines=rows)
    return TestCase(args, expected_plot=plot)


def _encode_expected_value(result: Any) -> Value:
    """Encode `result`, keeping the items of a tuple separate even if they have the same shape."""
    value = encode_result(result)
    if isinstance(result, tuple) and result and isinstance(value, Array):
        return [Array.from_numpy(item) for item in result]
    return value
