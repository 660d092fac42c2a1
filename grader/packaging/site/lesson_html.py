"""Renders the Markdown of a course's author as HTML for the site. It may contain raw HTML."""

import mimetypes
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdown_it.token import Token
from PIL import Image

from grader.errors import CourseWarning
from grader.learner.lesson import GLOSSARY_FILE_NAME
from grader.markdown.parser import (
    FormulaRenderer,
    escape_source,
    extract_formulas,
    insert_formulas,
)
from grader.packaging.site.assets import Assets

GLOSSARY_URL = "#glossary"


class LessonRenderer:
    """Renders the text of the lesson at `lesson_path`, and adds its images to `assets`.

    `url_by_path` has the URL of each file that a link may refer to, by its path in exercises/.
    """

    def __init__(self, lesson_path: Path, assets: Assets, url_by_path: Mapping[str, str]) -> None:
        self.glossary_path: Path | None = None  # Set once a link to it has been rendered.
        self.lesson_path = lesson_path
        self._assets = assets
        self._url_by_path = url_by_path
        self._parser = MarkdownIt("commonmark", renderer_cls=_Renderer)
        self._parser.enable(["strikethrough", "table"])

    def render_html(self, markdown: str) -> str:
        """Return `markdown` as HTML that requests nothing from another host."""
        text, formulas = extract_formulas(markdown)
        document = BeautifulSoup(self._parser.render(text, {"formulas": formulas}), "html.parser")
        for link in document.select("a[href]"):
            self._resolve_link(link)
        for image in document.select("img[src]"):
            self._resolve_image(image)
        return insert_formulas(str(document), formulas)

    def _resolve_link(self, link: Tag) -> None:
        """Point `link` at its target on the site, or keep only its text if there is none."""
        address = urlsplit(str(link["href"]))
        relative_path = PurePosixPath(unquote(address.path)).as_posix()
        glossary_path = self.lesson_path.with_name(GLOSSARY_FILE_NAME)
        if address.scheme or address.netloc:
            link.attrs.update(target="_blank", rel="noopener noreferrer")
        elif relative_path == GLOSSARY_FILE_NAME and glossary_path.is_file():
            self.glossary_path = glossary_path
            link["href"] = GLOSSARY_URL
        elif relative_path in self._url_by_path:
            link["href"] = self._url_by_path[relative_path]
        else:
            link.unwrap()

    def _resolve_image(self, image: Tag) -> None:
        """Add the file of `image` to the site, or else replace `image` with its description."""
        address = str(image["src"])
        if address.startswith("data:"):
            return
        directory = self.lesson_path.parent
        path = directory / unquote(address)
        is_inside = path.is_relative_to(directory) and ".." not in path.relative_to(directory).parts
        is_image = (mimetypes.guess_file_type(path)[0] or "").startswith("image/")
        if not (is_inside and is_image and path.is_file()):
            message = (
                f"{self.lesson_path}: the site omits the image {address}, because it is not an "
                f"image file in {directory}."
            )
            warnings.warn(message, CourseWarning, stacklevel=1)
            image.replace_with(f"[Image: {image.get('alt') or address}]")
            return
        image.attrs.update(src=self._assets.add_file(path.name, path.read_bytes()), loading="lazy")
        if not image.has_attr("width") and not image.has_attr("height"):
            with suppress(OSError), Image.open(path) as bitmap:  # An SVG image has no such size.
                image.attrs.update(width=str(bitmap.width), height=str(bitmap.height))


class _Renderer(FormulaRenderer):
    def image(self, tokens: Sequence[Token], index: int, _: Any, env: Any) -> str:
        """Return the tag, with the source of any formula in its description."""
        token = tokens[index]
        address = escape(str(token.attrs["src"]))
        return f'<img src="{address}" alt="{escape_source(token.content, env)}">'
