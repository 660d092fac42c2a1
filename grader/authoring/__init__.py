"""The names that a file in checks/ imports. docs/authoring-reference.md documents them.

This package runs only while an answer key is built, in a separate process. Handouts omit it.
"""

__lazy_modules__ = ["hypothesis"]  # Slow to import, and many courses do not use it.

from typing import Any

from hypothesis import strategies as st  # noqa: F401  # In __all__, `import *` would load it.

from grader.authoring.api import finale, function
from grader.authoring.questions import question
from grader.authoring.specs import Drawing, Endless, Long
from grader.authoring.variables import variable
from grader.models.answer_key import Curve
from grader.models.values import AxesPlaceholder, Formula
from grader.sandbox.worker.plotting.series import flat, mark

__all__ = [
    "Curve",
    "Drawing",
    "Endless",
    "Formula",
    "Long",
    "finale",
    "flat",
    "function",
    "mark",
    "question",
    "variable",
]

AX: Any = AxesPlaceholder()  # The argument that stands for the Axes on which a call draws.
