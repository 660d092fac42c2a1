"""Runs a function's validator in a worker of its own, so that no result can hang the grader."""

import msgspec
from msgspec.structs import replace

from grader.models.answer_key import GradedFunction, TestCase
from grader.models.call_result import CallResult, Verdict, VerdictKind
from grader.models.values import Argument
from grader.sandbox.backend import WorkerHandle, WorkerTerminated
from grader.sandbox.client import SandboxClient, load_trusted_worker
from grader.sandbox.protocol import LoadOptions, ValidationRequest

_TIMEOUT = 2  # For one result, as a multiple of its check's timeout.
_IDLE_SECONDS_PER_CPU_SECOND = 2
_MAX_TERMINATIONS = 2  # Each may take a whole timeout, so later results are rejected unchecked.
_VERDICT_DECODER = msgspec.msgpack.Decoder(Verdict)


class ValidatorClient:
    """Gets the verdicts of the validator of `function`. Its time is not charged to a submission."""

    def __init__(self, client: SandboxClient, function: GradedFunction) -> None:
        self.client = client
        self.function = function
        self._check_and_case_by_args = {
            msgspec.msgpack.encode(case.args): (check, case)
            for check in function.checks
            for case in check.cases
        }
        # By the arguments and the result. Many candidates of the repair search give the same.
        self._verdict_cache: dict[tuple[bytes, bytes], Verdict] = {}
        self._termination_count = 0

    def add_verdict(self, args: list[Argument], result: CallResult) -> None:
        """Set `result.verdict`, which learner code may have forged, for the case with `args`."""
        result.verdict = None
        encoded_args = msgspec.msgpack.encode(args)
        if result.error or encoded_args not in self._check_and_case_by_args:
            return
        cache_key = encoded_args, result.serialized_value
        if cache_key not in self._verdict_cache:
            check, case = self._check_and_case_by_args[encoded_args]
            seconds = max(check.timeout_seconds or 0, self.client.key.limits.cpu_seconds)
            verdict = self._request_verdict(case, result.serialized_value, _TIMEOUT * seconds)
            self._verdict_cache[cache_key] = verdict
        result.verdict = self._verdict_cache[cache_key]

    def _request_verdict(self, case: TestCase, serialized_value: bytes, seconds: float) -> Verdict:
        if self._termination_count >= _MAX_TERMINATIONS:
            return Verdict(VerdictKind.LIMIT_EXCEEDED)
        assert self.function.validator
        request = ValidationRequest.from_case(self.function.validator, case, serialized_value)
        process = self.client.sandbox.validator_worker
        if process is None or process.was_killed:
            process = start_trusted_worker(self.client, LoadOptions())
        try:
            process.set_timeout(seconds, _IDLE_SECONDS_PER_CPU_SECOND * seconds)
            process.send_message(request)
            return process.receive_message(_VERDICT_DECODER)
        except WorkerTerminated:
            self._termination_count += 1
            self.client.sandbox.stop_validator_worker()
            return Verdict(VerdictKind.LIMIT_EXCEEDED)


def start_trusted_worker(client: SandboxClient, options: LoadOptions) -> WorkerHandle:
    """Return a new validators' worker, with no submission.

    Its only references are those of `options`, and only if `client` has no sources.
    """
    request = replace(client.build_load_request(options), sources=[])
    client.sandbox.set_data_files(client.key.data_files)
    process = client.sandbox.start_validator_worker(request.preload)
    load_trusted_worker(process, request, purpose="validators")
    process.enforce_limits()  # Records the time of the imports before a validator is timed.
    return process
