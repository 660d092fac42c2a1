"""A tolerant parser: an invalid or very large top-level statement affects no other statement."""

import __future__

import ast
import copy
import dis
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import CodeType
from typing import NamedTuple

from grader.analysis import effects
from grader.analysis.blocks import is_definition_start, split_blocks
from grader.analysis.def_use import find_bound_names, scan_bound_names, scan_identifiers
from grader.analysis.magics import strip_cell_magic, translate_magics
from grader.models.submission import CONFLICT_MARKER, SourceSpan

# For the course's code, and for a learner's definition whose annotations fail on Python 3.13.
POSTPONED_ANNOTATIONS_FLAG = __future__.annotations.compiler_flag
# Code beyond this much of a cell is parsed only if it is a definition, or is selected to run.
MAX_EAGER_CHARACTERS = 60_000

_FUTURE_ANNOTATIONS_IMPORT = re.compile(r"^from __future__ import .*\bannotations\b", re.MULTILINE)
_SIMPLE_ASSIGNMENT = re.compile(r"(?P<target>\w+) *=(?!=)")
_LINE_NUMBER_IN_MESSAGE = re.compile(r"(?<=line )\d+")
_NONLOCAL_OPCODES = {
    dis.opmap[name]
    for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
}
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class CellContext(NamedTuple):
    """The location of a script or notebook cell, and how its statements are compiled."""

    source_index: int
    cell_index: int
    filename: str
    compiler_flags: int

    def build_span(self, first_line: int, last_line: int) -> SourceSpan:
        return SourceSpan(self.source_index, self.cell_index, first_line, last_line)


@dataclass(eq=False)
class Statement:
    """A top-level statement. It has exactly one of `code`, `error` and `deferred_text`."""

    span: SourceSpan
    cell: CellContext
    bound_names: list[str]
    node: ast.stmt | None = None  # None if it is deferred, or cannot be parsed.
    code: CodeType | None = None
    error: Exception | None = None  # Why it cannot be parsed or compiled.
    deferred_text: str = ""  # Its source, if it is not parsed yet.
    # The globals, attributes and modules that it names, and its strings, which may be names too.
    referenced_names: set[str] = field(default_factory=set)
    # `bound_names`, and the globals and attributes that its functions can write when called.
    written_names: set[str] = field(default_factory=set)
    imported_modules: set[str] = field(default_factory=set)
    # By name, the error of each method of a class that `class_recovery` has replaced.
    method_errors: dict[str, SyntaxError] = field(default_factory=dict)
    # The graded functions that it defines exactly as their starter code does.
    untouched_names: set[str] = field(default_factory=set)

    @cached_property
    def is_stateless(self) -> bool:
        return effects.is_stateless(self.node)

    @property
    def is_unwritten(self) -> bool:
        """Whether it is a function with only placeholders, or with untouched starter code."""
        return effects.is_stub(self.node) or not self.untouched_names.isdisjoint(self.bound_names)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it is a function, a class or an import."""
        return isinstance(self.node, effects.DEFINITION_TYPES)

    def parse_deferred_text(self) -> list["Statement"]:
        return parse_block(self.deferred_text, self.span, self.cell)


def get_compiler_flags(cell_texts: list[str]) -> int:
    """Return the flags that a file's `from __future__` import sets for all its statements."""
    if any(map(_FUTURE_ANNOTATIONS_IMPORT.search, cell_texts)):
        return POSTPONED_ANNOTATIONS_FLAG
    return 0


def compile_statement(node: ast.stmt, filename: str, flags: int) -> CodeType:
    return compile(ast.Module([node], []), filename, "exec", flags=flags, dont_inherit=True)


@lru_cache(maxsize=256)
def compile_cached(text: str, filename: str, flags: int) -> CodeType:
    """Return the code of `text`, such as a patch, which is likely to run again soon."""
    return compile(text, filename, "exec", flags=flags, dont_inherit=True)


def parse_statements(text: str, cell: CellContext, *, has_magics: bool) -> list[Statement]:
    """Return the top-level statements of `text`, with one for each name of an import.

    If `text` is not valid Python, its line magics are translated if `has_magics`, and then each
    block is parsed separately.
    """
    text = strip_cell_magic(text)
    if len(text) <= MAX_EAGER_CHARACTERS:
        try:
            return _compile_statements(ast.parse(text, cell.filename), cell)
        except _PARSE_ERRORS:
            if has_magics:
                text = translate_magics(text)
    statements = []
    parsed_length = 0
    first_line = 1
    for block in split_blocks(text):
        span = cell.build_span(first_line, first_line + block.rstrip().count("\n"))
        first_line += block.count("\n")
        fits_budget = parsed_length + len(block) <= MAX_EAGER_CHARACTERS
        if fits_budget or (len(block) <= MAX_EAGER_CHARACTERS and is_definition_start(block)):
            parsed_length += len(block)
            statements += parse_block(block, span, cell)
        else:
            statements.append(_defer_block(block, span, cell))
    return statements


def _defer_block(block: str, span: SourceSpan, cell: CellContext) -> Statement:
    """Return an unparsed statement that overestimates what `block` references and writes."""
    identifiers = scan_identifiers(block)
    assignment = _SIMPLE_ASSIGNMENT.match(block)
    return Statement(
        span=span,
        cell=cell,
        bound_names=scan_bound_names(block),
        deferred_text=block,
        referenced_names=identifiers,
        written_names={assignment["target"]} if assignment else identifiers,
    )


def parse_block(block: str, span: SourceSpan, cell: CellContext) -> list[Statement]:
    """Return the statements of `block`, which is at `span`, or one statement with its error."""
    line_offset = span.first_line - 1
    try:
        tree = ast.parse(block)
    except _PARSE_ERRORS as error:
        names = scan_bound_names(block)
        statement = Statement(
            span=span, cell=cell, bound_names=names, error=error, written_names=set(names)
        )
        if isinstance(error, SyntaxError):
            statement.error = syntax_error = _find_merge_conflict(block) or error
            relocate_error(syntax_error, cell.filename, line_offset)
        return [statement]
    return _compile_statements(ast.increment_lineno(tree, line_offset), cell)


def _find_merge_conflict(block: str) -> SyntaxError | None:
    """Return an error at the first conflict marker. Python may report any line near it."""
    marker = CONFLICT_MARKER.search(block)
    if marker is None:
        return None
    error = SyntaxError("unresolved merge conflict")
    error.lineno = block.count("\n", 0, marker.start()) + 1
    error.offset = 1
    error.end_offset = len(marker[0]) + 1
    return error


def relocate_error(error: SyntaxError, filename: str, line_offset: int) -> None:
    """Set the `filename` of `error`, and add `line_offset` to its line and those in its message."""
    error.filename = filename
    error.lineno = (error.lineno or 1) + line_offset
    error.msg = _LINE_NUMBER_IN_MESSAGE.sub(
        lambda match: str(int(match[0]) + line_offset), error.msg
    )


def _compile_statements(tree: ast.Module, cell: CellContext) -> list[Statement]:
    return [_build_statement(node, cell) for child in tree.body for node in _split_import(child)]


def _split_import(node: ast.stmt) -> list[ast.stmt]:
    """Return one import for each name in `node`, or `[node]` if it is not an import."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return [node]
    imports: list[ast.stmt] = []
    for alias in node.names:
        single_import = copy.copy(node)  # A copy keeps every other field, such as `is_lazy`.
        single_import.names = [alias]
        imports.append(single_import)
    return imports


def _build_statement(node: ast.stmt, cell: CellContext) -> Statement:
    first_line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    names = find_bound_names(node)
    statement = Statement(
        span=cell.build_span(first_line, node.end_lineno or first_line),
        cell=cell,
        bound_names=names,
        node=node,
        written_names=set(names),
    )
    try:
        statement.code = compile_statement(node, cell.filename, cell.compiler_flags)
        _record_names(statement, node, statement.code)
    except _PARSE_ERRORS as error:
        statement.error = error
    return statement


def _record_names(statement: Statement, node: ast.stmt, code: CodeType) -> None:
    """Fill in the names that `statement` references and writes, and the modules that it imports.

    This runs for every statement of every submission, so it reads `code`, which is faster than
    walking `node` as `def_use.find_referenced_names` does.
    """
    if effects.is_main_guard(node):
        return
    referenced_names = statement.referenced_names
    has_nonlocal_effect = False
    for inner_code in walk_code(code):
        referenced_names.update(part for name in inner_code.co_names for part in name.split("."))
        referenced_names.update(value for value in inner_code.co_consts if isinstance(value, str))
        opcodes = inner_code.co_code[::2]  # An instruction is an opcode byte and an argument byte.
        has_nonlocal_effect |= not _NONLOCAL_OPCODES.isdisjoint(opcodes)
    if has_nonlocal_effect:  # Most functions have none.
        statement.written_names.update(effects.find_nonlocal_writes(ast.walk(node)))
        statement.imported_modules.update(effects.find_imported_modules(node))


def walk_code(code: CodeType) -> Iterator[CodeType]:
    """Yield `code` and each code object that is nested in it."""
    pending = [code]
    while pending:
        code = pending.pop()
        yield code
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
