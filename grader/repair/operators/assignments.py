"""Operators that turn an assignment into another kind, or a statement into an assignment."""

import ast
import re

from grader.repair.context import RepairContext
from grader.repair.edits import OPERATOR_SYMBOLS, Edits, format_element, replace_node, replace_range
from grader.repair.fragment import (
    CERTAIN_COST,
    SourceFragment,
    find_names,
    get_callee_name,
    get_receiver,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_insertion_points
from grader.repair.wording.statements import (
    describe_assignment_of_none,
    describe_in_place_update,
    describe_missing_update,
)

PURE_FUNCTIONS = ("abs", "sorted", "lower", "upper", "strip", "replace", "astype", "reshape")
METHODS_RETURNING_NONE = (
    "append",
    "extend",
    "insert",
    "remove",
    "reverse",
    "sort",
    "add",
    "update",
)


@register_operator(ast.AugAssign, mistake_id="shared-array", cost=0.9)
def expand_augmented_assignment(
    node: ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a -= b` -> `a = a - b`, which does not modify an array in place"""
    symbol = OPERATOR_SYMBOLS.get(type(node.op))
    target = fragment.get_text(node.target)
    value = fragment.get_text(node.value) if symbol == "+" else fragment.format_operand(node.value)
    edit = replace_node(
        fragment, node, f"{target} = {target} {symbol} {value}", equivalence_key="anew"
    )
    yield edit.with_finding(*describe_in_place_update(node, context))


@register_operator(ast.AugAssign, mistake_id="wrong-operator", cost=1.3)
def replace_update_with_assignment(
    node: ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a += b` -> `a = b`"""
    text = f"{fragment.get_text(node.target)} = {fragment.get_text(node.value)}"
    edit = replace_node(fragment, node, text)
    template = "{} builds on the old value of {} instead of replacing it"
    yield edit.with_finding(template, node, node.target)


@register_operator(ast.AugAssign, mistake_id="wrong-operator", cost=1.9)
def replace_update_with_append(
    node: ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a += b` -> `a.append(b)`"""
    if isinstance(node.op, ast.Add) and not isinstance(node.value, ast.Constant):
        text = f"{fragment.get_text(node.target)}.append({fragment.get_text(node.value)})"
        edit = replace_node(fragment, node, text)
        yield edit.with_finding("{} does not append {} as a single element", node, node.value)


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=COST_PER_EDIT)
def replace_assignment_with_update(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = b` -> `a += b`, `a -= b`"""
    if len(node.targets) != 1:
        return
    start = _find_equals_sign(node, fragment)
    cost = _get_update_cost(node, fragment)
    for symbol in ("+=", "-="):
        edit = replace_range((start, start + 1), symbol, equivalence_key=symbol, cost=cost)
        yield edit.with_finding(*describe_missing_update(node, symbol))


def _get_update_cost(node: ast.Assign, fragment: SourceFragment) -> float:
    return 1 if fragment.is_in_loop(node) else 1.8


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=2)
def replace_assignment_with_append(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = b` -> `a.append(b)` in a loop, where `a` is also assigned elsewhere"""
    if get_callee_name(node.value) in METHODS_RETURNING_NONE or not fragment.is_in_loop(node):
        return
    match node.targets:
        case [ast.Name(name)] if context.variables.store_counts[name] > 1:
            edit = replace_node(fragment, node, f"{name}.append({fragment.get_text(node.value)})")
            template = "{} overwrites {} instead of appending to it"
            yield edit.with_finding(template, node, node.targets[0])


@register_operator(ast.Assign, mistake_id="extra-part", cost=0.8)
def remove_assignment_of_none(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = a.append(b)` -> `a.append(b)`"""
    if len(node.targets) == 1 and get_callee_name(node.value) in METHODS_RETURNING_NONE:
        is_method = isinstance(node.value, ast.Call) and get_receiver(node.value)
        cost = CERTAIN_COST if is_method else None
        edit = replace_node(fragment, node, fragment.get_text(node.value), cost=cost)
        yield edit.with_finding(*describe_assignment_of_none(node, fragment))


@register_operator(ast.Expr, mistake_id="wrong-operator", cost=CERTAIN_COST)
def replace_comparison_with_assignment(
    node: ast.Expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a == b` -> `a = b`, as a statement"""
    match node.value:
        case ast.Compare(left, [ast.Eq()], [right]):
            text = f"{fragment.get_text(left)} = {fragment.get_text(right)}"
            edit = replace_node(fragment, node, text)
            yield edit.with_finding("{} is a comparison, so it does not assign to {}", node, left)


@register_operator(ast.Expr, mistake_id="result-unused", cost=1.1)
def assign_discarded_value(
    node: ast.Expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.append(a, b)` -> `a = np.append(a, b)`"""
    if not is_discarded_value(node.value):
        return
    names = sorted(find_names(node.value).intersection(context.variables.names))
    words = re.findall(r"\w+", fragment.get_text(node.value))
    first_name = next((word for word in words if word in names), "")
    for name in names:
        cost = CERTAIN_COST if name == first_name and _has_no_effect(node.value) else None
        edit = replace_node(fragment, node, f"{name} = {fragment.get_text(node.value)}", cost=cost)
        yield edit.with_finding("the result of {} is never assigned, so it is lost", node)


def _has_no_effect(value: ast.expr) -> bool:
    return isinstance(value, ast.BinOp | ast.Subscript) or get_callee_name(value) in PURE_FUNCTIONS


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=0.5)
def swap_update_symbols(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a =+ b` -> `a += b`"""
    start = _find_equals_sign(node, fragment)
    sign = fragment.source_bytes[start + 1 : start + 2].decode(errors="ignore")
    if sign in ("+", "-"):
        edit = replace_range((start, start + 2), f"{sign}=")
        template = "{} has its two symbols swapped, so it overwrites {} instead of updating it"
        yield edit.with_finding(template, node, node.targets[0])


def is_discarded_value(value: ast.expr) -> bool:
    """Return whether an expression statement of `value` may lack a `return` or an assignment.

    Plotting calls do not, and `a == b` and `print(a)` have operators of their own.
    """
    match value:
        case ast.Compare(ops=[ast.Eq()]) | ast.Call(ast.Name("print"), [_, *_]):
            return False
    return get_callee_name(value) not in ("plot", "scatter", "show")


@register_operator(ast.AugAssign, mistake_id="wrong-number", cost=1.4)
def replace_increment_with_one(
    node: ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`t += len(a)` -> `t += 1`, where `t` is an integer"""
    if context.infer_type(node.target) == "int" and not isinstance(node.value, ast.Constant):
        edit = replace_node(fragment, node.value, "1")
        yield edit.with_finding(
            "{} changes {} by the wrong amount: counting needs a fixed step",
            node,
            node.target,
        )


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=1)
def replace_index_assignment_with_append(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[i] = b` -> `a.append(b)`, after an IndexError in such an assignment"""
    match node.targets:
        case [ast.Subscript(ast.Name(name))] if "assignment index" in context.error_message:
            text = f"{name}.append({fragment.get_text(node.value)})"
            edit = replace_node(fragment, node, text, equivalence_key=f"append to {name}")
            yield edit.with_finding(
                "{} assigns to an index that does not exist, but assignment cannot extend a list",
                node,
            )


@register_operator(selector=select_insertion_points, mistake_id="wrong-order", cost=0.7)
def swap_simultaneously(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = b` and then `b = a` -> `a, b = b, a`"""
    first = point.previous_statement
    second = point.next_statement
    if not isinstance(first, ast.Assign) or not isinstance(second, ast.Assign):
        return
    if len(first.targets) > 1 or len(second.targets) > 1:
        return
    overwritten = fragment.get_text(first.targets[0])
    operands = (each for each in ast.walk(second.value) if isinstance(each, ast.expr))
    if overwritten not in map(fragment.get_text, operands):
        return
    targets = [format_element(each.targets[0], fragment) for each in (first, second)]
    values = [format_element(each.value, fragment) for each in (first, second)]
    byte_range = fragment.get_byte_range(first)[0], fragment.get_byte_range(second)[1]
    is_swap = values[0] == targets[1]
    text = f"{', '.join(targets)} = {', '.join(values)}"
    edit = replace_range(byte_range, text, cost=None if is_swap else 2)
    template = "{} overwrites {} before {} has read its old value"
    yield edit.with_finding(template, first, first.targets[0], second)


def _find_equals_sign(node: ast.Assign, fragment: SourceFragment) -> int:
    """Return the offset of the `=` that follows the first target of `node`."""
    return fragment.source_bytes.find(b"=", fragment.get_byte_range(node.targets[0])[1])
