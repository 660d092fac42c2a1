"""Operators that replace a variable with another value, or rename it."""

import ast
from functools import lru_cache

from grader.repair.context import COLLECTION_TYPES, RepairContext, Variables
from grader.repair.edits import Edit, Edits, replace_expression, replace_node, wrap_node
from grader.repair.fragment import (
    LOOP_TYPES,
    SourceFragment,
    TextReplacement,
    find_names,
    get_callee_name,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_loads
from grader.repair.wording.facts import is_undefined
from grader.repair.wording.roles import describe_role
from grader.repair.wording.values import name_value_difference
from grader.repair.wording.variables import (
    describe_reused_name,
    describe_undefined_name,
    describe_variable_changes,
    describe_wrong_parameter,
)

MAX_REUSED_EXPRESSION_CHARACTERS = 49
# The base cost of replacing one variable with another, by how many of the two are integers.
COSTS_BY_INTEGER_COUNT = {0: 1.9, 1: 2.8, 2: 1.3}
MISDIRECTED_UPDATE_COST = 1.1  # For `b = a + 1` -> `a = a + 1`.
LOOP_VARIABLE_EXTRA_COST = 0.8  # Added for replacing the variable of a `for` statement.


@register_operator(ast.Name, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_variable(node: ast.Name, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a + 1` -> `b + 1`"""
    if not _is_replaceable(node, fragment, context):
        return
    names = _list_alternative_variables(node, fragment, context)
    findings = describe_variable_changes(node, names, fragment, context)
    for name, finding in zip(names, findings, strict=True):
        if _is_misdirected_update(node, name, fragment):
            cost = MISDIRECTED_UPDATE_COST
        else:
            cost = _compute_variable_cost(node, name, context)
            if isinstance(node.ctx, ast.Store) and isinstance(fragment.parents[node], ast.For):
                cost += LOOP_VARIABLE_EXTRA_COST
        edit = replace_node(fragment, node, name, cost=cost)
        yield edit.with_finding(*finding)


def _is_replaceable(node: ast.Name, fragment: SourceFragment, context: RepairContext) -> bool:
    """Return whether `node` is a variable, a global or an undefined name, used as a value."""
    if node.id in context.variables.names:
        return node.id in context.variables.value_names
    if fragment.is_callee(node):
        return False
    return node.id in context.global_names or context.is_named_in_error(node.id)


def _list_alternative_variables(
    node: ast.Name, fragment: SourceFragment, context: RepairContext
) -> list[str]:
    """Return the other variables that have a value at `node`, and a type that may fit there."""
    variables = context.variables
    names = [name for name in variables.value_names if name != node.id]
    parent = fragment.parents[node]
    is_operand = isinstance(parent, ast.BinOp | ast.List | ast.Compare | ast.AugAssign)
    expects_number = is_operand or get_callee_name(parent) in ("append", "range")
    is_list = node.id in variables.list_names or context.infer_type(node) in ("list", "tuple")
    if expects_number and not is_list:
        names = [name for name in names if name not in variables.list_names]
    is_in_comprehension = any(
        isinstance(ancestor, ast.ListComp | ast.GeneratorExp)
        for ancestor in fragment.iterate_ancestors(node)
    )
    if isinstance(node.ctx, ast.Store) or is_in_comprehension:
        return names
    return [
        name
        for name in names
        if name in variables.parameters or variables.first_stores[name].lineno <= node.lineno
    ]


def _is_misdirected_update(node: ast.Name, name: str, fragment: SourceFragment) -> bool:
    """Return whether `node` is assigned what looks like the next value of the variable `name`."""
    parent = fragment.parents[node]
    if not isinstance(node.ctx, ast.Store) or not isinstance(parent, ast.Assign):
        return False
    return fragment.get_text(parent.value).startswith(f"{name} ")


def _compute_variable_cost(node: ast.Name, name: str, context: RepairContext) -> float:
    """Return the cost of replacing `node` with the variable `name`."""
    variables = context.variables
    cost = COSTS_BY_INTEGER_COUNT[len({node.id, name} & variables.integer_names)]
    cost -= _compute_usage_discount(node, name, context)
    cost -= _compute_similarity_discount(node.id, name, variables)
    cost += _compute_type_cost(node.id, name, context)
    if isinstance(node.ctx, ast.Store):
        cost += 0.7 if variables.load_counts[node.id] else -0.6
    return cost


def _compute_type_cost(old_name: str, new_name: str, context: RepairContext) -> float:
    """Return a discount for two collections of one type, and a surcharge for different types."""
    old_type = context.variable_types.get(old_name)
    new_type = context.variable_types.get(new_name)
    if not old_type or not new_type or context.uses_arrays:
        return 0
    if old_type == new_type:
        return -0.45 if old_type in COLLECTION_TYPES else 0
    return 0 if context.error_name else 0.4


def _compute_usage_discount(node: ast.Name, name: str, context: RepairContext) -> float:
    """Return a discount for reading an unused variable, and one for replacing a non-local name."""
    discount = 0.0
    if not context.variables.load_counts[name] and not isinstance(node.ctx, ast.Store):
        discount += 0.9
    if context.is_named_in_error(node.id) or node.id not in context.variables.names:
        discount += 0.9
    return discount


def _compute_similarity_discount(old_name: str, new_name: str, variables: Variables) -> float:
    discount = 0.0
    if frozenset((old_name, new_name)) in variables.related_pairs:
        discount += 0.45
    if _has_similar_spelling(old_name, new_name):
        discount += 0.3
    return discount


def _has_similar_spelling(first: str, second: str) -> bool:
    has_same_prefix = first.lower()[:3] == second.lower()[:3]
    has_same_suffix = first[-3:] == second[-3:]
    return has_same_prefix or has_same_suffix or first[:-1] == second[:-1] != ""


@register_operator(ast.Name, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_variable_with_number(
    node: ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a / n` -> `a / 2`, where `n` is undefined, or is an index, a counter or a size"""
    if isinstance(node.ctx, ast.Store) or not _is_replaceable(node, fragment, context):
        return
    if context.is_named_in_error(node.id) or node.id in context.variables.integer_names:
        if is_undefined(node.id, context):
            finding = describe_undefined_name(node, context)
        else:
            finding = describe_role(node, "should be a constant, not a variable", fragment, context)
        for number in ("2", "1", "0"):
            edit = replace_node(fragment, node, number, cost=_get_number_cost(node, context))
            yield edit.with_finding(*finding)


def _get_number_cost(node: ast.Name, context: RepairContext) -> float:
    return 1 if context.is_named_in_error(node.id) else 2.3


@register_operator(ast.Name, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_parameter_with_expression(
    node: ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(start)` -> `f(path[-1])` in a loop, where `path[-1]` is assigned or returned elsewhere"""
    if node.id not in context.variables.parameters or not fragment.is_in_loop(node):
        return
    if not isinstance(fragment.parents[node], ast.Call | ast.BinOp):
        return
    finding = describe_wrong_parameter(node, fragment, context)
    for statement in fragment.find_nodes(ast.Return, ast.Assign):
        if not isinstance(statement.value, ast.Call | ast.Subscript | ast.BinOp):
            continue
        text = fragment.get_text(statement.value)
        contains_node = statement.value in fragment.iterate_ancestors(node)
        if len(text) <= MAX_REUSED_EXPRESSION_CHARACTERS and not contains_node:
            edit = replace_expression(fragment, node, text, cost=_get_reuse_cost(statement))
            yield edit.with_finding(*finding)


def _get_reuse_cost(statement: ast.stmt) -> float:
    return 1.9 if isinstance(statement, ast.Return) else 3


@register_operator(ast.BinOp, ast.Name, mistake_id="wrong-variable", cost=1.8)
def replace_with_iteration_counter(
    node: ast.BinOp | ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`step = i + j` -> `step = so_far`, where `so_far` counts the iterations of nested loops"""
    parent = fragment.parents[node]
    is_argument = isinstance(parent, ast.Call) and isinstance(parent.func, ast.Name)
    if not is_argument and not isinstance(parent, ast.Assign):
        return
    statements = [
        ancestor for ancestor in fragment.iterate_ancestors(node) if isinstance(ancestor, ast.stmt)
    ]
    loops = [statement for statement in statements if isinstance(statement, LOOP_TYPES)]
    if len(loops) > 1 and _is_computed_from_loop_variables(node, fragment):
        byte_range = fragment.get_byte_range(node)
        replacements = (
            _insert_before(fragment, loops[-1], "so_far = -1"),
            _insert_before(fragment, statements[0], "so_far += 1"),
            (*byte_range, "so_far"),
        )
        edit = Edit(byte_range, replacements)
        template = "{} does not count the total number of iterations of the nested loops"
        yield edit.with_finding(template, node)


def _is_computed_from_loop_variables(node: ast.expr, fragment: SourceFragment) -> bool:
    """Return whether `node` reads the variable of a `for` loop, and has no subscript."""
    if any(isinstance(descendant, ast.Subscript) for descendant in ast.walk(node)):
        return False
    loops = fragment.find_nodes(ast.For)
    return any(find_names(node) & find_names(loop.target, ast.Store) for loop in loops)


def _insert_before(fragment: SourceFragment, statement: ast.stmt, code: str) -> TextReplacement:
    offset = fragment.get_byte_range(statement)[0]
    indent = fragment.get_indent(statement)
    return offset, offset, f"{code}\n{indent}"


@register_operator(ast.For, ast.Assign, mistake_id="name-reused", cost=COST_PER_EDIT)
def rename_shadowing_variable(
    node: ast.For | ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`sum = sum(a)` -> `my_sum = sum(a)`, with its later uses"""
    variables = context.variables
    target = node.target if isinstance(node, ast.For) else node.targets[0]
    for name in sorted(find_names(target, ast.Store)):
        uses = [use for use in fragment.find_nodes(ast.Name) if use.id == name]
        is_called = any(map(fragment.is_callee, uses))
        if not (is_called or variables.store_counts[name] > 1 or name in variables.parameters):
            continue
        scope = _find_scope(node, fragment)
        replacements = tuple(
            (*fragment.get_byte_range(use), f"my_{name}")
            for use in uses
            if use in scope and use.lineno >= node.lineno and not fragment.is_callee(use)
        )
        cost = _get_rename_cost(node, is_called=is_called)
        edit = Edit(fragment.get_byte_range(target), replacements, cost=cost)
        yield edit.with_finding(*describe_reused_name(name, node, is_called=is_called))


def _find_scope(node: ast.For | ast.Assign, fragment: SourceFragment) -> set[ast.AST]:
    """Return the nodes of the loop, or of the assignment's parent, outside the assigned value."""
    if isinstance(node, ast.For):
        return set(ast.walk(node)) - set(ast.walk(node.iter))
    return set(ast.walk(fragment.parents[node])) - set(ast.walk(node.value))


def _get_rename_cost(node: ast.For | ast.Assign, *, is_called: bool) -> float:
    return 1.1 if is_called or isinstance(node, ast.For) else 2


@register_operator(selector=select_loads, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_with_other_expression(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(x)` -> `f(a[i])`, `f(len(a))`, `f(x[0])` or `f(len(x))`, in code without arrays"""
    parent = fragment.parents[node]
    if isinstance(parent, ast.Attribute) or fragment.is_callee(node) or isinstance(node, ast.Call):
        return
    type_name = context.infer_type(node)
    is_used_whole = not isinstance(parent, ast.Subscript) and get_callee_name(parent) != "len"
    if type_name in ("tuple", "list") and is_used_whole:
        predicate = f"is a whole {type_name}, but one of its elements is needed"
        finding = describe_role(node, predicate, fragment, context)
        for index in ("0", "1", "-1"):
            yield wrap_node(fragment, node, f"{{}}[{index}]", cost=2).with_finding(*finding)
    if type_name in ("tuple", "list") and get_callee_name(parent) == "len":
        edit = wrap_node(fragment, node, "{}[0]", cost=1.9)
        yield edit.with_finding(
            "{} counts the rows of {}, but the length of one row is needed", parent, node
        )
    if type_name in COLLECTION_TYPES and isinstance(parent, ast.Compare):
        predicate = "is a collection, but its length is needed"
        finding = describe_role(node, predicate, fragment, context)
        yield wrap_node(fragment, node, "len({})", cost=1.8).with_finding(*finding)
    if type_name == "str" or type_name not in COLLECTION_TYPES:
        yield from _replace_with_other_values(node, fragment, context)


def _replace_with_other_values(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """Replace `node` with each other subscript and length, and a subscript with each variable."""
    for text, other in _find_subscripts_and_lengths(fragment).items():
        if text != fragment.get_text(node):
            predicate = name_value_difference(node, other, fragment, context)
            finding = describe_role(node, predicate, fragment, context)
            yield replace_node(fragment, node, text, cost=2.6).with_finding(*finding)
    if isinstance(node, ast.Subscript):
        for name in context.variables.value_names:
            predicate = name_value_difference(node, name, fragment, context)
            finding = describe_role(node, predicate, fragment, context)
            yield replace_node(fragment, node, name, cost=2.3).with_finding(*finding)


@lru_cache(maxsize=1)
def _find_subscripts_and_lengths(fragment: SourceFragment) -> dict[str, ast.expr]:
    """Return each distinct subscript and call of `len`, by its text."""
    nodes = [*fragment.find_nodes(ast.Subscript), *fragment.find_calls("len")]
    return {fragment.get_text(node): node for node in nodes}
