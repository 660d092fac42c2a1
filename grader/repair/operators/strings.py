"""Operators on string literals, and on the case and the words of a string."""

import ast
import difflib
import re
import string
from collections.abc import Iterator

from grader.models.values import ExactValue
from grader.repair.context import RepairContext
from grader.repair.edits import Edits, replace_node, wrap_node
from grader.repair.fragment import SourceFragment, get_callee_name
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import select_loads
from grader.repair.wording.facts import get_enclosing_code
from grader.repair.wording.roles import describe_role

_PREDICATE_BY_METHOD = {
    "lower": "is not converted to lowercase",
    "upper": "is not converted to uppercase",
    "split": "is not split into words",
    "strip": "keeps the whitespace at its ends",
}
_COMMON_STRINGS = (
    string.ascii_lowercase,
    string.ascii_uppercase,
    string.digits,
    "aeiou",
    "AEIOU",
    "aeiouAEIOU",
)
_MIN_SIMILARITY = 0.6  # As difflib measures it, from 0 to 1.
_MIN_MISSPELLED_LENGTH = 3
_MAX_CLOSE_MATCHES = 2
_ITERATOR_CONSUMERS = (ast.For, ast.comprehension, ast.Expr, ast.Call)


@register_operator(selector=select_loads, mistake_id="missing-part", cost=COST_PER_EDIT)
def add_string_method(node: ast.expr, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`for word in text` -> `for word in text.lower()` or `text.split()`"""
    parent = fragment.parents[node]
    if context.infer_type(node) != "str" or get_callee_name(parent) == "len":
        return
    is_iterated = isinstance(parent, ast.For | ast.comprehension)
    for method, predicate in _PREDICATE_BY_METHOD.items():
        if method == "split" and not is_iterated and not isinstance(parent, ast.Assign):
            continue
        cost = 1.8 if method in ("lower", "split") else 2.4
        edit = wrap_node(fragment, node, f"{{}}.{method}()", cost=cost)
        yield edit.with_finding(*describe_role(node, predicate, fragment, context))


@register_operator(ast.Constant, mistake_id="wrong-string", cost=COST_PER_EDIT)
def replace_string_literal(
    node: ast.Constant, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`"Even"` -> `"even"`, `" "` -> `""`, or a misspelling of the expected string corrected"""
    text = node.value
    if not isinstance(text, str):
        return
    if re.search(r"\{\w.*\}", text):
        edit = wrap_node(fragment, node, "f{}", cost=0.8)
        yield edit.with_finding("{} is not an f-string, so its braces are not filled in", node)
    if context.uses_arrays:
        return
    for new_text, predicate, cost in _list_alternative_strings(text, context):
        if new_text != text:
            edit = replace_node(fragment, node, repr(new_text), cost=cost)
            yield edit.with_finding(
                f"the string {{}} in {{}} {predicate}", node, get_enclosing_code(node, fragment)
            )


def _list_alternative_strings(
    text: str, context: RepairContext
) -> Iterator[tuple[str, str, float]]:
    """Yield a string that may have been meant for `text`, what is wrong, and the cost."""
    for new_text in (text.lower(), text.upper(), text.capitalize()):
        yield new_text, "has the wrong letter case", 1.5
    yield text.strip(), "has extra whitespace", 1.3
    yield f"{text} ", "lacks a space", 1.7
    if len(text) < _MIN_MISSPELLED_LENGTH:
        return
    expected = context.expected.value if isinstance(context.expected, ExactValue) else None
    expected_strings = [expected] if isinstance(expected, str) else []
    known_strings = [*_COMMON_STRINGS, *expected_strings]
    for match in difflib.get_close_matches(
        text, known_strings, _MAX_CLOSE_MATCHES, _MIN_SIMILARITY
    ):
        if match.lower() != text.lower():
            yield match, "has a wrong, missing or extra character", 1
    for new_text in expected_strings:
        yield new_text, "is the wrong result for this case", 2.2


@register_operator(ast.Constant, mistake_id="missing-conversion", cost=1.2)
def unquote_literal(node: ast.Constant, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`"inf"` -> `float("inf")`, `"0"` -> `0`, `"a"` -> `a` for a variable, and `0` -> `"0"`"""
    parent = fragment.parents[node]
    match node.value:
        case "inf" | "-inf" | "nan" | "infinity" if not get_callee_name(parent):
            edit = wrap_node(fragment, node, "float({})")
            yield edit.with_finding("{} is a string, but a float is needed", node)
        case str(text) if not context.uses_arrays:
            if text.isdecimal() or text in ("True", "False", "None", *context.variables.names):
                edit = replace_node(fragment, node, text)
                yield edit.with_finding("{} is a string, because it is in quotes", node)
        case int(number) if isinstance(parent, ast.Compare) and context.list_names_of_type("str"):
            noun = "boolean" if isinstance(number, bool) else "number"
            edit = replace_node(fragment, node, f'"{number}"', cost=1.8)
            yield edit.with_finding(f"{{}} compares a string with a {noun}", parent)


@register_operator(ast.Call, mistake_id="missing-conversion", cost=1)
def join_characters(node: ast.Call, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`str(a)` -> `"".join(a)`, `reversed(a)` -> `a[::-1]`, and `map(str, a)` in a `join`"""
    parent = fragment.parents[node]
    match node:
        case ast.Call(ast.Name("str"), [value]) if context.infer_type(value) in ("list", "tuple"):
            edit = replace_node(fragment, node.func, '"".join')
            yield edit.with_finding(
                "{} shows the sequence with its brackets, instead of joining its elements", node
            )
        case ast.Call(ast.Name("reversed"), [value]) if not isinstance(parent, _ITERATOR_CONSUMERS):
            edit = replace_node(fragment, node, f"{fragment.format_operand(value)}[::-1]")
            yield edit.with_finding("{} gives an iterator, not a reversed sequence", node)
        case ast.Call(ast.Attribute(attr="join"), [value]) if (
            "expected str" in context.error_message
        ):
            edit = wrap_node(fragment, value, "map(str, {})")
            yield edit.with_finding(
                "{} needs strings, but the elements of {} are not strings", node.func, value
            )
