"""Grades submissions in parallel, in worker processes that each have their own sandbox."""

# A process that only distributes submissions, or finds every result cached, needs neither.
__lazy_modules__ = ["grader.batch.failure_plots", "grader.grading.pipeline"]

import gc
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from itertools import islice

import msgspec

from grader.batch.failure_plots import render_failure_plots
from grader.batch.grading_result import GradingResult, build_empty_result
from grader.batch.submission_codec import ReadFailure, decode_submission
from grader.errors import InternalError
from grader.escaping import escape_control_characters
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import AnswerKey, Limits
from grader.sandbox.launcher import create_launcher
from grader.sandbox.preflight import can_confine
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.sandbox import Sandbox

_GC_THRESHOLD_OBJECTS = 50_000  # A search allocates thousands of objects that it keeps.
_MAX_WORKER_COUNT = 60  # Windows allows no more.
_PENDING_TASKS_PER_WORKER = 4  # Limits how many submissions are in memory.


class GradingPool:
    """Grades submissions once, in this process if there is one worker. See `open_grading_pool`."""

    def __init__(self, tested_sandbox: Sandbox, should_confine: bool) -> None:
        self._tested_sandbox = tested_sandbox
        self._should_confine = should_confine

    def grade_submissions(
        self, key: AnswerKey, submissions: Iterable[tuple[str, bytes]], worker_count: int
    ) -> Generator[tuple[str, GradingResult]]:
        """Yield (learner id, result) for each (learner id, encoded submission), in any order."""
        if worker_count > 1:
            self.close()  # Early, to free its memory.
            yield from _grade_in_processes(
                key, submissions, worker_count=worker_count, should_confine=self._should_confine
            )
            return
        is_reusable = self._should_confine and self._tested_sandbox.limits == key.limits
        sandbox = self._tested_sandbox if is_reusable else None
        with closing(_Worker(key, self._should_confine, sandbox)) as worker:
            for learner_id, data in submissions:
                yield learner_id, _decode_result(worker.grade_to_json(data))

    def close(self) -> None:
        """Stop the self-test's sandbox, with its thread. This may be called more than once."""
        self._tested_sandbox.close()


@contextmanager
def open_grading_pool(imports: tuple[str, ...], is_trusted: bool) -> Iterator[GradingPool]:
    """Run the self-test with `imports`. Raise UserError if it fails, unless `is_trusted`."""
    with Sandbox(Limits(imports=imports)) as sandbox:
        yield GradingPool(sandbox, should_confine=can_confine(sandbox, is_trusted))


def _grade_in_processes(
    key: AnswerKey,
    submissions: Iterable[tuple[str, bytes]],
    *,
    worker_count: int,
    should_confine: bool,
) -> Generator[tuple[str, GradingResult]]:
    worker_count = min(worker_count, _MAX_WORKER_COUNT)
    with (
        _set_safe_path(),
        ProcessPoolExecutor(
            worker_count,
            # This process has threads, so forking it could deadlock.
            mp_context=multiprocessing.get_context("spawn"),
            initializer=_initialize_worker,
            initargs=(msgspec.msgpack.encode(key), should_confine),
        ) as pool,
    ):
        try:
            yield from _run_tasks(pool, iter(submissions), _PENDING_TASKS_PER_WORKER * worker_count)
        except BaseException as error:
            for process in multiprocessing.active_children():
                process.kill()
            if isinstance(error, BrokenExecutor):
                raise InternalError(
                    "A worker process was killed. Run the command again to resume."
                ) from error
            raise


def _run_tasks(
    pool: ProcessPoolExecutor, submissions: Iterator[tuple[str, bytes]], max_pending_count: int
) -> Iterator[tuple[str, GradingResult]]:
    learner_id_by_task: dict[Future[bytes], str] = {}
    while True:
        for learner_id, data in islice(submissions, max_pending_count - len(learner_id_by_task)):
            learner_id_by_task[pool.submit(_grade_in_worker, data)] = learner_id
        if not learner_id_by_task:
            return
        for task in wait(learner_id_by_task, return_when=FIRST_COMPLETED).done:
            yield learner_id_by_task.pop(task), _decode_result(task.result())


def _decode_result(data: bytes) -> GradingResult:
    return msgspec.json.decode(data, type=GradingResult)


@contextmanager
def _set_safe_path() -> Iterator[None]:
    """Keep spawned workers from importing a submission, such as signal.py, from the cwd."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


class _Worker:
    """Grades one submission at a time. It opens a sandbox if it has none, and after a fault."""

    def __init__(
        self, key: AnswerKey, should_confine: bool, sandbox: Sandbox | None = None
    ) -> None:
        self._key = key
        self._should_confine = should_confine
        self._sandbox = sandbox

    def grade_to_json(self, data: bytes) -> bytes:
        """Return the GradingResult of the encoded submission `data`. An exception is its fault."""
        try:
            return msgspec.json.encode(self.grade_submission(data))
        except Exception as error:
            self.close()
            fault = escape_control_characters(f"{type(error).__name__}: {error}")
            return msgspec.json.encode(build_empty_result(fault))

    def grade_submission(self, data: bytes) -> GradingResult:
        submission = decode_submission(data)
        if isinstance(submission, ReadFailure):
            raise InternalError(submission.message)
        if self._sandbox is None:
            limits = self._key.limits
            launcher = create_launcher(
                limits.memory_mb, limits.imports, should_confine=self._should_confine
            )
            self._sandbox = Sandbox(limits, ProcessBackend(limits, launcher))
        grader = SubmissionGrader(self._key, submission, self._sandbox)
        result = grader.grade_submission()
        return GradingResult(result, render_failure_plots(grader))

    def close(self) -> None:
        sandbox = self._sandbox
        self._sandbox = None
        if sandbox:
            sandbox.close()


_worker: _Worker  # Set only in a worker process.


def _initialize_worker(encoded_key: bytes, should_confine: bool) -> None:
    global _worker
    if sys.platform == "linux":
        with suppress(OSError):  # A reply then waits for its reader, rather than waking it at once.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _worker = _Worker(msgspec.msgpack.decode(encoded_key, type=AnswerKey), should_confine)
    multiprocessing.util.Finalize(None, _worker.close, exitpriority=0)
    gc.freeze()  # Later collections then skip the modules and the key.
    gc.set_threshold(_GC_THRESHOLD_OBJECTS)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _grade_in_worker(data: bytes) -> bytes:
    return _worker.grade_to_json(data)
