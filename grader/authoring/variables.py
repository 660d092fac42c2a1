"""Declares a graded variable, and builds its entry in the answer key."""

__lazy_modules__ = ["grader.grading.variables"]

import importlib
import re
from pathlib import Path
from typing import Any

import numpy as np

from grader.authoring.advice import collapse_whitespace, split_nonblank_lines
from grader.authoring.api import require_new_name, specs_by_exercise
from grader.authoring.arguments import MaxError, Points, validate_arguments
from grader.authoring.call_site import get_call_site
from grader.authoring.comparison_options import ComparisonOptions
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import read_source
from grader.grading.variables import get_value_kind, is_equal_answer
from grader.models.answer_key import Check, GradedFunction, VariableRule
from grader.models.grade import FunctionResult
from grader.models.result_encoding import encode_result
from grader.models.values import Array

_CHECK_ID = "has the correct value"


@validate_arguments
def variable(
    name: str,
    points: Points,
    hints: str = "",
    *,
    choices: list[Any] | None = None,
    idea: str = "",
    rtol: MaxError | None = None,
    atol: MaxError | None = None,
) -> None:
    """Declare a graded top-level variable, whose answer is its value in the solution.

    Args:
        name: The variable's name in the stub and the solution.
        points: Its maximum score.
        hints: One hint per line.
        choices: The values that it may have. They are public.
        idea: An explanation that is shown with the solution.
        rtol: For a number, the tolerance relative to the answer.
        atol: For a number, the absolute tolerance.
    """
    call_site = get_call_site()
    require_new_name(name)
    value = getattr(importlib.import_module(call_site.exercise_name), name, None)
    answer = encode_result(value)
    kind = get_value_kind(answer)
    if kind is None or (isinstance(answer, Array) and not np.isfinite(answer.ndarray).all()):
        raise CourseDefinitionError(
            f"solutions/{call_site.exercise_name}.py must set {name} to a finite number, a string, "
            "True or False. To grade anything else, write a function that returns it."
        )
    rule = VariableRule(
        kind=kind,
        choices=[encode_result(choice) for choice in choices or []],
        answer=answer,
        tolerance=ComparisonOptions(rtol, atol).tolerance,
    )
    match_count = sum(is_equal_answer(choice, answer, rule) for choice in rule.choices)
    has_one_kind = all(get_value_kind(choice) == kind for choice in rule.choices)
    if rule.choices and (match_count != 1 or len(rule.choices) == 1 or not has_one_kind):
        raise CourseDefinitionError(
            f"the choices of {name} must be two or more values of one type, of which exactly one "
            f"matches the solution's {value!r}."
        )
    spec = FunctionSpec(
        name=name,
        points=points,
        reference=lambda: value,
        location=call_site.location,
        hints=split_nonblank_lines(hints),
        idea=collapse_whitespace(idea),
        variable=rule,
    )
    specs_by_exercise[call_site.exercise_name].append(spec)


def build_variable(spec: FunctionSpec, exercise_name: str, stub_path: Path) -> GradedFunction:
    """Return the key's entry for the variable `spec`. Raise if `stub_path` does not assign it."""
    if not re.search(rf"(?m)^{re.escape(spec.name)}\b", read_source(stub_path)):
        raise CourseDefinitionError(
            f"{spec.name} is graded, but is not in this stub. Add: {spec.name} = ...",
            f"{stub_path}:1",
        )
    return GradedFunction(
        name=spec.name,
        exercise=exercise_name,
        points=spec.points,
        parameters=[],
        checks=[Check(_CHECK_ID, title=_CHECK_ID, weight=1, cases=[], input_fingerprint="")],
        hints=spec.hints,
        explanation=spec.idea,
        variable=spec.variable,
    )


def require_computable_variable(solution_result: FunctionResult, spec: FunctionSpec) -> None:
    """Raise unless the solution's variable passed when it was graded as a submission."""
    if solution_result.status != "passed":
        raise CourseDefinitionError(
            f"the solution fails its own check. {solution_result.message} Assign it a value that "
            "is quick to compute and is the same on every run.",
            spec.location,
        )
