"""Draws the plots that a feedback page shows beside a failed function."""

from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import PlotSpec
from grader.models.panel_image import PanelImage
from grader.models.values import Argument, count_elements
from grader.reporting.html import render_panel_images
from grader.reporting.plot_notes import describe_faulty_functions
from grader.reporting.plots import are_series_equal, build_panels

_MAX_PLOT_ELEMENT_COUNT = 5000  # Exclusive.


def render_failure_plots(grader: SubmissionGrader) -> dict[str, list[PanelImage] | str]:
    """Return the images for each failed function whose first plot depends on it alone."""
    plots: dict[str, list[PanelImage] | str] = {}
    for name, run in list(grader.runs.items()):  # A plot may add the run of a prerequisite.
        if name not in grader.patches or run.passed or run.options.load_options.replaced_functions:
            continue
        plot_specs = run.test_run.function.plots
        if run.test_run.first_failure.call_result.error or not plot_specs:
            continue
        plot_spec = plot_specs[0]
        if plot_spec.script.required_functions == [name] and (
            images := _render_plot(grader, plot_spec)
        ):
            plots[name] = images
    return plots


def _render_plot(grader: SubmissionGrader, plot_spec: PlotSpec) -> list[PanelImage] | None:
    """Return the learner's plot and the expected one, unless it fails, is equal or is large."""
    default_values: list[Argument] = [option.default for option in plot_spec.options.values()]
    call_result = grader.draw_submitted_plot(plot_spec, default_values)
    if call_result.error or are_series_equal(call_result.plot_series, plot_spec.expected_series):
        return None
    element_count = sum(count_elements(series.xy) for series in call_result.plot_series)
    if element_count >= _MAX_PLOT_ELEMENT_COUNT:
        return None
    notes = describe_faulty_functions(*grader.find_plot_faults(plot_spec), has_error=False)
    panels = build_panels(plot_spec, call_result, plot_spec.expected_series, notes=notes)
    return render_panel_images(panels)
