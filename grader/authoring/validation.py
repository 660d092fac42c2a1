"""Validates that a course's stubs, solutions and checks are consistent with each other."""

__lazy_modules__ = ["matplotlib"]

import ast
import doctest
import importlib
import inspect
import re
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from msgspec.structs import replace

from grader.analysis.classes import find_definition, list_methods
from grader.analysis.def_use import find_modified_names, get_default_values, scan_identifiers
from grader.authoring.api import specs_by_exercise
from grader.authoring.constant_results import accepts_constant
from grader.authoring.errors import CourseDefinitionError, attribute_errors, get_definition_location
from grader.authoring.example_comparison import is_matching_output
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import import_solution, parse_source, read_source
from grader.authoring.loader import collect_solutions
from grader.authoring.scenarios import find_method_function
from grader.authoring.validator_leaks import require_no_solution_code
from grader.authoring.validator_proofs import ValidatorProver
from grader.authoring.variables import require_computable_variable
from grader.course import Course
from grader.docstring_examples import evaluate_example, parse_examples
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import AnswerKey, BuildRequest, GradedFunction
from grader.models.submission import SourceFile, Submission
from grader.paths import KIT_DIRECTORY
from grader.sandbox.sandbox import Sandbox


def validate_course(
    course: Course, key: AnswerKey, request: BuildRequest, sandbox: Sandbox
) -> None:
    """Raise CourseDefinitionError for the first inconsistency in `course`, whose key is `key`.

    The solutions must pass within the limits of `request`, which are those of the settings.
    """
    # Examples that plot import matplotlib, which is slow to repeat after each edit of a course.
    skips_kit_examples = request.stubs_may_have_attempts and not course.replaces_kit_solutions
    for exercise in key.exercises:
        stub_path = course.get_file_path("exercises", exercise.name)
        try:
            stub_tree = parse_source(stub_path)
        except SyntaxError, OSError:  # The stub is being edited. `grader handout` rejects it.
            continue
        with attribute_errors("this stub", f"{stub_path}:1"):
            if exercise.is_custom or not skips_kit_examples:
                _validate_examples(stub_path, stub_tree)
            for function_name in exercise.function_names:
                if function_name not in key.variable_names:
                    _validate_signature(stub_path, stub_tree, function_name)
    _validate_solutions(course, replace(key, limits=request.limits), sandbox)


def _validate_examples(stub_path: Path, stub_tree: ast.Module) -> None:
    """Run the stub's `>>>` examples on the solutions, from top to bottom in one namespace."""
    namespace = {"np": np} | collect_solutions() | vars(importlib.import_module(stub_path.stem))
    for statement in stub_tree.body:
        if isinstance(statement, ast.Import) and "pyplot" in ast.unparse(statement):
            matplotlib.use("Agg")
            exec(ast.unparse(statement), namespace)
    documented_nodes: list[ast.Module | ast.FunctionDef | ast.ClassDef] = [stub_tree]
    for statement in stub_tree.body:
        nodes = [statement, *statement.body] if isinstance(statement, ast.ClassDef) else [statement]
        documented_nodes += [
            each for each in nodes if isinstance(each, ast.FunctionDef | ast.ClassDef)
        ]
    # A function with a validator has many correct results, and so has what is computed from one.
    varying_names = {
        spec.name.partition(".")[0]
        for specs in specs_by_exercise.values()
        for spec in specs
        if spec.validator_function
    }
    for node in documented_nodes:
        for example in parse_examples(ast.get_docstring(node, clean=False)):
            line_number = node.body[0].lineno + example.lineno
            is_varying = not varying_names.isdisjoint(scan_identifiers(example.source))
            if is_varying:
                example.want = ""  # It is then run, but its value is not compared.
            _validate_example(example, namespace, stub_path=stub_path, line_number=line_number)
            if is_varying:
                varying_names.update(*map(find_modified_names, ast.parse(example.source).body))


def _validate_example(
    example: doctest.Example, namespace: dict[str, Any], *, stub_path: Path, line_number: int
) -> None:
    location = f"{stub_path}:{line_number}"
    source = example.source.strip()
    expected = example.want.strip()
    try:
        actual = evaluate_example(example, namespace, location)
    except Exception as error:
        raise CourseDefinitionError(
            f"with the solutions, {source} raises {type(error).__name__}: {error}. "
            "Correct the example.",
            location,
        ) from error
    if is_matching_output(actual, expected):
        return
    if stub_path.is_relative_to(KIT_DIRECTORY):
        fix = f"To change it, run: grader new {stub_path.stem}"
    else:
        fix = "Correct the example, or the solution."
    raise CourseDefinitionError(
        f"the example says that {source} is {expected}, but the solution gives {actual}. {fix}",
        location,
    )


def _validate_signature(stub_path: Path, stub_tree: ast.Module, name: str) -> None:
    """Require a stub of the function `name`, with the solution's parameter count and defaults."""
    if not all(re.search(rf"\b{part}\b", read_source(stub_path)) for part in name.split(".")):
        raise CourseDefinitionError(
            f"{name} is graded, but has no stub here. Add its def.", f"{stub_path}:1"
        )
    definition = find_definition(stub_tree.body, name)
    solution = import_solution(stub_path.stem, name)
    if isinstance(definition, ast.ClassDef):
        for method in list_methods(definition):
            if find_method_function(solution, method.name):
                _validate_signature(stub_path, stub_tree, f"{name}.{method.name}")
        return
    if definition is None or "NotImplementedError" not in ast.unparse(definition):
        return  # The stub has been filled in, and a learner's signature may differ.
    parameters = inspect.signature(solution).parameters.values()
    solution_defaults = [
        parameter.default for parameter in parameters if parameter.default is not parameter.empty
    ]
    namespace = {"np": np} | vars(inspect.getmodule(solution))
    stub_defaults = _evaluate_defaults(definition.args, namespace)
    has_same_defaults = len(stub_defaults) == len(solution_defaults) and all(
        map(np.array_equal, stub_defaults, solution_defaults, strict=True)
    )
    if _count_parameters(definition.args) != len(parameters) or not has_same_defaults:
        raise CourseDefinitionError(
            f"{name} has different parameters or defaults from the solution at "
            f"{get_definition_location(solution)}. Make the signatures match.",
            f"{stub_path}:{definition.lineno}",
        )


def _count_parameters(arguments: ast.arguments) -> int:
    return sum(isinstance(node, ast.arg) for node in ast.iter_child_nodes(arguments))


def _evaluate_defaults(arguments: ast.arguments, namespace: dict[str, Any]) -> list[Any]:
    return [eval(ast.unparse(default), namespace) for default in get_default_values(arguments)]


def _validate_solutions(course: Course, key: AnswerKey, sandbox: Sandbox) -> None:
    """Require that the solutions pass each function's checks, and that no constant would."""
    submission = _build_solution_submission(course, key)
    grader = SubmissionGrader(key, submission, sandbox)
    for function in key.functions + key.final_checks:
        specs = specs_by_exercise[function.exercise]
        spec = next(spec for spec in specs if spec.name == function.name)
        if function.variable:
            require_computable_variable(grader.grade_function(function), spec)
            continue
        if function.validator:
            prover = ValidatorProver(spec, function, grader.runner.client)
            script = function.validator.script
            require_no_solution_code(script, prover.location, key=key, course=course)
            prover.require_sound_validator()
        else:
            _require_distinct_results(function, spec)
        _require_passing_solution(grader, function, spec)


def _build_solution_submission(course: Course, key: AnswerKey) -> Submission:
    """Return the modules in solutions/ as a submission. An instructor's replace the kit's."""
    path_by_module = {
        path.stem: path
        for directory in reversed(course.directories)
        for path in directory.glob("solutions/*.py")
    }
    exercise_names = {exercise.name for exercise in key.exercises}
    sources = [
        SourceFile(path.name, [read_source(path)], is_library=module not in exercise_names)
        for module, path in path_by_module.items()
        if module.isidentifier()
    ]
    return Submission(sources)


def _require_distinct_results(function: GradedFunction, spec: FunctionSpec) -> None:
    results = [
        (case.expected, case.expected_plot) for check in function.checks for case in check.cases
    ]
    if all(result == results[0] for result in results):
        raise CourseDefinitionError(
            f"every test case of {function.name} has the same expected value, so a constant would "
            "pass. Generate cases with different results.",
            spec.location,
        )
    if accepts_constant(function):
        raise CourseDefinitionError(
            f"the tolerance of {function.name} is so loose that a constant would pass every test "
            "case. Lower rtol or atol, or generate cases whose results differ more.",
            spec.location,
        )


def _require_passing_solution(
    grader: SubmissionGrader, function: GradedFunction, spec: FunctionSpec
) -> None:
    result = grader.grade_without_search(function)
    if result.status == "failed" and grader.runs[function.name].test_run.failed_by_rule:
        raise CourseDefinitionError(
            f"the solution breaks its own rule, at solutions/{result.location}. {result.message} "
            "Rewrite the solution, or relax the rule.",
            spec.location,
        )
    if result.status == "passed" or not result.evidence:
        return
    if spec.driver:
        location = spec.location
    else:
        location = get_definition_location(import_solution(function.exercise, function.name))
    raise CourseDefinitionError(
        f"the solution fails its own check. {result.message} {result.evidence.call} "
        f"{result.evidence.actual}. A solution must follow the same rules as a submission: the "
        "same result each time, and only the imports that grader.toml allows.",
        location,
    )
