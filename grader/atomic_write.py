"""Writes files so that they appear complete or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def open_atomically(path: Path, temporary_directory: Path | None = None) -> Iterator[BinaryIO]:
    """Yield a temporary file, which replaces `path` if the block exits without an exception.

    `temporary_directory` defaults to the parent of `path`, and must be on the same file system.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = (temporary_directory or path.parent) / f".{os.getpid()}.{path.name}.draft"
    try:
        with temporary_path.open("wb") as file:
            yield file
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes, temporary_directory: Path | None = None) -> None:
    with open_atomically(path, temporary_directory) as file:
        file.write(data)
