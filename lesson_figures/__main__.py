"""Write the figures as PNG files: all of them, or those named on the command line."""

import argparse
import inspect
from collections.abc import Callable

import matplotlib.style
from matplotlib.figure import Figure

from lesson_figures import (
    PROJECT_DIRECTORY,
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
)
from lesson_figures.style import RC_PARAMS, save_png

OUTPUT_DIRECTORY = PROJECT_DIRECTORY / "exercises" / "figures"
LESSON_MODULES = (
    lesson01,
    lesson02,
    lesson03,
    lesson04,
    lesson05,
    lesson06,
    lesson07,
    lesson08,
    lesson09,
)


def find_figure_functions() -> dict[str, Callable[[], Figure]]:
    """Return the `draw_*` functions by figure name: `draw_loss_curve` draws "loss-curve"."""
    return {
        name.removeprefix("draw_").replace("_", "-"): function
        for module in LESSON_MODULES
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if name.startswith("draw_")
    }


def main() -> None:
    figure_functions = find_figure_functions()
    parser = argparse.ArgumentParser(prog="python -m lesson_figures", description=__doc__)
    parser.add_argument("names", nargs="*", choices=list(figure_functions), metavar="NAME")
    names = parser.parse_args().names or list(figure_functions)

    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    matplotlib.style.use(["default", RC_PARAMS])
    for name in names:
        path = OUTPUT_DIRECTORY / f"{name}.png"
        save_png(figure_functions[name](), path)
        print(f"{path.relative_to(PROJECT_DIRECTORY)}: {path.stat().st_size / 1000:.1f} kB")


if __name__ == "__main__":
    main()
