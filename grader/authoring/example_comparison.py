"""Compares the repr of a solution's result with the output that a stub's `>>>` example shows."""

import math
import re

_NUMBER_PATTERN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?")
_NUMPY_NAME_PATTERN = re.compile(r"np\.\w+")
_CONTAINER_SYNTAX_PATTERN = re.compile(r"array|[\s()\[\],]")

_MIN_ROUNDED_DECIMAL_COUNT = 3  # A number that is shown with fewer decimals is taken as exact.
_MAX_ROUNDING_ERROR = 0.51  # In units of the last decimal shown.
_RELATIVE_TOLERANCE = 1e-7
_ABSOLUTE_TOLERANCE = 1e-9


def is_matching_output(actual: str, expected: str) -> bool:
    """Return whether the repr `actual` matches the example's output, `expected`.

    An output with strings may differ in its quote style. Any other output may omit `array(...)`,
    NumPy's type names and brackets, and may round its numbers.
    """
    if "'" in expected or '"' in expected:
        single_quoted = expected.replace('"', "'")
        return actual == expected or actual.replace(", ", "") == single_quoted.replace(", ", "")
    actual = _NUMPY_NAME_PATTERN.sub("", actual)  # The 64 of np.float64 is not a number.
    expected = _NUMPY_NAME_PATTERN.sub("", expected)
    if _mask_numbers(actual) != _mask_numbers(expected):
        return False
    number_pairs = zip(
        _NUMBER_PATTERN.findall(actual), _NUMBER_PATTERN.findall(expected), strict=False
    )
    return all(_is_rounded_value(literal, float(value)) for value, literal in number_pairs)


def _mask_numbers(text: str) -> str:
    """Return `text` with "#" for each number, and without whitespace or container syntax."""
    return _CONTAINER_SYNTAX_PATTERN.sub("", _NUMBER_PATTERN.sub("#", text))


def _is_rounded_value(literal: str, value: float) -> bool:
    """Return whether `literal` is `value`, to the precision that `literal` shows."""
    decimal_count = len(literal.partition(".")[2])
    tolerance = _ABSOLUTE_TOLERANCE
    if decimal_count >= _MIN_ROUNDED_DECIMAL_COUNT and "e" not in literal:
        tolerance = _MAX_ROUNDING_ERROR * 10.0**-decimal_count
    return math.isclose(value, float(literal), rel_tol=_RELATIVE_TOLERANCE, abs_tol=tolerance)
