"""Applies a function to many items in forked processes, which inherit its state at no cost."""

__lazy_modules__ = ["grader.sandbox.linux"]  # It cannot be imported on other systems.

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any

from grader.errors import InternalError
from grader.sandbox.linux import exit_with_parent

# Together, these limit how many items and results are in memory.
_CHUNK_SIZE = 8
_PENDING_CHUNKS_PER_PROCESS = 3

_function: Callable[[Any], Any]  # Set only in a forked process.


def map_in_forks[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], process_count: int
) -> Generator[Result]:
    """Yield `function(item)` for each of `items`, in order. Items and results are pickled.

    The calls run in this process if `process_count` is below 2, or if forking is not safe.
    """
    if process_count < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from map(function, items)
        return
    with ProcessPoolExecutor(
        max_workers=process_count,
        mp_context=multiprocessing.get_context("fork"),
        initializer=_initialize_process,
        initargs=(function, os.getpid()),
    ) as executor:
        try:
            yield from executor.map(
                _call_function,
                items,
                chunksize=_CHUNK_SIZE,
                buffersize=_PENDING_CHUNKS_PER_PROCESS * process_count,
            )
        except BrokenExecutor as error:
            raise InternalError("A process was killed. Run the command again to resume.") from error


def _initialize_process(function: Callable[[Any], Any], parent_pid: int) -> None:
    global _function
    exit_with_parent(parent_pid)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
    _function = function


def _call_function(item: Any) -> Any:
    return _function(item)
