"""Hashes that identify a submission. They are stored, so their inputs must never change."""

import hashlib
from dataclasses import dataclass

import msgspec

from grader.models.submission import SourceFile, Submission

DIGEST_LENGTH = 32  # In hexadecimal digits.


@dataclass(frozen=True)
class SubmissionDigests:
    """The hashes by which a regrade recognizes a submission. They are empty if it was not read."""

    code: str = ""  # Of the code and the Markdown cells.
    version: str = ""  # Of those and the execution counts.
    legacy: str = ""  # As format 1 of the assignment state computed it, with the read errors.
    is_empty: bool = False  # No file could be read.
    has_code: bool = True  # False if every script and every code cell is blank.


def compute_submission_digests(submission: Submission) -> SubmissionDigests:
    sources = [_get_hashed_fields(source) for source in submission.sources]
    code_digest = hash_value({"sources": sources, "problems": []})
    execution_counts = [source.execution_counts for source in submission.sources]
    version_digest = code_digest
    if any(execution_counts):
        version_digest = hash_value([code_digest, execution_counts])
    return SubmissionDigests(
        code=code_digest,
        version=version_digest,
        legacy=hash_value({"sources": sources, "problems": submission.read_errors}),
        is_empty=not sources,
        has_code=any(cell.strip() for source in submission.sources for cell in source.cells),
    )


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def hash_value(value: object) -> str:
    """Return the hash of the MessagePack encoding of `value`."""
    return hash_bytes(msgspec.msgpack.encode(value))


def _get_hashed_fields(source: SourceFile) -> dict[str, object]:
    """Return the fields of `source` by fixed names, so that a change to SourceFile alters none."""
    fields: dict[str, object] = {"path": source.path, "cells": source.cells}
    optional_fields = {
        "notebook": source.is_notebook,
        "library": source.is_library,
        "prose": source.markdown_cells,
    }
    return fields | {name: value for name, value in optional_fields.items() if value}
