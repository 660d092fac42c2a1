"""The show command: plots the learner's results beside the expected ones."""

from collections.abc import Mapping
from pathlib import Path

from grader import config
from grader.errors import UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner.session import find_target_function
from grader.learner.workspace import Workspace
from grader.models.answer_key import AnswerKey, PlotOption, PlotSpec
from grader.models.call_result import CallError, CallResult, ErrorKind
from grader.reporting.plot_layout import Panel
from grader.reporting.plot_notes import describe_faulty_functions
from grader.reporting.plots import build_panels

_MAX_OPTION_MAGNITUDE = 1e100
_INTEGER_MAXIMUM_MULTIPLIER = 10  # An integer option may exceed its slider's range by this factor.
_IMAGE_DPI = 120


def resolve_plot_name(grader: SubmissionGrader, name: str | None) -> str:
    """Return `name`, or by default the first exercise that is unsolved, or else the last one."""
    if name:
        return name
    if not grader.key.functions:
        return grader.key.graded_exercises[0].name
    function = find_target_function(grader) or grader.key.functions[-1]
    return function.exercise


def find_plots(key: AnswerKey, name: str) -> list[PlotSpec]:
    """Return the plots of the function or exercise `name`.

    A function without plots gets those of its exercise. A plot is left out if it calls a function
    that `key` does not have.
    """
    exercise = config.find_exercise(key.graded_exercises, name)
    named_function = key.find_function(name)
    if named_function and named_function.plots:
        plots = named_function.plots
    else:
        plots = [
            plot
            for function in key.functions + key.final_checks
            if function.exercise == exercise.name
            for plot in function.plots
        ]
    return [plot for plot in plots if all(map(key.find_function, plot.script.required_functions))]


def collect_options(plots: list[PlotSpec]) -> dict[str, PlotOption]:
    return {name: option for plot in plots for name, option in plot.options.items()}


def fill_option_values(
    options: Mapping[str, PlotOption], option_values: Mapping[str, float]
) -> dict[str, float]:
    """Return the value, or else the default, of each of `options`, in the type of its default."""
    return {
        name: type(option.default)(option_values.get(name, option.default))
        for name, option in options.items()
    }


def select_plots(key: AnswerKey, name: str, option_values: Mapping[str, float]) -> list[PlotSpec]:
    """Validate `option_values`, and return the plots of `name` that have all of those options."""
    plots = find_plots(key, name)
    options = collect_options(plots)
    for option_name, value in option_values.items():
        if option_name not in options:
            choices = f"Choose from: {', '.join(options)}." if options else "It has none."
            raise UserError(f"The plot of {name} has no option called {option_name}. {choices}")
        _validate_option_value(option_name, options[option_name], value)
    return [plot for plot in plots if option_values.keys() <= plot.options.keys()]


def _validate_option_value(option_name: str, option: PlotOption, value: float) -> None:
    """Raise a UserError unless `value` is valid. In a notebook, it can have any type."""
    is_valid = isinstance(value, int | float) and abs(value) < _MAX_OPTION_MAGNITUDE
    if isinstance(option.default, int):
        maximum = _INTEGER_MAXIMUM_MULTIPLIER * option.maximum
        is_valid = is_valid and value % 1 == 0 and option.minimum <= value <= maximum
        expected = f"an integer from {option.minimum} to {maximum}"
    else:
        expected = f"a number, such as {option.default}"
    if not is_valid:
        raise UserError(f"{option_name} must be {expected}, not {value}.")


def find_missing_functions(grader: SubmissionGrader, plot: PlotSpec) -> list[str]:
    """Return the functions that `plot` calls and the submission does not define."""
    definitions = grader.runner.load_result.definitions
    return [name for name in plot.script.required_functions if name not in definitions]


def omit_unavailable_plots(
    grader: SubmissionGrader, name: str, plots: list[PlotSpec]
) -> tuple[list[PlotSpec], list[str]]:
    """Return the `plots` of `name` to draw, and a line to print if any is omitted.

    A plot other than the first is omitted if a function from another exercise is not written.
    """
    own_names = config.find_exercise(grader.key.graded_exercises, name).function_names
    available_plots, needed_names = plots[:1], []
    for plot in plots[1:]:
        missing_names = find_missing_functions(grader, plot)
        if foreign_names := [missing for missing in missing_names if missing not in own_names]:
            needed_names += foreign_names
        else:
            available_plots.append(plot)
    if not needed_names:
        return plots, []
    return available_plots, [f"For more plots, write {', '.join(dict.fromkeys(needed_names))}."]


def compute_panels(
    grader: SubmissionGrader, plot: PlotSpec, option_values: Mapping[str, float]
) -> list[Panel]:
    """Run `plot` on the learner's functions, and return its panels with the expected series."""
    default_arguments = [option.default for option in plot.options.values()]
    arguments = list(fill_option_values(plot.options, option_values).values())
    if missing_names := find_missing_functions(grader, plot):
        error = CallError(ErrorKind.FUNCTION_MISSING, " and ".join(missing_names))
        actual_result = CallResult(error=error)
    else:
        actual_result = grader.draw_submitted_plot(plot, [*arguments])
    if arguments == default_arguments:
        expected_series = plot.expected_series
    else:
        expected_series = grader.draw_reference_plot(plot, [*arguments])
    has_error = actual_result.error is not None
    notes = describe_faulty_functions(*grader.find_plot_faults(plot), has_error=has_error)
    if not expected_series and not grader.key.references:
        notes.append("The expected result is shown only for the default options.")
    return build_panels(plot, actual_result, expected_series, option_values, notes)


def show_figure(
    grader: SubmissionGrader,
    workspace: Workspace,
    name: str | None,
    option_values: Mapping[str, float],
    output_path: Path | None = None,
) -> list[str]:
    """Draw the plots of `name` as one matplotlib figure, and return the lines to print.

    The figure goes to `output_path` if that is given, and otherwise to a window. Without a display,
    it goes to the workspace's pictures/ directory.
    """
    name = resolve_plot_name(grader, name)
    plots = select_plots(grader.key, name, option_values)
    if not plots:
        return [f"{name} has no plot."]
    plots, lines = omit_unavailable_plots(grader, name, plots)
    panel_rows = [compute_panels(grader, plot, option_values) for plot in plots]

    exercise_name = config.find_exercise(grader.key.graded_exercises, name).name
    saved_path = _render_figure(
        panel_rows,
        title=exercise_name,
        output_path=output_path,
        fallback_path=workspace.root / "pictures" / f"{exercise_name}.png",
    )
    if saved_path:
        lines.append(f"Saved the plot to {saved_path}")
    if not option_values and (default_flags := _format_default_flags(plots)):
        lines.append(f"To experiment, change these: grader show {name} {default_flags}")
    return lines


def _render_figure(
    panel_rows: list[list[Panel]], *, title: str, output_path: Path | None, fallback_path: Path
) -> Path | None:
    """Return the path that the figure was saved to, or None if it was shown in a window."""
    # These are slow imports, which a notebook does not need. Only a window needs pyplot.
    from matplotlib.figure import Figure

    from grader.reporting.matplotlib_figures import PanelCanvas

    if output_path:
        figure = Figure()
    else:
        import matplotlib.pyplot as plt

        figure = plt.figure(title)
    PanelCanvas(figure, panel_rows)
    if figure.canvas.required_interactive_framework:
        plt.show()
        return None
    saved_path = output_path or fallback_path
    saved_path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(saved_path, dpi=_IMAGE_DPI)
    return saved_path


def _format_default_flags(plots: list[PlotSpec]) -> str:
    """Return each distinct option of `plots` with its default, as in "--steps 50"."""
    flags = (
        f"--{name} {option.default:g}" for plot in plots for name, option in plot.options.items()
    )
    return " ".join(dict.fromkeys(flags))
