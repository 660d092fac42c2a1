"""What the worker reports while it runs a lesson's example, or a learner's file as a script."""

from typing import Annotated

from msgspec import Meta, Struct, field

from grader.models.call_result import CallError, PlotSeries
from grader.models.values import BoundedText

MAX_OUTPUT_CHARACTERS = 50_000
MAX_FIGURE_COUNT = 12
MAX_SERIES_COUNT = 2000  # In one figure.
ScriptText = Annotated[str, Meta(max_length=2 * MAX_OUTPUT_CHARACTERS)]


class ScriptStarted(Struct, tag=True):
    """The earlier examples have run, and the script itself is about to."""


class ScriptOutput(Struct, tag=True):
    """Printed text. It is sent at once, so that it survives a timeout."""

    text: ScriptText


class Figure(Struct):
    """What a script drew on one figure."""

    series: Annotated[list[PlotSeries], Meta(max_length=MAX_SERIES_COUNT)] = []
    title: BoundedText = ""
    x_label: BoundedText = ""
    y_label: BoundedText = ""
    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None
    has_styles: bool = False  # The script chose colors, markers or line styles, which are lost.
    is_complete: bool = True  # False if it has something that the other fields cannot describe.


class ScriptResult(Struct, tag=True):
    """How a script ended."""

    error: CallError | None = None
    traceback: ScriptText = ""  # Of `error`, as Python formats it, with only the learner's frames.
    needs_matplotlib: bool = False  # The fake matplotlib could not run one of its calls.
    figures: Annotated[list[Figure], Meta(max_length=MAX_FIGURE_COUNT)] = []


ScriptMessage = ScriptStarted | ScriptOutput | ScriptResult


class ScriptRun(Struct):
    """What a script did, up to its end or its termination."""

    has_started: bool = False
    output_parts: list[str] = []
    result: ScriptResult = field(default_factory=ScriptResult)
