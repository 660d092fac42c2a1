"""Operators that insert a statement. Each is called on every `InsertionPoint`."""

import ast
import re
from collections.abc import Iterator

from grader.repair.context import RepairContext, Variables
from grader.repair.edits import (
    Edit,
    Edits,
    insert_line,
)
from grader.repair.fragment import (
    LOOP_TYPES,
    SourceFragment,
    find_names,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import (
    InsertionPoint,
    select_function_starts,
    select_insertion_points,
)
from grader.repair.wording.facts import find_modified_names
from grader.repair.wording.variables import describe_missing_definition

IMPORT_STATEMENTS = {
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "math": "import math",
    "numpy": "import numpy",
}


# At the start of a function


@register_operator(selector=select_function_starts, mistake_id="shared-array", cost=1.2)
def copy_modified_parameter(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a -= 1` -> `a = np.array(a, dtype=float)` first, where `a` is a parameter"""
    function = point.parent
    assert isinstance(function, ast.FunctionDef)
    for parameter in function.args.args:
        name = parameter.arg
        for assignment in fragment.find_nodes(ast.Assign, ast.AugAssign):
            if re.match(rf"{name}(\[| *[-+*/]=)", fragment.get_text(assignment)):
                insertion = point.build_insertion(f"{name} = np.array({name}, dtype=float)")
                edit = Edit(fragment.get_byte_range(assignment), (insertion,))
                template = "{} modifies the argument {} without first copying it as floats"
                yield edit.with_finding(template, assignment, name)
                break


@register_operator(selector=select_function_starts, mistake_id="remembers-calls", cost=0.8)
def reset_default_list(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def f(a=[]):` -> `a = []` first, because all calls share the default list"""
    function = point.parent
    assert isinstance(function, ast.FunctionDef)
    for parameter, default in zip(
        reversed(function.args.args), reversed(function.args.defaults), strict=False
    ):
        if isinstance(default, ast.List):
            insertion = point.build_insertion(f"{parameter.arg} = []")
            edit = Edit(fragment.get_byte_range(default), (insertion,))
            template = "the default list of {} is created only once, so all calls share it"
            yield edit.with_finding(template, parameter.arg)


@register_operator(selector=select_function_starts, mistake_id="remembers-calls", cost=0.8)
def shadow_global_list(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.append(b)` -> `a = []` first, where `a` is a global"""
    for call in fragment.find_calls("append"):
        if isinstance(call.func, ast.Attribute):
            name = fragment.get_text(call.func.value)
            if name.isidentifier() and name != "np" and name not in context.variables.names:
                insertion = point.build_insertion(f"{name} = []")
                edit = Edit(fragment.get_byte_range(call.func.value), (insertion,))
                template = "{} is not created in the function, but each call needs a new list"
                yield edit.with_finding(template, call.func.value)


@register_operator(selector=select_function_starts, mistake_id="missing-line", cost=1.2)
def define_undefined_name(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`total += a` -> `total = 0` first, or another value or an import, if the error names it"""
    for node in fragment.find_nodes(ast.Name):
        if context.is_named_in_error(node.id):
            for code in _list_definitions(node.id, context.variables.parameters):
                edit = insert_line(fragment, point, code, related_node=node)
                finding = describe_missing_definition(
                    node, context, is_import=code.startswith("import ")
                )
                yield edit.with_finding(*finding)


def _list_definitions(name: str, parameters: list[str]) -> list[str]:
    if name in IMPORT_STATEMENTS:
        definitions = [IMPORT_STATEMENTS[name]]
    else:
        definitions = [
            f"{name} = 0",
            f"{name} = []",
            f"{name} = None",
            f'{name} = ""',
            f"{name} = False",
        ]
    for parameter in parameters:
        definitions += [f"{name} = {parameter}", f"{name} = len({parameter})"]
    return definitions


# At the end of a function or a branch


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1)
def add_return(point: InsertionPoint, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`b = 2 * a` -> `return b` after it, at the end of a function"""
    if not isinstance(point.parent, ast.FunctionDef) or point.next_statement:
        return
    if not isinstance(point.previous_statement, ast.Return):
        last_statement = fragment.find_nodes(ast.stmt)[-1]
        for name in reversed(context.variables.names):
            edit = insert_line(fragment, point, f"return {name}", related_node=last_statement)
            yield edit.with_finding(
                "the result is never returned, because a return statement is missing at the end"
            )


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.5)
def add_break(point: InsertionPoint, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a:` -> `break` at the end of its branch"""
    if isinstance(point.parent, ast.If) and point.next_statement is None:
        edit = insert_line(fragment, point, "break")
        if point.previous_statement in point.parent.body:
            template = "the loop does not end when the condition of {} holds"
        else:
            template = "the loop does not end when the condition of {} is false"
        yield edit.with_finding(template, point.parent)


# In a loop


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.6)
def reset_variable_in_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`total = 0` before a loop -> `total = 0` at the start of its body too"""
    if point.previous_statement:
        return
    for name, assignment in _find_assignments_before_loop(point, fragment):
        code = fragment.get_text(assignment)
        is_used = name in find_names(point.parent) or name in find_names(point.parent, ast.Store)
        if is_used and "\n" not in code:
            edit = insert_line(fragment, point, code, related_node=assignment)
            template = "{} is not reset at the start of each iteration of {}"
            yield edit.with_finding(template, name, point.parent)


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.7)
def add_append_in_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`path = []` before a loop that never appends to it -> `path.append(a)` in the loop"""
    for name, assignment in _find_assignments_before_loop(point, fragment):
        is_list = isinstance(assignment.value, ast.List)
        if is_list and f"{name}.append" not in fragment.get_text(point.parent):
            for value_name in _list_loop_values(point.parent, context.variables):
                edit = insert_line(fragment, point, f"{name}.append({value_name})")
                template = "{} is missing an element from each iteration of {}"
                yield edit.with_finding(template, name, point.parent)


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=COST_PER_EDIT)
def update_variable_in_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`i = 0` before a loop that only reads it -> `i += 1` or `i = a` in the loop"""
    if point.previous_statement and point.next_statement:
        return
    loop = point.parent
    variables = context.variables
    for name, assignment in _find_assignments_before_loop(point, fragment):
        if not _is_read_only(name, loop):
            continue
        if isinstance(assignment.value, ast.Constant):
            related_node = loop if isinstance(loop, ast.While) else None
            for step in ("1", *variables.parameters):
                cost = _get_position_cost(point) + _get_increment_cost(step)
                code = f"{name} += {step}"
                edit = insert_line(fragment, point, code, related_node=related_node, cost=cost)
                yield edit.with_finding("{} is never incremented in the loop", name)
        for value_name in _list_loop_values(loop, variables):
            cost = _get_position_cost(point) + _get_assignment_cost(value_name, variables)
            edit = insert_line(fragment, point, f"{name} = {value_name}", cost=cost)
            yield edit.with_finding(_get_missing_update_template(name, loop), name)


def _get_position_cost(point: InsertionPoint) -> float:
    """Return the extra cost of an update that is not at the end of the loop body."""
    return 0.4 if point.next_statement else 0


def _get_increment_cost(step: str) -> float:
    return 1 if step == "1" else 1.9


def _get_assignment_cost(value_name: str, variables: Variables) -> float:
    return 1.5 if variables.store_counts[value_name] == 1 else 2


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=2.3)
def update_parameter_in_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`b = a / 2` in a loop that only reads the parameter `a` -> `a = b` at the end of its body"""
    if not isinstance(point.parent, LOOP_TYPES) or point.next_statement:
        return
    for name in context.variables.parameters:
        if _is_read_only(name, point.parent):
            for value_name in _list_loop_values(point.parent, context.variables):
                edit = insert_line(fragment, point, f"{name} = {value_name}")
                yield edit.with_finding(_get_missing_update_template(name, point.parent), name)


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=1.25)
def restore_element_in_loop(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[i] += h` in a loop -> `a[i] -= h` or `a[i] += h` at the end of its body"""
    if not isinstance(point.parent, LOOP_TYPES) or point.next_statement:
        return
    updates = [
        statement
        for statement in point.parent.body
        if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Subscript)
    ]
    last_updates = {fragment.get_text(update.target): update for update in updates}
    for update in updates:
        target = fragment.get_text(update.target)
        for symbol in ("+=", "-="):
            code = f"{target} {symbol} {fragment.get_text(update.value)}"
            edit = insert_line(fragment, point, code, related_node=last_updates[target])
            template = "{} needs one more update after {}, before the iteration ends"
            yield edit.with_finding(template, update.target, last_updates[target])


def _find_assignments_before_loop(
    point: InsertionPoint, fragment: SourceFragment
) -> Iterator[tuple[str, ast.Assign]]:
    """Yield each variable and its assignment above `point.parent`, if that is a loop."""
    if not isinstance(point.parent, LOOP_TYPES):
        return
    for assignment in fragment.find_nodes(ast.Assign):
        target = assignment.targets[0]
        if assignment.lineno < point.parent.lineno and isinstance(target, ast.Name):
            yield target.id, assignment


def _is_read_only(name: str, loop: ast.AST) -> bool:
    return name in find_names(loop) and name not in find_names(loop, ast.Store)


def _get_missing_update_template(name: str, loop: ast.AST) -> str:
    if name in find_modified_names(loop):
        return "{} is never assigned a new value in the loop"
    return "{} is never updated in the loop, so every iteration uses the same value"


def _list_loop_values(loop: ast.AST, variables: Variables) -> list[str]:
    """Return the variables that `loop` assigns, other than lists."""
    return sorted(find_names(loop, ast.Store) - variables.list_names)
