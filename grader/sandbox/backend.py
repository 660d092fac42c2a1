"""What a Sandbox needs from a back end: processes natively, and Web Workers in a browser."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol

import msgspec

from grader.data_files import DataFiles
from grader.models.call_result import ErrorKind, Resource
from grader.sandbox import protocol

MAX_THREAD_COUNT = 64
MAX_TOTAL_REPLY_BYTES = 100_000_000  # Over all the replies to one request.
_REPLY_OVERHEAD_BYTES = 500  # Counted for each reply, so that the number of replies is bounded too.
# The timeout for the worker's own imports, until `set_timeout` is first called.
_STARTUP_CPU_SECONDS = 60
_STARTUP_IDLE_SECONDS = 600
_IMPORT_EVENT_BY_MESSAGE = {msgspec.msgpack.encode(event): event for event in protocol.ImportEvent}


class WorkerTerminated(Exception):
    """The worker has exited or has been killed, for the reason `kind`.

    `resource` is the one whose limit it exceeded, if any.
    """

    def __init__(self, kind: ErrorKind, resource: Resource | None = None) -> None:
        self.kind = kind
        self.resource = resource


@dataclass
class Timeout:
    """Limits on a worker's CPU time and idle time, and the progress toward them."""

    cpu_seconds: float
    idle_seconds: float  # Time spent sleeping or blocked while the grader awaits a reply.
    start_cpu_seconds: float | None = None  # The worker's charged CPU time at the first poll.
    elapsed_idle_seconds: float = 0

    def is_cpu_exceeded(self, charged_cpu_seconds: float) -> bool:
        """Return whether a worker with this total is over the limit. The first call starts it."""
        if self.start_cpu_seconds is None:
            self.start_cpu_seconds = charged_cpu_seconds
        return charged_cpu_seconds - self.start_cpu_seconds > self.cpu_seconds

    @property
    def is_idle_exceeded(self) -> bool:
        return self.elapsed_idle_seconds > self.idle_seconds


class WorkerHandle(ABC):
    """The grader's handle on one running worker. A back end moves its bytes and measures it."""

    is_forked = False  # If so, it has made its imports before it starts.

    def __init__(self) -> None:
        self.timeout = Timeout(_STARTUP_CPU_SECONDS, _STARTUP_IDLE_SECONDS)
        self.used_seconds = 0.0  # CPU time plus idle time, as of the last poll.
        self.used_import_seconds = 0.0  # Not included in `used_seconds`.
        self._reply_bytes = 0  # Since the last request.
        self._kill_reason: tuple[ErrorKind, Resource | None] | None = None

    @property
    def was_killed(self) -> bool:
        return self._kill_reason is not None

    def set_timeout(self, cpu_seconds: float, idle_seconds: float) -> None:
        """Replace the current timeout with one that counts from the next poll."""
        self.timeout = Timeout(cpu_seconds, idle_seconds)

    def send_message(self, message: object) -> None:
        """Send `message`, or raise WorkerTerminated if the worker has exited."""
        if not isinstance(message, bytes):  # Bytes belong to a reference call within a request.
            self._reply_bytes = 0
        try:
            self._write_message(message)
        except OSError:
            raise self._wait_for_termination() from None

    def receive_message(self, decoder: msgspec.msgpack.Decoder[Any]) -> Any:
        """Return the next reply, decoded by `decoder`.

        Raise WorkerTerminated if the worker has exited. An oversized or invalid reply kills it.
        """
        try:
            data = self._receive_reply()
            message = decoder.decode(data)
            if not isinstance(message, bytes):  # The CPU limit bounds reference calls.
                self._reply_bytes += len(data) + _REPLY_OVERHEAD_BYTES
            if self._reply_bytes <= MAX_TOTAL_REPLY_BYTES:
                return message
            self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.REPLY_SIZE)
        except protocol.MessageTooLargeError:
            self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.REPLY_SIZE)
        except (ValueError, RecursionError, msgspec.MsgspecError):
            self.kill(ErrorKind.CRASHED)
        except (EOFError, OSError):
            pass
        raise self._wait_for_termination()

    def kill(self, reason: ErrorKind, resource: Resource | None = None) -> None:
        """Stop the worker. The first `reason` given is the one reported."""
        self._kill_reason = self._kill_reason or (reason, resource)
        self._stop_running()

    @abstractmethod
    def enforce_limits(self) -> None:
        """Update `used_seconds`, and kill the worker if it exceeds a limit."""

    @abstractmethod
    def close(self) -> None:
        """Stop the worker, and release its resources."""

    @abstractmethod
    def _write_message(self, message: object) -> None:
        """Send `message` as `protocol.send_message` does. It may raise OSError after an exit."""

    @abstractmethod
    def _read_message(self) -> bytes:
        """Return one message as `protocol.receive_message` does, of at most MAX_REPLY_BYTES."""

    @abstractmethod
    def _record_import_event(self, event: protocol.ImportEvent) -> None:
        """Measure the worker, which is waiting at the start or the end of an import."""

    @abstractmethod
    def _stop_running(self) -> None:
        """End the worker's code, so that `_read_message` raises EOFError."""

    @abstractmethod
    def _wait_for_exit(self) -> None:
        """Wait for the worker to exit. Raise InternalError if learner code is not the cause."""

    def _receive_reply(self) -> bytes:
        """Return the next message that is not an ImportEvent, undecoded."""
        while event := _IMPORT_EVENT_BY_MESSAGE.get(data := self._read_message()):
            self._record_import_event(event)
            self._write_message(None)
        return data

    def _wait_for_termination(self) -> WorkerTerminated:
        """Wait for the worker to exit, and return the exception that gives the reason."""
        self._wait_for_exit()
        if self._kill_reason:
            return WorkerTerminated(*self._kill_reason)
        return WorkerTerminated(ErrorKind.CRASHED)


class Backend(Protocol):
    """Starts workers, each in a state that no earlier worker has affected."""

    # Whether workers run this machine's Python, with real matplotlib and the allowed packages.
    is_native: bool

    def set_data_files(self, files: DataFiles) -> None:
        """Make `files` the data files that workers can read."""

    def restore_data_files(self) -> None:
        """Undo whatever learner code may have done to the data files."""

    def start_worker(self, preload: protocol.PreloadModules, import_seconds: float) -> WorkerHandle:
        """Return a new worker, whose imports are not charged to it for up to `import_seconds`."""

    def close(self) -> None: ...
