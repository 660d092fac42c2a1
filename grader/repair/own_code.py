"""Separates the code that a learner wrote from the starter code, for credit by distance.

Renaming a variable does not make a line the learner's own work, although it may be blamed.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.analysis.outline import OutlineLine, build_outline, list_definitions
from grader.analysis.placeholders import is_placeholder
from grader.analysis.starter_code import GivenCode, find_given_indices, get_outline
from grader.repair.fragment import SourceFragment, get_callee_name

_WORD = re.compile(r"\w+")


class _Comparison(NamedTuple):
    """The outlines of a definition and of its starter, with renamed variables made equal."""

    outline: list[OutlineLine]
    starter_outline: list[OutlineLine]
    given_indices: set[int]  # In `outline`.
    is_task: bool


def find_given_statements(
    fragments: Sequence[SourceFragment], given_code: GivenCode
) -> set[ast.AST]:
    """Return the statements of `fragments` that are given lines, up to variable names."""
    return {
        comparison.outline[index].node
        for comparison in _compare_definitions(fragments, given_code)
        for index in comparison.given_indices
    }


def find_misnamed_variables(
    original: Sequence[SourceFragment], patched: Sequence[SourceFragment], read_names: set[str]
) -> set[str]:
    """Return the variables of `original` whose value `patched` assigns to one of `read_names`.

    The given code reads a result by name, so a learner's whole answer may be in such a variable.
    """
    used_values = {value for name, value in _list_assignments(patched) if name in read_names}
    return {name for name, value in _list_assignments(original) if value in used_values}


def is_cosmetic_change(
    fragments: Sequence[SourceFragment], given_code: GivenCode, read_names: set[str]
) -> bool:
    """Return whether `fragments` are starter code with a task, and no change that has an effect.

    A new assignment has an effect only if its variable is in `read_names`.
    """
    comparisons = list(_compare_definitions(fragments, given_code))
    for outline, starter_outline, _, _ in comparisons:
        starter_identities = [line.identity for line in starter_outline if _has_effect(line.node)]
        identities = [
            line.identity
            for line in outline
            if _has_effect(line.node)
            and (line.identity in starter_identities or not _is_unused(line.node, read_names))
        ]
        if identities != starter_identities:
            return False
    return any(comparison.is_task for comparison in comparisons)


def _list_assignments(fragments: Sequence[SourceFragment]) -> Iterator[tuple[str, str]]:
    """Yield the variable and the source of the value of each assignment that computes one."""
    for fragment in fragments:
        for node in fragment.find_nodes(ast.Assign):
            if isinstance(node.targets[0], ast.Name) and not is_placeholder(node):
                yield node.targets[0].id, fragment.get_text(node.value)


def _compare_definitions(
    fragments: Sequence[SourceFragment], given_code: GivenCode
) -> Iterator[_Comparison]:
    statements = [node for fragment in fragments if fragment.tree for node in fragment.tree.body]
    for name, node in list_definitions(statements):
        if definition := given_code.find_definition(name):
            outline, starter_outline = build_outline(node), get_outline(definition)
            renamed = _find_variables(outline) ^ _find_variables(starter_outline)
            outline = _mask_names(outline, renamed)
            starter_outline = _mask_names(starter_outline, renamed)
            given_indices = find_given_indices(outline, starter_outline, definition)
            yield _Comparison(outline, starter_outline, given_indices, definition.is_task)


def _find_variables(outline: Sequence[OutlineLine]) -> set[str]:
    """Return the parameters and the assigned names of the definition with `outline`."""
    nodes = list(ast.walk(outline[0].node)) if outline else []
    return {node.arg for node in nodes if isinstance(node, ast.arg)} | {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }


def _mask_names(outline: Sequence[OutlineLine], names: set[str]) -> list[OutlineLine]:
    """Return `outline` with `_` in place of each of `names`."""
    return [
        line._replace(text=_WORD.sub(lambda word: "_" if word[0] in names else word[0], line.text))
        for line in outline
    ]


def _has_effect(statement: ast.AST) -> bool:
    match statement:
        case ast.Expr(value):
            return get_callee_name(value) not in ("", "print", "display")
        case ast.Assert() | ast.Import() | ast.ImportFrom():
            return False
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Pass() | ast.Raise():
            return not is_placeholder(statement)
    return True


def _is_unused(statement: ast.AST, read_names: set[str]) -> bool:
    """Return whether `statement` assigns a variable that is not in `read_names`."""
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name not in read_names
    return False
