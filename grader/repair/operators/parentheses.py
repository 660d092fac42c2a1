"""Operators that move parentheses, to regroup operands or to change what a call applies to."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import OPERATOR_SYMBOLS, Edit, Edits, replace_expression, replace_node
from grader.repair.fragment import MODULE_NAMES, SourceFragment, get_callee_name, get_receiver
from grader.repair.registry import register_operator
from grader.repair.wording.symbols import describe_grouping


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.1)
def regroup_to_right(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a * b + c` -> `a * (b + c)`"""
    if not isinstance(node.left, ast.BinOp):
        return
    inner_symbol = OPERATOR_SYMBOLS.get(type(node.left.op))
    outer_symbol = OPERATOR_SYMBOLS.get(type(node.op))
    if inner_symbol != outer_symbol or outer_symbol in ("-", "/"):
        operands = (node.left.left, node.left.right, node.right)
        first, second, third = map(fragment.format_operand, operands)
        text = f"{first} {inner_symbol} ({second} {outer_symbol} {third})"
        edit = replace_expression(fragment, node, text)
        yield edit.with_finding(*describe_grouping(node, node.left))


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.1)
def regroup_to_left(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a + b * c` -> `(a + b) * c`"""
    if not isinstance(node.right, ast.BinOp):
        return
    inner_symbol = OPERATOR_SYMBOLS.get(type(node.right.op))
    outer_symbol = OPERATOR_SYMBOLS.get(type(node.op))
    operands = (node.left, node.right.left, node.right.right)
    first, second, third = map(fragment.format_operand, operands)
    text = f"({first} {outer_symbol} {second}) {inner_symbol} {third}"
    edit = replace_expression(fragment, node, text)
    yield edit.with_finding(*describe_grouping(node, node.right))


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.6)
def apply_factor_to_sum(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`2 * a * b - c` -> `2 * (a * b - c)`"""
    match node:
        case ast.BinOp(
            ast.BinOp(leading_factors, _, ast.BinOp() | ast.Call() | ast.Name()),
            ast.Add() | ast.Sub(),
        ):
            for prefix in ast.walk(leading_factors):
                if isinstance(prefix, ast.BinOp) and prefix.col_offset == node.left.col_offset:
                    edit = _insert_parentheses(fragment, node, (prefix.right, node))
                    template = "{} is missing parentheses, so {} does not apply to {}"
                    yield edit.with_finding(template, node, prefix.left, node.right)


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.2)
def move_operand_into_call(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a) - b` -> `f(a - b)`"""
    symbol = OPERATOR_SYMBOLS.get(type(node.op))
    for call, operand in ((node.left, node.right), (node.right, node.left)):
        if isinstance(call, ast.Call) and (call_input := _get_input(call)):
            operands = (call_input, operand) if call is node.left else (operand, call_input)
            new_input = f" {symbol} ".join(map(fragment.format_operand, operands))
            edit = replace_expression(fragment, node, _format_call(fragment, call, new_input))
            yield edit.with_finding(
                "the operation with {} is outside the call {}, but it belongs inside",
                operand,
                call,
            )


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.1)
def merge_calls(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(a) - f(b)` -> `f(a - b)`"""
    match node:
        case ast.BinOp(ast.Call(callee, [left, *_]), operator, ast.Call(args=[right, *_])):
            if get_callee_name(node.left) == get_callee_name(node.right) != "":
                symbol = OPERATOR_SYMBOLS.get(type(operator))
                argument = (
                    f"{fragment.format_operand(left)} {symbol} {fragment.format_operand(right)}"
                )
                edit = replace_expression(
                    fragment, node, f"{fragment.get_text(callee)}({argument})"
                )
                template = "{} applies {} to each operand separately, not to their combined result"
                yield edit.with_finding(template, node, callee)


@register_operator(ast.Call, mistake_id="wrong-brackets", cost=1.3)
def move_operand_out_of_call(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a - b)` -> `f(a) - b`, `a - f(b)`, `f(a) - f(b)`"""
    call_input = _get_input(node)
    match call_input:
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            symbol = OPERATOR_SYMBOLS.get(type(operator))
            left_call = _format_call(fragment, node, fragment.get_text(left))
            right_call = _format_call(fragment, node, fragment.get_text(right))
            left_only = f"{left_call} {symbol} {fragment.format_operand(right)}"
            right_only = f"{fragment.format_operand(left)} {symbol} {right_call}"
            function = get_callee_name(node) or node.func
            for text, operand in ((left_only, left), (right_only, right)):
                edit = replace_expression(fragment, node, text)
                template = "{} is applied to all of {}, but it should apply only to {}"
                yield edit.with_finding(template, function, call_input, operand)
            edit = replace_expression(fragment, node, f"{left_call} {symbol} {right_call}")
            template = "{} is applied to all of {}, but it should apply to each operand separately"
            yield edit.with_finding(template, function, call_input)


@register_operator(ast.Call, mistake_id="wrong-order", cost=1.5)
def swap_nested_calls(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(g(a))` -> `g(f(a))`"""
    inner_call = _get_input(node)
    if isinstance(inner_call, ast.Call) and (inner_input := _get_input(inner_call)):
        new_inner_call = _format_call(fragment, node, fragment.get_text(inner_input))
        edit = replace_node(fragment, node, _format_call(fragment, inner_call, new_inner_call))
        yield edit.with_finding("{} applies its two functions in the wrong order", node)


@register_operator(ast.Call, mistake_id="wrong-brackets", cost=1)
def replace_call_of_value(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a(b)` -> `a * (b)`, `a[b]`, where `a` is a variable or an expression"""
    if isinstance(node.func, ast.Attribute) or not node.args:
        return
    if not isinstance(node.func, ast.Name) or node.func.id in context.variables.names:
        value = fragment.format_operand(node.func)
        arguments = ", ".join(map(fragment.get_text, node.args))
        edit = replace_node(fragment, node, f"{value} * ({arguments})")
        template = "{} is a function call, because the multiplication operator is missing"
        yield edit.with_finding(template, node)
        edit = replace_node(fragment, node, f"{value}[{arguments}]")
        yield edit.with_finding("{} is a function call, but indexing needs square brackets", node)


@register_operator(ast.Call, mistake_id="wrong-brackets", cost=1.5)
def group_arguments_in_tuple(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.zeros(a, b)` -> `np.zeros((a, b))`"""
    if len(node.args) > 1 and ast.unparse(node.func).startswith(MODULE_NAMES):
        edit = _insert_parentheses(fragment, node, (node.args[0], node.args[1]))
        template = "{} passes {} and {} separately, but one tuple is needed"
        yield edit.with_finding(template, node, *node.args[:2])


def _insert_parentheses(
    fragment: SourceFragment, highlighted_node: ast.expr, bounds: tuple[ast.expr, ast.expr]
) -> Edit:
    """Return an edit that parenthesizes from the start of one bound to the end of the other."""
    start = fragment.get_byte_range(bounds[0])[0]
    end = fragment.get_byte_range(bounds[1])[1]
    return Edit(fragment.get_byte_range(highlighted_node), ((start, start, "("), (end, end, ")")))


def _get_input(call: ast.Call) -> ast.expr | None:
    """Return what `call` applies to: the `x` of `f(x, ...)` or of `x.f()`."""
    return call.args[0] if call.args else get_receiver(call)


def _format_call(fragment: SourceFragment, call: ast.Call, new_input: str) -> str:
    """Return the text of `call` with its input replaced by `new_input`."""
    call_start, call_end = fragment.get_byte_range(call)
    input_start, input_end = fragment.get_byte_range(_get_input(call))
    prefix = fragment.source_bytes[call_start:input_start].decode()
    suffix = fragment.source_bytes[input_end:call_end].decode()
    return f"{prefix}{new_input}{suffix}" if call.args else f"{prefix}({new_input}){suffix}"


@register_operator(ast.BinOp, mistake_id="wrong-brackets", cost=1.15)
def extend_divisor(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a / b * c / d` -> `a / (b * c / d)`"""
    match node:
        case ast.BinOp(
            ast.BinOp(ast.BinOp(_, ast.Div(), divisor), ast.Mult() | ast.Div()),
            ast.Mult() | ast.Div(),
        ):
            edit = _insert_parentheses(fragment, node, (divisor, node))
            yield edit.with_finding(
                "parentheses are missing in {}, so the divisor is only {}", node, divisor
            )
