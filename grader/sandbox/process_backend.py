"""The native back end: each worker is a process, which a watchdog thread polls."""

import threading

from grader.data_files import DataFiles
from grader.models.answer_key import Limits
from grader.sandbox.launcher import Launcher, create_launcher
from grader.sandbox.protocol import PreloadModules
from grader.sandbox.worker_process import POLL_INTERVAL_SECONDS, WorkerProcess


class ProcessBackend:
    """A `Backend` that owns `launcher`. The default launcher confines its workers."""

    is_native = True

    def __init__(self, limits: Limits, launcher: Launcher | None = None) -> None:
        self.launcher = launcher or create_launcher(limits.memory_mb, limits.imports)
        self._limits = limits
        self._workers: list[WorkerProcess] = []  # Never mutated, because the watchdog reads it.
        self._closed_event = threading.Event()
        self._watchdog = threading.Thread(target=self._run_watchdog, daemon=True)
        self._watchdog.start()

    def set_data_files(self, files: DataFiles) -> None:
        self.launcher.working_directory.set_files(files)

    def restore_data_files(self) -> None:
        if not self.launcher.applies_full_confinement:
            self.launcher.working_directory.restore_files()

    def start_worker(self, preload: PreloadModules, import_seconds: float) -> WorkerProcess:
        child = self.launcher.start_child(preload)
        worker = WorkerProcess(child, self._limits, self.launcher, import_seconds)
        self._workers = [*self._list_open_workers(), worker]
        return worker

    def close(self) -> None:
        self._closed_event.set()
        self.launcher.close()
        self._watchdog.join()  # The caller may fork next, which is unsafe with threads.

    def _list_open_workers(self) -> list[WorkerProcess]:
        return [worker for worker in self._workers if not worker.is_closed]

    def _run_watchdog(self) -> None:
        while not self._closed_event.wait(POLL_INTERVAL_SECONDS):
            for worker in self._list_open_workers():
                worker.enforce_limits()
