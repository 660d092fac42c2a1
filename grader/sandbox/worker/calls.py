"""Makes the calls that a request asks for, and describes each one as a CallResult."""

import re
from collections.abc import Callable
from operator import length_hint
from types import MethodType
from typing import Any

import numpy as np

from grader.analysis.parser import POSTPONED_ANNOTATIONS_FLAG, compile_cached
from grader.models.answer_key import DRIVER_FILENAME, DriverScript, Scenario
from grader.models.call_result import CallError, CallResult, ErrorKind, PlotSeries
from grader.models.names import get_short_name, get_top_level_name
from grader.models.pandas_conversion import decode_table, encode_table
from grader.models.result_encoding import TOO_LARGE, encode_result
from grader.models.result_types import describe_result_type
from grader.models.tables import Table
from grader.models.values import Argument, Array, AxesPlaceholder, Formula, decode_argument
from grader.sandbox.protocol import (
    CallRequest,
    PlotRequest,
    Request,
    ScreeningRequest,
    StatementPatch,
    TraceRequest,
)
from grader.sandbox.worker.environment import MAX_OUTPUT_CHARACTERS, truncate_text
from grader.sandbox.worker.loaded_submission import LoadedSubmission
from grader.sandbox.worker.monitoring.rule_monitor import RuleMonitor
from grader.sandbox.worker.plotting import agg, series
from grader.sandbox.worker.plotting.recorder import PlotRecorder
from grader.sandbox.worker.plotting.standalone import StandaloneMatplotlib
from grader.sandbox.worker.profiling import CallProfiler
from grader.sandbox.worker.random_state import compute_call_seed, seed_random_state
from grader.sandbox.worker.references import ReferenceProxy
from grader.sandbox.worker.result_types import describe_nonstandard_type
from grader.sandbox.worker.tracing import Tracer, TraceRecorder
from grader.sandbox.worker.validators import serialize_result

_MAX_TYPE_NAME_LENGTH = 80
# Adding a step to an element and subtracting it again may leave a rounding error.
_MUTATION_TOLERANCE = 1e-13
_FAKE_TYPE_NAME_PATTERN = re.compile(r"\b(Name|Shade|ShadeArray)\b")  # As in an error message.

_Call = tuple[list[Argument], int]  # The arguments, and a line limit, which is 0 for none.


def handle_request(
    submission: LoadedSubmission, request: Request, send_reply: Callable[[CallResult], object]
) -> None:
    """Make each call of `request`, and pass its result to `send_reply` before making the next."""
    environment = submission.execution.environment
    environment.reset_warnings()
    submission.execution.seed_random_state()
    submission.set_line_limits_enabled(isinstance(request, ScreeningRequest | TraceRequest))
    calls = _list_calls(request)
    variants: list[list[StatementPatch]] = [[]]
    if isinstance(request, ScreeningRequest):
        variants = request.variants
    for patches in variants:
        reply_count = 0
        try:
            with submission.override_globals(
                function_name=request.function_name,
                restored_functions=request.overrides.restored_functions,
                result_ndims_by_function=request.overrides.result_ndims_by_function,
                patches=request.overrides.patches + patches,
            ):
                for index, (args, line_limit) in enumerate(calls):
                    if request.is_validated and not _continues_random_state(request, index):
                        seed_random_state(compute_call_seed(args))
                    send_reply(_run_call(submission, request, args, line_limit))
                    reply_count += 1
        except Exception as error:  # A patch could not be compiled or executed.
            for _ in calls[reply_count:]:
                send_reply(CallResult(error=environment.describe_exception(error)))


def execute_driver_script(
    script: DriverScript, functions: dict[str, Any], ax: Any
) -> dict[str, Any]:
    """Define `script` so that it calls `functions` and draws on `ax`, and return its globals."""
    namespace = {name: functions[name] for name in script.required_functions}
    namespace.update(mark=series.mark, flat=series.flat)
    for name, value in script.global_values.items():
        namespace[name] = _decode_argument_or_axes(value, ax)
    exec(compile_cached(script.source, DRIVER_FILENAME, POSTPONED_ANNOTATIONS_FLAG), namespace)
    return namespace


def bind_scenario(scenario: Scenario, owner: Any, functions: dict[str, Any]) -> Callable[..., Any]:
    """Return the function that runs `scenario` on the class `owner`, which is its `__self__`."""
    script = scenario.script
    return MethodType(execute_driver_script(script, functions, None)[script.name], owner)


def get_tested_callable(submission: LoadedSubmission[Any], name: str) -> Callable[..., Any]:
    """Return what the test cases of `name` call: the learner's function, or a scenario."""
    scenario = submission.execution.request.scenarios.get(name)
    if scenario is None:
        return submission.get_callable(name)
    functions = {
        required: get_tested_callable(submission, required)
        for required in scenario.script.required_functions
    }
    return bind_scenario(scenario, submission.functions[get_top_level_name(name)], functions)


def is_mutated(original: Argument, current: Any) -> bool:
    """Return whether the object `current`, which was decoded from `original`, has changed since."""
    if isinstance(original, Array):
        if current.shape != original.shape:
            return True
        if current.astype("<f8", copy=False).tobytes() == original.data:
            return False
        tolerance = _MUTATION_TOLERANCE
        return not np.allclose(current, original.ndarray, tolerance, tolerance, equal_nan=True)
    if isinstance(original, list):
        return len(original) != len(current) or any(map(is_mutated, original, current))
    if isinstance(original, Table):
        table = encode_table(current)
        # Another version of pandas may give the same cells another dtype.
        return table != original and table != encode_table(decode_table(original))
    if isinstance(original, Formula):
        # Most literals are written as `repr` writes them, which is a much faster test.
        may_be_literal = length_hint(current) < len(original.source)
        if callable(current) or (may_be_literal and repr(current) == original.source):
            return False
        return encode_result(current) != encode_result(decode_argument(original))
    is_nan = original != original
    return original != current and not is_nan


def _continues_random_state(request: Request, call_index: int) -> bool:
    """Return whether a call repeats the previous one, and is to get other random numbers."""
    if not isinstance(request, CallRequest) or not request.should_vary_repeats or call_index == 0:
        return False
    return request.calls[call_index] == request.calls[call_index - 1]


def _list_calls(request: Request) -> list[_Call]:
    match request:
        case CallRequest():
            return [(args, 0) for args in request.calls]
        case ScreeningRequest():
            return list(zip(request.calls, request.line_limits, strict=True))
        case TraceRequest():
            return [(request.args, request.line_limit)]
        case PlotRequest():
            return [(request.args, 0)]


def _run_call(
    submission: LoadedSubmission, request: Request, args: list[Argument], line_limit: int
) -> CallResult:
    """Make one call, and return its result with the side effects that `request` reports."""
    environment = submission.execution.environment
    environment.reset_streams(discard_output=bool(line_limit))
    observer = _create_observer(submission, request)
    recorder: PlotRecorder = environment.fake_matplotlib or agg.get_agg_recorder()
    ax = recorder.start_recording()
    unused_line_count = line_limit
    try:
        function = _get_requested_function(submission, request, ax)
        decoded_args = [_decode_argument_or_axes(argument, ax) for argument in args]
        if line_limit:
            submission.line_limiter.start_call(line_limit)
        try:
            if observer:
                with observer.monitor_call(function):
                    returned = function(*decoded_args)
            else:
                returned = function(*decoded_args)
        finally:
            if line_limit:
                unused_line_count = submission.line_limiter.finish_call()
        result = _describe_result(request, returned, recorder, args, decoded_args)
    except BaseException as error:
        if isinstance(request, ScreeningRequest):  # Its errors are never shown, so skip the detail.
            result = CallResult(error=_summarize_exception(error))
        else:
            result = CallResult(error=submission.execution.explain_error(error))

    if observer:
        observer.add_observations(result)
    result.needs_matplotlib = _needs_real_matplotlib(submission, request, result)
    result.non_data_dependencies = _pop_non_data_dependencies(submission)
    result.executed_line_count = line_limit - unused_line_count
    result.hit_breakpoint = environment.hit_breakpoint
    if environment.output.text and not line_limit:
        result.output = truncate_text(environment.output.text, MAX_OUTPUT_CHARACTERS)
    return result


def _create_observer(submission: LoadedSubmission, request: Request) -> Tracer | RuleMonitor | None:
    """Return what must observe one call of `request`, if anything must."""
    environment = submission.execution.environment
    if isinstance(request, CallRequest) and request.monitoring:
        return RuleMonitor(submission, request.function_name, request.monitoring)
    if isinstance(request, ScreeningRequest) and request.should_profile:
        return CallProfiler(environment)
    if isinstance(request, TraceRequest):
        graded_names = [*submission.exercise_by_function, *submission.execution.request.scenarios]
        other_functions = {*map(get_short_name, graded_names)}
        other_functions.discard(get_short_name(request.function_name))
        return TraceRecorder(environment, other_functions)
    return None


def _describe_result(
    request: Request, returned: Any, recorder: Any, args: list[Argument], decoded_args: list[Any]
) -> CallResult:
    """Return the value, the plot and the mutated arguments of a call that has returned."""
    if isinstance(request, PlotRequest):
        return CallResult(plot_series=_collect_script_series(request, returned, recorder))
    if isinstance(recorder, StandaloneMatplotlib):
        recorder.is_recording = False  # Inspecting a returned `ax` must request no fallback.
    result = CallResult(encode_result(returned))
    if request.reports_types and result.value != TOO_LARGE:
        result.result_type = describe_result_type(returned)
    if request.is_validated and result.value != TOO_LARGE:
        result.serialized_value = serialize_result(returned)
    if isinstance(request, CallRequest):
        result.nonstandard_type = describe_nonstandard_type(returned, request.result_ndims)
    for index, argument in enumerate(args):
        if isinstance(argument, AxesPlaceholder):
            result.plot_series = series.merge_series(*recorder.get_recorded_points())
        elif argument is not decoded_args[index] and is_mutated(argument, decoded_args[index]):
            result.mutated_arguments.append(index)
    return result


def _summarize_exception(error: BaseException) -> CallError:
    """Return the type of `error`, and the name that it is about, if any, in place of a message."""
    name = getattr(error, "name", None) if isinstance(error, NameError | AttributeError) else None
    return CallError(
        kind=ErrorKind.EXCEPTION,
        message=truncate_text(name, _MAX_TYPE_NAME_LENGTH) if type(name) is str else "",
        exception_type=type(error).__name__[:_MAX_TYPE_NAME_LENGTH],
    )


def _get_requested_function(submission: LoadedSubmission, request: Request, ax: Any) -> Any:
    script = request.script
    if script is None:
        return get_tested_callable(submission, request.function_name)
    functions = {name: get_tested_callable(submission, name) for name in script.required_functions}
    return execute_driver_script(script, functions, ax)[script.name]


def _decode_argument_or_axes(argument: Argument, ax: Any) -> Any:
    return ax if isinstance(argument, AxesPlaceholder) else decode_argument(argument)


def _collect_script_series(request: PlotRequest, returned: Any, recorder: Any) -> list[PlotSeries]:
    """Return what a plot's script drew on its axes, followed by the series that it yields."""
    yielded_series = list(returned or ())  # A script that is a generator runs only here.
    if request.script and AxesPlaceholder() in request.script.global_values.values():
        return series.merge_series(*recorder.get_recorded_points()) + yielded_series
    return yielded_series


def _needs_real_matplotlib(
    submission: LoadedSubmission, request: Request, result: CallResult
) -> bool:
    """Return whether `result` might be different with real matplotlib in place of the fake."""
    fake = submission.execution.environment.fake_matplotlib
    if fake is None:
        return False
    if fake.has_requested_fallback:
        return True
    is_standalone = isinstance(fake, StandaloneMatplotlib)  # A doubt leaves its function unjudged.
    has_name_error = result.error is not None and result.error.exception_type == "NameError"
    if fake.has_star_import and (has_name_error or not is_standalone):
        return True
    # An exception, or a value of an unknown type, may come from a use that the fake cannot detect.
    is_unexplained = isinstance(result.value, str) or (result.error and not result.terminated)
    if is_standalone:
        is_unexplained = _has_trace_of_fake(result)
    is_full_call = isinstance(request, CallRequest | PlotRequest)
    if (
        is_unexplained
        and is_full_call
        and submission.has_matplotlib_dependency(request.function_name)
    ):
        return True
    return submission.has_top_level_plot_dependency(request.function_name)


def _has_trace_of_fake(result: CallResult) -> bool:
    """Return whether the error or the value of `result` points to a difference of the fake."""
    error = result.error
    if error is None:
        return isinstance(result.value, str) and "Shade" in result.value
    is_type_check = error.exception_type == "AssertionError"
    return is_type_check or _FAKE_TYPE_NAME_PATTERN.search(error.message) is not None


def _pop_non_data_dependencies(submission: LoadedSubmission) -> list[str]:
    """Return the replaced functions that the last call could not use, and reset their flags."""
    names = []
    for name, replacement in submission.execution.replacements.items():
        if isinstance(replacement, ReferenceProxy) and replacement.received_non_data:
            names.append(name)
            replacement.received_non_data = False
    return names
