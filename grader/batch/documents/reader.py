"""Parses the files of one submission into drafts, within the limits for a submission."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from grader.batch.digests import hash_bytes, hash_value
from grader.batch.documents import limits
from grader.batch.documents.draft import Draft
from grader.batch.documents.image_links import LinkedFiles
from grader.batch.documents.notebooks import read_notebook_passages
from grader.batch.documents.selection import (
    IMAGE_SUFFIXES,
    UNSUPPORTED_SUFFIXES,
    get_suffix,
    select_document_files,
)
from grader.batch.documents.text_files import read_text_file
from grader.errors import UserError
from grader.models.submission import Submission
from grader.models.written_work import Image, Passage
from grader.submission.files import SubmittedFile
from grader.submission.limits import BYTES_PER_MB


def read_drafts(submission: Submission, files: list[SubmittedFile]) -> list[Draft]:
    """Return the drafts of the learner's `files`, whose code is `submission`, sorted by path."""
    notebook_paths = {source.path for source in submission.sources if source.is_notebook}
    notebooks = [file for file in files if file.name in notebook_paths]
    other_files = select_document_files(files)
    if not notebooks and not other_files:
        return []
    # Images come last, when it is known which of them a document has included.
    other_files.sort(key=lambda file: (_is_image(file), len(file.path_parts), file.name))
    reader = _DraftReader(files)
    drafts: list[Draft] = []
    for file in notebooks + other_files:
        if file.name in reader.linked_files.linked_names:
            continue
        if len(drafts) == limits.MAX_DOCUMENT_COUNT:
            problem = f"and any further files were not read: the limit is {len(drafts)} documents"
            drafts.append(Draft(file.name, problem=problem))
            break
        draft = reader.read_draft(file, is_notebook=file.name in notebook_paths)
        if draft.passages or draft.problem or draft.pdf_data is not None:
            drafts.append(draft)
    return sorted(drafts, key=lambda draft: draft.path)


def _is_image(file: SubmittedFile) -> bool:
    return get_suffix(file.name) in IMAGE_SUFFIXES


class _DraftReader:
    """Reads files until the submission's limits on bytes, PDF files and images are reached."""

    def __init__(self, files: list[SubmittedFile]) -> None:
        self.linked_files = LinkedFiles(list(filter(_is_image, files)), self._read_linked_image)
        self._remaining_bytes = limits.MAX_TOTAL_BYTES
        self._remaining_length = limits.MAX_TOTAL_TEXT_LENGTH
        self._remaining_pdf_count = limits.MAX_PDF_COUNT
        self._remaining_image_count = limits.MAX_IMAGE_COUNT

    def read_draft(self, file: SubmittedFile, is_notebook: bool) -> Draft:
        """Return the draft of `file`. If it cannot be read, the draft has the cause."""
        resolve_image = partial(self.linked_files.resolve_image, file.name)
        suffix = get_suffix(file.name)
        checksum = hash_value(file.size_bytes)
        try:
            if is_notebook:
                passages = read_notebook_passages(file.name, file.read_bytes(), resolve_image)
                return self._truncate_draft(Draft(file.name, passages))
            data = self._read_file(file)
            checksum = hash_bytes(data)
            if suffix in UNSUPPORTED_SUFFIXES:
                raise UserError(f"{suffix} files are not supported, so save it as a PDF file")
            if suffix == ".pdf":
                return self._build_pdf_draft(file.name, data)
            if suffix in IMAGE_SUFFIXES:
                draft = Draft(file.name, [Passage("", (Image("", data),))])
            else:
                draft = read_text_file(file.name, data, resolve_image)
        except UserError as error:
            return Draft(file.name, problem=f"was not read: {error}", checksum=checksum)
        return self._truncate_draft(draft)

    def _read_file(self, file: SubmittedFile) -> bytes:
        """Return the content of `file`, or raise a UserError whose message is a clause."""
        if file.size_bytes > limits.MAX_FILE_BYTES:
            raise UserError(f"it exceeds the limit of {limits.MAX_FILE_BYTES // BYTES_PER_MB} MB")
        if file.size_bytes > self._remaining_bytes:
            max_mb = limits.MAX_TOTAL_BYTES // BYTES_PER_MB
            raise UserError(f"the submission's documents exceed the limit of {max_mb} MB")
        self._remaining_bytes -= file.size_bytes
        try:
            return file.read_bytes()
        except UserError as error:
            raise UserError(str(error).replace(file.name, "it").removesuffix(".")) from error
        except OSError as error:
            raise UserError(f"it cannot be opened ({error.strerror})") from error

    def _read_linked_image(self, file: SubmittedFile) -> bytes:
        """Return the content of `file`, or no bytes, which are reported as an unreadable image."""
        with suppress(UserError):
            return self._read_file(file)
        return b""

    def _build_pdf_draft(self, path: str, data: bytes) -> Draft:
        if not self._remaining_pdf_count:
            raise UserError(f"the submission has more than {limits.MAX_PDF_COUNT} PDF files")
        self._remaining_pdf_count -= 1
        return Draft(path, pdf_data=data)

    def _truncate_draft(self, draft: Draft) -> Draft:
        """Return `draft` without the text and the images that exceed a limit."""
        passages = []
        remaining_length = min(limits.MAX_TEXT_LENGTH, self._remaining_length)
        exceeded_limit = ""
        for passage in draft.passages[: limits.MAX_PASSAGE_COUNT]:
            text = passage.text[:remaining_length]
            images = passage.images[: self._remaining_image_count]
            remaining_length -= len(text)
            self._remaining_length -= len(text)
            self._remaining_image_count -= len(images)
            is_text_truncated = len(text) < len(passage.text)
            passages.append(replace(passage, text=text, images=images))
            if omitted_images := passage.images[len(images) :]:
                exceeded_limit = f"{limits.MAX_IMAGE_COUNT} images in a submission"
                notice = f"[Images are not shown: the limit is {exceeded_limit}.]"
                digest = hash_value([image.data for image in omitted_images])
                passages.append(Passage(notice, code=passage.code, omitted_digest=digest))
            if is_text_truncated:
                exceeded_limit = (
                    f"{limits.MAX_TEXT_LENGTH:,} characters in a file, and "
                    f"{limits.MAX_TOTAL_TEXT_LENGTH:,} in a submission"
                )
                break
        if len(draft.passages) > limits.MAX_PASSAGE_COUNT:
            exceeded_limit = f"{limits.MAX_PASSAGE_COUNT:,} cells"
        problem = f"was read only in part: the limit is {exceeded_limit}" if exceeded_limit else ""
        return replace(draft, passages=passages, problem=problem)
