"""Operators that scale a result or a divisor by 2, by -1 or by a length."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import (
    Edits,
    replace_node,
    wrap_node,
)
from grader.repair.fragment import (
    SourceFragment,
    find_names,
    get_callee_name,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import (
    select_results,
)
from grader.repair.wording.roles import describe_role

# The costs of the operators on terms, to which `Term.extra_cost` is added.
CONSTANT_FACTOR_COSTS = {"2 * {}": 1.45, "{} / 2": 1.8}
NEGATION_COST = 1.9
# Added to the cost of the length itself.
LENGTH_FACTOR_COSTS = {"{} / ": 0, "{} * ": 0.8, "2 * {} / ": 0.7}

_CONSTANT_FACTOR_PREDICATES = {
    "2 * {}": "is missing a constant factor",
    "{} / 2": "is missing a constant divisor",
}
# The templates of the findings, by code template.
_LENGTH_FACTOR_TEMPLATES = {
    "{} / ": "{} is not divided by the number of elements",
    "{} * ": "{} is not multiplied by the number of elements",
    "2 * {} / ": "{} is missing a constant factor and a division by the number of elements",
}
_SUM_TEMPLATES = _LENGTH_FACTOR_TEMPLATES | {
    "{} / ": "{} is not divided by the number of elements, so it is a sum and not a mean",
}
_SIZE_OR_ALLOCATION = re.compile(r"len\(|[\w.]+\.shape|np\.(zeros|ones|empty)")


class Term(NamedTuple):
    """An expression that may lack a factor."""

    node: ast.expr
    extra_cost: float


@lru_cache(maxsize=1)
def select_terms(fragment: SourceFragment, context: RepairContext) -> list[Term]:
    """Return each result, and the right operand of a result that is a sum or a difference."""
    terms = []
    for result in select_results(fragment, context):
        text = fragment.get_text(result)
        if _SIZE_OR_ALLOCATION.match(text):
            continue
        extra_cost = _get_extra_cost(text)
        terms.append(Term(result, extra_cost))
        if isinstance(result, ast.BinOp) and isinstance(result.op, ast.Add | ast.Sub):
            terms.append(Term(result.right, extra_cost))
    return terms


def _get_extra_cost(result_text: str) -> float:
    """Return the least for a result that has a factor already, and more for a sum or a product."""
    if re.search(r"\b2\b|/|mean", result_text):
        return 0
    return 0.15 if re.search(r"sum|@|dot|\*", result_text) else 0.3


@register_operator(selector=select_terms, mistake_id="missing-factor", cost=COST_PER_EDIT)
def scale_by_two(term: Term, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a` -> `2 * a`, `a / 2`"""
    for template, cost in CONSTANT_FACTOR_COSTS.items():
        edit = wrap_node(fragment, term.node, template, cost=cost + term.extra_cost)
        predicate = _CONSTANT_FACTOR_PREDICATES[template]
        yield edit.with_finding(*describe_role(term.node, predicate, fragment, context))


@register_operator(selector=select_terms, mistake_id="wrong-sign", cost=COST_PER_EDIT)
def negate_term(term: Term, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a` -> `-a`"""
    edit = wrap_node(fragment, term.node, "-{}", cost=NEGATION_COST + term.extra_cost)
    yield edit.with_finding(*describe_role(term.node, "has the wrong sign", fragment, context))


@register_operator(selector=select_terms, mistake_id="missing-factor", cost=COST_PER_EDIT)
def scale_by_length(term: Term, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a` -> `a / len(b)`, `a * len(b)`, `2 * a / len(b)`"""
    is_sum = get_callee_name(term.node) == "sum"
    finding_templates = _SUM_TEMPLATES if is_sum else _LENGTH_FACTOR_TEMPLATES
    for length, length_cost in _compute_length_costs(term.node, context.variables):
        for template, factor_cost in LENGTH_FACTOR_COSTS.items():
            cost = length_cost + term.extra_cost + factor_cost
            edit = wrap_node(fragment, term.node, template + length, cost=cost)
            yield edit.with_finding(finding_templates[template], term.node)


def _compute_length_costs(node: ast.expr, variables: Variables) -> list[tuple[str, float]]:
    """Return each length with its cost as a factor of `node`.

    The likely ones are the size variables, and the lengths of the first parameter and of the
    variables in `node`.
    """
    related_names = {*variables.parameters[:1], *find_names(node)}
    costs = []
    for rank, length in enumerate(_list_lengths(variables)):
        if length in variables.size_names or _get_len_argument(length) in related_names:
            costs.append((length, 1.5 if rank < 3 else 1.75))
        else:
            costs.append((length, 2.7))
    return costs


@register_operator(ast.BinOp, mistake_id="missing-factor", cost=1.4)
def double_divisor(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a / b` -> `a / (2 * b)`"""
    if isinstance(node.op, ast.Div | ast.FloorDiv):
        edit = wrap_node(fragment, node.right, "2 * {}")
        template = "the divisor {} in {} is missing a constant factor"
        yield edit.with_finding(template, node.right, node)


@register_operator(ast.BinOp, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_divisor_with_length(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a / b` -> `a / len(a)`"""
    if isinstance(node.op, ast.Div | ast.FloorDiv):
        for length in _list_lengths(context.variables):
            cost = _get_divisor_cost(length, context.variables)
            edit = replace_node(fragment, node.right, length, cost=cost)
            template = "the divisor {} in {} is not the correct number of elements"
            yield edit.with_finding(template, node.right, node)


def _get_divisor_cost(length: str, variables: Variables) -> float:
    return 1.5 if _get_len_argument(length) in variables.parameters[:1] else 2.2


def _list_lengths(variables: Variables) -> list[str]:
    """Return the size variables, and then `len(name)` for each variable."""
    return sorted(variables.size_names) + [f"len({name})" for name in variables.value_names]


def _get_len_argument(length: str) -> str:
    return length[len("len(") : -len(")")]
