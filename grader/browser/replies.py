"""The service's replies to the page. Each is encoded as JSON, with its field names in camel case.

In a message, `backticks` quote code. All other text is plain.
"""

from typing import Literal

from msgspec import Struct

from grader.models.grade import Points, Status


class _Reply(Struct, rename="camel", kw_only=True):
    pass


class Underline(_Reply):
    """A range of one line in the editor's text of the file at `path`."""

    path: str
    line: int  # Counted from 1.
    start: int  # In UTF-16 code units, counted from 0.
    end: int  # Exclusive.


class SyntaxErrorUnderline(Underline):
    message: str


class FunctionReport(_Reply):
    """What the page shows about one function, variable or final check."""

    name: str
    is_final_check: bool
    status: Status | Literal["unjudged"]
    score: Points
    max_score: Points
    sentences: list[str]  # The first is the verdict.
    underlines: list[Underline] = []
    caption: str = ""  # What is known about the underlined code.
    evidence: list[str] = []  # The failing call, its traceback and its variables.
    output: str = ""  # What the failing call printed.
    points: list[str] = []  # The score, and the checks that earned nothing.
    hints: list[str] = []  # From the least specific to the most.
    explanation: str = ""  # Only of a function that passed.


class CheckReply(_Reply):
    results: list[FunctionReport]
    notes: list[str]
    syntax_errors: list[SyntaxErrorUnderline]  # Those outside the graded functions.


class Image(_Reply):
    svg: str
    alt_text: str


class Slider(_Reply):
    name: str
    values: list[float]
    value: float


class PlotReply(_Reply):
    sliders: list[Slider]
    plots: list[list[Image]]  # For each plot, its panels.
    notes: list[str]


class ScriptReply(_Reply):
    output: str
    error: str
    images: list[Image]


class SolutionReply(_Reply):
    source: str
    explanation: str


class LoadFileReply(_Reply):
    files: dict[str, str]  # By path.
    answers: dict[str, str]  # By the name of a written question.
    notes: list[str]
