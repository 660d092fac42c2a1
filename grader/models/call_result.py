"""What the worker reports about loading a submission and calling its functions.

Learner code can forge any of it, so every field is typed and bounded.
"""

from enum import StrEnum
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from grader.models.code_rules import ForbiddenUse, LineCounts
from grader.models.result_types import ResultType
from grader.models.submission import BoundedIndex, SourceSpan
from grader.models.values import Array, BoundedText, Value

MAX_SPAN_COUNT = 200
MAX_HELPER_COUNT = 20
MAX_VARIABLE_COUNT = 50
MAX_TRACE_EVENT_COUNT = 80
MAX_PROFILE_ENTRIES = 2000
BoundedSpans = Annotated[list[SourceSpan], Meta(max_length=MAX_SPAN_COUNT)]
BoundedTexts = Annotated[list[BoundedText], Meta(max_length=200)]
SeriesStyle = Literal["line", "guide", "path", "dots", "cross", "area", "arrow", "label"]


class PlotSeries(Struct, frozen=True, omit_defaults=True):
    """Points on a plot, and how to draw them."""

    xy: Array  # Rows of (x, y). A row of nan breaks a line.
    style: SeriesStyle = "line"
    label: BoundedText = field(default="", name="text")

    def __post_init__(self) -> None:
        if self.xy.shape[1:] != (2,):
            raise ValueError(f"xy has shape {self.xy.shape}, not (point count, 2)")


class ErrorKind(StrEnum):
    """Why a call returned no value. Answer keys store the values."""

    EXCEPTION = "exception"
    LIMIT_EXCEEDED = "over-limit"  # CallError.resource says which limit.
    IDLE_TIMEOUT = "waiting"  # It slept or blocked for too long.
    CRASHED = "crashed"  # The worker exited, or sent an invalid reply.
    NOT_RUN = "not-run"  # The submission had used up its total time.
    INPUT_REQUESTED = "asked-for-input"
    FUNCTION_MISSING = "not-written"  # A plot calls a function that is not defined.


class Resource(StrEnum):
    """What a worker has a limit on."""

    CPU = "cpu"
    MEMORY = "memory"
    THREADS = "threads"
    REPLY_SIZE = "reply-size"
    STACK = "stack"  # Only in a browser, where it can overflow before a RecursionError.


_TERMINATING_ERROR_KINDS = (
    ErrorKind.LIMIT_EXCEEDED,
    ErrorKind.IDLE_TIMEOUT,
    ErrorKind.CRASHED,
    ErrorKind.NOT_RUN,
)


class CallError(Struct, frozen=True):
    """An exception in learner code, or another reason why a call did not return."""

    kind: ErrorKind
    message: BoundedText = ""  # For LIMIT_EXCEEDED, such as "the CPU limit of 1.5 s".
    frames: BoundedSpans = []  # The learner's own lines, outermost first.
    exception_type: BoundedText = ""  # The class name, if `kind` is EXCEPTION.
    resource: Resource | None = None  # For LIMIT_EXCEEDED, unless top-level code exceeded it.
    # By name, each local variable of the last frame, as a predicate such as "is None".
    variables: Annotated[dict[BoundedText, BoundedText], Meta(max_length=MAX_VARIABLE_COUNT)] = {}
    # The submitted file that was imported in place of a standard module, if that is the cause.
    shadowing_path: BoundedText = ""
    # If opening a file failed in a course that has data files, a phrase that lists those.
    readable_files: BoundedText = ""

    @property
    def name(self) -> str:
        """The exception's class name, or the value of any other `kind`."""
        return self.exception_type or self.kind.value


class Definition(Struct):
    """Where a submission defines a graded function, and what that definition depends on."""

    span: SourceSpan
    helper_spans: BoundedSpans = []  # The learner's own functions and constants that it needs.
    used_functions: BoundedTexts = []  # The course's functions that it may call.
    # Of a method, those that its own code may call. The others are called by its scenario.
    called_functions: BoundedTexts = []
    attribute_names: BoundedTexts = []  # Each `name` of a `self.name` in a method and its helpers.
    # The earlier functions of its own exercise and of those it uses. The repair search tries them.
    related_functions: BoundedTexts = []
    duplicate_definitions: BoundedSpans = []  # Different versions of it in other files.
    shadowed_definition: SourceSpan | None = None  # An earlier version in the same file.
    rebound_globals: BoundedTexts = []  # Globals that it may use, and that later code reassigned.
    # It, and all that it uses, transitively. Empty if they exceed MAX_SPAN_COUNT.
    dependency_spans: BoundedSpans = []
    load_error: CallError | None = None  # Why its `def` statement failed.
    # The syntax error of a `return` or `yield` that follows it, outside the function.
    dedent_error: CallError | None = None


class VariableValue(Struct):
    """The last top-level assignment to a graded variable, and the variable's final value."""

    span: SourceSpan
    value: Value  # None for a placeholder, such as `...`.
    error: CallError | None = None  # Why the assignment failed.
    used_functions: BoundedTexts = []  # The course's functions that the assignment may call.


class LoadResult(Struct):
    """The course's functions that were found by running a submission's top-level code."""

    definitions: dict[BoundedText, Definition]
    stubs: dict[BoundedText, SourceSpan] = {}  # Definitions whose body is still empty.
    syntax_errors: Annotated[list[CallError], Meta(max_length=20)] = []  # Outside `definitions`.
    variables: dict[BoundedText, VariableValue] = {}


class TraceEvent(Struct, frozen=True):
    """A line that ran, and the variables that it changed."""

    span: SourceSpan
    assignments: BoundedTexts  # Each is like "total = 1.5".


# The name of a function, and the offset of one of its lines from its first.
FunctionLine = tuple[BoundedText, int]
_PROFILE_BOUND = Meta(max_length=MAX_PROFILE_ENTRIES)


class CallProfile(Struct, frozen=True):
    """What the repair search learns about one call, to choose which edits to try."""

    executed_lines: Annotated[list[FunctionLine], _PROFILE_BOUND] = []
    last_error: CallError | None = None  # The last exception, whether or not it was caught.
    raising_lines: Annotated[list[FunctionLine], _PROFILE_BOUND] = []  # Its, innermost first.
    # By variable, the class name of its last value.
    variable_types: Annotated[dict[BoundedText, BoundedText], _PROFILE_BOUND] = {}
    # By parameter, the length of a collection or the value of an integer.
    argument_sizes: Annotated[dict[BoundedText, int], _PROFILE_BOUND] = {}


class VerdictKind(StrEnum):
    """How a validator's call on one result ended."""

    PASSED = "passed"
    FAILED = "failed"  # An assert failed.
    RAISED = "raised"  # Any other exception.
    RETURNED_VALUE = "returned-value"  # Such as False, which is an error of its author.
    NOT_PLAIN_DATA = "not-plain-data"  # It could not be called on this result.
    LIMIT_EXCEEDED = "limit-exceeded"


class Verdict(Struct, frozen=True):
    """A validator's judgment of one result."""

    kind: VerdictKind
    message: BoundedText = ""  # The assert's message, or a description of the exception.
    passed_assert_count: int = 0


class CallResult(Struct, omit_defaults=True):
    """What one call of a learner's function did."""

    value: Value = None
    plot_series: Annotated[list[PlotSeries], Meta(max_length=200)] = []
    mutated_arguments: Annotated[list[int], Meta(max_length=20)] = []  # Their indices.
    output: BoundedText = ""  # The start of what it printed.
    error: CallError | None = None
    # Such as "a column", if `value` is accepted but is not of the type that the stub describes.
    nonstandard_type: BoundedText = ""
    needs_matplotlib: bool = False  # The fake matplotlib could not run this call.
    non_data_dependencies: BoundedTexts = []  # Their references cannot be called with plain data.
    hit_breakpoint: bool = False
    executed_line_count: BoundedIndex = 0  # Counted only if the request has a line limit.
    # Only for a TraceRequest.
    trace: Annotated[list[TraceEvent], Meta(max_length=MAX_TRACE_EVENT_COUNT)] = []
    swallowed_error: CallError | None = None  # An exception that it caught, for a TraceRequest.
    profile: CallProfile | None = None  # Only if a ScreeningRequest asks for it.
    # Only for a CallRequest with MonitoringOptions.
    forbidden_use: ForbiddenUse | None = None
    line_counts: LineCounts = []  # In the order in which the lines first ran.
    result_type: ResultType | None = None  # Only if the request has `reports_types`.
    # Only if the request has `is_validated`: the exact result, which only the validator's worker
    # decodes, and the verdict. The grader always replaces a verdict that a worker reports.
    serialized_value: bytes = b""
    verdict: Verdict | None = None

    @property
    def terminated(self) -> bool:
        """Whether the call was killed or never started, as opposed to returning or raising."""
        return self.error is not None and self.error.kind in _TERMINATING_ERROR_KINDS
