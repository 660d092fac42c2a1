"""The rules on how a function is written: names that it must not use, and vectorization."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.models.submission import BoundedIndex, SourceSpan
from grader.models.values import Argument, BoundedText

MAX_LINE_COUNT_ENTRIES = 2000
VECTORIZED_CHECK_ID = "is vectorized"  # Answer keys store it, so it must not follow the title.


class ForbiddenName(Struct, frozen=True):
    """A function, class, method or module that a graded function must not use."""

    text: str  # As the author wrote it, such as "np.sort".
    # Such as "numpy.sort" or "builtins.sorted". The method `sort` of any class is ".sort".
    path: str


class ScalingProbe(Struct, frozen=True):
    """Two calls whose row counts differ, and on which the solution runs about the same lines."""

    parameter: str  # The one that has the rows.
    small_args: list[Argument]
    small_row_count: int
    large_args: list[Argument]
    large_row_count: int
    solution_run_count: int  # Of the solution's most frequent line, on `small_args`.


class CodeRules(Struct, frozen=True, omit_defaults=True):
    """The rules of one graded function."""

    forbidden_names: list[ForbiddenName] = []
    scaling_probes: list[ScalingProbe] = []  # Empty unless it must be vectorized.
    # The graded functions that it may call even if they use a forbidden name, or if they loop.
    functions_exempt_from_names: list[str] = []
    functions_exempt_from_loops: list[str] = []

    @property
    def enforced_names(self) -> list[ForbiddenName]:
        """`forbidden_names`, and the module with which code could disable either rule."""
        return [*self.forbidden_names, ForbiddenName("sys.monitoring", "sys.monitoring")]

    def build_monitoring_options(self, max_run_count: int) -> "MonitoringOptions":
        return MonitoringOptions(
            self.enforced_names,
            self.functions_exempt_from_names,
            self.functions_exempt_from_loops,
            max_run_count,
        )


class MonitoringOptions(Struct, frozen=True):
    """What a worker observes during a call. The lists are those of CodeRules."""

    forbidden_names: list[ForbiddenName]
    functions_exempt_from_names: list[str]
    functions_exempt_from_loops: list[str]
    max_run_count: int  # Lines are counted until one has run this often. If 0, none is counted.


class ForbiddenUse(Struct, frozen=True):
    """A call that uses a forbidden name."""

    forbidden_text: BoundedText  # The ForbiddenName.text.
    used_name: BoundedText  # The last part of the name of the function or class.
    span: SourceSpan | None  # None if the graded function is itself the forbidden one.


class LineCount(Struct, frozen=True):
    """How often one line of learner code ran during a call."""

    span: SourceSpan
    run_count: BoundedIndex


LineCounts = Annotated[list[LineCount], Meta(max_length=MAX_LINE_COUNT_ENTRIES)]


class RowLoop(Struct, frozen=True):
    """A line whose run count grows with the rows of an argument."""

    span: SourceSpan
    probe: ScalingProbe
    small_run_count: int
    large_run_count: int  # 0 if the line did not run in the large call, or that call was killed.
    is_truncated: bool  # The large call reached its line limit, so its count is a lower bound.
