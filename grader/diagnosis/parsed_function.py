"""The syntax tree of one of the learner's functions, with the text and location of each node."""

import ast
from collections.abc import Iterator
from functools import lru_cache

from grader.analysis.ancestors import ParentLinkedTree
from grader.analysis.classes import split_indent
from grader.analysis.syntax_tree import try_parse_module
from grader.models.submission import SourceSpan
from grader.repair.findings import quote_code

# A larger function is not analyzed. These bound the grader's own time and recursion depth.
_MAX_CHARACTERS = 20_000
_MAX_NODE_COUNT = 1500
_MAX_DEPTH = 80
_SCOPE_TYPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)

type LocatedNode = ast.expr | ast.stmt | ast.arg


class ParsedFunction(ParentLinkedTree):
    """A function or a method, whose `text` is at `span` in the submission, after `indent`."""

    def __init__(
        self, span: SourceSpan, text: str, root: ast.FunctionDef, indent: str = ""
    ) -> None:
        self.span = span
        self.indent = indent
        self.root = root
        self.parameters = [*root.args.posonlyargs, *root.args.args]  # The positional ones.
        self.parents = {
            child: node for node in ast.walk(root) for child in ast.iter_child_nodes(node)
        }
        self._lines = text.encode().split(b"\n")  # The `ast` module counts columns in bytes.
        self._own_nodes = [node for child in root.body for node in walk_scope(child)]

    @property
    def parameter_names(self) -> list[str]:
        return [parameter.arg for parameter in self.parameters]

    def find_nodes[NodeT: ast.AST](self, *node_types: type[NodeT]) -> list[NodeT]:
        """Return the body's nodes of `node_types` in pre-order, except those of nested scopes."""
        return [node for node in self._own_nodes if isinstance(node, node_types)]

    def find_returned_expressions(self) -> list[ast.expr]:
        return [node.value for node in self.find_nodes(ast.Return) if node.value]

    def find_node_at(self, frame: SourceSpan) -> ast.expr | ast.stmt | None:
        """Return the innermost expression or statement that has the columns of `frame`."""
        matches = [
            node
            for node in ast.walk(self.root)
            if isinstance(node, ast.expr | ast.stmt) and self._has_columns_of(node, frame)
        ]
        if frame.end_column:
            return matches[-1] if matches else None
        # Several multi-line expressions may start at one column, and `frame` has no end.
        expressions = [node for node in matches if not isinstance(node, ast.Expr)]
        return expressions[0] if len(expressions) == 1 else None

    def find_statement_at(self, span: SourceSpan) -> ast.stmt | None:
        """Return the innermost statement that contains the first line of `span`."""
        line_number = span.first_line - self.span.first_line + 1
        statements = [
            node
            for node in self.find_nodes(ast.stmt)
            if node.lineno <= line_number <= (node.end_lineno or 0)
        ]
        return statements[-1] if statements else None

    def get_following_statements(self, statement: ast.stmt) -> list[ast.stmt]:
        """Return the statements after `statement` in its block."""
        for _, block in ast.iter_fields(self.parents[statement]):
            if isinstance(block, list) and statement in block:
                return block[block.index(statement) + 1 :]
        return []

    def quote_node(self, node: LocatedNode) -> str:
        """Return the code of `node` in backticks, without the body of a compound statement."""
        last_node = _get_header_end(node)
        lines = self._lines[node.lineno - 1 : last_node.end_lineno]
        lines[-1] = lines[-1][: last_node.end_col_offset]
        lines[0] = lines[0][node.col_offset :]
        code = b"\n".join(lines).decode(errors="ignore")
        if last_node is not node:  # The range of an expression excludes its own parentheses.
            code += ")" * (code.count("(") - code.count(")"))
        return quote_code(code)

    def get_node_span(self, node: LocatedNode) -> SourceSpan:
        """Return the location in the submission of the first line of `node`."""
        last_node = _get_header_end(node)
        line = self._lines[node.lineno - 1]
        end_byte = last_node.end_col_offset if last_node.end_lineno == node.lineno else len(line)
        line_number = self.span.first_line + node.lineno - 1
        return SourceSpan(
            source_index=self.span.source_index,
            cell_index=self.span.cell_index,
            first_line=line_number,
            last_line=line_number,
            start_column=len(self.indent) + len(line[: node.col_offset].decode(errors="ignore")),
            end_column=len(self.indent) + len(line[:end_byte].decode(errors="ignore")),
        )

    def _has_columns_of(self, node: ast.expr | ast.stmt, frame: SourceSpan) -> bool:
        if self.span.first_line + node.lineno - 1 != frame.first_line:
            return False
        span = self.get_node_span(node)
        end_column = span.end_column if node.end_lineno == node.lineno else 0
        return (span.start_column, end_column) == (frame.start_column, frame.end_column)


@lru_cache(maxsize=32)
def parse_function(span: SourceSpan, text: str) -> ParsedFunction | None:
    """Return the function in `text`, or None unless it is one valid `def` of a moderate size."""
    if len(text) > _MAX_CHARACTERS or "\r" in text:
        return None
    indent, text = split_indent(text)
    match try_parse_module(text):
        case ast.Module([ast.FunctionDef() as root]) if _has_moderate_size(root):
            return ParsedFunction(span, text, root, indent)
    return None


def walk_scope(root: ast.AST) -> Iterator[ast.AST]:
    """Yield `root` and its descendants in pre-order, without entering a function or a class."""
    yield root
    if not isinstance(root, _SCOPE_TYPES):
        for child in ast.iter_child_nodes(root):
            yield from walk_scope(child)


def _has_moderate_size(root: ast.AST) -> bool:
    level = [root]
    node_count = 0
    for _ in range(_MAX_DEPTH):
        node_count += len(level)
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    return not level and node_count <= _MAX_NODE_COUNT


def _get_header_end(node: LocatedNode) -> LocatedNode:
    """Return the last node before the body of a loop or an `if`, or else `node`."""
    if isinstance(node, ast.For):
        return node.iter
    return node.test if isinstance(node, ast.While | ast.If) else node
