"""Runs a lesson's example, or a learner's file as a script. The worker is of no use afterwards."""

import ast
import io
import linecache
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from grader.analysis.def_use import scan_identifiers
from grader.analysis.parser import compile_statement, get_compiler_flags
from grader.data_files import get_module_file
from grader.models.call_result import CallError
from grader.models.names import get_top_level_name
from grader.models.script_result import (
    MAX_OUTPUT_CHARACTERS,
    ScriptMessage,
    ScriptOutput,
    ScriptResult,
    ScriptStarted,
)
from grader.sandbox.protocol import ExampleRequest, FileRequest, ScriptRequest
from grader.sandbox.worker.environment import CappedOutput, truncate_text
from grader.sandbox.worker.imports import SOURCE_PATH_VARIABLE
from grader.sandbox.worker.loaded_submission import LoadedSubmission
from grader.sandbox.worker.plotting.fake import MatplotlibProxy
from grader.sandbox.worker.plotting.figures import FigureCollector
from grader.sandbox.worker.random_state import seed_random_state
from grader.sandbox.worker.script_traceback import format_script_traceback

_EXAMPLE_FILENAME = "example"
_MAX_WRITE_COUNT = 2000  # Each write costs a message.
_SEED_BYTES = 4

type _SendMessage = Callable[[ScriptMessage], object]


def run_script(
    submission: LoadedSubmission, request: ScriptRequest, send_message: _SendMessage
) -> ScriptResult:
    """Run `request`, pass its output to `send_message`, and return how it ended."""
    runner = _ScriptRunner(submission)
    original_main = sys.modules["__main__"]
    sys.modules["__main__"] = runner.module  # `inspect` and `dataclasses` look for it there.
    try:
        return runner.run_request(request, send_message)
    finally:
        sys.modules["__main__"] = original_main


class StreamedOutput(CappedOutput):
    """Replaces standard output. It passes each write to `send_message`, up to a limit."""

    def __init__(self, send_message: _SendMessage) -> None:
        super().__init__()
        self._send_message = send_message
        self._remaining_characters = MAX_OUTPUT_CHARACTERS
        self._remaining_writes = _MAX_WRITE_COUNT

    def write(self, text: str | bytes) -> int:
        if text and self._remaining_characters > 0:
            decoded_text = text.decode(errors="replace") if isinstance(text, bytes) else text
            sent_text = truncate_text(decoded_text, self._remaining_characters)
            self._remaining_characters -= len(decoded_text)
            self._remaining_writes -= 1
            if self._remaining_characters <= 0 or self._remaining_writes <= 0:
                self._remaining_characters = 0
                sent_text += "\n[The rest of the output is not shown, because it is too long.]\n"
            self._send_message(ScriptOutput(sent_text))
        return len(text)

    def print(self, *values: object, **options: Any) -> None:
        """The `print` of a script. It makes one write, where the builtin makes several."""
        if (options.get("file") or sys.stdout) is not self:
            print(*values, **options)
        elif self._remaining_characters > 0:
            buffer = io.StringIO()
            print(*values, **{**options, "file": buffer})
            self.write(buffer.getvalue())


class _ScriptRunner:
    """Runs code as `module`, with the builtins and the imports of `submission`."""

    def __init__(self, submission: LoadedSubmission) -> None:
        self._submission = submission
        self._execution = submission.execution
        fake_matplotlib = self._execution.environment.fake_matplotlib
        assert fake_matplotlib
        self._fake_matplotlib = fake_matplotlib
        self.module = ModuleType("__main__")
        self._namespace = vars(self.module)
        self._namespace["__builtins__"] = self._execution.builtins
        self._filenames: set[str] = set()
        self._error_by_earlier_source: dict[str, CallError] = {}
        for source in self._execution.request.sources:
            for cell_index, text in enumerate(source.cells):
                self._register_source(source.get_compile_filename(cell_index), text)
        _allow_grader_import(self._execution.builtins)

    def run_request(self, request: ScriptRequest, send_message: _SendMessage) -> ScriptResult:
        seed_random_state(int.from_bytes(os.urandom(_SEED_BYTES)))  # Each run may differ.
        if isinstance(request, ExampleRequest):
            self._prepare_example(request)
        send_message(ScriptStarted())
        collector = FigureCollector(self._fake_matplotlib)
        output = StreamedOutput(send_message)
        sys.stdout = sys.stderr = output
        self._execution.builtins["print"] = output.print
        result = ScriptResult()
        try:
            if isinstance(request, ExampleRequest):
                _print_value(self._run_source(request.source, _EXAMPLE_FILENAME))
            else:
                self._run_file(request)
        except BaseException as error:
            if not (isinstance(error, SystemExit) and not error.code):
                result.error = self._execution.explain_error(error)
                result.traceback = format_script_traceback(error, self._filenames, self._execution)
                result.traceback += self._describe_earlier_failure(error)
        result.needs_matplotlib = self._fake_matplotlib.has_requested_fallback
        result.figures = collector.get_figures()
        return result

    def _prepare_example(self, request: ExampleRequest) -> None:
        """Define the learner's names, and then run the earlier examples, ignoring their errors."""
        self._namespace.update(np=np, grader=_build_grader_module())
        for source_index in request.source_indices:
            file_globals = self._execution.namespaces.get(source_index, {})
            self._namespace |= {
                name: value for name, value in file_globals.items() if not name.startswith("__")
            }
        self._namespace |= self._submission.functions
        self._namespace["__file__"] = get_module_file("example.py")
        for number, source in enumerate(request.earlier_sources, start=1):
            try:
                self._run_source(source, f"{_EXAMPLE_FILENAME} {number}")
            except BaseException as error:
                self._error_by_earlier_source[source] = self._execution.explain_error(error)

    def _describe_earlier_failure(self, error: BaseException) -> str:
        """Return the error of an earlier example that has the name that `error` lacks, or ""."""
        for source, cause in self._error_by_earlier_source.items():
            if isinstance(error, NameError) and error.name in scan_identifiers(source):
                reason = f"{cause.name}: {cause.message}".rstrip(": ")
                return f"\nAn earlier example with this name did not finish ({reason})."
        return ""

    def _run_file(self, request: FileRequest) -> None:
        source = self._execution.request.sources[request.source_index]
        module_file = get_module_file(source.path)
        self._namespace |= {"__file__": module_file, SOURCE_PATH_VARIABLE: source.path}
        self._register_source(module_file, source.cells[0])
        with suppress(SystemExit):
            self._run_source(source.cells[0], source.path)
        self._run_docstring_examples(request.function_names, source.cells[0])

    def _run_docstring_examples(self, function_names: list[str], file_text: str) -> None:
        """Run the examples of `function_names`, and of each helper in the file that has some."""
        from grader.sandbox.worker import examples  # A slow import, which only a file needs.

        course_names = set(map(get_top_level_name, function_names))
        helper_names = [
            name
            for name, value in self._namespace.items()
            if name not in course_names
            and callable(value)
            and getattr(value, "__module__", None) == self.module.__name__
            and examples.has_examples(value)
        ]
        unwritten_names = examples.run_examples(
            function_names + helper_names, self._namespace, ast.get_docstring(ast.parse(file_text))
        )
        if unwritten_names:
            print(examples.describe_unwritten_functions(unwritten_names, is_named=True))

    def _run_source(self, text: str, filename: str) -> object:
        """Run `text`, and return the value of its last statement if that is an expression."""
        self._register_source(filename, text)
        compile(text, filename, "exec", dont_inherit=True)  # A syntax error precedes any output.
        flags = get_compiler_flags([text])
        is_recording = self._fake_matplotlib.is_recording
        value = None
        for node in ast.parse(text, filename).body:
            # While it records, the fake rejects a name such as `Axes`, even in an import.
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            self._fake_matplotlib.is_recording = is_recording and not is_import
            try:
                if isinstance(node, ast.Expr):
                    code = compile(ast.Expression(node.value), filename, "eval", dont_inherit=True)
                else:
                    code = compile_statement(node, filename, flags)
                value = eval(code, self._namespace)
            finally:
                self._fake_matplotlib.is_recording = is_recording
        return value

    def _register_source(self, filename: str, text: str) -> None:
        """Make `text` available to tracebacks and to `inspect`."""
        self._filenames.add(filename)
        lines = [f"{line}\n" for line in text.split("\n")]
        linecache.cache[filename] = (len(text), None, lines, filename)


def _print_value(value: object) -> None:
    """Print the repr of `value`, unless it is None or has an object of the fake matplotlib."""
    items = value if type(value) is list or type(value) is tuple else [value]
    if value is not None and MatplotlibProxy not in map(type, items):
        print(repr(value))


def _allow_grader_import(builtins: dict[str, Any]) -> None:
    """Make `import grader`, with which a stub ends, succeed in code that has these `builtins`."""
    import_module = builtins["__import__"]

    def import_with_grader(name: str, *args: Any, **kwargs: Any) -> object:
        return _build_grader_module() if name == "grader" else import_module(name, *args, **kwargs)

    builtins["__import__"] = import_with_grader


def _build_grader_module() -> ModuleType:
    """Return a stand-in for the package `grader`, whose commands the page has buttons for."""

    def ignore_call(*args: object, **kwargs: object) -> None:
        pass

    def describe_buttons(*args: object, **kwargs: object) -> None:
        print('This page has buttons in place of the grader\'s commands. Start with "Check".')

    module = ModuleType("grader")
    vars(module).update(examples=ignore_call, prepare_data=ignore_call)
    for name in ("check", "hint", "show", "explore", "solution", "debug", "watch"):
        setattr(module, name, describe_buttons)
    return module
