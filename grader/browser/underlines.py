"""Converts positions in a submission, as the grader reads it, to positions in the editor's text."""

import re
from collections.abc import Iterator

from grader.browser.page_grader import PageGrader
from grader.browser.replies import SyntaxErrorUnderline, Underline
from grader.escaping import escape_control_characters
from grader.models.grade import CodeListing, FunctionResult
from grader.models.submission import SourceSpan
from grader.reporting.listings import find_source_columns

_LINE_BREAK_PATTERN = re.compile(r"\r\n?|\n")
_UNREADABLE_CHARACTER_PATTERN = re.compile("[\0\ud800-\udfff]")  # The grader reads U+FFFD.
_DEFINITION_PATTERN = re.compile(r"\s*((?:async\s+)?(?:def|class)\s+\w+)")


def find_underlines(grader: PageGrader, result: FunctionResult) -> list[Underline]:
    """Return the code that the listings of `result` highlight."""
    spans = [span for listing in result.listings for span in _list_highlights(grader, listing)]
    return [underline for span in spans if (underline := _convert_span(grader, span))]


def find_definition_underlines(grader: PageGrader, function_name: str) -> list[Underline]:
    """Return the `def NAME` of a function, or else its first line, or [] if it is not defined."""
    definition = grader.runner.load_result.definitions.get(function_name)
    if definition is None:
        return []
    span = definition.span
    line_number = span.first_line
    columns = (0, 0)
    for offset, line in enumerate(grader.submission.get_lines(span)):  # A decorator may be first.
        if match := _DEFINITION_PATTERN.match(line):
            line_number += offset
            columns = match.span(1)
            break
    heading = SourceSpan(span.source_index, span.cell_index, line_number, line_number, *columns)
    underline = _convert_span(grader, heading)
    return [underline] if underline else []


def find_syntax_errors(grader: PageGrader) -> list[SyntaxErrorUnderline]:
    """Return the syntax errors that are outside the graded functions."""
    return [
        SyntaxErrorUnderline(
            path=underline.path,
            line=underline.line,
            start=underline.start,
            end=underline.end,
            message=escape_control_characters(f"Python cannot run this line: {error.message}"),
        )
        for error in grader.runner.load_result.syntax_errors
        if error.frames and (underline := _convert_span(grader, error.frames[0]))
    ]


def _list_highlights(grader: PageGrader, listing: CodeListing) -> Iterator[SourceSpan]:
    """Yield the highlights of `listing`, whose columns are those of its escaped text."""
    for source_index, source in enumerate(grader.submission.sources):
        for cell_index, cell in enumerate(source.cells):
            location = source.format_location(cell_index, listing.first_line)
            lines = cell.split("\n") if location == listing.location else []
            for line_number, start, end in listing.highlights:
                # The cells of a split file share their locations, but only one has the line.
                if line_number <= len(lines) and lines[line_number - 1].strip():
                    columns = find_source_columns(lines[line_number - 1], start, end)
                    yield SourceSpan(source_index, cell_index, line_number, line_number, *columns)


def _convert_span(grader: PageGrader, span: SourceSpan) -> Underline | None:
    """Return the first line of `span` in the editor, or None if it is blank or is not there.

    The whole line is underlined if `span` has no columns, or if reading the file changed the line.
    """
    graded_lines = grader.submission.get_lines(span)
    if not graded_lines or span.first_line < 1:
        return None
    source = grader.submission.sources[span.source_index]
    line_number = span.first_line
    if span.cell_index in source.cell_names:  # An exported cell magic, which is one line.
        line_number = source.cells[span.cell_index - 1].count("\n") + 1
    editor_lines = _LINE_BREAK_PATTERN.split(grader.files.get(source.path, ""))
    line = "".join(editor_lines[line_number - 1 : line_number])
    line = _UNREADABLE_CHARACTER_PATTERN.sub("\ufffd", line)

    start = len(line) - len(line.lstrip())
    end = len(line.rstrip())
    if line.removeprefix("\ufeff") == graded_lines[0]:
        offset = len(line) - len(graded_lines[0])  # That of a byte order mark.
        if span.start_column + offset < min(span.end_column + offset, end):
            start = span.start_column + offset
            end = min(span.end_column + offset, end)
    if start >= end:
        return None
    return Underline(
        path=source.path,
        line=line_number,
        start=_count_code_units(line[:start]),
        end=_count_code_units(line[:end]),
    )


def _count_code_units(text: str) -> int:
    """Return the length of `text` in JavaScript, where an emoji has two UTF-16 code units."""
    return len(text.encode("utf-16-le")) // 2
