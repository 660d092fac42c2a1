"""Every learner's code, kept so that it can be regraded when late work is added."""

import zlib
from contextlib import suppress
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.batch.digests import hash_bytes
from grader.batch.submission_codec import ReadFailure, decode_submission
from grader.errors import UserError
from grader.models.submission import Submission


class SubmissionStore:
    """A directory with a zlib file for each encoded submission, named by the submission's id."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def save_compressed(self, submission_id: str, compressed_data: bytes) -> None:
        """Write `compressed_data`, unless an undamaged copy is already stored."""
        try:
            self.read_encoded(submission_id)
        except UserError:
            write_atomically(self._directory / submission_id, compressed_data)

    def read_encoded(self, submission_id: str) -> bytes:
        """Return the encoded submission. Raise UserError if its file is missing or damaged."""
        path = self._directory / submission_id
        with suppress(OSError, zlib.error):
            data = zlib.decompress(path.read_bytes())
            if hash_bytes(data) == submission_id:
                return data
        raise UserError(
            f"{path} is damaged or missing. Grade the whole class again, including late "
            "submissions, with --replace."
        )

    def read_submission(self, submission_id: str) -> Submission:
        """Return the submission, or an empty one for an empty `submission_id` or a ReadFailure."""
        if not submission_id:
            return Submission()
        submission = decode_submission(self.read_encoded(submission_id))
        return Submission() if isinstance(submission, ReadFailure) else submission

    def remove_all_except(self, submission_ids: set[str]) -> None:
        for path in self._directory.glob("*"):
            if path.name not in submission_ids:
                path.unlink()
