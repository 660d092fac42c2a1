"""Decides which of a learner's documents count when they submit more than once.

Documents are tracked apart from code, so that a resubmission of one never removes the other.
"""

from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.batch.documents.reference import DocumentReference
from grader.batch.documents.selection import get_suffix
from grader.batch.learner import Learner
from grader.escaping import escape_control_characters


def find_replaced_paths(older_paths: Iterable[str], newer_paths: Iterable[str]) -> set[str]:
    """Return the `older_paths` that `newer_paths` replace.

    A file replaces those of the same name. If there is none, it replaces those of its type.
    """
    name_by_older_path = {path: PurePosixPath(path).name.lower() for path in older_paths}
    newer_names = {PurePosixPath(path).name.lower() for path in newer_paths}
    suffixes = set(map(get_suffix, newer_names - set(name_by_older_path.values())))
    return {
        path
        for path, name in name_by_older_path.items()
        if name in newer_names or get_suffix(name) in suffixes
    }


def merge_documents(
    merged: Learner, *, stored: Learner, incoming: Learner, is_late_work: bool, is_alone: bool
) -> tuple[Learner, list[str]]:
    """Return `merged`, whose code is decided, with the documents that count, and any notes.

    `incoming` is in this run's download, and `is_alone` if nobody else is.
    """
    added_from = {document.added_from for document in stored.documents} - {""}
    has_late_work = bool(added_from or stored.superseded_digests or stored.is_added)
    if not is_late_work and not has_late_work:
        return replace(merged, documents=incoming.documents, has_document_history=True), []

    # As for code, an earlier version is restored only if it is added alone or from the same path.
    is_correction = is_late_work and (is_alone or incoming.download_digest in added_from)
    superseded_ids = set(stored.superseded_document_ids)
    newer = [
        replace(document, added_from=incoming.download_digest) if is_late_work else document
        for document in incoming.documents
        if is_correction or document.id not in superseded_ids
    ]
    stored_by_id = {document.id: document for document in stored.documents}
    newer = [stored_by_id.get(document.id, document) for document in newer]
    has_history = stored.has_document_history or not stored.submission_id
    if is_late_work or has_history:
        documents = _overlay_documents(stored.documents, newer)
    else:  # These are the documents that an earlier release did not read.
        documents = _overlay_documents(newer, stored.documents)

    superseded_ids |= {document.id for document in stored.documents + incoming.documents}
    superseded_ids -= {document.id for document in documents}
    merged = replace(
        merged,
        documents=documents,
        superseded_document_ids=sorted(superseded_ids),
        has_document_history=has_history or not is_late_work,
    )
    return merged, _describe_merge(merged, stored, incoming)


def _overlay_documents(
    older: list[DocumentReference], newer: list[DocumentReference]
) -> list[DocumentReference]:
    """Return `newer` and those of `older` that they do not replace, sorted by path."""
    replaced_paths = find_replaced_paths(_list_paths(older), _list_paths(newer))
    kept = [document for document in older if document.path not in replaced_paths]
    return sorted(kept + newer, key=lambda document: document.path)


def _describe_merge(merged: Learner, stored: Learner, incoming: Learner) -> list[str]:
    """Return notes on the documents that count although `incoming` lacks them, and the reverse."""
    notes = []
    incoming_ids = {document.id for document in incoming.documents}
    if kept := [document for document in merged.documents if document.id not in incoming_ids]:
        notes.append(f"the written work in {_format_paths(kept)} still counts")
    merged_paths = _list_paths(merged.documents)
    if replaced := [document for document in stored.documents if document.path not in merged_paths]:
        notes.append(f"the written work in {_format_paths(replaced)} was replaced")
    is_new_code = incoming.digests.version != stored.digests.version
    if is_new_code and incoming.has_document_history and not merged.has_document_history:
        notes.append("to include any earlier written work, grade the class's download again")
    return [f"{merged.id}: {'; '.join(notes)}."] if notes else []


def _list_paths(documents: list[DocumentReference]) -> list[str]:
    return [document.path for document in documents]


def _format_paths(documents: list[DocumentReference]) -> str:
    return escape_control_characters(", ".join(_list_paths(documents)))
