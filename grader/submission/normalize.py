"""Rewrites what editors and exporters leave in source, so that it is graded as clean source is."""

import ast
import re
import warnings

from msgspec.structs import replace

from grader.analysis.magics import is_detached_cell, replace_line_magics
from grader.models.submission import SourceFile, Submission
from grader.submission.writefile import extract_written_modules

_STRING_LITERAL = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
# As nbconvert writes magics in an exported script.
_EXPORTED_LINE_MAGIC = re.compile(
    rf"get_ipython\(\)\.run_line_magic\(({_STRING_LITERAL}, {_STRING_LITERAL})\)$", re.MULTILINE
)
_EXPORTED_CELL_MAGIC = re.compile(
    r"^get_ipython\(\)\.run_cell_magic"
    rf"\(({_STRING_LITERAL}, {_STRING_LITERAL}, {_STRING_LITERAL})\)$",
    re.MULTILINE,
)
_MAX_CELL_MAGIC_COUNT = 100


def normalize_submission(submission: Submission) -> Submission:
    """Return `submission` without NUL characters, and with its exported magics restored."""
    sources = [_normalize_source(source) for source in submission.sources]
    return replace(submission, sources=sources + extract_written_modules(sources))


def _normalize_source(source: SourceFile) -> SourceFile:
    # Python rejects a NUL even in a comment.
    source = replace(source, cells=[cell.replace("\0", "\ufffd") for cell in source.cells])
    if source.execution_counts:
        # Running a cell such as %%timeit defines nothing, so it never counts as run last.
        execution_counts = [
            -1 if is_detached_cell(cell) else execution_count
            for execution_count, cell in zip(source.execution_counts, source.cells, strict=True)
        ]
        source = replace(source, execution_counts=execution_counts)
    if source.is_notebook or len(source.cells) != 1 or "get_ipython" not in source.cells[0]:
        return source
    text = _EXPORTED_LINE_MAGIC.sub(_translate_line_magic, source.cells[0])
    return _split_at_cell_magics(source, text)


def _translate_line_magic(match: re.Match[str]) -> str:
    """Return the one line of Python that an exported line magic runs, or else the matched text."""
    if arguments := _parse_string_literals(match[1]):
        magic = "%{} {}".format(*arguments)
        translation = replace_line_magics(magic)
        if translation != magic and "\n" not in translation:
            return translation
    return match[0]


def _split_at_cell_magics(source: SourceFile, text: str) -> SourceFile:
    """Return `source` with `text` split into cells, so that each exported cell magic is one."""
    cells: list[str] = []
    cell_names: dict[int, str] = {}
    offset = 0
    for match in list(_EXPORTED_CELL_MAGIC.finditer(text))[:_MAX_CELL_MAGIC_COUNT]:
        if arguments := _parse_string_literals(match[1]):
            cells.append(_slice_keeping_line_numbers(text, offset, match.start()))
            line_number = text.count("\n", 0, match.start()) + 1
            cell_names[len(cells)] = f"the cell at {source.path}:{line_number}"
            cells.append("%%{} {}\n{}".format(*arguments))
            offset = match.end()
    cells.append(_slice_keeping_line_numbers(text, offset, len(text)))
    return replace(source, cells=cells, cell_names=cell_names)


def _slice_keeping_line_numbers(text: str, start: int, end: int) -> str:
    """Return `text[start:end]`, preceded by one blank line for each line before `start`."""
    return "\n" * text.count("\n", 0, start) + text[start:end]


def _parse_string_literals(literals: str) -> list[str]:
    """Return the values of comma-separated string `literals`, or [] if one is invalid."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return [value.encode(errors="replace").decode() for value in ast.literal_eval(literals)]
    except (SyntaxError, ValueError):
        return []
