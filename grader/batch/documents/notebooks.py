"""Reads the Markdown cells, the raw cells and the plots of a notebook whose code was read."""

import codecs
import re
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from grader.batch.digests import hash_value
from grader.batch.documents import limits
from grader.batch.documents.image_links import ImageResolver, decode_image, extract_images
from grader.errors import UserError
from grader.models.written_work import Image, Passage
from grader.notebook_writer import remove_figure
from grader.question_text import ANSWER_CELL_ID_PREFIX
from grader.submission.limits import CodeSizeError
from grader.submission.notebooks import read_cells

type _MultilineText = str | list[str]

_MAX_CODE_LENGTH = 20_000
_MAX_CELL_ID_LENGTH = 64
_SVG_NOTICE = "[A plot in SVG format is not shown. Open the notebook to see it.]"


class _MimeBundle(msgspec.Struct):
    """The image formats of an output or an attachment. The decoder skips the others."""

    png: _MultilineText = msgspec.field(default="", name="image/png")
    jpeg: _MultilineText = msgspec.field(default="", name="image/jpeg")
    gif: _MultilineText = msgspec.field(default="", name="image/gif")
    webp: _MultilineText = msgspec.field(default="", name="image/webp")
    svg: _MultilineText = msgspec.field(default="", name="image/svg+xml")

    def decode_image(self) -> Image | None:
        encoded = self.png or self.jpeg or self.gif or self.webp
        return decode_image("".join(encoded)) if encoded else None


class _Output(msgspec.Struct):
    data: _MimeBundle | None = None


class _Cell(msgspec.Struct):
    cell_type: str | None = None
    id: object = None
    source: _MultilineText | None = None
    attachments: dict[str, _MimeBundle] | None = None
    outputs: list[_Output] | None = None

    def get_text(self) -> str:
        return re.sub(r"\r\n?", "\n", "".join(self.source or ""))


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def read_notebook_passages(path: str, data: bytes, resolve_image: ImageResolver) -> list[Passage]:
    """Return a passage for each Markdown or raw cell and for each code cell's plots, in order."""
    try:
        json_text = data.removeprefix(codecs.BOM_UTF8).decode(errors="replace")
        cells = msgspec.json.decode(json_text, type=_Notebook).cells
    except msgspec.MsgspecError, RecursionError:  # An older or invalid format: read only its text.
        cells = _read_cell_texts(path, data)
    passages = []
    for cell_index, cell in enumerate(cells):
        if cell.cell_type == "code":
            passage = _read_plots(cell)
        elif cell.cell_type == "markdown":
            passage = _read_markdown_cell(cell, resolve_image)
        else:
            passage = Passage(cell.get_text(), is_markdown=False)
        if isinstance(cell.id, str) and cell.id.startswith(ANSWER_CELL_ID_PREFIX):
            passage = replace(passage, answer_cell_id=cell.id[:_MAX_CELL_ID_LENGTH])
        if passage.text.strip() or passage.images or passage.answer_cell_id:
            passages.append(replace(passage, cell_index=cell_index))
        if len(passages) > limits.MAX_PASSAGE_COUNT:  # The caller reports the excess.
            break
    return passages


def _read_markdown_cell(cell: _Cell, resolve_image: ImageResolver) -> Passage:
    """Return the text of `cell` with its images, but without a figure of the lesson."""

    def resolve_attachment(address: str) -> Image | None:
        if not address.startswith("attachment:"):
            return resolve_image(address)
        name = address.removeprefix("attachment:")
        bundles = cell.attachments or {}
        bundle = bundles.get(name) or bundles.get(unquote(name))
        return bundle.decode_image() if bundle else None

    parts = extract_images(remove_figure(cell.get_text()), resolve_attachment)
    images = tuple(image for part in parts for image in part.images)
    return Passage("\n\n".join(part.text.strip("\n") for part in parts), images)


def _read_cell_texts(path: str, data: bytes) -> list[_Cell]:
    try:
        return [_Cell(cell.cell_type, cell.id, cell.text) for cell in read_cells(path, data)]
    except CodeSizeError:  # Possible if a zip has two notebooks with the same path.
        raise UserError("it has too many cells") from None


def _read_plots(cell: _Cell) -> Passage:
    bundles = [output.data for output in cell.outputs or [] if output.data]
    images = tuple(filter(None, (bundle.decode_image() for bundle in bundles)))
    code = cell.get_text()[:_MAX_CODE_LENGTH]
    svg_texts = ["".join(bundle.svg) for bundle in bundles if bundle.svg]
    if svg_texts and not images:
        return Passage(_SVG_NOTICE, code=code, omitted_digest=hash_value(svg_texts))
    return Passage("", images, code=code)
