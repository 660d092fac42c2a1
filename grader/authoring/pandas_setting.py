"""Finds where a course uses pandas, which its settings must then allow."""

__lazy_modules__ = ["grader.config"]

import ast

from grader.authoring.api import specs_by_exercise
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.importer import get_imported_modules, parse_source
from grader.comparison.tables import contains_table
from grader.config import PANDAS_SETTING_FIX
from grader.course import Course
from grader.models.answer_key import AnswerKey, GradedFunction
from grader.models.values import requires_pandas


def record_pandas_use(course: Course, key: AnswerKey, imports: tuple[str, ...]) -> None:
    """Set `key.uses_pandas`. Raise CourseDefinitionError if so, unless `imports` has pandas."""
    location = _find_pandas_import(course, key) or _find_function_with_tables(key)
    key.uses_pandas = bool(location)
    if location and "pandas" not in imports:
        raise CourseDefinitionError(f"this uses pandas, {PANDAS_SETTING_FIX}", location)


def _find_pandas_import(course: Course, key: AnswerKey) -> str:
    """Return "FILE:LINE" of the first top-level import of pandas in a solution, or ""."""
    for exercise in key.exercises:
        if not exercise.function_names:  # With only questions, it needs no solution.
            continue
        path = course.get_file_path("solutions", exercise.name)
        for statement in filter(_imports_pandas, parse_source(path).body):
            return f"{path}:{statement.lineno}"
    return ""


def _find_function_with_tables(key: AnswerKey) -> str:
    """Return "FILE:LINE" of the first function that takes or returns a table, or ""."""
    for function in filter(_uses_tables, key.functions + key.final_checks):
        specs = specs_by_exercise[function.exercise]
        return next(spec.location for spec in specs if spec.name == function.name)
    return ""


def _imports_pandas(statement: ast.stmt) -> bool:
    return any(module.partition(".")[0] == "pandas" for module in get_imported_modules(statement))


def _uses_tables(function: GradedFunction) -> bool:
    return any(
        contains_table(case.expected) or any(map(requires_pandas, case.args))
        for check in function.checks
        for case in check.cases
    )
