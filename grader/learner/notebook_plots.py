"""Displays plots and their sliders in a Jupyter kernel."""

from collections.abc import Callable, Mapping
from typing import Any

from IPython.display import display

from grader.grading.pipeline import SubmissionGrader
from grader.learner import show
from grader.learner.slider_values import compute_slider_values
from grader.models.answer_key import PlotOption, PlotSpec
from grader.reporting.html import render_image_tags, render_panel_images, render_svg


def display_plots(grader: SubmissionGrader, name: str, option_values: Mapping[str, float]) -> None:
    """Display the plots of the function or exercise `name` that have all of `option_values`."""
    plots = show.select_plots(grader.key, name, option_values)
    if not plots:
        print(f"{name} has no plot.")
    plots, lines = show.omit_unavailable_plots(grader, name, plots)
    for plot in plots:
        _display_plot(grader, plot, option_values)
    for line in lines:
        print(line)


def display_check_plots(grader: SubmissionGrader, name: str) -> None:
    """Display those plots of `name` whose functions are all written.

    For a function, these are its own plots, even if it has none.
    """
    function = grader.key.find_function(name)
    if function and not function.plots:
        return
    for plot in show.find_plots(grader.key, name):
        if not show.find_missing_functions(grader, plot):
            _display_plot(grader, plot, option_values={})


def display_sliders(
    grader: SubmissionGrader,
    name: str,
    redraw: Callable[[Mapping[str, float]], None],
    initial_values: Mapping[str, float] = {},
) -> None:
    """Display a slider for each plot option of `name`, and call `redraw` whenever one moves.

    A slider starts at its value in `initial_values`, or else at the option's default.
    """
    plots = show.select_plots(grader.key, name, initial_values)
    missing_names = [show.find_missing_functions(grader, plot) for plot in plots]
    if plots and all(missing_names):  # The expected plot alone would answer a lesson's question.
        print(f"Write {' and '.join(missing_names[0])}, and then run this cell again.")
        return
    options = show.collect_options(plots)
    values = show.fill_option_values(options, initial_values)
    if not options:
        redraw({})
        return
    try:
        import ipywidgets  # An optional dependency.
    except ImportError:
        redraw(values)
        keywords = "".join(f", {option_name}={value}" for option_name, value in values.items())
        print(
            "For sliders, install ipywidgets. Or change the numbers in: "
            f'grader.show("{name}"{keywords})'
        )
        return
    sliders = {
        option_name: _create_slider(option_name, option, values[option_name])
        for option_name, option in options.items()
    }
    output = ipywidgets.interactive_output(lambda **values: redraw(values), sliders)
    display(ipywidgets.VBox([*sliders.values(), output]))


def _display_plot(
    grader: SubmissionGrader, plot: PlotSpec, option_values: Mapping[str, float]
) -> None:
    panels = show.compute_panels(grader, plot, option_values)
    mime_bundle = {
        "text/html": f"<div>{render_image_tags(render_panel_images(panels))}</div>",
        "image/svg+xml": render_svg(panels),  # For a front end that does not render HTML.
        "text/plain": "\n".join(panel.description for panel in panels),
    }
    display(mime_bundle, raw=True)


def _create_slider(option_name: str, option: PlotOption, initial_value: float) -> Any:
    import ipywidgets  # An optional dependency.

    return ipywidgets.SelectionSlider(
        options=[(f"{value:g}", value) for value in compute_slider_values(option, initial_value)],
        value=initial_value,
        description=option_name,
        continuous_update=False,
        layout={"width": "auto", "max_width": "44em"},
        style={"description_width": "3.5em"},
    )
