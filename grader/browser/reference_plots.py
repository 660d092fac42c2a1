"""Draws the expected plots for a slider's values, in one worker that lasts between its moves."""

import msgspec

from grader.models.answer_key import AnswerKey, PlotSpec
from grader.models.call_result import CallResult, PlotSeries
from grader.models.values import Argument
from grader.sandbox.backend import WorkerHandle, WorkerTerminated
from grader.sandbox.client import SandboxClient
from grader.sandbox.protocol import LoadOptions, PlotRequest
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.time_budget import PLOT_TIMEOUT
from grader.sandbox.validator_client import start_trusted_worker

_CALL_RESULT_DECODER = msgspec.msgpack.Decoder(CallResult)


class ReferencePlotter:
    """Runs plots on the references, in the validators' worker, which has no learner code."""

    def __init__(self, key: AnswerKey, sandbox: Sandbox) -> None:
        self._key = key
        self._sandbox = sandbox
        self._worker: WorkerHandle | None = None
        self._loaded_names: set[str] = set()

    def draw_plot(self, plot: PlotSpec, option_values: list[Argument]) -> list[PlotSeries]:
        """Return the series of `plot`, or [] if the key has no references or they fail."""
        if not self._key.references:
            return []
        worker = self._get_worker(plot.script.required_functions)
        timeout_seconds = PLOT_TIMEOUT * self._key.limits.cpu_seconds
        try:
            worker.set_timeout(timeout_seconds, timeout_seconds)
            worker.send_message(PlotRequest(plot.script.name, option_values, script=plot.script))
            result: CallResult = worker.receive_message(_CALL_RESULT_DECODER)
        except WorkerTerminated:
            self._sandbox.stop_validator_worker()
            return []
        return [] if result.needs_matplotlib else result.plot_series

    def _get_worker(self, function_names: list[str]) -> WorkerHandle:
        """Return a worker with the references of `function_names`. Start one only if necessary."""
        worker = self._worker
        is_alive = worker and worker is self._sandbox.validator_worker and not worker.was_killed
        if worker and is_alive and self._loaded_names.issuperset(function_names):
            return worker
        self._loaded_names.update(function_names)
        options = LoadOptions(replaced_functions=tuple(sorted(self._loaded_names)))
        client = SandboxClient(self._sandbox, self._key, sources=[])
        self._worker = start_trusted_worker(client, options)
        return self._worker
