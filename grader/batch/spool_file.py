"""Holds data in a temporary file, and not in memory, until a run may change its outputs."""

from collections.abc import Iterator
from typing import IO


class SpoolFile:
    """Entries of bytes, by id, in the empty `file`. Add them all before reading any."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._extents: dict[str, tuple[int, int]] = {}  # (offset, size), by id.

    def add_entry(self, entry_id: str, data: bytes) -> None:
        offset = self._file.tell()
        self._extents[entry_id] = (offset, self._file.write(data))

    def read_entries(self, entry_ids: set[str]) -> Iterator[tuple[str, bytes]]:
        """Yield the id and the data of each of `entry_ids` that was added."""
        for entry_id, (offset, size) in self._extents.items():
            if entry_id in entry_ids:
                self._file.seek(offset)
                yield entry_id, self._file.read(size)
