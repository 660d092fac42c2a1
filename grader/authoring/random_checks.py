"""Adjusts the checks of a function with a validator, whose results may be random."""

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.models.answer_key import Check

# A random mistake, such as sampling with replacement, shows on only some calls.
DEFAULT_VALIDATED_INPUT_COUNT = 25
_REPEAT_COUNT = 24  # Two equally likely results all agree once in 8 million runs.


def adjust_random_checks(spec: FunctionSpec, checks: list[Check]) -> None:
    """Set the cases of those of `checks` that `varies` and `keeps_arguments` declared."""
    first_check_by_generator: dict[object, Check] = {}
    for check_spec, check in zip(spec.checks, checks, strict=True):
        if check_spec.requires_variation:
            if spec.validator_function is None:
                raise CourseDefinitionError(
                    f"varies() needs a validator, which says what {spec.name} may return. Add one.",
                    check_spec.location,
                )
            check.requires_variation = True
            check.cases = check.cases[:1] * _REPEAT_COUNT
        elif not check.forbids_mutation:
            first_check_by_generator.setdefault(check_spec.generator, check)
        elif spec.validator_function and check_spec.generator in first_check_by_generator:
            # With cases of its own, it could be the only check that a random mistake fails.
            source_cases = first_check_by_generator[check_spec.generator].cases
            generated_cases = [case for case in source_cases if case.is_generated]
            check.cases = generated_cases[: len(check.cases)]
