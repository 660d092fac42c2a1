"""Operators on the keys and the values of a dictionary."""

import ast
from copy import replace

from grader.repair.context import RepairContext
from grader.repair.edits import (
    OPERATOR_SYMBOLS,
    Edits,
    append_argument,
    format_element,
    replace_node,
    swap_nodes,
    wrap_node,
)
from grader.repair.fragment import SourceFragment, find_names, get_callee_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import (
    select_loads,
)
from grader.repair.wording.roles import describe_role

_PREDICATE_BY_VIEW = {
    "items": "gives only its keys, but key-value pairs are needed",
    "values": "gives its keys, but its values are needed",
}


@register_operator(ast.Subscript, mistake_id="missing-guard", cost=1.1)
def add_default_value(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`d[k] += 1` -> `d[k] = d.get(k, 0) + 1`, and likewise `d[k].append(v)`, on a KeyError"""
    if context.error_name != "KeyError" or not context.is_on_error_line(node):
        return
    dictionary = fragment.get_text(node.value)
    key = format_element(node.slice, fragment)
    template = "{} is read before its key has been added to {}"
    match parent := fragment.parents[node]:
        case ast.AugAssign(target, operator, value) if target is node:
            for default in ("0", "[]", '""'):
                update = f"{OPERATOR_SYMBOLS[type(operator)]} {fragment.format_operand(value)}"
                text = f"{dictionary}[{key}] = {dictionary}.get({key}, {default}) {update}"
                yield replace_node(fragment, parent, text).with_finding(template, node, node.value)
        case ast.Attribute():
            for default in ("[]", "set()"):
                edit = replace_node(fragment, node, f"{dictionary}.setdefault({key}, {default})")
                yield edit.with_finding(template, node, node.value)
        case _ if isinstance(node.ctx, ast.Load):
            for default in ("0", "[]", "None", key):
                edit = replace_node(fragment, node, f"{dictionary}.get({key}, {default})")
                yield edit.with_finding(template, node, node.value)


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=COST_PER_EDIT)
def replace_item_assignment(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`d[k] = v` -> `d[k] = d.get(k, 0) + v`, `d.setdefault(k, []).append(v)` or `d[v] = k`"""
    if len(node.targets) > 1:
        return
    target = node.targets[0]
    if not isinstance(target, ast.Subscript) or context.infer_type(target.value) != "dict":
        return
    dictionary = fragment.get_text(target.value)
    key = format_element(target.slice, fragment)
    value = fragment.format_operand(node.value)
    template = "{} overwrites the value that the key already has, instead of adding to it"
    texts = [
        f"{dictionary}[{key}] = {dictionary}.get({key}, {default}) + {value}"
        for default in ("0", "[]")
    ]
    for text in [*texts, f"{dictionary}.setdefault({key}, []).append({value})"]:
        yield replace_node(fragment, node, text, cost=1.6).with_finding(template, node)
    edit = replace(swap_nodes(fragment, target.slice, node.value), cost=1.4)
    yield edit.with_finding("{} has its key and its value swapped", node)


@register_operator(selector=select_loads, mistake_id="missing-part", cost=1.2)
def add_dictionary_view(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`for k, v in d` -> `for k, v in d.items()`, and `max(d)` -> `max(d.values())`"""
    parent = fragment.parents[node]
    is_iterated = isinstance(parent, ast.For | ast.comprehension | ast.Compare | ast.Call)
    if is_iterated and context.infer_type(node) == "dict" and get_callee_name(parent) != "len":
        for view, predicate in _PREDICATE_BY_VIEW.items():
            edit = wrap_node(fragment, node, f"{{}}.{view}()")
            yield edit.with_finding(f"{{}} in {{}} {predicate}", node, parent)


@register_operator(ast.For, ast.comprehension, mistake_id="wrong-variable", cost=1.7)
def replace_key_with_value(
    node: ast.For | ast.comprehension, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`total += k` -> `total += d[k]`, with `for k in d`"""
    dictionaries = find_names(node.iter).intersection(context.list_names_of_type("dict"))
    for dictionary in sorted(dictionaries):
        for use in fragment.find_nodes(ast.Name):
            if use.id == fragment.get_text(node.target) and isinstance(use.ctx, ast.Load):
                edit = wrap_node(fragment, use, f"{dictionary}[{{}}]")
                yield edit.with_finding(
                    *describe_role(use, "is a key, but its value is needed", fragment, context)
                )


@register_operator(ast.Call, mistake_id="missing-guard", cost=1)
def add_get_default(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`d.get(k)` -> `d.get(k, 0)`"""
    if get_callee_name(node) == "get" and len(node.args) == 1 and not node.keywords:
        for default in ("0", "[]"):
            edit = append_argument(fragment, node, default)
            yield edit.with_finding("{} has no default, so it gives None for a missing key", node)


@register_operator(ast.Assign, mistake_id="wrong-operator", cost=1.9)
def replace_assignment_with_deletion(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`d[k] = 0` -> `del d[k]`"""
    match node:
        case ast.Assign([ast.Subscript(dictionary) as target], ast.Constant(0 | None)):
            if context.infer_type(dictionary) == "dict":
                edit = replace_node(fragment, node, f"del {fragment.get_text(target)}")
                yield edit.with_finding(
                    "{} keeps the key in {}, but the key should be removed", node, dictionary
                )
