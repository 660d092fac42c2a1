"""Reads starter code from the stubs: which lines are given, and whether there is a bug to fix."""

import ast
import copy
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from grader.analysis.effects import is_stub
from grader.analysis.in_place import get_root_name
from grader.analysis.outline import (
    OutlineLine,
    align_outlines,
    build_outline,
    copy_header,
    is_part_of,
    list_definitions,
)
from grader.analysis.placeholders import is_explicit_placeholder, is_placeholder
from grader.authoring.importer import parse_source, read_source
from grader.course import Course
from grader.models.starter import Starter, StarterDefinition

_MARKER_PATTERN = re.compile(r"#.*\b(to-?do|your code|code here|fill in)\b", re.IGNORECASE)
_EMPTY_SECTION_PATTERN = re.compile(
    r"#.*\b(start|begin)\b.*\bcode\b.*\n\s*#.*\bend\b", re.IGNORECASE
)
_BUG_PATTERN = re.compile(
    r"\b(bugs?|buggy|debug\w*|fix|fixme|rewrite|broken|mistakes?)\b", re.IGNORECASE
)
_COMMENT_PATTERN = re.compile(r"#.*")


class StubDefinition(NamedTuple):
    """A definition in a stub, compared with the one of the same name in the solution."""

    outline: list[OutlineLine]
    text: str  # Its source, with its comments.
    solution_line_count: int  # 0 if the solution has no such definition.
    extra_lines: list[OutlineLine]  # Those that the solution does not have.

    @property
    def node(self) -> ast.stmt:
        node: ast.stmt = self.outline[0].node
        return node

    @property
    def is_in_solution(self) -> bool:
        return self.solution_line_count > 0

    @property
    def equals_solution(self) -> bool:
        return not self.extra_lines and len(self.outline) == self.solution_line_count

    @property
    def placeholders(self) -> list[OutlineLine]:
        return [line for line in self.extra_lines if is_placeholder(line.node)]

    @property
    def mentions_bug(self) -> bool:
        docstring = ast.get_docstring(self.node) if isinstance(self.node, ast.FunctionDef) else None
        comments = _COMMENT_PATTERN.findall(self.text)
        return any(map(_BUG_PATTERN.search, [docstring or "", *comments]))

    @property
    def has_marker(self) -> bool:
        return bool(_MARKER_PATTERN.search(self.text))

    @property
    def is_unfinished(self) -> bool:
        """Whether it lacks code, as opposed to being complete and perhaps incorrect."""
        if _EMPTY_SECTION_PATTERN.search(self.text) or any(
            is_explicit_placeholder(line.node) for line in self.extra_lines
        ):
            return True
        if self.mentions_bug:
            return False
        shared_line_count = len(self.outline) - len(self.extra_lines)
        if self.extra_lines and shared_line_count == self.solution_line_count:
            # It has the whole solution. In a loop or a branch, `total = 0` may be a planted bug.
            return all(
                len(line.block_path) == 1 and is_placeholder(line.node) for line in self.extra_lines
            )
        if not self.extra_lines:
            return self.has_marker and not self.equals_solution
        # `total = 0` is no placeholder if other code goes on to compute `total`. Beside a marker,
        # code that the solution has too does not count, because it may be given.
        computed_names = {
            name
            for line in (self.extra_lines if self.has_marker else self.outline)
            if not is_placeholder(line.node)
            for name in _find_written_names(line.node)
        }
        return any(
            computed_names.isdisjoint(_find_written_names(line.node)) for line in self.placeholders
        )


class StubModule:
    """The stub of `exercise_name`. Raises SyntaxError or OSError if that cannot be parsed."""

    def __init__(self, course: Course, exercise_name: str) -> None:
        self.path = course.get_file_path("exercises", exercise_name)
        self._source = read_source(self.path)
        self.tree = tree = ast.parse(self._source)
        self.mentions_bug = bool(_BUG_PATTERN.search(ast.get_docstring(tree) or ""))
        solution_tree = parse_source(course.get_file_path("solutions", exercise_name))
        solutions = dict(list_definitions(solution_tree.body))
        self.definitions = {
            name: self._compare_definition(node, solutions.get(name))
            for name, node in list_definitions(tree.body)
        }

    def _compare_definition(self, node: ast.stmt, solution: ast.stmt | None) -> StubDefinition:
        outline = build_outline(node)
        solution_outline = build_outline(solution) if solution else []
        shared_indices = align_outlines(outline, solution_outline)
        extra_lines = [line for index, line in enumerate(outline) if index not in shared_indices]
        return StubDefinition(outline, self._get_text(node), len(solution_outline), extra_lines)

    def _get_text(self, node: ast.stmt) -> str:
        """Return the source of `node`, with the comments directly above it and at its end."""
        lines = self._source.split("\n")
        preceding_lines = takewhile(
            lambda line: line.lstrip().startswith(("#", "@")), reversed(lines[: node.lineno - 1])
        )
        following_lines = takewhile(
            lambda line: not line[: node.col_offset + 1].strip(), lines[node.end_lineno :]
        )
        own_lines = lines[node.lineno - 1 : node.end_lineno]
        return "\n".join([*preceding_lines, *own_lines, *following_lines])


def find_tasks(
    name: str, module: StubModule, helpers: dict[str, StubDefinition]
) -> dict[str, StubDefinition]:
    """Return the code of `name`, and the `helpers` that it uses which a learner has to change."""
    own = {key: each for key, each in module.definitions.items() if is_part_of(key, name)}
    constructor_name = f"{name.partition('.')[0]}.__init__"
    used = dict(own)
    pending = list(own.values())
    while pending:
        identifiers = set(_list_identifiers(pending.pop().node))
        for helper_name, helper in helpers.items():
            is_named = not identifiers.isdisjoint(re.findall(r"\w+", helper_name))
            if (is_named or helper_name == constructor_name) and helper_name not in used:
                used[helper_name] = helper
                pending.append(helper)
    return {key: each for key, each in used.items() if key in own or _is_task(each)}


def build_starter(tasks: dict[str, StubDefinition], helpers: dict[str, StubDefinition]) -> Starter:
    """Return the starter with `tasks` and `helpers`, without the results of running it."""
    is_bug_fix = bool(tasks) and not any(task.is_unfinished for task in tasks.values())
    definitions = {}
    for name, definition in (helpers | tasks).items():
        may_have_bug = definition.is_in_solution and (
            definition.mentions_bug or not definition.is_unfinished
        )
        open_lines = definition.extra_lines if may_have_bug else definition.placeholders
        if name not in tasks and not _is_task(definition):
            open_lines = []
        definitions[name] = StarterDefinition(
            source=_format_without_docstrings(definition.node),
            given_indices=tuple(
                index for index, line in enumerate(definition.outline) if line not in open_lines
            ),
            is_task=name in tasks,
        )
    return Starter(definitions, is_bug_fix)


def is_empty(tasks: dict[str, StubDefinition]) -> bool:
    """Return whether `tasks` have nothing but placeholders, like the kit's own stubs."""
    return all(is_stub(task.node) for task in tasks.values())


def _is_task(helper: StubDefinition) -> bool:
    """Return whether a learner may have to change `helper`."""
    if helper.is_in_solution:
        return not helper.equals_solution
    return is_stub(helper.node) or (helper.has_marker and helper.is_unfinished)


def _format_without_docstrings(node: ast.stmt) -> str:
    node = copy.deepcopy(node)
    for descendant in ast.walk(node):
        match descendant:
            case ast.Expr(ast.Constant(str()) as docstring):
                docstring.value = ""
    return ast.unparse(node)


def _find_written_names(statement: ast.AST) -> set[str]:
    """Return the variables that the header of `statement` assigns, or calls a method of.

    The returned value counts as a variable called "return".
    """
    names = {"return"} if isinstance(statement, ast.Return) else set()
    for node in ast.walk(copy_header(statement)):
        match node:
            case ast.Name(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                names.add(get_root_name(node))
            case ast.Attribute(ctx=ast.Store()):
                names.add(ast.unparse(node))
            case ast.Expr(ast.Call(ast.Attribute(receiver))):
                names.add(ast.unparse(receiver))
    return names


def _list_identifiers(root: ast.AST) -> Iterator[str]:
    for node in ast.walk(root):
        match node:
            case ast.Name(identifier) | ast.Attribute(attr=identifier):
                yield identifier
