"""Extracts a Reference: a solution's function, with only the statements that it depends on."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from grader.analysis.classes import (
    find_called_methods,
    find_definition,
    get_first_line,
    list_lineage,
    split_indent,
)
from grader.analysis.def_use import find_modified_names, find_referenced_names
from grader.authoring.importer import get_imported_modules, parse_source, read_source
from grader.course import Course
from grader.models.answer_key import Reference
from grader.models.names import get_top_level_name


@dataclass(eq=False)
class _Statement:
    """A top-level statement of a solution module, with its def-use information."""

    node: ast.stmt
    modified_names: set[str]  # Has "*" for a star import.
    referenced_names: set[str]


def extract_reference(course: Course, exercise_name: str, function_name: str) -> Reference:
    """Return the solution of `function_name`, with what it needs from each solution module."""
    path = course.get_file_path("solutions", exercise_name)
    collector = _DependencyCollector(course)
    collector.collect_statements(path, {get_top_level_name(function_name)})
    source_by_module = {
        module_path.stem: "\n".join(
            _get_source(module_path, statement.node)
            for statement in _read_statements(module_path)
            if statement in collector.statements
        )
        for module_path in collector.sort_modules(path)
    }
    if reference := _extract_class_reference(course, function_name, source_by_module):
        return reference
    definitions = [
        statement.node
        for statement in _read_statements(path)
        if function_name in statement.modified_names
    ]
    return Reference(_get_source(path, definitions[-1]) if definitions else "", source_by_module)


def _extract_class_reference(
    course: Course, name: str, source_by_module: dict[str, str]
) -> Reference | None:
    """Return the Reference of `name` if it is a class or a method, which may be inherited."""
    path_by_class = {
        node: path
        for module in source_by_module
        if (path := course.find_file(f"solutions/{module}.py"))
        for node in parse_source(path).body
        if isinstance(node, ast.ClassDef)
    }
    class_name, _, method_name = name.partition(".")
    lineage = list_lineage(list(path_by_class), class_name)
    for class_node in lineage:
        if node := find_definition([class_node], f"{class_node.name}.{method_name}".rstrip(".")):
            lines = read_source(path_by_class[class_node]).split("\n")
            _, source = split_indent("\n".join(lines[get_first_line(node) - 1 : node.end_lineno]))
            called_methods = find_called_methods(lineage, method_name)
            return Reference(
                source, source_by_module, [f"{class_name}.{each}" for each in called_methods]
            )
    return Reference("", source_by_module) if method_name else None


class _DependencyCollector:
    """Collects the statements on which some names depend, across a course's solution modules."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.statements: set[_Statement] = set()
        self._imports_by_path: dict[Path, list[Path]] = defaultdict(list)
        self._visited: set[tuple[Path, frozenset[str]]] = set()

    def collect_statements(self, path: Path, names: set[str]) -> None:
        """Add the statements of `path` that may modify `names`, and their dependencies."""
        if (path, frozenset(names)) in self._visited:
            return
        self._visited.add((path, frozenset(names)))
        for statement in _read_statements(path):
            if "*" in statement.modified_names or names & statement.modified_names:
                self.statements.add(statement)
                self._follow_imports(path, statement.node, names)
                self.collect_statements(path, statement.referenced_names)

    def sort_modules(self, root_path: Path) -> list[Path]:
        """Return the modules that were reached from `root_path`, each after those it imports."""
        sorted_paths: list[Path] = []
        visited_paths: set[Path] = set()

        def visit_module(path: Path) -> None:
            if path not in visited_paths:
                visited_paths.add(path)
                for imported_path in self._imports_by_path[path]:
                    visit_module(imported_path)
                sorted_paths.append(path)

        visit_module(root_path)
        return sorted_paths

    def _follow_imports(self, path: Path, node: ast.stmt, names: set[str]) -> None:
        """Collect from the solution modules that `node` imports into the module `path`.

        `import module` and a star import do not list what they provide, so any of `names` counts.
        """
        if isinstance(node, ast.ImportFrom) and node.names[0].name != "*":
            names = {node.names[0].name}
        for module in get_imported_modules(node):
            if module_path := self.course.find_file(f"solutions/{module}.py"):
                self._imports_by_path[path].append(module_path)
                self.collect_statements(module_path, names)


@cache
def _read_statements(path: Path) -> list[_Statement]:
    """Return the top-level statements of the module `path`, without `if __name__ ...` blocks.

    A `from` import is split into one statement per name, so that unused names are left out.
    """
    nodes: list[ast.stmt] = []
    for node in parse_source(path).body:
        if isinstance(node, ast.ImportFrom):
            nodes += [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
        elif not (isinstance(node, ast.If) and "__name__" in find_referenced_names(node)):
            nodes.append(node)
    return [
        _Statement(node, find_modified_names(node), find_referenced_names(node)) for node in nodes
    ]


def _get_source(path: Path, node: ast.stmt) -> str:
    """Return the source of `node`. An undecorated function keeps its comments and formatting."""
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        lines = read_source(path).split("\n")
        return "\n".join(lines[node.lineno - 1 : node.end_lineno])
    return ast.unparse(node)
