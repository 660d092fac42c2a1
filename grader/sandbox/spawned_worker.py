"""The entry point of a worker that is a new interpreter, where forking is unavailable or unsafe."""

import ctypes
import os
import sys
import threading
from contextlib import suppress
from functools import partial
from time import sleep

from grader.sandbox import macos
from grader.sandbox.allowlist import import_allowed_packages
from grader.sandbox.launch_protocol import SandboxConfig
from grader.sandbox.protocol import ConfinementErrors
from grader.sandbox.worker import main as worker_main

_STDIN_FD = 0
_STDOUT_FD = 1
_PARENT_POLL_INTERVAL_SECONDS = 1
# Windows error modes that suppress the dialog box after a crash.
_SEM_FAILCRITICALERRORS = 0x1
_SEM_NOGPFAULTERRORBOX = 0x2


def main(grader_pid: int, config: SandboxConfig) -> None:
    """Serve the grader on the pipes that are standard input and output, and then exit."""
    request_pipe = os.fdopen(os.dup(_STDIN_FD), "rb")
    reply_pipe = os.fdopen(os.dup(_STDOUT_FD), "wb")
    worker_main.disconnect_standard_streams()
    import_allowed_packages(config.imports)
    threading.Thread(target=_exit_after_parent, args=[grader_pid], daemon=True).start()
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(_SEM_FAILCRITICALERRORS | _SEM_NOGPFAULTERRORBOX)
    try:
        worker_main.serve_requests(request_pipe, reply_pipe, partial(_apply_restrictions, config))
    finally:
        os._exit(1)


def _exit_after_parent(parent_pid: int) -> None:
    """Block until the process `parent_pid` has exited, and then exit this process."""
    if sys.platform == "win32":
        import psutil  # Only a Windows worker needs it.

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent_pid).wait()
    else:
        while os.getppid() == parent_pid:
            sleep(_PARENT_POLL_INTERVAL_SECONDS)
    os._exit(1)


def _apply_restrictions(config: SandboxConfig) -> ConfinementErrors:
    if sys.platform == "darwin" and config.should_confine:
        return macos.apply_restrictions(config)
    return {}
