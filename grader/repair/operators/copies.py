"""Operators that copy a list, a dictionary or a set that is shared."""

import ast

from grader.repair.context import COLLECTION_TYPES, RepairContext
from grader.repair.edits import (
    Edits,
    insert_line,
    replace_node,
    wrap_node,
)
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.registry import register_operator
from grader.repair.targets import (
    InsertionPoint,
    select_function_starts,
)
from grader.repair.wording.facts import find_modified_names, get_type_noun


@register_operator(ast.Assign, mistake_id="missing-copy", cost=1)
def copy_aliased_collection(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`b = a` -> `b = a.copy()`, where the list or dictionary is modified"""
    match node:
        case ast.Assign([ast.Name(alias)], ast.Name(name)):
            if context.infer_type(node.value) not in ("list", "dict", "set"):
                return
            if _find_in_place_change(alias, fragment) or _find_in_place_change(name, fragment):
                edit = wrap_node(fragment, node.value, "{}.copy()")
                template = "{} does not make a copy, so changing one of the two changes both"
                yield edit.with_finding(template, node)


@register_operator(selector=select_function_starts, mistake_id="missing-copy", cost=1.3)
def copy_modified_collection(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.remove(b)` -> `a = list(a)` first, where `a` is a parameter"""
    for name in context.list_names_of_type(*COLLECTION_TYPES):
        statement = _find_in_place_change(name, fragment)
        if statement is None or name not in context.variables.parameters:
            continue
        type_name = context.variable_types[name]
        if type_name in ("tuple", "str"):
            code = f"{name} = list({name})"
            noun = get_type_noun(type_name)
            template = f"{{}} treats {{}} as a list, but a {noun} cannot be modified in place"
        else:
            code = f"{name} = {name}.copy()"
            template = "{} modifies the argument {} in place, so the caller's value changes"
        edit = insert_line(fragment, point, code, related_node=statement)
        yield edit.with_finding(template, statement, name)


@register_operator(ast.For, mistake_id="modified-while-iterating", cost=0.7)
def iterate_over_copy(node: ast.For, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`for x in a: a.remove(x)` -> `for x in list(a): a.remove(x)`"""
    if isinstance(node.iter, ast.Name) and node.iter.id in find_modified_names(node):
        edit = wrap_node(fragment, node.iter, "list({})")
        yield edit.with_finding("{} is modified while {} iterates over it", node.iter, node)


@register_operator(ast.Assign, mistake_id="missing-copy", cost=0.9)
def split_chained_assignment(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = b = []` -> `a = []; b = []`"""
    if len(node.targets) > 1 and not isinstance(node.value, ast.Constant | ast.Name):
        value = fragment.get_text(node.value)
        text = "; ".join(f"{fragment.get_text(target)} = {value}" for target in node.targets)
        yield replace_node(fragment, node, text).with_finding(
            "{} makes {} and {} the same object, so changing one changes both",
            node,
            *node.targets[:2],
        )


def _find_in_place_change(name: str, fragment: SourceFragment) -> ast.stmt | None:
    """Return the first simple statement that changes the object `name` refers to."""
    for statement in fragment.find_nodes(ast.Expr, ast.Assign, ast.AugAssign, ast.Delete):
        is_rebound = isinstance(statement, ast.Assign) and name in find_names(statement, ast.Store)
        if name in find_modified_names(statement) and not is_rebound:
            return statement
    return None


@register_operator(ast.Expr, mistake_id="missing-copy", cost=1)
def replace_clear_with_new_list(
    node: ast.Expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.clear()` -> `a = []`"""
    match node.value:
        case ast.Call(ast.Attribute(ast.Name(name), "clear")) if (
            context.variable_types.get(name) == "list"
        ):
            edit = replace_node(fragment, node, f"{name} = []")
            yield edit.with_finding(
                "{} empties the list in place, so it is emptied wherever it has been stored too",
                node,
            )
