"""Builds the CodeRules of a function, and its check of vectorization."""

__lazy_modules__ = ["grader.authoring.scaling_probes"]

import re
from typing import Any

from msgspec.structs import replace

from grader.authoring.api import specs_by_exercise
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.inputs import sample_inputs
from grader.authoring.scaling_probes import ScalingProbeBuilder
from grader.course import Course
from grader.models.answer_key import Check, GradedFunction, Reference
from grader.models.code_rules import VECTORIZED_CHECK_ID, CodeRules, ScalingProbe
from grader.models.names import get_short_name

_SAMPLE_INPUT_COUNT = 12  # Enough that two row counts are not equal in all of them by chance.


def add_code_rules(
    function: GradedFunction, spec: FunctionSpec, *, reference: Reference, course: Course
) -> None:
    """Give `function` the rules that `spec` declares, if there are any."""
    if not spec.forbidden_names and not spec.vectorized:
        return
    probes = _add_vectorized_check(function, spec, course) if spec.vectorized else []
    all_specs = [other for specs in specs_by_exercise.values() for other in specs]
    other_specs = [other for other in all_specs if other is not spec]
    earlier_specs = all_specs[: all_specs.index(spec)]
    # Each of these is judged by its own rules. Calling any other must not be a way around a rule.
    used_specs = [other for other in other_specs if _is_called_by(other.name, reference)]
    vectorized_specs = [other for other in earlier_specs if other.vectorized]
    function.rules = CodeRules(
        forbidden_names=spec.forbidden_names,
        scaling_probes=probes,
        functions_exempt_from_names=sorted({other.name for other in earlier_specs + used_specs}),
        functions_exempt_from_loops=sorted({other.name for other in vectorized_specs + used_specs}),
    )


def _add_vectorized_check(
    function: GradedFunction, spec: FunctionSpec, course: Course
) -> list[ScalingProbe]:
    """Add the check, which repeats the cases of the main one, and return the probes for it."""
    _validate_options(spec, function.parameters)
    check_spec, check = min(
        (pair for pair in zip(spec.checks, function.checks, strict=True) if pair[0].generator),
        key=lambda pair: _rank_check(pair[1]),
    )
    solution_paths = [path for root in course.directories for path in root.glob("solutions/*.py")]
    inputs = sample_inputs(check_spec, _SAMPLE_INPUT_COUNT)
    builder = ScalingProbeBuilder(spec, function, inputs, solution_paths)
    if isinstance(spec.vectorized, bool):
        probes = builder.build_default_probes()
    else:
        probes = builder.build_named_probes(list(spec.vectorized))
    vectorized_check = replace(
        check,
        id=VECTORIZED_CHECK_ID,
        title="is vectorized",
        weight=spec.vectorized_weight,
        cases=[case for case in check.cases if not case.exceeded_size] or check.cases,
        forbids_mutation=False,
        forbids_row_loops=True,
    )
    function.checks = [*function.checks, vectorized_check]
    return probes


def _rank_check(check: Check) -> tuple[bool, ...]:
    """Return a sort key under which a fast check of ordinary inputs comes first."""
    has_only_large_cases = all(case.exceeded_size for case in check.cases if case.is_generated)
    return has_only_large_cases, check.is_edge_case, check.is_long_running, check.forbids_mutation


def _validate_options(spec: FunctionSpec, parameters: list[str]) -> None:
    vectorized: Any = spec.vectorized
    is_list = isinstance(vectorized, list | tuple)
    if vectorized is not True and not (is_list and all(name in parameters for name in vectorized)):
        raise CourseDefinitionError(
            f"vectorized is {vectorized!r}. Make it True, or a list of some of the parameters "
            f"{parameters}.",
            spec.location,
        )
    for check in spec.checks:
        if check.id == VECTORIZED_CHECK_ID:
            raise CourseDefinitionError(
                f"vectorized= already adds a check with the id {check.id!r}. Reword this one.",
                check.location,
            )


def _is_called_by(name: str, reference: Reference) -> bool:
    """Return whether the solution `reference`, or anything that it needs, calls `name`."""
    call_pattern = rf"(?<!def )\b{re.escape(get_short_name(name))}\("
    return any(re.search(call_pattern, source) for source in reference.modules.values())
