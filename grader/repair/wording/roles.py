"""Names an expression by its role, such as "the divisor `n` in `total / n`"."""

import ast
from functools import lru_cache

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import (
    find_dictionary_names,
    get_enclosing_code,
    get_enclosing_loop,
)

# The roles of the left and the right operand.
_OPERAND_ROLES: dict[type, tuple[str, str]] = {
    ast.Mult: ("the factor {} in {}", "the factor {} in {}"),
    ast.Div: ("the numerator {} in {}", "the divisor {} in {}"),
    ast.FloorDiv: ("the numerator {} in {}", "the divisor {} in {}"),
    ast.Pow: ("the base {} in {}", "the exponent {} in {}"),
}
_BOUND_ROLES = {
    "start": "the start {} of {}",
    "end": "the end {} of {}",
    "step": "the step {} of {}",
}


@lru_cache(maxsize=4)  # An operator repeats the call for each edit of a node.
def describe_role(
    node: ast.AST, predicate: str, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Return the role of `node` followed by `predicate`, such as "is too large"."""
    role = _get_role(node, fragment, context)
    return f"{role[0]} {predicate}", *role[1:]


def find_bound(node: ast.AST, fragment: SourceFragment) -> tuple[str, ast.AST] | None:
    """Return "start", "end" or "step" and the range or subscript, if `node` is such a bound."""
    parent = fragment.parents[node]
    if isinstance(parent, ast.Slice):
        bounds = {parent.lower: "start", parent.upper: "end", parent.step: "step"}
        kind = next(kind for bound, kind in bounds.items() if bound is node)
        return kind, get_enclosing_code(parent, fragment)
    if isinstance(parent, ast.Call) and get_callee_name(parent) in ("range", "arange"):
        kinds = ("end",) if len(parent.args) == 1 else ("start", "end", "step")
        for argument, kind in zip(parent.args, kinds, strict=False):
            if argument is node:
                return kind, parent
    return None


def find_indexed_subscript(node: ast.AST, fragment: SourceFragment) -> ast.Subscript | None:
    """Return the subscript in which `node` is the index for one axis."""
    parent = fragment.parents[node]
    if isinstance(parent, ast.Tuple):
        node = parent
        parent = fragment.parents[parent]
    if not isinstance(parent, ast.Subscript) or parent.slice is not node:
        return None
    is_concatenation = fragment.get_text(parent.value).endswith((".r_", ".c_"))
    return None if is_concatenation else parent


def _get_role(node: ast.AST, fragment: SourceFragment, context: RepairContext) -> FindingArguments:
    if bound := find_bound(node, fragment):
        return _BOUND_ROLES[bound[0]], node, bound[1]
    if subscript := find_indexed_subscript(node, fragment):
        is_key = fragment.get_text(subscript.value) in find_dictionary_names(fragment)
        return "the key {} in {}" if is_key else "the index {} in {}", node, subscript
    match parent := fragment.parents[node]:
        case ast.BinOp(op=operator) if type(operator) in _OPERAND_ROLES:
            left_role, right_role = _OPERAND_ROLES[type(operator)]
            return left_role if node is parent.left else right_role, node, parent
        case ast.Compare():
            return "{} in the comparison {}", node, parent
        case ast.Call() if node in parent.args:
            if get_callee_name(parent) == "append" and len(parent.args) == 1:
                return "the appended value {} in {}", node, parent
            return "the argument {} in {}", node, parent
        case ast.Subscript() | ast.Attribute():
            return "{} in {}", node, get_enclosing_code(parent, fragment)
        case ast.stmt():
            return _get_role_in_statement(node, parent, fragment, context)
    return "{} in {}", node, get_enclosing_code(node, fragment)


def _get_role_in_statement(
    node: ast.AST, statement: ast.stmt, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    match statement:
        case ast.Return():
            return "the returned value {}", node
        case ast.Assign([target], value) if value is node:
            if _is_initialization(target, fragment, context):
                return "the initial value {} of {}", node, target
            return "the value {} assigned to {}", node, target
    return "{} in {}", node, statement


def _is_initialization(target: ast.expr, fragment: SourceFragment, context: RepairContext) -> bool:
    """Return whether `target` is the first of several assignments, and is outside any loop."""
    variables = context.variables
    if not isinstance(target, ast.Name) or variables.first_stores.get(target.id) is not target:
        return False
    return variables.store_counts[target.id] > 1 and not get_enclosing_loop(target, fragment)
