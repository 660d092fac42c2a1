"""Turns a draft into what is stored: compressed images, and notices of what was not read."""

from msgspec.structs import replace

from grader.batch.digests import hash_bytes
from grader.batch.documents import limits
from grader.batch.documents.draft import Draft
from grader.batch.documents.images import compress_image_file, compute_max_image_bytes
from grader.batch.documents.pdf_files import read_pdf
from grader.batch.documents.reference import ConvertedDocument
from grader.batch.documents.selection import get_suffix
from grader.escaping import escape_control_characters
from grader.models.written_work import Passage

_CHECKSUM_LENGTH = 8
_IMAGE_FAILURE = (
    "is damaged, is not PNG, JPEG, GIF, WebP or BMP, or has over "
    f"{limits.MAX_SOURCE_PIXEL_COUNT:,} pixels"
)


def convert_draft(draft: Draft) -> ConvertedDocument:
    """Return the document of `draft`. If something was not read, its last passage says so."""
    if draft.pdf_data is None:
        passages, image_problem = _compress_images(draft.passages)
        problem = draft.problem
    else:
        passages, problem = read_pdf(draft.pdf_data)
        image_problem = ""
    if problem:
        # The notice has no file name, which could identify the learner.
        checksum = (draft.checksum or draft.compute_id())[:_CHECKSUM_LENGTH]
        notice = (
            f"[A {get_suffix(draft.path)} file {problem}. See the original in the download. "
            f"Checksum: {checksum}]"
        )
        passages.append(Passage(notice, is_markdown=False, omitted_digest=checksum))
    note = " ".join(f"{draft.path} {clause}." for clause in (problem, image_problem) if clause)
    return ConvertedDocument(passages, escape_control_characters(note))


def _compress_images(passages: list[Passage]) -> tuple[list[Passage], str]:
    """Return `passages` with compressed images, and a `Draft.problem` if one was not read."""
    max_bytes = compute_max_image_bytes(sum(len(passage.images) for passage in passages))
    compressed_passages = []
    problem = ""
    for passage in passages:
        images = []
        notices = []
        for source_image in passage.images:
            digest = hash_bytes(source_image.data)
            if image := compress_image_file(source_image.data, max_bytes):
                images.append(replace(image, source_digest=digest))
            else:
                checksum = digest[:_CHECKSUM_LENGTH]
                text = f"[An image is not shown: it {_IMAGE_FAILURE}. Checksum: {checksum}]"
                notices.append(Passage(text, code=passage.code, omitted_digest=digest))
                problem = f"has an image that {_IMAGE_FAILURE}"
        compressed_passages += [replace(passage, images=tuple(images)), *notices]
    return compressed_passages, problem
