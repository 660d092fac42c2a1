"""Findings about a statement that is extra, missing or of the wrong kind."""

import ast

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment, find_names, get_callee_name, get_receiver
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import find_modified_names, get_enclosing_loop

_EXTRA_STATEMENT_TEMPLATES: dict[type, str] = {
    ast.Return: "{} ends the function too early",
    ast.Break: "{} ends the loop too early",
    ast.Continue: "{} skips the rest of an iteration that should run",
    ast.Raise: "{} raises an exception where the function should continue",
    ast.Assert: "the assertion {} fails where the function should continue",
    ast.For: "the loop {} should not run",
    ast.While: "the loop {} should not run",
    ast.Delete: "{} deletes a value that is still needed",
    ast.Global: "{} shares a variable between calls, but it should be local",
}
# For an `if` without `else`, by its last statement.
_EXTRA_GUARD_TEMPLATES: dict[type, str] = {
    ast.Break: "{} ends the loop in a case where it should continue",
    ast.Continue: "{} skips an iteration that should run",
    ast.Raise: "{} raises an exception in a case where the function should continue",
}
# By a method that changes its receiver. The subjects are the statement and the receiver.
_EXTRA_METHOD_TEMPLATES = {
    **dict.fromkeys(("append", "insert", "add"), "{} adds an extra element to {}"),
    **dict.fromkeys(("pop", "remove", "discard"), "{} removes an element that {} should keep"),
    "extend": "{} adds extra elements to {}",
    "clear": "{} erases the contents of {}, which are still needed",
    "sort": "{} sorts {}, whose order should not change there",
    "reverse": "{} reverses {}, whose order should not change there",
}


def describe_extra_statement(
    node: ast.stmt, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe what `node` does, given that the edit deletes it."""
    parent = fragment.parents[node]
    match node:
        case ast.If(test, [*_, ast.Return() as last], []):
            return "{} gives an incorrect result when {} holds", last, test
        case ast.Return() if isinstance(parent, ast.If) and node in parent.body:
            return "{} gives an incorrect result when {} holds", node, parent.test
        case ast.Return() if get_enclosing_loop(node, fragment):
            return (
                "{} is inside the loop, so the function returns before the loop has finished",
                node,
            )
        case ast.If(body=[*_, last], orelse=[]) if type(last) in _EXTRA_GUARD_TEMPLATES:
            return _EXTRA_GUARD_TEMPLATES[type(last)], node
        case ast.If(orelse=[]):
            return "{} adds a special case that is not needed", node
        case ast.AugAssign(target):
            return "{} is an extra update of {}", node, target
        case ast.Assign([target]):
            return _describe_extra_assignment(node, target, fragment, context)
        case ast.Expr(ast.Call(ast.Attribute(receiver)) as call) if find_modified_names(call):
            if template := _EXTRA_METHOD_TEMPLATES.get(get_callee_name(call)):
                return template, node, receiver
            return "{} makes an extra in-place change", node
    return _EXTRA_STATEMENT_TEMPLATES.get(type(node), "the statement {} should not run"), node


def _describe_extra_assignment(
    node: ast.Assign, target: ast.expr, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    if not isinstance(target, ast.Name):
        return "{} should not assign to {}", node, target
    if target.id in find_names(node.value):
        return "{} is an extra update of {}", node, target
    if context.variables.first_stores.get(target.id) is target:
        return "{} should not assign to {}", node, target
    is_reset = isinstance(node.value, ast.Constant | ast.List | ast.Dict)
    if is_reset and get_enclosing_loop(node, fragment) is fragment.parents[node]:
        return "{} resets {} on every iteration", node, target
    return "{} overwrites {}, whose earlier value is still needed", node, target


def describe_missing_update(node: ast.Assign, symbol: str) -> FindingArguments:
    """Describe `node`, whose `=` the edit replaces with `symbol`: "+=" or "-="."""
    if symbol == "+=":
        return "{} overwrites {} instead of adding to it", node, node.targets[0]
    return "{} overwrites {} instead of subtracting from it", node, node.targets[0]


def describe_assignment_of_none(node: ast.Assign, fragment: SourceFragment) -> FindingArguments:
    """Describe `node`, which should call `append`, `extend` or `sort` without assigning."""
    target = node.targets[0]
    receiver = get_receiver(node.value) if isinstance(node.value, ast.Call) else None
    if receiver is None:  # A function such as `np.append` does return a value.
        return "{} should not assign to {}", node, target
    method = get_callee_name(node.value)
    if fragment.get_text(receiver) == fragment.get_text(target):
        return "{} returns None, so {} loses the list", method, node
    return "{} returns None, so {} sets {} to None", method, node, target


def describe_in_place_update(node: ast.AugAssign, context: RepairContext) -> FindingArguments:
    """Describe `node`, which should create a new object."""
    if "Cannot cast" in context.error_message:
        return "{} modifies {} in place, so its element type cannot change", node, node.target
    if context.error_name:
        return "{} modifies {} in place instead of creating a new value", node, node.target
    return "{} modifies {} in place, so every reference to it sees the change", node, node.target


def describe_missing_copy(node: ast.expr, fragment: SourceFragment) -> FindingArguments:
    """Describe the stored value `node`, which should be a new array of floats."""
    if isinstance(node, ast.Name):
        template = "{} does not copy {}, but a separate array of floats is needed"
        return template, fragment.get_statement(node), node
    if isinstance(node, ast.Call) and len(node.args) < 2 and not node.keywords:
        return "{} keeps the element type of its input, but a new array of floats is needed", node
    return "{} needs to be converted to a new array of floats", node


def describe_missing_break(node: ast.stmt) -> FindingArguments:
    """Describe the `continue`, `pass` or `return` statement that should only leave the loop."""
    if isinstance(node, ast.Return):
        return "{} ends the whole function, but only the loop should end", node
    if isinstance(node, ast.Continue):
        return "{} starts the next iteration, but the loop should end", node
    return "{} does nothing, but the loop should end there", node
