"""Detects the code of a solution in a validator, which handouts contain.

Each validator is compared with every solution, so the results for one of either are cached.
"""

import ast
import copy
from collections.abc import Iterator
from functools import cache

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.importer import read_source
from grader.course import Course
from grader.models.answer_key import AnswerKey, DriverScript

_OPERATION_TYPES = (ast.BinOp, ast.Call, ast.AugAssign, ast.comprehension)
_MIN_STATEMENT_OPERATIONS = 2  # For a statement to be distinctive by itself.
_MIN_RENAMED_OPERATIONS = 3  # For a match with other variable names not to be by chance.
_MAX_COPIED_SHARE = 0.6  # Of the operations in a solution.

_Computation = ast.Return | ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr


def require_no_solution_code(
    script: DriverScript, location: str, *, key: AnswerKey, course: Course
) -> None:
    """Raise if `script` has a distinctive statement of any solution, or most of its code."""
    tree = ast.parse(script.source)
    for exercise in key.exercises:
        stub_path = course.get_file_path("exercises", exercise.name)
        stub_source = read_source(stub_path) if stub_path.is_file() else ""
        for name in filter(key.references.__contains__, exercise.function_names):
            statements = _list_secret_statements(
                tuple(key.references[name].modules.values()), stub_source
            )
            copied = _find_copied_statement(statements, script)
            # The kit's solutions are public, and one such as `a @ b` is too common to forbid.
            is_short = sum(map(_count_operations, statements)) < _MIN_RENAMED_OPERATIONS
            is_own = (validator := key.get_function(name).validator) and validator.script is script
            if is_own or (exercise.is_custom and not is_short):
                copied = copied or _find_rewritten_statement(statements, tree)
            if copied:
                raise CourseDefinitionError(
                    f"this validator has code from the solution of {name}: "
                    f"`{ast.unparse(copied)}`. Handouts contain validators, so assert a property "
                    "of the result without that code.",
                    location,
                )


@cache
def _list_secret_statements(sources: tuple[str, ...], stub_source: str) -> list[_Computation]:
    """Return the statements in the functions of `sources` that compute, and are not given."""
    stub_text = _remove_whitespace(stub_source)
    functions = (
        node
        for source in sources
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    )
    return [
        statement
        for function in functions
        for statement in _find_computations(function)
        if _remove_whitespace(ast.unparse(statement)) not in stub_text
    ]


def _find_computations(tree: ast.AST) -> Iterator[_Computation]:
    for node in ast.walk(tree):
        if isinstance(node, _Computation) and _count_operations(node):
            yield node


def _find_copied_statement(
    statements: list[_Computation], script: DriverScript
) -> _Computation | None:
    """Return the first distinctive one of `statements` that `script` has, even in a string."""
    text = _remove_whitespace(f"{script.source}{script.global_values}")
    for statement in statements:
        is_distinctive = _count_operations(statement) >= _MIN_STATEMENT_OPERATIONS
        if is_distinctive and _remove_whitespace(ast.unparse(statement)) in text:
            return statement
    return None


def _find_rewritten_statement(statements: list[_Computation], tree: ast.AST) -> _Computation | None:
    """Return the largest of `statements` whose value `tree` computes, if it computes most."""
    total_count = sum(map(_count_operations, statements))
    format_code = _format_without_names if total_count >= _MIN_RENAMED_OPERATIONS else ast.unparse
    texts = {format_code(node) for node in ast.walk(tree) if isinstance(node, ast.expr)}
    copied = [each for each in statements if each.value and format_code(each.value) in texts]
    if sum(map(_count_operations, copied)) > _MAX_COPIED_SHARE * total_count:
        return max(copied, key=_count_operations)
    return None


def _remove_whitespace(text: str) -> str:
    return "".join(text.split())


@cache
def _count_operations(node: ast.AST) -> int:
    return sum(isinstance(child, _OPERATION_TYPES) for child in ast.walk(node))


@cache
def _format_without_names(node: ast.AST) -> str:
    """Return the source of `node`, with each variable named by its order of appearance."""
    node = copy.deepcopy(node)
    callees = {child.func for child in ast.walk(node) if isinstance(child, ast.Call)}
    placeholder_by_name: dict[str, str] = {}
    for child in ast.walk(node):
        if isinstance(child, ast.Name) and child not in callees:
            child.id = placeholder_by_name.setdefault(child.id, f"_{len(placeholder_by_name)}")
    return ast.unparse(node)
