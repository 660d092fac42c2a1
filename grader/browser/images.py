"""Renders panels for the page. Only this module needs Jinja."""

from grader.browser.replies import Image
from grader.models.answer_key import DriverScript, PlotSpec
from grader.models.script_result import Figure
from grader.reporting.html import render_panel_images
from grader.reporting.plot_layout import Panel
from grader.reporting.plot_limits import compute_viewport
from grader.reporting.plots import build_figure_panel


def render_images(panels: list[Panel]) -> list[Image]:
    return [Image(svg=image.svg, alt_text=image.alt_text) for image in render_panel_images(panels)]


def render_figures(figures: list[Figure]) -> list[Image]:
    """Return an image of each of `figures`, which a script drew."""
    return render_images([_build_panel(figure, number) for number, figure in enumerate(figures, 1)])


def _build_panel(figure: Figure, number: int) -> Panel:
    plot = PlotSpec(
        title=figure.title,
        axis_labels=(figure.x_label or "x", figure.y_label or "y"),
        script=DriverScript(name="", source="", required_functions=[]),
        options={},
        background_series=[],
        expected_series=[],
    )
    if figure.x_limits or figure.y_limits:
        lower, upper = compute_viewport(plot, figure.series, [], has_default_options=True).limits
        x_limits = figure.x_limits or (lower[0], upper[0])
        y_limits = figure.y_limits or (lower[1], upper[1])
        plot.axis_limits = (*x_limits, *y_limits)
    notes = ["This page chooses the colors, markers and line styles."] if figure.has_styles else []
    return build_figure_panel(plot, figure.series, heading=f"Figure {number}", notes=notes)
