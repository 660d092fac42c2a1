"""Colours, sizes, number formats and PNG output that all figures share."""

from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image, ImageColor

WIDTH_INCHES = 4.4

BLUE = "#005a8e"  # The model, or a loss curve.
ORANGE = "#b34700"  # A residual, an update, or the subject of the figure.
GREEN = "#00694c"  # A minimum, or a tangent.
DARK_GREY = "#333333"  # Data and text.

FILL_OPACITY = 0.14
FAINT_OPACITY = 0.33
MEDIUM_OPACITY = 0.55
PALETTE_OPACITIES = (FILL_OPACITY, FAINT_OPACITY, MEDIUM_OPACITY, 0.78, 1)


def blend_with_white(color: str, opacity: float) -> str:
    """Return the opaque colour that `color` has at `opacity` on a white background."""
    red, green, blue = (1 - opacity * (1 - channel) for channel in to_rgb(color))
    return to_hex((red, green, blue))


LIGHT_GREY = blend_with_white(DARK_GREY, FAINT_OPACITY)  # Contours and guides.
MEDIUM_GREY = blend_with_white(DARK_GREY, MEDIUM_OPACITY)  # Axes.
LIGHT_BLUE = blend_with_white(BLUE, FAINT_OPACITY)  # A curve under its tangents and secants.

RC_PARAMS: dict[Any, Any] = {
    "figure.dpi": 130,
    "figure.constrained_layout.h_pad": 0.07,
    "figure.constrained_layout.w_pad": 0.06,
    "font.size": 12,
    "text.color": DARK_GREY,
    "lines.linewidth": 2,
    "axes.edgecolor": MEDIUM_GREY,
    "axes.labelcolor": DARK_GREY,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "xtick.color": MEDIUM_GREY,
    "ytick.color": MEDIUM_GREY,
    "xtick.labelcolor": DARK_GREY,
    "ytick.labelcolor": DARK_GREY,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
}


def format_number(value: float, signed: bool = False) -> str:
    """Return `value` to at most two decimals, with a minus sign (U+2212) if it is negative."""
    sign_option = "+" if signed else ""
    return f"{round(float(value), 2):{sign_option}zg}".replace("-", "−")


def format_vector(values: ArrayLike) -> str:
    """Return `values` in the form "(1, −2)"."""
    return "(" + ", ".join(format_number(value) for value in np.ravel(values)) + ")"


def format_line(theta: np.ndarray, variable: str = "x") -> str:
    """Return the line whose bias and weight are `theta` in the form "1 + 2x"."""
    bias, weight = theta
    return f"{format_number(bias)} + {format_number(weight)}{variable}"


def build_palette() -> Image.Image:
    """Return an image whose palette is white, and each colour at each of PALETTE_OPACITIES."""
    colors = ["white"] + [
        blend_with_white(color, opacity)
        for color in (DARK_GREY, BLUE, ORANGE, GREEN)
        for opacity in PALETTE_OPACITIES
    ]
    image = Image.new("P", (1, 1))
    image.putpalette([channel for color in colors for channel in ImageColor.getrgb(color)])
    return image


def save_png(figure: Figure, path: Path) -> None:
    """Write `figure` to `path` as a palette PNG, which is small enough to embed in a notebook."""
    buffer = BytesIO()
    figure.savefig(buffer, format="png")
    image = Image.open(buffer).convert("RGB")
    image.quantize(palette=build_palette(), dither=Image.Dither.NONE).save(path, optimize=True)
