"""Finds the line in checks/ that makes a declaration."""

import sys
from typing import NamedTuple


class CallSite(NamedTuple):
    """A line in a file in checks/."""

    exercise_name: str
    location: str  # "FILE:LINE".


def get_call_site() -> CallSite:
    """Return the line of the course that called the authoring API."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals["__name__"].startswith("grader.authoring."):
        frame = frame.f_back
    exercise_name = frame.f_globals["__name__"].removeprefix("checks.")
    return CallSite(exercise_name, f"{frame.f_code.co_filename}:{frame.f_lineno}")
