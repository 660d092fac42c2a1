"""Reads a lesson: the Markdown file beside an exercise's stub."""

import base64
import re
from pathlib import Path
from typing import NamedTuple

GLOSSARY_FILE_NAME = "glossary.md"
GLOSSARY_LINK_TARGET = f"]({GLOSSARY_FILE_NAME})"

_BLOCK_PATTERN = re.compile(
    r"^```python\n(?P<code>.*?)^```$"
    r"|<!-- stubs(?::(?P<function_names>[^>]*?))? *-->"
    r"|^!\[(?P<description>[^\n]*)\]\((?P<image_path>[^()\s]+)\) *$",
    re.MULTILINE | re.DOTALL,
)
_MEDIA_TYPE_BY_SUFFIX = {
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
}


class TextBlock(NamedTuple):
    """Markdown."""

    text: str


class CodeBlock(NamedTuple):
    """A Python example."""

    source: str


class FigureBlock(NamedTuple):
    """An image on a line of its own, whose file is in the lesson's directory or below it."""

    description: str
    path: Path

    def encode_data_uri(self) -> str:
        media_type = _MEDIA_TYPE_BY_SUFFIX[self.path.suffix.lower()]
        return f"data:{media_type};base64,{base64.b64encode(self.path.read_bytes()).decode()}"


class StubsBlock(NamedTuple):
    """The position at which the learner writes `function_names`, or if there are none, the rest.

    A name may also be that of a written question.
    """

    function_names: list[str]


type LessonBlock = TextBlock | CodeBlock | FigureBlock | StubsBlock


def read_lesson(path: Path) -> list[LessonBlock]:
    """Return the blocks of the lesson at `path`, or none if there is no such file."""
    if not path.exists():
        return []
    markdown = path.read_text("utf-8-sig")
    blocks: list[LessonBlock] = []
    text_start = 0
    for match in _BLOCK_PATTERN.finditer(markdown):
        if block := _parse_block(match, path.parent):
            blocks += [TextBlock(markdown[text_start : match.start()].strip()), block]
            text_start = match.end()
    blocks.append(TextBlock(markdown[text_start:].strip()))
    return [block for block in blocks if block != TextBlock("")]


def find_glossary(lesson_path: Path) -> Path | None:
    """Return the glossary beside the lesson at `lesson_path`, if the lesson links to it."""
    glossary_path = lesson_path.with_name(GLOSSARY_FILE_NAME)
    is_linked = any(
        isinstance(block, TextBlock) and GLOSSARY_LINK_TARGET in block.text
        for block in read_lesson(lesson_path)
    )
    return glossary_path if is_linked and glossary_path.is_file() else None


def collect_linked_files(lesson_path: Path) -> dict[Path, Path]:
    """Return the lesson's figures and glossary, by their paths relative to its directory."""
    paths = [block.path for block in read_lesson(lesson_path) if isinstance(block, FigureBlock)]
    if glossary_path := find_glossary(lesson_path):
        paths.append(glossary_path)
    return {path.relative_to(lesson_path.parent): path for path in paths}


def _parse_block(match: re.Match[str], directory: Path) -> LessonBlock | None:
    """Return the block for `match`, or None for an image that is not a file under `directory`."""
    if match["code"] is not None:
        return CodeBlock(match["code"].strip())
    if match["image_path"] is None:
        return StubsBlock(re.findall(r"\w[\w-]*(?:\.\w+)?", match["function_names"] or ""))
    path = directory / match["image_path"]
    is_inside = path.is_relative_to(directory) and ".." not in Path(match["image_path"]).parts
    if is_inside and path.suffix.lower() in _MEDIA_TYPE_BY_SUFFIX and path.is_file():
        return FigureBlock(match["description"], path)
    return None
