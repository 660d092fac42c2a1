"""Renders untrusted Markdown and LaTeX as HTML that runs nothing, loads nothing and has no link.

Put the result in an element of class `prose`, on a page that includes prose.css.
"""

__lazy_modules__ = ["grader.markdown.parser"]  # Most assignments have no written answers.

import base64
import re
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from grader.escaping import escape_control_characters
from grader.markdown.parser import convert_markdown
from grader.models.written_work import Image, Passage

# Longer text is displayed as it was typed. An image's data does not count.
_MAX_MARKDOWN_LENGTH = 50_000
_BASE64_DATA = re.compile(r";base64,[A-Za-z0-9+/=]+")
_MAX_BRACKET_COUNT = 2000  # Each may start a link, which is slow to parse.
_TAB_WIDTH = 4


@lru_cache(maxsize=8192)
def render_markdown(text: str) -> Markup:
    """Return `text` as HTML, with its formulas as MathML."""
    text = _normalize_text(text)
    if not text.strip():
        return Markup()
    is_too_long = len(_BASE64_DATA.sub("", text)) > _MAX_MARKDOWN_LENGTH
    if is_too_long or text.count("[") > _MAX_BRACKET_COUNT:
        return _render_literal_text(text)
    return Markup(convert_markdown(text) or _render_literal_text(text))


def render_passages(passages: Iterable[Passage]) -> Markup:
    """Return the text and the images of `passages` as HTML."""
    parts = []
    for passage in passages:
        if passage.is_markdown:
            parts.append(render_markdown(passage.text))
        elif passage.text.strip():
            parts.append(_render_literal_text(_normalize_text(passage.text)))
        parts += map(_render_image, passage.images)
    return Markup().join(parts)


def _normalize_text(text: str) -> str:
    """Return `text` with LF line endings, spaces for tabs, and its control characters escaped."""
    text = re.sub(r"\r\n?", "\n", text).expandtabs(_TAB_WIDTH)
    return escape_control_characters(text, keep_newlines=True)


def _render_literal_text(text: str) -> Markup:
    return Markup('<p class="prose-literal">{}</p>\n').format(text.strip("\n"))


def _render_image(image: Image) -> Markup:
    tag = Markup('<img src="data:{};base64,{}" alt="An image in the answer">\n')
    return tag.format(image.media_type, base64.b64encode(image.data).decode())
