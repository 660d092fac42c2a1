"""Findings about an arithmetic, comparison or boolean operator, and about its operands."""

import ast
from functools import cache

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import get_enclosing_code
from grader.repair.wording.numbers import describe_bound_shift

# For an expression that needs another operand, by the symbol that joins it.
MISSING_OPERAND_TEMPLATES = {
    "+": "a value needs to be added to {}",
    "-": "a value needs to be subtracted from {}",
    "*": "{} is missing a factor",
    "/": "{} is missing a divisor",
    "@": "{} is missing a matrix product",
}
INVERTED_PREDICATE = "is inverted, so it is true when it should be false"

_OPERATION_NAMES = {
    "+": "an addition",
    "-": "a subtraction",
    "*": "a multiplication",
    "/": "a division",
    "**": "a power",
    "//": "a floor division",
    "%": "a remainder",
}
_EXCLUDES_EQUAL = "excludes the case where both sides are equal"
_INCLUDES_EQUAL = "also holds when both sides are equal"
_WRONG_DIRECTION = "compares in the wrong direction"
_NEEDS_ORDERING = "tests for equality, but it should test which side is greater"
_NEEDS_EQUALITY = "tests which side is greater, but it should test for equality"
_NEEDS_MEMBERSHIP = "compares with the whole collection, but it should test for membership"
_TESTS_DIFFERENT_OBJECTS = (
    "tests whether both sides are different objects, not whether they are unequal"
)
# By the old and the new symbol.
_PREDICATES = {
    ("*", "@"): "is elementwise, but a matrix product is needed",
    ("@", "*"): "is a matrix product, but an elementwise product is needed",
    ("//", "/"): "rounds the quotient down, so the fractional part is lost",
    ("/", "//"): "gives a float, but an integer division is needed",
    ("//", "%"): "gives the quotient, but the remainder is needed",
    ("/", "%"): "gives the quotient, but the remainder is needed",
    ("%", "//"): "gives the remainder, but the quotient is needed",
    ("%", "/"): "gives the remainder, but the quotient is needed",
    ("^", "**"): "is a bitwise exclusive or in Python, not a power",
    ("&", "and"): "uses a bitwise operator, but a logical operator is needed",
    ("|", "or"): "uses a bitwise operator, but a logical operator is needed",
    ("<", "<="): _EXCLUDES_EQUAL,
    (">", ">="): _EXCLUDES_EQUAL,
    ("<=", "<"): _INCLUDES_EQUAL,
    (">=", ">"): _INCLUDES_EQUAL,
    ("<", ">"): _WRONG_DIRECTION,
    (">", "<"): _WRONG_DIRECTION,
    ("<=", ">="): _WRONG_DIRECTION,
    (">=", "<="): _WRONG_DIRECTION,
    ("<=", ">"): _WRONG_DIRECTION,
    (">=", "<"): _WRONG_DIRECTION,
    ("==", "!="): INVERTED_PREDICATE,
    ("!=", "=="): INVERTED_PREDICATE,
    ("==", "<"): _NEEDS_ORDERING,
    ("==", ">"): _NEEDS_ORDERING,
    ("==", ">="): "excludes the case where the left side is greater",
    ("==", "<="): "excludes the case where the left side is smaller",
    ("!=", "<"): "also holds when the left side is greater",
    ("!=", ">"): "also holds when the left side is smaller",
    ("<", ">="): _WRONG_DIRECTION,
    (">", "<="): _WRONG_DIRECTION,
    ("<=", "=="): "also holds when the left side is smaller",
    (">=", "=="): "also holds when the left side is greater",
    ("<", "!="): "excludes the case where the left side is greater",
    (">", "!="): "excludes the case where the left side is smaller",
    ("<", "=="): _NEEDS_EQUALITY,
    (">", "=="): _NEEDS_EQUALITY,
    ("in", "not in"): INVERTED_PREDICATE,
    ("not in", "in"): INVERTED_PREDICATE,
    ("==", "in"): _NEEDS_MEMBERSHIP,
    ("!=", "not in"): _NEEDS_MEMBERSHIP,
    ("is not", "!="): _TESTS_DIFFERENT_OBJECTS,
    ("is", "=="): "tests whether both sides are the same object, not whether they are equal",
    ("and", "or"): "requires both sides to be true, but one should be enough",
    ("or", "and"): "holds when either side is true, but both sides should be required",
}
# Added to a predicate about the condition of a loop that has a counter.
_LOOP_CONSEQUENCES = {
    _EXCLUDES_EQUAL: ", so the loop stops one iteration too early",
    _INCLUDES_EQUAL: ", so the loop runs one iteration too many",
}
# For an extra right operand `{0}` in the operation `{1}`, whose left operand is `{2}`.
_EXTRA_OPERAND_TEMPLATES: dict[type, str] = {
    ast.Add: "{0} should not be added in {1}",
    ast.Sub: "{0} should not be subtracted in {1}",
    ast.Mult: "{1} has an extra factor, {0}",
    ast.MatMult: "{1} has an extra factor, {0}",
    ast.Div: "{2} should not be divided by {0}",
    ast.FloorDiv: "{2} should not be divided by {0}",
    ast.Pow: "{2} should not be raised to the power {0}",
}
_RIGHT_OPERAND_ROLES: dict[type, str] = {
    ast.Div: "divisor",
    ast.FloorDiv: "divisor",
    ast.Mod: "right operand",
    ast.Pow: "exponent",
}
_SWAPPED_OPERAND_TEMPLATES: dict[type, str] = {
    ast.Sub: "{} subtracts in the wrong order, so its sign is reversed",
    ast.Div: "{} has its numerator and divisor swapped",
    ast.FloorDiv: "{} has its numerator and divisor swapped",
    ast.MatMult: "the matrix product {} has its operands in the wrong order",
    ast.Pow: "{} has its base and exponent swapped",
    ast.Add: "{} concatenates its operands in the wrong order",
}


def name_condition(node: ast.AST, fragment: SourceFragment) -> str:
    """Return the template that names `node` as a condition, if it is one or is part of one."""
    parent = fragment.parents[node]
    if isinstance(parent, ast.BoolOp):
        is_loop_condition = isinstance(fragment.parents[parent], ast.While)
        return "the loop condition {}" if is_loop_condition else "the condition {}"
    if isinstance(parent, ast.While):
        return "the loop condition {}"
    if isinstance(node, ast.Compare) or getattr(parent, "test", None) is node:
        return "the condition {}"
    return "{}"


def name_operation(node: ast.AST, fragment: SourceFragment) -> str:
    """Return the template that names the operation of `node`."""
    match node:
        case ast.Compare(ops=[_, _, *_]):
            return "a comparison in {}"
        case ast.Compare() | ast.BoolOp():
            return name_condition(node, fragment)
    return "{}"


def is_counter_condition(node: ast.AST, fragment: SourceFragment, context: RepairContext) -> bool:
    """Return whether `node` compares an integer variable, and a `while` loop ends when it fails."""
    if not isinstance(node, ast.Compare):
        return False
    parent = fragment.parents[node]
    if isinstance(parent, ast.BoolOp) and isinstance(parent.op, ast.And):
        parent = fragment.parents[parent]
    has_counter = any(map(context.variables.is_integer_variable, [node.left, *node.comparators]))
    return has_counter and isinstance(parent, ast.While)


@cache
def build_symbol_template(subject: str, old_symbol: str, new_symbol: str, is_counter: bool) -> str:
    """Return the template for a change of symbol. `subject` is from `name_operation`."""
    predicate = _PREDICATES.get((old_symbol, new_symbol))
    if predicate is None:
        old_name = _OPERATION_NAMES.get(old_symbol)
        new_name = _OPERATION_NAMES.get(new_symbol)
        if not old_name or not new_name:
            return f"{subject} uses the wrong operator"
        predicate = f"is {old_name}, but {new_name} is needed"
    consequence = _LOOP_CONSEQUENCES.get(predicate, "") if is_counter else ""
    return f"{subject} {predicate}{consequence}"


def describe_extra_operand(
    node: ast.BinOp, operand: ast.expr, fragment: SourceFragment
) -> FindingArguments:
    """Describe `operand`, which the edit removes from `node`."""
    is_right = operand is node.right
    is_offset = is_right and isinstance(node.op, ast.Add | ast.Sub)
    is_off_by_one = is_offset and fragment.get_text(operand) == "1"
    if is_off_by_one and (finding := describe_bound_shift(operand, -1, fragment)):
        return finding
    is_symmetric = isinstance(node.op, ast.Add | ast.Mult | ast.MatMult)
    template = _EXTRA_OPERAND_TEMPLATES.get(type(node.op))
    if template and (is_right or is_symmetric):
        return template, operand, node, node.left
    if isinstance(node.op, ast.Sub):
        return "{} should not be subtracted from {}", node.right, operand
    is_formatting = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
    if isinstance(node.op, ast.Mod) and is_right and not is_formatting:
        return "{} should not be reduced modulo {}", node.left, operand
    role = None if is_right else _RIGHT_OPERAND_ROLES.get(type(node.op))
    if role:
        return f"{{}} should not operate on {{}}: only its {role} is needed", node, operand
    return "{} has an extra operation with {}", node, operand


def describe_extra_unary_operator(node: ast.UnaryOp, fragment: SourceFragment) -> FindingArguments:
    if isinstance(node.op, ast.Not):
        return f"{name_condition(node, fragment)} {INVERTED_PREDICATE}", node
    code = get_enclosing_code(node, fragment)
    if isinstance(node.op, ast.USub):
        return "{} in {} has the wrong sign", node, code
    return "{} in {} has an extra unary operator", node, code


def describe_swapped_operands(node: ast.BinOp) -> FindingArguments:
    default_template = "{} has its operands in the wrong order"
    return _SWAPPED_OPERAND_TEMPLATES.get(type(node.op), default_template), node


def describe_grouping(node: ast.BinOp, inner: ast.BinOp) -> FindingArguments:
    """Describe `node`, whose operand `inner` should not be evaluated as a unit."""
    return "parentheses are missing or misplaced in {}, so {} is computed first", node, inner
