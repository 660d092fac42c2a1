"""The unit of text output, which pytest, the terminal and the notebook each print their own way."""

from typing import NamedTuple


class StyledLine(NamedTuple):
    """One line of text and its color."""

    text: str
    color: str | None = None  # An ANSI color name, such as "red". None is the default color.
