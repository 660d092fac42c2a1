"""Merges a batch of variants into one function, so that the worker compiles it only once.

Compiling a function takes longer than calling it on a small test case. So the edits of a
statement's expression are put side by side, and a global selects one (mutant schemata):

    total = (a - b) if _edit_index == 0 else (a * b) if _edit_index == 1 else (a + b)

That runs the same lines as the variant's own text does.
"""

import ast
from bisect import bisect_right
from collections import defaultdict
from copy import replace
from functools import lru_cache

from grader.repair.fragment import ByteRange, SourceFragment
from grader.repair.variant import Variant
from grader.sandbox.protocol import StatementPatch

_SWITCH_NAME = "_edit_index"
_EXPRESSION_FIELD_BY_TYPE: dict[type, str] = {
    ast.Assign: "value",
    ast.AugAssign: "value",
    ast.Return: "value",
    ast.Expr: "value",
    ast.If: "test",
    ast.While: "test",
    ast.For: "iter",
}


def build_merged_patches(variants: list[Variant]) -> list[list[StatementPatch]]:
    """Return patches that behave as each of `variants`, and share their text where possible.

    If one edit is a syntax error, then so is the shared text.
    """
    first_variant = variants[0]
    fragment = first_variant.base_fragments[0]
    # By the range of an expression, and then by the index of a variant, the edited expression.
    edits: dict[ByteRange, dict[int, str]] = defaultdict(dict)
    for index, variant in enumerate(variants):
        is_sibling = variant.base_fragments is first_variant.base_fragments
        if is_sibling and (edit := _find_edited_expression(variant, fragment)):
            byte_range, text = edit
            edits[byte_range][index] = text
    merged_indices = {index for texts in edits.values() for index in texts}
    if len(merged_indices) < 2:
        return [variant.build_statement_patches() for variant in variants]

    replacements = tuple(
        (*byte_range, _format_switch(texts, fragment.source_bytes[slice(*byte_range)].decode()))
        for byte_range, texts in edits.items()
    )
    template = variants[min(merged_indices)]
    mutation = replace(template.mutations[0], replacements=replacements)
    shared_patches = replace(template, mutations=(mutation,)).build_statement_patches()
    return [
        [(fragment.source_span, f"{_SWITCH_NAME} = {index}"), *shared_patches]
        if index in merged_indices
        else variant.build_statement_patches()
        for index, variant in enumerate(variants)
    ]


def is_merged(patches: list[StatementPatch]) -> bool:
    """Return whether `patches` share their text with those of other variants."""
    return any(text.startswith(_SWITCH_NAME) for _, text in patches)


def _find_edited_expression(
    variant: Variant, fragment: SourceFragment
) -> tuple[ByteRange, str] | None:
    """Return the range and the new text of the one expression that `variant` edits, if any."""
    if len(variant.mutations) != 1 or variant.mutations[0].fragment is not fragment:
        return None
    replacements = variant.mutations[0].replacements
    first_offset = min(start for start, _, _ in replacements)
    last_offset = max(end for _, end, _ in replacements)
    byte_ranges = _list_expression_ranges(fragment)
    index = bisect_right(byte_ranges, first_offset, key=lambda byte_range: byte_range[0]) - 1
    if index < 0 or last_offset > byte_ranges[index][1]:
        return None
    line_start = fragment.line_offsets[fragment.get_line_index(first_offset)]
    if fragment.source_bytes[line_start:first_offset].isspace():
        return None  # It may turn a call into another kind of statement.
    text = fragment.apply_replacements(replacements, byte_ranges[index])
    return (byte_ranges[index], text) if text and "\n" not in text else None


@lru_cache(maxsize=8)
def _list_expression_ranges(fragment: SourceFragment) -> list[ByteRange]:
    """Return the sorted range of each statement's expression that is on a single line."""
    if fragment.indent:  # A patch at the span of a method cannot set a global.
        return []
    expressions = (
        getattr(statement, _EXPRESSION_FIELD_BY_TYPE[type(statement)])
        for statement in fragment.find_nodes(*_EXPRESSION_FIELD_BY_TYPE)
    )
    return sorted(
        fragment.get_byte_range(expression)
        for expression in expressions
        if expression and expression.lineno == expression.end_lineno
    )


def _format_switch(text_by_index: dict[int, str], original_text: str) -> str:
    branches = [f"({text}) if {_SWITCH_NAME} == {index}" for index, text in text_by_index.items()]
    return " else ".join([*branches, f"({original_text})"])
