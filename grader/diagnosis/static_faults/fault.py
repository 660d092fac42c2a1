"""The record that every finder of static faults yields."""

from typing import NamedTuple

from grader.models.submission import SourceSpan


class StaticFault(NamedTuple):
    """A fault that the syntax tree proves."""

    mistake_id: str
    finding: str  # A clause that follows "In FUNCTION, ".
    span: SourceSpan
