"""The records in which a file in checks/ declares its checks, mistakes and plots."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from grader.authoring.comparison_options import ComparisonOptions
from grader.authoring.generators import InputGenerator
from grader.models.answer_key import Advice, Curve
from grader.models.call_result import PlotSeries

# An implementation of a graded function: its reference, or a known mistake.
type Variant = Callable[..., Any]
# The field of a Drawing that a check compares.
type Aspect = Literal["value", "curve", "points", "lines"]


class Endless(Exception):
    """Raised by a known mistake where a learner's code would loop forever."""


class Drawing(NamedTuple):
    """The expected output of a function that plots. Each check compares one field."""

    value: Any = None  # The return value.
    curve: Curve | None = None
    points: Any = None  # Rows of (x, y).
    lines: Any = None  # Rows of (intercept, slope).


class Long(NamedTuple):
    """A large case, whose size exceeds the count `past`, to detect a hidden limit up to that count.

    It is skipped for code that passes every other case and contains nothing that could be a limit.
    """

    args: tuple[Any, ...]
    past: int


@dataclass(eq=False, kw_only=True)
class CheckSpec:
    """The declaration of a Check. `FunctionSpec.check` documents the options."""

    id: str
    title: str
    location: str  # "FILE:LINE", for error messages.
    examples: Sequence[Any] = ()
    generator: InputGenerator | None = None  # None if the check has only fixed examples.
    input_count: int | None = None  # How many inputs to generate. None for the default.
    uses_integers: bool = False
    weight: float = 1
    aspect: Aspect = "value"
    compared_length: int | None = None
    timeout_seconds: float | None = None
    advice: Advice | None = None
    is_edge_case: bool = False
    forbids_mutation: bool = False
    requires_variation: bool = False
    comparison: ComparisonOptions = field(default_factory=ComparisonOptions)


class MistakeSpec(NamedTuple):
    """The declaration of a KnownMistake: an incorrect implementation, and its advice."""

    advice: Advice
    variant: Variant


class PictureSpec(NamedTuple):
    """The declaration of a PlotSpec. `FunctionSpec.picture` documents the options."""

    draw: Callable[..., Any]
    axis_labels: tuple[str, str]
    background_series: list[PlotSeries]
    range_by_option: dict[str, tuple[float, float]]
    axis_limits: tuple[float, float, float, float] | None
    has_equal_aspect: bool
    is_logarithmic: bool
