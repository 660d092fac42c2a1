"""The text and the images that a learner submits for manual marking."""

from typing import NamedTuple

from msgspec import Struct


class Image(Struct, frozen=True):
    """A plot, a pasted picture or a page of a PDF file."""

    media_type: str  # Such as "image/png".
    data: bytes
    source_digest: str = ""  # Of the image as it was submitted, before it was compressed.


class Passage(Struct, frozen=True, omit_defaults=True):
    """Text that is followed by images. Either may be empty."""

    text: str
    images: tuple[Image, ...] = ()
    is_markdown: bool = True  # Otherwise its line breaks and its symbols are literal.
    # If `images` are a code cell's plots, that cell's source, which identifies a lesson's cell.
    code: str = ""
    answer_cell_id: str = ""  # The cell's id, if it is that of an answer cell of a workbook.
    # If `text` is the grader's notice of content that is not shown, a hash of that content.
    omitted_digest: str = ""
    cell_index: int | None = None  # Into `SourceFile.cells`, if it is from a notebook.


class Document(Struct, frozen=True):
    """The written work in one file: a notebook, a Markdown or text file, or a PDF file."""

    path: str  # Relative to the submission, with forward slashes.
    # In order: one for each Markdown or raw cell, for each code cell's plots, or for each page.
    passages: list[Passage]


class WrittenAnswer(NamedTuple):
    """What one learner wrote for one manually marked part."""

    passages: list[Passage]  # Empty if they wrote nothing.
    digest: str  # Equal for identical answers. It is stored with each mark.
    # False if nothing was found at the question, so `passages` has the learner's unassigned text.
    is_located: bool = True
