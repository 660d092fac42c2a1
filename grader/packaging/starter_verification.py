"""Tells the starter code that a handout may contain from a solution that leaked into a stub."""

import ast
from pathlib import Path

from grader.analysis.outline import build_outline, is_part_of, list_definitions, parse_statement
from grader.course import Course
from grader.errors import UserError
from grader.models.answer_key import AnswerKey


def join_starter_code(key: AnswerKey) -> str:
    """Return the code of every starter of `key`, as `ast.unparse` formats it."""
    sources = {
        definition.source
        for function in key.functions
        for starter in function.starters
        for definition in starter.definitions.values()
    }
    return "\n".join(sources)


def locate_stub_definition(course: Course, key: AnswerKey, name: str) -> str:
    """Return "FILE:LINE" of the stub of the function or variable `name`."""
    path = course.get_file_path("exercises", key.get_function(name).exercise)
    definitions = _read_definitions(path)
    nodes = (node for other, node in definitions if is_part_of(other, name))
    return f"{path}:{next((node.lineno for node in nodes), 1)}"


def require_no_renamed_solution(course: Course, key: AnswerKey) -> None:
    """Raise UserError if another function in a stub has the whole body of a solution."""
    solution_lines = {
        name: _list_body_lines(parse_statement(reference.source))
        for name, reference in key.references.items()
    }
    for exercise in key.exercises:
        if not exercise.is_custom or not exercise.function_names:
            continue
        path = course.get_file_path("exercises", exercise.name)
        for stub_name, node in _read_definitions(path):
            stub_lines = _list_body_lines(node)
            for name, lines in solution_lines.items():
                if name != stub_name and _has_operation(lines) and lines <= stub_lines:
                    raise UserError(
                        f"{path}:{node.lineno}: {stub_name} contains the whole solution of {name}, "
                        "which learners would receive. Remove that code, or rewrite that solution."
                    )


def describe_starters(key: AnswerKey) -> list[str]:
    """Return a line that names the functions with starter code, and one for those with a bug."""
    lines = []
    for is_bug_fix, label in ((False, "Starter code to complete"), (True, "Incorrect code to fix")):
        names = [
            function.name
            for function in key.functions
            for starter in function.starters
            if starter.has_task and starter.is_bug_fix == is_bug_fix
        ]
        if names:
            lines.append(f"{label}: {', '.join(names)}.")
    return lines


def _read_definitions(path: Path) -> list[tuple[str, ast.stmt]]:
    """Return the definitions in the stub at `path`, or [] if it has a syntax error."""
    try:
        return list(list_definitions(ast.parse(path.read_bytes()).body))
    except SyntaxError:
        return []


def _list_body_lines(node: ast.stmt | None) -> set[str]:
    """Return the text of each line in the body of `node`, or none unless it is a function."""
    if not isinstance(node, ast.FunctionDef):
        return set()
    return {line.text for line in build_outline(node)[1:]}


def _has_operation(lines: set[str]) -> bool:
    """Return whether `lines` do more than return a name or a constant, as many functions do."""
    return any(not word.isidentifier() for line in lines for word in line.split())
