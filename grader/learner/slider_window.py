"""A matplotlib figure with panels above, and a slider for each plot option below."""

from collections.abc import Callable, Mapping

from matplotlib.figure import Figure
from matplotlib.widgets import Slider

from grader.learner.slider_values import compute_slider_values
from grader.models.answer_key import PlotOption
from grader.reporting.matplotlib_figures import PanelCanvas
from grader.reporting.plot_layout import Panel

_SLIDER_ROW_INCHES = 0.35


class SliderWindow:
    """Redraws the panels when a slider is released, because each redraw runs the learner's code."""

    def __init__(
        self,
        figure: Figure,
        options: Mapping[str, PlotOption],
        initial_values: Mapping[str, float],
        compute_panels: Callable[[Mapping[str, float]], list[list[Panel]]],
    ) -> None:
        self._figure = figure
        self._compute_panels = compute_panels
        self._drawn_values = dict(initial_values)
        footer_inches = _SLIDER_ROW_INCHES * (len(options) + 0.5)
        self._canvas = PanelCanvas(figure, compute_panels(initial_values), footer_inches)
        self._choices = {
            name: compute_slider_values(option, initial_values[name])
            for name, option in options.items()
        }
        self.sliders = {name: self._create_slider(name, initial_values[name]) for name in options}
        self._position_sliders()
        figure.canvas.mpl_connect("resize_event", lambda event: self._position_sliders())
        figure.canvas.mpl_connect("button_release_event", lambda event: self._redraw_panels())

    def get_values(self) -> dict[str, float]:
        return {name: self._choices[name][int(slider.val)] for name, slider in self.sliders.items()}

    def _create_slider(self, name: str, initial_value: float) -> Slider:
        """Return a slider whose own value is an index into the choices of the option `name`."""
        choices = self._choices[name]
        slider = Slider(
            self._figure.add_axes((0, 0, 1, 1)),
            name,
            valmin=0,
            valmax=max(len(choices) - 1, 0.5),  # Matplotlib needs a range, even for one choice.
            valinit=choices.index(initial_value),
            valstep=range(len(choices)),
            initcolor="none",
        )
        slider.valtext.set_text(f"{initial_value:g}")
        slider.on_changed(lambda index: slider.valtext.set_text(f"{choices[int(index)]:g}"))
        return slider

    def _position_sliders(self) -> None:
        row_height = _SLIDER_ROW_INCHES / self._figure.get_figheight()
        for row, slider in enumerate(reversed(self.sliders.values())):
            slider.ax.set_position((0.16, (row + 0.4) * row_height, 0.68, 0.7 * row_height))

    def _redraw_panels(self) -> None:
        values = self.get_values()
        if values != self._drawn_values:
            self._drawn_values = values
            self._canvas.replace_panels(self._compute_panels(values))
