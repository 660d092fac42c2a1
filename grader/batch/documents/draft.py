"""A document before its images are compressed."""

from msgspec import Struct

from grader.batch.digests import hash_value
from grader.models.written_work import Passage

# Increase this when `conversion` changes, so that the stored documents are converted again.
_CONVERSION_VERSION = 1


class Draft(Struct):
    """The content of one file, with its images as the learner saved them."""

    path: str
    passages: list[Passage] = []
    pdf_data: bytes | None = None
    problem: str = ""  # What was not read, as a clause that follows the file's name.
    checksum: str = ""  # Of a file that was not read, so that two such answers are not identical.

    def compute_id(self) -> str:
        """Return a hash of everything that the converted document depends on."""
        return hash_value((_CONVERSION_VERSION, self))
