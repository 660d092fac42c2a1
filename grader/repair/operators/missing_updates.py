"""Operators that insert a missing update: in a branch, after a loop, or of a parameter."""

import ast
import re
from collections.abc import Iterator

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, insert_line
from grader.repair.fragment import LOOP_TYPES, SourceFragment, find_names
from grader.repair.operators.arithmetic import list_moduli
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_function_starts, select_insertion_points
from grader.repair.wording.facts import get_enclosing_loop

_NORMALIZATIONS = {
    "str": {
        "{}.lower()": "{} is not converted to lowercase first, so letter case affects the result",
        "{}.strip()": "the whitespace at the ends of {} is not removed first",
    },
    "list": {"sorted({})": "the result depends on the order of {}, which is not sorted first"},
    "tuple": {"sorted({})": "the result depends on the order of {}, which is not sorted first"},
}
_NORMALIZATION_COSTS = {"abs({})": 1.3, "sorted({})": 2.3}
_MISSING_REMAINDER = (
    "{} is not reduced by a remainder first, so a large or negative value does not wrap around"
)


@register_operator(selector=select_function_starts, mistake_id="missing-line", cost=COST_PER_EDIT)
def normalize_parameter(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`text.split()` -> `text = text.lower()` first, or `n = abs(n)`, `a = sorted(a)`, `n %= 26`"""
    if context.uses_arrays:
        return
    for name in context.variables.parameters:
        first_use = next((node for node in fragment.find_nodes(ast.Name) if node.id == name), None)
        if first_use is None:
            continue
        for template, finding in _build_normalizations(name, fragment, context).items():
            code = f"{name} = {template.format(name)}"
            cost = _NORMALIZATION_COSTS.get(template, 1.75)
            edit = insert_line(fragment, point, code, related_node=first_use, cost=cost)
            yield edit.with_finding(finding, name)


def _build_normalizations(
    name: str, fragment: SourceFragment, context: RepairContext
) -> dict[str, str]:
    """Return each code template that may normalize the parameter `name`, with its finding."""
    type_name = context.variable_types.get(name, "")
    if type_name != "int":
        return _NORMALIZATIONS.get(type_name, {})
    normalizations = {}
    if context.argument_sizes.get(name, 0) < 0:
        normalizations["abs({})"] = "the case where {} is negative is not handled"
    for modulus in list_moduli(fragment, context):
        normalizations[f"{{}} % {modulus}"] = _MISSING_REMAINDER
    return normalizations


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=COST_PER_EDIT)
def update_variable_in_branch(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if x > best:` in a loop -> `best = x`, `i += 1` or `count = 0` in that branch"""
    branch = point.parent
    if not isinstance(branch, ast.If) or (point.previous_statement and point.next_statement):
        return
    loop = get_enclosing_loop(branch, fragment)
    if loop is None or isinstance(point.previous_statement, ast.Return | ast.Break | ast.Continue):
        return
    is_in_body = (point.previous_statement or point.next_statement) in branch.body
    block = branch.body if is_in_body else branch.orelse
    assigned_names = {name for statement in block for name in find_names(statement, ast.Store)}
    for name, first_store in context.variables.first_stores.items():
        assignment = fragment.parents[first_store]
        if not isinstance(assignment, ast.Assign) or assignment.lineno >= branch.lineno:
            continue
        if name in assigned_names or name in context.variables.list_names:
            continue
        is_never_updated = name in find_names(loop) and name not in find_names(loop, ast.Store)
        cost = (1.3 if is_never_updated else 2) + (0.3 if point.next_statement else 0)
        for code, verb in _list_updates(name, assignment, branch, fragment):
            edit = insert_line(fragment, point, code, cost=cost)
            position = "the branch for {}" if is_in_body else "the else branch of {}"
            yield edit.with_finding(f"{{}} is not {verb} in {position}", name, branch.test)


def _list_updates(
    name: str, initialization: ast.Assign, branch: ast.If, fragment: SourceFragment
) -> Iterator[tuple[str, str]]:
    """Yield each statement that may update `name` in `branch`, and a participle for its effect."""
    match initialization.value:
        case ast.Constant(bool(value)):
            yield f"{name} = {not value}", "updated"
            yield f"{name} = {value}", "updated"
            return
        case ast.Constant(int(value)):
            yield f"{name} += 1", "incremented"
            yield f"{name} = {value}", "reset"
        case ast.Constant(str()):
            yield f"{name} = {fragment.get_text(initialization.value)}", "reset"
    for comparison in ast.walk(branch.test):
        if isinstance(comparison, ast.Compare):
            for operand in (comparison.left, *comparison.comparators):
                if not isinstance(operand, ast.Constant) and fragment.get_text(operand) != name:
                    yield f"{name} = {fragment.get_text(operand)}", "updated"


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.8)
def repeat_statement_after_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if done: groups.append(group)` in a loop -> `groups.append(group)` after the loop too"""
    loop = point.previous_statement
    if not isinstance(loop, LOOP_TYPES) or context.uses_arrays:
        return
    template = "{} also needs to run once after the last iteration of the loop"
    for branch in loop.body:
        if not isinstance(branch, ast.If):
            continue
        for statement in [*branch.body, *branch.orelse]:
            is_reset = isinstance(getattr(statement, "value", None), ast.Constant)
            if is_reset or isinstance(statement, ast.Break | ast.Continue | ast.Return | ast.Pass):
                continue
            code = ast.unparse(statement)
            last_element_code = re.sub(r"\[\w+( - 1)?\]", "[-1]", code)
            texts = [code, last_element_code]
            match statement:
                case ast.Expr(ast.Call(args=[ast.Name(name)])):
                    texts.append(f"if {name}:\n    {code}")
            for text in dict.fromkeys(texts):
                edit = insert_line(fragment, point, text)
                yield edit.with_finding(template, statement)
