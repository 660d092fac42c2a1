"""What a repair operator yields, and the functions that build the common kinds of edit."""

import ast
import textwrap
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from grader.repair.fragment import (
    ATOM_TYPES,
    ByteRange,
    Finding,
    SourceFragment,
    Subject,
    TextReplacement,
)
from grader.repair.targets import InsertionPoint, is_elif

OPERATOR_SYMBOLS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@", ast.Pow: "**",
    ast.FloorDiv: "//", ast.Mod: "%", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.LShift: "<<", ast.RShift: ">>", ast.Is: "is", ast.IsNot: "is not",
    ast.In: "in", ast.NotIn: "not in", ast.And: "and", ast.Or: "or",
}  # fmt: skip


class Edit(Struct, frozen=True, gc=False):
    """A `Mutation` without the fragment and the mistake id. See that class for the fields."""

    highlight: ByteRange
    replacements: tuple[TextReplacement, ...]
    equivalence_key: str = ""
    cost: float | None = None  # None for the cost that the operator is registered with.
    finding: Finding = Finding()

    def with_finding(self, template: str, *subjects: Subject) -> "Edit":
        """Return this edit with the message `template`, in which each `{}` quotes a subject."""
        return Edit(
            self.highlight,
            self.replacements,
            self.equivalence_key,
            self.cost,
            Finding(template, subjects),
        )


Edits = Iterator[Edit]


def replace_range(
    byte_range: ByteRange, text: str, *, equivalence_key: str = "", cost: float | None = None
) -> Edit:
    """Return an edit that replaces `byte_range` with `text`."""
    return Edit(byte_range, ((*byte_range, text),), equivalence_key, cost)


def replace_node(
    fragment: SourceFragment,
    node: ast.AST,
    text: str,
    *,
    equivalence_key: str = "",
    cost: float | None = None,
) -> Edit:
    """Return an edit that replaces `node` with exactly `text`.

    By default it is equivalent to every edit with the same old and new text.
    """
    byte_range = fragment.get_byte_range(node)
    equivalence_key = equivalence_key or f"{fragment.get_text(node)} > {text}"
    return Edit(byte_range, ((*byte_range, text),), equivalence_key, cost)


def replace_expression(
    fragment: SourceFragment, node: ast.AST, text: str, *, cost: float | None = None
) -> Edit:
    """Return an edit that replaces `node` with `text`, in parentheses if `node` is an operand."""
    if fragment.is_bare_operand(node):
        text = f"({text})"
    return replace_node(fragment, node, text, cost=cost)


def replace_with_child(
    fragment: SourceFragment, node: ast.AST, child: ast.AST, *, cost: float | None = None
) -> Edit:
    """Return an edit that removes all of `node` except `child`."""
    child_text = fragment.get_text(child)
    removed_text = fragment.get_text(node).replace(child_text, "", 1)
    text = fragment.format_operand(child) if fragment.is_bare_operand(node) else child_text
    return replace_node(fragment, node, text, equivalence_key=f"drop {removed_text}", cost=cost)


def wrap_node(
    fragment: SourceFragment, node: ast.AST, template: str, *, cost: float | None = None
) -> Edit:
    """Return an edit that puts `node` at the `{}` of `template`, with any parentheses it needs.

    The edit only inserts text, so it can be combined with an edit inside `node`.
    """
    start, end = fragment.get_byte_range(node)
    prefix, suffix = template.split("{}", 1)
    if not isinstance(node, ATOM_TYPES) and not prefix.endswith(("(", "[")):
        prefix = f"{prefix}("
        suffix = f"){suffix}"
    is_binary_operation = " " in template and not template.endswith((")", "]"))
    if is_binary_operation and fragment.is_bare_operand(node):
        prefix = f"({prefix}"
        suffix = f"{suffix})"
    insertions = []
    if prefix:
        insertions.append((start, start, prefix))
    if suffix:
        insertions.append((end, end, suffix))
    return Edit((start, end), tuple(insertions), template, cost)


def prepend_text(
    fragment: SourceFragment, node: ast.AST, text: str, *, cost: float | None = None
) -> Edit:
    """Return an edit that inserts `text`, such as "a and ", before the condition `node`.

    Unlike a template of `wrap_node`, `text` may contain a `{}` from the learner's code.
    """
    start, end = fragment.get_byte_range(node)
    if isinstance(node, ATOM_TYPES):
        return Edit((start, end), ((start, start, text),), f"{text}{{}}", cost)
    return Edit((start, end), ((start, start, f"{text}("), (end, end, ")")), f"{text}{{}}", cost)


def replace_keyword(
    fragment: SourceFragment, node: ast.stmt, old: str, new: str, *, equivalence_key: str = ""
) -> Edit:
    """Return an edit that replaces the keyword `old`, with which `node` starts, with `new`."""
    start = fragment.get_byte_range(node)[0]
    return replace_range((start, start + len(old)), new, equivalence_key=equivalence_key)


def swap_nodes(
    fragment: SourceFragment, first: ast.AST, second: ast.AST, *, as_operands: bool = False
) -> Edit:
    """Return an edit that exchanges two nodes. `as_operands` parenthesizes all but atoms."""
    format_node = fragment.format_operand if as_operands else fragment.get_text
    first_range = fragment.get_byte_range(first)
    second_range = fragment.get_byte_range(second)
    return Edit(
        highlight=(first_range[0], second_range[1]),
        replacements=((*first_range, format_node(second)), (*second_range, format_node(first))),
        equivalence_key=f"swap {format_node(first)} {format_node(second)}",
    )


def replace_with_statements(
    fragment: SourceFragment, node: Any, statements: list[ast.stmt]
) -> Edit:
    """Return an edit that replaces the `if` or `elif` statement `node` with `statements`."""
    start, end = fragment.get_byte_range(node)
    indent = fragment.source_bytes[start - node.col_offset : start].decode()
    text = "\n".join(map(ast.unparse, statements)) or "pass"
    if is_elif(node, fragment):
        text = "else:\n" + textwrap.indent(text, "    ")
    return replace_range((start, end), textwrap.indent(text, indent).lstrip())


def insert_line(
    fragment: SourceFragment,
    point: InsertionPoint,
    code: str,
    *,
    related_node: ast.AST | None = None,
    cost: float | None = None,
) -> Edit:
    """Return an edit that inserts `code`, and highlights `related_node` or a neighbor."""
    highlighted_node = related_node or point.next_statement
    if point.previous_statement and not related_node:
        statements = [
            each for each in ast.walk(point.previous_statement) if isinstance(each, ast.stmt)
        ]
        highlighted_node = max(statements, key=lambda statement: statement.lineno)
    return Edit(
        fragment.get_byte_range(highlighted_node), (point.build_insertion(code),), cost=cost
    )


def append_argument(
    fragment: SourceFragment, call: ast.Call, argument: str, *, cost: float | None = None
) -> Edit:
    """Return an edit that adds `argument` as the last positional or last keyword argument."""
    start, end = fragment.get_byte_range(call)
    if len(call.args) == 1 and fragment.get_byte_range(call.args[0])[1] == end:
        # A sole generator expression shares the parentheses of the call, and now needs its own.
        offset = fragment.get_byte_range(call.args[0])[0]
        insertions = ((offset, offset, "("), (end, end, f", {argument})"))
        return Edit((start, end), insertions, equivalence_key=argument, cost=cost)
    offset = end - len(")")
    if call.args and "=" not in argument:
        offset = fragment.get_byte_range(call.args[-1])[1]
    text = f", {argument}" if call.args or call.keywords else argument
    return Edit((start, end), ((offset, offset, text),), equivalence_key=argument, cost=cost)


def format_element(node: ast.expr, fragment: SourceFragment) -> str:
    """Return the text of `node` for a comma-separated list, in which a tuple needs parentheses."""
    text = fragment.get_text(node)
    return f"({text})" if isinstance(node, ast.Tuple) else text
