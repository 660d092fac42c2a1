"""Moves the images that Markdown text refers to from the text to its Passage."""

import binascii
import posixpath
import re
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from grader.models.written_work import Image, Passage
from grader.submission.files import SubmittedFile

# Returns the image at an address, or None if the submission has none there.
type ImageResolver = Callable[[str], Image | None]

# These bound the time for one text. Further links stay in it.
_MAX_LINK_COUNT = 100
_MAX_PARAGRAPH_COUNT = 10_000

# A heading ends a paragraph too, and may start the answer to another question.
_PARAGRAPH_START = re.compile(r"(?<=\n)(?=[\n#])")
_IMAGE_LINK = re.compile(
    r"""
      !\[ [^\[\]]*+ \] \( [ ]* (?: <(?P<bracketed>[^<>\n]++)>
                                | (?P<plain> (?:[^()\n"]|\([^()\n]*+\))++ ) )
        [ ]* (?:"[^"\n]*+")? \)
    | <img \s (?>[^<>]{0,500}? \b src=) ["']? (?P<html>[^"'<>]++) [^<>]*+ >
    | !\[ [^\[\]]*+ \] \[ (?P<label>[^\[\]]++) \]
    """,
    re.VERBOSE | re.IGNORECASE,
)
# "[image1]: <data:image/png;base64,...>", as Google Docs exports it.
_IMAGE_DEFINITION = re.compile(
    r"^\[(?P<label>[^\[\]\n]++)\]: *<?(?P<address>data:[^\s<>]++|\S+\.(?:png|jpe?g|gif))>?$",
    re.MULTILINE,
)


def extract_images(text: str, resolve_image: ImageResolver) -> list[Passage]:
    """Return `text` without the links that resolve, split after each paragraph that had one."""
    addresses = {match["label"]: match["address"] for match in _IMAGE_DEFINITION.finditer(text)}
    text = _IMAGE_DEFINITION.sub("", text)
    images: list[Image] = []

    def remove_link(match: re.Match[str]) -> str:
        address = match["bracketed"] or match["plain"] or match["html"]
        address = (address or addresses.get(match["label"], "")).strip()
        if address.startswith("data:"):
            image: Image | None = decode_image(address.partition(",")[2])
        else:
            image = resolve_image(address)
        if image is None:
            return match[0]
        images.append(image)
        return ""

    passages = []
    texts = []
    remaining_link_count = _MAX_LINK_COUNT
    for paragraph in _PARAGRAPH_START.split(text, maxsplit=_MAX_PARAGRAPH_COUNT):
        if remaining_link_count:
            paragraph, link_count = _IMAGE_LINK.subn(remove_link, paragraph, remaining_link_count)
            remaining_link_count -= link_count
        texts.append(paragraph)
        if images:
            passages.append(Passage("".join(texts), tuple(images)))
            texts.clear()
            images.clear()
    if remaining_text := "".join(texts).strip("\n"):
        passages.append(Passage(remaining_text))
    return passages


def decode_image(base64_text: str) -> Image:
    """Return an image of unknown type. If `base64_text` is invalid, the image is too."""
    try:
        return Image("", binascii.a2b_base64(base64_text))
    except ValueError:
        return Image("", b"")


class LinkedFiles:
    """Finds the image files of one submission by the addresses in its documents."""

    def __init__(self, files: list[SubmittedFile], read_file: Callable[[SubmittedFile], bytes]):
        self.linked_names: set[str] = set()
        self._read_file = cache(read_file)
        self._file_by_path = {file.name.lower(): file for file in files}
        self._files_by_base_name: dict[str, list[SubmittedFile]] = {}
        for file in files:
            self._files_by_base_name.setdefault(file.path_parts[-1].lower(), []).append(file)

    def resolve_image(self, document_path: str, address: str) -> Image | None:
        """Return the file at `address`, relative to `document_path`, or else the only one so named.

        A platform flattens directories, and an address may be absolute on the learner's computer.
        """
        if "://" in address and not address.startswith("file:"):
            return None
        address = unquote(address).replace("\\", "/").lower()
        path = posixpath.join(posixpath.dirname(document_path.lower()), address)
        file = self._file_by_path.get(posixpath.normpath(path))
        namesakes = self._files_by_base_name.get(posixpath.basename(address), [])
        if file is None and len(namesakes) == 1:
            file = namesakes[0]
        if file is None:
            return None
        self.linked_names.add(file.name)
        return Image("", self._read_file(file))
