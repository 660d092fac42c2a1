"""The values of a slider, and the window of `grader explore`."""

import matplotlib
import matplotlib.pyplot as plt
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from grader.learner.show import collect_options, find_plots
from grader.learner.slider_values import compute_slider_values
from grader.learner.slider_window import SliderWindow
from grader.models.answer_key import PlotOption
from grader.models.call_result import CallResult
from grader.reporting.plots import build_panels


def test_integer_slider_has_every_small_value():
    values = compute_slider_values(PlotOption(55, 0, 10_000), initial_value=33.0)
    assert {*range(21), 33, 55, 100, 1000, 10_000} <= set(values)
    assert values == sorted(values) and len(values) < 50
    assert {type(value) for value in values} == {int}


def test_float_slider_has_round_values():
    values = compute_slider_values(PlotOption(0.123, 0.001, 1.2), initial_value=5)
    assert {0.001, 0.01, 0.02, 0.123, 0.45, 0.5, 0.7, 1.0, 1.05, 1.2, 5.0} <= set(values)
    assert len(values) < 50
    assert compute_slider_values(PlotOption(1.0, 1, 1), initial_value=1) == [1.0]


def test_window_redraws_when_a_slider_is_released(answer_key):
    def compute_panels(values):
        return [build_panels(plots[0], CallResult(), [], values)]

    def send_mouse_event(name):
        position = window.sliders["steps"].ax.transAxes.transform((0.999, 0.5))
        figure.canvas.callbacks.process(name, MouseEvent(name, figure.canvas, *position, button=1))
        return " ".join(text.get_text() for text in figure.axes[0].texts)

    plots = find_plots(answer_key, "ex02")
    figure = Figure()
    initial_values = {"eta": 0.8, "start": 0.0, "steps": 33}
    window = SliderWindow(figure, collect_options(plots), initial_values, compute_panels)
    assert "Up to 33 " in send_mouse_event("button_press_event")
    assert "Up to 10000 " in send_mouse_event("button_release_event")
    assert window.get_values() == initial_values | {"steps": 10_000}


def test_with_a_display_the_window_has_sliders(workspace, run_cli, monkeypatch):
    matplotlib.use("Agg")
    monkeypatch.setattr(FigureCanvasAgg, "required_interactive_framework", "headless")
    monkeypatch.setattr(plt, "show", plt.close)
    output = run_cli("explore", "2", "--eta", 1)
    assert output == "To draw this again: grader show ex02_descent --eta 1 --start 0 --steps 50\n"


def test_without_a_display_the_plot_is_saved(workspace, run_cli):
    matplotlib.use("Agg")
    lines = run_cli("explore", "ex02", "--eta", 1).splitlines()
    assert "no sliders" in lines[0]
    assert lines[1].startswith("Saved the plot")
    assert [line.split()[0] for line in run_cli("explore", "ex01").splitlines()] == ["Saved"]
