"""Operators that add or remove a term, a sign, a power or a rounding."""

import ast
from copy import replace

from grader.repair.context import SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    Edits,
    replace_expression,
    replace_node,
    replace_with_child,
    wrap_node,
)
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_results, select_values
from grader.repair.wording.roles import describe_role
from grader.repair.wording.symbols import (
    MISSING_OPERAND_TEMPLATES,
    describe_extra_operand,
    describe_extra_unary_operator,
)
from grader.repair.wording.variables import describe_missing_variable

# In a longer fragment, adding numbers to every value would give too many edits.
MAX_LINES_TO_ADD_NUMBERS = 11

_MISSING_CONSTANT_TEMPLATES = {
    "+": "a constant needs to be added to {}",
    "-": "a constant needs to be subtracted from {}",
}
_MAX_MODULUS = 1000
_MIN_MODULUS = 2  # Exclusive, as _MAX_MODULUS is.
_MAX_LENGTH_MODULI = 2
_MAX_MODULI = 4


@register_operator(ast.BinOp, mistake_id="extra-part", cost=COST_PER_EDIT)
def remove_operand(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a + b` -> `a`"""
    for kept, removed in ((node.left, node.right), (node.right, node.left)):
        edit = replace_with_child(
            fragment, node, kept, cost=_get_operand_removal_cost(removed, node)
        )
        edit = replace(edit, highlight=fragment.get_byte_range(removed))
        yield edit.with_finding(*describe_extra_operand(node, removed, fragment))


def _get_operand_removal_cost(operand: ast.expr, operation: ast.BinOp) -> float:
    if operand is operation.left and isinstance(operation.op, ast.Div | ast.Pow | ast.Mod):
        return 2.2
    if isinstance(operation.op, ast.Pow):
        return 1.45
    if isinstance(operand, ast.Constant) or get_callee_name(operand) == "len":
        return 1
    return 1.25 if isinstance(operand, ast.Name) else 1.7


@register_operator(ast.UnaryOp, mistake_id="wrong-sign", cost=0.8)
def remove_unary_operator(
    node: ast.UnaryOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`-a` -> `a`"""
    edit = replace_with_child(fragment, node, node.operand)
    yield edit.with_finding(*describe_extra_unary_operator(node, fragment))


@register_operator(selector=select_values, mistake_id="wrong-sign", cost=2)
def negate_argument(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`np.exp(a)` -> `np.exp(-a)`"""
    if get_callee_name(fragment.parents[node]) and not context.variables.is_integer_variable(node):
        edit = wrap_node(fragment, node, "-{}")
        template = "the argument {} in {} has the wrong sign"
        yield edit.with_finding(template, node, fragment.parents[node])


@register_operator(selector=select_values, mistake_id="missing-part", cost=COST_PER_EDIT)
def square_value(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a - b` -> `(a - b) ** 2`"""
    if not context.variables.is_integer_variable(node):
        edit = wrap_node(fragment, node, "{} ** 2", cost=_get_square_cost(node))
        yield edit.with_finding(*describe_role(node, "is not squared", fragment, context))


def _get_square_cost(node: ast.expr) -> float:
    return 1.7 if isinstance(node, ast.BinOp) else 2.2


@register_operator(selector=select_values, mistake_id="missing-part", cost=2.3)
def add_number(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a` -> `a - 1`, or with a number from the stub"""
    if len(fragment.lines) > MAX_LINES_TO_ADD_NUMBERS:
        return
    if not context.variables.is_integer_variable(node):
        for number in dict.fromkeys([1, *context.stub_numbers]):
            for sign in "-+":
                edit = wrap_node(fragment, node, f"{{}} {sign} {number:g}")
                yield edit.with_finding(_MISSING_CONSTANT_TEMPLATES[sign], node)


@register_operator(selector=select_values, mistake_id="missing-part", cost=COST_PER_EDIT)
def combine_with_unused_variable(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a` -> `a * unused`"""
    variables = context.variables
    for name in variables.value_names:
        if variables.load_counts[name] or name in variables.integer_names:
            continue
        cost = _get_unused_variable_cost(is_result=node in select_results(fragment, context))
        for symbol in "+-*/@":
            edit = wrap_node(fragment, node, f"{{}} {symbol} {name}", cost=cost)
            template = MISSING_OPERAND_TEMPLATES[symbol]
            finding = describe_missing_variable(name, node, template, fragment, context=context)
            yield edit.with_finding(*finding)


def _get_unused_variable_cost(*, is_result: bool) -> float:
    return 1.3 if is_result else 1.7


@register_operator(selector=select_results, mistake_id="missing-part", cost=3.1)
def combine_with_any_value(
    node: ast.expr, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a` -> `a + b`, for every variable and subscript in the fragment"""
    variables = context.variables
    operands = [name for name in variables.value_names if name not in variables.list_names]
    operands += map(fragment.get_text, fragment.find_nodes(ast.Subscript))
    for operand in dict.fromkeys(operands):
        for symbol in "+-*/":
            edit = wrap_node(fragment, node, f"{{}} {symbol} {operand}")
            yield edit.with_finding(MISSING_OPERAND_TEMPLATES[symbol], node)


@register_operator(ast.BinOp, mistake_id="wrong-function", cost=1.1)
def round_quotient_up(node: ast.BinOp, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a // b` -> `int(np.ceil(a / b))`"""
    if isinstance(node.op, ast.FloorDiv):
        quotient = f"{fragment.format_operand(node.left)} / {fragment.format_operand(node.right)}"
        edit = replace_node(fragment, node, f"int(np.ceil({quotient}))")
        yield edit.with_finding("{} rounds down, but it should round up", node)


@register_operator(ast.Call, mistake_id="wrong-function", cost=1.1)
def round_conversion_up(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`round(a / b)` -> `int(np.ceil(a / b))`"""
    match node:
        case ast.Call(ast.Name("int" | "round"), [ast.BinOp() as value]):
            edit = replace_node(fragment, node, f"int(np.ceil({fragment.get_text(value)}))")
            yield edit.with_finding("{} does not always round up, but it should", node)


@register_operator(ast.BinOp, mistake_id="extra-part", cost=1.5)
def remove_middle_operand(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a / 2 * b` -> `a / b`"""
    match node:
        case ast.BinOp(ast.BinOp(left, ast.Div(), ast.Constant() as number), ast.Mult(), right):
            edit = replace_node(
                fragment,
                node,
                f"{fragment.format_operand(left)} / {fragment.format_operand(right)}",
            )
            yield edit.with_finding(
                "{} divides by {} and multiplies by {}, but it should only divide by the latter",
                node,
                number,
                right,
            )


@register_operator(ast.BinOp, ast.Name, mistake_id="missing-part", cost=2.2)
def add_remainder(
    node: ast.BinOp | ast.Name, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a[i + n]` -> `a[(i + n) % len(a)]`, in code without arrays"""
    if context.uses_arrays or context.infer_type(node) != "int":
        return
    if isinstance(node, ast.Name):
        is_candidate = node.id in context.variables.parameters and isinstance(node.ctx, ast.Load)
    else:
        is_candidate = isinstance(node.op, ast.Add | ast.Sub)
    if is_candidate:
        finding = describe_role(
            node, "does not wrap around: it needs a remainder", fragment, context
        )
        for modulus in list_moduli(fragment, context):
            yield wrap_node(fragment, node, f"{{}} % {modulus}").with_finding(*finding)


def list_moduli(fragment: SourceFragment, context: RepairContext) -> list[str]:
    """Return the lengths of the sequence parameters, and the larger numbers of the code or stub."""
    names = context.list_names_of_type(*SEQUENCE_TYPES)
    numbers = [node.value for node in fragment.find_nodes(ast.Constant)]
    numbers += context.stub_numbers
    moduli = [f"len({name})" for name in names[:_MAX_LENGTH_MODULI]]
    moduli += [
        f"{number:g}"
        for number in numbers
        if isinstance(number, int | float) and _MIN_MODULUS < number < _MAX_MODULUS
    ]
    return list(dict.fromkeys(moduli))[:_MAX_MODULI]


@register_operator(ast.BinOp, ast.Call, mistake_id="unguarded-overflow", cost=1)
def replace_square_with_product(
    node: ast.BinOp | ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a ** 2` -> `a * a`, which gives inf where the power raised OverflowError"""
    match node:
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)) | ast.Call(
            ast.Name("pow") | ast.Attribute(attr="pow"), [base, ast.Constant(2)]
        ):
            # Inside a `try`, this edit would only keep the cases from reaching a faulty handler.
            is_in_try = any(isinstance(each, ast.Try) for each in fragment.iterate_ancestors(node))
            if context.error_name == "OverflowError" and not is_in_try:
                factor = fragment.format_operand(base)
                edit = replace_expression(fragment, node, f"{factor} * {factor}")
                yield edit.with_finding(
                    "{} raises OverflowError for a very large value, and nothing handles that", node
                )
