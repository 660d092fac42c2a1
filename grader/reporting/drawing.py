"""The primitives that a panel is made of, and the measurement of text.

Coordinates are in pixels from the top left corner of the axes, and y points down.
"""

import unicodedata
from typing import Literal, NamedTuple

import numpy as np

# Two panels fit across a feedback page, and one fits across a phone without being scaled down.
PANEL_WIDTH = 340
AXES_LEFT = 52
AXES_WIDTH = 272
AXES_HEIGHT = 204
AXES_SIZE = np.array([AXES_WIDTH, AXES_HEIGHT])
FONT_SIZE = 12
TEXT_COLOR = "#1b1b1b"

# As multiples of the font size, in DejaVu Sans, which is wider than other common fonts.
_DEFAULT_CHARACTER_WIDTH = 0.64
_WIDTH_BY_CHARACTER = {
    **dict.fromkeys(" \xa0.,:;'!|/ijlI", 0.33),
    **dict.fromkeys("()[]-frt", 0.41),
    **dict.fromkeys("cksvxyz_", 0.57),
    **dict.fromkeys("ABCDGHNOQRUVXZ=+−×<>↑↓w", 0.82),
    **dict.fromkeys("mMW%@…", 1.0),
}


class Line(NamedTuple):
    """A polyline."""

    xy: np.ndarray  # A row of nan breaks it.
    color: str
    width: float = 1.5
    dashes: tuple[float, ...] = ()  # Alternating lengths of dash and gap.


class Polygon(NamedTuple):
    """A filled polygon without an outline."""

    xy: np.ndarray
    color: str
    opacity: float = 1


class Dots(NamedTuple):
    """Filled circles."""

    xy: np.ndarray
    color: str
    diameter: float


Shape = Line | Polygon | Dots


class Text(NamedTuple):
    """One line of text."""

    x: float
    y: float  # Of the baseline.
    content: str
    anchor: Literal["start", "middle", "end"] = "middle"
    size: float = FONT_SIZE
    color: str = TEXT_COLOR
    is_bold: bool = False


def measure_text(text: str, size: float = FONT_SIZE) -> float:
    """Return an estimate of the width of `text`, which errs on the large side."""
    return size * sum(map(_get_character_width, text))


def wrap_text(text: str, max_width: float) -> list[str]:
    """Split `text` into lines at spaces, and also inside a word that exceeds `max_width`."""
    # No-break spaces keep each "name = value" on one line.
    words = text.replace("\n", " ").replace(" = ", "\xa0=\xa0").split(" ")
    lines: list[str] = []
    for word in filter(None, words):
        if lines and measure_text(f"{lines[-1]} {word}") <= max_width:
            lines[-1] += f" {word}"
        else:
            lines += _split_word(word, max_width)
    return lines


def _split_word(word: str, max_width: float) -> list[str]:
    if measure_text(word) <= max_width:
        return [word]
    parts = [""]
    for character in word:
        if measure_text(parts[-1] + character) > max_width:
            parts.append("")
        parts[-1] += character
    return parts


def _get_character_width(character: str) -> float:
    if character in _WIDTH_BY_CHARACTER:
        return _WIDTH_BY_CHARACTER[character]
    return 1.0 if unicodedata.east_asian_width(character) in "WF" else _DEFAULT_CHARACTER_WIDTH
