"""Renders a CodeListing as HTML, with colored tokens and marked highlights."""

import keyword
import re
from html import escape

from markupsafe import Markup

from grader.models.grade import CodeListing
from grader.reporting.listings import get_excerpt_line_numbers

# A full lexer would take longer than grading the code does.
_TOKEN = re.compile(
    r"(?P<comment>#.*)"
    r"""|(?P<string>"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*')"""
    rf"|\b(?:(?P<number>\d[\d_.e]*)|(?P<keyword>{'|'.join(keyword.kwlist)}))\b"
)
# templates/code.css styles these classes.
_CSS_CLASS_BY_TOKEN_TYPE = {"comment": "c", "string": "s", "number": "n", "keyword": "k"}
# Placeholders for <mark> and </mark>. A listing is escaped, so it has no control characters.
_MARK_START = "\x01"
_MARK_END = "\x02"
_INDENTATION = re.compile(r"(?:<i class=s>)?( +)")  # A line may start inside a string.
_TOKEN_BREAK = re.compile(f"[\n{_MARK_START}{_MARK_END}]")


def render_listing(listing: CodeListing, is_excerpt: bool = False) -> Markup:
    """Return a <b> with the number and a <code> with the text of each line of `listing`.

    With `is_excerpt`, a listing that has highlights is reduced to the lines around them.
    """
    escaped_text = escape(_insert_mark_placeholders(listing), quote=False)
    lines = _TOKEN.sub(_render_token, escaped_text).split("\n")
    if is_excerpt and listing.highlights:
        line_numbers = get_excerpt_line_numbers(listing)
    else:
        line_numbers = list(range(listing.first_line, listing.first_line + len(lines)))
    rows = "".join(
        _render_row(line_number, lines[line_number - listing.first_line])
        for line_number in line_numbers
    )
    return Markup(rows.replace(_MARK_START, "<mark>").replace(_MARK_END, "</mark>"))


def _render_row(line_number: int, html: str) -> str:
    """Return one line. code.css indents its continuation lines by the property --indent."""
    indentation = _INDENTATION.match(html)
    style = f" style=--indent:{len(indentation[1])}" if indentation else ""
    return f"<b>{line_number}</b><code{style}>{html}</code>"


def _insert_mark_placeholders(listing: CodeListing) -> str:
    """Return the text with placeholders around each highlight that overlaps no later one."""
    lines = listing.text.split("\n")
    marked_start_by_line: dict[int, int] = {}
    # From right to left, so that an insertion does not shift the columns of the next.
    for line_number, start, end in reversed(listing.highlights):
        if end > marked_start_by_line.get(line_number, end):
            continue
        marked_start_by_line[line_number] = start
        index = line_number - listing.first_line
        line = lines[index]
        lines[index] = f"{line[:start]}{_MARK_START}{line[start:end]}{_MARK_END}{line[end:]}"
    return "\n".join(lines)


def _render_token(match: re.Match[str]) -> str:
    """Wrap a token in <i>, closing it around newlines and marks so that the tags nest."""
    assert match.lastgroup
    start_tag = f"<i class={_CSS_CLASS_BY_TOKEN_TYPE[match.lastgroup]}>"
    content = match[0]
    if not content.isprintable():  # Every _TOKEN_BREAK is a control character.
        content = _TOKEN_BREAK.sub(rf"</i>\g<0>{start_tag}", content)
    return f"{start_tag}{content}</i>"
