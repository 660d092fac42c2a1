"""Reads and writes answer key files."""

import zlib
from pathlib import Path

import msgspec

from grader.answer_key.migrations import migrate_key
from grader.atomic_write import write_atomically
from grader.errors import UserError, require_supported_format
from grader.models.answer_key import KEY_FORMAT, AnswerKey


class _KeyFile(msgspec.Struct):
    """The MessagePack envelope of a key. A file in format 1 is the key itself, without one."""

    format: int
    checksum: int = 0  # The CRC-32 of `key`.
    key: msgspec.Raw = msgspec.Raw()


def read_key(path: Path) -> AnswerKey:
    """Return the key at `path`, migrated if its format is an earlier one.

    Raises UserError if the file is damaged, or its format is newer than KEY_FORMAT.
    """
    data = path.read_bytes()
    try:
        key_file = msgspec.msgpack.decode(data, type=_KeyFile)
        if key_file.format == 1:
            return migrate_key(msgspec.msgpack.decode(data), key_file.format)
        if zlib.crc32(key_file.key) != key_file.checksum:
            raise ValueError("its checksum does not match")
        require_supported_format(path, key_file.format, KEY_FORMAT)
        if key_file.format < KEY_FORMAT:
            return migrate_key(msgspec.msgpack.decode(key_file.key), key_file.format)
        return msgspec.msgpack.decode(key_file.key, type=AnswerKey)
    except (msgspec.MsgspecError, ValueError, LookupError, TypeError) as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from error


def encode_key(key: AnswerKey) -> bytes:
    """Return the contents of a key file in the current format."""
    data = msgspec.msgpack.encode(key)
    return msgspec.msgpack.encode(_KeyFile(KEY_FORMAT, zlib.crc32(data), msgspec.Raw(data)))


def write_key(path: Path, key: AnswerKey, temporary_directory: Path | None = None) -> None:
    write_atomically(path, encode_key(key), temporary_directory)
