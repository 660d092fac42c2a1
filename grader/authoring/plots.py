"""Builds the PlotSpec of a declared picture, with the series that the solutions produce."""

import inspect
from typing import get_args

from grader.authoring.driver_scripts import build_driver_script
from grader.authoring.errors import CourseDefinitionError, attribute_errors, get_definition_location
from grader.authoring.loader import collect_solutions
from grader.authoring.specs import PictureSpec
from grader.models.answer_key import DriverScript, PlotOption, PlotSpec
from grader.models.call_result import PlotSeries, SeriesStyle
from grader.sandbox.worker.calls import execute_driver_script
from grader.sandbox.worker.plotting.agg import AggRecorder, get_agg_recorder
from grader.sandbox.worker.plotting.fake import FakeMatplotlib, UnsupportedPlotCall
from grader.sandbox.worker.plotting.series import merge_series


def build_plot(picture: PictureSpec) -> PlotSpec:
    with attribute_errors("this picture", get_definition_location(picture.draw)):
        return _build_plot_spec(picture)


def _build_plot_spec(picture: PictureSpec) -> PlotSpec:
    options = _build_options(picture)
    script = build_driver_script(picture.draw)
    expected_series = _record_expected_series(script, FakeMatplotlib())
    if not expected_series:  # Real matplotlib is slow to import, so it is only the fallback.
        expected_series = _record_expected_series(script, get_agg_recorder())
    return PlotSpec(
        title=inspect.getdoc(picture.draw) or picture.draw.__name__.replace("_", " "),
        axis_labels=picture.axis_labels,
        script=script,
        options=options,
        background_series=picture.background_series,
        expected_series=expected_series,
        axis_limits=picture.axis_limits,
        has_equal_aspect=picture.has_equal_aspect,
        is_logarithmic=picture.is_logarithmic,
    )


def _build_options(picture: PictureSpec) -> dict[str, PlotOption]:
    """Return an option for each parameter of `picture.draw`, by name."""
    options = {}
    for name, parameter in inspect.signature(picture.draw).parameters.items():
        if name not in picture.range_by_option or not isinstance(parameter.default, int | float):
            raise CourseDefinitionError(
                f"the option {name} needs a number as its default, and a range: {name}=(0, 1).",
                get_definition_location(picture.draw),
            )
        options[name] = PlotOption(parameter.default, *picture.range_by_option[name])
    return options


def _record_expected_series(
    script: DriverScript, recorder: FakeMatplotlib | AggRecorder
) -> list[PlotSeries]:
    """Run `script` with the solutions, and return the series that it draws and that it yields.

    The result is empty if `recorder` does not support one of the calls.
    """
    solutions = collect_solutions()
    try:
        namespace = execute_driver_script(script, solutions, recorder.start_recording())
        yielded_series = list(namespace[script.name]() or ())
    except UnsupportedPlotCall:
        return []
    styles = get_args(SeriesStyle)
    if not all(isinstance(each, PlotSeries) and each.style in styles for each in yielded_series):
        raise CourseDefinitionError(
            f"a picture must yield mark(style, x, y), with one of the styles {', '.join(styles)}."
        )
    return [*merge_series(*recorder.get_recorded_points()), *yielded_series]
