"""Operators that handle a boundary case: an empty input, a zero, or an index past the end."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.repair.context import COLLECTION_TYPES, SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    Edits,
    insert_line,
    prepend_text,
    replace_node,
    swap_nodes,
    wrap_node,
)
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_conditions, select_function_starts
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import get_type_noun
from grader.repair.wording.symbols import name_condition

SECOND_GUARD_EXTRA_COST = 0.7  # It is likelier that the existing guard is wrong.
MAX_BOUND_CHECKS = 4  # For each condition.
MAX_SWAPPED_CONDITIONS = 4  # For each `and` or `or`.
_EQUALITY_SYMBOLS: dict[type, str] = {ast.Eq: "==", ast.Is: "==", ast.NotEq: "!=", ast.IsNot: "!="}


@register_operator(selector=select_function_starts, mistake_id="missing-guard", cost=COST_PER_EDIT)
def add_guard(point: InsertionPoint, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return a[0]` -> `if len(a) == 0: return None` first, if the failed call has such an `a`"""
    statements = fragment.find_nodes(ast.stmt)
    raising_statement = next(filter(context.is_on_error_line, reversed(statements)), None)
    for name, condition, description, cost in _list_boundary_cases(context):
        if name not in find_names(point.parent):
            continue
        if any(_is_guard_on(statement, name) for statement in statements):
            cost += SECOND_GUARD_EXTRA_COST
        for value, value_cost in _list_guard_values(name, context):
            code = f"if {condition}:\n{_get_indent_unit(point)}return {value}"
            related_node = raising_statement or point.next_statement
            edit = insert_line(
                fragment, point, code, related_node=related_node, cost=cost + value_cost
            )
            yield edit.with_finding(f"the case where {{}} {description} is not handled", name)


def _is_guard_on(statement: ast.stmt, name: str) -> bool:
    """Return whether `statement` is like `if len(name) == 0: return`, with no other variable."""
    match statement:
        case ast.If(test, [*_, ast.Return()]):
            return find_names(test) - {"len"} == {name}
    return False


def _list_boundary_cases(context: RepairContext) -> Iterator[tuple[str, str, str, float]]:
    """Yield a parameter, a condition that it meets in the failed call, its wording, and a cost."""
    for name, size in context.argument_sizes.items():
        if context.variable_types.get(name) not in ("int", "float"):
            if size == 0:
                yield name, f"len({name}) == 0", "is empty", 1.25 if context.error_name else 1.45
            if size in (0, 1):
                yield name, f"len({name}) < 2", "has fewer than two elements", 2.1
            if size in (0, 1, 2):
                yield name, f"len({name}) < 3", "has fewer than three elements", 2.2
        elif size == 0:
            yield name, f"{name} == 0", "is zero", 1.8
        elif size < 0:
            yield name, f"{name} <= 0", "is negative", 2
        elif size == 1:
            yield name, f"{name} < 2", "is less than two", 2.1


def _list_guard_values(name: str, context: RepairContext) -> Iterator[tuple[str, float]]:
    """Yield each value that a guard on the parameter `name` may return, with its extra cost."""
    for constant in context.expected_constants:
        yield constant, 0
    if not context.expected_constants:
        for parameter in context.variables.parameters:
            yield parameter, 0.2
        yield f"{name}[0]", 0.4


def _get_indent_unit(point: InsertionPoint) -> str:
    return "\t" if point.indent.endswith("\t") else "    "


@register_operator(selector=select_conditions, mistake_id="missing-guard", cost=COST_PER_EDIT)
def add_emptiness_term(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if b < a[0]:` -> `if len(a) == 0 or b < a[0]:`, if `a` is empty in the failed call"""
    for name, size in context.argument_sizes.items():
        if size == 0 and context.variable_types.get(name) in COLLECTION_TYPES:
            cost = 1.8 if context.is_on_error_line(node) else 1.7
            for template in (f"len({name}) == 0 or {{}}", f"len({name}) > 0 and {{}}"):
                edit = wrap_node(fragment, node, template, cost=cost)
                subject = name_condition(node, fragment)
                yield edit.with_finding(
                    f"{subject} does not handle the case where {{}} is empty", node, name
                )


@register_operator(selector=select_conditions, mistake_id="missing-guard", cost=COST_PER_EDIT)
def add_bound_check(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`while a[i] < b:` -> `while i < len(a) and a[i] < b:`"""
    subscripts = [
        each
        for each in ast.walk(node)
        if isinstance(each, ast.Subscript) and not isinstance(each.slice, ast.Slice | ast.Constant)
    ]
    for subscript in subscripts[:MAX_BOUND_CHECKS]:
        for checks, cost, finding in _list_bound_checks(subscript, node, fragment, context):
            for check in checks:
                yield prepend_text(fragment, node, check, cost=cost).with_finding(*finding)


def _list_bound_checks(
    subscript: ast.Subscript, condition: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Iterator[tuple[tuple[str, str], float, FindingArguments]]:
    """Yield the `and` and `or` forms of each check of `subscript`, their cost and their finding."""
    base = fragment.get_text(subscript.value)
    index = fragment.get_text(subscript.slice)
    error_name = context.error_name if context.is_on_error_line(condition) else ""
    if error_name == "IndexError":
        checks = f"{index} < len({base}) and ", f"{index} >= len({base}) or "
        template = "{} is read without checking that the index is within {}"
        yield checks, 2, (template, subscript, subscript.value)
    if error_name == "KeyError":
        checks = f"{index} in {base} and ", f"{index} not in {base} or "
        yield checks, 1.7, ("{} is read without checking that the key exists", subscript)
    match subscript.slice:
        case ast.BinOp(ast.Name(counter), ast.Sub(), ast.Constant(1)) if not context.uses_arrays:
            template = "{} is the last element when {} is 0"
            if context.infer_type(subscript.value) == "dict":
                template = "{} is read even when {} is 0"
            yield (
                (f"{counter} > 0 and ", f"{counter} == 0 or "),
                1.7,
                (template, subscript, counter),
            )


@register_operator(selector=select_conditions, mistake_id="missing-guard", cost=1.7)
def add_none_check(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a > best:` -> `if best is None or a > best:`, where `best` starts as None"""
    for assignment in fragment.find_nodes(ast.Assign):
        match assignment:
            case ast.Assign([ast.Name(name)], ast.Constant(None)) if name in find_names(node):
                edit = wrap_node(fragment, node, f"{name} is None or {{}}")
                subject = name_condition(node, fragment)
                yield edit.with_finding(
                    f"{subject} does not handle the case where {{}} is still None", node, name
                )


@register_operator(ast.BoolOp, mistake_id="wrong-order", cost=1.3)
def swap_conditions(node: ast.BoolOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[i] < b and i < n` -> `i < n and a[i] < b`, if that line raised"""
    if context.is_on_error_line(node):
        for first, second in combinations(node.values[:MAX_SWAPPED_CONDITIONS], 2):
            is_nested = isinstance(first, ast.BoolOp) or isinstance(second, ast.BoolOp)
            edit = swap_nodes(fragment, first, second, as_operands=is_nested)
            yield edit.with_finding(
                "{} is evaluated before {}, which should guard it", first, second
            )


@register_operator(ast.Compare, mistake_id="wrong-test", cost=0.9)
def replace_emptiness_test(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a == []` or `a is None` -> `len(a) == 0`, where `a` is a collection"""
    match node.comparators:
        case [ast.List([]) | ast.Tuple([]) | ast.Constant(None | 0 | "") as empty]:
            type_name = context.infer_type(node.left)
            symbol = _EQUALITY_SYMBOLS.get(type(node.ops[0]))
            is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
            is_correct = is_equality and type_name == context.infer_type(empty)
            if symbol and type_name in COLLECTION_TYPES and not is_correct:
                text = f"len({fragment.get_text(node.left)}) {symbol} 0"
                template = f"{{}} does not detect an empty {get_type_noun(type_name)}"
                yield replace_node(fragment, node, text).with_finding(template, node)


@register_operator(ast.Call, mistake_id="missing-guard", cost=1.7)
def limit_range_to_length(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`range(b)` -> `range(min(b, len(a)))`, if `b` exceeds `len(a)` in the failed call"""
    match node:
        case ast.Call(ast.Name("range"), [*_, ast.Name(name) as end]) if (
            name in context.argument_sizes
        ):
            for other, size in context.argument_sizes.items():
                is_sequence = context.variable_types.get(other) in SEQUENCE_TYPES
                if is_sequence and size < context.argument_sizes[name]:
                    edit = wrap_node(fragment, end, f"min({{}}, len({other}))")
                    yield edit.with_finding(
                        "the case where {} exceeds the length of {} is not handled", end, other
                    )
