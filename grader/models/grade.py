"""The result of grading, from which every report and page is rendered.

`field(name=...)` gives a field's name in results.json. All text in these types has had its
control characters escaped.
"""

from typing import Literal

from msgspec import Struct, field

RESULTS_FORMAT = 1

# "blocked" means that a dependency is incorrect, so the function itself could not be judged.
Status = Literal["passed", "failed", "not_started", "blocked"]
Points = int | float  # A whole number is an int, so that it is shown without a decimal point.


class Evidence(Struct, omit_defaults=True):
    """A failing call, as text."""

    call: str = ""  # Such as "f(x=1.0)".
    actual: str = field(default="", name="got")  # Such as "returned 2.0".
    expected: str = ""  # Such as "return 3.0".
    traceback: list[str] = field(default_factory=list, name="trace")
    output: str = field(default="", name="printed")
    # One row for each line that changed a variable.
    variable_trace: list[str] = field(default_factory=list, name="steps")


class CodeListing(Struct, omit_defaults=True):
    """An excerpt of the learner's code."""

    location: str = field(name="where")
    first_line: int = field(name="first")
    text: str
    # The line number, start column and end column of each range to underline.
    highlights: list[tuple[int, int, int]] = field(default_factory=list, name="marks")
    caption: str = field(default="", name="remark")  # Shown beside the highlights.


class ReviewFlag(Struct, omit_defaults=True):
    """Something that an instructor should review, with the code in question."""

    message: str = field(name="text")
    listings: list[CodeListing] = field(default_factory=list, name="code")


class FunctionResult(Struct):
    """The score and the feedback for one function or final check."""

    status: Status
    score: Points
    max_score: Points
    mistake_id: str | None = field(default=None, name="mistake")  # An Advice.id.
    message: str = ""
    location: str = field(default="", name="where")  # Of the fault, or else of the definition.
    evidence: Evidence | None = None
    failed_check_titles: list[str] = field(default_factory=list, name="failed_checks")
    # The incorrect dependencies that were replaced by correct ones to grade this function.
    replaced_dependencies: list[str] = field(default_factory=list, name="helped")
    # The checks that earn nothing although none of their cases was seen to fail.
    unjudged_check_titles: list[str] = field(default_factory=list, name="unjudged_checks")
    # The part of `score` that is credit for being a few small edits from correct.
    near_miss_points: Points = field(default=0, name="near")
    # `message` without the function's name or details of this submission.
    summary: str = field(default="", name="says")
    hints: list[str] = []
    # The function, and then its helpers.
    listings: list[CodeListing] = field(default_factory=list, name="code")
    failed_check_ids: list[str] = []
    unjudged_check_ids: list[str] = []
    unjudged_reasons: list[str] = []  # For each of those checks, why it earns nothing.
    edit_count: int | None = None  # Of the verified patch, if there is one.
    # If it failed, the checks that have no weight because the starter code passes them.
    starter_check_ids: list[str] = []


class SubmissionResult(Struct):
    """The score and the feedback for a whole submission."""

    score: Points
    max_score: Points
    functions: dict[str, FunctionResult]
    final_checks: dict[str, FunctionResult] = field(default_factory=dict, name="finales")
    notes: list[str] = []  # For the learner and the instructor.
    # For the instructor alone.
    review_flags: list[ReviewFlag] = field(default_factory=list, name="concerns")


def round_points(points: float) -> Points:
    """Return `points` rounded to two decimals, as an int if that is a whole number."""
    points = round(points, 2)
    return int(points) if points == int(points) else points
