"""Builds a CodeListing: some of the learner's lines, escaped, with highlighted columns."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from msgspec.structs import replace

from grader.escaping import escape_control_characters
from grader.models.grade import CodeListing
from grader.models.submission import SourceSpan, Submission

DEFINITION_CAPTION = "the message is about this definition"
_MAX_LINE_COUNT = 120
_MAX_LINE_CHARACTERS = 300
_TOP_LEVEL_LINE = re.compile(r"[^\s#)\]}]")


def build_listing(
    span: SourceSpan,
    submission: Submission,
    highlights: Iterable[SourceSpan] = (),
    caption: str = "",
) -> CodeListing:
    """Return the code at `span`, with those `highlights` that start in it.

    A long span is truncated so that the first highlight remains. `caption` describes the
    highlights, and is dropped if there are none.
    """
    highlights = [highlight for highlight in highlights if span.contains_start_of(highlight)]
    if highlights and highlights[0].first_line - span.first_line >= _MAX_LINE_COUNT:
        span = replace(span, first_line=highlights[0].first_line - _MAX_LINE_COUNT // 2)
    lines = submission.get_lines(span)[:_MAX_LINE_COUNT]

    column_ranges = set()
    for highlight in highlights:
        line_index = highlight.first_line - span.first_line
        if 0 <= line_index < len(lines):
            start, end = _compute_columns(highlight, lines[line_index])
            column_ranges.add((highlight.first_line, start, end))
    return CodeListing(
        location=escape_control_characters(submission.format_location(span)),
        first_line=span.first_line,
        text="\n".join(map(_escape_line, lines)),
        highlights=sorted(column_ranges),
        caption=caption if column_ranges else "",
    )


def build_enclosing_listing(highlight: SourceSpan, submission: Submission) -> CodeListing:
    """Return the top-level statement that contains `highlight`, as judged by indentation alone."""
    lines = submission.sources[highlight.source_index].cells[highlight.cell_index].split("\n")
    first_line = highlight.first_line
    while first_line > 1 and not _TOP_LEVEL_LINE.match(lines[first_line - 1]):
        first_line -= 1
    last_line = highlight.first_line
    for line_number, line in enumerate(lines[last_line:], start=last_line + 1):
        if _TOP_LEVEL_LINE.match(line):
            break
        if line.strip() and not line.startswith("#"):
            last_line = line_number
    span = SourceSpan(highlight.source_index, highlight.cell_index, first_line, last_line)
    return build_listing(span, submission, [highlight], DEFINITION_CAPTION)


def get_excerpt_line_numbers(listing: CodeListing) -> list[int]:
    """Return the numbers of the highlighted lines of `listing`, and of the adjacent lines."""
    last_line = listing.first_line + listing.text.count("\n")
    line_numbers = {line + offset for line, _, _ in listing.highlights for offset in (-1, 0, 1)}
    return sorted(line for line in line_numbers if listing.first_line <= line <= last_line)


def find_source_columns(line: str, start: int, end: int) -> tuple[int, int]:
    """Return the columns of `line` that are at `start` and `end` of its escaped form in a listing.

    A range that reaches the point at which a long line is truncated extends to the end of `line`.
    """

    def find_column(escaped_column: int) -> int:
        columns = range(len(line))
        return bisect_left(columns, escaped_column, key=lambda i: len(_escape_line(line[:i])))

    end_column = find_column(end)
    return find_column(start), len(line) if end_column >= _MAX_LINE_CHARACTERS else end_column


def _compute_columns(highlight: SourceSpan, line: str) -> tuple[int, int]:
    """Return the start and end of `highlight` in the escaped `line`.

    A highlight without a valid column range covers the whole line, except its indentation.
    """
    start = highlight.start_column
    end = highlight.end_column
    line_length = len(line.rstrip())
    if start >= min(end, line_length):
        start = len(line) - len(line.lstrip())
        end = line_length
    return len(_escape_line(line[:start])), len(_escape_line(line[:end]))


def _escape_line(line: str) -> str:
    return escape_control_characters(line[:_MAX_LINE_CHARACTERS].replace("\t", "    "))
