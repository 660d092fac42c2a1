"""Detects saved files for `grader watch`.

It polls, because WSL and network file systems send no change notifications.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.learner.workspace import Workspace
from grader.models.submission import CODE_FILE_SUFFIX

POLL_INTERVAL_SECONDS = 0.015
# The pause after a scan grows by this multiple of its duration, to bound the CPU use.
_IDLE_TO_SCAN_RATIO = 3


class SaveEvent(NamedTuple):
    """The submission's files have changed, or were scanned for the first time."""

    file_name: str  # The base name of the saved file, or "" unless exactly one was saved.


class _FileStamp(NamedTuple):
    """The metadata that changes when a file is saved."""

    modified_ns: int
    size_bytes: int
    inode: int


class SavePoller:
    """Compares each scan of a submission's code files with the previous scan."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._previous_stamps: dict[str, _FileStamp] | None = None

    def poll_until_stopped(
        self, on_save: Callable[[SaveEvent], None], stop_event: threading.Event
    ) -> None:
        while not stop_event.is_set():
            start_time = time.monotonic()
            with suppress(OSError):  # A save may remove a file, or the directory, for a moment.
                if event := self.detect_save():
                    on_save(event)
            scan_seconds = time.monotonic() - start_time
            time.sleep(POLL_INTERVAL_SECONDS + _IDLE_TO_SCAN_RATIO * scan_seconds)

    def detect_save(self) -> SaveEvent | None:
        """Scan the files, and return an event if they differ from the previous scan."""
        stamps = self._read_stamps()
        previous_stamps = self._previous_stamps
        if stamps == previous_stamps:
            return None
        self._previous_stamps = stamps
        if not previous_stamps:
            return SaveEvent("")
        saved_names = [name for name in stamps if stamps[name] != previous_stamps.get(name)]
        return SaveEvent(Path(saved_names[0]).name if len(saved_names) == 1 else "")

    def _read_stamps(self) -> dict[str, _FileStamp]:
        stamps = {}
        for file in self._workspace.list_submission_files():
            if CODE_FILE_SUFFIX.search(file.name) or file.is_zip:
                stat = Path(file.disk_path).stat()
                stamps[file.name] = _FileStamp(stat.st_mtime_ns, stat.st_size, stat.st_ino)
        return stamps
