"""Converts the drafts of a download in parallel, into a temporary file."""

__lazy_modules__ = ["grader.batch.documents.conversion"]

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from typing import IO

from grader.batch.documents.conversion import convert_draft
from grader.batch.documents.draft import Draft
from grader.batch.documents.reference import ConvertedDocument, DocumentReference
from grader.batch.spool_file import SpoolFile
from grader.batch.store.document_store import DocumentStore, compress_document

MAX_THREAD_COUNT = min(os.process_cpu_count() or 1, 8)
_MAX_PENDING_COUNT = 2 * MAX_THREAD_COUNT  # Limits how many drafts are in memory.


class DocumentSpool:
    """The converted documents that `store` does not have yet, in `file` and not in memory."""

    def __init__(self, file: IO[bytes], store: DocumentStore, executor: Executor) -> None:
        self._file = SpoolFile(file)
        self._store = store
        self._executor = executor
        self._pending: deque[tuple[str, Future[ConvertedDocument]]] = deque()
        self._notes: dict[str, str] = {}  # By the id of every document that was added.

    def add_draft(self, draft: Draft) -> DocumentReference:
        """Start converting `draft` if it is new. Return its reference, which has no note yet."""
        document_id = draft.compute_id()
        if document_id not in self._notes:
            stored_document = self._store.find_document(document_id)
            self._notes[document_id] = stored_document.note if stored_document else ""
            if stored_document is None:
                self._pending.append((document_id, self._executor.submit(convert_draft, draft)))
                self._write_pending(_MAX_PENDING_COUNT)
        return DocumentReference(draft.path, document_id)

    def complete_reference(self, reference: DocumentReference) -> DocumentReference:
        """Wait for all conversions, and return `reference` with its note."""
        self._write_pending(0)
        return DocumentReference(reference.path, reference.id, self._notes[reference.id])

    def read_compressed(self, document_ids: set[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the id and the zlib data of each of `document_ids` that is in the spool."""
        return self._file.read_entries(document_ids)

    def _write_pending(self, max_pending_count: int) -> None:
        while len(self._pending) > max_pending_count:
            document_id, conversion = self._pending.popleft()
            document = conversion.result()
            self._notes[document_id] = document.note
            self._file.add_entry(document_id, compress_document(document))
