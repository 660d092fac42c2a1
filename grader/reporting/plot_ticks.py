"""Chooses the ticks of a plot's axes."""

import math
from typing import NamedTuple

import numpy as np

from grader.reporting.drawing import AXES_WIDTH, measure_text
from grader.reporting.plot_limits import Viewport

_MAX_INTERVAL_COUNT = 7.5
_MIN_LABEL_GAP = 8  # In pixels.
_MIN_DECADES_FOR_POWERS = 2.5  # A shorter logarithmic axis has ticks between the powers of ten.
_MAX_DECIMAL_EXPONENT = 4  # A larger power of ten is written as "1e5", and likewise a smaller.
_MAX_FLOAT_EXPONENT = 300


class Tick(NamedTuple):
    """A labeled position on an axis."""

    position: float  # In pixels.
    label: str


def compute_ticks(viewport: Viewport, axis: int) -> list[Tick]:
    """Return the ticks of the x axis if `axis` is 0, or else of the y axis."""
    lower, upper = float(viewport.limits.lower[axis]), float(viewport.limits.upper[axis])
    if axis == 1 and viewport.is_logarithmic:
        label_by_coordinate = _choose_logarithmic_labels(lower, upper)
    else:
        min_interval = 1 if axis == 0 and viewport.has_integer_x else 0
        label_by_coordinate = _choose_linear_labels(lower, upper, min_interval)
    coordinates = np.array(list(label_by_coordinate))
    positions = viewport.convert_to_pixels(coordinates[:, None])[:, axis].tolist()
    ticks = list(map(Tick, positions, label_by_coordinate.values()))
    if axis == 0 and len(ticks) > 1:
        label_width = max(measure_text(tick.label) for tick in ticks) + _MIN_LABEL_GAP
        spacing = min(abs(positions[1] - positions[0]), AXES_WIDTH)
        return ticks[:: math.ceil(label_width / spacing)]
    return ticks


def format_number(value: float, digit_count: int = 3) -> str:
    """Return `value` to `digit_count` significant digits, with an exponent only if extreme."""
    rounded_value = float(f"{value:.{digit_count}g}") + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    if not math.isfinite(rounded_value):
        return f"{value:.{digit_count}g}"
    mantissa, exponent = f"{rounded_value:.{digit_count - 1}e}".split("e")
    if abs(int(exponent)) <= _MAX_DECIMAL_EXPONENT:
        return f"{rounded_value:.15g}"
    return f"{float(mantissa):.15g}e{int(exponent)}"


def _choose_linear_labels(lower: float, upper: float, min_interval: float = 0) -> dict[float, str]:
    values = _list_multiples(lower, upper, max(min_interval, _choose_interval(upper - lower)))
    return {value: format_number(value, digit_count=13) for value in values}


def _choose_logarithmic_labels(lower: float, upper: float) -> dict[float, str]:
    if upper - lower >= _MIN_DECADES_FOR_POWERS or abs(upper) > _MAX_FLOAT_EXPONENT:
        exponents = _list_multiples(lower, upper, max(1, _choose_interval(upper - lower)))
        return {exponent: _format_power_of_ten(round(exponent)) for exponent in exponents}
    values = [
        digit * 10.0**exponent
        for exponent in range(math.floor(lower), math.ceil(upper))
        for digit in (1, 2, 5)
        if lower <= exponent + math.log10(digit) <= upper
    ]
    if len(values) < 3:
        values = list(_choose_linear_labels(10**lower, 10**upper))
    return {math.log10(value): format_number(value, digit_count=13) for value in values}


def _format_power_of_ten(exponent: int) -> str:
    is_decimal = abs(exponent) <= _MAX_DECIMAL_EXPONENT
    return format_number(10.0**exponent) if is_decimal else f"1e{exponent}"


def _choose_interval(extent: float) -> float:
    """Return 1, 2 or 5 times a power of ten."""
    power_of_ten = 10.0 ** math.floor(math.log10(extent / _MAX_INTERVAL_COUNT))
    intervals = (power_of_ten * multiplier for multiplier in (1, 2, 5, 10, 20))
    return next(interval for interval in intervals if extent / interval <= _MAX_INTERVAL_COUNT)


def _list_multiples(lower: float, upper: float, interval: float) -> list[float]:
    multiples = range(math.ceil(lower / interval), math.floor(upper / interval) + 1)
    return [multiple * interval for multiple in multiples]
