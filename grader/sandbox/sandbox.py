"""Sandbox, which owns a back end and the current workers."""

from contextlib import suppress
from typing import Self

from grader.data_files import DataFiles
from grader.errors import InternalError
from grader.models.answer_key import Limits
from grader.sandbox.backend import Backend, WorkerHandle
from grader.sandbox.import_allowance import MAX_SUBMISSION_SECONDS, MAX_WORKER_SECONDS
from grader.sandbox.protocol import PreloadModules


class Sandbox:
    """Runs at most one worker each for learner code, references and validators, within `limits`.

    It closes `backend` when it is closed. The default back end runs confined processes.
    """

    def __init__(self, limits: Limits, backend: Backend | None = None) -> None:
        self.limits = limits
        self.backend = backend or _create_default_backend(limits)
        self.worker: WorkerHandle | None = None
        self.reference_worker: WorkerHandle | None = None  # It is stopped with `worker`.
        self.validator_worker: WorkerHandle | None = None  # Its time is not in `used_seconds`.
        self._stopped_worker_seconds = 0.0
        self._used_import_seconds = 0.0  # By the current submission's stopped workers.

    @property
    def used_seconds(self) -> float:
        """The CPU time plus idle time of all workers so far, including those that have stopped."""
        running_worker_seconds = sum(worker.used_seconds for worker in self._get_workers())
        return self._stopped_worker_seconds + running_worker_seconds

    def reset_import_allowance(self) -> None:
        """Give the workers of a new submission the full time for imports."""
        self._used_import_seconds = 0.0

    def set_data_files(self, files: DataFiles) -> None:
        """Make `files` the data files that workers can read. All workers share one copy."""
        self.backend.set_data_files(files)

    def start_worker(self, preload: PreloadModules) -> WorkerHandle:
        """Stop both current workers, and return a new one for learner code."""
        self.stop_workers()
        self.backend.restore_data_files()
        self.worker = self._launch_worker(preload)
        return self.worker

    def start_reference_worker(self) -> WorkerHandle:
        """Return a new worker for reference code, which runs beside `worker`."""
        self.reference_worker = self._launch_worker(PreloadModules())
        return self.reference_worker

    def start_validator_worker(self, preload: PreloadModules) -> WorkerHandle:
        """Return a new worker for validators, which outlives the other two."""
        self.stop_validator_worker()
        self.validator_worker = self._launch_worker(preload)
        return self.validator_worker

    def stop_validator_worker(self) -> None:
        worker, self.validator_worker = self.validator_worker, None
        if worker:
            worker.close()

    def stop_workers(self) -> None:
        """Stop the workers for learner code and for references."""
        workers = self._get_workers()
        self.worker = None
        self.reference_worker = None
        for worker in workers:
            self._stopped_worker_seconds += worker.used_seconds
            self._used_import_seconds += worker.used_import_seconds
            worker.close()

    def close(self) -> None:
        with suppress(InternalError):  # The fork server may already have exited.
            self.stop_workers()
            self.stop_validator_worker()
        self.backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()

    def _launch_worker(self, preload: PreloadModules) -> WorkerHandle:
        remaining_seconds = max(MAX_SUBMISSION_SECONDS - self._used_import_seconds, 0)
        import_seconds = min(remaining_seconds, MAX_WORKER_SECONDS)
        return self.backend.start_worker(preload, import_seconds)

    def _get_workers(self) -> list[WorkerHandle]:
        return [worker for worker in (self.worker, self.reference_worker) if worker]


def _create_default_backend(limits: Limits) -> Backend:
    # Local, because a browser has no psutil.
    from grader.sandbox.process_backend import ProcessBackend

    return ProcessBackend(limits)
