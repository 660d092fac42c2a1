"""Chooses the values that a plot option's slider can take, in a notebook and in a window."""

import math

from grader.models.answer_key import PlotOption

_MAX_CONSECUTIVE_INTEGER = 20
_INTEGER_MANTISSAS = (10, 15, 20, 25, 30, 40, 50, 70)  # Each is multiplied by powers of ten.
_MAX_FLOAT_INTERVAL_COUNT = 40


def compute_slider_values(option: PlotOption, initial_value: float) -> list[float]:
    """Return round values in the range of `option`, with its default and `initial_value`, sorted.

    Each has the type of the default.
    """
    is_integer = isinstance(option.default, int)
    round_values = _list_round_integers(option) if is_integer else _list_round_floats(option)
    values = {value for value in round_values if option.minimum <= value <= option.maximum}
    values |= {option.minimum, option.maximum, option.default, initial_value}
    return sorted({type(option.default)(value) for value in values})


def _list_round_integers(option: PlotOption) -> list[float]:
    """Return every small integer, and then a roughly geometric sequence, with both signs."""
    digit_count = len(str(int(max(abs(option.minimum), abs(option.maximum)))))
    magnitudes = [
        *range(_MAX_CONSECUTIVE_INTEGER),
        *(mantissa * 10**power for power in range(digit_count) for mantissa in _INTEGER_MANTISSAS),
    ]
    return [sign * magnitude for magnitude in magnitudes for sign in (1, -1)]


def _list_round_floats(option: PlotOption) -> list[float]:
    """Return the multiples of a round interval, and finer values for a range that starts near 0."""
    extent = option.maximum - option.minimum
    if extent <= 0:
        return []
    power = math.floor(math.log10(extent / _MAX_FLOAT_INTERVAL_COUNT))
    intervals = (multiplier * 10.0**power for multiplier in (1, 2, 5, 10))
    interval = next(size for size in intervals if extent / size <= _MAX_FLOAT_INTERVAL_COUNT)
    multiples = range(math.floor(option.minimum / interval), math.ceil(option.maximum / interval))
    values = [multiple * interval for multiple in multiples]
    if 0 < option.minimum < interval:  # As for a learning rate, whose order of magnitude matters.
        exponents = range(math.floor(math.log10(option.minimum)), power + 1)
        fine_values = (digit * 10.0**exponent for exponent in exponents for digit in (1, 2, 5))
        values += [value for value in fine_values if value < interval]
    return [float(f"{value:.12g}") for value in values]
