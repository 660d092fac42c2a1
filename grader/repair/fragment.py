"""A parsed top-level statement of the learner's code, and a mutation of its text."""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from msgspec import Struct

from grader.analysis.ancestors import ParentLinkedTree
from grader.analysis.classes import split_indent
from grader.models.submission import SourceSpan

# Start and end offsets in a fragment. They count UTF-8 bytes, as the `ast` module does.
ByteRange = tuple[int, int]
# Start offset, end offset and new text. It is an insertion if the offsets are equal.
TextReplacement = tuple[int, int, str]

# The cost of an edit of code that is a mistake whatever the exercise is, such as `a.sort` alone.
CERTAIN_COST = -1
JUMP_TYPES = (ast.Return, ast.Break, ast.Continue, ast.Raise)
LOOP_TYPES = (ast.For, ast.While)
# The expressions that need no parentheses next to any operator.
ATOM_TYPES = (
    ast.Name,
    ast.Constant,
    ast.Call,
    ast.Attribute,
    ast.Subscript,
    ast.List,
    ast.ListComp,
)
MODULE_NAMES = ("np", "numpy", "math", "plt")
# The arguments of these functions do not affect a graded result.
_DISPLAY_FUNCTIONS = "print display set_title set_xlabel set_ylabel title legend".split()
_TRAILING_ARROW = re.compile(rb"-> *\Z")
_IGNORED_AST_FIELDS = ("annotation", "returns", "ctx", "op", "ops")


# Learner code to quote: a node, a range of the fragment, or the name of a variable.
type Subject = ast.AST | ByteRange | str


# A search builds thousands of each of these types, and a Struct is the fastest to construct.
class Finding(Struct, frozen=True, gc=False):
    """A clause that follows "In FUNCTION, ", with a `{}` for each of `subjects`.

    A search builds thousands of findings and shows at most a few, so formatting is deferred.
    """

    template: str = ""
    subjects: tuple[Subject, ...] = ()


class Mutation(Struct, frozen=True, gc=False):
    """A small change to one fragment that may undo a mistake."""

    cost: float  # The lower the cost, the likelier the mistake, and the earlier it is tried.
    mistake_id: str  # The id of its message in diagnosis/patch_messages.toml.
    fragment: "SourceFragment"
    highlight: ByteRange  # The code that the feedback marks.
    replacements: tuple[TextReplacement, ...]
    # Equal for the same change at different locations. If empty, it is equivalent to no other.
    equivalence_key: str = ""
    finding: Finding = Finding()  # What the feedback says about the highlighted code.

    def get_line_index(self) -> int:
        """Return the index in the fragment's `lines` of the line where the highlight starts."""
        return self.fragment.get_line_index(self.highlight[0])

    def overlaps_with(self, other: "Mutation") -> bool:
        """Return whether both mutations replace the same text, or insert at the same offset."""
        if self.fragment is not other.fragment:
            return False
        for start, end, _ in self.replacements:
            for other_start, other_end, _ in other.replacements:
                if start < other_end and other_start < end:
                    return True
                if start == other_start and end == other_end:
                    return True
        return False


Candidate = tuple[Mutation, ...]  # Mutations that are applied together, as one step of the search.


class SourceFragment(ParentLinkedTree):
    """The text and syntax tree of one top-level statement, usually a function definition.

    It may also be a method, whose text is then kept without its `indent`.
    """

    def __init__(
        self, source_span: SourceSpan, text: str, applied_mutations: Sequence[Mutation] = ()
    ) -> None:
        self.source_span = source_span  # The location of the statement in the submission.
        # The mutations of another fragment that gave `text`. Empty for the learner's own text.
        self.applied_mutations = applied_mutations
        if applied_mutations:
            self.indent: str = applied_mutations[0].fragment.indent
        else:
            self.indent, text = split_indent(text)
        self.source_bytes = f"{text}\n".encode()
        self.lines = self.source_bytes.split(b"\n")[:-1]
        # The offset at which each line starts, and then the length of `source_bytes`.
        self.line_offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        # The tree is None if `text` has a syntax error, which is then on that line.
        self.tree, self.syntax_error_line_index = _try_parse(text)
        self.parents: dict[ast.AST, ast.AST] = {}
        # These remove docstrings and annotations, which only slow the compilation of a candidate.
        # They keep the line numbers.
        self.inert_removals: list[TextReplacement] = []
        self._text_cache: dict[ast.AST, str] = {}
        self._byte_range_cache: dict[ast.AST, ByteRange] = {}
        self._nodes_by_types: dict[object, list[Any]] = {}
        # The nodes that can affect the result, in pre-order.
        self.nodes = list(self._walk_descendants(self.tree)) if self.tree else []
        for function in self.find_nodes(ast.FunctionDef):
            if not function.decorator_list:  # A decorator may read the annotations.
                self.inert_removals += self._find_annotation_removals(function)
        self.node_indices = {node: index for index, node in enumerate(self.nodes)}

    def find_nodes(self, *node_types: Any) -> list[Any]:
        """Return the instances of `node_types` in `nodes`. The list is cached: do not modify it."""
        if node_types not in self._nodes_by_types:
            matches = [node for node in self.nodes if isinstance(node, node_types)]
            self._nodes_by_types[node_types] = matches
        return self._nodes_by_types[node_types]

    def find_calls(self, *callee_names: str) -> list[ast.Call]:
        """Return the calls of any function or method in `callee_names`."""
        return [call for call in self.find_nodes(ast.Call) if get_callee_name(call) in callee_names]

    def is_in_loop(self, node: ast.AST) -> bool:
        return any(isinstance(ancestor, LOOP_TYPES) for ancestor in self.iterate_ancestors(node))

    def is_callee(self, node: ast.AST) -> bool:
        """Return whether `node` is the `f` of a call `f(...)`."""
        return getattr(self.parents[node], "func", None) is node

    def is_bare_operand(self, node: ast.AST) -> bool:
        """Return whether `node` is an operand with no parentheses around it.

        The `x` of `x.name` and of `x[index]` counts as an operand.
        """
        start, end = self.get_byte_range(node)
        if self.source_bytes[start - 1 : start] + self.source_bytes[end : end + 1] == b"()":
            return False
        parent = self.parents[node]
        if isinstance(parent, ast.Attribute | ast.Subscript):
            return parent.value is node
        return isinstance(parent, ast.BinOp | ast.UnaryOp)

    def get_byte_range(self, node: Any) -> ByteRange:
        if node not in self._byte_range_cache:
            start = self.line_offsets[node.lineno - 1] + node.col_offset
            end = self.line_offsets[node.end_lineno - 1] + node.end_col_offset
            self._byte_range_cache[node] = start, end
        return self._byte_range_cache[node]

    def get_text(self, node: ast.AST) -> str:
        if node not in self._text_cache:
            start, end = self.get_byte_range(node)
            self._text_cache[node] = self.source_bytes[start:end].decode()
        return self._text_cache[node]

    def format_operand(self, node: ast.AST) -> str:
        """Return the text of `node`, in parentheses unless it is an atom."""
        text = self.get_text(node)
        return text if isinstance(node, ATOM_TYPES) else f"({text})"

    def get_indent(self, statement: ast.stmt) -> str:
        """Return the whitespace at the start of the first line of `statement`."""
        line = self.lines[statement.lineno - 1]
        return line.removesuffix(line.lstrip()).decode()

    def get_line_index(self, offset: int) -> int:
        """Return the index in `lines` of the line that contains the byte at `offset`."""
        return bisect_right(self.line_offsets, offset) - 1

    def get_source_span(self, byte_range: ByteRange) -> SourceSpan:
        """Return the location of the first line of `byte_range`, in an unedited fragment."""
        line_index = self.get_line_index(byte_range[0])
        line = self.lines[line_index]
        line_offset = self.line_offsets[line_index]
        start_column, end_column = (
            len(line[: offset - line_offset].decode(errors="ignore")) for offset in byte_range
        )
        line_number = self.source_span.first_line + line_index
        return SourceSpan(
            source_index=self.source_span.source_index,
            cell_index=self.source_span.cell_index,
            first_line=line_number,
            last_line=line_number,
            start_column=len(self.indent) + start_column,
            end_column=len(self.indent) + end_column,
        )

    def apply_replacements(
        self, replacements: Iterable[TextReplacement], byte_range: ByteRange | None = None
    ) -> str:
        """Return the fragment's text, or that in `byte_range`, with `replacements` applied."""
        chunks = []
        offset, last_offset = byte_range or (0, None)
        for start, end, text in sorted(replacements, key=lambda replacement: replacement[:2]):
            if start >= offset or end > offset:  # Otherwise its text has been replaced already.
                chunks += [self.source_bytes[offset:start], text.encode()]
                offset = end
        return b"".join([*chunks, self.source_bytes[offset:last_offset]]).decode()

    def _find_annotation_removals(self, function: ast.FunctionDef) -> list[TextReplacement]:
        """Return a replacement that deletes each single-line annotation in the signature."""
        byte_ranges = []
        for parameter in function.args.args:
            if parameter.annotation:
                start, end = self.get_byte_range(parameter)
                byte_ranges.append((self.source_bytes.index(b":", start), end))
        if function.returns:
            start, end = self.get_byte_range(function.returns)
            if arrow := _TRAILING_ARROW.search(self.source_bytes, endpos=start):
                byte_ranges.append((arrow.start(), end))
        return [
            (start, end, "")
            for start, end in byte_ranges
            if b"\n" not in self.source_bytes[start:end]
        ]

    def _walk_descendants(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes below `node`, and fill in `parents` and the docstring removals."""
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if not isinstance(child, ast.AST) or field in _IGNORED_AST_FIELDS:
                    continue
                self.parents[child] = node
                match child:
                    case ast.Expr(ast.Constant(str())):
                        line_breaks = "\n" * self.get_text(child).count("\n")
                        removal = (*self.get_byte_range(child), f"({line_breaks})")
                        self.inert_removals.append(removal)
                    case ast.Expr() if _is_display_statement(child, node):
                        yield child
                    case ast.Raise() | ast.Assert() | ast.JoinedStr():
                        yield child
                    case _:
                        yield child
                        yield from self._walk_descendants(child)


@lru_cache(maxsize=2000)
def find_names(root: ast.AST, context_type: type = ast.Load) -> set[str]:
    """Return the names read in `root`, or those assigned if `context_type` is `ast.Store`."""
    return {
        node.id
        for node in ast.walk(root)
        if isinstance(node, ast.Name) and isinstance(node.ctx, context_type)
    }


def get_callee_name(node: ast.AST) -> str:
    """Return "f" if `node` is `f(...)` or `x.f(...)`, and otherwise an empty string."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name
    return ""


@lru_cache(maxsize=2000)
def get_receiver(call: ast.Call) -> ast.expr | None:
    """Return the `x` of a method call `x.f(...)`, or None for `f(...)` and `np.f(...)`."""
    if not isinstance(call.func, ast.Attribute):
        return None
    root_name = ast.unparse(call.func).partition(".")[0]
    return None if root_name in MODULE_NAMES else call.func.value


def _is_display_statement(statement: ast.Expr, parent: ast.AST) -> bool:
    """Return whether `statement`, a child of `parent`, is a call that cannot affect a result.

    The final `print` of a function without a `return` is not, because it may have the result.
    """
    callee_name = get_callee_name(statement.value)
    is_last = isinstance(parent, ast.FunctionDef) and statement is parent.body[-1]
    if callee_name == "print" and is_last:
        return any(isinstance(node, ast.Return) for node in ast.walk(parent))
    return callee_name in _DISPLAY_FUNCTIONS


def _try_parse(text: str) -> tuple[ast.Module | None, int]:
    """Return the tree of `text`, or else None and the index of the line with the error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text), 0
    except SyntaxError as error:
        return None, min((error.lineno or 1) - 1, text.count("\n"))
    except (ValueError, RecursionError, MemoryError):
        return None, 0
