"""The explore command: plots in a matplotlib window, with a slider for each option."""

from collections.abc import Mapping

from grader.grading.pipeline import SubmissionGrader
from grader.learner import show
from grader.learner.workspace import Workspace
from grader.reporting.plot_layout import Panel


def explore_figure(
    grader: SubmissionGrader,
    workspace: Workspace,
    name: str | None,
    option_values: Mapping[str, float],
) -> list[str]:
    """Show the plots of `name`, starting at `option_values`, and return the lines to print.

    Without options or without a display, it does what `show.show_figure` does.
    """
    plot_name = show.resolve_plot_name(grader, name)
    options = show.collect_options(show.select_plots(grader.key, plot_name, option_values))
    if not options:
        return show.show_figure(grader, workspace, plot_name, option_values)
    if not _can_open_window():
        lines = show.show_figure(grader, workspace, plot_name, option_values)
        return ["There are no sliders, because matplotlib cannot open a window here.", *lines]

    # These are slow imports, which the other commands do not need.
    import matplotlib.pyplot as plt

    from grader.learner.slider_window import SliderWindow

    initial_values = show.fill_option_values(options, option_values)
    plots = show.select_plots(grader.key, plot_name, initial_values)
    plots, lines = show.omit_unavailable_plots(grader, plot_name, plots)

    def compute_panels(values: Mapping[str, float]) -> list[list[Panel]]:
        return [show.compute_panels(grader, plot, values) for plot in plots]

    window = SliderWindow(plt.figure(plot_name), options, initial_values, compute_panels)
    plt.show()
    flags = " ".join(f"--{option} {value:g}" for option, value in window.get_values().items())
    return [*lines, f"To draw this again: grader show {plot_name} {flags}"]


def _can_open_window() -> bool:
    import matplotlib.pyplot as plt  # A slow import.

    figure = plt.figure()
    is_interactive = bool(figure.canvas.required_interactive_framework)
    plt.close(figure)  # This replaces its canvas.
    return is_interactive
