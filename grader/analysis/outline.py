"""A definition as a flat list of lines, without its comments, docstrings, annotations or format."""

import ast
import copy
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from grader.analysis.syntax_tree import try_parse_module

_BLOCK_FIELDS = ("body", "handlers", "orelse", "finalbody", "cases")


class OutlineLine(NamedTuple):
    """A simple statement, or the header of a compound statement or of one of its clauses."""

    block_path: tuple[str, ...]  # The field of each enclosing block, such as ("body", "orelse").
    text: str  # From `ast.unparse`, so it is comparable only within one version of Python.
    node: Any
    line_numbers: range

    @property
    def identity(self) -> tuple[tuple[str, ...], str]:
        return self.block_path, self.text


def build_outline(node: Any, block_path: tuple[str, ...] = ()) -> list[OutlineLine]:
    """Return the lines of the statement `node`, in source order."""
    match node:
        case ast.Expr(ast.Constant(str())) | ast.AnnAssign(value=None):
            return []
    header = copy_header(node)
    outline = [
        OutlineLine(block_path, ast.unparse(header).strip(), node, _get_line_numbers(header))
    ]
    for field in _BLOCK_FIELDS:
        for child in getattr(node, field, ()):
            outline += build_outline(child, (*block_path, field))
    return outline


def copy_header(node: Any) -> Any:
    """Return a shallow copy of the statement `node`, without its blocks and annotations."""
    if isinstance(node, ast.AnnAssign) and node.value:
        return ast.copy_location(ast.Assign([node.target], node.value), node)
    header = copy.copy(node)
    for field in _BLOCK_FIELDS:
        if hasattr(header, field):
            setattr(header, field, [])
    if isinstance(header, ast.FunctionDef):
        header.returns = None
        header.type_params = []
        header.args = copy.deepcopy(header.args)
        for parameter in ast.walk(header.args):
            if isinstance(parameter, ast.arg):
                parameter.annotation = None
    return header


def align_outlines(first: Sequence[OutlineLine], second: Sequence[OutlineLine]) -> dict[int, int]:
    """Return the index in `second` of each line of `first` that both have, in the same order."""
    identities = [[line.identity for line in outline] for outline in (first, second)]
    matcher = SequenceMatcher(None, identities[0], identities[1], autojunk=False)
    return {
        block.a + offset: block.b + offset
        for block in matcher.get_matching_blocks()
        for offset in range(block.size)
    }


def list_definitions(statements: Iterable[ast.AST | None]) -> Iterator[tuple[str, ast.stmt]]:
    """Yield each function and assignment with its name, which in a class is "Class.name"."""
    for statement in statements:
        match statement:
            case ast.FunctionDef(name):
                yield name, statement
            case ast.Assign([target, *_]) | ast.AnnAssign(target, value=ast.expr()):
                yield ast.unparse(target), statement
            case ast.ClassDef(class_name):
                for name, member in list_definitions(statement.body):
                    yield f"{class_name}.{name}", member


def is_part_of(definition_name: str, graded_name: str) -> bool:
    """Return whether `definition_name` is `graded_name`, or a member of the class of that name."""
    return graded_name in (definition_name, definition_name.partition(".")[0])


def parse_statement(text: str) -> ast.stmt | None:
    """Return the first statement of `text`, which may be indented, or None if it is invalid."""
    is_indented = text[:1] in (" ", "\t")
    module = try_parse_module(f"if True:\n{text}" if is_indented else text)
    if module is None or not module.body:
        return None
    statement: Any = module.body[0]
    first_statement: ast.stmt = (
        ast.increment_lineno(statement.body[0], -1) if is_indented else statement
    )
    return first_statement


def _get_line_numbers(header: Any) -> range:
    """Return the physical lines of `header`, whose own `end_lineno` may include its blocks."""
    is_compound = any(hasattr(header, field) for field in _BLOCK_FIELDS)
    nodes: list[Any] = [node for node in ast.walk(header) if hasattr(node, "lineno")]
    last_lines = [
        node.lineno if is_compound and node is header else node.end_lineno for node in nodes
    ]
    return range(min(node.lineno for node in nodes), max(last_lines) + 1)
