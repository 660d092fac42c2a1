"""The operator that deletes a statement."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edits,
    replace_range,
)
from grader.repair.fragment import (
    SourceFragment,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.statements import describe_extra_statement


@register_operator(ast.stmt, mistake_id="extra-line", cost=COST_PER_EDIT)
def delete_statement(node: ast.stmt, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a = 0` -> `pass`"""
    is_top_level = fragment.parents[node] is fragment.tree
    if not is_top_level and not isinstance(node, ast.FunctionDef | ast.Pass):
        edit = replace_range(fragment.get_byte_range(node), "pass", cost=_get_deletion_cost(node))
        yield edit.with_finding(*describe_extra_statement(node, fragment, context))


def _get_deletion_cost(node: ast.stmt) -> float:
    match node:
        case ast.Raise() | ast.Expr(ast.Call(ast.Attribute(attr="clear" | "cla" | "clf"))):
            return 0.1
        case ast.If(body=[*_, ast.Break()], orelse=[]):
            return 0.2  # Less than any edit that would merely make the condition always false.
    return 1.4
