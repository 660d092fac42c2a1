"""A rendered panel of a plot."""

from msgspec import Struct


class PanelImage(Struct):
    """An image of its own for one panel, so that the panels can wrap on a narrow screen."""

    svg: str
    alt_text: str
