"""Operators that exchange two operands, arguments or elements."""

import ast
from collections.abc import Sequence
from copy import replace
from itertools import combinations

from grader.repair.context import SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    Edit,
    Edits,
    swap_nodes,
)
from grader.repair.fragment import (
    SourceFragment,
    get_callee_name,
    get_receiver,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.facts import get_enclosing_code
from grader.repair.wording.symbols import describe_swapped_operands

MAX_SWAPPED_ITEMS = 6  # Only this many leading items of a sequence are paired.


@register_operator(ast.BinOp, mistake_id="wrong-order", cost=COST_PER_EDIT)
def swap_operands(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a - b` -> `b - a`"""
    has_list = isinstance(node.left, ast.List) or isinstance(node.right, ast.List)
    is_concatenation = isinstance(node.op, ast.Add) and any(
        context.infer_type(operand) in SEQUENCE_TYPES for operand in (node.left, node.right)
    )
    if has_list or is_concatenation or not isinstance(node.op, ast.Add | ast.Mult):
        edit = _swap_operand_nodes(fragment, node, (node.left, node.right))
        edit = replace(edit, cost=_get_operand_swap_cost(node))
        yield edit.with_finding(*describe_swapped_operands(node))


def _get_operand_swap_cost(node: ast.BinOp) -> float:
    is_offset = isinstance(node.right, ast.Constant) and node.right.value == 1
    if is_offset:
        return 1.8
    return 0.85 if isinstance(node.op, ast.Sub) else 1.15


@register_operator(ast.Call, mistake_id="wrong-order", cost=0.9)
def swap_dot_operands(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a.dot(b)` -> `b.dot(a)`"""
    if get_callee_name(node) == "dot" and node.args and (receiver := get_receiver(node)):
        edit = _swap_operand_nodes(fragment, node, (receiver, node.args[0]))
        yield edit.with_finding("the matrix product {} has its operands in the wrong order", node)


@register_operator(ast.Call, mistake_id="wrong-order", cost=1.05)
def swap_arguments(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(a, b)` -> `f(b, a)`"""
    template = "the arguments {} and {} of {} are in the wrong order"
    yield from _swap_pairs(fragment, node.args, template, node.func)


@register_operator(ast.Tuple, ast.List, mistake_id="wrong-order", cost=1.05)
def swap_elements(
    node: ast.Tuple | ast.List, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`[a, b]` -> `[b, a]`"""
    if isinstance(fragment.parents[node], ast.Return):
        template = "{} and {} are returned in the wrong order"
        yield from _swap_pairs(fragment, node.elts, template)
    else:
        template = "{} and {} are in the wrong order in {}"
        yield from _swap_pairs(fragment, node.elts, template, get_enclosing_code(node, fragment))


@register_operator(ast.arguments, mistake_id="wrong-order", cost=1.9)
def swap_parameters(node: ast.arguments, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`def f(a, b):` -> `def f(b, a):`, unless they are those of the stub"""
    if [parameter.arg for parameter in node.args] != list(context.parameter_names):
        template = "the parameters {} and {} are in the wrong order"
        yield from _swap_pairs(fragment, node.args, template)


def _swap_pairs(
    fragment: SourceFragment, items: Sequence[ast.AST], template: str, *subjects: ast.AST
) -> Edits:
    """Yield a swap of each pair of `items`. `template` quotes the pair, and then `subjects`."""
    for first, second in combinations(items[:MAX_SWAPPED_ITEMS], 2):
        edit = swap_nodes(fragment, first, second)
        yield edit.with_finding(template, first, second, *subjects)


def _swap_operand_nodes(
    fragment: SourceFragment, operation: ast.expr, operands: tuple[ast.expr, ast.expr]
) -> Edit:
    """Return an edit that exchanges `operands`, adding parentheses, and highlights `operation`."""
    edit = swap_nodes(fragment, *operands, as_operands=True)
    return replace(edit, highlight=fragment.get_byte_range(operation))
