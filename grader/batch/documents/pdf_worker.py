"""The process that reads one untrusted PDF file from stdin.

It writes lines of JSON to stdout: a Passage for each page, and a string if something was not read.
"""

import os
import re
import sys

import msgspec
import PIL.Image
import PIL.ImageOps
import PIL.WebPImagePlugin  # The imports must precede confinement.
import pypdfium2

from grader.batch.documents import limits
from grader.batch.documents.images import compress_bitmap, compute_max_image_bytes
from grader.models.written_work import Image, Passage

_PAGE_SIDE_PIXELS = 1400  # The longer side, with the margins.
_MARGIN_PIXELS = 16


def main() -> None:
    PIL.Image.preinit()
    _confine_process()
    try:
        pdf = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        is_encrypted = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "is protected by a password" if is_encrypted else "is damaged, or is not a PDF file"
        _write_message(f"was not read: it {cause}")
        return
    pdf.init_forms()  # Otherwise the text in a form's fields is not drawn.
    image_count = min(len(pdf), limits.MAX_PDF_IMAGE_COUNT)
    remaining_length = limits.MAX_TEXT_LENGTH
    for index in range(min(len(pdf), limits.MAX_PDF_PAGE_COUNT)):
        page = pdf[index]
        text = _extract_text(page)
        if len(text) > remaining_length:
            _write_message(
                f"was read only in part: the limit is {limits.MAX_TEXT_LENGTH:,} characters"
            )
        text = text[:remaining_length]
        remaining_length -= len(text)
        images = []
        if index < image_count:
            images.append(_compress_page(page, compute_max_image_bytes(image_count)))
        _write_message(Passage(text, tuple(images), is_markdown=False))
        page.close()
    if len(pdf) > image_count:
        _write_message(
            f"was read only in part: it has {len(pdf):,} pages, and the limits are {image_count} "
            f"as images and {limits.MAX_PDF_PAGE_COUNT} as text"
        )


def _confine_process() -> None:
    """On Linux, restrict this process like one that runs a learner's code."""
    if sys.platform == "linux":
        from grader.sandbox.launch_protocol import SandboxConfig
        from grader.sandbox.linux import Confinement, exit_with_parent

        exit_with_parent(os.getppid())
        config = SandboxConfig(limits.MAX_PDF_MEMORY_MB, imports=[], hidden_directories=[])
        confinement = Confinement(config)
        confinement.drop_privileges()
        confinement.apply_restrictions(retained_fds=[])


def _extract_text(page: pypdfium2.PdfPage) -> str:
    """Return the text of `page`, with LF line endings and no other control character."""
    text = page.get_textpage().get_text_bounded(errors="replace")
    text = re.sub("[\x02\ufffe]", "-\n", text)  # PDFium's marks for a hyphen at the end of a line.
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", text).strip()


def _compress_page(page: pypdfium2.PdfPage, max_bytes: int) -> Image:
    has_bitmap = any(page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    return compress_bitmap(_render_page(page), max_bytes, is_line_art=not has_bitmap)


def _render_page(page: pypdfium2.PdfPage) -> PIL.Image.Image:
    """Return a bitmap of `page`, without most of its white margins."""
    scale = _PAGE_SIDE_PIXELS / max(page.get_size())
    bitmap = page.render(scale=scale).to_pil().convert("RGB")
    content = bitmap.crop(PIL.ImageOps.invert(bitmap).getbbox() or (0, 0, 1, 1))
    return PIL.ImageOps.expand(content, _MARGIN_PIXELS, fill="white")


def _write_message(message: Passage | str) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(message) + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
