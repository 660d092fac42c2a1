"""Diagnoses a call that did not draw the expected plot."""

from grader.comparison.plots import find_missing_lines, find_missing_points, find_x_on_curve
from grader.diagnosis.messages import Diagnosis, build_diagnosis
from grader.models.case_results import TestRun


def diagnose_plot(test_run: TestRun) -> Diagnosis | None:
    """Diagnose a first failure that had to draw a curve, points or lines."""
    failure = test_run.first_failure
    plot_series = failure.call_result.plot_series
    expected = failure.case.expected_plot
    if expected is None:
        return None
    if not plot_series:
        return build_diagnosis("nothing-drawn")
    if expected.curve:
        on_curve_count = len(find_x_on_curve(plot_series, expected.curve))
        # The points that the call had to mark also lie on the curve, but do not draw it.
        marker_count = sum(len(arg) for arg in failure.case.args if isinstance(arg, list))
        is_partly_drawn = on_curve_count > marker_count
        return build_diagnosis("curve-incomplete" if is_partly_drawn else "curve-missing")
    if expected.points:
        points = expected.points.ndarray
        if not find_missing_points(plot_series, points[:, ::-1]):
            return build_diagnosis("axes-swapped")
        missing_count = len(find_missing_points(plot_series, points))
        return build_diagnosis(
            "points-missing", f"Missing points: {missing_count} of {len(points)}."
        )
    assert expected.lines
    lines = expected.lines.ndarray
    missing_count = len(find_missing_lines(plot_series, lines))
    return build_diagnosis("lines-missing", f"Missing lines: {missing_count} of {len(lines)}.")
