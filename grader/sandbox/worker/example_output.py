"""Formats the outcome of a docstring's example in the notation of its expected output."""

import re

import numpy as np

_MAX_CHARACTERS = 500
_SIGNIFICANT_DIGITS = 10  # Few enough to hide rounding error.
_WHOLE_FLOAT_PATTERN = re.compile(r"\d\.0\b")


def format_actual_value(value: object, expected: str) -> str:
    """Return `value` as one line that can be compared with the text `expected`.

    An array is written as a list, unless `expected` has an array's repr. A whole float has a
    decimal point only if one in `expected` has.
    """
    if "array(" in expected:
        return _truncate_text(" ".join(repr(value).split()))
    has_point = _WHOLE_FLOAT_PATTERN.search(expected) is not None
    return _truncate_text(_format_value(value, has_point))


def format_exception_line(error: BaseException) -> str:
    return _truncate_text(" ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":"))


def _format_value(value: object, has_point: bool) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        rounded = float(f"{value:.{_SIGNIFICANT_DIGITS}g}") + 0.0  # The sum turns -0.0 into 0.0.
        return repr(rounded) if has_point else repr(rounded).removesuffix(".0")
    if isinstance(value, list | tuple):
        items = ", ".join(_format_value(item, has_point) for item in value[:_MAX_CHARACTERS])
        if isinstance(value, list):
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    return re.sub(r"\s*\n\s*", " ", repr(value))


def _truncate_text(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}..."
