"""Reads Markdown files, text files, and the HTML of an answer that was typed into a platform."""

__lazy_modules__ = ["bs4", "bs4.element"]

import re

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from msgspec.structs import replace

from grader.batch.documents.draft import Draft
from grader.batch.documents.image_links import ImageResolver, extract_images
from grader.batch.documents.selection import MARKDOWN_SUFFIXES, get_suffix
from grader.batch.text_decoding import decode_text
from grader.errors import UserError

# Latin-1 never fails, so a declared encoding is never tried.
_FALLBACK_ENCODINGS = ("windows-1252", "latin-1")
_MAX_HTML_TAG_COUNT = 20_000
_MAX_HTML_LENGTH = 5_000_000
_BLOCK_TAGS = "p div li tr pre blockquote h1 h2 h3 h4 h5 h6".split()
_PREFIX_BY_TAG = {"li": "- ", "sup": "^", "sub": "_", "td": " ", "th": " "}
_FORMULA_START = re.compile(r"\\[(\[]|\$")
# A text file that starts with this many characters of a table of numbers is a data file.
_NUMBER_TABLE = re.compile(r"[^\n]{0,500}\n[-+\d.,;eE\s]{2000}")


def read_text_file(path: str, data: bytes, resolve_image: ImageResolver) -> Draft:
    """Return the draft of the file `path`. Raise UserError if `data` is not text."""
    text, _ = decode_text(data, _FALLBACK_ENCODINGS)
    if "\0" in text:
        raise UserError("it is not text in UTF-8, UTF-16 or Windows-1252")
    text = re.sub(r"\r\n?", "\n", text)
    suffix = get_suffix(path)
    is_markdown = suffix in MARKDOWN_SUFFIXES
    if suffix == ".html":
        text = _convert_html(text)
        is_markdown = _FORMULA_START.search(text) is not None
    elif not is_markdown and _NUMBER_TABLE.match(text):
        return Draft(path)
    passages = [
        replace(passage, is_markdown=is_markdown)
        for passage in extract_images(text, resolve_image)
        if passage.text.strip() or passage.images
    ]
    return Draft(path, passages)


def _convert_html(markup: str) -> str:
    """Return the paragraphs of `markup` as text, with a Markdown link for each image."""
    if markup.count("<") > _MAX_HTML_TAG_COUNT or len(markup) > _MAX_HTML_LENGTH:
        raise UserError(f"it has over {_MAX_HTML_TAG_COUNT:,} tags or {_MAX_HTML_LENGTH:,} bytes")
    fragments = []
    for node in BeautifulSoup(f"<body>{markup}", "html.parser").descendants:
        if isinstance(node, Tag):
            fragments.append(_format_tag(node))
        elif type(node) is NavigableString and node.parent and node.parent.name != "title":
            fragments.append(node.replace("\xa0", " "))
    return re.sub(r"\n\s*\n", "\n\n", "".join(fragments)).strip()


def _format_tag(tag: Tag) -> str:
    """Return the text that stands for the start of `tag`."""
    if latex := tag.get("data-equation-content"):  # Canvas's equation editor makes an image.
        return rf"\({latex}\)"
    if tag.name == "img":
        return f"![](<{tag.get('src', '')}>)"
    if tag.name == "br":
        return "  \n"
    separator = "\n\n" if tag.name in _BLOCK_TAGS else ""
    return separator + _PREFIX_BY_TAG.get(tag.name, "")
