"""Reads a PDF file in a process of its own, whose time and memory are limited from outside."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec
import psutil

from grader.batch.documents import limits
from grader.models.written_work import Passage
from grader.paths import PACKAGE_DIRECTORY
from grader.submission.limits import BYTES_PER_MB

_POLL_SECONDS = 0.1
_MAX_OUTPUT_BYTES = 4 * BYTES_PER_MB
_INHERITED_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PYTHONPYCACHEPREFIX")


def read_pdf(data: bytes) -> tuple[list[Passage], str]:
    """Return a passage for each page that was read, and a `Draft.problem` if any was not."""
    output, failure = _run_worker(data)
    passages = []
    problem = ""
    for line in output.splitlines():
        with suppress(msgspec.MsgspecError):  # The process may be killed within a line.
            message = msgspec.json.decode(line, type=Passage | str)
            if isinstance(message, str):
                problem = message
            else:
                passages.append(message)
    if failure:
        outcome = f"was read only to page {len(passages)}" if passages else "was not read"
        problem = f"{outcome}: {failure}"
    return passages, problem


def _run_worker(data: bytes) -> tuple[bytes, str]:
    """Return the output of `pdf_worker` for `data`, and the cause if it did not finish."""
    environment = {name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ}
    environment.update(PYTHONPATH=str(PACKAGE_DIRECTORY.parent), OPENBLAS_NUM_THREADS="1")
    with (
        tempfile.TemporaryDirectory() as empty_directory,
        tempfile.TemporaryFile() as input_file,
        ThreadPoolExecutor(1) as executor,
    ):
        input_file.write(data)
        input_file.seek(0)
        with subprocess.Popen(
            [sys.executable, "-m", "grader.batch.documents.pdf_worker"],
            stdin=input_file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=empty_directory,
            env=environment,
        ) as process:
            assert process.stdout is not None
            output = executor.submit(process.stdout.read, _MAX_OUTPUT_BYTES)
            try:
                failure = _wait_within_limits(process)
            finally:
                process.kill()
            return output.result(), failure


def _wait_within_limits(process: subprocess.Popen[bytes]) -> str:
    """Wait until `process` exits or exceeds a limit. Return the cause if it did not succeed."""
    deadline = time.monotonic() + limits.MAX_PDF_WALL_SECONDS
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            monitor = psutil.Process(process.pid)
            cpu_times = monitor.cpu_times()
            if cpu_times.user + cpu_times.system > limits.MAX_PDF_CPU_SECONDS:
                return f"it exceeded the CPU limit of {limits.MAX_PDF_CPU_SECONDS} s"
            if monitor.memory_info().rss > limits.MAX_PDF_MEMORY_MB * BYTES_PER_MB:
                return f"it exceeded the memory limit of {limits.MAX_PDF_MEMORY_MB} MB"
        if time.monotonic() > deadline:
            return f"it exceeded the timeout of {limits.MAX_PDF_WALL_SECONDS} s"
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
    if process.returncode:
        return f"it is damaged, or needs more than {limits.MAX_PDF_MEMORY_MB} MB of memory"
    return ""
