"""The keyword arguments that the fake matplotlib accepts, with a validator for each.

A validator passes only values that the real matplotlib is certain to accept. It may reject valid
values too: the call then falls back to the real matplotlib, which costs only time.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

Validator = Callable[[Any], bool]

_NUMBER_TYPES = (int, float, np.integer)
MARKER_PATTERN = r"[.,ov^<>sp*hH+xXDd]"
LINE_STYLE_PATTERN = r"--|-\.|-|:"
COLOR_LETTER_PATTERN = r"[bgrcmykw]"
COLORMAP_NAMES = """viridis plasma inferno magma cividis coolwarm cool hot jet rainbow autumn winter
    spring summer Blues Reds Greens Oranges Purples Greys OrRd tab10""".split()
# Those of CSS.
_COLOR_NAMES = """aliceblue antiquewhite aqua aquamarine azure beige bisque black blanchedalmond
    blue blueviolet brown burlywood cadetblue chartreuse chocolate coral cornflowerblue cornsilk
    crimson cyan darkblue darkcyan darkgoldenrod darkgray darkgreen darkgrey darkkhaki darkmagenta
    darkolivegreen darkorange darkorchid darkred darksalmon darkseagreen darkslateblue darkslategray
    darkslategrey darkturquoise darkviolet deeppink deepskyblue dimgray dimgrey dodgerblue firebrick
    floralwhite forestgreen fuchsia gainsboro ghostwhite gold goldenrod gray green greenyellow grey
    honeydew hotpink indianred indigo ivory khaki lavender lavenderblush lawngreen lemonchiffon
    lightblue lightcoral lightcyan lightgoldenrodyellow lightgray lightgreen lightgrey lightpink
    lightsalmon lightseagreen lightskyblue lightslategray lightslategrey lightsteelblue lightyellow
    lime limegreen linen magenta maroon mediumaquamarine mediumblue mediumorchid mediumpurple
    mediumseagreen mediumslateblue mediumspringgreen mediumturquoise mediumvioletred midnightblue
    mintcream mistyrose moccasin navajowhite navy oldlace olive olivedrab orange orangered orchid
    palegoldenrod palegreen paleturquoise palevioletred papayawhip peachpuff peru pink plum
    powderblue purple rebeccapurple red rosybrown royalblue saddlebrown salmon sandybrown seagreen
    seashell sienna silver skyblue slateblue slategray slategrey snow springgreen steelblue tan teal
    thistle tomato turquoise violet wheat white whitesmoke yellow yellowgreen""".split()
_COLOR_PATTERN = (
    rf"{COLOR_LETTER_PATTERN}|C\d|#[0-9a-fA-F]{{6}}|0\.\d+"
    r"|(tab:)?(blue|orange|green|red|purple|brown|pink|gr[ae]y|olive|cyan)"
    rf"|{'|'.join(_COLOR_NAMES)}"
)
_KEYWORD_BY_ALIAS = {
    "lw": "linewidth",
    "ls": "linestyle",
    "ms": "markersize",
    "mfc": "markerfacecolor",
    "mec": "markeredgecolor",
    "mew": "markeredgewidth",
    "horizontalalignment": "ha",
    "verticalalignment": "va",
}
_CONFLICTING_KEYWORDS = (
    {"c", "color"},
    {"color", "colors"},
    {"edgecolor", "edgecolors"},
    {"facecolor", "facecolors"},
    {"linestyle", "linestyles"},
    {"linewidth", "linewidths"},
)


class Shade:
    """The color that a fake colormap returns.

    It has no components, so any use except as a color raises, and falls back to real matplotlib.
    """


def _build_text_validator(pattern: str) -> Validator:
    match_text = re.compile(pattern).fullmatch
    return lambda value: type(value) is str and bool(match_text(value))


def _build_range_validator(minimum: float, maximum: float) -> Validator:
    return lambda value: isinstance(value, _NUMBER_TYPES) and bool(minimum <= value <= maximum)


def _build_pair_validator(is_valid_item: Validator) -> Validator:
    return lambda value: (
        type(value) in (tuple, list) and len(value) == 2 and all(map(is_valid_item, value))
    )


is_coordinate = _build_range_validator(-1e100, 1e100)
is_coordinate_pair = _build_pair_validator(is_coordinate)
is_number_pair = _build_pair_validator(lambda value: is_coordinate(value) or type(value) is float)
_is_color_text = _build_text_validator(_COLOR_PATTERN)
_is_marker = _build_text_validator(MARKER_PATTERN)
_is_size = _build_range_validator(0, 1000)
_is_fraction = _build_range_validator(0, 1)
_is_font_size_number = _build_range_validator(1, 1000)
_is_font_size_name = _build_text_validator("(xx?-)?(small|large)|medium")
_VISIBLE_LINE_STYLE_PATTERN = f"{LINE_STYLE_PATTERN}|solid|dashed|dotted"
INVISIBLE_LINE_STYLES = ("", "None", "none")


def _is_color(value: Any) -> bool:
    is_rgb = type(value) is tuple and len(value) in (3, 4) and all(map(_is_fraction, value))
    return is_rgb or _is_color_text(value) or type(value) is Shade


def _is_color_or_none(value: Any) -> bool:
    return _is_color(value) or (type(value) is str and value == "none")


def _is_font_size(value: Any) -> bool:
    return _is_font_size_number(value) or _is_font_size_name(value)


def _is_label(value: Any) -> bool:
    return value is None or type(value) is str


_ARTIST_KEYWORDS: dict[str, Validator] = {
    "color": _is_color,
    "alpha": _is_fraction,
    "zorder": _is_size,
}
GRID_KEYWORDS = _ARTIST_KEYWORDS | {
    "linewidth": _is_size,
    "linestyle": _build_text_validator(_VISIBLE_LINE_STYLE_PATTERN),
}
INFINITE_LINE_KEYWORDS = GRID_KEYWORDS | {"label": _is_label}  # For axhline, axvline and axline.
PLOT_KEYWORDS = INFINITE_LINE_KEYWORDS | {
    "c": _is_color,
    "linestyle": _build_text_validator(
        "|".join([_VISIBLE_LINE_STYLE_PATTERN, *INVISIBLE_LINE_STYLES])
    ),
    "marker": _is_marker,
    "markersize": _is_size,
    "markerfacecolor": _is_color_or_none,
    "markeredgecolor": _is_color_or_none,
    "markeredgewidth": _is_size,
}
LINE_COLLECTION_KEYWORDS = INFINITE_LINE_KEYWORDS | {  # For hlines and vlines.
    "colors": _is_color,
    "linestyles": _build_text_validator(_VISIBLE_LINE_STYLE_PATTERN),
}
SCATTER_KEYWORDS = _ARTIST_KEYWORDS | {
    "label": _is_label,
    "c": _is_color_text,
    "cmap": _build_text_validator("|".join(COLORMAP_NAMES)),
    "edgecolor": _is_color_or_none,
    "edgecolors": _is_color_or_none,
    "facecolor": _is_color_or_none,
    "facecolors": _is_color_or_none,
    "linewidth": _is_size,
    "linewidths": _is_size,
    "marker": _is_marker,
    "s": _is_size,
}
TEXT_KEYWORDS: dict[str, Validator] = {
    "color": _is_color,
    "fontsize": _is_font_size,
    "fontweight": _build_text_validator("bold|normal"),
    "ha": _build_text_validator("left|center|right"),
    "va": _build_text_validator("top|center|bottom"),
    "rotation": _build_range_validator(0, 360),
}
ARROW_KEYWORDS: dict[str, Validator] = {
    "arrowstyle": _build_text_validator(r"->|-\|>|<-"),
    "color": _is_color,
    "alpha": _is_fraction,
    "linewidth": _is_size,
}
LEGEND_KEYWORDS = {
    "frameon": lambda value: type(value) is bool,
    "title": _is_label,
    "fontsize": _is_font_size,
    "loc": _build_text_validator("best|center|(upper|lower) (left|right|center)"),
}
FIGURE_KEYWORDS = {
    "figsize": _build_pair_validator(_build_range_validator(1, 30)),
    "dpi": _build_range_validator(10, 600),
}


def validate_keywords(kwargs: dict[str, Any], validators: dict[str, Validator]) -> dict[str, Any]:
    """Return `kwargs` with its aliases expanded.

    Raises ValueError if a property is given twice, has no entry in `validators`, or is invalid.
    """
    if not kwargs:
        return kwargs
    expanded = dict(zip(_expand_aliases(*kwargs), kwargs.values(), strict=True))
    for name, value in expanded.items():
        if name not in validators or not validators[name](value):
            raise ValueError(f"the keyword {name!r} or its value is not supported")
    return expanded


@lru_cache
def _expand_aliases(*keywords: str) -> tuple[str, ...]:
    """Return the full name of each of `keywords`. Raises ValueError if two set one property."""
    names = tuple(_KEYWORD_BY_ALIAS.get(keyword, keyword) for keyword in keywords)
    has_conflict = any(pair.issubset(names) for pair in _CONFLICTING_KEYWORDS)
    if has_conflict or len(set(names)) < len(names):
        raise ValueError(f"the keywords {list(keywords)} set one property twice")
    return names
