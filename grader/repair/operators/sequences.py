"""Operators on the order and the extrema of a sequence."""

import ast

from grader.repair.context import COLLECTION_TYPES, RepairContext
from grader.repair.edits import Edits, append_argument, replace_node, wrap_node
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_loads
from grader.repair.wording.roles import describe_role

_SORTING_FUNCTIONS = ("sorted", "sort", "max", "min")
_SORT_KEYS = ("lambda item: item[1]", "lambda item: item[0]", "len")
_PREDICATE_BY_TRANSFORMATION = {
    "sorted({})": "is not sorted",
    "{}[::-1]": "is in the opposite order to the one needed",
    "set({})": "still has its duplicates",
    "sorted(set({}))": "needs to be sorted, with its duplicates removed",
}


@register_operator(selector=select_loads, mistake_id="missing-part", cost=2.1)
def transform_sequence(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`for x in a` -> `for x in sorted(a)`, `a[::-1]` or `set(a)`"""
    parent = fragment.parents[node]
    is_excluded = isinstance(parent, ast.Attribute | ast.Subscript | ast.Return | ast.BinOp)
    if is_excluded or get_callee_name(parent) == "range":
        return
    is_view = get_callee_name(node) in ("items", "keys", "values", "range")
    if not is_view and context.infer_type(node) not in COLLECTION_TYPES:
        return
    for template, predicate in _PREDICATE_BY_TRANSFORMATION.items():
        if get_callee_name(parent) != "len" or template == "set({})":
            edit = wrap_node(fragment, node, template)
            yield edit.with_finding(*describe_role(node, predicate, fragment, context))


@register_operator(ast.Call, mistake_id="missing-part", cost=COST_PER_EDIT)
def add_sort_argument(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`sorted(a)` -> `sorted(a, reverse=True)`, `sorted(a, key=len)` and other keys"""
    name = get_callee_name(node)
    if name not in _SORTING_FUNCTIONS or context.uses_arrays:
        return
    keywords = [keyword.arg for keyword in node.keywords]
    if "reverse" not in keywords and name.startswith("sort"):
        edit = append_argument(fragment, node, "reverse=True", cost=1.2)
        yield edit.with_finding("{} sorts in ascending order, but descending order is needed", node)
    if "key" not in keywords:
        for key in [*_SORT_KEYS, *(f"{each}.get" for each in context.list_names_of_type("dict"))]:
            edit = append_argument(fragment, node, f"key={key}", cost=1.5)
            yield edit.with_finding(
                "{} compares the items themselves, but it needs a key to compare them by", node
            )


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.6)
def replace_element_with_extremum(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[-1]` -> `max(a)`, `min(a)`"""
    is_end_element = isinstance(node.ctx, ast.Load) and fragment.get_text(node.slice) in ("0", "-1")
    if is_end_element and not fragment.get_text(node.value).endswith(".shape"):
        for function, adjective in (("max", "largest"), ("min", "smallest")):
            edit = replace_node(fragment, node, f"{function}({fragment.get_text(node.value)})")
            template = f"{{}} is not always the {adjective} element of {{}}"
            yield edit.with_finding(template, node, node.value)
