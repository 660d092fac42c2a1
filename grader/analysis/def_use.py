"""Def-use analysis: the names that top-level statements bind and reference, and their dependencies.

The `find_*` functions read a syntax tree. The `scan_*` functions match unindented lines of text,
for code that is too large to parse or may not be valid Python.
"""

import ast
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Set

_FUNCTION_DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_DEFINITION_OR_ASSIGNMENT = re.compile(
    r"^(?:def|class)\s+(\w+)|^([^\W\d]\w*)\s*=(?!=)", re.MULTILINE
)
_IMPORT = re.compile(r"^(?:from .*)?import .*?(\w+) *$", re.MULTILINE)
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def find_bound_names(statement: ast.stmt) -> list[str]:
    """Return the names, attributes and containers that running `statement` assigns or deletes.

    A star import binds "*". The body of `if __name__ == ...:` is ignored, because it is never run.
    """
    names: list[str] = []
    pending: list[ast.AST] = [statement]  # Not recursion, because an expression can be very deep.
    while pending:
        match node := pending.pop():
            case (
                ast.FunctionDef(name)
                | ast.AsyncFunctionDef(name)
                | ast.ClassDef(name)
                | ast.Name(name, ast.Store() | ast.Del())
                | ast.Subscript(ast.Name(name), ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
            ):
                names.append(name)
            case ast.alias(name, asname):
                names.append(asname or name.partition(".")[0])
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()]), orelse=else_body):
                pending += else_body
            case ast.comprehension(iter=iterable, ifs=conditions):
                pending += [iterable, *conditions]
            case (
                ast.MatchAs(name=str(name))
                | ast.MatchStar(str(name))
                | ast.MatchMapping(rest=str(name))
            ):
                names.append(name)
                pending += ast.iter_child_nodes(node)
            case _:
                pending += ast.iter_child_nodes(node)
    return names


def find_modified_names(statement: ast.stmt) -> set[str]:
    """Return the variables that `statement` binds, or whose values it may mutate.

    An import or a definition modifies what it binds, and an assignment each variable in its
    targets. Any other statement, such as `table.update(a=1)`, may modify each variable in it.
    """
    if isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef):
        return set(find_bound_names(statement))
    roots = statement.targets if isinstance(statement, ast.Assign) else [statement]
    return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}


def find_referenced_names(statement: ast.stmt, *, include_attributes: bool = True) -> set[str]:
    """Return each variable name in `statement`, local ones included, and each attribute name.

    Attributes count because `module.name` references another file's global. The annotations of a
    function's signature do not count.
    """
    roots: list[ast.AST] = [statement]
    if isinstance(statement, ast.FunctionDef):
        roots = [*statement.body, *get_default_values(statement.args), *statement.decorator_list]
    names = set()
    for root in roots:
        for node in ast.walk(root):
            if isinstance(node, ast.Name):
                names.add(node.id)
            elif include_attributes and isinstance(node, ast.Attribute):
                names.add(node.attr)
    return names


def find_free_names(function: ast.stmt) -> set[str]:
    """Return the variables that `function` references, except its parameters and its locals."""
    local_names = set()
    for node in ast.walk(function):
        match node:
            case ast.arg(name) | ast.Name(name, ast.Store()):
                local_names.add(name)
    return find_referenced_names(function, include_attributes=False) - local_names


def get_default_values(parameters: ast.arguments) -> list[ast.expr]:
    """Return the default expressions of the positional and the keyword-only `parameters`."""
    return [*parameters.defaults, *filter(None, parameters.kw_defaults)]


def compute_dependency_closure[StatementT: Hashable](
    roots: Iterable[StatementT],
    writers_by_name: Mapping[str, Collection[StatementT]],
    get_referenced_names: Callable[[StatementT], Set[str]],
    *,
    excluded_names: Iterable[str] = (),
) -> list[StatementT]:
    """Return `roots`, followed by the writers of each name that they reference, transitively.

    The writers of `excluded_names` are not followed. The order is deterministic.
    """
    closure = dict.fromkeys(roots)
    visited_names = set(excluded_names)
    pending = list(closure)
    while pending:
        for name in sorted(get_referenced_names(pending.pop()) - visited_names):
            visited_names.add(name)
            for writer in writers_by_name.get(name, ()):
                if writer not in closure:
                    closure[writer] = None
                    pending.append(writer)
    return list(closure)


def scan_function_names(text: str) -> list[str]:
    """Return the name in each unindented `def` or `class` of `text`."""
    return _FUNCTION_DEFINITION.findall(text)


def scan_bound_names(text: str) -> list[str]:
    """Return the name in each unindented `def`, `class` or `name =` of `text`."""
    return [defined or assigned for defined, assigned in _DEFINITION_OR_ASSIGNMENT.findall(text)]


def scan_imported_names(text: str) -> list[str]:
    """Return the last name on each unindented import line of `text`."""
    return _IMPORT.findall(text)


def scan_identifiers(text: str) -> set[str]:
    """Return each word in `text` that could be an identifier, in strings and comments too."""
    return set(_IDENTIFIER.findall(text))
