"""Grading's access to the sandbox: loads a submission, and calls its functions."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import cycle
from typing import NamedTuple

from msgspec.structs import replace

from grader.analysis.size_limits import UNKNOWN_LIMIT, SizeLimitFinder
from grader.grading.case_runner import run_tests
from grader.grading.row_loops import find_row_loop
from grader.grading.rule_enforcement import add_row_loop, enforce_forbidden_names
from grader.models.answer_key import AnswerKey, GradedFunction, PlotSpec
from grader.models.call_result import CallError, CallResult, ErrorKind, LoadResult
from grader.models.case_results import TestRun
from grader.models.code_rules import RowLoop
from grader.models.submission import Submission
from grader.models.values import Argument
from grader.sandbox.client import SandboxClient
from grader.sandbox.protocol import (
    CallRequest,
    GlobalOverrides,
    LoadOptions,
    LoadScope,
    PlotRequest,
    Request,
    ScreeningRequest,
    StatementPatch,
    TraceRequest,
)
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.time_budget import PLOT_TIMEOUT
from grader.sandbox.validator_client import ValidatorClient

# Tried in order when top-level code is too slow: for the submission, and then for each function.
_FALLBACK_SCOPES: tuple[LoadScope, ...] = ("relevant", "definitions")
_TARGETED_SCOPES: tuple[LoadScope, ...] = ("relevant", "referenced")
_MAX_SLOW_LOADS = 2  # For each of _TARGETED_SCOPES.
_TRACE_LINE_LIMIT = 400
# Timeouts are multiples of Limits.cpu_seconds.
_TRACE_TIMEOUT = 0.2
_LINE_COUNT_SLOWDOWN = 2  # Multiplies the timeout of the check that forbids row loops.
# The timeout for a line limit assumes cheap lines, but a reference call crosses processes.
_REFERENCE_CALL_SLOWDOWN = 4


class RunOptions(NamedTuple):
    """The conditions under which a function is called. Each retry changes some of them."""

    load_options: LoadOptions
    restore_globals: bool = False  # To the values that they had when the function was defined.
    normalized_dependencies: tuple[str, ...] = ()  # Their results are converted to the usual type.
    patched_dependencies: tuple[str, ...] = ()  # Those that `patches` repair.
    patches: tuple[StatementPatch, ...] = ()


class SubmissionRunner:
    """Loads one submission in the sandbox, and applies the fast paths to each request.

    Without `use_fast_paths`, it runs all top-level code, real matplotlib and every large case.
    """

    def __init__(
        self, key: AnswerKey, submission: Submission, sandbox: Sandbox, use_fast_paths: bool = True
    ) -> None:
        self.key = key
        self.submission = submission
        self.client = SandboxClient(sandbox, key, submission.sources)
        self.use_fast_paths = use_fast_paths
        self.uses_real_matplotlib = not use_fast_paths  # Once it is true, it stays true.
        self.scope: LoadScope = "relevant" if use_fast_paths else "all"  # Loading may reduce it.
        self._size_limit_finder = SizeLimitFinder(
            cell for source in submission.sources for cell in source.cells
        )
        self._slow_load_counts: Counter[LoadScope] = Counter()

    @cached_property
    def load_result(self) -> LoadResult:
        """The submission's definitions, from the widest scope that loads in time."""
        if not self.submission.sources:
            return LoadResult({})
        for scope in dict.fromkeys((self.scope, *_FALLBACK_SCOPES)):
            self.scope = scope
            if load_result := self._load_submission(LoadOptions(scope=scope)):
                return load_result
        return LoadResult({}, syntax_errors=[CallError(ErrorKind.NOT_RUN)])

    def select_load_options(self, function_names: Sequence[str]) -> LoadOptions:
        """Return the options with the most top-level code for these functions that load in time."""
        if self.scope == "definitions":
            for scope in _TARGETED_SCOPES:
                if self._slow_load_counts[scope] < _MAX_SLOW_LOADS:
                    options = LoadOptions(scope=scope, target_functions=tuple(function_names))
                    if self._load_submission(options):
                        return options
                    self._slow_load_counts[scope] += 1
        return LoadOptions(scope=self.scope)

    def find_size_limit(
        self, function: GradedFunction, replaced_names: Sequence[str] = ()
    ) -> float:
        """Return the largest count that could be a hidden limit in the code of `function`.

        The definitions of `replaced_names` never run, so they do not count.
        """
        definition = self.load_result.definitions.get(function.name)
        if definition is None or not function.max_exceeded_size or not self.use_fast_paths:
            return UNKNOWN_LIMIT
        if function.scenario:  # An instance may keep a limit in any attribute.
            return UNKNOWN_LIMIT
        replaced_definitions = tuple(f"def {name}(" for name in replaced_names)
        statement_texts = [
            text
            for text in map(self.submission.get_text, definition.dependency_spans)
            if not text.startswith(replaced_definitions)
        ]
        return self._size_limit_finder.find_max_limit(
            statement_texts, function.name, len(function.parameters)
        )

    def build_overrides(self, options: RunOptions, function_names: list[str]) -> GlobalOverrides:
        """Return what a worker must change to call `function_names` with `options`."""
        return GlobalOverrides(
            restored_functions=function_names if options.restore_globals else [],
            result_ndims_by_function={
                name: self.key.get_function(name).result_ndims
                for name in options.normalized_dependencies
            },
            patches=list(options.patches),
        )

    def run_plot_script(
        self, plot: PlotSpec, option_values: list[Argument], options: RunOptions
    ) -> CallResult:
        """Return the series that the script of `plot` yields, or its error."""
        script = plot.script
        overrides = self.build_overrides(options, script.required_functions)
        request = PlotRequest(script.name, option_values, script=script, overrides=overrides)
        return self.send_request(options.load_options, request, [PLOT_TIMEOUT])[0]

    def send_request(
        self,
        options: LoadOptions,
        request: Request,
        timeouts: Sequence[float],
        is_large_case: bool = False,
    ) -> list[CallResult]:
        """Return the replies to `request`, repeating it on real matplotlib if the fake fails.

        A request with line limits is not repeated: the repair search does that for itself.
        """
        has_line_limit = isinstance(request, ScreeningRequest | TraceRequest)
        if has_line_limit and options.replaced_functions:
            timeouts = [_REFERENCE_CALL_SLOWDOWN * timeout for timeout in timeouts]
        send = self.client.send_large_case if is_large_case else self.client.send_request
        if isinstance(request, ScreeningRequest):
            send = self.client.send_screening_request
        results = send(self._set_matplotlib_option(options), request, timeouts)
        can_repeat = not self.uses_real_matplotlib and not has_line_limit
        if can_repeat and any(result.needs_matplotlib for result in results):
            self.use_real_matplotlib()
            if self.uses_real_matplotlib:
                results = send(self._set_matplotlib_option(options), request, timeouts)
        return results

    def use_real_matplotlib(self) -> None:
        """Run later requests on real matplotlib, if the sandbox's back end has it."""
        self.uses_real_matplotlib = self.client.sandbox.backend.is_native

    def _load_submission(self, options: LoadOptions) -> LoadResult | None:
        return self.client.load_submission(self._set_matplotlib_option(options))

    def _set_matplotlib_option(self, options: LoadOptions) -> LoadOptions:
        return replace(options, use_real_matplotlib=self.uses_real_matplotlib)


class FunctionRunner:
    """Calls one function or final check with fixed `options`. It is the search's `PatchRunner`."""

    def __init__(
        self, runner: SubmissionRunner, function: GradedFunction, options: RunOptions
    ) -> None:
        self.runner = runner
        self.function = function
        self.options = options
        self.cpu_seconds = runner.key.limits.cpu_seconds
        definition = runner.load_result.definitions.get(function.name)
        self._load_error = definition.load_error if definition else None
        self._overrides = runner.build_overrides(options, function.tested_function_names)
        self._has_strict_types = function.has_strict_types
        self._validator = ValidatorClient(runner.client, function) if function.validator else None

    @cached_property
    def size_limit(self) -> float:
        return self.runner.find_size_limit(
            self.function, self.options.load_options.replaced_functions
        )

    def run_tests(self, patches: Sequence[StatementPatch] = ()) -> TestRun:
        """Run every check, with `patches` applied to the learner's code.

        Patched code may loop over rows, because the search looks for the fault in a result.
        """
        call_function = partial(
            self.call_function,
            patches=patches,
            should_vary_repeats=any(check.requires_variation for check in self.function.checks),
        )
        test_run = run_tests(self.function, call_function, self.size_limit, self.cpu_seconds)
        if self.function.rules is None:
            return test_run
        definition = None if patches else self.runner.load_result.definitions[self.function.name]
        test_run = enforce_forbidden_names(test_run, definition, self.runner.submission)
        if patches or test_run.forbidden_use or test_run.terminated:
            return test_run
        loop = self.find_row_loop()
        return add_row_loop(test_run, loop) if loop else test_run

    def find_row_loop(self, patches: Sequence[StatementPatch] = ()) -> RowLoop | None:
        """Return a loop over rows, if the function has one and must be vectorized."""

        def count_lines(args: list[Argument], max_run_count: int) -> CallResult:
            check = next(check for check in self.function.checks if check.forbids_row_loops)
            timeout = _LINE_COUNT_SLOWDOWN * check.compute_timeout_multiplier(self.cpu_seconds)
            return self.call_function(
                [args], [timeout], patches=patches, max_run_count=max_run_count
            )[0]

        probes = self.function.rules.scaling_probes if self.function.rules else []
        return next(filter(None, (find_row_loop(probe, count_lines) for probe in probes)), None)

    def call_function(
        self,
        calls: list[list[Argument]],
        timeouts: Sequence[float],
        is_large_case: bool = False,
        patches: Sequence[StatementPatch] = (),
        max_run_count: int = 0,
        should_vary_repeats: bool = False,
    ) -> list[CallResult]:
        """Return the result of each of `calls`, up to the first that is terminated.

        `timeouts` is as for `SandboxClient.send_request`, and `max_run_count` as in
        MonitoringOptions.
        """
        if self._load_error and not patches:
            return [CallResult(error=self._load_error)] * len(calls)
        rules = self.function.rules
        request = CallRequest(
            self.function.name,
            calls,
            self.function.result_ndims,
            monitoring=rules.build_monitoring_options(max_run_count) if rules else None,
            should_vary_repeats=should_vary_repeats,
            script=self.function.script,
            overrides=replace(self._overrides, patches=[*self._overrides.patches, *patches]),
        )
        if max_run_count:  # Only its line counts are judged, so no validator needs to run.
            return self.runner.send_request(self.options.load_options, request, timeouts)
        return self._send_request(request, timeouts, is_large_case)

    def trace_call(self, args: list[Argument]) -> CallResult:
        """Return the variable trace and the swallowed error of the first lines of one call."""
        if self._load_error or self.options.patches:  # A trace would reveal the patched code.
            return CallResult()
        request = TraceRequest(
            self.function.name,
            args,
            _TRACE_LINE_LIMIT,
            script=self.function.script,
            overrides=self._overrides,
            is_validated=self._validator is not None,
        )
        return self.runner.send_request(self.options.load_options, request, [_TRACE_TIMEOUT])[0]

    def screen_variants(
        self,
        variants: list[list[StatementPatch]],
        calls: list[list[Argument]],
        line_limits: list[int],
        *,
        timeout: float,
        should_profile: bool,
    ) -> list[CallResult]:
        """Return the result of each call on each variant, up to the first that is terminated."""
        request = ScreeningRequest(
            function_name=self.function.name,
            calls=calls,
            line_limits=line_limits,
            variants=variants,
            should_profile=should_profile,
            overrides=self._overrides,
        )
        return self._send_request(request, [timeout])

    def restart_worker(self) -> None:
        self.runner.client.stop_worker()

    def use_real_matplotlib(self) -> None:
        self.runner.use_real_matplotlib()

    def _send_request(
        self,
        request: CallRequest | ScreeningRequest,
        timeouts: Sequence[float],
        is_large_case: bool = False,
    ) -> list[CallResult]:
        """Return the replies to `request`, with the types and the verdicts that judge them."""
        request.reports_types = self._has_strict_types
        request.is_validated = self._validator is not None
        load_options = self.options.load_options
        results = self.runner.send_request(load_options, request, timeouts, is_large_case)
        if self._validator:
            for result, args in zip(results, cycle(request.calls)):
                self._validator.add_verdict(args, result)
        return results
