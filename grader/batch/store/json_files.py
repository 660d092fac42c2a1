"""Reads the JSON files of an output directory, and reports damage as a UserError."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from grader.errors import UserError, require_supported_format


class _FormatHeader(msgspec.Struct):
    """The one field that every format of a file has."""

    format: int


def read_versioned_json[T](path: Path, content_type: type[T], newest_format: int) -> T:
    """Return the contents of `path`, whose `format` field must not exceed `newest_format`."""
    data = path.read_bytes()
    with report_damage(path):
        header = msgspec.json.decode(data, type=_FormatHeader)
        require_supported_format(path, header.format, newest_format)
        return msgspec.json.decode(data, type=content_type)


@contextmanager
def report_damage(path: Path) -> Iterator[None]:
    """Turn a decoding error in the block into a UserError that names `path`."""
    try:
        yield
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise UserError(
            f"{path} is damaged ({error}). Move or rename it, and run the command again."
        ) from error
