"""Reports an error in a course's files to their author, with the file and line."""

import inspect
import os
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from grader.course import COURSE_DIRECTORY_NAMES, Course

course_warnings: list[str] = []  # Filled by `add_course_warning` during one build.


class CourseDefinitionError(Exception):
    """An error in a course's stubs, solutions or checks. The message says how to fix it.

    `location` is "FILE:LINE". It defaults to the innermost line of the course in the traceback.
    """

    def __init__(self, message: str, location: str = "") -> None:
        super().__init__(message)
        self.location = location
        self.fallback_location = ""  # For when the traceback has no line of the course.


@contextmanager
def attribute_errors(subject: str, location: str) -> Iterator[None]:
    """Report an exception in the grader's own code as an error of the declaration at `location`.

    `subject` names that declaration, as in "this check". An exception that passes through a line
    of the course is reported at that line.
    """
    try:
        yield
    except CourseDefinitionError as error:
        error.fallback_location = error.fallback_location or location
        raise
    except Exception as error:
        reported_error = CourseDefinitionError(
            f"{subject} cannot be used ({_describe_exception(error)}). Compare it with the "
            "reference in docs/authoring-reference.md."
        )
        reported_error.fallback_location = location
        raise reported_error from error


def add_course_warning(message: str, location: str) -> None:
    course_warnings.append(_shorten_paths(f"{location}: {message}"))


def get_definition_location(function: Callable[..., Any]) -> str:
    """Return "FILE:LINE" of the definition of `function`, or "" if it has no code object."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else ""


def describe_course_error(error: BaseException, course: Course) -> str | None:
    """Return the author's message for `error`, or None if no file of `course` is involved."""
    if isinstance(error, CourseDefinitionError) and error.location:
        return _shorten_paths(f"{error.location}: {error}")
    cause = error.__cause__ if isinstance(error, CourseDefinitionError) else None
    if cause and _find_course_locations(cause, course):
        error = cause
    locations = _find_course_locations(error, course)
    if isinstance(error, CourseDefinitionError):
        message = f"{locations[-1] if locations else error.fallback_location}: {error}"
    elif locations:
        message = f"{locations[-1]}: {_describe_exception(error)}"
        if locations[0] != locations[-1]:
            message += f" (reached from {locations[0]})"
        message += ". Fix that line."
    else:
        return None
    return _shorten_paths(message)


def _describe_exception(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error).rstrip('.')}"


def _shorten_paths(message: str) -> str:
    return message.replace(f"{Path.cwd()}{os.sep}", "")


def _find_course_locations(error: BaseException, course: Course) -> list[str]:
    """Return "FILE:LINE" for each frame of `error` in a file of `course`, outermost first."""
    directories = [root / name for root in course.directories for name in COURSE_DIRECTORY_NAMES]
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        frames.append((error.filename or "", error.lineno))
    return [
        f"{filename}:{line_number}"
        for filename, line_number in frames
        if Path(filename).parent in directories
    ]
