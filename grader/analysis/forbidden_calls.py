"""Finds a call of a forbidden name in a function's source, even in a branch that no test runs.

It reports only a name whose meaning is certain. The worker detects the other uses as they run.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator

from grader.analysis.program import get_file_stem
from grader.analysis.syntax_tree import try_parse_module
from grader.models.code_rules import ForbiddenName, ForbiddenUse
from grader.models.submission import SourceSpan, Submission

_UNKNOWN_PATH = ""


def find_forbidden_call(
    submission: Submission, definition_span: SourceSpan, names: list[ForbiddenName]
) -> ForbiddenUse | None:
    """Return the first call of one of `names` in the function that is at `definition_span`."""
    if not submission.get_lines(definition_span):
        return None
    cells = submission.sources[definition_span.source_index].cells
    trees = list(filter(None, map(try_parse_module, cells)))
    if len(trees) < len(cells):
        return None  # The cell that cannot be parsed may bind any name.
    paths_by_variable = _collect_bindings(trees)
    submitted_modules = set(map(get_file_stem, submission.sources))
    for call in _list_calls(trees[definition_span.cell_index], definition_span):
        path = _resolve_path(call.func, paths_by_variable)
        if path == _UNKNOWN_PATH or path.partition(".")[0] in submitted_modules:
            continue
        for name in names:
            if f"{path}.".startswith(f"{name.path}."):
                span = _get_call_span(call, definition_span, submission)
                return ForbiddenUse(name.text, path.rpartition(".")[2], span)
    return None


def _list_calls(tree: ast.Module, definition_span: SourceSpan) -> list[ast.Call]:
    """Return the calls in the body of the function at `definition_span`, but for exceptions."""
    lines = range(definition_span.first_line, definition_span.last_line + 1)
    nodes = [
        node
        for definition in ast.walk(tree)
        if isinstance(definition, ast.FunctionDef) and definition.lineno in lines
        for statement in definition.body
        for node in ast.walk(statement)
    ]
    exceptions = [node.exc for node in nodes if isinstance(node, ast.Raise)]
    calls = [node for node in nodes if isinstance(node, ast.Call) and node not in exceptions]
    return sorted(calls, key=lambda call: (call.lineno, call.col_offset))


def _collect_bindings(trees: list[ast.Module]) -> dict[str, set[str]]:
    """Return the paths that each variable is bound to, in any scope. A star import binds "*"."""
    paths_by_variable = defaultdict(set)
    for tree in trees:
        for node in ast.walk(tree):
            for variable, path in _list_bindings(node):
                paths_by_variable[variable].add(path)
    return dict(paths_by_variable)


def _list_bindings(node: ast.AST) -> Iterator[tuple[str, str]]:
    match node:
        case ast.Import(aliases):
            for alias in aliases:
                root_name = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (root_name, root_name)
        case ast.ImportFrom(module, aliases, level):
            for alias in aliases:
                path = _UNKNOWN_PATH if level else f"{module}.{alias.name}"
                yield alias.asname or alias.name, path
        case (
            ast.Name(name, ast.Store())
            | ast.arg(name)
            | ast.FunctionDef(name)
            | ast.ClassDef(name)
            | ast.MatchAs(name=str() as name)
        ):
            yield name, _UNKNOWN_PATH


def _resolve_path(node: ast.expr, paths_by_variable: dict[str, set[str]]) -> str:
    """Return the dotted path of the library object that `node` names, or else _UNKNOWN_PATH."""
    if isinstance(node, ast.Attribute):
        owner_path = _resolve_path(node.value, paths_by_variable)
        return owner_path and f"{owner_path}.{node.attr}"
    if not isinstance(node, ast.Name):
        return _UNKNOWN_PATH
    if paths := paths_by_variable.get(node.id):
        return next(iter(paths)) if len(paths) == 1 else _UNKNOWN_PATH
    return _UNKNOWN_PATH if "*" in paths_by_variable else f"builtins.{node.id}"


def _get_call_span(
    call: ast.Call, definition_span: SourceSpan, submission: Submission
) -> SourceSpan:
    """Return the span of `call`, cut to its first line."""
    cell = definition_span.source_index, definition_span.cell_index
    line_bytes = submission.get_text(SourceSpan(*cell, call.lineno, call.lineno)).encode()
    end_byte = call.end_col_offset if call.end_lineno == call.lineno else None
    # Python counts these columns in bytes, and a SourceSpan in characters.
    start_column, end_column = (
        len(line_bytes[:offset].decode(errors="ignore")) for offset in (call.col_offset, end_byte)
    )
    return SourceSpan(*cell, call.lineno, call.lineno, start_column, end_column)
