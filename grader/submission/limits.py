"""The bounds on the memory and time that reading one submission can take."""

from dataclasses import dataclass

from grader.errors import UserError

BYTES_PER_MB = 1024 * 1024

# For one file.
MAX_FILE_BYTES = 100 * BYTES_PER_MB
MAX_PATH_DEPTH = 30  # Files with more path components are ignored.

# For a whole submission.
MAX_FILE_COUNT = 20_000
MAX_CODE_FILE_COUNT = 200
MAX_CODE_BYTES = 5 * BYTES_PER_MB
MAX_UNPACKED_BYTES = 300 * BYTES_PER_MB  # Of code files, and of zip archives inside others.
MAX_ZIP_DEPTH = 3


class CodeSizeError(Exception):
    """A file has too much code. It is skipped, and the other files are still graded."""


class SubmissionSizeError(Exception):
    """A submission exceeds a limit, and is not graded. The message follows "the submission"."""


@dataclass
class SizeCounter:
    """The running totals for one submission."""

    file_count: int = 0
    unpacked_bytes: int = 0

    def add_files(self, file_count: int) -> None:
        """Add `file_count`. Raise SubmissionSizeError if the total exceeds MAX_FILE_COUNT."""
        self.file_count += file_count
        if self.file_count > MAX_FILE_COUNT:
            raise SubmissionSizeError(f"has more than {MAX_FILE_COUNT:,} files")

    def add_unpacked_bytes(self, byte_count: int) -> None:
        """Add `byte_count`. Raise SubmissionSizeError if the total exceeds MAX_UNPACKED_BYTES."""
        self.unpacked_bytes += byte_count
        if self.unpacked_bytes > MAX_UNPACKED_BYTES:
            max_mb = MAX_UNPACKED_BYTES // BYTES_PER_MB
            raise SubmissionSizeError(f"unpacks to more than {max_mb} MB")


def require_size_within_limit(file_name: str, size_bytes: int, max_bytes: int) -> None:
    """Raise a UserError that names `file_name` if `size_bytes` exceeds `max_bytes`."""
    if size_bytes > max_bytes:
        raise UserError(f"{file_name} is over the limit of {max_bytes // BYTES_PER_MB} MB a file.")
