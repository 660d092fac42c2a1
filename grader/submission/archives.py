"""Lists and reads the entries of zip archives, which may be nested, in memory.

An entry is addressed by `disk_path`, the outermost archive, and `zip_indices`, its index in
each archive that encloses it, outermost first. Empty `zip_indices` address `disk_path` itself.
"""

import io
import lzma
import stat
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.errors import UserError
from grader.submission import limits
from grader.submission.ignored_paths import ENVIRONMENT_MARKER_NAMES, PathParts, truncate_at_ignored

# zipfile decompresses the other methods without a bound on memory.
_SUPPORTED_COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED_FLAG = 0x1
_CORRUPT_ARCHIVE_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
)


class ZipEntry(NamedTuple):
    """A file or a directory in an archive."""

    path_parts: PathParts  # Relative to the archive's root.
    zip_indices: tuple[int, ...]
    size_bytes: int  # Uncompressed, as the archive declares it.
    is_directory: bool
    is_symlink: bool


def list_entries(name: str, disk_path: str, zip_indices: tuple[int, ...]) -> Iterator[ZipEntry]:
    """Yield the entries of an archive. Raise a UserError that calls it `name` if it is corrupt.

    An ignored entry is replaced by its deepest parent directory that is not ignored, if any.
    """
    try:
        headers = _open_archive(disk_path, zip_indices).infolist()
    except _CORRUPT_ARCHIVE_ERRORS as error:
        raise UserError(f"{name} is not a sound zip file: {error}.") from error
    # One component past the limit is enough for the path to be ignored.
    paths = [_split_entry_path(header)[: limits.MAX_PATH_DEPTH + 1] for header in headers]
    environment_roots = {
        path_parts[:depth]
        for path_parts in paths
        for depth, component in enumerate(path_parts)
        if component in ENVIRONMENT_MARKER_NAMES
    }
    for index, (header, path_parts) in enumerate(zip(headers, paths, strict=True)):
        if visible_parts := truncate_at_ignored(path_parts, environment_roots):
            yield ZipEntry(
                path_parts=visible_parts,
                zip_indices=(*zip_indices, index),
                size_bytes=header.file_size,
                is_directory=visible_parts != path_parts or header.filename.endswith(("/", "\\")),
                is_symlink=stat.S_ISLNK(_get_unix_mode(header)),
            )


def read_entry(name: str, disk_path: str, zip_indices: tuple[int, ...], *, max_bytes: int) -> bytes:
    """Return at most `max_bytes` of an entry, or raise a UserError that calls it `name`."""
    try:
        archive = _open_archive(disk_path, zip_indices[:-1])
        header = archive.infolist()[zip_indices[-1]]
        if header.compress_type not in _SUPPORTED_COMPRESSION_METHODS:
            raise UserError(f"{name} uses a rare compression method. Use an ordinary zip.")
        if header.flag_bits & _ENCRYPTED_FLAG:
            raise UserError(f"{name} is protected by a password. Zip it without one.")
        with archive.open(header) as stream:
            return stream.read(max_bytes)
    except (*_CORRUPT_ARCHIVE_ERRORS, OSError) as error:
        raise UserError(f"{name} cannot be unpacked: {error}.") from error


def clear_archive_cache() -> None:
    """Release the archives that are kept open between reads."""
    _open_disk_archive.cache_clear()
    _open_nested_archive.cache_clear()


def _open_archive(disk_path: str, zip_indices: tuple[int, ...]) -> zipfile.ZipFile:
    if zip_indices:
        return _open_nested_archive(disk_path, zip_indices)
    return _open_disk_archive(disk_path)


@lru_cache(maxsize=1)
def _open_disk_archive(disk_path: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(disk_path)


@lru_cache(maxsize=2)
def _open_nested_archive(disk_path: str, zip_indices: tuple[int, ...]) -> zipfile.ZipFile:
    header = _open_archive(disk_path, zip_indices[:-1]).infolist()[zip_indices[-1]]
    name = "/".join(_split_entry_path(header))
    limits.require_size_within_limit(name, header.file_size, limits.MAX_FILE_BYTES)
    content = read_entry(name, disk_path, zip_indices, max_bytes=header.file_size)
    return zipfile.ZipFile(io.BytesIO(content))


def _split_entry_path(header: zipfile.ZipInfo) -> PathParts:
    """Return the components of an entry's path, without any that could leave the archive."""
    components = header.filename.replace("\\", "/").split("/")
    return tuple(component for component in components if component not in ("", ".", ".."))


def _get_unix_mode(header: zipfile.ZipInfo) -> int:
    return header.external_attr >> 16 & 0xFFFF
