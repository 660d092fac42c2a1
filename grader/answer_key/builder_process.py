"""Runs the key builder in a process of its own, so that no solution enters the grader's.

This module must not import NumPy. See `prestart_key_builder`.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from grader.errors import InternalError, UserError
from grader.paths import PACKAGE_DIRECTORY

COURSE_ERROR_EXIT_CODE = 2  # The key builder's stdout has a message for the course's author.

_prestarted_builders: list[subprocess.Popen[bytes]] = []  # At most one.


@contextmanager
def prestart_key_builder() -> Iterator[None]:
    """Start the builder for the block's first key, to do its imports while the caller does."""
    with _open_builder() as process:
        _prestarted_builders.append(process)
        try:
            yield
        finally:
            _prestarted_builders.clear()


def run_key_builder(encoded_request: bytes) -> bytes:
    """Return the encoded BuildResult. Raise UserError if the course's files have an error."""
    if _prestarted_builders:
        return _exchange_messages(_prestarted_builders.pop(), encoded_request)
    with _open_builder() as process:
        return _exchange_messages(process, encoded_request)


@contextmanager
def _open_builder() -> Iterator[subprocess.Popen[bytes]]:
    """Yield a builder that waits for its request. It is killed if it outlives the block."""
    script = (
        f"import sys; sys.path.insert(0, {str(PACKAGE_DIRECTORY.parent)!a}); "
        "from grader.authoring.__main__ import main; main()"
    )
    with subprocess.Popen(
        [sys.executable, "-P", "-c", script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={"OPENBLAS_NUM_THREADS": "1"} | os.environ,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _exchange_messages(process: subprocess.Popen[bytes], encoded_request: bytes) -> bytes:
    stdout, stderr = process.communicate(encoded_request)
    if process.returncode == COURSE_ERROR_EXIT_CODE:
        raise UserError(stdout.decode(errors="replace"))
    if process.returncode:
        raise InternalError(
            f"The answer key could not be built.\n{stderr.decode(errors='replace')}"
        )
    return stdout
