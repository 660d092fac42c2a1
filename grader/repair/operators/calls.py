"""Operators that add, remove or replace a call."""

import ast
import difflib
from functools import cache

import numpy as np

from grader.repair.context import RepairContext
from grader.repair.edits import Edit, Edits, replace_node, replace_with_child, wrap_node
from grader.repair.fragment import SourceFragment, get_callee_name, get_receiver
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_results, select_values
from grader.repair.wording.calls import describe_extra_call, describe_missing_call
from grader.repair.wording.functions import describe_function_change, describe_library_name_change

# Each line has library functions that are mistaken for each other.
CONFUSABLE_FUNCTIONS = [
    line.split()
    for line in """\
    sum mean
    cumsum sum
    min max
    argmax max
    amin amax
    zeros ones
    empty zeros
    ceil floor
    round ceil
    zeros_like ones_like
    std var
    stdev pstdev
    variance pvariance
    sqrt square
    vstack hstack column_stack concatenate
    c_ r_
    append extend
    eye ones
    det inv
    diag linalg.eigvalsh
    multiply dot outer
    transpose inv
    eig eigvals
    eigh eigvalsh
    median mean
    prod sum
    plot scatter
    arange linspace
    asarray array
    lower upper
    any all
    keys values items
    sorted reversed
    log exp
    int float
    strip lstrip rstrip
    startswith endswith
    range enumerate
    len sum
    isalpha isalnum isdigit
    isupper islower
    find rfind
    ord chr
    remove pop
    sort reverse
    count index
    split strip
    norm sum""".splitlines()
]
# Replacements that apply in one direction only.
ASYMMETRIC_REPLACEMENTS = {
    "size": ["shape[0]"],
    "shape": ["shape[0]"],
    "sum": ["np.sum", "np.mean"],
    "math": ["np"],
    "add": ["append"],
    "push": ["append"],
    "append": ["add"],
    "index": ["find"],
    "set": ["list"],
    "list": ["set", "sorted"],
}
# Methods whose parentheses are often left out.
UNCALLED_METHODS = "copy sum mean std max transpose".split()


# Which function is called


@register_operator(ast.Name, mistake_id="wrong-function", cost=1.1)
def replace_called_function(
    node: ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`f(a)` -> `g(a)`, where `g` is one of the learner's functions"""
    if not fragment.is_callee(node) or node.id in context.variables.names:
        return
    if node.id in context.global_names or context.is_named_in_error(node.id):
        for name in context.global_names:
            if name != node.id:
                edit = replace_node(fragment, node, name)
                yield edit.with_finding(*describe_function_change(node, name, context))


@register_operator(ast.Name, ast.Attribute, mistake_id="wrong-function", cost=COST_PER_EDIT)
def replace_library_name(
    node: ast.Name | ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.sum(a)` -> `np.mean(a)`, or a correction of a name that the error quotes"""
    name = node.id if isinstance(node, ast.Name) else node.attr
    if name in context.variables.names:
        return
    alternatives = [other for group in CONFUSABLE_FUNCTIONS if name in group for other in group]
    if context.is_named_in_error(name):
        alternatives += difflib.get_close_matches(name, _list_library_names(), n=3)
        alternatives += [f"np.{name}", f"linalg.{name}"]
    alternatives += ASYMMETRIC_REPLACEMENTS.get(name, [])
    if (
        isinstance(node, ast.Attribute)
        and name in UNCALLED_METHODS
        and not fragment.is_callee(node)
    ):
        alternatives.append(f"{name}()")
    start, end = fragment.get_byte_range(node)
    for alternative in alternatives:
        if alternative != name:
            edit = Edit(
                highlight=(start, end),
                replacements=((end - len(name.encode()), end, alternative),),
                equivalence_key=f"{name} > {alternative}",
                cost=_get_library_name_cost(name, alternative, len(alternatives)),
            )
            finding = describe_library_name_change(node, alternative, fragment, context)
            yield edit.with_finding(*finding)


def _get_library_name_cost(name: str, alternative: str, alternative_count: int) -> float:
    is_unlikely = alternative_count > 8 or {name, alternative} == {"len", "sum"} or name == "list"
    return 1.5 if is_unlikely else 0.95


@cache
def _list_library_names() -> list[str]:
    namespaces = (np, np.linalg, np.ndarray, list, str, dict)
    return sorted(
        {"len", "range", "sorted", "reversed", "enumerate", "tuple", "list"}.union(
            *map(dir, namespaces)
        )
    )


# A missing or extra call


@register_operator(ast.Call, mistake_id="extra-part", cost=COST_PER_EDIT)
def remove_call(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(a)` -> `a`, and `a.f()` -> `a`"""
    if isinstance(fragment.parents[node], ast.Expr):  # That would only delete the statement.
        return
    inputs = node.args[:2]
    if receiver := get_receiver(node):
        inputs.append(receiver)
    for kept in inputs:
        edit = replace_with_child(fragment, node, kept, cost=_get_call_removal_cost(node))
        yield edit.with_finding(*describe_extra_call(node, kept, context))


def _get_call_removal_cost(call: ast.Call) -> float:
    return 1.3 if len(call.args) < 2 else 1.7


@register_operator(selector=select_values, mistake_id="missing-part", cost=2.2)
def pass_variable_to_function(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`2 * a` -> `2 * f(a)`, where `f` is one of the learner's functions"""
    if isinstance(node, ast.Name) and node.id not in context.variables.integer_names:
        for function_name in context.global_names:
            edit = wrap_node(fragment, node, f"{function_name}({{}})")
            yield edit.with_finding(*describe_missing_call(node, function_name, fragment, context))


@register_operator(selector=select_results, mistake_id="missing-part", cost=2.3)
def pass_result_to_function(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return a + b` -> `return f(a + b)`, where `f` is one of the learner's functions"""
    for function_name in context.global_names:
        edit = wrap_node(fragment, node, f"{function_name}({{}})")
        yield edit.with_finding(*describe_missing_call(node, function_name, fragment, context))


@register_operator(ast.Call, mistake_id="whole-for-each", cost=1.3)
def call_on_each_element(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(a)` -> `[f(item) for item in a]`, where `f` is one of the learner's functions"""
    if is_global_call_on_name(node, context):
        text = f"[{get_callee_name(node)}(item) for item in {fragment.get_text(node.args[0])}]"
        edit = replace_node(fragment, node, text)
        template = "{} is called once with all of {}, not once for each element"
        yield edit.with_finding(template, node.func, node.args[0])


def is_global_call_on_name(call: ast.Call, context: RepairContext) -> bool:
    match call:
        case ast.Call(ast.Name(function_name), [ast.Name()]):
            return function_name in context.global_names
    return False
