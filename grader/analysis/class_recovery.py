"""Parses a class that has syntax errors, so that an invalid method affects no other method."""

import re
from itertools import pairwise

from grader.analysis.def_use import scan_identifiers
from grader.analysis.parser import Statement, parse_block, relocate_error

_CLASS_HEADER = re.compile(r"^class\s", re.MULTILINE)
_METHOD_LINE = re.compile(r"(?P<indent>[ \t]+)(?:def\s+(?P<name>[^\W\d]\w*)|@\w)")


def recover_class(statement: Statement, cell_text: str) -> Statement:
    """Return `statement` with each invalid method replaced by one that raises its error.

    Line numbers are kept. If it is not a class, or has another error, it is returned as it is.
    """
    span = statement.span
    lines = cell_text.split("\n")[span.first_line - 1 : span.last_line]
    text = "\n".join(lines)
    indent, starts = _find_method_starts(lines)
    if not starts or not _CLASS_HEADER.search(text):
        return statement
    method_errors = {}
    for start, end in pairwise([*starts, len(lines)]):
        while not lines[end - 1].strip():
            end -= 1
        name = _find_method_name(lines[start:end])
        if name and (error := _find_syntax_error(lines[start:end], indent)):
            relocate_error(error, statement.cell.filename, span.first_line + start - 3)
            method_errors[name] = error
            lines[start:end] = _build_placeholder(name, error, lines[start:end], indent)
    recovered = parse_block("\n".join(lines), span, statement.cell)[0]
    if recovered.error or not method_errors:
        return statement
    recovered.method_errors = method_errors
    recovered.referenced_names |= scan_identifiers(text)
    return recovered


def _find_method_starts(lines: list[str]) -> tuple[str, list[int]]:
    """Return the indentation of the first method, and the index of each method's first line."""
    indent = ""
    starts = []
    follows_decorator = False
    for index, line in enumerate(lines):
        if match := _METHOD_LINE.match(line):
            indent = indent or match["indent"]
            if len(match["indent"]) < 2 * len(indent):  # It is not a nested function.
                if not follows_decorator:
                    starts.append(index)
                follows_decorator = not match["name"]
    return indent, starts


def _find_method_name(lines: list[str]) -> str:
    matches = filter(None, map(_METHOD_LINE.match, lines))
    return next((match["name"] for match in matches if match["name"]), "")


def _find_syntax_error(method_lines: list[str], indent: str) -> SyntaxError | None:
    """Return the error of a method, in which its first line has the number 3."""
    source = "\n".join(["class Owner:", f"{indent}pass", *method_lines, ""])
    try:
        compile(source, "<method>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return None
    return None


def _build_placeholder(name: str, error: SyntaxError, lines: list[str], indent: str) -> list[str]:
    """Return a method with as many lines as `lines`, which raises `error`."""
    details = (error.filename, error.lineno, error.offset, None, error.lineno, error.end_offset)
    placeholder = [""] * len(lines)
    definition_index = 0
    if lines[0].strip() == "@property":
        placeholder[0] = f"{indent}@property"
        definition_index = 1
    placeholder[definition_index] = f"{indent}def {name}(*args, **kwargs):"
    placeholder[-1] += f"{indent} raise {type(error).__name__}({error.msg!r}, {details!r})"
    return placeholder
