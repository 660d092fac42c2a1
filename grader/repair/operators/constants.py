"""Operators that replace a constant, or a call with a number. Indices are in `indexing`."""

import ast
from collections.abc import Sequence
from itertools import islice

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import (
    Edits,
    replace_node,
)
from grader.repair.fragment import (
    CERTAIN_COST,
    SourceFragment,
    find_names,
    get_callee_name,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.facts import (
    get_enclosing_code,
    get_enclosing_loop,
    is_unused_parameter,
)
from grader.repair.wording.numbers import describe_number_change
from grader.repair.wording.roles import describe_role
from grader.repair.wording.variables import UNUSED_PARAMETER_TEMPLATE

COMMON_NUMBER_COSTS: dict[float, float] = {0: 1.7, 1: 1.5, 2: 1.4}
STUB_NUMBER_COST = 1.35
OFF_BY_ONE_COST = 1
COPIED_NUMBER_COST = 1.4
NEGATIVE_START_COST = 1.7  # For `0` -> `-1`, which mostly makes up for a misplaced increment.
EQUALITY_EXTRA_COST = 0.3  # In `a == 1`, the operator is likelier to be wrong than the number.
MAX_OFF_BY_ONE_VALUE = 1e6  # Exclusive.
MAX_EXACT_INTEGER = 1e15  # Exclusive. A smaller whole number is written as an integer.
# Numbers that are passed by any other keyword are left alone.
MUTABLE_KEYWORDS = ("axis", "ddof")
_INITIAL_EXTREMA = ('float("-inf")', 'float("inf")')
_KEYWORD_BY_MISSPELLING = {"true": "True", "false": "False", "none": "None", "null": "None"}
MAX_INITIAL_SEQUENCES = 2  # The first element of this many is tried as an initial extremum.


@register_operator(ast.Constant, mistake_id="wrong-number", cost=COST_PER_EDIT)
def replace_number(node: ast.Constant, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`3` -> `2`, `30`, `-3` and others, or a number from the stub"""
    value = get_mutable_number(node, fragment)
    if value is None or is_in_index(node, fragment) or _is_default_value(node, fragment):
        return
    costs = _compute_number_costs(value, context.stub_numbers) | compute_off_by_one_costs(value)
    costs = _compute_copied_number_costs(value, fragment) | costs
    parent = fragment.parents[node]
    if isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.Eq):
        costs = {number: cost + EQUALITY_EXTRA_COST for number, cost in costs.items()}
    if value == 0:
        costs[-1] = NEGATIVE_START_COST
    for number, cost in costs.items():
        if number != value:
            edit = replace_node(fragment, node, format_number_literal(number), cost=cost)
            finding = describe_number_change(node, (value, number), fragment, context)
            yield edit.with_finding(*finding)


@register_operator(ast.Constant, mistake_id="wrong-number", cost=0.7)
def replace_default_number(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def f(limit=5):` -> `def f(limit=100):`, with a number from the stub"""
    value = get_mutable_number(node, fragment)
    if value is None or not _is_default_value(node, fragment):
        return
    for number in _compute_number_costs(value, context.stub_numbers):
        if number != value and number in context.stub_numbers:
            edit = replace_node(fragment, node, format_number_literal(number))
            template = "the default value {} differs from the one in the exercise"
            yield edit.with_finding(template, node)


def _compute_copied_number_costs(value: float, fragment: SourceFragment) -> dict[float, float]:
    """Return the cost of each other number of the fragment, if both are too large to be counts."""
    numbers = [get_mutable_number(node, fragment) for node in fragment.find_nodes(ast.Constant)]
    return {number: COPIED_NUMBER_COST for number in numbers if number and min(number, value) > 2}


def _compute_number_costs(value: float, stub_numbers: Sequence[float]) -> dict[float, float]:
    """Return the cost of each number that may have been meant for `value`."""
    costs = {value * 10: 2, value / 10: 2.2, value * 2: 1.7, value / 2: 1.8, -value: 1.9}
    costs |= COMMON_NUMBER_COSTS
    if value == 2:
        costs[0.5] = 1.3
    return costs | dict.fromkeys(stub_numbers, STUB_NUMBER_COST)


@register_operator(ast.Constant, mistake_id="wrong-number", cost=1.8)
def convert_float_to_integer(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`2.0` -> `2`"""
    value = get_mutable_number(node, fragment)
    if isinstance(value, float) and value < MAX_EXACT_INTEGER and value.is_integer():
        edit = replace_node(fragment, node, str(int(value)))
        finding = describe_role(node, "is a float, but an integer is needed", fragment, context)
        yield edit.with_finding(*finding)


@register_operator(ast.Constant, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_number_with_variable(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a / 3` -> `a / count`"""
    if get_mutable_number(node, fragment) is None or _is_default_value(node, fragment):
        return
    variables = context.variables
    predicate = "is a constant, but it should depend on a variable"
    finding = describe_role(node, predicate, fragment, context)
    for name in variables.value_names:
        if name not in variables.list_names:
            edit = replace_node(fragment, node, name, cost=_get_variable_cost(name, variables))
            if is_unused_parameter(name, fragment, context):
                code = get_enclosing_code(node, fragment)
                yield edit.with_finding(UNUSED_PARAMETER_TEMPLATE, name, code)
            else:
                yield edit.with_finding(*finding)


def _get_variable_cost(name: str, variables: Variables) -> float:
    if not variables.load_counts[name]:
        return 1
    return 2.1 if name in variables.integer_names else 2.9


@register_operator(ast.Constant, mistake_id="wrong-number", cost=2.1)
def replace_initial_value(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`best = 0` -> `best = f(a)`, `best = len(a)`, `best = float("inf")`"""
    if isinstance(node.value, int | float) and isinstance(fragment.parents[node], ast.Assign):
        for function_name in (*context.global_names, "len"):
            for parameter in context.variables.parameters[:2]:
                edit = replace_node(fragment, node, f"{function_name}({parameter})")
                finding = describe_role(
                    node, "should be computed from the input", fragment, context
                )
                yield edit.with_finding(*finding)
        edit = replace_node(fragment, node, 'float("inf")')
        yield edit.with_finding(*describe_role(node, "is too small", fragment, context))


@register_operator(ast.Call, mistake_id="wrong-number", cost=2.2)
def replace_extremum_with_number(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`low = min(a)` -> `low = -6`, with a number from the stub"""
    is_whole_value = isinstance(fragment.parents[node], ast.Call | ast.Tuple | ast.Assign)
    if is_whole_value and get_callee_name(node) in ("min", "max"):
        template = "{} depends on the data, but a fixed number is needed"
        for number in context.stub_numbers:
            edit = replace_node(fragment, node, f"{number:g}")
            yield edit.with_finding(template, node)
            edit = replace_node(fragment, node, f"-{number:g}")
            yield edit.with_finding(template, node)


def get_mutable_number(node: ast.Constant, fragment: SourceFragment) -> float | None:
    """Return the value of `node`, or None if it is not a number that operators may change."""
    if isinstance(node.value, bool) or not isinstance(node.value, int | float):
        return None
    parent = fragment.parents[node]
    if isinstance(parent, ast.keyword) and parent.arg not in MUTABLE_KEYWORDS:
        return None
    return node.value


def is_in_index(node: ast.Constant, fragment: SourceFragment) -> bool:
    """Return whether a subscript or a `range` call is at most three levels above `node`."""
    return any(
        isinstance(ancestor, ast.Subscript) or get_callee_name(ancestor) == "range"
        for ancestor in islice(fragment.iterate_ancestors(node), 3)
    )


def compute_off_by_one_costs(value: float) -> dict[float, float]:
    """Return the costs of `value - 1` and `value + 1`, if `value` is a small whole number."""
    if value < MAX_OFF_BY_ONE_VALUE and value.is_integer():
        return {value - 1: OFF_BY_ONE_COST, value + 1: OFF_BY_ONE_COST}
    return {}


def format_number_literal(number: float) -> str:
    """Return `number` as source code: an int literal if it is a small enough integer."""
    if abs(number) < MAX_EXACT_INTEGER and number.is_integer():
        return str(int(number))
    return f"{number:.12g}"


def _is_default_value(node: ast.Constant, fragment: SourceFragment) -> bool:
    return isinstance(fragment.parents[node], ast.arguments)


@register_operator(ast.Assign, mistake_id="wrong-number", cost=1.2)
def replace_initial_extremum(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`best = 0` -> `best = float("-inf")` or `best = a[0]`, where a comparison updates `best`"""
    match node:
        case ast.Assign([ast.Name(name)], ast.Constant(int() | float() | None) | ast.UnaryOp()):
            if not _is_extremum(name, fragment):
                return
            predicate = "can win the comparison with every element, so it may never be replaced"
            if fragment.get_text(node.value) == "None":
                predicate = "is not a value that the elements can be compared with"
            finding = describe_role(node.value, predicate, fragment, context)
            sequences = context.list_names_of_type("list", "tuple")[:MAX_INITIAL_SEQUENCES]
            for value in [*(f"{sequence}[0]" for sequence in sequences), *_INITIAL_EXTREMA]:
                yield replace_node(fragment, node.value, value).with_finding(*finding)


def _is_extremum(name: str, fragment: SourceFragment) -> bool:
    """Return whether `name` is passed to `max` or `min`, or replaced by an `if` that tests it."""
    for branch in fragment.find_nodes(ast.If):
        if name in find_names(branch.test) and name in find_names(branch, ast.Store):
            updates = [each for each in ast.walk(branch) if isinstance(each, ast.AugAssign)]
            if not any(name in find_names(update, ast.Store) for update in updates):
                return True
    return any(name in find_names(call) for call in fragment.find_calls("max", "min"))


@register_operator(ast.Name, mistake_id="undefined-name", cost=CERTAIN_COST)
def capitalize_keyword(node: ast.Name, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`false` -> `False`"""
    keyword = _KEYWORD_BY_MISSPELLING.get(node.id.lower())
    if keyword and node.id not in (*context.variables.names, *context.global_names):
        template = "{} is not defined, because Python has another name for this constant"
        if keyword.lower() == node.id.lower():
            template = "{} is not defined, because its letter case is wrong"
        yield replace_node(fragment, node, keyword).with_finding(template, node)


@register_operator(ast.AugAssign, mistake_id="wrong-number", cost=2)
def replace_increment_with_element(
    node: ast.AugAssign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`total += 1` -> `total += a[i]`, in a loop over `i` in code without arrays"""
    loop = get_enclosing_loop(node, fragment)
    if (
        context.uses_arrays
        or not isinstance(node.value, ast.Constant)
        or not isinstance(loop, ast.For)
    ):
        return
    for index in sorted(find_names(loop.target, ast.Store)):
        for name in context.list_names_of_type("list", "tuple", "dict"):
            edit = replace_node(fragment, node.value, f"{name}[{index}]")
            yield edit.with_finding(
                "{} changes {} by a constant, but the amount should come from the data",
                node,
                node.target,
            )
