"""Operators on `self` and its attributes, in a method."""

import ast
import difflib

from grader.models.names import MISSPELLED_CONSTRUCTORS
from grader.repair.context import RepairContext
from grader.repair.edits import Edit, Edits, insert_line, replace_node, replace_range
from grader.repair.fragment import SourceFragment
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_insertion_points

_MIN_MISSPELLING_SIMILARITY = 0.7  # As difflib measures it, from 0 to 1.


@register_operator(ast.FunctionDef, mistake_id="missing-self", cost=0)
def add_self_parameter(
    node: ast.FunctionDef, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def fit(X, y):` -> `def fit(self, X, y):`"""
    is_method = context.is_method and fragment.parents[node] is fragment.tree
    if is_method and "self" not in context.variables.parameters:
        start = fragment.get_byte_range(node)[0]
        offset = fragment.source_bytes.index(b"(", start) + 1
        text = "self, " if ast.unparse(node.args) else "self"
        edit = Edit(
            (start, fragment.source_bytes.index(b")", offset) + 1), ((offset, offset, text),)
        )
        yield edit.with_finding("the def line of {} has no parameter for `self`", node.name)


@register_operator(ast.FunctionDef, mistake_id="misspelt-constructor", cost=0)
def rename_constructor(
    node: ast.FunctionDef, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`def _init_(self):` -> `def __init__(self):`"""
    if context.is_method and node.name in MISSPELLED_CONSTRUCTORS:
        start = fragment.source_bytes.index(node.name.encode(), fragment.get_byte_range(node)[0])
        edit = replace_range((start, start + len(node.name)), "__init__")
        yield edit.with_finding("{} is never called, because it is not named `__init__`", node.name)


@register_operator(ast.Name, mistake_id="missing-self", cost=COST_PER_EDIT)
def add_self_prefix(node: ast.Name, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`rate * slope` -> `self.rate * slope`, and `coef_ = w` -> `self.coef_ = w`"""
    if not _has_self(context) or node.id == "self":
        return
    is_named = context.is_named_in_error(node.id)
    if not is_named and node.id not in context.attribute_names:
        return
    uses = [use for use in fragment.find_nodes(ast.Name) if use.id == node.id]
    is_local = node.id in context.variables.first_stores
    if is_local:
        template = "{} is a local variable, which is lost when the method returns, not an attribute"
    elif node.id in context.variables.parameters:
        template = "{} is the parameter, not the attribute of the same name"
    else:
        template = "{} is written without `self.`, so Python does not look for it on the instance"
    start, end = fragment.get_byte_range(node)
    cost = 0.3 if is_named or is_local else 1.2
    yield Edit((start, end), ((start, start, "self."),), cost=cost).with_finding(template, node)
    if len(uses) > 1 and node is uses[0]:
        offsets = [fragment.get_byte_range(use)[0] for use in uses]
        insertions = tuple((offset, offset, "self.") for offset in offsets)
        yield Edit((start, end), insertions, cost=cost).with_finding(template, node)


@register_operator(ast.Attribute, mistake_id="wrong-attribute", cost=COST_PER_EDIT)
def replace_attribute(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`self.coeff_` -> `self.coef_`, and `self.low` -> `self.high`"""
    owner = fragment.get_text(node.value)
    is_other_instance = owner in context.variables.names and node.attr in context.attribute_names
    if not (is_other_instance or _is_own_attribute(node, fragment, context)):
        return
    uses = [
        use for use in fragment.find_nodes(ast.Attribute) if ast.unparse(use) == ast.unparse(node)
    ]
    for name in context.attribute_names:
        if name == node.attr:
            continue
        is_named = context.is_named_in_error(name) or context.is_named_in_error(node.attr)
        similarity = difflib.SequenceMatcher(None, name.lower(), node.attr.lower()).ratio()
        if similarity >= _MIN_MISSPELLING_SIMILARITY:
            cost = 0.2 if is_named else 0.9
            template = "the name of the attribute {} differs from the one that is used elsewhere"
        else:
            cost = 1 if is_named else 1.7
            template = "{} is not the attribute that is needed there"
        yield replace_node(fragment, node, f"{owner}.{name}", cost=cost).with_finding(
            template, node
        )
        if len(uses) > 1 and node is uses[0] and cost <= 1:
            replacements = tuple((*fragment.get_byte_range(use), f"{owner}.{name}") for use in uses)
            edit = Edit(fragment.get_byte_range(node), replacements, cost=cost)
            yield edit.with_finding(template, node)


@register_operator(ast.Attribute, mistake_id="wrong-variable", cost=COST_PER_EDIT)
def replace_attribute_with_variable(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`self.X @ w` -> `X @ w`"""
    if _is_own_attribute(node, fragment, context) and isinstance(node.ctx, ast.Load):
        for name in context.variables.value_names:
            if name != "self":
                edit = replace_node(fragment, node, name, cost=0.8 if name == node.attr else 2.2)
                yield edit.with_finding("{} is not the value that is needed there", node)


@register_operator(ast.Name, ast.Constant, mistake_id="wrong-variable", cost=2.1)
def replace_value_with_attribute(
    node: ast.Name | ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`0.1 * slope` -> `self.rate * slope`"""
    if isinstance(node, ast.Constant):
        is_replaceable = type(node.value) in (int, float)
    else:
        is_variable = node.id in context.variables.value_names and node.id != "self"
        is_replaceable = is_variable and isinstance(node.ctx, ast.Load)
    if is_replaceable and _has_self(context):
        for name in context.attribute_names:
            edit = replace_node(fragment, node, f"self.{name}")
            yield edit.with_finding("{} is used where an attribute is needed", node)


@register_operator(ast.BinOp, ast.Return, mistake_id="missing-part", cost=1.9)
def add_attribute_operand(
    node: ast.BinOp | ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`X @ self.coef_` -> `X @ self.coef_ + self.intercept_`, for an attribute that is not read"""
    value = node.value if isinstance(node, ast.Return) else node
    if value is None or not _has_self(context):
        return
    read_names = {
        each.attr for each in fragment.find_nodes(ast.Attribute) if isinstance(each.ctx, ast.Load)
    }
    for name in context.attribute_names:
        if name not in read_names and context.variable_types.get(f"self.{name}") in (
            "int",
            "float",
            "ndarray",
        ):
            for symbol in "+-*/":
                text = f"(({fragment.get_text(value)}) {symbol} self.{name})"
                edit = replace_range(fragment.get_byte_range(value), text)
                yield edit.with_finding("{} leaves out one of the instance's attributes", value)


@register_operator(selector=select_insertion_points, mistake_id="returns-nothing", cost=0.5)
def add_return_self(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`self.fitted = True` -> `return self` after it, at the end of a method"""
    if _is_method_end(point, context) and not isinstance(point.next_statement, ast.Return):
        assert isinstance(point.parent, ast.FunctionDef)
        if point.parent.name != "__init__":
            edit = insert_line(fragment, point, "return self")
            yield edit.with_finding("{} ends without returning the instance", point.parent.name)


@register_operator(
    selector=select_insertion_points, mistake_id="missing-attribute", cost=COST_PER_EDIT
)
def add_attribute_assignment(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`self.a = a` -> `self.b = b` after it, if the error is that `b` is missing"""
    if not _is_method_end(point, context):
        return
    assert isinstance(point.parent, ast.FunctionDef)
    stored_names = {
        each.attr for each in fragment.find_nodes(ast.Attribute) if isinstance(each.ctx, ast.Store)
    }
    for attribute in context.attribute_names:
        if attribute not in stored_names and context.is_named_in_error(attribute):
            for name in context.variables.names:
                cost = 0.4 if name == attribute else 1.5
                edit = insert_line(fragment, point, f"self.{attribute} = {name}", cost=cost)
                yield edit.with_finding("{} leaves an attribute unset", point.parent.name)


def _is_method_end(point: InsertionPoint, context: RepairContext) -> bool:
    """Return whether `point` is at the end of a method's body, or before its final `return`."""
    return (
        _has_self(context)
        and isinstance(point.parent, ast.FunctionDef)
        and isinstance(point.next_statement, ast.Return | None)
        and not isinstance(point.previous_statement, ast.Return)
    )


def _has_self(context: RepairContext) -> bool:
    return context.is_method and "self" in context.variables.parameters


def _is_own_attribute(
    node: ast.Attribute, fragment: SourceFragment, context: RepairContext
) -> bool:
    return context.is_method and fragment.get_text(node.value) == "self"
