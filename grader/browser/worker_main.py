"""The entry point of a sandbox's Web Worker, which `web/src/sandbox_worker.js` calls.

Like the fork server, it receives no answer key or source code before a session. A session never
returns: it is discarded while it is suspended, which no `except` can prevent.
"""

import gc
import importlib
import io
import os
import signal
import sys
import time
from collections.abc import Buffer
from typing import IO, Any, NoReturn, cast

import msgspec
import sandbox_host
from pyodide.ffi import to_js
from pyodide.webloop import WebLoop

from grader.browser.promises import wait_for_promise
from grader.browser.worker_setup import WorkerSetup
from grader.data_files import WorkingDirectory

POLL_SIGNAL = int(signal.SIGUSR2)  # JavaScript raises it at intervals while Python runs.
_MAX_PAUSE_SECONDS = 0.1
_BYTES_PER_MB = 2**20
_GC_THRESHOLD_OBJECTS = 20_000  # Most sessions then end before their first garbage collection.
# A snapshot cannot be restored after a session has loaded a dynamic library.
_COMPILED_MODULES = ("numpy.fft", "numpy.linalg", "numpy.random")
_JAVASCRIPT_MODULES = ("js", "pyodide_js", "sandbox_host")

_working_directory = WorkingDirectory()


class _RequestPipe(io.RawIOBase):
    """Reads what the engine sends, and suspends Python until there is some."""

    def __init__(self) -> None:
        self._unread = io.BytesIO()

    def read(self, size: int = -1) -> bytes:
        """Return `size` bytes, which must be within one message."""
        if data := self._unread.read(size):
            return data
        self._unread = io.BytesIO(wait_for_promise(sandbox_host.read()).to_bytes())
        return self._unread.read(size)


class _ReplyPipe(io.RawIOBase):
    """Sends each write, which must be one whole message, to the engine."""

    def write(self, data: Buffer) -> int:
        sandbox_host.write(to_js(data))
        return len(memoryview(data))


def warm_up() -> None:
    """Make the imports and the changes that every session starts with."""
    vars(time)["sleep"] = _sleep  # Before `worker.environment` keeps a reference to it.
    # A callback of the event loop would run after its session, on restored memory.
    cast(Any, WebLoop).call_later = _reject_callback
    from grader.sandbox.worker import main as worker_main

    for name in _COMPILED_MODULES:
        importlib.import_module(name)
    worker_main.warm_up()
    for name in _JAVASCRIPT_MODULES:
        cast(Any, sys.modules)[name] = None
    os.chdir(_working_directory.path)
    signal.signal(POLL_SIGNAL, lambda *_: wait_for_promise(sandbox_host.pause(0)))
    gc.set_threshold(_GC_THRESHOLD_OBJECTS)
    gc.freeze()


def apply_setup(encoded_setup: Any) -> None:
    """Apply the WorkerSetup in the JavaScript array `encoded_setup`, between two sessions."""
    setup = msgspec.msgpack.decode(encoded_setup.to_bytes(), type=WorkerSetup)
    for name in sorted(setup.modules):
        importlib.import_module(name)
    _working_directory.set_files(setup.data_files)
    sandbox_host.limitMemory(setup.memory_mb * _BYTES_PER_MB)
    gc.freeze()


def serve_session() -> None:
    """Serve the engine, as a newly forked worker does."""
    from grader.sandbox.worker import main as worker_main

    request_pipe = cast(IO[bytes], _RequestPipe())
    worker_main.serve_requests(request_pipe, cast(IO[bytes], _ReplyPipe()), lambda: {})


def _sleep(seconds: float) -> None:
    """Replace `time.sleep` with pauses, which the engine counts as idle time."""
    while seconds > 0:
        wait_for_promise(sandbox_host.pause(min(float(seconds), _MAX_PAUSE_SECONDS)))
        seconds -= _MAX_PAUSE_SECONDS


def _reject_callback(*args: object, **kwargs: object) -> NoReturn:
    raise NotImplementedError("asyncio is not available in the browser")
