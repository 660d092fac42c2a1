"""SubmittedFile, the one interface to a file on disk or in a zip archive, and directory listing."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.submission import archives, limits
from grader.submission.ignored_paths import ENVIRONMENT_MARKER_NAMES, PathParts, is_ignored


class SubmittedFile(NamedTuple):
    """The location of a file, whose content is read on demand."""

    path_parts: PathParts  # The path for messages. A last component of "" marks a directory.
    size_bytes: int  # In bytes, uncompressed.
    disk_path: str  # The file itself, or the outermost archive that contains it.
    zip_indices: tuple[int, ...] = ()  # Its index in each enclosing archive, outermost first.
    is_regular: bool = True  # False for a symlink, a special file or a directory marker.

    @property
    def name(self) -> str:
        return "/".join(self.path_parts)

    @property
    def is_zip(self) -> bool:
        return self.path_parts[-1].lower().endswith(".zip")

    def read_bytes(self, max_bytes: int = limits.MAX_FILE_BYTES) -> bytes:
        """Return the content. Raise UserError for a link, a corrupt entry or over `max_bytes`."""
        self._require_regular_file()
        limits.require_size_within_limit(self.name, self.size_bytes, max_bytes)
        if not self.zip_indices:
            return Path(self.disk_path).read_bytes()
        return archives.read_entry(
            self.name, self.disk_path, self.zip_indices, max_bytes=self.size_bytes
        )

    def list_zip_entries(self) -> list["SubmittedFile"]:
        """Return the files in this zip archive, sorted, with paths relative to its root."""
        self._require_regular_file()
        if self.zip_indices:  # Only a nested archive is read into memory whole.
            limits.require_size_within_limit(self.name, self.size_bytes, limits.MAX_FILE_BYTES)
        entries = archives.list_entries(self.name, self.disk_path, self.zip_indices)
        return sorted({_convert_zip_entry(entry, self.disk_path) for entry in entries})

    def _require_regular_file(self) -> None:
        if not self.is_regular:
            raise UserError(f"{self.name} is a link or a special file, and those are not followed.")


def get_disk_file(path: Path) -> SubmittedFile:
    """Return the file at `path`, named by its last component. A symlink is followed."""
    return SubmittedFile(
        path_parts=(path.name,),
        size_bytes=path.stat().st_size,
        disk_path=str(path),
        is_regular=path.is_file(),
    )


def walk_directory(directory: Path | str, parent_parts: PathParts = ()) -> Iterator[SubmittedFile]:
    """Yield the files under `directory` in name order, with paths that start with `parent_parts`.

    Ignored paths are omitted, symlinks are not followed, and a subdirectory that has no files
    to list yields a directory marker.
    """
    with os.scandir(directory) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    environment_roots = set()
    if any(entry.name in ENVIRONMENT_MARKER_NAMES for entry in entries):
        environment_roots.add(parent_parts)
    for entry in entries:
        # A name that is not valid Unicode could be neither stored nor displayed.
        path_parts = (*parent_parts, entry.name.encode(errors="replace").decode())
        if is_ignored(path_parts, environment_roots):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _list_subdirectory(entry.path, path_parts)
        else:
            yield SubmittedFile(
                path_parts=path_parts,
                size_bytes=entry.stat(follow_symlinks=False).st_size,
                disk_path=entry.path,
                is_regular=entry.is_file(follow_symlinks=False),
            )


def _list_subdirectory(disk_path: str, path_parts: PathParts) -> list[SubmittedFile]:
    try:
        return list(walk_directory(disk_path, path_parts)) or [_build_directory_marker(path_parts)]
    except PermissionError:
        # Reading this placeholder raises the error again, for the affected submission only.
        return [SubmittedFile((*path_parts, "*.py"), size_bytes=0, disk_path=disk_path)]


def _convert_zip_entry(entry: archives.ZipEntry, disk_path: str) -> SubmittedFile:
    if entry.is_directory:
        return _build_directory_marker(entry.path_parts)
    return SubmittedFile(
        path_parts=entry.path_parts,
        size_bytes=entry.size_bytes,
        disk_path=disk_path,
        zip_indices=entry.zip_indices,
        is_regular=not entry.is_symlink,
    )


def _build_directory_marker(path_parts: PathParts) -> SubmittedFile:
    """Return an unreadable file that only records that the directory `path_parts` exists."""
    return SubmittedFile(path_parts=(*path_parts, ""), size_bytes=0, disk_path="", is_regular=False)
