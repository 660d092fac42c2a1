"""Loads a course: its function declarations, its solutions, and the metadata of its exercises."""

import ast
import importlib
import inspect
from functools import cache
from pathlib import Path

from grader.authoring.api import specs_by_exercise
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import (
    get_imported_modules,
    import_solution,
    install_course_finder,
    parse_source,
    read_source,
)
from grader.authoring.questions import question_specs
from grader.authoring.scenarios import describe_missing_scenario
from grader.authoring.specs import Variant
from grader.course import Course, compute_source_digest, compute_text_checksum
from grader.models.answer_key import Exercise
from grader.models.names import get_top_level_name
from grader.paths import KIT_DIRECTORY

_get_source_digest = cache(compute_source_digest)  # It reads every data file.


def load_course(course: Course) -> dict[str, list[FunctionSpec]]:
    """Import each exercise's file in checks/, and return its declarations by exercise name."""
    install_course_finder(course)
    exercise_by_prefix: dict[str, str] = {}
    for name in course.directory_by_exercise:
        location = f"{course.get_file_path('checks', name)}:1"
        first_name = exercise_by_prefix.setdefault(name.partition("_")[0], name)
        if first_name != name:
            raise CourseDefinitionError(
                f"{first_name} has the same number. Give your exercise another number.", location
            )
        _import_checks(course, name, location)
        _require_scenarios(specs_by_exercise[name])
        has_questions = any(spec.question.exercise == name for spec in question_specs)
        if not specs_by_exercise[name] and not has_questions:
            raise CourseDefinitionError(
                'this file grades no function. Add: NAME = function("NAME", points=1)', location
            )
    return {name: specs_by_exercise[name] for name in course.directory_by_exercise}


def collect_solutions() -> dict[str, Variant]:
    """Return the solution of each graded function of the loaded course, by name.

    That of a class or a method is its scenario.
    """
    return {
        spec.name: spec.reference
        if spec.solution_class
        else import_solution(exercise_name, spec.name)
        for exercise_name, specs in specs_by_exercise.items()
        for spec in specs
        if not spec.driver and not spec.variable
    }


def build_exercise(course: Course, name: str) -> Exercise:
    """Return the metadata of the exercise `name` of the loaded `course`."""
    directory_by_exercise = course.directory_by_exercise
    solution_path = course.get_file_path("solutions", name)
    if not solution_path.is_file():  # The exercise has only questions.
        return Exercise(
            name=name,
            title=name.partition("_")[2].replace("_", " "),
            is_core=_is_core(name),
            function_names=[],
            imports=[],
            is_custom=True,
            source_digest=_get_source_digest(directory_by_exercise[name]),
        )
    imported_modules = dict.fromkeys(
        module
        for statement in parse_source(solution_path).body
        for module in get_imported_modules(statement)
    )
    return Exercise(
        name=name,
        title=_read_exercise_title(solution_path),
        is_core=_is_core(name),
        function_names=[spec.name for spec in specs_by_exercise[name] if not spec.driver],
        imports=[module for module in imported_modules if module in directory_by_exercise],
        is_custom=directory_by_exercise[name] != KIT_DIRECTORY,
        solution_checksum=compute_text_checksum(read_source(solution_path)),
        source_digest=_get_source_digest(directory_by_exercise[name]),
    )


def read_course_title(course: Course) -> str:
    """Return the first line of the docstring of checks/__init__.py, preferring the instructor's."""
    for directory in course.directories:
        path = directory / "checks" / "__init__.py"
        if path.is_file() and (docstring := ast.get_docstring(parse_source(path))):
            return docstring.partition("\n")[0]
    return "Exercises"


def _import_checks(course: Course, exercise_name: str, location: str) -> None:
    """Import an exercise's checks. It needs a stub and a solution unless it has only questions."""
    try:
        importlib.import_module(f"checks.{exercise_name}")
    except ModuleNotFoundError:
        _require_stub_and_solution(course, exercise_name, location)
        raise
    is_kit_exercise = (KIT_DIRECTORY / "checks" / f"{exercise_name}.py").is_file()
    if specs_by_exercise[exercise_name]:
        if course.directory_by_exercise[exercise_name] != KIT_DIRECTORY:
            _require_stub_and_solution(course, exercise_name, location)
    elif is_kit_exercise:
        raise CourseDefinitionError(
            f"this file replaces the kit's {exercise_name}, but grades none of its functions. "
            f"Remove it, run `grader new {exercise_name}`, and add your questions to the copy.",
            location,
        )


def _is_core(exercise_name: str) -> bool:
    return bool(getattr(importlib.import_module(f"checks.{exercise_name}"), "CORE", False))


def _read_exercise_title(solution_path: Path) -> str:
    """Return TITLE from a module docstring whose first line is "Exercise 1: TITLE."."""
    docstring = ast.get_docstring(parse_source(solution_path)) or solution_path.stem
    first_line = docstring.partition("\n")[0]
    return first_line.split(": ", 1)[-1].rstrip(".")


def _require_scenarios(specs: list[FunctionSpec]) -> None:
    names = {spec.name for spec in specs}
    for spec in specs:
        if spec.solution_class and not inspect.ismethod(spec.reference):
            raise CourseDefinitionError(describe_missing_scenario(spec.name), spec.location)
        class_name = get_top_level_name(spec.name)
        if class_name != spec.name and class_name in names:
            raise CourseDefinitionError(
                f"{class_name} is graded both as a whole and by method. Keep only one of the two.",
                spec.location,
            )


def _require_stub_and_solution(course: Course, exercise_name: str, location: str) -> None:
    for directory_name in ("exercises", "solutions"):
        if not course.get_file_path(directory_name, exercise_name).is_file():
            raise CourseDefinitionError(
                f"{directory_name}/{exercise_name}.py is missing. Create it, or remove this file.",
                location,
            )
