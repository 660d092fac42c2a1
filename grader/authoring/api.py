"""The functions with which a file in checks/ declares what is graded.

Their names and keywords are a released interface, documented in docs/authoring-reference.md.
"""

import inspect
from collections import defaultdict
from collections.abc import Collection, Iterable

from grader.authoring import scenarios
from grader.authoring.advice import (
    collapse_whitespace,
    split_nonblank_lines,
)
from grader.authoring.arguments import MaxError, Points, PositiveWeight, validate_arguments
from grader.authoring.call_site import get_call_site
from grader.authoring.comparison_options import ComparisonOptions
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.forbidden_names import parse_forbidden_names
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import import_solution
from grader.authoring.specs import Variant

# Filled, in order of declaration, as the files in checks/ are imported.
specs_by_exercise: dict[str, list[FunctionSpec]] = defaultdict(list)


@validate_arguments
def function(
    name: str,
    points: Points,
    hints: str = "",
    *,
    idea: str = "",
    history: str | None = None,
    draws: Variant | None = None,
    forbidden: Collection[str] = (),
    vectorized: bool | Iterable[str] = False,
    vectorized_weight: PositiveWeight = 1,
    rtol: MaxError | None = None,
    atol: MaxError | None = None,
    strict_types: bool = False,
) -> FunctionSpec:
    """Declare a graded function of the calling file's exercise.

    Args:
        name: The function's name in the stub and the solution. "Class.method" grades a
            method, and "Class" a whole class. Both need a `scenario`.
        points: Its maximum score.
        hints: One hint per line, for a learner who has not started.
        idea: An explanation that is shown with the solution.
        history: The name of a global list in which a learner may leave the result.
        draws: For a function that plots: takes its arguments, and returns the expected Drawing.
        forbidden: Functions, classes, modules and methods whose use earns no points, such as
            "sorted", "np.linalg" and ".sort".
        vectorized: Add a check that no Python loop runs over the rows of the data. A list names
            the parameters that hold the data.
        vectorized_weight: The weight of that check.
        rtol: With this or `atol`, each element may differ by `atol + rtol * abs(expected)`.
        atol: See `rtol`.
        strict_types: The result's container types and array shapes must be the solution's.
    """
    call_site = get_call_site()
    require_new_name(name)
    solution = import_solution(call_site.exercise_name, name)
    spec = FunctionSpec(
        name=name,
        points=points,
        reference=draws or solution,
        location=call_site.location,
        hints=split_nonblank_lines(hints),
        idea=collapse_whitespace(idea),
        history_variable=history,
        solution_class=scenarios.find_solution_class(call_site.exercise_name, name),
        forbidden_names=parse_forbidden_names(forbidden),
        vectorized=vectorized,
        vectorized_weight=vectorized_weight,
        comparison=ComparisonOptions(rtol, atol, strict_types),
    )
    specs_by_exercise[call_site.exercise_name].append(spec)
    return spec


@validate_arguments
def finale(driver: Variant, expected: Variant, *, id: str = "") -> FunctionSpec:
    """Declare a final check, without points, of several of the learner's functions together.

    Args:
        driver: Runs with the learner's functions. Its docstring is the check's explanation.
        expected: Takes the same arguments as `driver`, and returns the expected result.
        id: Identifies the check in stored keys and results. Defaults to the name of `driver`.
    """
    call_site = get_call_site()
    spec = FunctionSpec(
        name=id or driver.__name__,
        points=0,
        reference=expected,
        location=call_site.location,
        idea=collapse_whitespace(inspect.getdoc(driver) or ""),
        driver=driver,
    )
    specs_by_exercise[call_site.exercise_name].append(spec)
    return spec


def require_new_name(name: str) -> None:
    """Raise if something else is graded under `name`."""
    if any(name == spec.name for specs in specs_by_exercise.values() for spec in specs):
        raise CourseDefinitionError(
            f"another exercise has a function called {name}. Rename this one."
        )
