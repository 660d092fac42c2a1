"""A document as it is stored, and as the assignment state refers to it."""

from msgspec import Struct

from grader.models.written_work import Passage


class ConvertedDocument(Struct):
    """A stored document."""

    passages: list[Passage]
    note: str = ""  # For the learner and the instructor, if something was not read.


class DocumentReference(Struct, frozen=True, omit_defaults=True):
    """A document in the DocumentStore."""

    path: str
    id: str  # Of its draft.
    note: str = ""  # What was not read.
    added_from: str = ""  # If it came with --add, the digest of that download's path.
