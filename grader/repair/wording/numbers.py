"""Findings about a number, an index or a bound that has the wrong value."""

import ast

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment
from grader.repair.wording import FindingArguments
from grader.repair.wording.roles import describe_role, find_bound, find_indexed_subscript

# By the kind of bound, and what the edit adds to it.
_OFF_BY_ONE_TEMPLATES: dict[tuple[str, float], str] = {
    ("start", 1): "{} starts one element too early",
    ("start", -1): "{} starts one element too late",
    ("end", 1): "{} stops one element too early",
    ("end", -1): "{} stops one element too late",
}


def describe_number_change(
    node: ast.expr, values: tuple[float, float], fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe the literal `node`, given its old and its new value."""
    old_value, new_value = values
    parent = fragment.parents[node]
    if isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub):
        return describe_number_change(parent, (-old_value, -new_value), fragment, context)
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        return "{} works along the wrong axis", fragment.parents[parent]
    if subscript := find_indexed_subscript(node, fragment):
        if fragment.get_text(subscript.value).endswith(".shape"):
            return "{} is the length of the wrong axis", subscript
        return describe_role(node, "selects the wrong element", fragment, context)
    if isinstance(parent, ast.Slice) and (old_value < 0) != (new_value < 0):
        # A negative bound counts from the end, so the two values cannot be compared.
        return describe_role(node, "is wrong", fragment, context)
    if finding := describe_bound_shift(node, new_value - old_value, fragment):
        return finding
    if new_value == -old_value:
        return describe_role(node, "has the wrong sign", fragment, context)
    if old_value < 0:  # "Too large" is ambiguous for a negative number.
        predicate = "is too far below zero" if new_value > old_value else "is too close to zero"
        if new_value >= 0:
            predicate = "should not be negative"
        return describe_role(node, predicate, fragment, context)
    predicate = "is too small" if new_value > old_value else "is too large"
    return describe_role(node, predicate, fragment, context)


def describe_shift(
    node: ast.expr, shift: int, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe the integer `node`, to which the edit adds `shift`: 1 or -1."""
    predicate = "is too small by one" if shift > 0 else "is too large by one"
    finding = describe_bound_shift(node, shift, fragment)
    return finding or describe_role(node, predicate, fragment, context)


def describe_bound_shift(
    node: ast.expr, shift: float, fragment: SourceFragment
) -> FindingArguments | None:
    """Describe the range or slice that is off by one, if adding `shift` to `node` shows that."""
    parent = fragment.parents[node]
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub):
        is_subtracted = isinstance(parent.op, ast.Sub) and node is parent.right
        return describe_bound_shift(parent, -shift if is_subtracted else shift, fragment)
    bound = find_bound(node, fragment)
    if bound is None or _has_step(parent):
        return None
    template = _OFF_BY_ONE_TEMPLATES.get((bound[0], shift))
    return (template, bound[1]) if template else None


def _has_step(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return len(node.args) > 2 or bool(node.keywords)
    return isinstance(node, ast.Slice) and node.step is not None
