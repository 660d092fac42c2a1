"""Sends requests for one submission to a worker, and starts a new worker whenever one is needed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from grader.errors import InternalError
from grader.models.answer_key import AnswerKey, Reference
from grader.models.call_result import CallError, CallResult, ErrorKind, LoadResult, Resource
from grader.models.names import get_top_level_name
from grader.models.script_result import (
    ScriptMessage,
    ScriptOutput,
    ScriptResult,
    ScriptRun,
    ScriptStarted,
)
from grader.models.submission import SourceFile, SourceSpan
from grader.sandbox import time_budget
from grader.sandbox.backend import MAX_THREAD_COUNT, WorkerHandle, WorkerTerminated
from grader.sandbox.protocol import (
    CONFINEMENT_ERRORS,
    FileRequest,
    LoadOptions,
    LoadRequest,
    PreloadModules,
    Request,
    ScriptRequest,
)
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.submodule_preloading import find_submodule_names

MAX_SKIPPED_STATEMENTS = 4  # Each one that times out costs a new worker.

# By a word in a submission: the slow module that the fork server then imports, once for everyone.
_SLOW_MODULE_BY_WORD = {
    "fractions": "fractions",
    "statistics": "statistics",
    "dataclasses": "dataclasses",
    "logging": "logging",
    "csv": "csv",
    "json": "json",
    "polynomial": "numpy.polynomial",
    "unique": "numpy.ma",
    "median": "numpy.ma",
}
_SLOW_MODULE_WORD = re.compile("|".join(_SLOW_MODULE_BY_WORD))
_IPYTHON_SYNTAX = re.compile(
    r"^[ \t]*(%[^%]|!|>>>|In \[)"  # A line magic, a shell command or a pasted prompt.
    r"|=[ \t]*[%!]"  # An assignment from a magic or a shell command.
    r"|\?[ \t]*$"  # A help request.
    r"|\A\n*[ \t]+\S",  # An indented first line.
    re.MULTILINE,
)
_TRUSTED_LOAD_DECODER = msgspec.msgpack.Decoder(SourceSpan | list[LoadResult])
# In each of these, bytes are a call of a reference function, or its reply.
_LOAD_MESSAGE_DECODER = msgspec.msgpack.Decoder(SourceSpan | list[LoadResult] | bytes)
_CALL_RESULT_DECODER = msgspec.msgpack.Decoder(CallResult | bytes)
_REFERENCE_REPLY_DECODER = msgspec.msgpack.Decoder(bytes)
_SCRIPT_MESSAGE_DECODER = msgspec.msgpack.Decoder(ScriptMessage)


class _LoadedWorker(NamedTuple):
    """A worker that has run the submission's top-level code with `options`."""

    options: LoadOptions
    process: WorkerHandle
    load_result: LoadResult


class SandboxClient:
    """Runs the code of one submission in `sandbox`, within the submission's time budget.

    Every timeout is a multiple of `key.limits.cpu_seconds`.
    """

    def __init__(self, sandbox: Sandbox, key: AnswerKey, sources: list[SourceFile]) -> None:
        self.sandbox = sandbox
        self.key = key
        self.sources = sources
        self._preload = _select_preloaded_modules(sources, key.limits.imports)
        self._worker: _LoadedWorker | None = None
        self._unloadable_options: set[LoadOptions] = set()
        # By the replaced functions, because a statement's run time can depend on them.
        self._skipped_spans: dict[tuple[str, ...], set[SourceSpan]] = defaultdict(set)
        self._total_time = time_budget.compute_submission_total(_list_extra_timeouts(key))
        self.reset_time_budget()
        # The current CPU timeout, or None if the submission's remaining time has shortened it.
        self._cpu_limit_seconds: float | None = None

    @property
    def remaining_time(self) -> float:
        """What is left of the submission's total."""
        used_seconds = self.sandbox.used_seconds - self._initial_used_seconds
        used_time = used_seconds / self.key.limits.cpu_seconds
        return self._total_time - used_time + self._large_case_time + self._screening_time

    def reset_time_budget(self) -> None:
        """Give the submission its full total again, as for each new request of a learner."""
        self.sandbox.reset_import_allowance()
        self._initial_used_seconds = self.sandbox.used_seconds
        self._large_case_time = 0.0
        self._screening_time = 0.0

    def load_submission(self, options: LoadOptions) -> LoadResult | None:
        """Run the top-level code, unless it is loaded already. Return None if it is too slow."""
        worker = self._get_loaded_worker(options)
        return worker.load_result if worker else None

    def send_request(
        self, options: LoadOptions, request: Request, timeouts: Sequence[float]
    ) -> list[CallResult]:
        """Return the replies to `request`. If the worker is terminated, that is the last reply.

        `timeouts[i]` starts with call i. A call whose timeout is 0 or missing shares the last one.
        """
        worker = self._get_loaded_worker(options)
        if worker is None:
            kind = ErrorKind.NOT_RUN if self.remaining_time <= 0 else ErrorKind.LIMIT_EXCEEDED
            return [self._build_terminated_result(kind)]
        results: list[CallResult] = []
        try:
            self._set_timeout(worker.process, timeouts[0])
            worker.process.send_message(request)
            for index in range(request.reply_count):
                if 0 < index < len(timeouts) and timeouts[index]:
                    self._set_timeout(worker.process, timeouts[index])
                result = self._receive_message(worker.process, _CALL_RESULT_DECODER, options)
                if result.error and result.terminated:
                    self.stop_worker()  # After a MemoryError, its memory may still be full.
                    return [*results, self._build_reported_limit_result(result.error)]
                results.append(result)
        except WorkerTerminated as termination:
            self.stop_worker()
            results.append(self._build_terminated_result(termination.kind, termination.resource))
        return results

    def send_large_case(
        self, options: LoadOptions, request: Request, timeouts: Sequence[float]
    ) -> list[CallResult]:
        """Do what `send_request` does for one call, but charge it to the large cases' budget."""
        initial_remaining_time = self.remaining_time
        timeout = time_budget.compute_large_case_timeout(timeouts[0], self._large_case_time)
        results = self.send_request(options, request, [timeout])
        self._large_case_time += initial_remaining_time - self.remaining_time
        return results

    def send_screening_request(
        self, options: LoadOptions, request: Request, timeouts: Sequence[float]
    ) -> list[CallResult]:
        """Do what `send_request` does, but charge it to the repair search's budget.

        Searching for one function's patch must not take the time that another needs to pass.
        """
        if self._screening_time >= time_budget.SCREENING_TOTAL:
            return [CallResult(error=CallError(ErrorKind.NOT_RUN))]
        initial_remaining_time = self.remaining_time
        results = self.send_request(options, request, timeouts)
        self._screening_time += initial_remaining_time - self.remaining_time
        return results

    def run_script(self, request: ScriptRequest) -> ScriptRun:
        """Run `request`, and then stop the worker, in which the script can change anything."""
        # A confined worker cannot read the grader's files.
        modules = ["grader.sandbox.worker.scripts"]
        if isinstance(request, FileRequest):
            modules.append("grader.sandbox.worker.examples")
        self._preload = replace(self._preload, modules=(*self._preload.modules, *modules))
        run = ScriptRun()
        worker = self._get_loaded_worker(LoadOptions())
        if worker is None:
            run.result.error = self._build_terminated_result(ErrorKind.LIMIT_EXCEEDED).error
            return run
        try:
            self._set_timeout(worker.process, time_budget.SCRIPT_TIMEOUT)
            worker.process.send_message(request)
            while True:
                match worker.process.receive_message(_SCRIPT_MESSAGE_DECODER):
                    case ScriptOutput(text):
                        run.output_parts.append(text)
                    case ScriptStarted() if not run.has_started:
                        run.has_started = True
                        self._set_timeout(worker.process, time_budget.SCRIPT_TIMEOUT)
                    case ScriptResult() as result:
                        run.result = result
                        if result.error and result.error.kind == ErrorKind.LIMIT_EXCEEDED:
                            result.error = self._build_reported_limit_result(result.error).error
                        break
        except WorkerTerminated as termination:
            call_result = self._build_terminated_result(termination.kind, termination.resource)
            run.result.error = call_result.error
        finally:
            self.stop_worker()
        return run

    def build_load_request(self, options: LoadOptions) -> LoadRequest:
        """Return the first message for a worker."""
        return LoadRequest(
            sources=self.sources,
            exercise_by_function={
                get_top_level_name(name): exercise.name
                for exercise in self.key.exercises
                for name in exercise.function_names
            },
            history_variables={
                function.name: function.history_variable
                for function in self.key.functions + self.key.prerequisites
                if function.history_variable
            },
            scenarios={
                function.name: function.scenario
                for function in self.key.prerequisites + self.key.functions
                if function.scenario
            },
            imports=self.key.limits.imports,
            preload=replace(self._preload, matplotlib=options.use_real_matplotlib),
            skipped_spans=self._skipped_spans[()] | self._skipped_spans[options.replaced_functions],
            # Without sources, the references themselves are what runs, as for an expected plot.
            references={} if self.sources else self._get_references(options),
            options=options,
            data_file_names=list(self.key.data_files),
            variable_names=tuple(self.key.variable_names),
            starters={
                function.name: function.starters
                for function in self.key.functions + self.key.prerequisites
                if function.starters
            },
            has_matplotlib=self.sandbox.backend.is_native,
        )

    def stop_worker(self) -> None:
        """Kill the worker, so that the next request starts from freshly loaded globals."""
        self._worker = None
        self.sandbox.stop_workers()

    def _set_timeout(self, process: WorkerHandle, timeout: float) -> None:
        """Restart the timers of `process`, and of the reference worker if there is one."""
        timeouts = time_budget.compute_timeouts(timeout, self.remaining_time)
        seconds = self.key.limits.cpu_seconds
        self._cpu_limit_seconds = timeout * seconds if timeouts.cpu == timeout else None
        for timed_process in (process, self.sandbox.reference_worker):
            if timed_process:
                timed_process.set_timeout(timeouts.cpu * seconds, timeouts.idle * seconds)

    def _build_reported_limit_result(self, error: CallError) -> CallResult:
        """Return the result of a call in which the worker itself reported the limit `error`."""
        if error.resource != Resource.MEMORY:
            return self._build_terminated_result(ErrorKind.LIMIT_EXCEEDED)
        return self._build_terminated_result(ErrorKind.LIMIT_EXCEEDED, error.resource, error.frames)

    def _build_terminated_result(
        self, kind: ErrorKind, resource: Resource | None = None, frames: Sequence[SourceSpan] = ()
    ) -> CallResult:
        message = self._describe_limit(resource) if kind == ErrorKind.LIMIT_EXCEEDED else ""
        return CallResult(error=CallError(kind, message, list(frames), resource=resource))

    def _describe_limit(self, resource: Resource | None) -> str:
        """Return a noun phrase for the current limit on `resource`."""
        match resource:
            case Resource.CPU if self._cpu_limit_seconds is None:
                return "the CPU time that remained for the submission"
            case Resource.CPU:
                return f"the CPU limit of {self._cpu_limit_seconds:g} s"
            case Resource.MEMORY:
                return f"the memory limit of {self.key.limits.memory_mb} MB"
            case Resource.THREADS:
                return f"the limit of {MAX_THREAD_COUNT} threads"
            case Resource.REPLY_SIZE:
                return "the limit on the size of results"
            case Resource.STACK:
                return "the size of the stack"
            case None:
                return "the limit for top-level code"

    def _get_references(self, options: LoadOptions) -> dict[str, Reference]:
        return {name: self.key.references[name] for name in options.replaced_functions}

    def _receive_message(
        self, process: WorkerHandle, decoder: msgspec.msgpack.Decoder[Any], options: LoadOptions
    ) -> Any:
        """Return the next message of `process`, after serving the reference calls before it."""
        while isinstance(message := process.receive_message(decoder), bytes):
            reference_worker = self.sandbox.reference_worker
            if reference_worker is None:
                reference_worker = self._start_reference_worker(options)
                reference_worker.set_timeout(
                    process.timeout.cpu_seconds, process.timeout.idle_seconds
                )
            reference_worker.send_message(message)
            process.send_message(reference_worker.receive_message(_REFERENCE_REPLY_DECODER))
        return message

    def _start_reference_worker(self, options: LoadOptions) -> WorkerHandle:
        """Return a worker that has the references of the replaced functions, and no submission."""
        process = self.sandbox.start_reference_worker()
        request = replace(
            self.build_load_request(LoadOptions()),
            sources=[],
            preload=PreloadModules(),
            references=self._get_references(options),
        )
        load_trusted_worker(process, request, purpose="reference code")
        return process

    def _get_loaded_worker(self, options: LoadOptions) -> _LoadedWorker | None:
        """Return the current worker if it has `options`, or else a new one, or None on timeout."""
        if self.remaining_time <= 0:
            self.stop_worker()
            return None
        worker = self._worker
        # The watchdog may have killed it for the previous request, just after the last reply.
        is_alive = (
            worker and worker.process is self.sandbox.worker and not worker.process.was_killed
        )
        if worker and is_alive and worker.options == options:
            return worker
        self._worker = None
        if options not in self._unloadable_options:
            self._worker = self._load_with_retries(options)
        if self._worker is None:
            self._unloadable_options.add(options)
        return self._worker

    def _load_with_retries(self, options: LoadOptions) -> _LoadedWorker | None:
        """Return a new worker that has loaded the submission, or None if loading is too slow.

        If a top-level statement exceeds a limit or crashes the worker, another loads without it.
        """
        for _ in range(MAX_SKIPPED_STATEMENTS + 1):
            process = self._start_worker(options)
            result = self._wait_for_load_result(process, options)
            if result is None:
                return None
            if isinstance(result, LoadResult):
                return _LoadedWorker(options, process, result)
            self._skipped_spans[options.replaced_functions].add(result)
        return None

    def _start_worker(self, options: LoadOptions) -> WorkerHandle:
        """Return a confined worker that is about to run the submission's top-level code."""
        request = self.build_load_request(options)
        self.sandbox.set_data_files(self.key.data_files)
        process = self.sandbox.start_worker(request.preload)
        try:
            process.send_message(request)
            process.receive_message(CONFINEMENT_ERRORS)
        except WorkerTerminated as termination:
            raise InternalError("The process for learner code did not start.") from termination
        if not process.is_forked:
            process.enforce_limits()  # Records the time of our imports before loading is timed.
        return process

    def _wait_for_load_result(
        self, process: WorkerHandle, options: LoadOptions
    ) -> LoadResult | SourceSpan | None:
        """Return the LoadResult, or the span of the statement during which `process` was killed.

        Returns None if loading as a whole is too slow, or if no statement is to blame.
        """
        deadline = self.remaining_time - time_budget.LOADING_TOTAL
        span: SourceSpan | None = None
        try:
            while self.remaining_time >= deadline:
                # Line 0 stands for parsing a whole cell, which takes longer if the cell is large.
                if span and span.first_line:
                    self._set_timeout(process, time_budget.STATEMENT_TIMEOUT)
                else:
                    self._set_timeout(process, time_budget.LOADING_TOTAL)
                message = self._receive_message(process, _LOAD_MESSAGE_DECODER, options)
                if isinstance(message, list):
                    return message[0] if message else LoadResult({})
                span = message
        except WorkerTerminated:
            return span
        return None


def load_trusted_worker(process: WorkerHandle, request: LoadRequest, *, purpose: str) -> None:
    """Send `request`, which has no learner code, and wait until `process` has loaded it.

    Raise an InternalError that names `purpose` if the worker is terminated first.
    """
    try:
        process.send_message(request)
        process.receive_message(CONFINEMENT_ERRORS)
        process.receive_message(_TRUSTED_LOAD_DECODER)
    except WorkerTerminated as termination:
        raise InternalError(f"The process for {purpose} did not start.") from termination


def _list_extra_timeouts(key: AnswerKey) -> list[float]:
    """Return the timeouts of an instructor's long checks. The base total covers the kit's."""
    custom_exercises = {exercise.name for exercise in key.exercises if exercise.is_custom}
    return [
        check.compute_timeout_multiplier(key.limits.cpu_seconds)
        for function in key.prerequisites + key.functions + key.final_checks
        if function.exercise in custom_exercises
        for check in function.checks
        if check.is_long_running
    ]


def _select_preloaded_modules(
    sources: list[SourceFile], imports: tuple[str, ...]
) -> PreloadModules:
    """Return the slow imports that `sources` appear to need, apart from matplotlib."""
    words = set()
    has_magics = False
    for source in sources:
        for cell in source.cells:
            words.update(_SLOW_MODULE_WORD.findall(cell))
            if source.is_notebook and not has_magics:
                has_magics = bool(_IPYTHON_SYNTAX.search(cell))
    modules = sorted(_SLOW_MODULE_BY_WORD[word] for word in words)
    submodules = find_submodule_names(sources, imports)
    return PreloadModules(ipython=has_magics, modules=tuple(modules), submodules=submodules)
