"""The fork server: a Linux process that imports NumPy once, and forks each worker.

It never receives an answer key or any source code, so a worker cannot inherit them in memory.
"""

import gc
import os
import socket
import traceback
from contextlib import suppress
from typing import NoReturn

import msgspec
import numpy as np

from grader.sandbox.allowlist import import_allowed_packages
from grader.sandbox.launch_protocol import (
    MAX_MESSAGE_BYTES,
    ForkRequest,
    SandboxConfig,
    WaitRequest,
)
from grader.sandbox.linux import Confinement, exit_with_parent
from grader.sandbox.protocol import PreloadModules
from grader.sandbox.worker import main as worker_main

_PIPES_PER_WORKER = 2
_STDERR_FD = 2
_GC_THRESHOLD_OBJECTS = 20_000  # Most workers then exit before their first garbage collection.
_REQUEST_DECODER = msgspec.msgpack.Decoder(ForkRequest[PreloadModules] | WaitRequest)


def main(grader_pid: int, socket_fd: int, config: SandboxConfig) -> None:
    """Send the confinement errors on `socket_fd`, and then serve requests until it is closed."""
    with suppress(ConnectionError):  # The grader has exited, and has reported any error itself.
        exit_with_parent(grader_pid)
        grader_socket = socket.socket(fileno=socket_fd)
        np.linalg.solve(np.eye(2) @ np.eye(2), np.ones(2))  # BLAS allocates buffers on first use.
        import_allowed_packages(config.imports)
        worker_main.warm_up()
        confinement = Confinement(config)
        grader_socket.send(msgspec.msgpack.encode(confinement.errors))
        gc.set_threshold(_GC_THRESHOLD_OBJECTS)
        _serve_launcher(grader_socket, confinement)


def _serve_launcher(grader_socket: socket.socket, confinement: Confinement) -> None:
    server_pid = os.getpid()
    exited_pids: list[int] = []
    while True:
        message, pipe_fds, _, _ = socket.recv_fds(
            grader_socket, MAX_MESSAGE_BYTES, _PIPES_PER_WORKER
        )
        if not message:
            return
        request = _REQUEST_DECODER.decode(message)
        if isinstance(request, WaitRequest):
            grader_socket.send(msgspec.msgpack.encode(_wait_for_exit_status(request.pid)))
            exited_pids.append(request.pid)
            continue
        # Reaping this late keeps a pid from being reused while the grader may still signal it.
        while exited_pids:
            os.waitpid(exited_pids.pop(), 0)
        worker_main.preload_modules(request.preload)
        gc.freeze()
        worker_pid = os.fork()
        if worker_pid == 0:
            _run_worker(confinement, server_pid, pipe_fds)
        for pipe_fd in pipe_fds:
            os.close(pipe_fd)
        grader_socket.send(msgspec.msgpack.encode(worker_pid))


def _run_worker(confinement: Confinement, server_pid: int, pipe_fds: list[int]) -> NoReturn:
    """Restrict this newly forked process, serve the grader on `pipe_fds`, and exit."""
    try:
        original_stderr_fd = os.dup(_STDERR_FD)  # For errors until the restrictions close it.
        worker_main.disconnect_standard_streams()
        confinement.drop_privileges()
        exit_with_parent(server_pid)  # After the change of user, which would cancel it.
        confinement.apply_restrictions(retained_fds=pipe_fds)
        request_fd, reply_fd = pipe_fds
        worker_main.serve_requests(
            os.fdopen(request_fd, "rb"), os.fdopen(reply_fd, "wb"), lambda: confinement.errors
        )
    except BaseException:
        os.write(original_stderr_fd, traceback.format_exc().encode())
    finally:
        os._exit(1)


def _wait_for_exit_status(pid: int) -> int:
    """Return the exit code of the child `pid`, or minus its signal number, without reaping it."""
    result = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert result
    return result.si_status if result.si_code == os.CLD_EXITED else -result.si_status
