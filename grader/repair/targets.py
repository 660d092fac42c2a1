"""Selectors for the operators whose targets are not simply all nodes of some type.

A selector takes a fragment and its context, and returns a list of targets. Several operators
call it in turn on the same fragment, so its last result is cached.
"""

import ast
from functools import lru_cache
from typing import Any, NamedTuple

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment, TextReplacement, get_callee_name


class InsertionPoint(NamedTuple):
    """A position before, between or after the statements of a block."""

    offset: int  # In bytes, at the start of a line.
    indent: str  # That of the block's statements.
    parent: ast.AST  # The module, statement or exception handler that has the block.
    previous_statement: ast.stmt | None  # None at the start of the block.
    next_statement: ast.stmt | None  # None at the end of the block.

    def indent_code(self, code: str) -> str:
        """Return `code` as complete lines of this block."""
        return "".join(f"{self.indent}{line}\n" for line in code.split("\n"))

    def build_insertion(self, code: str) -> TextReplacement:
        return self.offset, self.offset, self.indent_code(code)


@lru_cache(maxsize=1)
def select_results(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the computed values that are assigned, returned or appended, last statement first."""
    results = []
    for node in reversed(fragment.nodes):
        for value in _get_result_values(node):
            results += value.elts if isinstance(value, ast.Tuple) else [value]
    excluded_types = (ast.Constant, ast.List, ast.Lambda, ast.Starred)
    return [result for result in results if not isinstance(result, excluded_types)]


def _get_result_values(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Assign() | ast.AugAssign() | ast.Return() if node.value:
            return [node.value]
        case ast.ListComp(elt=value) | ast.Lambda(body=value):
            return [value]
        case ast.Call() if get_callee_name(node) == "append":
            return node.args
    return []


@lru_cache(maxsize=1)
def select_operands(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the variables, subscripts, calls and operations that are operands or arguments."""
    operands = []
    for node in fragment.find_nodes(ast.Name, ast.Subscript, ast.Call, ast.BinOp):
        if isinstance(node, ast.Name) and node.id not in context.variables.names:
            continue
        parent = fragment.parents[node]
        is_in_call = get_callee_name(parent) not in ("", "len", "range")
        is_argument = is_in_call and not fragment.is_callee(node)
        is_reduced = isinstance(parent, ast.Attribute) and parent.attr in ("dot", "sum", "mean")
        if isinstance(parent, ast.BinOp) or is_argument or is_reduced:
            operands.append(node)
    return operands


@lru_cache(maxsize=1)
def select_values(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the results and then the operands, without duplicates."""
    nodes = [*select_results(fragment, context), *select_operands(fragment, context)]
    return list(dict.fromkeys(nodes))


@lru_cache(maxsize=1)
def select_insertion_points(
    fragment: SourceFragment, context: RepairContext
) -> list[InsertionPoint]:
    """Return every position at which a statement can be inserted as a line of its own."""
    points = []
    for parent in (fragment.tree, *fragment.find_nodes(ast.stmt, ast.ExceptHandler)):
        for field in ("body", "orelse"):
            if parent and (block := getattr(parent, field, None)):
                points += _find_points_in_block(fragment, parent, block)
    return points


def _find_points_in_block(
    fragment: SourceFragment, parent: ast.AST, block: list[Any]
) -> list[InsertionPoint]:
    line_prefixes = [fragment.lines[node.lineno - 1][: node.col_offset].decode() for node in block]
    shares_line = any(prefix.strip() for prefix in line_prefixes)  # As in `if x: return`.
    if shares_line or is_elif(block[0], fragment):
        return []
    offsets = [fragment.line_offsets[node.lineno - 1] for node in block]
    offsets.append(fragment.line_offsets[block[-1].end_lineno])
    return [
        InsertionPoint(
            offset=offset,
            indent=line_prefixes[0],
            parent=parent,
            previous_statement=previous_statement,
            next_statement=next_statement,
        )
        for offset, previous_statement, next_statement in zip(
            offsets, [None, *block], [*block, None], strict=True
        )
    ]


@lru_cache(maxsize=1)
def select_function_starts(
    fragment: SourceFragment, context: RepairContext
) -> list[InsertionPoint]:
    """Return the position before the first statement of each function, after any docstring."""
    point_by_function: dict[ast.AST, InsertionPoint] = {}
    for point in select_insertion_points(fragment, context):
        if (
            isinstance(point.parent, ast.FunctionDef)
            and point.next_statement in fragment.node_indices
        ):
            point_by_function.setdefault(point.parent, point)
    return list(point_by_function.values())


@lru_cache(maxsize=1)
def select_conditions(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the conditions of branches, loops and comprehensions, and the returned comparisons."""
    conditions = [node.test for node in fragment.find_nodes(ast.If, ast.While, ast.IfExp)]
    conditions += [test for node in fragment.find_nodes(ast.comprehension) for test in node.ifs]
    for node in fragment.find_nodes(ast.Return):
        if isinstance(node.value, ast.Compare | ast.BoolOp):
            conditions.append(node.value)
    return [condition for condition in conditions if not isinstance(condition, ast.Constant)]


@lru_cache(maxsize=1)
def select_loads(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the variables, subscripts and calls whose value is used, in code without arrays."""
    if context.uses_arrays:
        return []
    return [
        node
        for node in fragment.find_nodes(ast.Name, ast.Subscript, ast.Call)
        if isinstance(getattr(node, "ctx", None), ast.Load | None)
        and not isinstance(fragment.parents[node], ast.Expr)
        and (not isinstance(node, ast.Name) or node.id in context.variables.names)
    ]


def is_elif(node: ast.AST, fragment: SourceFragment) -> bool:
    """Return whether `node` is an `elif` branch, which has the same tree as `else: if`."""
    return isinstance(node, ast.If) and fragment.get_text(node).startswith("elif")
