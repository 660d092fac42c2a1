"""Operators that copy, convert, transpose, invert or join NumPy arrays."""

import ast
import re

from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_node, replace_with_child, wrap_node
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_operands, select_results
from grader.repair.wording.facts import get_enclosing_code
from grader.repair.wording.roles import describe_role
from grader.repair.wording.statements import describe_missing_copy
from grader.repair.wording.variables import describe_missing_variable

ARRAY_CONSTRUCTORS = ("array", "zeros_like", "ones_like", "empty_like", "asarray", "full")
FLOAT_COPY_TEMPLATE = "np.array({}, dtype=float)"
# Each code template, with the template of its finding.
RESULT_TEMPLATES = {
    "{}[0]": "only the first element of {} is needed, not the whole value",
    "{}[-1]": "only the last element of {} is needed, not the whole value",
    "{}[1:]": "{} has an extra element at the start",
    "{}[:-1]": "{} has an extra element at the end",
    "abs({})": "{} needs an absolute value",
    "{}.T": "{} needs a transpose",
    "[{}]": "{} needs to be inside a list",
    "int({})": "{} is not converted to an integer",
    "float({})": "{} is not converted to a floating-point number",
    "np.linalg.inv({})": "the matrix {} is not inverted",
    "np.sum({})": "the elements of {} are not summed",
    "np.mean({})": "the elements of {} are not averaged",
    "np.sqrt({})": "{} needs a square root",
    "np.max({})": "only the largest element of {} is needed, not the whole value",
    "np.array({})": "{} is not converted to a new NumPy array",
    "np.ravel({})": "{} has the wrong shape: a 1-D array is needed",
}
OPERAND_TEMPLATES = {
    "np.ravel({})": "{} has the wrong shape for {}: a 1-D array is needed",
    "np.reshape({}, (-1, 1))": "{} has the wrong shape for {}: a 2-D column is needed",
    "np.array({})": "{} is not converted to a new NumPy array in {}",
    "np.sum({})": "the elements of {} are not summed in {}",
    "np.linalg.inv({})": "the matrix {} is not inverted in {}",
}


# Copies and conversions


@register_operator(selector=select_results, mistake_id="shared-array", cost=1.1)
def copy_stored_array(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`b = a` -> `b = np.array(a, dtype=float)`"""
    if isinstance(fragment.parents[node], ast.Return | ast.AugAssign):
        return
    if isinstance(node, ast.Name) or get_callee_name(node) in ("copy", *ARRAY_CONSTRUCTORS):
        edit = wrap_node(fragment, node, FLOAT_COPY_TEMPLATE)
        yield edit.with_finding(*describe_missing_copy(node, fragment))


@register_operator(ast.List, mistake_id="shared-array", cost=1.6)
def copy_first_element(node: ast.List, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`[a]` -> `[np.array(a, dtype=float)]`"""
    if node.elts and isinstance(node.elts[0], ast.Name):
        edit = wrap_node(fragment, node.elts[0], FLOAT_COPY_TEMPLATE)
        yield edit.with_finding(*describe_missing_copy(node.elts[0], fragment))


@register_operator(selector=select_results, mistake_id="missing-part", cost=2.1)
def convert_result(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return a` -> `return np.sum(a)`, and the other RESULT_TEMPLATES"""
    for template, finding_template in RESULT_TEMPLATES.items():
        edit = wrap_node(fragment, node, template)
        yield edit.with_finding(finding_template, node)


@register_operator(selector=select_operands, mistake_id="missing-part", cost=2.6)
def convert_operand(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a - b` -> `a - np.ravel(b)`, and the other OPERAND_TEMPLATES"""
    if not context.variables.is_integer_variable(node) and context.infer_type(node) != "float":
        for template, finding_template in OPERAND_TEMPLATES.items():
            edit = wrap_node(fragment, node, template)
            yield edit.with_finding(finding_template, node, fragment.parents[node])


@register_operator(ast.Call, mistake_id="wrong-function", cost=1.5)
def allocate_one_column(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`np.ones_like(a)` -> `np.ones((len(a), 1))`"""
    match node:
        case ast.Call(ast.Attribute(module, "ones_like" | "zeros_like" as name), [prototype]):
            function = f"{fragment.get_text(module)}.{name.removesuffix('_like')}"
            text = f"{function}((len({fragment.get_text(prototype)}), 1))"
            edit = replace_node(fragment, node, text)
            template = "{} has the shape of {}, but a single column is needed"
            yield edit.with_finding(template, node, prototype)


# Linear algebra


@register_operator(selector=select_operands, mistake_id="missing-transpose", cost=COST_PER_EDIT)
def add_transpose(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a @ b` -> `a.T @ b`"""
    if not context.variables.is_integer_variable(node):
        cost = _get_transpose_cost(fragment.get_text(fragment.parents[node]))
        edit = wrap_node(fragment, node, "{}.T", cost=cost)
        yield edit.with_finding("{} needs a transpose in {}", node, fragment.parents[node])


def _get_transpose_cost(parent_text: str) -> float:
    has_matrix_product = re.search(r"@|dot|matmul", parent_text)
    return 0.95 if has_matrix_product else 2.9


@register_operator(ast.Attribute, mistake_id="extra-part", cost=1)
def remove_transpose(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a.T` -> `a`"""
    if node.attr != "T" or not isinstance(node.ctx, ast.Load):
        return
    if not fragment.get_text(node.value).endswith(("r_", "c_")):  # np.r_ is not an array.
        edit = replace_with_child(fragment, node, node.value)
        template = "{} should not be transposed in {}"
        yield edit.with_finding(template, node.value, get_enclosing_code(node, fragment))


@register_operator(ast.BinOp, mistake_id="wrong-function", cost=1.1)
def replace_power_with_inverse(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a ** -1` -> `np.linalg.inv(a)`"""
    if isinstance(node.op, ast.Pow) and isinstance(node.right, ast.UnaryOp):
        edit = replace_node(fragment, node, f"np.linalg.inv({fragment.get_text(node.left)})")
        yield edit.with_finding("{} is an elementwise power, not a matrix inverse", node)


@register_operator(ast.BinOp, mistake_id="wrong-function", cost=1.7)
def replace_reciprocal_with_inverse(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`1 / a` -> `np.linalg.inv(a)`"""
    if _is_reciprocal(node):
        edit = replace_node(fragment, node, f"np.linalg.inv({fragment.get_text(node.right)})")
        yield edit.with_finding("{} is an elementwise reciprocal, not a matrix inverse", node)


@register_operator(ast.BinOp, mistake_id="wrong-function", cost=2.4)
def replace_division_with_solve(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`b / a` -> `np.linalg.solve(a, b)`"""
    if isinstance(node.op, ast.Div) and not _is_reciprocal(node):
        arguments = f"{fragment.get_text(node.right)}, {fragment.get_text(node.left)}"
        edit = replace_node(fragment, node, f"np.linalg.solve({arguments})")
        template = "{} divides elementwise, but a linear system needs to be solved"
        yield edit.with_finding(template, node)


def _is_reciprocal(node: ast.BinOp) -> bool:
    is_numerator_one = isinstance(node.left, ast.Constant) and node.left.value == 1
    return is_numerator_one and isinstance(node.op, ast.Div)


# Concatenation


@register_operator(ast.BinOp, mistake_id="not-joined", cost=1)
def replace_addition_with_hstack(
    node: ast.BinOp, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`[a] + b` -> `np.hstack([[a], b])`"""
    has_list = isinstance(node.left, ast.List) or isinstance(node.right, ast.List)
    if has_list and isinstance(node.op, ast.Add):
        arrays = f"{fragment.get_text(node.left)}, {fragment.get_text(node.right)}"
        edit = replace_node(fragment, node, f"np.hstack([{arrays}])")
        yield edit.with_finding("{} does not concatenate its operands into one array", node)


@register_operator(ast.Call, mistake_id="not-joined", cost=0.9)
def replace_call_with_hstack(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.array([a, b])` -> `np.hstack([a, b])`"""
    match node:
        case ast.Call(
            ast.Attribute(module, "array" | "column_stack" | "concatenate"),
            [ast.List([_, _, *_]) | ast.Tuple() as arrays],
        ):
            text = f"{fragment.get_text(module)}.hstack({fragment.get_text(arrays)})"
            edit = replace_node(fragment, node, text)
            template = "{} does not concatenate its arrays horizontally"
            yield edit.with_finding(template, node)


@register_operator(ast.Call, mistake_id="not-joined", cost=0.9)
def group_arrays_in_list(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`np.hstack(a, b)` -> `np.hstack([a, b])`"""
    match node:
        case ast.Call(ast.Attribute(attr="hstack" | "column_stack" | "concatenate"), [_, _]):
            arrays = ", ".join(map(fragment.get_text, node.args))
            edit = replace_node(fragment, node, f"{fragment.get_text(node.func)}([{arrays}])")
            template = "{} passes the arrays as two arguments, but one sequence is needed"
            yield edit.with_finding(template, node)


# Missing steps of a formula


@register_operator(ast.Call, mistake_id="wrong-index", cost=1.3)
def allocate_column_vector(
    node: ast.Call, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`np.ones(m)` -> `np.ones((m, 1))`"""
    match node:
        case ast.Call(ast.Attribute(attr="ones" | "zeros"), [size]):
            if isinstance(size, ast.Tuple):
                return
            edit = wrap_node(fragment, size, "({}, 1)")
            yield edit.with_finding(
                "{} is a 1-D array, but a matrix with one column is needed", node
            )


@register_operator(selector=select_results, mistake_id="missing-part", cost=1.7)
def add_dot_product(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a` -> `a - np.dot(b, unused)`, where `unused` is an array parameter that is never read"""
    variables = context.variables
    array_names = context.list_names_of_type("ndarray")
    for unused in variables.parameters:
        if unused in array_names and not variables.load_counts[unused]:
            finding = describe_missing_variable(
                unused, node, "{} is missing a term", fragment, context=context
            )
            for other in array_names:
                for symbol in "-+":
                    edit = wrap_node(fragment, node, f"{{}} {symbol} np.dot({other}, {unused})")
                    yield edit.with_finding(*finding)


@register_operator(selector=select_operands, mistake_id="wrong-index", cost=1.5)
def select_rows(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`f(a)` in a loop over `i` -> `f(a[i:i + 1])`, or `f(a[rows])` if `rows` is never read"""
    variables = context.variables
    if not isinstance(node, ast.Name) or node.id not in variables.parameters:
        return
    if context.infer_type(node) != "ndarray" or not fragment.is_in_loop(node):
        return
    finding = describe_role(
        node, "has all the rows, but only those of this iteration are needed", fragment, context
    )
    for name in context.list_names_of_type("int"):
        if name in variables.store_counts and name not in variables.size_names:
            edit = wrap_node(fragment, node, f"{{}}[{name}:{name} + 1]", cost=1.9)
            yield edit.with_finding(*finding)
    for name in context.list_names_of_type("ndarray", "list", "slice"):
        if not variables.load_counts[name]:
            yield wrap_node(fragment, node, f"{{}}[{name}]").with_finding(*finding)
