"""Operators on the bounds and the direction of a slice."""

import ast

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import Edits, replace_node, wrap_node
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.operators.indexing import get_axis_indices
from grader.repair.registry import register_operator
from grader.repair.wording.facts import get_enclosing_code
from grader.repair.wording.indexing import get_slice_template

COMMON_SLICES = (":", "1:", ":-1", ":1", "0", "-1")


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.5)
def replace_slice(node: ast.Subscript, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i:j]` -> `a[1:]`, `a[i:i + j]` and others"""
    for index in get_axis_indices(node):
        if isinstance(index, ast.Slice):
            for text in _list_alternative_slices(index, fragment, context.variables):
                edit = replace_node(fragment, index, text)
                yield edit.with_finding(get_slice_template(index, text, fragment), index, node)


def _list_alternative_slices(
    node: ast.Slice, fragment: SourceFragment, variables: Variables
) -> list[str]:
    slices = list(COMMON_SLICES)
    if node.lower and node.upper:
        lower = fragment.get_text(node.lower)
        upper = fragment.get_text(node.upper)
        slices += [f"{lower}:{lower} + {upper}", f"{lower}:{lower} + 1"]
        for size in variables.integer_names | set(variables.parameters[-3:]):
            slices += [f"{lower}:{lower} + {size}", f"{lower} * {size}:({lower} + 1) * {size}"]
    else:
        for name in find_names(node) & variables.integer_names:
            slices += [f":{name}", f"{name}:", f"{name} + 1:"]
    return sorted(slices)


@register_operator(ast.Slice, mistake_id="wrong-index", cost=2.3)
def replace_slice_with_variable(
    node: ast.Slice, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[1:]` -> `a[rows]`"""
    for name in context.variables.value_names:
        edit = replace_node(fragment, node, name)
        template = "the slice {} in {} selects the wrong elements"
        yield edit.with_finding(template, node, get_enclosing_code(node, fragment))


@register_operator(ast.Slice, mistake_id="wrong-index", cost=1.4)
def add_slice_start(node: ast.Slice, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[:size]` -> `a[i : i + size]`"""
    if node.upper and not node.lower:
        for name in sorted(context.variables.integer_names):
            edit = replace_node(
                fragment, node, f"{name} : {name} + {fragment.get_text(node.upper)}"
            )
            template = "the slice in {} has no start, so it always begins at the first element"
            yield edit.with_finding(template, get_enclosing_code(node, fragment))


@register_operator(ast.Constant, mistake_id="wrong-index", cost=1.6)
def replace_number_with_full_slice(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[0, i]` -> `a[:, i]`"""
    is_index = isinstance(fragment.parents[node], ast.Tuple | ast.Subscript)
    if is_index and isinstance(node.value, int) and context.uses_arrays:
        edit = replace_node(fragment, node, ":")
        template = "{} in {} selects one index, but the whole axis is needed"
        yield edit.with_finding(template, node, get_enclosing_code(node, fragment))


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.7)
def change_slice_direction(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[n:]` -> `a[-n:]` or `a[:n]`, and `a[:-1]` -> `a[::-1]`"""
    if not isinstance(node.slice, ast.Slice):
        return
    bounds = [bound for bound in (node.slice.lower, node.slice.upper) if bound]
    if not context.uses_arrays:
        edit = replace_node(fragment, node.slice, "::-1")
        yield edit.with_finding("the slice {} does not reverse all of {}", node, node.value)
    if len(bounds) != 1 or node.slice.step:
        return
    bound = fragment.get_text(bounds[0])
    edit = replace_node(fragment, node.slice, f":{bound}" if node.slice.lower else f"{bound}:")
    yield edit.with_finding(
        "the slice {} takes the elements on the wrong side of {}", node, bounds[0]
    )
    if not isinstance(bounds[0], ast.UnaryOp):
        edit = wrap_node(fragment, bounds[0], "-{}")
        yield edit.with_finding(
            "{} counts {} from the start, but it should count from the end", node, bounds[0]
        )
