"""Operators that change what a comparison compares, or add a term to a condition."""

import ast
from collections.abc import Iterator
from itertools import combinations

from grader.repair.context import SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    OPERATOR_SYMBOLS,
    Edit,
    Edits,
    prepend_text,
    replace_node,
    wrap_node,
)
from grader.repair.fragment import (
    CERTAIN_COST,
    SourceFragment,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_conditions
from grader.repair.wording.symbols import name_condition

MAX_NEW_TERMS = 30  # For each condition.
MAX_VARIED_COMPARISONS = 2  # New terms derive from this many comparisons of a condition.
MAX_COMPARED_FIELDS = 3
MAX_TIE_BREAK_FIELDS = 2
_MISSING_TERM_PREDICATES = {
    "and": "is not strict enough: it needs a further requirement",
    "or": "misses a case in which it should be true",
}


@register_operator(ast.BoolOp, mistake_id="wrong-test", cost=CERTAIN_COST)
def distribute_comparison(
    node: ast.BoolOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a == b or c` -> `a == b or a == c`, and `a or b == c` -> `a == c or b == c`"""
    template = "{} in {} is not compared with anything, so only its own truth value is tested"
    comparison = next((each for each in node.values if isinstance(each, ast.Compare)), None)
    if comparison is None:
        return
    symbol = OPERATOR_SYMBOLS[type(comparison.ops[0])]
    for value in node.values:
        if not isinstance(value, ast.Name | ast.Constant | ast.Subscript):
            continue
        cost = 2.5 if context.infer_type(value) == "bool" else None
        if node.values.index(value) > node.values.index(comparison):
            left = fragment.get_text(comparison.left)
            edit = prepend_text(fragment, value, f"{left} {symbol} ", cost=cost)
        else:
            right = fragment.get_text(comparison.comparators[0])
            # Before the comparison, it may be a correct guard, as in `stack and stack[-1] == x`.
            edit = wrap_node(fragment, value, f"{{}} {symbol} {right}", cost=cost or 1.2)
        yield edit.with_finding(template, value, node)


@register_operator(ast.Compare, mistake_id="wrong-test", cost=COST_PER_EDIT)
def transform_both_sides(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a > b` -> `a[1] > b[1]`, `len(a) > len(b)`, `a.lower() > b.lower()`, `d[a] > d[b]`"""
    if context.uses_arrays or len(node.ops) > 1 or isinstance(node.ops[0], ast.In | ast.NotIn):
        return
    left = node.left
    right = node.comparators[0]
    if isinstance(left, ast.Constant) or isinstance(right, ast.Constant):
        return
    type_name = context.infer_type(left) or context.infer_type(right)
    for template, predicate, cost in _list_transformations(type_name, context):
        replacements = (
            *wrap_node(fragment, left, template).replacements,
            *wrap_node(fragment, right, template).replacements,
        )
        edit = Edit(fragment.get_byte_range(node), replacements, template, cost)
        yield edit.with_finding(f"{{}} {predicate}", node)


def _list_transformations(
    type_name: str, context: RepairContext
) -> Iterator[tuple[str, str, float]]:
    """Yield a template for operands of `type_name`, what is wrong without it, and its cost."""
    if type_name in ("tuple", "list", ""):
        for index in range(MAX_COMPARED_FIELDS):
            cost = 1.3 if type_name else 1.8
            yield f"{{}}[{index}]", "compares whole items, but only one field of each matters", cost
    if type_name in (*SEQUENCE_TYPES, ""):
        yield "len({})", "compares the values, but it should compare their lengths", 1.7
    if type_name == "str":
        yield "{}.lower()", "distinguishes uppercase from lowercase", 1.8
    if type_name in ("int", "float"):
        yield "abs({})", "compares signed values, but it should compare absolute values", 2.2
        for name in context.list_names_of_type(*SEQUENCE_TYPES):
            yield f"{name}[{{}}]", "compares indices, but it should compare the elements", 1.8
    for name in context.list_names_of_type("dict"):
        yield f"{name}[{{}}]", "compares keys, but it should compare their values", 1.5


@register_operator(selector=select_conditions, mistake_id="wrong-test", cost=COST_PER_EDIT)
def add_condition_term(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a == b` -> `a == b or a == c`, `a == b and a != c`, `a == b and a not in seen`"""
    if context.uses_arrays:
        return
    subject = name_condition(node, fragment)
    terms = dict(_list_state_terms(node, fragment, context))
    terms |= _list_terms(node, fragment, context)
    for term in sorted(terms, key=terms.__getitem__)[:MAX_NEW_TERMS]:
        for keyword, predicate in _MISSING_TERM_PREDICATES.items():
            edit = wrap_node(fragment, node, f"{{}} {keyword} {term}", cost=terms[term])
            yield edit.with_finding(f"{subject} {predicate}", node)


def _list_state_terms(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Iterator[tuple[str, float]]:
    """Yield the terms about the progress of a loop around `node`, and about divisibility."""
    variables = context.variables
    if fragment.is_in_loop(node):
        for name in context.list_names_of_type(*SEQUENCE_TYPES):
            if name in variables.first_stores and isinstance(
                fragment.parents[variables.first_stores[name]], ast.Assign
            ):
                yield f"len({name}) > 0", 2.1
                yield f"len({name}) == 0", 2.4
        for name in variables.loop_index_names:
            yield f"{name} > 0", 2.2
        for first, second in combinations(variables.loop_index_names, 2):
            yield f"{first} != {second}", 1.8
    for remainder in ast.walk(node):
        if isinstance(remainder, ast.BinOp) and isinstance(remainder.op, ast.Mod):
            for number in context.stub_numbers:
                for symbol in ("==", "!="):
                    yield f"{fragment.format_operand(remainder.left)} % {number:g} {symbol} 0", 2.2


def _list_terms(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Iterator[tuple[str, float]]:
    """Yield each comparison that the condition `node` may lack, with its cost."""
    comparisons = [each for each in ast.walk(node) if isinstance(each, ast.Compare)]
    for comparison in comparisons[:MAX_VARIED_COMPARISONS]:
        left = fragment.get_text(comparison.left)
        right = fragment.get_text(comparison.comparators[0])
        symbol = OPERATOR_SYMBOLS[type(comparison.ops[0])]
        for other_left, other_right in _list_other_fields(comparison, fragment):
            yield f"{other_left} == {other_right}", 2.1
        type_name = context.infer_type(comparison.left) or "int"
        for name in context.list_names_of_type(type_name):
            if name not in (left, right) and name not in context.variables.integer_names:
                for new_symbol in dict.fromkeys([symbol, "!=", "<"]):
                    yield f"{left} {new_symbol} {name}", 2.3
        for name in context.list_names_of_type("list", "set"):
            if name in context.variables.store_counts:
                yield f"{left} not in {name}", 2.2
    for other in fragment.find_nodes(ast.Compare):
        if other not in comparisons:
            yield fragment.get_text(other), 2.6


@register_operator(selector=select_conditions, mistake_id="missing-tie-break", cost=2.2)
def add_tie_break(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a[1] > b[1]` -> `a[1] > b[1] or a[1] == b[1] and a[0] < b[0]`"""
    match node:
        case ast.Compare(left, [ast.Lt() | ast.Gt()], [right]) if not context.uses_arrays:
            pairs = list(_list_other_fields(node, fragment))
            parent = fragment.parents[node]
            for assignment in parent.body if isinstance(parent, ast.If | ast.While) else []:
                match assignment:  # The branch records the new best, as in `best_name = name`.
                    case ast.Assign([ast.Name(best)], ast.Name(current)):
                        pairs.append((current, best))
            equality = f"{fragment.get_text(left)} == {fragment.get_text(right)}"
            for first, second in pairs:
                for symbol in "<>":
                    edit = wrap_node(
                        fragment, node, f"{{}} or {equality} and {first} {symbol} {second}"
                    )
                    yield edit.with_finding("{} does not break ties between equal values", node)


def _list_other_fields(node: ast.Compare, fragment: SourceFragment) -> Iterator[tuple[str, str]]:
    """Yield `a[0]` and `b[0]` for a `node` like `a[1] < b[1]`, or `a` and `b` for `d[a] < d[b]`."""
    match node.left, node.comparators[0]:
        case ast.Subscript(left, ast.Constant(first)), ast.Subscript(right, ast.Constant(second)):
            for index in range(MAX_TIE_BREAK_FIELDS):
                if (index, index) != (first, second):
                    yield (
                        f"{fragment.get_text(left)}[{index}]",
                        f"{fragment.get_text(right)}[{index}]",
                    )
        case ast.Subscript(slice=ast.Name(left_key)), ast.Subscript(slice=ast.Name(right_key)):
            yield left_key, right_key


@register_operator(ast.Compare, mistake_id="wrong-test", cost=1.5)
def compare_with_tolerance(
    node: ast.Compare, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a == b` -> `abs(a - b) < tolerance`, where that float parameter is never read"""
    variables = context.variables
    difference = (
        f"{fragment.format_operand(node.left)} - {fragment.format_operand(node.comparators[0])}"
    )
    for name in context.list_names_of_type("float"):
        if name in variables.parameters and not variables.load_counts[name]:
            for symbol in ("<", ">="):
                edit = replace_node(fragment, node, f"abs({difference}) {symbol} {name}")
                yield edit.with_finding(
                    "{} compares two values directly, instead of their difference with {}",
                    node,
                    name,
                )


@register_operator(ast.BoolOp, mistake_id="missing-tie-break", cost=1.7)
def restrict_to_ties(node: ast.BoolOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a > b or c < d` -> `a > b or a == b and c < d`"""
    match node:
        case ast.BoolOp(
            ast.Or(),
            [ast.Compare(left, [ast.Lt() | ast.Gt()], [right]) as first, ast.Compare() as second],
        ):
            equality = f"{fragment.get_text(left)} == {fragment.get_text(right)}"
            edit = prepend_text(fragment, second, f"{equality} and ")
            yield edit.with_finding(
                "{} should decide only if both sides of {} are equal", second, first
            )
