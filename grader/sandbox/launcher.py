"""Starts workers: from a fork server on Linux, and as new interpreters elsewhere.

This module must not import NumPy. See `prestart_fork_server`.
"""

import atexit
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import msgspec

from grader.course import find_course
from grader.data_files import WorkingDirectory
from grader.errors import InternalError
from grader.paths import PACKAGE_DIRECTORY, get_cache_directory
from grader.sandbox.launch_protocol import (
    MAX_MESSAGE_BYTES,
    ForkRequest,
    SandboxConfig,
    WaitRequest,
)

if TYPE_CHECKING:
    from grader.sandbox.protocol import ConfinementErrors, PreloadModules

_CAN_FORK = sys.platform == "linux"
_FIXED_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
}
# Python and NumPy may be unable to start without these.
_INHERITED_VARIABLES = "LD_LIBRARY_PATH PYTHONHOME OPENBLAS_CORETYPE OPENBLAS_L2_SIZE".split()
if sys.platform == "win32":
    _INHERITED_VARIABLES += "PATH SYSTEMROOT WINDIR TEMP USERPROFILE APPDATA LOCALAPPDATA".split()


class ChildProcess(NamedTuple):
    """A worker that has been started, with the grader's ends of its pipes."""

    pid: int
    request_pipe: IO[bytes]
    reply_pipe: IO[bytes]
    wait_for_exit: Callable[[], int]  # Returns the exit code, or minus the signal number.


class ForkLauncher:
    """Starts a fork server, and asks it for each worker."""

    uses_fork_server = True

    def __init__(self, config: SandboxConfig) -> None:
        self._config = config
        self.working_directory = WorkingDirectory()
        if config.user_id is not None:
            self.working_directory.allow_other_users()
        self._socket, server_socket = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with server_socket:
            self._server = _start_interpreter(
                module="fork_server",
                arguments=(os.getpid(), server_socket.fileno(), config),
                cwd=self.working_directory.path,
                pass_fds=[server_socket.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
            )

    @cached_property
    def confinement_errors(self) -> "ConfinementErrors":
        """The server's first message. Even if it is empty, only the self-test shows confinement."""
        return self._receive_message()

    @property
    def applies_full_confinement(self) -> bool:
        """Whether its workers have both Landlock and seccomp applied."""
        return not self.confinement_errors and self._config.should_confine

    def start_child(self, preload: "PreloadModules") -> ChildProcess:
        """Return a new worker, forked after the server has imported `preload`."""
        _ = self.confinement_errors  # That message precedes the first reply.
        request_read_fd, request_write_fd = os.pipe()
        reply_read_fd, reply_write_fd = os.pipe()
        request_pipe = os.fdopen(request_write_fd, "wb")
        reply_pipe = os.fdopen(reply_read_fd, "rb")
        try:
            pid = self._send_request(ForkRequest(preload), [request_read_fd, reply_write_fd])
        finally:
            os.close(request_read_fd)
            os.close(reply_write_fd)
        return ChildProcess(
            pid=pid,
            request_pipe=request_pipe,
            reply_pipe=reply_pipe,
            wait_for_exit=partial(self._send_request, WaitRequest(pid), []),
        )

    def close(self) -> None:
        self._server.kill()
        self._server.wait()
        self._socket.close()
        self.working_directory.close()

    def _send_request(
        self, request: "ForkRequest[PreloadModules] | WaitRequest", attached_fds: list[int]
    ) -> int:
        """Send `request` with `attached_fds`, and return the server's reply."""
        try:
            socket.send_fds(self._socket, [msgspec.msgpack.encode(request)], attached_fds)
        except OSError as error:
            raise self._build_exit_error() from error
        return self._receive_message()

    def _receive_message(self) -> Any:
        if message := self._socket.recv(MAX_MESSAGE_BYTES):
            return msgspec.msgpack.decode(message)
        raise self._build_exit_error()

    def _build_exit_error(self) -> InternalError:
        return InternalError(f"The fork server (pid {self._server.pid}) has exited.")


class SpawnLauncher:
    """Starts a new interpreter for each worker, and keeps one spare to hide the start-up time."""

    uses_fork_server = False
    applies_full_confinement = False  # On macOS the worker confines itself, which may fail.

    def __init__(self, config: SandboxConfig) -> None:
        self._config = config
        self.working_directory = WorkingDirectory()
        self._spare_process = self._spawn_process()

    def start_child(self, preload: "PreloadModules") -> ChildProcess:
        """Return a new worker. `preload` is unused: the worker reads it from its load request."""
        process = self._spare_process
        self._spare_process = self._spawn_process()
        assert process.stdin
        assert process.stdout
        return ChildProcess(
            pid=process.pid,
            request_pipe=process.stdin,
            reply_pipe=process.stdout,
            wait_for_exit=process.wait,
        )

    def close(self) -> None:
        with self._spare_process:
            self._spare_process.kill()
        self.working_directory.close()

    def _spawn_process(self) -> subprocess.Popen[bytes]:
        return _start_interpreter(
            module="spawned_worker",
            arguments=(os.getpid(), self._config),
            cwd=self.working_directory.path,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )


Launcher = ForkLauncher | SpawnLauncher


class _LauncherOptions(NamedTuple):
    """The arguments of `create_launcher`. The defaults are those of a prestarted launcher."""

    memory_mb: int = 400  # The default of `Limits`, whose module imports NumPy.
    imports: tuple[str, ...] = ()
    user_id: int | None = None
    should_confine: bool = True
    use_fork_server: bool = _CAN_FORK


_prestarted_launchers: list[Launcher] = []  # At most one, until `create_launcher` takes it.


def prestart_fork_server() -> None:
    """Start a launcher with the default options, to import NumPy in parallel with the caller."""
    if not _prestarted_launchers:
        _prestarted_launchers.append(_start_launcher(_LauncherOptions()))
        atexit.register(_close_prestarted_launcher)


def create_launcher(
    memory_mb: int,
    imports: tuple[str, ...] = (),
    *,
    user_id: int | None = None,
    should_confine: bool = True,
    use_fork_server: bool = _CAN_FORK,
) -> Launcher:
    """Return the prestarted launcher if it has these options, and otherwise a new one.

    `SandboxConfig` describes the options.
    """
    options = _LauncherOptions(
        memory_mb=memory_mb,
        imports=imports,
        user_id=user_id,
        should_confine=should_confine,
        use_fork_server=use_fork_server,
    )
    if _prestarted_launchers and options == _LauncherOptions():
        return _prestarted_launchers.pop()
    _close_prestarted_launcher()
    return _start_launcher(options)


def _close_prestarted_launcher() -> None:
    if _prestarted_launchers:
        _prestarted_launchers.pop().close()


def _start_launcher(options: _LauncherOptions) -> Launcher:
    hidden_directories = []
    if course_directory := find_course(Path.cwd()).custom_directory:
        hidden_directories = [str(course_directory / name) for name in ("solutions", "checks")]
    config = SandboxConfig(
        memory_mb=options.memory_mb,
        imports=list(options.imports),
        hidden_directories=hidden_directories,
        user_id=options.user_id,
        should_confine=options.should_confine,
    )
    return ForkLauncher(config) if options.use_fork_server else SpawnLauncher(config)


def _start_interpreter(
    module: str, arguments: tuple[int | SandboxConfig, ...], **popen_options: Any
) -> subprocess.Popen[bytes]:
    """Start a Python that calls `main(*arguments)` in `module`, with a minimal environment."""
    environment = _FIXED_ENVIRONMENT | {"MPLCONFIGDIR": str(get_cache_directory() / "matplotlib")}
    environment |= {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    executable = sys.executable
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts the real one, which is the one to limit.
        executable = sys._base_executable
    search_path = [entry for entry in sys.path if entry and Path(entry) != Path.cwd()]
    statements = [
        "import gc, sys",
        "gc.disable()",  # Imports leave nothing to free.
        # The package's parent directory is on sys.path only while `grader` itself is imported.
        f"sys.path[:] = {[str(PACKAGE_DIRECTORY.parent), *search_path]!a}",
        "import grader",
        "del sys.path[0]",
        f"from grader.sandbox import {module}",
        "from grader.sandbox.launch_protocol import SandboxConfig",
        "gc.freeze()",
        "gc.enable()",
        f"{module}.main(*{arguments!a})",
    ]
    command = [executable, "-S", "-P", "-X", "utf8", "-c", "; ".join(statements)]
    return subprocess.Popen(command, env=environment, start_new_session=True, **popen_options)
