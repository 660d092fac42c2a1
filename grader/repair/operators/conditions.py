"""Operators on conditions, comparisons and boolean values."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edits,
    replace_node,
    replace_with_child,
    wrap_node,
)
from grader.repair.fragment import (
    SourceFragment,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_conditions
from grader.repair.wording.roles import describe_role
from grader.repair.wording.symbols import INVERTED_PREDICATE, name_condition

OPPOSITE_COMPARISONS = {ast.GtE: "<", ast.Gt: "<=", ast.LtE: ">", ast.Lt: ">="}


@register_operator(ast.If, ast.While, ast.IfExp, mistake_id="wrong-test", cost=1.6)
def negate_condition(
    node: ast.If | ast.While | ast.IfExp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if a:` -> `if not a:`"""
    edit = wrap_node(fragment, node.test, "not {}")
    template = f"{name_condition(node.test, fragment)} {INVERTED_PREDICATE}"
    yield edit.with_finding(template, node.test)


@register_operator(ast.Compare, mistake_id="wrong-test", cost=1.2)
def negate_opposite_comparison(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a > b` -> `not a <= b`, which differs for NaN"""
    if len(node.ops) == 1 and (opposite := OPPOSITE_COMPARISONS.get(type(node.ops[0]))):
        left = fragment.get_text(node.left)
        right = fragment.get_text(node.comparators[0])
        edit = replace_node(fragment, node, f"not {left} {opposite} {right}")
        template = "{} should be true for values that cannot be ordered, such as NaN, but is false"
        yield edit.with_finding(template, node)


@register_operator(ast.Compare, mistake_id="missing-part", cost=1)
def add_abs_to_left_side(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a < b` -> `abs(a) < b`"""
    is_difference = isinstance(node.left, ast.BinOp) or context.infer_type(node.left) == "float"
    edit = wrap_node(fragment, node.left, "abs({})", cost=None if is_difference else 1.7)
    yield edit.with_finding("{} needs an absolute value in the condition {}", node.left, node)


@register_operator(ast.Compare, mistake_id="missing-part", cost=1.8)
def add_abs_to_right_side(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a < b` -> `a < abs(b)`"""
    edit = wrap_node(fragment, node.comparators[0], "abs({})")
    template = "{} needs an absolute value in the condition {}"
    yield edit.with_finding(template, node.comparators[0], node)


@register_operator(ast.BoolOp, mistake_id="extra-part", cost=1.3)
def keep_one_condition(node: ast.BoolOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a and b` -> `a`"""
    for condition in node.values:
        edit = replace_with_child(fragment, node, condition)
        others = [value for value in node.values if value is not condition]
        yield edit.with_finding("{} should not depend on {}", node, others[0])


@register_operator(ast.IfExp, mistake_id="extra-part", cost=1.3)
def keep_one_alternative(
    node: ast.IfExp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a if c else b` -> `a`"""
    edit = replace_with_child(fragment, node, node.body)
    yield edit.with_finding("{} should never choose {}", node, node.orelse)
    edit = replace_with_child(fragment, node, node.orelse)
    yield edit.with_finding("{} should never choose {}", node, node.body)


@register_operator(ast.Constant, mistake_id="wrong-test", cost=1.1)
def invert_boolean(node: ast.Constant, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`True` -> `False`"""
    if isinstance(node.value, bool):
        edit = replace_node(fragment, node, str(not node.value))
        finding = describe_role(node, "is the opposite of what is needed", fragment, context)
        yield edit.with_finding(*finding)


@register_operator(selector=select_conditions, mistake_id="wrong-test", cost=COST_PER_EDIT)
def replace_truth_test(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if not a` -> `if a is None`, `if a` -> `if a is not None`, and `a % 4` -> `a % 4 == 0`"""
    if context.uses_arrays:
        return
    operands = [
        each
        for parent in ast.walk(node)
        if isinstance(parent, ast.BoolOp)
        for each in parent.values
    ]
    template = "{} treats zero and empty values like None"
    for condition in [node, *operands]:
        match condition:
            case ast.UnaryOp(ast.Not(), ast.Name() | ast.Subscript() | ast.Call() as value):
                edit = replace_node(
                    fragment, condition, f"{fragment.get_text(value)} is None", cost=1.5
                )
                yield edit.with_finding(template, condition)
            case ast.Name() | ast.Subscript() | ast.Call(ast.Attribute(attr="get")):
                edit = wrap_node(fragment, condition, "{} is not None", cost=1.4)
                yield edit.with_finding(template, condition)
            case ast.BinOp(op=ast.Mod()):
                edit = wrap_node(fragment, condition, "{} == 0", cost=1.1)
                yield edit.with_finding(
                    "{} is true when there is a remainder, not when there is none", condition
                )
