"""Every learner's written work, kept apart from their code so that no worker receives it."""

import zlib
from pathlib import Path

import msgspec

from grader.atomic_write import write_atomically
from grader.batch.documents.reference import ConvertedDocument
from grader.batch.learner import Learner
from grader.errors import UserError
from grader.models.submission import Submission
from grader.models.written_work import Document, Passage


def compress_document(document: ConvertedDocument) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(document), zlib.Z_BEST_SPEED)


def collect_document_ids(learners: list[Learner]) -> set[str]:
    return {document.id for learner in learners for document in learner.documents}


class DocumentStore:
    """A directory with a zlib file for each converted document, named by the id of its draft."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def save_compressed(self, document_id: str, compressed_data: bytes) -> None:
        write_atomically(self._directory / document_id, compressed_data)

    def find_document(self, document_id: str) -> ConvertedDocument | None:
        """Return the stored document, or None if its file is missing or damaged."""
        try:
            data = zlib.decompress((self._directory / document_id).read_bytes())
            return msgspec.msgpack.decode(data, type=ConvertedDocument)
        except OSError, zlib.error, msgspec.MsgspecError:
            return None

    def attach_documents(self, submission: Submission, learner: Learner) -> Submission:
        """Return the stored `submission` of `learner` with their documents."""
        # Earlier releases stored a notebook's Markdown cells with its code.
        legacy_documents = [
            Document(source.path, list(map(Passage, source.markdown_cells)))
            for source in submission.sources
            if source.markdown_cells
        ]
        documents = list(legacy_documents)
        for reference in learner.documents:
            if legacy_documents and reference.path.endswith(".ipynb") and not reference.added_from:
                continue  # It is from the submission that `submission` replaced.
            document = self.find_document(reference.id)
            if document is None:
                raise UserError(
                    f"{self._directory / reference.id} is damaged or missing. Add the work of "
                    f"{learner.id} again, with --add."
                )
            documents.append(Document(reference.path, document.passages))
        return msgspec.structs.replace(submission, documents=documents)

    def remove_all_except(self, document_ids: set[str]) -> None:
        for path in self._directory.glob("*"):
            if path.name not in document_ids:
                path.unlink()
