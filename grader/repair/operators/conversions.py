"""Operators for a value of the wrong type."""

import ast

from grader.repair.context import COLLECTION_TYPES, RepairContext
from grader.repair.edits import Edits, replace_node, wrap_node
from grader.repair.fragment import SourceFragment
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.roles import describe_role

# By a part of Python's TypeError message, the templates that may give an operand the right type.
_TEMPLATES_BY_MESSAGE = {
    "list": ("[{}]", "list({})", "len({})"),
    "tuple": ("({},)", "tuple({})", "list({})", "{}[0]", "{}[1]"),
    "str": ("str({})", "int({})", "ord({})", "chr({})"),
    "not iterable": ("[{}]", "({},)", "range({})", "str({})"),
    "interpreted as an integer": ("len({})",),
    "not subscriptable": ("list({})", "str({})"),
    "has no len": ("list({})", "str({})"),
    "sequence": ("np.array({})",),
    "unhashable": ("tuple({})",),
}
_PREDICATE_BY_TEMPLATE = {
    "[{}]": "is used by itself, but a list that contains it is needed",
    "({},)": "is used by itself, but a tuple that contains it is needed",
    "list({})": "needs to be converted to a list",
    "tuple({})": "needs to be converted to a tuple",
    "str({})": "needs to be converted to a string",
    "int({})": "needs to be converted to an integer",
    "np.array({})": "needs to be converted to a NumPy array",
    "ord({})": "is a character, but its code is needed",
    "chr({})": "is a character code, but the character is needed",
    "len({})": "is a collection, but its length is needed",
    "range({})": "is a number, but a loop needs a range",
    "{}[0]": "is a whole collection, but one of its elements is needed",
    "{}[1]": "is a whole collection, but one of its elements is needed",
}
_INPUT_TYPES_BY_TEMPLATE = {
    "np.array({})": ("list", "tuple"),
    "ord({})": ("str",),
    "chr({})": ("int",),
    "range({})": ("int",),
    "len({})": COLLECTION_TYPES,
    "{}[0]": ("tuple",),
    "{}[1]": ("tuple",),
}
_EMPTY_LITERALS = {
    "[]": "a list",
    "()": "a tuple",
    "{}": "a dictionary",
    '""': "a string",
    "set()": "a set",
    "0": "a number",
}


@register_operator(ast.expr, mistake_id="missing-conversion", cost=COST_PER_EDIT)
def convert_type(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a + b` -> `a + [b]`, `a + str(b)` and others, on the line of a TypeError"""
    if context.error_name != "TypeError" or not context.is_on_error_line(node):
        return
    if not _is_operand_value(node, fragment, context):
        return
    type_name = context.infer_type(node)
    templates = [
        template
        for text, options in _TEMPLATES_BY_MESSAGE.items()
        if text in context.error_message
        for template in options
        if _can_convert(type_name, template)
    ]
    is_named = context.is_named_in_error(type_name) or f'"{type_name}"' in context.error_message
    for template in dict.fromkeys(templates):
        edit = wrap_node(fragment, node, template, cost=1.3 if is_named else 1.5)
        predicate = _PREDICATE_BY_TEMPLATE[template]
        yield edit.with_finding(*describe_role(node, predicate, fragment, context))


def _is_operand_value(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> bool:
    """Return whether `node` is a value that an operation, a call or a loop reads."""
    if isinstance(node, ast.Slice | ast.Starred) or fragment.is_callee(node):
        return False
    if isinstance(fragment.parents[node], ast.Expr | ast.Assign | ast.Return):
        return False
    if isinstance(node, ast.Name) and node.id not in context.variables.names:
        return False
    return isinstance(getattr(node, "ctx", None), ast.Load | None)


def _can_convert(type_name: str, template: str) -> bool:
    """Return whether `template` suits a value of `type_name`, which is empty if it is unknown."""
    if not type_name:
        return True
    if template in _INPUT_TYPES_BY_TEMPLATE:
        return type_name in _INPUT_TYPES_BY_TEMPLATE[template]
    return not template.startswith(f"{type_name}(")


@register_operator(ast.Assign, mistake_id="missing-conversion", cost=COST_PER_EDIT)
def replace_empty_literal(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a = ()` -> `a = []`, and likewise among `{}`, `""`, `set()` and `0`"""
    old_literal = fragment.get_text(node.value).replace("'", '"')
    if old_literal not in _EMPTY_LITERALS or context.uses_arrays:
        return
    is_type_error = context.error_name in ("TypeError", "AttributeError", "IndexError")
    for literal, description in _EMPTY_LITERALS.items():
        if literal != old_literal:
            edit = replace_node(fragment, node.value, literal, cost=1.1 if is_type_error else 2.3)
            template = (
                f"{{}} creates {_EMPTY_LITERALS[old_literal]}, but the code needs {description}"
            )
            yield edit.with_finding(template, node)


@register_operator(ast.Assign, mistake_id="missing-conversion", cost=1.1)
def convert_assigned_value(
    node: ast.Assign, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`b = a[:]` -> `b = list(a[:])`, if the error names the type of `b`"""
    match node:
        case ast.Assign([ast.Name(name)], ast.Name() | ast.Subscript() | ast.Call() as value):
            type_name = context.variable_types.get(name, "")
            is_convertible = type_name not in ("", "list", "ndarray", "NoneType")
            if is_convertible and context.is_named_in_error(type_name):
                edit = wrap_node(fragment, value, "list({})")
                yield edit.with_finding(
                    "{} is not a list, but {} is later used as one", value, node.targets[0]
                )
