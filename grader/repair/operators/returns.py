"""Operators that add a return statement, or change the value of one."""

import ast
from collections.abc import Iterator

from grader.repair.context import COLLECTION_TYPES, SEQUENCE_TYPES, RepairContext
from grader.repair.edits import (
    Edits,
    insert_line,
    replace_node,
    wrap_node,
)
from grader.repair.fragment import SourceFragment
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import InsertionPoint, select_insertion_points
from grader.repair.wording.symbols import INVERTED_PREDICATE

# A template for a value, what is wrong with the value without it, and its cost.
_Conversion = tuple[str, str, float]

_EMPTY_RESULTS = ("[]", "()", "{}", "-1")  # With the constants, the usual values for "no result".
_NOT_BOOLEAN = "is a number, but a comparison that gives True or False is needed"
_NOT_COMPARED = "needs to be compared with a number, to give True or False"
_NUMBER_TESTS = ("{} > 0", "{} == 1", "{} == 0", "{} > 1", "{} <= 1", "{} == 2")
# By the type of the expected result, each template and what is wrong without it.
_SEQUENCE_CONVERSIONS = {
    "sequence": {
        "{}[::-1]": "is in reverse order",
        "sorted({})": "is not sorted",
        "sorted({}, reverse=True)": "is not sorted in descending order",
        "[item[0] for item in {}]": "holds whole items, but only one field of each is needed",
        "[item[1] for item in {}]": "holds whole items, but only one field of each is needed",
    },
    "str": {
        '"".join({})': "is not joined into one string",
        '" ".join({})': "is not joined into one string",
        "{}[::-1]": "is in reverse order",
        "{}.strip()": "has extra whitespace at an end",
    },
    "number": {
        "len({})": "is a collection, but its length is needed",
        "max({})": "is a collection, but its largest element is needed",
        "min({})": "is a collection, but its smallest element is needed",
        "sum({})": "is a collection, but its sum is needed",
    },
    "bool": {
        f"len({{}}) {test}": "is a collection, but a test of its length is needed"
        for test in ("> 0", "== 1", "== 0")
    },
    "dict": {"dict({})": "is not converted to a dictionary"},
    "set": {"set({})": "is not converted to a set"},
}


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=COST_PER_EDIT)
def add_final_return(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`for ...: if ...: return i` -> `return len(a)` or `return False` after the loop"""
    last_statement = point.previous_statement
    if not isinstance(point.parent, ast.FunctionDef) or point.next_statement:
        return
    if not isinstance(last_statement, ast.For | ast.While | ast.If):
        return
    if not any(isinstance(node, ast.Return) for node in ast.walk(point.parent)):
        return
    if isinstance(last_statement, ast.If):
        template = "nothing is returned when no branch of {} returns"
    else:
        template = "nothing is returned when the loop {} ends without reaching a return"
    for value, cost in _list_final_values(point.parent, context):
        edit = insert_line(
            fragment,
            point,
            f"return {value}",
            cost=cost,
        )
        yield edit.with_finding(template, last_statement)


def _list_final_values(
    function: ast.FunctionDef, context: RepairContext
) -> Iterator[tuple[str, float]]:
    """Yield what `function` may return when nothing else applies, and the cost of each value."""
    if context.expected_type == "number":
        for name in context.list_names_of_type(*COLLECTION_TYPES):
            yield f"len({name})", 0.95
        for name in context.variables.loop_index_names:
            yield f"{name} + 1", 1.4
    is_helper = function.name != context.function_name
    for constant in ["False", "True"] if is_helper else context.expected_constants:
        yield constant, 1


@register_operator(ast.Return, mistake_id="wrong-return-value", cost=COST_PER_EDIT)
def replace_returned_value(
    node: ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return None` or `return "False"` -> the constant that is expected, or `return len(a)`"""
    if context.uses_arrays:
        return
    text = fragment.get_text(node.value) if node.value else ""
    is_literal = isinstance(node.value, ast.Constant | None) or text in _EMPTY_RESULTS
    is_string = isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
    for constant in context.expected_constants:
        template = "{} returns the wrong value for this case"
        if is_string and text.strip("\"'").lower() == constant.lower():
            template = "{} returns a string, not the value that it spells"
        edit = replace_node(fragment, node, f"return {constant}", cost=0.95 if is_literal else 1.9)
        yield edit.with_finding(template, node)
    if context.expected_type == "number":
        for name in context.list_names_of_type(*COLLECTION_TYPES):
            if name != text:  # Otherwise convert_returned_value says more.
                edit = replace_node(fragment, node, f"return len({name})", cost=1.9)
                yield edit.with_finding("{} does not return the length that is needed", node)


@register_operator(ast.Return, mistake_id="wrong-return-value", cost=COST_PER_EDIT)
def convert_returned_value(
    node: ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return count` -> `return count == 1`, and `return a` -> `return "".join(a)` or `a[::-1]`"""
    if node.value is None or context.uses_arrays:
        return
    type_name = context.infer_type(node.value)
    conversions = list(_list_collection_conversions(type_name, context))
    if not isinstance(node.value, ast.Constant):
        conversions += _list_scalar_conversions(type_name, context)
    for template, predicate, cost in conversions:
        edit = wrap_node(fragment, node.value, template, cost=cost)
        yield edit.with_finding(f"the returned value {{}} {predicate}", node.value)


def _list_scalar_conversions(type_name: str, context: RepairContext) -> Iterator[_Conversion]:
    """Yield the conversions of a value of `type_name` that may be a number or a boolean."""
    expected_type = context.expected_type
    if type_name in ("int", ""):
        for test in _NUMBER_TESTS:  # A helper may return a boolean, whatever is expected.
            predicate = _NOT_BOOLEAN if type_name else _NOT_COMPARED
            yield test, predicate, 1.2 if expected_type == "bool" else 2.6
    if type_name in ("int", "") and expected_type == "number":
        for name in context.list_names_of_type("int"):
            yield f"max({{}}, {name})", "ignores another value that may be larger", 2.1
    if type_name in ("bool", "") and expected_type == "bool":
        yield "not {}", INVERTED_PREDICATE, 1.4
    if type_name != "str" and expected_type == "str":
        yield "str({})", "is not a string", 1.2


def _list_collection_conversions(type_name: str, context: RepairContext) -> Iterator[_Conversion]:
    """Yield the conversions of a value of `type_name` that may be a collection or an iterator."""
    expected_type = context.expected_type
    if type_name in (*COLLECTION_TYPES, ""):
        for template, predicate in _SEQUENCE_CONVERSIONS.get(expected_type, {}).items():
            yield template, predicate, 1.5
    if expected_type == "sequence" and type_name not in ("list", "tuple"):
        yield "list({})", "is not converted to a list", 1.3
    if expected_type in ("sequence", "str") and type_name in (*SEQUENCE_TYPES, ""):
        for name in context.list_names_of_type("int"):
            if name in context.variables.parameters:
                yield f"{{}}[:{name}]", "is not cut to the requested length", 1.5


@register_operator(ast.Return, mistake_id="missing-part", cost=1.9)
def append_remaining_elements(
    node: ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return merged` -> `return merged + a[i:] + b[j:]`, after a `while` loop over `a` and `b`"""
    if node.value is None or context.infer_type(node.value) not in SEQUENCE_TYPES:
        return
    for loop in fragment.find_nodes(ast.While):
        remainders = {}
        for subscript in ast.walk(loop):
            match subscript:
                case ast.Subscript(ast.Name(sequence), ast.Name(index)):
                    remainders[sequence] = f"{sequence}[{index}:]"
                case ast.Subscript(ast.Name(sequence), ast.Constant(0)):
                    remainders[sequence] = sequence
        texts = sorted(remainders.values())
        for text in dict.fromkeys([*texts, " + ".join(texts)] if texts else []):
            edit = wrap_node(fragment, node.value, f"{{}} + {text}")
            yield edit.with_finding(
                "some elements that remain when {} ends are never added to {}", loop, node.value
            )


@register_operator(ast.Return, mistake_id="wrong-return-value", cost=1.7)
def return_final_condition(
    node: ast.Return, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`return True` at the end -> `return len(stack) == 0` or `return count == 0`"""
    is_boolean = isinstance(node.value, ast.Constant) and isinstance(node.value.value, bool)
    if not is_boolean or not isinstance(fragment.parents[node], ast.FunctionDef):
        return
    for name in context.list_names_of_type("list", "set", "int"):
        if (
            name in context.variables.store_counts
            and name not in context.variables.loop_index_names
        ):
            size = name if context.variable_types[name] == "int" else f"len({name})"
            for symbol in ("==", ">"):
                edit = replace_node(fragment, node, f"return {size} {symbol} 0")
                yield edit.with_finding(
                    "{} is a constant, but the result should depend on a final state", node
                )


@register_operator(ast.Return, mistake_id="wrong-return-value", cost=1.5)
def split_returned_sum(node: ast.Return, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`return a + b` -> `return a, b`"""
    match node.value:
        case ast.BinOp(left, ast.Add(), right) if context.infer_type(node.value) in (
            "list",
            "tuple",
        ):
            edit = replace_node(
                fragment, node.value, f"{fragment.get_text(left)}, {fragment.get_text(right)}"
            )
            yield edit.with_finding(
                "{} concatenates two values that should be returned separately", node.value
            )
