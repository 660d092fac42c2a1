"""Operators that make a loop skip a statement, or stop, in a state that it does not handle."""

import ast

from grader.repair.context import COLLECTION_TYPES, RepairContext
from grader.repair.edits import Edits, insert_line, replace_node
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.registry import register_operator
from grader.repair.targets import InsertionPoint, select_insertion_points


@register_operator(selector=select_insertion_points, mistake_id="missing-guard", cost=1.7)
def exit_if_empty(point: InsertionPoint, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`stack.pop()` -> `if len(stack) == 0: return False` or `break` first, if that line raised"""
    statement = point.next_statement
    is_lookup_error = context.error_name in ("IndexError", "ValueError", "ZeroDivisionError")
    if not statement or not is_lookup_error or not context.is_on_error_line(statement):
        return
    exits = [f"return {constant}" for constant in context.expected_constants]
    if fragment.is_in_loop(statement):
        exits.append("break")
    for name in context.list_names_of_type(*COLLECTION_TYPES):
        if name in find_names(statement) and name in context.variables.store_counts:
            for code in exits:
                edit = insert_line(
                    fragment, point, f"if len({name}) == 0:\n    {code}", related_node=statement
                )
                yield edit.with_finding(
                    "{} does not handle the case where {} is empty", statement, name
                )


@register_operator(selector=select_insertion_points, mistake_id="missing-guard", cost=2.1)
def exit_if_negative(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`depth -= 1` in a loop -> `if depth < 0: return False` after it"""
    match point.previous_statement:
        case ast.AugAssign(ast.Name(name), ast.Sub()) | ast.Assign(
            [ast.Name(name)], ast.BinOp(op=ast.Sub())
        ):
            if fragment.is_in_loop(point.previous_statement) and not context.uses_arrays:
                for constant in context.expected_constants:
                    edit = insert_line(fragment, point, f"if {name} < 0:\n    return {constant}")
                    yield edit.with_finding(
                        "the loop does not check whether {} makes {} negative",
                        point.previous_statement,
                        name,
                    )


@register_operator(ast.Expr, mistake_id="missing-guard", cost=1.7)
def skip_invalid_call(node: ast.Expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a.append(b)` -> `if b: a.append(b)` for a collection, or `if b in a:` for `remove`"""
    match node.value:
        case ast.Call(ast.Attribute(_, "append"), [ast.Name(name) as element]) if (
            context.infer_type(element) in COLLECTION_TYPES
        ):
            condition = name
            template = "{} also runs when {} is empty"
        case ast.Call(ast.Attribute(receiver, "remove"), [element]) if context.is_on_error_line(
            node
        ):
            condition = f"{fragment.get_text(element)} in {fragment.get_text(receiver)}"
            template = "{} also runs when {} is not there"
        case _:
            return
    text = f"if {condition}:\n{fragment.get_indent(node)}    {fragment.get_text(node)}"
    yield replace_node(fragment, node, text).with_finding(template, node, element)
