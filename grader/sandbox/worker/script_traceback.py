"""Formats the traceback of a script, with only the frames that its author can read."""

import traceback
from collections.abc import Container

from grader.models.submission import Submission
from grader.sandbox.worker.environment import truncate_text
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.plotting.fake import UnsupportedPlotCall

_MAX_FRAME_COUNT = 5
_MAX_MESSAGE_CHARACTERS = 2000


def format_script_traceback(
    error: BaseException, filenames: Container[str], execution: Execution
) -> str:
    """Return Python's traceback of `error`, with only its innermost frames in `filenames`."""
    summary = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in summary.stack if frame.filename in filenames]
    lines = traceback.StackSummary.from_list(frames[-_MAX_FRAME_COUNT:]).format()
    if lines:
        lines.insert(0, "Traceback (most recent call last):\n")
    message = "".join(summary.format_exception_only())
    if isinstance(error, UnsupportedPlotCall):  # The grader explains it.
        message = ""
    elif "submission_" in message:  # The internal name of a submitted module.
        message = f"{type(error).__name__}: {execution.explain_error(error).message}\n"
    lines.append(truncate_text(message, _MAX_MESSAGE_CHARACTERS))
    lines.append(_describe_failed_definition(error, execution))
    return "".join(lines).rstrip().encode(errors="replace").decode()


def _describe_failed_definition(error: BaseException, execution: Execution) -> str:
    """Return why a submitted file did not define the name that `error` is about, or else ""."""
    if not isinstance(error, NameError | ImportError):
        return ""
    missing_name = error.name_from if isinstance(error, ImportError) else error.name
    for (_, name), cause in execution.binding_errors.items():
        if name == missing_name and cause.frames:
            location = Submission(execution.request.sources).format_location(cause.frames[0])
            reason = f"{cause.name}: {cause.message}".rstrip(": ")
            return f"\n{name} could not be defined at {location} ({reason})."
    return ""
