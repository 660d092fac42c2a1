"""The grader's handle on one worker process: its pipes, and the limits that are enforced on it."""

import signal
import sys
import threading
from contextlib import suppress
from typing import NamedTuple

import psutil

from grader.errors import InternalError
from grader.models.answer_key import Limits
from grader.models.call_result import ErrorKind, Resource
from grader.sandbox import protocol
from grader.sandbox.backend import MAX_THREAD_COUNT, Timeout, WorkerHandle
from grader.sandbox.import_allowance import ImportAllowance, Usage
from grader.sandbox.launcher import ChildProcess, Launcher

POLL_INTERVAL_SECONDS = 0.1 if sys.platform == "win32" else 0.04  # A poll costs more on Windows.
_INTERPRETER_MEMORY_MB = 200  # For Python and the libraries, in addition to `Limits.memory_mb`.
_BYTES_PER_MB = 2**20


class _ProcessSample(NamedTuple):
    """The state of a process at one poll."""

    usage: Usage
    is_runnable: bool  # Running or waiting for a CPU. Always False outside Linux.
    thread_count: int


class WorkerProcess(WorkerHandle):
    """A running worker. The back end's watchdog thread calls `enforce_limits` concurrently.

    If `limits` allow imports, those are not charged to it for up to `import_seconds`.
    """

    def __init__(
        self, child: ChildProcess, limits: Limits, launcher: Launcher, import_seconds: float
    ) -> None:
        super().__init__()
        self.child = child
        self.is_forked = launcher.uses_fork_server
        self.is_closed = False
        self._limits = limits
        self._allowance = ImportAllowance(import_seconds)
        self._allowance_lock = threading.Lock()  # Held from taking a sample to applying it.
        self._has_replied = False
        self._is_confined = launcher.applies_full_confinement
        self._max_resident_bytes = (limits.memory_mb + _INTERPRETER_MEMORY_MB) * _BYTES_PER_MB
        self._total_cpu_seconds = 0.0
        self._total_idle_seconds = 0.0
        self._is_awaiting_reply = False
        self._reply_count = 0
        self._reader_thread_id = threading.get_native_id()
        self._exit_status: int | None = None
        try:
            self._process = psutil.Process(child.pid)
        except psutil.NoSuchProcess as error:
            raise InternalError("The process for learner code did not start.") from error

    def set_timeout(self, cpu_seconds: float, idle_seconds: float) -> None:
        super().set_timeout(cpu_seconds, idle_seconds)
        self._reader_thread_id = threading.get_native_id()

    def close(self) -> None:
        """Kill the worker unless it is known to have exited, and close its pipes."""
        self.is_closed = True
        if self._exit_status is None:
            self.kill(ErrorKind.CRASHED)
            self._exit_status = self.child.wait_for_exit()
        for pipe in (self.child.request_pipe, self.child.reply_pipe):
            with suppress(OSError):
                pipe.close()

    def enforce_limits(self) -> None:
        """Poll the worker, and kill it if it exceeds its timeout, memory or thread limit.

        Time spent waiting for a CPU is not counted, so the machine's load has no effect.
        """
        timeout = self.timeout  # Read once, because another thread may replace it.
        with suppress(psutil.Error), self._allowance_lock:
            reply_count = self._reply_count
            sample = _sample_process(self._process)
            usage = sample.usage
            is_idle = usage.cpu_seconds == self._total_cpu_seconds and not sample.is_runnable
            is_idle = is_idle and self._is_grader_blocked() and reply_count == self._reply_count
            if is_idle and not self._allowance.absorb_idle_time(POLL_INTERVAL_SECONDS, usage):
                timeout.elapsed_idle_seconds += POLL_INTERVAL_SECONDS
                self._total_idle_seconds += POLL_INTERVAL_SECONDS
            self._total_cpu_seconds = usage.cpu_seconds
            charged = self._update_charged_usage(usage)
            if timeout is not self.timeout:  # It belongs to a call that has returned.
                return
            if timeout.is_cpu_exceeded(charged.cpu_seconds):
                self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.CPU)
            elif charged.resident_bytes > self._max_resident_bytes and self._is_started:
                self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.MEMORY)
            elif sample.thread_count > MAX_THREAD_COUNT:
                self.kill(ErrorKind.LIMIT_EXCEEDED, Resource.THREADS)
            elif timeout.is_idle_exceeded:
                self.kill(ErrorKind.IDLE_TIMEOUT)

    @property
    def _is_started(self) -> bool:
        """Whether it has imported the allowed packages, whose size is unknown until then."""
        return self._has_replied or not self._limits.imports

    def _write_message(self, message: object) -> None:
        self._is_awaiting_reply = True
        protocol.send_message(self.child.request_pipe, message)

    def _read_message(self) -> bytes:
        self._is_awaiting_reply = True
        data = protocol.receive_message(self.child.reply_pipe, protocol.MAX_REPLY_BYTES)
        self._is_awaiting_reply = False
        self._reply_count += 1
        return data

    def _receive_reply(self) -> bytes:
        data = super()._receive_reply()
        self._has_replied = True
        return data

    def _stop_running(self) -> None:
        """Kill the worker and its descendants."""
        with suppress(psutil.Error):
            # A confined worker cannot start a process.
            descendants = [] if self._is_confined else self._process.children(recursive=True)
            for process in (self._process, *descendants):
                process.kill()

    def _record_import_event(self, event: protocol.ImportEvent) -> None:
        if self._limits.imports:
            self._update_allowance(event)
        self._has_replied = True

    def _update_allowance(self, event: protocol.ImportEvent) -> None:
        with suppress(psutil.Error), self._allowance_lock:
            usage = _sample_process(self._process).usage
            if event is protocol.ImportEvent.IMPORT_STARTED:
                self._allowance.start_import(usage)
            elif event is protocol.ImportEvent.IMPORT_FINISHED:
                self._allowance.finish_import(usage)
            elif not self._has_replied:
                self._allowance.startup_usage = usage
                self.timeout = Timeout(self.timeout.cpu_seconds, self.timeout.idle_seconds)
            self._update_charged_usage(usage)
            if sys.platform == "linux" and self.is_forked:
                self._limit_address_space(usage)

    def _limit_address_space(self, usage: Usage) -> None:
        """Set the soft limit to what learner code may map, or lift it during an import.

        That is denied without CAP_SYS_RESOURCE if the worker is another user's. Polling remains.
        """
        _, hard_limit = self._process.rlimit(psutil.RLIMIT_AS)
        uncharged_bytes = self._allowance.compute_uncharged_usage(usage).mapped_bytes
        soft_limit = min(uncharged_bytes + self._limits.memory_mb * _BYTES_PER_MB, hard_limit)
        if self._allowance.is_importing:
            soft_limit = hard_limit
        self._process.rlimit(psutil.RLIMIT_AS, (soft_limit, hard_limit))

    def _update_charged_usage(self, usage: Usage) -> Usage:
        """Return the part of `usage` that is charged to learner code, and update the totals."""
        uncharged = self._allowance.compute_uncharged_usage(usage)
        charged = Usage(
            usage.cpu_seconds - uncharged.cpu_seconds,
            usage.resident_bytes - uncharged.resident_bytes,
        )
        self.used_seconds = charged.cpu_seconds + self._total_idle_seconds
        self.used_import_seconds = self._allowance.compute_used_seconds(usage)
        return charged

    def _is_grader_blocked(self) -> bool:
        """Return whether the grader is waiting for the worker, and not for a CPU.

        On a loaded machine, a worker may sleep because the grader has not yet read its reply.
        """
        if self._is_awaiting_reply and sys.platform == "linux":
            with suppress(psutil.Error):  # The thread has ended.
                if psutil.Process(self._reader_thread_id).status() == psutil.STATUS_RUNNING:
                    return False
        return self._is_awaiting_reply

    def _wait_for_exit(self) -> None:
        self._exit_status = self.child.wait_for_exit()
        # A confined worker cannot send a signal, even to itself.
        if self._is_confined and not self._kill_reason and self._exit_status == -signal.SIGKILL:
            raise InternalError(
                "Something outside the grader killed it. Is the machine short of memory?"
            )


def _sample_process(process: psutil.Process) -> _ProcessSample:
    with process.oneshot():
        if sys.platform == "win32":
            # Under Wine, only the CPU times of the threads are accurate.
            threads = process.threads()
            cpu_seconds = sum(thread.user_time + thread.system_time for thread in threads)
            thread_count = len(threads)
        else:
            cpu_times = process.cpu_times()
            cpu_seconds = cpu_times.user + cpu_times.system
            thread_count = process.num_threads()
        # Other systems report a sleeping process as running too.
        is_runnable = sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING
        memory = process.memory_info()
    return _ProcessSample(Usage(cpu_seconds, memory.rss, memory.vms), is_runnable, thread_count)
