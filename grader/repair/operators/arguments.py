"""Operators that add or remove an argument of a call."""

import ast
from copy import replace
from itertools import pairwise

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import Edit, Edits, append_argument, replace_node
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.operators.arrays import ARRAY_CONSTRUCTORS
from grader.repair.operators.calls import is_global_call_on_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.calls import describe_optional_argument
from grader.repair.wording.variables import describe_missing_variable

AXIS_FUNCTIONS = "sum mean average std var max min insert append concatenate stack".split()
OPTIONAL_ARGUMENT_METHODS = ("split", "strip", "pop")
SINGLE_ARGUMENT_BUILTINS = ("len", "abs", "float", "sum")


@register_operator(ast.Call, mistake_id="extra-part", cost=1.8)
def remove_positional_argument(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a, b)` -> `f(a)`"""
    has_one_argument = len(node.args) == 1 and not node.keywords
    if has_one_argument and get_callee_name(node) in OPTIONAL_ARGUMENT_METHODS:
        edit = replace(_remove_argument(fragment, node.args[0], previous=None), cost=1.2)
        yield edit.with_finding(*describe_optional_argument(node))
    for previous, argument in pairwise(node.args):
        edit = _remove_argument(fragment, argument, previous)
        yield edit.with_finding("{} has an extra argument, {}", node, argument)


@register_operator(ast.Call, mistake_id="extra-part", cost=1.2)
def remove_keyword_argument(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a, axis=0)` -> `f(a)`"""
    arguments: list[ast.AST] = [*node.args, *node.keywords]
    if node.keywords and len(arguments) == 1:
        edit = _remove_argument(fragment, arguments[0], previous=None)
        yield edit.with_finding("{} should not have the argument {}", node, arguments[0])
    for previous, argument in pairwise(arguments):
        if isinstance(argument, ast.keyword):
            edit = _remove_argument(fragment, argument, previous)
            yield edit.with_finding("{} should not have the argument {}", node, argument)


def _remove_argument(fragment: SourceFragment, argument: ast.AST, previous: ast.AST | None) -> Edit:
    """Return an edit that deletes `argument`, and the comma between `previous` and it."""
    start, end = fragment.get_byte_range(argument)
    deletion_start = fragment.get_byte_range(previous)[1] if previous else start
    return Edit((start, end), ((deletion_start, end, ""),), f"drop {fragment.get_text(argument)}")


@register_operator(ast.Call, mistake_id="missing-part", cost=1.05)
def add_axis_argument(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`np.sum(a)` -> `np.sum(a, axis=0)`"""
    if get_callee_name(node) in AXIS_FUNCTIONS:
        for argument in ("axis=0", "axis=1"):
            edit = append_argument(fragment, node, argument)
            yield edit.with_finding("{} does not specify which axis to work along", node)


@register_operator(ast.Call, mistake_id="missing-part", cost=1)
def add_dtype_argument(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`np.array(a)` -> `np.array(a, dtype=float)`"""
    if get_callee_name(node) in ARRAY_CONSTRUCTORS:
        edit = append_argument(fragment, node, "dtype=float")
        template = "{} takes its element type from its input, but floats are needed"
        yield edit.with_finding(template, node)


@register_operator(ast.Call, mistake_id="missing-part", cost=COST_PER_EDIT)
def add_positional_argument(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a)` -> `f(a, b)`, `f(a, 1)`"""
    name = get_callee_name(node)
    if name == "range" or (
        isinstance(node.func, ast.Name) and name not in SINGLE_ARGUMENT_BUILTINS
    ):
        for argument, cost in _compute_argument_costs(context.variables).items():
            edit = append_argument(fragment, node, argument, cost=cost)
            template = "{} is missing an argument"
            finding = describe_missing_variable(argument, node, template, fragment, context=context)
            yield edit.with_finding(*finding)


def _compute_argument_costs(variables: Variables) -> dict[str, float]:
    costs = {name: 2.3 if variables.load_counts[name] else 1.1 for name in variables.value_names}
    return costs | {"1": 2}


@register_operator(ast.Call, mistake_id="missing-part", cost=1.7)
def add_plot_x_argument(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`plt.plot(y)` -> `plt.plot(x, y)`"""
    if get_callee_name(node) not in ("plot", "scatter") or not node.args:
        return
    if is_global_call_on_name(node, context):  # The learner's own function of that name.
        return
    start = fragment.get_byte_range(node.args[0])[0]
    end = fragment.get_byte_range(node)[1] - len(")")
    arguments = fragment.source_bytes[start:end].decode()
    for name in context.variables.value_names:
        edit = replace_node(fragment, node, f"{fragment.get_text(node.func)}({name}, {arguments})")
        yield edit.with_finding("{} is missing the x coordinates", node)
