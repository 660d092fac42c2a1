"""Finds a loop over the rows of an argument, from line counts on a small and a large input."""

from collections.abc import Callable

from grader.models.call_result import CallResult
from grader.models.code_rules import RowLoop, ScalingProbe
from grader.models.values import Argument

# Calls the function with these arguments, and counts its lines until one has run this many times.
CountLines = Callable[[list[Argument], int], CallResult]

# A probe has at least 30 times the rows, and the solution's counts at most double. So this is far
# from both, and from any difference between the counts of two Python versions.
_MIN_LOOP_GROWTH = 10
# Limits on the run count of a line, which end a call before it can time out.
_SMALL_CALL_LIMIT = 50_000
_MIN_LARGE_CALL_LIMIT = 10_000
_LARGE_CALL_LIMIT_PER_SMALL_RUN = _MIN_LOOP_GROWTH + 2


def find_row_loop(probe: ScalingProbe, count_lines: CountLines) -> RowLoop | None:
    """Return the first line to run whose count grows with the rows, which is the outermost loop."""
    small_result = count_lines(probe.small_args, _SMALL_CALL_LIMIT)
    small_counts = {entry.span: entry.run_count for entry in small_result.line_counts}
    large_limit = _LARGE_CALL_LIMIT_PER_SMALL_RUN * max(small_counts.values(), default=0)
    large_result = count_lines(probe.large_args, max(large_limit, _MIN_LARGE_CALL_LIMIT))
    large_counts = {entry.span: entry.run_count for entry in large_result.line_counts}
    is_truncated = large_result.error is not None

    for span, large_count in large_counts.items():
        small_count = small_counts.get(span, 0)
        # A line that only the large call runs is compared with the solution's most frequent one.
        if large_count >= _MIN_LOOP_GROWTH * (small_count or 2 * probe.solution_run_count):
            return RowLoop(span, probe, small_count, large_count, is_truncated)
    # Avoiding a loop on the large input, or being killed there, does not make it vectorized.
    iteration_count = max(probe.solution_run_count - 1, 1)  # A loop's first line runs once more.
    for span, small_count in small_counts.items():
        if small_count >= probe.small_row_count * iteration_count and span not in large_counts:
            return RowLoop(span, probe, small_count, 0, is_truncated)
    return None
