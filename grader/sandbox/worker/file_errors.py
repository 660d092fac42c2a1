"""Adds the readable data files to the description of a failure to open a file."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.models.call_result import CallError

_MAX_LISTED_FILE_COUNT = 8
_MAX_NAME_CHARACTERS = 120


def add_readable_files(
    description: CallError, error: BaseException, data_file_names: Sequence[str]
) -> CallError:
    """Return the `description` of `error`, with `readable_files` if `error` is about a file."""
    # The FileNotFoundError that NumPy raises has no filename.
    is_file_error = isinstance(error, FileNotFoundError) or (
        isinstance(error, OSError) and error.filename is not None
    )
    if not data_file_names or not is_file_error:
        return description
    # The files at the top come first, because a subdirectory may have hundreds.
    names = sorted(data_file_names, key=lambda name: name.count("/"))
    listing = ", ".join(
        f"`data/{name[:_MAX_NAME_CHARACTERS]}`" for name in names[:_MAX_LISTED_FILE_COUNT]
    )
    if len(names) > _MAX_LISTED_FILE_COUNT:
        listing += f" and {len(names) - _MAX_LISTED_FILE_COUNT} more"
    # The working directory has a random name, and the same code must get the same feedback.
    message = description.message.replace(f"{Path.cwd()}{os.sep}", "")
    return replace(description, message=message, readable_files=listing)
