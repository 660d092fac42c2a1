"""Builds the test cases, known mistakes, probes and plots of one function or final check."""

import inspect
import time
from typing import Any

import numpy as np
from msgspec.structs import replace

from grader.authoring.driver_scripts import build_driver_script
from grader.authoring.errors import CourseDefinitionError, attribute_errors, get_definition_location
from grader.authoring.expectations import apply_comparison_options
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import import_solution
from grader.authoring.inputs import select_inputs
from grader.authoring.known_mistakes import build_known_mistakes
from grader.authoring.plots import build_plot
from grader.authoring.probes import build_probes
from grader.authoring.random_checks import DEFAULT_VALIDATED_INPUT_COUNT, adjust_random_checks
from grader.authoring.scenarios import build_scenario
from grader.authoring.specs import CheckSpec, Drawing, Variant
from grader.authoring.timing import limit_cpu_time, report_solution_time
from grader.authoring.validators import build_validator
from grader.authoring.variants import build_case, call_variant
from grader.models.answer_key import (
    BuildRequest,
    Check,
    Exercise,
    GradedFunction,
    TestCase,
)
from grader.models.values import (
    Argument,
    UnsupportedArgumentError,
    decode_argument,
    encode_argument,
    format_literal,
)

_MAX_ARGUMENTS_TEXT_LENGTH = 300  # In an error message.
_BASE_BUILD_SECONDS = 20
_RUNS_PER_CHECK = 5  # Known mistakes and probes repeat its cases.


def build_function(spec: FunctionSpec, exercise: Exercise, request: BuildRequest) -> GradedFunction:
    """Return the key's entry for `spec`, without its code rules and its starter code."""
    with (
        attribute_errors(spec.name, spec.location),
        limit_cpu_time(_compute_build_timeout(spec, request)),
    ):
        return _assemble_function(spec, exercise, request)


def _compute_build_timeout(spec: FunctionSpec, request: BuildRequest) -> float:
    """Return the CPU seconds after which building `spec` is taken to be an infinite loop."""
    timeouts = (check.timeout_seconds or request.limits.cpu_seconds for check in spec.checks)
    return _BASE_BUILD_SECONDS + _RUNS_PER_CHECK * sum(timeouts)


def _assemble_function(
    spec: FunctionSpec, exercise: Exercise, request: BuildRequest
) -> GradedFunction:
    if not any(check.generator for check in spec.checks):
        raise CourseDefinitionError(
            f"{spec.name} has no check that generates test cases. Add one, with @NAME.check.",
            spec.location,
        )
    if not any(check.weight for check in spec.checks):
        raise CourseDefinitionError(f"every check of {spec.name} has weight=0. Raise one.")
    parameters = list(inspect.signature(spec.reference).parameters)
    checks = []
    for check in spec.checks:
        if spec.validator_function and check.input_count is None:
            check.input_count = DEFAULT_VALIDATED_INPUT_COUNT
        with attribute_errors("this check", check.location):
            checks.append(_build_check(spec, check, exercise=exercise, request=request))
    adjust_random_checks(spec, checks)
    function = GradedFunction(
        name=spec.name,
        exercise=exercise.name,
        points=spec.points,
        parameters=parameters,
        checks=checks,
        hints=spec.hints,
        mistakes=build_known_mistakes(spec, checks),
        plots=[build_plot(picture) for picture in spec.pictures],
        history_variable=spec.history_variable,
        explanation=spec.idea,
        validator=build_validator(spec),
        default_sources=_format_defaults(spec.reference),
    )
    first_result = call_variant(spec, spec.reference, checks[0].cases[0].args)
    if not isinstance(first_result, Drawing):
        if not spec.solution_class:  # A probe would be of the scenario's parameters.
            function.probes = build_probes(spec, checks, parameters)
        function.result_ndims = _get_result_ndims(first_result)
    if spec.solution_class:
        script = build_driver_script(spec.reference)
        function.scenario = build_scenario(spec.name, spec.reference, script, checks)
        solution = import_solution(exercise.name, spec.name)
        function.default_sources = [] if inspect.isclass(solution) else _format_defaults(solution)
    if spec.driver:
        function.script = build_driver_script(spec.driver)
    return function


def _build_check(
    spec: FunctionSpec, check: CheckSpec, *, exercise: Exercise, request: BuildRequest
) -> Check:
    try:
        inputs = select_inputs(spec, check, exercise=exercise, request=request)
    except UnsupportedArgumentError as error:
        raise CourseDefinitionError(f"{error}.", check.location) from None
    if not inputs.cases:
        raise CourseDefinitionError(
            "this check rejects every test case. Relax its conditions.", check.location
        )
    signature = inspect.signature(spec.reference)
    cases = []
    used_seconds = 0.0
    for input_case in inputs.cases:
        _require_matching_arguments(spec.name, signature, input_case.args)
        start_seconds = time.process_time()
        cases.append(_add_expected_result(spec, check, input_case))
        if not input_case.exceeded_size:  # A timeout on a large case costs no points.
            used_seconds += time.process_time() - start_seconds
    if exercise.is_custom:
        report_solution_time(
            spec.name, check, used_seconds=used_seconds, cpu_seconds=request.limits.cpu_seconds
        )
    return Check(
        id=check.id,
        title=check.title,
        weight=check.weight,
        cases=[apply_comparison_options(spec, check, case) for case in cases],
        input_fingerprint=inputs.fingerprint,
        compared_length=check.compared_length,
        timeout_seconds=check.timeout_seconds,
        forbids_mutation=check.forbids_mutation,
        advice=check.advice,
        is_edge_case=check.is_edge_case,
        is_public=not check.generator,
    )


def _add_expected_result(spec: FunctionSpec, check: CheckSpec, input_case: TestCase) -> TestCase:
    """Return a copy of `input_case` that expects the reference's result for its arguments."""
    args = input_case.args
    try:
        case = build_case(args, call_variant(spec, spec.reference, args), check.aspect)
    except Exception as error:
        if args == [encode_argument(None)] and check.generator:
            raise CourseDefinitionError(
                "this check returns None. It must return the arguments of one call, and the "
                "solution gives the expected result. To use asserts, add a validator.",
                check.location,
            ) from error
        arguments_text = ", ".join(repr(decode_argument(argument)) for argument in args)
        raise CourseDefinitionError(
            f"the solution ({get_definition_location(spec.reference)}) raises "
            f"{type(error).__name__}: {error} on "
            f"{spec.name}({arguments_text[:_MAX_ARGUMENTS_TEXT_LENGTH]}). Fix the solution, or "
            "exclude that input from this check.",
            check.location,
        ) from error
    if isinstance(case.expected, str):  # The description of a result that is not plain data.
        raise CourseDefinitionError(
            f"{spec.name} returns {case.expected}, which cannot be compared. Return numbers, "
            "strings, or a list, tuple, set or dict of those.",
            get_definition_location(spec.reference),
        )
    return replace(
        case, exceeded_size=input_case.exceeded_size, is_generated=input_case.is_generated
    )


def _require_matching_arguments(
    name: str, signature: inspect.Signature, args: list[Argument]
) -> None:
    """Raise unless the function `name`, which has `signature`, takes `args` by position."""
    try:
        signature.bind(*args)
    except TypeError as error:
        raise CourseDefinitionError(
            f"this check's call does not fit {name}{signature}: {error}. Return a tuple with "
            "one element for each positional argument."
        ) from None


def _format_defaults(function: Variant) -> list[str]:
    """Return the source of each default value, or an empty list if one is not plain data."""
    try:
        return [format_literal(value) for value in inspect.unwrap(function).__defaults__ or ()]
    except UnsupportedArgumentError:
        return []


def _get_result_ndims(result: Any) -> tuple[int, ...]:
    """Return the ndim of each return value, or () unless all are arrays or floats."""
    values = result if isinstance(result, tuple) else [result]
    if all(isinstance(value, np.ndarray | float) for value in values):
        return tuple(map(np.ndim, values))
    return ()
