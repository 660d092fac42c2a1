"""Reads every submission of a download into a temporary file, before any is graded or stored."""

import os
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from grader.batch.digests import compute_submission_digests, hash_bytes
from grader.batch.documents.reader import read_drafts
from grader.batch.documents.spool import MAX_THREAD_COUNT, DocumentSpool
from grader.batch.download import Download, read_download
from grader.batch.late_work_owner import read_late_work
from grader.batch.learner import Learner
from grader.batch.spool_file import SpoolFile
from grader.batch.store.assignment_store import get_document_store
from grader.batch.submission_codec import ReadFailure, encode_submission
from grader.errors import UserError
from grader.submission.archives import clear_archive_cache
from grader.submission.loader import load_code_and_list_files


class SubmissionSpool:
    """The learners of a download, with their encoded submissions in `file` and not in memory."""

    def __init__(
        self, file: IO[bytes], download: Download, download_path: Path, documents: DocumentSpool
    ) -> None:
        self.documents = documents
        self.platform_name = download.platform
        self.notes = download.notes
        self.learners: list[Learner] = []
        self._file = SpoolFile(file)
        download_digest = hash_bytes(os.fsencode(download_path.resolve()))
        for listed_learner in download.learners:
            learner, data = load_submission(listed_learner, documents)
            self._file.add_entry(learner.submission_id, zlib.compress(data, zlib.Z_BEST_SPEED))
            self.learners.append(replace(learner, download_digest=download_digest))
        for learner in self.learners:
            learner.documents = list(map(documents.complete_reference, learner.documents))

    def read_compressed(self, submission_ids: set[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the id and the zlib data of each of `submission_ids` that is in the spool."""
        return self._file.read_entries(submission_ids)


@contextmanager
def spool_download(
    path: Path, output_directory: Path, is_late_work: bool
) -> Iterator[SubmissionSpool]:
    """Read the download at `path`. If `is_late_work`, it may be one learner's own directory."""
    with tempfile.TemporaryFile() as file, tempfile.TemporaryFile() as document_file:
        with guard_download(path), ThreadPoolExecutor(MAX_THREAD_COUNT) as executor:
            if is_late_work:
                download = read_late_work(path, output_directory)
            else:
                download = read_download(path, output_directory)
            documents = DocumentSpool(document_file, get_document_store(output_directory), executor)
            spool = SubmissionSpool(file, download, path, documents)
        yield spool


def load_submission(
    learner: Learner, documents: DocumentSpool | None = None
) -> tuple[Learner, bytes]:
    """Read `learner.files`. Return the learner with their digests, and the encoded code.

    Their written work is added to `documents`, or is not read if that is None.
    """
    try:
        submission, files = load_code_and_list_files(learner.files)
        references = []
        if documents is not None:
            references = list(map(documents.add_draft, read_drafts(submission, files)))
    except OSError as error:
        data = encode_submission(ReadFailure(f"{error.filename} cannot be read: {error.strerror}."))
    else:
        learner = replace(
            learner,
            digests=compute_submission_digests(submission),
            documents=references,
            has_document_history=True,
        )
        # The digests need the Markdown cells, but only the documents store their text.
        sources = [replace(source, markdown_cells=[]) for source in submission.sources]
        data = encode_submission(replace(submission, sources=sources))
    return replace(learner, files=[], submission_id=hash_bytes(data)), data


@contextmanager
def guard_download(path: Path) -> Iterator[None]:
    """Close the archives that the block opens, and raise UserError if one at `path` changes.

    A directory's files are read by name, but a zip's by index, so a zip that is replaced could give
    one learner the files of another.
    """
    signatures = _get_archive_signatures(path)
    try:
        yield
    finally:
        clear_archive_cache()
    if _get_archive_signatures(path) != signatures:
        raise UserError(f"{path} changed while it was being read. Nothing was graded. Run again.")


def _get_archive_signatures(path: Path) -> list[tuple[int, int, int]]:
    """Return the inode, size and modification time of the file `path`, or of each zip in it."""
    if path.is_file():
        stats = [path.stat()]
    else:
        stats = [file.lstat() for file in sorted(path.glob("*.[zZ][iI][pP]"))]
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats]
