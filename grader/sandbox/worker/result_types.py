"""Detects and converts results that are accepted, but are not of the type that the stub declares.

`result_ndims` has, for each value that a function returns, its number of dimensions.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

_MAX_TYPE_NAME_CHARACTERS = 40


def describe_nonstandard_type(result: Any, result_ndims: tuple[int, ...]) -> str:
    """Return a phrase such as "a column" for the first nonstandard value in `result`, or ""."""
    has_several_values = len(result_ndims) > 1 and isinstance(result, tuple | list)
    values = result if has_several_values else [result]
    for value, ndim in zip(values, result_ndims, strict=False):
        if isinstance(value, np.matrix):
            return "an np.matrix"
        if isinstance(value, np.ndarray) and (value.ndim != ndim or value.dtype.kind not in "fi"):
            return _describe_array(value)
        if not isinstance(value, np.ndarray if ndim else float | int | np.floating):
            return f"a {type(value).__name__[:_MAX_TYPE_NAME_CHARACTERS]}"
    return ""


def wrap_with_standard_types(
    function: Callable[..., Any], result_ndims: tuple[int, ...]
) -> Callable[..., Any]:
    """Return a wrapper of `function` that converts a nonstandard result to floats and arrays."""

    @functools.wraps(function)
    def call_and_convert(*args: Any, **kwargs: Any) -> Any:
        result = function(*args, **kwargs)
        if not describe_nonstandard_type(result, result_ndims):
            return result
        if len(result_ndims) > 1:
            return tuple(map(_convert_value, result, result_ndims))
        return _convert_value(result, result_ndims[0])

    return call_and_convert


def _describe_array(array: np.ndarray) -> str:
    if array.ndim != 2:
        return "an array"
    return "a column" if array.shape[1] == 1 else "a row"


def _convert_value(value: Any, ndim: int) -> Any:
    array = np.asarray(np.real(value), dtype=float)
    if ndim == 0 and array.size == 1:
        return array.item()
    return np.atleast_1d(array.squeeze()) if ndim == 1 else array
