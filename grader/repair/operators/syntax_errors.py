"""Operators on text that Python cannot parse. Their targets are lines instead of nodes."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edit,
    Edits,
    replace_range,
)
from grader.repair.fragment import (
    ByteRange,
    SourceFragment,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.wording.syntax import (
    MISSING_TOKEN_TEMPLATES,
    describe_pasted_character,
    get_indentation_template,
    get_token_template,
)

# Characters that come with text pasted from a document, and the Python that they stand for.
PASTED_CHARACTERS = dict(
    zip("−–—×·∗÷（）［］：，“”‘’＝＋\u00a0\u3000", "---***/()[]:,\"\"''=+  ", strict=True)
) | {"²": "**2", "³": "**3", "ᵀ": ".T", "≤": "<=", "≥": ">=", "\u200b": ""}
# Tokens from other languages or from mathematics, and their Python equivalents.
FOREIGN_TOKENS = {
    "else if": "elif",
    "++": " += 1",
    "&&": "and",
    "||": "or",
    "=<": "<=",
    "=>": ">=",
    "=": "==",
}
OMITTED_TOKENS = (":", ")", "]", ",", " *", '"')
# The cost of an edit, by the distance of its line from the error line. Python may report an
# error on a line after the mistake.
LINE_COSTS = {0: 1, -1: 2, -2: 3, 1: 2}
TOKEN_REPLACEMENT_EXTRA_COST = 0.5

_PASTED_CHARACTER = re.compile("|".join(PASTED_CHARACTERS).encode())
_TOKEN = re.compile(rb"#.*|[\w.\x80-\xff]+|else if|\+\+|&&|\|\||[=<>!*+-]?=[<>]?|\S")
_COEFFICIENT_OR_ELSE_IF = re.compile(rb"\b[\d.]+(?=[A-Za-z])|else if")
_MERGE_CONFLICT = re.compile(
    rb"(?ms)^(?P<marker><{7}[^\n]*)\n(?P<local>.*?)(?:^\|{7}.*?)?"
    rb"^={7}\n(?P<remote>.*?)(?:^>{7}[^\n]*\n|\Z)"
)


class SuspectLine(NamedTuple):
    """A line of code on or near the line of a syntax error."""

    offset: int  # In bytes, of the start of the line.
    tokens: list[re.Match[bytes]]  # At least one. A comment is not a token.
    cost: float

    def get_code_range(self) -> ByteRange:
        """Return the range of the line without its indentation and comment."""
        return self.tokens[0].start(), self.tokens[-1].end()


def select_error_lines(fragment: SourceFragment, context: RepairContext) -> list[int]:
    """Return the indices of the error lines, or nothing if `fragment` can be parsed."""
    return list(context.error_line_indices) if fragment.tree is None else []


@lru_cache(maxsize=1)
def select_suspect_lines(fragment: SourceFragment, context: RepairContext) -> list[SuspectLine]:
    """Return the lines with code that are within the distances of LINE_COSTS of an error line."""
    lines = []
    for error_line_index in select_error_lines(fragment, context):
        for distance, cost in LINE_COSTS.items():
            line_index = error_line_index + distance
            if not 0 <= line_index < len(fragment.lines):
                continue
            start, end = fragment.line_offsets[line_index : line_index + 2]
            matches = _TOKEN.finditer(fragment.source_bytes, start, end)
            if tokens := [token for token in matches if not token[0].startswith(b"#")]:
                lines.append(SuspectLine(start, tokens, cost))
    return lines


@register_operator(selector=select_error_lines, mistake_id="syntax-error", cost=0)
def resolve_merge_conflicts(
    line_index: int, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """Git merge conflicts -> the local side of each, or the remote side of each"""
    conflicts = list(_MERGE_CONFLICT.finditer(fragment.source_bytes))
    if not conflicts:
        return
    for side in ("local", "remote"):
        replacements = tuple((*conflict.span(), conflict[side].decode()) for conflict in conflicts)
        edit = Edit(conflicts[0].span("marker"), replacements)
        template = "{} marks a Git merge conflict that is not resolved"
        yield edit.with_finding(template, edit.highlight)


@register_operator(selector=select_error_lines, mistake_id="syntax-error", cost=0)
def replace_pasted_characters(
    line_index: int, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`a − b²` -> `a - b**2` on every line, if the error line has such a character"""
    matches = list(_PASTED_CHARACTER.finditer(fragment.source_bytes))
    replacements = tuple((*match.span(), PASTED_CHARACTERS[match[0].decode()]) for match in matches)
    for match in matches:
        if fragment.get_line_index(match.start()) == line_index:
            edit = Edit(match.span(), replacements)
            yield edit.with_finding(*describe_pasted_character(match[0].decode(), match.span()))
            return


@register_operator(selector=select_suspect_lines, mistake_id="syntax-error", cost=COST_PER_EDIT)
def reindent_line(line: SuspectLine, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`  return a` -> `    return a`, with each indentation in use and a deeper one"""
    indents = sorted({text.removesuffix(text.lstrip()).decode() for text in fragment.lines})
    indents.append(f"{indents[-1]}    ")
    code_start = line.tokens[0].start()
    highlight = code_start, line.tokens[-1].end()
    old_indent = fragment.source_bytes[line.offset : code_start].decode(errors="ignore")
    for indent in indents:
        edit = Edit(highlight, ((line.offset, code_start, indent),), cost=line.cost)
        yield edit.with_finding(get_indentation_template(old_indent, indent), highlight)


@register_operator(selector=select_suspect_lines, mistake_id="syntax-error", cost=COST_PER_EDIT)
def insert_token(line: SuspectLine, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a` -> `if a:`, with each of OMITTED_TOKENS after each token"""
    code_range = line.get_code_range()
    for token in reversed(line.tokens):
        prefix_range = code_range[0], token.end()
        for text in OMITTED_TOKENS:
            edit = Edit(token.span(), ((token.end(), token.end(), text),), cost=line.cost)
            yield edit.with_finding(MISSING_TOKEN_TEMPLATES[text], code_range, prefix_range)


@register_operator(selector=select_suspect_lines, mistake_id="syntax-error", cost=COST_PER_EDIT)
def replace_token(line: SuspectLine, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`a && b` -> `a and b`, or a token deleted, preceded by `(` or replaced with `)`"""
    code_range = line.get_code_range()
    for token in reversed(line.tokens):
        old_text = token[0].decode()
        for text in ("", f"({old_text}", FOREIGN_TOKENS.get(old_text, ")")):
            edit = replace_range(token.span(), text, cost=line.cost + TOKEN_REPLACEMENT_EXTRA_COST)
            yield edit.with_finding(get_token_template(old_text, text), token.span(), code_range)


@register_operator(selector=select_suspect_lines, mistake_id="syntax-error", cost=COST_PER_EDIT)
def translate_notation(
    line: SuspectLine, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`2a` -> `2 * a`, and `else if` -> `elif`, on this line or an earlier one"""
    for match in _COEFFICIENT_OR_ELSE_IF.finditer(fragment.source_bytes, 0, line.tokens[-1].end()):
        old_text = match[0].decode()
        text = FOREIGN_TOKENS.get(old_text, f"{old_text} * ")
        if old_text in FOREIGN_TOKENS:
            template = "{} is not Python syntax"
        else:
            template = "a multiplication operator is missing after {}"
        edit = replace_range(match.span(), text, cost=line.cost)
        yield edit.with_finding(template, match.span())
