"""Writes zip archives. Entries have a fixed date, so equal files give equal bytes."""

import io
import stat
import zipfile
from collections.abc import Mapping

_UNIX_SYSTEM = 3


def add_zip_entry(archive: zipfile.ZipFile, name: str, data: bytes, mode: int = 0o600) -> None:
    """Add `data` to `archive` as the file `name`, with the Unix permissions `mode`."""
    entry = zipfile.ZipInfo(name)
    entry.create_system = _UNIX_SYSTEM  # Also on Windows, or `mode` would be ignored.
    entry.external_attr = (stat.S_IFREG | mode) << 16
    archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=1)


def build_zip(files: Mapping[str, bytes], executable_names: tuple[str, ...] = ()) -> bytes:
    """Return a zip archive of `files`, which maps each path to its contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            add_zip_entry(archive, name, data, mode=0o755 if name in executable_names else 0o600)
    return buffer.getvalue()
