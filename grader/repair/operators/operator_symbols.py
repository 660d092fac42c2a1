"""Operators that replace an arithmetic, comparison or boolean operator symbol."""

import ast
from itertools import pairwise

from grader.repair.context import RepairContext
from grader.repair.edits import (
    OPERATOR_SYMBOLS,
    Edits,
    replace_range,
)
from grader.repair.fragment import (
    SourceFragment,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.symbols import (
    build_symbol_template,
    is_counter_condition,
    name_operation,
)

ARITHMETIC_SYMBOLS = ("+", "-", "*", "/", "@", "**", "//", "%")
# For each symbol, those that may have been meant, likeliest first.
ALTERNATIVE_SYMBOLS = {
    "+": ["-", "*"],
    "-": ["+", "/", "*"],
    "*": ["@", "/", "**", "+", "-"],
    "/": ["*", "//", "-", "%"],
    "@": ["*"],
    "**": ["*"],
    "//": ["/", "%"],
    "%": ["//", "/"],
    "^": ["**"],
    "&": ["and"],
    "|": ["or"],
    "<": ["<=", ">", ">=", "==", "!="],
    "<=": ["<", ">=", ">", "==", "!="],
    ">": [">=", "<", "<=", "==", "!="],
    ">=": [">", "<=", "<", "==", "!="],
    "==": ["!=", "<=", ">=", "<", ">", "in"],
    "!=": ["==", "<", ">", "not in", "<=", ">="],
    "is": ["=="],
    "is not": ["!="],
    "in": ["not in", "=="],
    "not in": ["in", "!="],
    "and": ["or"],
    "or": ["and"],
}


@register_operator(ast.BinOp, ast.AugAssign, mistake_id="wrong-operator", cost=COST_PER_EDIT)
def replace_arithmetic_operator(
    node: ast.BinOp | ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a + b` -> `a - b`"""
    operands = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
    yield from _replace_symbol(fragment, node, node.op, operands)


@register_operator(ast.Compare, mistake_id="wrong-test", cost=COST_PER_EDIT)
def replace_comparison_operator(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a < b` -> `a <= b`"""
    is_counter = is_counter_condition(node, fragment, context)
    for operator, operands in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        yield from _replace_symbol(fragment, node, operator, operands, is_counter=is_counter)


@register_operator(ast.BoolOp, mistake_id="wrong-test", cost=COST_PER_EDIT)
def replace_boolean_operator(
    node: ast.BoolOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a and b` -> `a or b`"""
    for operands in pairwise(node.values):
        yield from _replace_symbol(fragment, node, node.op, operands)


def _replace_symbol(
    fragment: SourceFragment,
    node: ast.AST,
    operator: ast.AST,
    operands: tuple[ast.expr, ast.expr],
    *,
    is_counter: bool = False,
) -> Edits:
    """Yield an edit for each alternative to the symbol of `operator`, between `operands`.

    `is_counter` is whether `node` is the condition on the counter of a `while` loop.
    """
    old_symbol = OPERATOR_SYMBOLS.get(type(operator))
    if old_symbol not in ALTERNATIVE_SYMBOLS:
        return
    left, right = operands
    left_end = fragment.get_byte_range(left)[1]
    right_start = fragment.get_byte_range(right)[0]
    start = fragment.source_bytes.find(old_symbol.encode(), left_end, right_start)
    if start < 0:
        return
    subject = name_operation(node, fragment)
    for new_symbol in ALTERNATIVE_SYMBOLS[old_symbol]:
        edit = replace_range(
            (start, start + len(old_symbol)),
            new_symbol,
            equivalence_key=f"{old_symbol} > {new_symbol}",
            cost=_compute_symbol_cost(old_symbol, new_symbol, right),
        )
        template = build_symbol_template(subject, old_symbol, new_symbol, is_counter)
        yield edit.with_finding(template, node)


def _compute_symbol_cost(old_symbol: str, new_symbol: str, right_operand: ast.expr) -> float:
    if old_symbol == "^":
        return 0.4
    if new_symbol == "**":
        return 0.9 if isinstance(right_operand, ast.Constant) else 3
    if old_symbol == "//":
        return 0.4
    rank = ALTERNATIVE_SYMBOLS[old_symbol].index(new_symbol)
    if old_symbol in ARITHMETIC_SYMBOLS:
        return 0.9 + 0.45 * rank
    return 0.9 + 0.3 * min(rank, 3)
