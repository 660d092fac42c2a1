"""Operators on list literals and `append` calls."""

import ast

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import (
    Edits,
    replace_node,
    replace_with_child,
    wrap_node,
)
from grader.repair.fragment import (
    SourceFragment,
    find_names,
    get_callee_name,
    get_receiver,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.facts import get_enclosing_code, get_enclosing_loop


@register_operator(ast.List, mistake_id="extra-part", cost=1.3)
def remove_only_element(node: ast.List, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`[a]` -> `[]`"""
    if len(node.elts) == 1:
        edit = replace_node(fragment, node, "[]")
        template = "the list in {} should be empty, but it contains {}"
        yield edit.with_finding(template, get_enclosing_code(node, fragment), node.elts[0])


@register_operator(ast.List, mistake_id="extra-part", cost=1.6)
def unwrap_only_element(node: ast.List, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`[a]` -> `a`"""
    if len(node.elts) == 1:
        edit = replace_with_child(fragment, node, node.elts[0])
        template = "{} should not be wrapped in a list in {}"
        yield edit.with_finding(template, node.elts[0], get_enclosing_code(node, fragment))


@register_operator(ast.List, mistake_id="missing-part", cost=COST_PER_EDIT)
def add_first_element(node: ast.List, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`[]` -> `[a]`, for each parameter, the first three other variables, and the loop's"""
    if node.elts:
        return
    variables = context.variables
    loop = get_enclosing_loop(node, fragment)
    element_names = sorted(find_names(loop.target, ast.Store)) if isinstance(loop, ast.For) else []
    for name in [*variables.parameters, *list(variables.store_counts)[:3], *element_names]:
        edit = replace_node(fragment, node, f"[{name}]", cost=_get_element_cost(name, variables))
        template = "the list in {} starts empty, so its first element is missing"
        yield edit.with_finding(template, get_enclosing_code(node, fragment))


def _get_element_cost(name: str, variables: Variables) -> float:
    return 1.3 if name in variables.parameters[:1] else 1.7


@register_operator(ast.Call, mistake_id="wrong-order", cost=1.9)
def replace_append_with_insert(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.append(b)` -> `a.insert(0, b)`"""
    if (
        get_callee_name(node) == "append"
        and len(node.args) == 1
        and (receiver := get_receiver(node))
    ):
        text = f"{fragment.format_operand(receiver)}.insert(0, {fragment.get_text(node.args[0])})"
        edit = replace_node(fragment, node, text)
        template = "{} adds to the end of the list, but the element belongs at the start"
        yield edit.with_finding(template, node)


@register_operator(ast.Call, mistake_id="wrong-brackets", cost=COST_PER_EDIT)
def regroup_element(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a.append(b, c)` -> `a.append((b, c))`, and `list(b)` -> `[b]`"""
    match get_callee_name(node), node.args:
        case "append" | "add" | "remove", [_, _, *_] if get_receiver(node):
            arguments = ", ".join(map(fragment.get_text, node.args))
            edit = replace_node(
                fragment, node, f"{fragment.get_text(node.func)}(({arguments}))", cost=0.7
            )
            yield edit.with_finding(
                "{} passes several arguments, but the method takes one tuple", node
            )
        case "list" | "tuple", [element] if not context.uses_arrays:
            edit = replace_node(fragment, node, f"[{fragment.get_text(element)}]", cost=1.5)
            yield edit.with_finding(
                "{} iterates over its argument, instead of holding it as one element", node
            )


@register_operator(ast.Assign, ast.Return, mistake_id="wrong-return-value", cost=1.7)
def wrap_element_in_list(
    node: ast.Assign | ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`d[k] = v` -> `d[k] = [v]`, and `return a, b` -> `return a + b`"""
    match node:
        case _ if context.uses_arrays:
            return
        case ast.Assign([ast.Subscript()], ast.Name() | ast.Subscript() as value):
            edit = wrap_node(fragment, value, "[{}]")
            yield edit.with_finding("{} stores a single element, but a list is needed", node)
        case ast.Return(ast.Tuple([first, second]) | ast.List([first, second]) as pair):
            text = f"{fragment.format_operand(first)} + {fragment.format_operand(second)}"
            yield replace_node(fragment, pair, text).with_finding(
                "{} nests its two parts, instead of concatenating them", pair
            )


@register_operator(ast.Expr, mistake_id="missing-guard", cost=1.9)
def skip_duplicate(node: ast.Expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a.append(b)` -> `if b not in a: a.append(b)`"""
    match node.value:
        case ast.Call(ast.Attribute(receiver, "append"), [element]) if not context.uses_arrays:
            if len(fragment.get_indent(node)) < node.col_offset:  # As in `if b: a.append(b)`.
                return
            condition = f"{fragment.format_operand(element)} not in {fragment.get_text(receiver)}"
            text = f"if {condition}:\n{fragment.get_indent(node)}    {fragment.get_text(node)}"
            yield replace_node(fragment, node, text).with_finding(
                "{} also adds elements that are already in {}", node, receiver
            )
