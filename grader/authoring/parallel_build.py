"""Builds the kit's own functions in forked processes, because they are most of a build's time.

Each check has a seed of its own, so a function is the same wherever it is built. An instructor's
functions are left to the caller: they are timed, and may issue warnings or share state.
"""

__lazy_modules__ = ["grader.sandbox.linux"]  # It cannot be imported on other systems.

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import msgspec

from grader.authoring.api import specs_by_exercise
from grader.authoring.function_builder import build_function
from grader.course import Course
from grader.models.answer_key import BuildRequest, Exercise, GradedFunction
from grader.sandbox.linux import exit_with_parent

_MAX_PROCESS_COUNT = 4  # The slowest function is about a quarter of the work.


def build_kit_functions(
    course: Course, exercises: list[Exercise], request: BuildRequest
) -> dict[str, GradedFunction]:
    """Return the functions and final checks of the kit's `exercises` by name, or only some of them.

    The caller builds any that is missing, and so gets its error, if it has one, with a traceback.
    """
    process_count = min(os.process_cpu_count() or 1, _MAX_PROCESS_COUNT)
    if sys.platform != "linux" or process_count == 1:
        return {}
    if course.replaces_kit_solutions:  # An infinite loop there would time out in every dependent.
        return {}
    with (
        suppress(OSError, NotImplementedError),  # The system may deny semaphores or processes.
        ProcessPoolExecutor(
            max_workers=process_count,
            mp_context=multiprocessing.get_context("fork"),
            initializer=exit_with_parent,
            initargs=(os.getpid(),),
        ) as executor,
    ):
        future_by_name = {
            spec.name: executor.submit(_build_encoded_function, exercise, spec_index, request)
            for exercise in exercises
            for spec_index, spec in enumerate(specs_by_exercise[exercise.name])
            if not exercise.is_custom
        }
        return {
            name: msgspec.msgpack.decode(future.result(), type=GradedFunction)
            for name, future in future_by_name.items()
            if future.exception() is None
        }
    return {}


def _build_encoded_function(exercise: Exercise, spec_index: int, request: BuildRequest) -> bytes:
    """Return a function as MessagePack. Its FunctionSpec cannot be pickled, but was forked."""
    spec = specs_by_exercise[exercise.name][spec_index]
    return msgspec.msgpack.encode(build_function(spec, exercise, request))
