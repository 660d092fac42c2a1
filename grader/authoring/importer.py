"""Imports and parses the files in a course's solutions/ and checks/."""

import __future__

import ast
import importlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.authoring.data_access import get_course_module_file
from grader.authoring.errors import CourseDefinitionError
from grader.authoring.scenarios import import_method
from grader.course import Course
from grader.models.names import get_method_name


class _UncachedLoader(SourceFileLoader):
    """Ignores the bytecode cache, which would miss a second edit within the same second."""

    def get_code(self, fullname: str) -> CodeType:
        flags = __future__.annotations.compiler_flag
        return compile(self.get_data(self.path), self.path, "exec", flags, dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        if "__file__" in read_source(Path(self.path)):
            module.__file__ = get_course_module_file(Path(self.path))
        super().exec_module(module)


class _CourseFinder(MetaPathFinder):
    """Finds the module `NAME` in solutions/, and `checks.NAME` in checks/."""

    def __init__(self, course: Course) -> None:
        self.course = course

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name == "checks":
            return ModuleSpec(name, None, is_package=True)
        stem = name.replace(".", "/") if name.startswith("checks.") else f"solutions/{name}"
        source_path = self.course.find_file(f"{stem}.py")
        if source_path is None:
            return None
        spec = ModuleSpec(name, _UncachedLoader(name, str(source_path)), origin=str(source_path))
        spec.has_location = True
        return spec


def install_course_finder(course: Course) -> None:
    """Make the solutions and checks of `course` importable in this process."""
    sys.meta_path.insert(0, _CourseFinder(course))


def is_course_module(name: str) -> bool:
    """Return whether `name` is a module in solutions/ or checks/, or one of those directories."""
    finders = (finder for finder in sys.meta_path if isinstance(finder, _CourseFinder))
    is_qualified = name.partition(".")[0] in ("solutions", "checks")
    return is_qualified or any(finder.find_spec(name) for finder in finders)


def import_solution(exercise_name: str, function_name: str) -> Callable[..., Any]:
    if get_method_name(function_name):
        return import_method(exercise_name, function_name)
    module = importlib.import_module(exercise_name)
    if not callable(getattr(module, function_name, None)):
        raise CourseDefinitionError(
            f"solutions/{exercise_name}.py has no function called {function_name}. Write it there."
        )
    solution = getattr(module, function_name)
    if not (inspect.isclass(solution) or inspect.isfunction(inspect.unwrap(solution))):
        raise CourseDefinitionError(
            f"{function_name} in solutions/{exercise_name}.py is a {type(solution).__name__}. "
            "Write it with def."
        )
    return solution


@cache
def read_source(path: Path) -> str:
    return decode_source(path.read_bytes())


@cache
def parse_source(path: Path) -> ast.Module:
    return ast.parse(read_source(path), str(path))


def get_imported_modules(statement: ast.stmt) -> list[str]:
    """Return the names of the modules that `statement` imports, if it is an import statement."""
    if isinstance(statement, ast.ImportFrom):
        return [statement.module or ""]
    if isinstance(statement, ast.Import):
        return [alias.name for alias in statement.names]
    return []
