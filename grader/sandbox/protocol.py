"""The messages that the grader sends to a worker, and how messages are framed on a pipe.

    grader                          worker
    LoadRequest                ->
                               <-   ConfinementErrors
                               <-   a SourceSpan before each top-level statement
                               <-   [LoadResult]
    a Request, repeatedly      ->
                               <-   `request.reply_count` CallResults

At any point the worker may send bytes, which are a call of a reference function. The grader
forwards them to the reference worker, and returns that worker's reply. If the settings allow
imports, it may also send an ImportEvent, and then waits for the grader to send None.

To a ScriptRequest, a worker replies with ScriptMessages, the last of which is a ScriptResult.

A third worker, which has no learner code, replies to each ValidationRequest with a Verdict.
"""

from enum import Enum
from typing import IO, ClassVar, Literal, Self

import msgspec
from msgspec import Struct

from grader.errors import InternalError
from grader.models.answer_key import DriverScript, Reference, Scenario, TestCase, Validator
from grader.models.code_rules import MonitoringOptions
from grader.models.result_types import ResultType
from grader.models.starter import Starter
from grader.models.submission import SourceFile, SourceSpan
from grader.models.values import Argument

MAX_REPLY_BYTES = 40_000_000
MATPLOTLIB_MODULES = ("matplotlib", "mpl_toolkits", "pylab")
_HEADER_BYTES = 4

# Which top-level statements run. "relevant" gives the same results as "all". The other two are
# fallbacks for slow code: the statements that a function refers to by name, and definitions alone.
LoadScope = Literal["all", "relevant", "referenced", "definitions"]
# By mechanism ("landlock", "seccomp" or "seatbelt"), why it could not be applied.
ConfinementErrors = dict[str, str]
CONFINEMENT_ERRORS = msgspec.msgpack.Decoder(ConfinementErrors)
# A top-level statement, and the source to run in its place.
StatementPatch = tuple[SourceSpan, str]


class MessageTooLargeError(Exception):
    """A message header declares more bytes than the reader accepts."""


class ImportEvent(Enum):
    """The bounds of a period whose time and memory are not charged to learner code."""

    STARTUP_FINISHED = "startup-finished"  # Only valid as a worker's first message.
    IMPORT_STARTED = "import-started"
    IMPORT_FINISHED = "import-finished"


class PreloadModules(Struct, frozen=True):
    """The slow imports to make before confinement. Only submissions that need them pay for them."""

    matplotlib: bool = False
    ipython: bool = False  # Its input transformer, for magics.
    modules: tuple[str, ...] = ()  # Importing these early only saves time.
    submodules: tuple[str, ...] = ()  # Each "PACKAGE.NAME" of an allowed package in the code.


class LoadOptions(Struct, frozen=True):
    """How a submission is loaded. Changing any option takes a new worker."""

    use_real_matplotlib: bool = False
    replaced_functions: tuple[str, ...] = ()  # These call their references.
    scope: LoadScope = "relevant"
    target_functions: tuple[str, ...] = ()  # The functions that `scope` applies to. Empty is all.


class LoadRequest(Struct):
    """A worker's first message: either a submission or reference functions to load."""

    sources: list[SourceFile]
    exercise_by_function: dict[str, str]  # For each of the course's top-level names, in order.
    history_variables: dict[str, str]  # By function: its GradedFunction.history_variable.
    imports: tuple[str, ...]  # The packages that the settings allow.
    preload: PreloadModules
    skipped_spans: set[SourceSpan]  # Statements that timed out in an earlier worker.
    references: dict[str, Reference]
    options: LoadOptions
    scenarios: dict[str, Scenario] = {}  # By "Class" or "Class.method".
    variable_names: tuple[str, ...] = ()  # Those of `exercise_by_function` that are variables.
    data_file_names: list[str] = []  # Those in data/, in the worker's working directory.
    starters: dict[str, list[Starter]] = {}  # By function name. Learners have this code.
    has_matplotlib: bool = True  # Whether a call that the fake cannot run can be repeated.

    def __post_init__(self) -> None:
        # Learner code can signal out anything in its process, if only by passing or failing.
        if self.references and self.sources:
            raise InternalError(
                "A LoadRequest has both references and sources, which must never share a process."
            )


class GlobalOverrides(Struct, frozen=True, omit_defaults=True):
    """Changes to a submission's globals, which last for one request."""

    # Give the globals of these functions the values that they had at the definition.
    restored_functions: list[str] = []
    # Convert the results of these functions to their GradedFunction.result_ndims.
    result_ndims_by_function: dict[str, tuple[int, ...]] = {}
    patches: list[StatementPatch] = []


class _BaseRequest(Struct, tag=True, kw_only=True):
    """The fields that every request has."""

    script: DriverScript | None = None  # If set, it is called in place of a learner's function.
    overrides: GlobalOverrides = GlobalOverrides()
    reports_types: bool = False  # Set `CallResult.result_type`.
    # Set `CallResult.serialized_value`, and seed each call's random numbers from its arguments.
    is_validated: bool = False


class CallRequest(_BaseRequest):
    """Call a function with each argument list in `calls`, and report each result in full."""

    function_name: str
    calls: list[list[Argument]]
    result_ndims: tuple[int, ...] = ()  # To detect a result of a nonstandard type.
    monitoring: MonitoringOptions | None = None  # Only for a function that has CodeRules.
    should_vary_repeats: bool = False  # Do not seed again for a call that repeats the last one.

    @property
    def reply_count(self) -> int:
        return len(self.calls)


class ScreeningRequest(_BaseRequest):
    """Make each of `calls` with each variant of the code, without output or tracebacks."""

    function_name: str
    calls: list[list[Argument]]
    line_limits: list[int]  # For each call, how many of the learner's lines it may run.
    variants: list[list[StatementPatch]]
    should_profile: bool = False  # Report a CallProfile for each call.

    @property
    def reply_count(self) -> int:
        return len(self.variants) * len(self.calls)


class TraceRequest(_BaseRequest):
    """Make one call, and record the variables and exceptions of its first `line_limit` lines."""

    function_name: str
    args: list[Argument]
    line_limit: int

    reply_count: ClassVar[int] = 1


class PlotRequest(_BaseRequest):
    """Call `script` with the values of a plot's options, and report the series that it yields."""

    function_name: str  # The name of `script`.
    args: list[Argument]

    reply_count: ClassVar[int] = 1


Request = CallRequest | ScreeningRequest | TraceRequest | PlotRequest


class ExampleRequest(Struct, tag=True):
    """Run a lesson's example `source` silently after `earlier_sources`, in one namespace."""

    source: str
    earlier_sources: list[str]
    source_indices: list[int]  # The files whose globals it can use. A later one takes precedence.


class FileRequest(Struct, tag=True):
    """Run a submitted file as `__main__`, and then the docstring examples of `function_names`."""

    source_index: int
    function_names: list[str]


ScriptRequest = ExampleRequest | FileRequest


class ValidationRequest(Struct, tag=True):
    """Call the validator `script` with a result, converted to `result_type`, and with `args`."""

    script: DriverScript
    args: list[Argument]  # Followed by the defaults of the omitted parameters.
    serialized_result: bytes  # As in `CallResult.serialized_value`.
    result_type: ResultType

    @classmethod
    def from_case(cls, validator: Validator, case: TestCase, serialized_result: bytes) -> Self:
        assert case.result_type
        defaults = validator.default_args[len(case.args) - validator.required_count :]
        return cls(validator.script, case.args + defaults, serialized_result, case.result_type)


def send_message(pipe: IO[bytes], message: object) -> None:
    """Write `message` as MessagePack, after a header with its size."""
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(_HEADER_BYTES) + data)
    pipe.flush()


def receive_message(pipe: IO[bytes], max_bytes: int = 2**32) -> bytes:
    """Return the undecoded bytes of one message. Raises EOFError if the pipe closes."""
    header = pipe.read(_HEADER_BYTES)
    payload_size = int.from_bytes(header)
    if payload_size > max_bytes:
        raise MessageTooLargeError(f"message size {payload_size} exceeds max_bytes={max_bytes}")
    data = pipe.read(payload_size)
    if len(header) < _HEADER_BYTES or len(data) < payload_size:
        raise EOFError
    return data
