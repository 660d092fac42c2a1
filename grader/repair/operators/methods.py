"""Operators for a method or a built-in function that is called wrongly."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_expression, replace_node, swap_nodes, wrap_node
from grader.repair.fragment import CERTAIN_COST, SourceFragment, get_callee_name, get_receiver
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.facts import is_undefined

_BUILTIN_BY_ATTRIBUTE = {
    "len": "len",
    "length": "len",
    "size": "len",
    "max": "max",
    "min": "min",
    "sum": "sum",
    "sorted": "sorted",
    "abs": "abs",
}
_METHOD_NAMES = frozenset(name for owner in (list, str, dict, set) for name in dir(owner))
_FUNCTION_NAMES = ("len", "range", "max", "min", "sum", "sorted", "str", "int", "print")
_IN_PLACE_METHODS = ("sort", "reverse", "append", "extend")


@register_operator(ast.Attribute, ast.Name, mistake_id="missing-call", cost=CERTAIN_COST)
def add_missing_call(
    node: ast.Attribute | ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.sort` -> `a.sort()`, and `if is_valid:` -> `if is_valid(a, b):`"""
    parent = fragment.parents[node]
    if fragment.is_callee(node) or isinstance(parent, ast.keyword | ast.Subscript | ast.Attribute):
        return
    template = "{} is never called, because it has no parentheses"
    if isinstance(node, ast.Attribute):
        is_own_attribute = fragment.get_text(node.value) == "self"
        if node.attr in _METHOD_NAMES and isinstance(node.ctx, ast.Load) and not is_own_attribute:
            is_argument = isinstance(parent, ast.Call)  # As in `map(str.lower, words)`.
            edit = wrap_node(fragment, node, "{}()", cost=1.2 if is_argument else None)
            yield edit.with_finding(template, node)
        return
    is_result_needed = isinstance(parent, ast.If | ast.UnaryOp | ast.Return | ast.BoolOp)
    if is_result_needed and node.id in context.global_names:
        arguments = ", ".join(context.variables.parameters)
        yield wrap_node(fragment, node, f"{{}}({arguments})", cost=0.9).with_finding(template, node)


@register_operator(ast.Subscript, mistake_id="wrong-brackets", cost=CERTAIN_COST)
def replace_subscript_with_call(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.append[b]` -> `a.append(b)`"""
    if _is_function(node.value, context):
        text = f"{fragment.get_text(node.value)}({fragment.get_text(node.slice)})"
        edit = replace_node(fragment, node, text)
        yield edit.with_finding("{} uses square brackets, but a call needs parentheses", node)


def _is_function(node: ast.expr, context: RepairContext) -> bool:
    """Return whether `node` names a method, or names a function in a call with a TypeError."""
    match node:
        case ast.Attribute(attr=name):
            return name in _METHOD_NAMES
        case ast.Name(name) if context.error_name == "TypeError":
            function_names = (*_FUNCTION_NAMES, *context.global_names, context.function_name)
            return name in function_names and name not in context.variables.names
    return False


@register_operator(ast.Attribute, mistake_id="wrong-function", cost=0.9)
def replace_method_with_builtin(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.length` or `a.len()` -> `len(a)`, if the error names that attribute"""
    if context.error_name != "AttributeError":
        return
    if node.attr in _BUILTIN_BY_ATTRIBUTE and context.is_named_in_error(node.attr):
        target = fragment.parents[node] if fragment.is_callee(node) else node
        text = f"{_BUILTIN_BY_ATTRIBUTE[node.attr]}({fragment.get_text(node.value)})"
        edit = replace_node(fragment, target, text)
        yield edit.with_finding(
            "{} has no attribute {}: this needs a built-in function", node.value, node.attr
        )


@register_operator(ast.Call, mistake_id="wrong-function", cost=0.9)
def replace_function_with_method(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`lower(a)` -> `a.lower()`, and `a.join(" ")` -> `" ".join(a)`"""
    match node:
        case ast.Call(ast.Name(name), [receiver, *others]) if (
            name in _METHOD_NAMES and is_undefined(name, context)
        ):
            arguments = ", ".join(map(fragment.get_text, [*others, *node.keywords]))
            edit = replace_node(
                fragment, node, f"{fragment.format_operand(receiver)}.{name}({arguments})"
            )
            yield edit.with_finding(
                "{} is a method, but {} calls it as a function", node.func, node
            )
        case ast.Call(ast.Attribute(receiver, "join"), [ast.Constant(str()) as separator]):
            edit = swap_nodes(fragment, receiver, separator)
            yield edit.with_finding("{} has its separator and its list swapped", node)


@register_operator(ast.Call, mistake_id="uses-none", cost=COST_PER_EDIT)
def replace_in_place_method(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return a.sort()` -> `return sorted(a)`, and `a.sort()` -> `a = sorted(a)` for a tuple"""
    name = get_callee_name(node)
    receiver = get_receiver(node)
    if name not in _IN_PLACE_METHODS or receiver is None:
        return
    arguments = ", ".join(map(fragment.get_text, [*node.args, *node.keywords]))
    target = fragment.format_operand(receiver)
    result = _format_method_result(name, target, arguments)
    if not isinstance(fragment.parents[node], ast.Expr):
        edit = replace_expression(fragment, node, result, cost=0.85)
        yield edit.with_finding(
            "{} changes the list in place and returns None, but its result is used", node
        )
    elif context.is_named_in_error(name):
        template = "{} is not a list, so it cannot be changed in place by {}"
        values = [result]
        if name == "append":
            values += [f"{target} + ({arguments},)", f"{target} + {arguments}"]
        for value in values:
            edit = replace_node(fragment, node, f"{target} = {value}", cost=1.7)
            yield edit.with_finding(template, receiver, node)
    elif name in ("sort", "reverse") and target in context.variables.parameters:
        edit = replace_node(fragment, node, f"{target} = {result}", cost=1.5)
        yield edit.with_finding("{} modifies the argument {} in place", node, receiver)


def _format_method_result(method: str, target: str, arguments: str) -> str:
    """Return an expression for the list that one of _IN_PLACE_METHODS leaves in `target`."""
    match method:
        case "sort":
            return f"sorted({target}, {arguments})" if arguments else f"sorted({target})"
        case "reverse":
            return f"{target}[::-1]"
        case "append":
            return f"{target} + [{arguments}]"
    return f"{target} + list({arguments})"
