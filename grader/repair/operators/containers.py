"""Operators for a result whose container type or shape `strict_types` forbids."""

import ast

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_node, wrap_node
from grader.repair.fragment import SourceFragment
from grader.repair.registry import COST_PER_EDIT, register_operator

_TEMPLATES_BY_TYPE_NAME = {
    "list": ("list({})", "{}.tolist()"),
    "tuple": ("tuple({})",),
    "set": ("set({})",),
    "frozenset": ("frozenset({})",),
    "dict": ("dict({})",),
    "ndarray": ("np.array({})", "{}.ravel()", "{}.reshape(-1, 1)", "{}.reshape(1, -1)"),
    "int": ("{}.item()", "{}[0]"),
    "float": ("{}.item()", "{}[0]"),
}
_TYPE_NAME_BY_LITERAL = {ast.List: "list", ast.Tuple: "tuple"}
_CONSTRUCTORS = ("list", "tuple", "set", "frozenset", "np.array", "np.asarray")
_FINDING = "{} gives a value of the wrong type or shape"


@register_operator(ast.expr, mistake_id="wrong-container", cost=COST_PER_EDIT)
def convert_container(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return a` -> `return list(a)`, `tuple(a)` -> `list(a)` and others, for a type mismatch"""
    mismatch = context.type_mismatch
    if mismatch is None or not _may_reach_result(node, fragment):
        return
    for template in _TEMPLATES_BY_TYPE_NAME.get(mismatch.expected.name, ()):
        if operand := _get_constructor_operand(node, fragment):
            text = template.format(operand if template.endswith("({})") else f"({operand})")
            yield replace_node(fragment, node, text, cost=0.6).with_finding(_FINDING, node)
        is_tuple = isinstance(node, ast.Tuple)  # It may have no parentheses.
        is_literal = _TYPE_NAME_BY_LITERAL.get(type(node)) == mismatch.actual.name
        is_returned = isinstance(fragment.parents[node], ast.Return)
        edit = wrap_node(
            fragment,
            node,
            template.replace("{}", "({})") if is_tuple else template,
            cost=0.7 if is_literal or is_returned else 0.9,
        )
        yield edit.with_finding(_FINDING, node)


def _may_reach_result(node: ast.expr, fragment: SourceFragment) -> bool:
    """Return whether `node` is a value that is returned, assigned or put into a collection."""
    if isinstance(node, ast.Constant | ast.Starred):
        return False
    if not isinstance(getattr(node, "ctx", None), ast.Load | None):
        return False
    match fragment.parents[node]:
        case ast.Return() | ast.Assign() | ast.List() | ast.Tuple() | ast.Dict():
            return True
        case ast.ListComp() | ast.DictComp() | ast.GeneratorExp():
            return True
        case ast.Call(ast.Attribute(attr="append"), [argument]):
            return argument is node
    return False


def _get_constructor_operand(node: ast.expr, fragment: SourceFragment) -> str:
    """Return the text of `a` if `node` is a call such as `tuple(a)`, or else ""."""
    match node:
        case ast.Call(callee, [operand], []) if fragment.get_text(callee) in _CONSTRUCTORS:
            return fragment.get_text(operand)
    return ""
