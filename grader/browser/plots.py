"""The page's plots of the learner's results, and their sliders."""

from collections.abc import Mapping

from grader import config
from grader.browser.images import render_images
from grader.browser.page_grader import PageGrader
from grader.browser.replies import Image, PlotReply, Slider
from grader.learner import show
from grader.learner.slider_values import compute_slider_values
from grader.models.answer_key import PlotSpec


class PlotDrawer:
    """Draws the plots of the files that `grader` has."""

    def __init__(self, grader: PageGrader) -> None:
        self.grader = grader
        # By the id of a plot, its latest option values and images. A slider may not affect it.
        self._latest_by_plot: dict[int, tuple[dict[str, float], list[Image]]] = {}

    def draw_plots(self, name: str, option_values: Mapping[str, float]) -> PlotReply:
        """Return the plots of the function or exercise `name`, with a slider for each option.

        A plot whose functions are not written is omitted, because the expected plot alone would
        answer a lesson's question.
        """
        key = self.grader.key
        if config.find_exercise(key.exercises, name) not in key.graded_exercises:
            return PlotReply(sliders=[], plots=[], notes=[])
        show.select_plots(key, name, option_values)  # Validates `option_values`.
        plots = []
        missing_names = []
        for plot in show.find_plots(key, name):
            if names := show.find_missing_functions(self.grader, plot):
                missing_names += names
            else:
                plots.append(plot)
        notes = []
        if missing_names:
            subject = "For more plots" if plots else "To see the plot"
            notes.append(f"{subject}, write {', '.join(dict.fromkeys(missing_names))}.")

        limitations = [self._find_limitation(plot) for plot in plots]
        notes += [f"A plot is not shown. {each}" for each in dict.fromkeys(limitations) if each]
        plots = [plot for plot, reason in zip(plots, limitations, strict=True) if not reason]
        return PlotReply(
            sliders=_build_sliders(plots, option_values),
            plots=[self._draw_plot(plot, option_values) for plot in plots],
            notes=notes,
        )

    def _find_limitation(self, plot: PlotSpec) -> str | None:
        """Return why the browser cannot run one of the functions that `plot` calls, or None."""
        # This may need other workers, so it precedes the drawing, whose worker is then kept.
        self.grader.find_plot_faults(plot)
        functions = map(self.grader.key.get_function, plot.script.required_functions)
        return next(filter(None, map(self.grader.find_limitation, functions)), None)

    def _draw_plot(self, plot: PlotSpec, option_values: Mapping[str, float]) -> list[Image]:
        values = show.fill_option_values(plot.options, option_values)
        latest_values, images = self._latest_by_plot.get(id(plot), (None, []))
        if values != latest_values:
            images = render_images(show.compute_panels(self.grader, plot, values))
            self._latest_by_plot[id(plot)] = values, images
        return images


def _build_sliders(plots: list[PlotSpec], option_values: Mapping[str, float]) -> list[Slider]:
    options = show.collect_options(plots)
    return [
        Slider(name=name, values=compute_slider_values(options[name], value), value=value)
        for name, value in show.fill_option_values(options, option_values).items()
    ]
