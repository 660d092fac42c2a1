"""Findings about a variable that is undefined, unused or the wrong one."""

import ast

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import (
    find_modified_names,
    get_enclosing_code,
    get_enclosing_loop,
    is_undefined,
    is_unused_parameter,
)
from grader.repair.wording.roles import describe_role
from grader.repair.wording.values import name_variable_difference

UNUSED_PARAMETER_TEMPLATE = "the parameter {} is never used, and is missing from {}"
SUGGESTION_TEMPLATE = "{} is not defined (did you mean {}?)"
_STALE_SUFFIX = ": it never changes in the loop {}"


def describe_undefined_name(node: ast.Name, context: RepairContext) -> FindingArguments:
    if context.error_name == "UnboundLocalError":
        return "{} is used before it is assigned a value", node
    return "{} is not defined", node


def describe_variable_changes(
    node: ast.Name, names: list[str], fragment: SourceFragment, context: RepairContext
) -> list[FindingArguments]:
    """Describe the replacement of `node` with each variable in `names`."""
    if isinstance(node.ctx, ast.Store):
        return [_describe_wrong_target(node, fragment)] * len(names)
    if is_undefined(node.id, context):
        if node.id in context.variables.names:
            return [("{} is used before it is assigned a value", node)] * len(names)
        return [(SUGGESTION_TEMPLATE, node, name) for name in names]
    wrong_variable = describe_role(node, "is the wrong variable", fragment, context)
    loop = get_enclosing_loop(node, fragment)
    updated_names = find_modified_names(loop) if loop else set()
    findings: list[FindingArguments] = []
    for name in names:
        if is_unused_parameter(name, fragment, context):
            findings.append((UNUSED_PARAMETER_TEMPLATE, name, get_enclosing_code(node, fragment)))
        elif predicate := name_variable_difference(node, name, fragment, context):
            findings.append(describe_role(node, predicate, fragment, context))
        elif loop and name in updated_names and node.id not in updated_names:
            template = wrong_variable[0] + _STALE_SUFFIX
            findings.append((template, *wrong_variable[1:], loop))
        else:
            findings.append(wrong_variable)
    return findings


def _describe_wrong_target(node: ast.Name, fragment: SourceFragment) -> FindingArguments:
    code = get_enclosing_code(node, fragment)
    if isinstance(code, ast.AugAssign):
        return "{} updates the wrong variable", code
    if isinstance(code, ast.Assign):
        return "{} assigns to the wrong variable, {}", code, node
    return "{} in {} is the wrong variable", node, code


def describe_missing_variable(
    name: str, node: ast.AST, template: str, fragment: SourceFragment, *, context: RepairContext
) -> FindingArguments:
    """Say that `node` lacks `name` if that is an unused parameter, or else apply `template`."""
    if is_unused_parameter(name, fragment, context):
        return UNUSED_PARAMETER_TEMPLATE, name, node
    return template, node


def describe_reused_name(
    name: str, statement: ast.For | ast.Assign, *, is_called: bool
) -> FindingArguments:
    """Describe `statement`, which assigns to a `name` whose earlier value is still needed."""
    if is_called:
        return "{} makes {} a variable, which hides the function of that name", statement, name
    if isinstance(statement, ast.For):
        return "{} reuses the name {}, which overwrites its other value", statement, name
    return "{} overwrites {}, whose earlier value is still needed", statement, name


def describe_missing_definition(
    node: ast.Name, context: RepairContext, *, is_import: bool
) -> FindingArguments:
    """Describe `node`, which the edit imports or initializes at the start of the function."""
    if is_import:
        return "the module {} is never imported", node
    if not is_undefined(node.id, context):
        return "{} does not have the correct initial value", node
    if node.id in context.variables.names:
        return "{} is used before it is given an initial value", node
    return "{} is not defined: it is never assigned a value", node


def describe_wrong_parameter(
    node: ast.Name, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe the parameter `node` in a loop, where a computed value is needed."""
    finding = describe_role(node, "is the wrong value", fragment, context)
    loop = get_enclosing_loop(node, fragment)
    if loop and node.id not in find_modified_names(loop):
        return finding[0] + _STALE_SUFFIX, *finding[1:], loop
    return finding
