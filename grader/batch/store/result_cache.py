"""Saves each result as soon as it is known, so that a run can resume and skip unchanged code.

The cache only saves time, so a damaged one is rebuilt. Its exclusive SQLite lock also keeps a
second run out of the output directory.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import msgspec

from grader.batch.grading_result import GradingResult
from grader.errors import UserError

_SETUP_SCRIPT = """
pragma locking_mode = exclusive; pragma journal_mode = wal; pragma synchronous = normal;
begin exclusive;
create table if not exists grades (id text primary key, result blob);
commit;
"""
_LOCK_ERROR_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
_DISK_ERROR_CODES = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
)
_PRIMARY_ERROR_CODE_MASK = 0xFF


class ResultCache:
    """One result for each learner, with the `input_digest` of everything that it depends on.

    The digest and the result are compressed together, so zlib's checksum covers both. A row that is
    damaged, or that holds the result of other inputs, is a cache miss and never a wrong grade.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def save_result(self, learner_id: str, input_digest: str, result: GradingResult) -> None:
        data = input_digest.encode() + msgspec.json.encode(result)
        self.connection.execute(
            "replace into grades (id, result) values (?, ?)",
            (learner_id, zlib.compress(data, zlib.Z_BEST_SPEED)),
        )

    def has_result(self, learner_id: str, input_digest: str) -> bool:
        return self._find_result_json(learner_id, input_digest) is not None

    def read_result(self, learner_id: str, input_digest: str) -> GradingResult:
        """Return a result that this run has saved, or for which `has_result` was true."""
        result_json = self._find_result_json(learner_id, input_digest)
        if result_json is None:
            raise sqlite3.DatabaseError("a cached grade is corrupt")
        return msgspec.json.decode(result_json, type=GradingResult)

    def _find_result_json(self, learner_id: str, input_digest: str) -> bytes | None:
        query = "select cast(result as blob) from grades where id = ? and result is not null"
        if row := self.connection.execute(query, (learner_id,)).fetchone():
            with suppress(zlib.error):
                data = zlib.decompress(row[0])
                if data.startswith(input_digest.encode()):
                    return data.removeprefix(input_digest.encode())
        return None


@contextmanager
def open_result_cache(path: Path) -> Iterator[ResultCache]:
    """Lock the database at `path` until the block ends. An SQLite error becomes a UserError."""
    try:
        with closing(_connect_or_rebuild(path)) as connection:
            yield ResultCache(connection)
    except sqlite3.Error as error:
        error_code = _get_error_code(error)
        if error_code in _LOCK_ERROR_CODES:
            raise UserError(
                "Another run is using the --out directory. Wait for it to finish."
            ) from error
        if error_code in _DISK_ERROR_CODES:
            advice = "Free some disk space, and run the command again."
        else:
            advice = "Delete it: it is only a cache."
        raise UserError(f"{path} cannot be used: {error}. {advice}") from error


def _connect_or_rebuild(path: Path) -> sqlite3.Connection:
    try:
        return _connect_and_verify(path)
    # Python raises the last two when SQLite's message quotes a damaged schema.
    except (sqlite3.Error, UnicodeError, MemoryError) as error:
        if _get_error_code(error) in (*_LOCK_ERROR_CODES, *_DISK_ERROR_CODES):
            raise
    # The file is truncated and not deleted, so that concurrent runs still lock the same inode.
    path.write_bytes(b"")
    return _connect_and_verify(path)


def _connect_and_verify(path: Path) -> sqlite3.Connection:
    """Return a connection that holds the lock. Raise sqlite3.Error if `path` is damaged."""
    with ExitStack() as cleanup:
        connection = sqlite3.connect(path, timeout=0, isolation_level=None)
        cleanup.callback(connection.close)
        connection.executescript(_SETUP_SCRIPT)
        if connection.execute("pragma integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("the integrity check failed")
        connection.execute("select id, result from grades limit 0")  # Verifies the column names.
        cleanup.pop_all()
    return connection


def _get_error_code(error: Exception) -> int:
    """Return SQLite's primary result code for `error`, or 0 if it has none."""
    return getattr(error, "sqlite_errorcode", 0) & _PRIMARY_ERROR_CODE_MASK
