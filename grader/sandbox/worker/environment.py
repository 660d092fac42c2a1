"""The builtins, streams and modules that learner code runs with.

In the sandbox, output is capped, input raises, and breakpoints and shell commands do nothing.
Learners see the names of Keyboard, CappedOutput and Shell in Python's error messages.
"""

import io
import math
import sys
import time
import warnings
from itertools import islice
from types import FrameType, ModuleType, TracebackType
from typing import Any, NoReturn, Protocol

import numpy as np

from grader.analysis.magics import INLINE_CELL_MAGICS
from grader.models.call_result import MAX_VARIABLE_COUNT, CallError, ErrorKind, Resource
from grader.models.submission import SourceSpan, Submission
from grader.sandbox.protocol import LoadRequest
from grader.sandbox.worker.plotting.fake import FakeMatplotlib
from grader.sandbox.worker.plotting.standalone import StandaloneMatplotlib

MAX_OUTPUT_CHARACTERS = 600
_MAX_MESSAGE_CHARACTERS = 300
_MAX_TYPE_NAME_CHARACTERS = 80
_MAX_NAME_CHARACTERS = 80
_MAX_DESCRIBED_NUMBER = 10**15
_MIN_LARGE_ARRAY_SIZE = 10**7  # In elements.
_MAX_OUTER_FRAMES = 4
_MAX_INNER_FRAMES = 12
_BYTES_PER_INSTRUCTION = 2
_MAX_SKIPPED_SLEEP_SECONDS = 1  # A sleep this short only paces the output for a human reader.
_original_sleep = time.sleep


class Environment(Protocol):
    """What is needed to load a submission, inside or outside the sandbox."""

    builtins: dict[str, Any]  # These are added to Python's builtins, or replace them.
    fake_matplotlib: FakeMatplotlib | None  # None if the real matplotlib is used.
    debugger: ModuleType  # What learner code gets for `import pdb`.

    def describe_exception(self, error: BaseException) -> CallError: ...


class UnconfinedEnvironment:
    """An Environment with the real builtins, streams and matplotlib, for interactive debugging.

    The caller passes the module `pdb` as `debugger`, so that a worker does not have to import it.
    """

    def __init__(self, debugger: ModuleType) -> None:
        self.builtins: dict[str, Any] = {}
        self.fake_matplotlib: FakeMatplotlib | None = None
        self.debugger = debugger

    def describe_exception(self, error: BaseException) -> CallError:
        return CallError(ErrorKind.EXCEPTION, exception_type=repr(error))


class AskedForInput(BaseException):
    """Learner code read standard input. A retry loop's `except Exception` cannot catch this."""


class Keyboard(io.TextIOBase):
    """Replaces standard input. Every read raises AskedForInput."""

    def read(self, *args: Any) -> NoReturn:
        raise AskedForInput("standard input is not available during grading")

    readline = read


class CappedOutput(io.TextIOBase):
    """Replaces standard output. It drops what is written beyond MAX_OUTPUT_CHARACTERS."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = self

    def write(self, text: str | bytes) -> int:
        if len(self.text) <= MAX_OUTPUT_CHARACTERS:
            self.text += str(text[: MAX_OUTPUT_CHARACTERS + 1])
        return len(text)

    def print(self, *values: object, **options: Any) -> None:
        """The `print` of learner code. It skips the slow formatting of dropped `values`."""
        if (
            len(self.text) <= MAX_OUTPUT_CHARACTERS
            or (options.get("file") or sys.stdout) is not self
        ):
            print(*values, **options)

    def reconfigure(self, **options: object) -> None:
        pass

    def close(self) -> None:
        pass


class Shell:
    """What `get_ipython()` returns. It runs the cell magics that wrap Python, and nothing else."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in INLINE_CELL_MAGICS:
            exec(body, self.namespace)

    def system(self, *command: str) -> None:
        pass

    getoutput = magic = run_line_magic = system


class ExecutionEnvironment:
    """The Environment in the sandbox.

    Creating it replaces the process's standard streams, warning filters and `time.sleep`.
    """

    def __init__(self, request: LoadRequest) -> None:
        self.output = CappedOutput()
        self.hit_breakpoint = False
        self._keyboard = Keyboard()
        self._submission = Submission(request.sources)
        fake_type = FakeMatplotlib if request.has_matplotlib else StandaloneMatplotlib
        self.fake_matplotlib = None if request.preload.matplotlib else fake_type()
        # By the filename of learner code, its source index and cell index.
        self.cell_by_filename = {
            source.get_compile_filename(cell_index): (source_index, cell_index)
            for source_index, source in enumerate(request.sources)
            for cell_index, text in enumerate(source.cells)
            if text
        }
        self.builtins: dict[str, Any] = {
            "print": self.output.print,
            "display": self.output.print,
            "input": self._keyboard.read,
            "exit": sys.exit,
            "quit": sys.exit,
            "breakpoint": self._record_breakpoint,
            "get_ipython": lambda: Shell(sys._getframe(1).f_globals),
        }
        # Only learner code gets this module. The standard library gets the real one.
        self.debugger = ModuleType("pdb")
        vars(self.debugger).update(
            set_trace=self._record_breakpoint, __getattr__=_get_pdb_attribute
        )
        vars(time)["sleep"] = lambda seconds: (
            None if seconds <= _MAX_SKIPPED_SLEEP_SECONDS else _original_sleep(seconds)
        )
        self.reset_warnings()
        self.reset_streams()

    def reset_warnings(self) -> None:
        """Ignore all warnings and floating-point errors, whatever learner code has configured."""
        np.seterr(all="ignore")
        warnings.resetwarnings()
        warnings.simplefilter("ignore")

    def reset_streams(self, discard_output: bool = False) -> None:
        """Reinstall the streams, and clear `output` and `hit_breakpoint`.

        If `discard_output`, `output` starts full, so that `print` returns at once.
        """
        self.output.text = " " * (MAX_OUTPUT_CHARACTERS + 1) if discard_output else ""
        self.hit_breakpoint = False
        sys.stdin = self._keyboard
        sys.stdout = sys.stderr = self.output

    def get_frame_span(self, frame: FrameType) -> SourceSpan:
        """Return the current line of `frame`, which must be running learner code."""
        line = frame.f_lineno or 0
        return SourceSpan(*self.cell_by_filename[frame.f_code.co_filename], line, line)

    def get_instruction_span(self, frame: FrameType) -> SourceSpan:
        """Return the expression that `frame` is evaluating, which must be learner code."""
        return self._find_instruction_span(TracebackType(None, frame, frame.f_lasti, 0))

    def describe_exception(self, error: BaseException) -> CallError:
        """Return the type and message of `error`, and its frames that are in learner code."""
        if isinstance(error, MemoryError):
            # If memory filled up gradually, the line that needed the last byte is arbitrary.
            frames = self._find_error_spans(error)[-1:] if _is_large_allocation(error) else []
            return CallError(ErrorKind.LIMIT_EXCEEDED, frames=frames, resource=Resource.MEMORY)
        frames = self._find_error_spans(error)
        frames = frames[:_MAX_OUTER_FRAMES] + frames[_MAX_OUTER_FRAMES:][-_MAX_INNER_FRAMES:]
        message = truncate_text(_get_exception_message(error), _MAX_MESSAGE_CHARACTERS)
        if isinstance(error, AskedForInput):
            return CallError(ErrorKind.INPUT_REQUESTED, message, frames)
        type_name = next(
            base.__name__ for base in type(error).__mro__ if not base.__name__.startswith("_")
        )
        return CallError(
            kind=ErrorKind.EXCEPTION,
            message=message,
            frames=frames,
            exception_type=type_name[:_MAX_TYPE_NAME_CHARACTERS],
            variables=self._describe_local_variables(error),
        )

    def _describe_local_variables(self, error: BaseException) -> dict[str, str]:
        """Describe the local variables of the innermost learner function that `error` left."""
        entries = self._list_learner_entries(error)
        if not entries or entries[-1].tb_frame.f_code.co_name == "<module>":
            return {}
        variables = islice(entries[-1].tb_frame.f_locals.items(), MAX_VARIABLE_COUNT)
        return {
            truncate_text(str(name), _MAX_NAME_CHARACTERS): description
            for name, value in variables
            if (description := _describe_variable(value))
        }

    def _list_learner_entries(self, error: BaseException) -> list[TracebackType]:
        """Return the traceback entries of `error` that are in learner code, outermost first."""
        entries = []
        entry = error.__traceback__
        while entry is not None:
            if entry.tb_frame.f_code.co_filename in self.cell_by_filename:
                entries.append(entry)
            entry = entry.tb_next
        return entries

    def _find_error_spans(self, error: BaseException) -> list[SourceSpan]:
        """Return the position of a syntax error, or else the learner's frames, outermost first."""
        if isinstance(error, SyntaxError) and error.filename in self.cell_by_filename:
            line = error.lineno or 1
            start_column = max((error.offset or 1) - 1, 0)
            end_column = max((error.end_offset or 0) - 1, start_column + 1)
            cell = self.cell_by_filename[error.filename]
            return [SourceSpan(*cell, line, line, start_column=start_column, end_column=end_column)]
        return list(map(self._find_instruction_span, self._list_learner_entries(error)))

    def _find_instruction_span(self, entry: TracebackType) -> SourceSpan:
        """Return the span of the expression that was running in `entry`, cut to its first line."""
        code = entry.tb_frame.f_code
        cell = self.cell_by_filename[code.co_filename]
        instruction_index = entry.tb_lasti // _BYTES_PER_INSTRUCTION
        position = next(islice(code.co_positions(), instruction_index, None))
        line, last_line, start_byte, end_byte = (value or 0 for value in position)
        line_bytes = "".join(self._submission.get_lines(SourceSpan(*cell, line, line))).encode()
        # Python counts these columns in bytes, and a SourceSpan in characters.
        start_column = len(line_bytes[:start_byte].decode(errors="ignore"))
        end_column = len(line_bytes[:end_byte].decode(errors="ignore")) if line == last_line else 0
        return SourceSpan(*cell, line, line, start_column=start_column, end_column=end_column)

    def _record_breakpoint(self, *args: Any, **kwargs: Any) -> None:
        self.hit_breakpoint = True


def truncate_text(text: str, max_characters: int) -> str:
    """Return `text`, cut with " ..." after `max_characters`, and with "?" for lone surrogates."""
    if len(text) > max_characters:
        text = f"{text[:max_characters]} ..."
    return text.encode(errors="replace").decode()


def _is_large_allocation(error: MemoryError) -> bool:
    """Return whether `error` is NumPy's, for one large array."""
    shape = getattr(error, "shape", None)
    if type(shape) is not tuple or any(type(size) is not int for size in shape):
        return False
    return math.prod(shape) >= _MIN_LARGE_ARRAY_SIZE


def _describe_variable(value: Any) -> str:
    """Return a predicate such as "has shape (3,)", or "". No learner code is run."""
    if type(value) is np.ndarray:
        return f"has shape {value.shape}"
    if type(value) in (list, tuple, str, dict, set):
        type_name = "string" if type(value) is str else type(value).__name__
        return f"is a {type_name} of length {len(value)}" if value else f"is an empty {type_name}"
    if type(value) in (int, np.int64) and abs(value) < _MAX_DESCRIBED_NUMBER:
        return f"is {value}"
    if type(value) in (float, np.float64):
        return f"is {float(f'{value:.6g}')}"
    return "is None" if value is None else ""


def _get_exception_message(error: BaseException) -> str:
    try:
        return str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:  # A learner's exception class can have a `__str__` that raises.
        return ""


def _get_pdb_attribute(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    import pdb  # It is slow to import, and few submissions use more than `set_trace`.

    return getattr(pdb, name)
