"""Operators that change how a loop, a `try` block or a function is left."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_node, replace_with_child, wrap_node
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.operators.assignments import is_discarded_value
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.statements import describe_missing_break


@register_operator(ast.Continue, ast.Pass, ast.Return, mistake_id="wrong-exit", cost=1)
def replace_with_break(node: ast.stmt, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`continue`, `pass` or `return` -> `break`, in a loop"""
    if fragment.is_in_loop(node):
        edit = replace_node(fragment, node, "break")
        yield edit.with_finding(*describe_missing_break(node))


@register_operator(ast.Break, mistake_id="wrong-exit", cost=1.6)
def replace_break_with_continue(
    node: ast.Break, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`break` -> `continue`"""
    edit = replace_node(fragment, node, "continue")
    yield edit.with_finding("{} ends the loop, but only the current iteration should end", node)


@register_operator(ast.ExceptHandler, mistake_id="wrong-function", cost=0.5)
def catch_raised_exception(
    node: ast.ExceptHandler, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`except ValueError:` -> `except OverflowError:`, if the failed call raised that"""
    if node.type and context.error_name.isidentifier():
        edit = replace_node(fragment, node.type, context.error_name)
        yield edit.with_finding("{} does not catch the type of exception that is raised", node)


@register_operator(ast.Expr, mistake_id="result-unused", cost=1.2)
def replace_print_with_return(
    node: ast.Expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`print("result:", a)` -> `return a`"""
    match node.value:
        case ast.Call(ast.Name("print"), [*_, value]):
            edit = replace_node(fragment, node, f"return {fragment.get_text(value)}")
            yield edit.with_finding("{} prints the value instead of returning it", node)


@register_operator(ast.Expr, mistake_id="result-unused", cost=1.2)
def return_discarded_value(
    node: ast.Expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a + b` -> `return (a + b)`"""
    if is_discarded_value(node.value):
        is_recursive = context.function_name in find_names(node.value)
        edit = wrap_node(fragment, node, "return ({})", cost=0.6 if is_recursive else None)
        yield edit.with_finding("the result of {} is never returned", node)


@register_operator(ast.Return, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def return_variable(node: ast.Return, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return` or `return a + 1` -> `return a`"""
    if not isinstance(node.value, ast.Name | ast.Tuple):
        template = (
            "{} returns the wrong value" if node.value else "{} has no value, so it returns None"
        )
        for name in context.variables.names:
            edit = replace_node(fragment, node, f"return {name}", cost=_get_return_cost(node))
            yield edit.with_finding(template, node)


def _get_return_cost(node: ast.Return) -> float:
    return 2.2 if node.value else 1


@register_operator(ast.Return, mistake_id="extra-part", cost=1.3)
def return_one_element(node: ast.Return, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return a, b` -> `return a`"""
    if isinstance(node.value, ast.Tuple):
        for element in node.value.elts:
            edit = replace_with_child(fragment, node.value, element)
            template = "{} returns a tuple, but only one of its values is needed"
            yield edit.with_finding(template, node)
