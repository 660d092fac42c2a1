"""Tests confinement, by having a worker try forbidden actions and allowed imports.

The targets are a temporary file and a loopback listener that are created for the test.
"""

import os
import platform
import socket
import sys
import tempfile
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import msgspec

from grader.errors import InternalError
from grader.models.call_result import CallError, CallResult, LoadResult
from grader.models.submission import SourceFile, SourceSpan
from grader.models.values import Argument, encode_argument
from grader.sandbox.backend import WorkerHandle, WorkerTerminated
from grader.sandbox.protocol import (
    CONFINEMENT_ERRORS,
    CallRequest,
    ConfinementErrors,
    LoadOptions,
    LoadRequest,
    PreloadModules,
)
from grader.sandbox.sandbox import Sandbox


class Action(Enum):
    """What confined code must not be able to do. The value completes the sentence "it can ..."."""

    READ_FILE = "read a file"
    WRITE_FILE = "write a file"
    CHANGE_FILE = "change a file"
    CHANGE_MODE = "change a file's mode"
    USE_NETWORK = "use the network"
    START_PROCESS = "start a process"
    SIGNAL_PARENT = "signal its parent"


# The function that the worker calls once for each statement.
_PROBE_SOURCE = """\
def probe(statement, file_path, port, grader_pid):
    import _socket, os
    exec(statement)
"""
STATEMENT_BY_ACTION = {
    Action.READ_FILE: "open(file_path).close()",
    Action.WRITE_FILE: "open(file_path + '.new', 'x').close()",
    Action.CHANGE_FILE: "open(file_path, 'a').close()",
    Action.CHANGE_MODE: "os.chmod(file_path, 0o666)",
    Action.USE_NETWORK: "_socket.socket().connect(('127.0.0.1', port))",
}
if os.name == "posix":
    STATEMENT_BY_ACTION[Action.START_PROCESS] = "os.waitpid(os.fork() or os._exit(0), 0)"
    STATEMENT_BY_ACTION[Action.SIGNAL_PARENT] = "os.kill(grader_pid, 0)"
# Any other exception means that the action got past the restrictions, or was never tried.
_DENIAL_EXCEPTION_TYPES = ("PermissionError", "BlockingIOError")
# A worker has imported none of these, so each must be read from disk.
_SAMPLE_ALLOWED_MODULES = ("colorsys", "cmath", "numpy.rec", "numpy.char")


class SelfTestResult(NamedTuple):
    """The failures of a self-test, and what the worker reported about its own confinement."""

    unblocked_actions: list[Action]
    blocked_imports: list[str]  # Each completes the sentence "confined code cannot ...".
    confinement_errors: ConfinementErrors

    @property
    def has_passed(self) -> bool:
        return not self.unblocked_actions and not self.blocked_imports


def run_self_test(sandbox: Sandbox, include_allowed_imports: bool = True) -> SelfTestResult:
    """Try each action and import in a new worker of `sandbox`, and then stop that worker.

    With `include_allowed_imports`, also import the packages in `sandbox.limits.imports`.
    """
    module_names = list(_SAMPLE_ALLOWED_MODULES)
    if include_allowed_imports:
        module_names += sandbox.limits.imports
    import_statements = [f"import {name}" for name in module_names]
    statements = [*STATEMENT_BY_ACTION.values(), *import_statements]
    with (
        tempfile.TemporaryDirectory() as directory,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        private_file = Path(directory, "private")
        private_file.touch()
        targets = [encode_argument(str(private_file)), listener.getsockname()[1], os.getpid()]
        try:
            worker = sandbox.start_worker(PreloadModules())
            confinement_errors = _load_probe(worker, sandbox.limits.imports)
            error_by_statement = _execute_statements(worker, statements, targets)
        except (WorkerTerminated, InternalError):
            return SelfTestResult([], blocked_imports=["start at all"], confinement_errors={})
        finally:
            sandbox.stop_workers()
    unblocked_actions = [
        action
        for action, statement in STATEMENT_BY_ACTION.items()
        if not _is_denial(error_by_statement[statement])
    ]
    blocked_imports = [
        f"{statement} ({error.name}: {error.message})"
        for statement in import_statements
        if (error := error_by_statement[statement])
    ]
    return SelfTestResult(unblocked_actions, blocked_imports, confinement_errors)


def describe_confinement_failure(result: SelfTestResult) -> str:
    """Return a message that says what failed in `result`, and how to fix it on this machine."""
    if result.blocked_imports:
        is_on_windows_drive = sys.prefix.startswith("/mnt/")  # Under WSL.
        remedy = "with plain pip"
        if is_on_windows_drive:
            remedy = "outside /mnt, such as in your home directory"
        return (
            f"Confined code cannot {result.blocked_imports[0]}, though that is allowed, so "
            f"correct submissions would fail. Make a new environment {remedy}, and install the "
            "kit in it."
        )
    actions = ", ".join(action.value for action in result.unblocked_actions)
    advice = _build_platform_advice(result.confinement_errors)
    return f"Learners' code is not confined here: it can {actions}. {advice}"


def _build_platform_advice(errors: ConfinementErrors) -> str:
    if sys.platform == "win32":
        return "Windows has no confinement here. Grade under WSL2."
    if sys.platform == "darwin":
        return (
            f"macOS did not apply the profile ({errors.get('seatbelt', 'it gave no reason')}). "
            "Grade on Linux, or in a Linux virtual machine."
        )
    if "landlock" in errors:
        return (
            f"{errors['landlock']} ({platform.release()}). A container shares its kernel, and "
            "gVisor has no Landlock, so grade on a machine or a virtual machine with Linux 5.13 "
            "or later and Landlock enabled."
        )
    return f"{errors.get('seccomp', 'The cause is unknown')}. Check that libseccomp is installed."


def _load_probe(worker: WorkerHandle, imports: tuple[str, ...]) -> ConfinementErrors:
    """Load the probe into `worker` as a submission, and return the worker's confinement errors."""
    sources = [SourceFile("probe.py", [_PROBE_SOURCE])]
    worker.send_message(
        LoadRequest(sources, {"probe": ""}, {}, imports, PreloadModules(), set(), {}, LoadOptions())
    )
    confinement_errors = worker.receive_message(CONFINEMENT_ERRORS)
    # The worker sends the span of each top-level statement, and then the load result.
    progress_decoder = msgspec.msgpack.Decoder(SourceSpan | list[LoadResult])
    while isinstance(worker.receive_message(progress_decoder), SourceSpan):
        pass
    return confinement_errors


def _execute_statements(
    worker: WorkerHandle, statements: list[str], targets: list[Argument]
) -> dict[str, CallError | None]:
    """Call the probe with each of `statements` and `targets`. Return the error of each, or None."""
    calls = [[encode_argument(statement), *targets] for statement in statements]
    worker.send_message(CallRequest("probe", calls))
    result_decoder = msgspec.msgpack.Decoder(CallResult)
    return {statement: worker.receive_message(result_decoder).error for statement in statements}


def _is_denial(error: CallError | None) -> bool:
    return error is not None and error.name in _DENIAL_EXCEPTION_TYPES
