"""Keeps the site's downloads and compiled code in the user's cache directory."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader.paths import get_cache_directory

_DIGEST_LENGTH = 16  # Hexadecimal digits.


def compute_digest(*contents: bytes) -> str:
    """Return a short hash of `contents`, for use in a file name."""
    digests = b"".join(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(digests).hexdigest()[:_DIGEST_LENGTH]


def ensure_cached_directory(name: str, populate_directory: Callable[[Path], None]) -> Path:
    """Return the cached directory `name`, and call `populate_directory` first if there is none.

    It appears complete or not at all, also if several builds run at once.
    """
    directory = get_cache_directory() / "site" / name
    if directory.is_dir():
        return directory
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory.parent, prefix="draft-") as scratch:
        draft_directory = Path(scratch, name)
        draft_directory.mkdir()
        populate_directory(draft_directory)
        try:
            draft_directory.rename(directory)
        except OSError:
            if not directory.is_dir():  # Otherwise, a concurrent build has created it.
                raise
    return directory
