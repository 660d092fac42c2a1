"""Caches the last hint sequence, so that a repeated `grader hint` needs no NumPy and no sandbox."""

import hashlib
from contextlib import suppress

import msgspec

from grader.atomic_write import write_atomically
from grader.course import find_course
from grader.errors import UserError
from grader.learner.hints import HintSequence
from grader.learner.workspace import STATE_DIRECTORY_NAME, Workspace
from grader.paths import BUNDLED_KEY_PATH
from grader.submission.files import get_disk_file


class _CacheEntry(msgspec.Struct):
    """The content of the cache file."""

    input_digest: str
    sequence: HintSequence


class HintCache:
    """The cached sequence for `grader hint NAME`, given the files as they are at construction."""

    def __init__(self, workspace: Workspace, name: str | None) -> None:
        self._path = workspace.root / STATE_DIRECTORY_NAME / "hint_sequence.cache"
        self._input_digest = _compute_input_digest(workspace, name)

    def read_sequence(self) -> HintSequence | None:
        """Return the cached sequence, or None if it is missing, damaged or out of date."""
        try:
            entry = msgspec.json.decode(self._path.read_bytes(), type=_CacheEntry)
        except (OSError, msgspec.MsgspecError):
            return None
        return entry.sequence if entry.input_digest == self._input_digest else None

    def write_sequence(self, sequence: HintSequence) -> None:
        write_atomically(self._path, msgspec.json.encode(_CacheEntry(self._input_digest, sequence)))


def _compute_input_digest(workspace: Workspace, name: str | None) -> str:
    """Return a hash of `name`, the course, the submission, the settings and a handout's key."""
    files = workspace.list_submission_files()
    course_id = find_course(workspace.root).compute_cache_id()
    file_names = [file.name for file in files]
    digest = hashlib.sha256(repr((course_id, name, file_names)).encode())
    # Not config.SETTINGS_FILE_NAME, because importing `config` loads NumPy.
    for path in (workspace.root / "grader.toml", workspace.root / BUNDLED_KEY_PATH):
        if path.exists():
            files.append(get_disk_file(path))
    for file in files:
        with suppress(UserError):  # A link or an oversized file, which is not graded either.
            digest.update(file.read_bytes())
    return digest.hexdigest()
