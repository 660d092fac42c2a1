"""Reads an exercise's stub file as a task, imports and top-level statements."""

import ast
import re
import textwrap
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.models.answer_key import AnswerKey, Exercise

_DOCSTRING_EXAMPLE_PATTERN = re.compile(r"^>>>.*(\n.+)*", re.MULTILINE)
_INDENTED_COMMENT_PATTERN = re.compile(r"\s*|\s+#.*")  # Or a blank line.
# The sentences of a stub's docstring that apply only in a terminal.
TERMINAL_INSTRUCTION_PATTERN = re.compile(r"\s*(The full lesson is|Check your work with).*")


class Statement(NamedTuple):
    """A top-level statement of a stub."""

    source: str
    defined_name: str  # Empty unless it is a def, a class or an assignment to one name.


class Stub(NamedTuple):
    """The parts of an exercise's stub file."""

    task: str  # The module's docstring as Markdown. Its first line is the title.
    imports: list[str]  # The import statements, except those of other exercises.
    statements: list[Statement]  # The other top-level statements.


def read_stub(key: AnswerKey, exercise: Exercise, path: Path) -> Stub:
    """Return the stub of `exercise` at `path`. One with only questions needs no such file."""
    if not exercise.function_names and not path.exists():
        return Stub(exercise.title.capitalize(), imports=[], statements=[])
    return _parse_stub(path, {each.name for each in key.exercises})


def _parse_stub(path: Path, exercise_names: set[str]) -> Stub:
    """Split the stub file at `path`. Imports of `exercise_names` are dropped, because the workbook
    defines those functions itself."""
    try:
        source = path.read_text(encoding="utf-8-sig")
        module = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        raise UserError(
            f"{path} cannot be read as Python ({error}). Fix it and try again."
        ) from error
    docstring = ast.get_docstring(module)
    statements = module.body[1:] if docstring else module.body
    source_lines = source.split("\n")
    imports = []
    other_statements = []
    for statement in statements:
        text = _get_statement_source(statement, source_lines)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            if getattr(statement, "module", None) not in exercise_names:
                imports.append(text)
        elif not text.startswith("if __name__"):
            other_statements.append(Statement(text, _get_defined_name(statement)))
    return Stub(_convert_docstring_to_markdown(docstring or path.stem), imports, other_statements)


def _get_defined_name(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return getattr(statement, "name", "")


def _get_statement_source(statement: ast.stmt, source_lines: list[str]) -> str:
    """Return the whole lines of `statement`, with its decorators and its adjacent comments."""
    decorators = getattr(statement, "decorator_list", [])
    first_line = min(node.lineno for node in (statement, *decorators))
    while first_line > 1 and source_lines[first_line - 2].startswith("#"):
        first_line -= 1
    # An indented comment, such as "# END CODE HERE", may follow the last statement of a body.
    following_lines = takewhile(
        _INDENTED_COMMENT_PATTERN.fullmatch, source_lines[statement.end_lineno :]
    )
    own_lines = source_lines[first_line - 1 : statement.end_lineno]
    return "\n".join([*own_lines, *following_lines]).rstrip()


def _convert_docstring_to_markdown(docstring: str) -> str:
    """Drop the instructions for a terminal, and indent each `>>>` example as a code block."""
    text = TERMINAL_INSTRUCTION_PATTERN.sub("", docstring)
    return _DOCSTRING_EXAMPLE_PATTERN.sub(lambda match: textwrap.indent(match[0], "    "), text)
