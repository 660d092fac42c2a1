"""The colors of the pages' design."""

import re

import pytest

from grader.reporting.html import get_template

MIN_TEXT_CONTRAST = 4.5  # WCAG 2, level AA.
MIN_CONTROL_CONTRAST = 3
SURFACES = ["background", "surface", "surface-muted"]
STATUSES = ["accent", "success", "warning", "danger"]
TOKEN_COLORS = ["code-keyword", "code-string", "code-number"]
# Each has a foreground, its backgrounds, and the minimum contrast.
COLOR_PAIRS = [
    *(
        (name, [*SURFACES, *(f"{status}-soft" for status in STATUSES)], MIN_TEXT_CONTRAST)
        for name in ("text", "text-muted", *STATUSES)
    ),
    *(
        (name, [*SURFACES, "code-mark-background"], MIN_TEXT_CONTRAST)
        for name in ("text", "text-muted", *TOKEN_COLORS)
    ),
    ("accent-text", ["accent"], MIN_TEXT_CONTRAST),
    ("control-border", SURFACES, MIN_CONTROL_CONTRAST),
]


def compute_luminance(hex_digits):
    if len(hex_digits) == 3:
        hex_digits = "".join(2 * digit for digit in hex_digits)
    channels = [byte / 255 for byte in bytes.fromhex(hex_digits)]
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_colors_have_enough_contrast(scheme):
    pattern = r"--(?P<name>[\w-]+): light-dark\(#(?P<light>\w+), #(?P<dark>\w+)\)"
    matches = re.finditer(pattern, get_template("design.css").render())
    luminances = {match["name"]: compute_luminance(match[scheme]) for match in matches}
    for foreground, backgrounds, min_contrast in COLOR_PAIRS:
        for background in backgrounds:
            darker, lighter = sorted([luminances[foreground], luminances[background]])
            assert (lighter + 0.05) / (darker + 0.05) >= min_contrast, (foreground, background)
