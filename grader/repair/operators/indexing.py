"""Operators on indices and subscripts. See also `slices` and `loops`."""

import ast
from functools import lru_cache

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_node, replace_with_child, swap_nodes, wrap_node
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.operators.constants import (
    COMMON_NUMBER_COSTS,
    compute_off_by_one_costs,
    format_number_literal,
    get_mutable_number,
    is_in_index,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_operands, select_values
from grader.repair.wording.indexing import (
    DROPPED_AXIS_TEMPLATE,
    MISSING_INDEX_TEMPLATES,
    MISSING_LOOP_INDEX_TEMPLATE,
)
from grader.repair.wording.numbers import describe_number_change, describe_shift
from grader.repair.wording.roles import describe_role

INDEX_NUMBER_COSTS: dict[float, float] = {-1: 1.4, **COMMON_NUMBER_COSTS}
LOOP_INDEX_COST = 1.9
CONSTANT_INDEX_COSTS = {"1:": 2.4, "0": 2.4, ":, 0": 2.4}


# The value of an index or a bound


@register_operator(ast.Constant, mistake_id="wrong-index", cost=COST_PER_EDIT)
def replace_index_number(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[1]` -> `a[0]`, and likewise in `range(1)`"""
    value = get_mutable_number(node, fragment)
    if value is None or not is_in_index(node, fragment):
        return
    for number, cost in (INDEX_NUMBER_COSTS | compute_off_by_one_costs(value)).items():
        if number != value:
            edit = replace_node(fragment, node, format_number_literal(number), cost=cost)
            finding = describe_number_change(node, (value, number), fragment, context)
            yield edit.with_finding(*finding)


@lru_cache(maxsize=1)
def select_indices(fragment: SourceFragment, context: RepairContext) -> list[ast.expr]:
    """Return the `range` arguments, indices and slice bounds that are not constants."""
    indices = [
        argument for call in fragment.find_calls("range", "arange") for argument in call.args
    ]
    for subscript in fragment.find_nodes(ast.Subscript):
        for index in get_axis_indices(subscript):
            if isinstance(index, ast.Slice):
                indices += [bound for bound in (index.lower, index.upper) if bound]
            else:
                indices.append(index)
    return [index for index in indices if not isinstance(index, ast.Constant)]


@register_operator(selector=select_indices, mistake_id="wrong-index", cost=1.35)
def shift_index(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i]` -> `a[i + 1]`, `a[i - 1]`"""
    cost = None if isinstance(node, ast.Name) else 1.3  # A computed index is likelier to be wrong.
    edit = wrap_node(fragment, node, "{} + 1", cost=cost)
    yield edit.with_finding(*describe_shift(node, 1, fragment, context))
    edit = wrap_node(fragment, node, "{} - 1", cost=cost)
    yield edit.with_finding(*describe_shift(node, -1, fragment, context))


@register_operator(selector=select_indices, mistake_id="missing-part", cost=1.9)
def convert_index_to_integer(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`range(n / 2)` -> `range(int(n / 2))`"""
    edit = wrap_node(fragment, node, "int({})")
    finding = describe_role(node, "is not converted to an integer", fragment, context)
    yield edit.with_finding(*finding)


@register_operator(selector=select_values, mistake_id="wrong-index", cost=1.6)
def shift_integer_variable(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a / n` -> `a / (n + 1)`, `a / (n - 1)`, where `n` is an index, a counter or a size"""
    if context.variables.is_integer_variable(node):
        edit = wrap_node(fragment, node, "{} + 1")
        yield edit.with_finding(*describe_shift(node, 1, fragment, context))
        edit = wrap_node(fragment, node, "{} - 1")
        yield edit.with_finding(*describe_shift(node, -1, fragment, context))


# The axes of a subscript


@register_operator(ast.Subscript, mistake_id="row-is-flat", cost=1.5)
def keep_row_axis(node: ast.Subscript, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i]` -> `a[i:i + 1]`"""
    if context.uses_arrays and _has_single_index(node, fragment):
        index = fragment.get_text(node.slice)
        edit = replace_node(fragment, node.slice, f"{index}:{index} + 1")
        yield edit.with_finding(DROPPED_AXIS_TEMPLATE, node)


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.7)
def extend_index(node: ast.Subscript, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i]` -> `a[:, i]`, `a[i:i + 1]`, `a[i:]`, `a[i, j]`"""
    if context.uses_arrays and _has_single_index(node, fragment):
        index = fragment.get_text(node.slice)
        alternatives = [
            (f":, {index}", "{} selects a row, but a column is needed"),
            (f"{index}:{index} + 1", DROPPED_AXIS_TEMPLATE),
            (f"{index}:", "{} selects one element, but a slice to the end is needed"),
        ]
        for name in context.variables.loop_index_names:
            alternatives.append((f"{index}, {name}", "{} is missing its column index"))
        for text, template in alternatives:
            edit = replace_node(fragment, node.slice, text)
            yield edit.with_finding(template, node)


@register_operator(ast.Subscript, mistake_id="wrong-index", cost=1.8)
def keep_one_index(node: ast.Subscript, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i, j]` -> `a[i]`"""
    if isinstance(node.slice, ast.Tuple) and not _is_subscript_of_shape(node, fragment):
        for index in node.slice.elts:
            edit = replace_node(fragment, node.slice, fragment.get_text(index))
            yield edit.with_finding("{} has too many indices", node)


@register_operator(ast.Subscript, mistake_id="wrong-order", cost=1)
def swap_subscripts(node: ast.Subscript, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i][j]` -> `a[j][i]`"""
    if isinstance(node.value, ast.Subscript):
        edit = swap_nodes(fragment, node.value.slice, node.slice)
        yield edit.with_finding("{} has its two indices in the wrong order", node)


@register_operator(ast.Attribute, mistake_id="wrong-index", cost=1.5)
def replace_shape_with_column_shape(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.ones(a.shape)` -> `np.ones((len(a), 1))`"""
    if node.attr == "shape" and get_callee_name(fragment.parents[node]):
        edit = replace_node(fragment, node, f"(len({fragment.get_text(node.value)}), 1)")
        template = "{} uses the whole shape of {}, but a single column is needed"
        yield edit.with_finding(template, fragment.parents[node], node.value)


# A missing or extra subscript


@register_operator(ast.Subscript, mistake_id="extra-part", cost=1.5)
def remove_subscript(
    node: ast.Subscript, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[i]` -> `a`"""
    is_concatenation = fragment.get_text(node.value).endswith(("r_", "c_"))  # np.r_[a, b]
    if isinstance(node.ctx, ast.Load) and not is_concatenation:
        edit = replace_with_child(fragment, node, node.value)
        template = "{} selects from {}, but the whole value is needed"
        yield edit.with_finding(template, node, node.value)


@register_operator(selector=select_operands, mistake_id="wrong-index", cost=COST_PER_EDIT)
def add_subscript(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a * b` -> `a[i] * b`, `a[1:] * b`, `a[0] * b`, `a[:, 0] * b`"""
    variables = context.variables
    if isinstance(node, ast.Name) and node.id not in variables.integer_names:
        costs = dict.fromkeys(variables.loop_index_names, LOOP_INDEX_COST) | CONSTANT_INDEX_COSTS
        for index, cost in costs.items():
            edit = wrap_node(fragment, node, f"{{}}[{index}]", cost=cost)
            template = MISSING_INDEX_TEMPLATES.get(index, MISSING_LOOP_INDEX_TEMPLATE)
            yield edit.with_finding(template, node, fragment.parents[node])


@register_operator(ast.Assign, ast.AugAssign, mistake_id="wrong-index", cost=1.8)
def add_subscript_to_target(
    node: ast.Assign | ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = b` -> `a[i] = b`, where `a` is also assigned elsewhere"""
    target = node.target if isinstance(node, ast.AugAssign) else node.targets[0]
    if isinstance(target, ast.Name) and context.variables.store_counts[target.id] > 1:
        for index in context.variables.loop_index_names:
            edit = wrap_node(fragment, target, f"{{}}[{index}]")
            yield edit.with_finding("{} assigns to all of {} instead of one element", node, target)


def get_axis_indices(node: ast.Subscript) -> list[ast.expr]:
    """Return the index or slice for each axis of `node`."""
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def _is_subscript_of_shape(node: ast.Subscript, fragment: SourceFragment) -> bool:
    return fragment.get_text(node.value).endswith(".shape")


def _has_single_index(node: ast.Subscript, fragment: SourceFragment) -> bool:
    """Return whether `node` has the form `a[i]`, other than `a.shape[i]`."""
    if isinstance(node.slice, ast.Tuple | ast.Slice):
        return False
    return not _is_subscript_of_shape(node, fragment)
