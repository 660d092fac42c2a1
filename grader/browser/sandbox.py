"""The browser's back end: each worker is a session of a Web Worker of `web/src/sandbox_pool.js`.

A browser reports no CPU time. So the time for which a worker runs is multiplied by the speed that
this machine has at that moment, which accounts for WebAssembly, a slow processor and other load.
"""

import io
import re
import time
from typing import Any

import msgspec
from pyodide.ffi import to_js

from grader.browser.promises import wait_for_promise
from grader.browser.worker_setup import WorkerSetup
from grader.data_files import DataFiles
from grader.models.answer_key import Limits
from grader.models.call_result import ErrorKind, Resource
from grader.sandbox import protocol
from grader.sandbox.backend import WorkerHandle

# A worker that runs Python reports much more often. No more than this is charged for one event, so
# a suspended tab or computer costs nothing.
_MAX_EVENT_SECONDS = 0.25
_POLL_INTERVAL_SECONDS = 0.2  # Of a worker's run time.
_BENCHMARK_SECONDS = 0.015  # Several time slices of the scheduler, so that other load shows.
_BENCHMARK_ITERATION_COUNT = 200  # Between two readings of the clock.
_NATIVE_ITERATIONS_PER_SECOND = 10_000_000  # By native CPython, on one core of a server.
# WebAssembly slows compiled code more than it slows the benchmark, so timeouts get this factor.
_TIMEOUT_MARGIN = 2
_STACK_OVERFLOW = re.compile("RangeError|InternalError")  # The second is Firefox's.


class WebWorkerBackend:
    """A `Backend` whose workers come from `pool`, which is a JavaScript `SandboxPool`."""

    is_native = False

    def __init__(self, limits: Limits, pool: Any) -> None:
        self._pool = pool
        self._setup_id = 0
        self._set_setup(WorkerSetup(limits.memory_mb))

    def set_data_files(self, files: DataFiles) -> None:
        if files != self._setup.data_files:
            self._set_setup(msgspec.structs.replace(self._setup, data_files=dict(files)))

    def restore_data_files(self) -> None:
        """Do nothing, because a session cannot write to a file."""

    def start_worker(self, preload: protocol.PreloadModules, import_seconds: float) -> WorkerHandle:
        """Return a new worker. There is no allowed package here to use `import_seconds` for."""
        if not self._setup.modules.issuperset(preload.modules):
            modules = self._setup.modules.union(preload.modules)
            self._set_setup(msgspec.structs.replace(self._setup, modules=modules))
        worker = wait_for_promise(self._pool.acquireWorker(self._setup_id, self._encoded_setup))
        return WebWorkerSession(self._pool, worker)

    def close(self) -> None:
        """Do nothing, because the Web Workers end with the one that runs the engine."""

    def _set_setup(self, setup: WorkerSetup) -> None:
        self._setup = setup
        self._setup_id += 1
        self._encoded_setup = to_js(msgspec.msgpack.encode(setup))


class WebWorkerSession(WorkerHandle):
    """One session of `worker`. Its limits are enforced while the grader waits for a reply."""

    def __init__(self, pool: Any, worker: Any) -> None:
        super().__init__()
        self._pool = pool
        self._worker = worker
        self._is_running = True
        self._cpu_seconds = 0.0
        self._idle_seconds = 0.0
        self._unmeasured_run_seconds = 0.0  # Not yet included in `_cpu_seconds`.

    def enforce_limits(self) -> None:
        if self._unmeasured_run_seconds >= _POLL_INTERVAL_SECONDS:
            self._cpu_seconds += self._unmeasured_run_seconds * measure_speed()
            self._unmeasured_run_seconds = 0
            if self.timeout.is_cpu_exceeded(self._cpu_seconds):
                self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.CPU)
        if self.timeout.is_idle_exceeded:
            self.kill(ErrorKind.IDLE_TIMEOUT)
        self.used_seconds = self._cpu_seconds + self._idle_seconds

    def close(self) -> None:
        self.kill(ErrorKind.CRASHED)

    def _write_message(self, message: object) -> None:
        if self._is_running:
            pipe = io.BytesIO()
            protocol.send_message(pipe, message)
            self._worker.sendBytes(to_js(pipe.getvalue()))

    def _read_message(self) -> bytes:
        while self._is_running:
            event = wait_for_promise(self._worker.receiveEvent(_MAX_EVENT_SECONDS))
            if event.exitCause:
                is_overflow = _STACK_OVERFLOW.match(event.exitCause)
                self.kill(ErrorKind.CRASHED, Resource.STACK if is_overflow else None)
                break
            self._unmeasured_run_seconds += min(event.runSeconds, _MAX_EVENT_SECONDS)
            self._idle_seconds += event.idleSeconds
            self.timeout.elapsed_idle_seconds += event.idleSeconds
            self.enforce_limits()
            if event.bytes is not None:
                pipe = io.BytesIO(event.bytes.to_bytes())
                return protocol.receive_message(pipe, protocol.MAX_REPLY_BYTES)
        raise EOFError

    def _record_import_event(self, event: protocol.ImportEvent) -> None:
        """Do nothing: only the standard library and NumPy can be imported, which is fast."""

    def _stop_running(self) -> None:
        if self._is_running:
            self._is_running = False
            self._pool.releaseWorker(self._worker)

    def _wait_for_exit(self) -> None:
        """Do nothing, because the pool waits for the reset."""


def measure_speed() -> float:
    """Return the native CPU seconds that one second of running is worth at this moment."""
    start_time = time.perf_counter()
    iteration_count = 0
    total = 0.0
    while (elapsed_seconds := time.perf_counter() - start_time) < _BENCHMARK_SECONDS:
        for index in range(_BENCHMARK_ITERATION_COUNT):
            total += index * 0.5
        iteration_count += _BENCHMARK_ITERATION_COUNT
    speed = iteration_count / elapsed_seconds / _NATIVE_ITERATIONS_PER_SECOND
    return min(speed, 1) / _TIMEOUT_MARGIN
