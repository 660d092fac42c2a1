"""Converts a result to the solution's types, so that a validator need accept only those."""

import numbers
from collections import deque
from collections.abc import Mapping, Set, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np

from grader.models.pandas_conversion import (
    convert_pandas_value,
    decode_table,
    encode_table,
    is_pandas_table,
)
from grader.models.result_types import SCALAR_TYPE_NAMES, ResultType, sort_keys

_SEQUENCE_TYPES = (list, tuple, deque, range)
_MAX_EXACT_INTEGER = 2**53  # Of a float.


def convert_to_builtin_types(result: Any) -> Any:
    """Return `result` with the types that `plain_data` lacks, such as a namedtuple, replaced."""
    result = convert_pandas_value(result)
    if isinstance(result, np.ndarray) and result.dtype.kind == "O":
        return convert_to_builtin_types(result.tolist())
    if isinstance(result, np.ndarray):
        return np.asarray(result)
    if is_pandas_table(result):  # A cell of an unsupported type becomes its text.
        return decode_table(encode_table(result))
    if isinstance(result, Mapping):
        return dict(map(convert_to_builtin_types, result.items()))
    if isinstance(result, frozenset | tuple):
        base_type = tuple if isinstance(result, tuple) else frozenset
        return base_type(map(convert_to_builtin_types, result))
    if isinstance(result, Set):
        return set(map(convert_to_builtin_types, result))
    if isinstance(result, list | deque | ValuesView):
        return list(map(convert_to_builtin_types, result))
    return result


def convert_result(result: Any, result_type: ResultType | None) -> Any:
    """Return `result` with `result_type`. Any part that is not compatible with it is unchanged."""
    if isinstance(result, np.ndarray | np.generic) and not result.ndim:
        result = result.item()
    if result_type is None:
        return result
    match result_type.name:
        case "ndarray":
            return _convert_to_array(result, result_type)
        case "list" | "tuple":
            return _convert_to_sequence(result, result_type)
        case "Series" if isinstance(result, np.ndarray | list | tuple):
            return _convert_to_series(result)
        case "set" | "frozenset" if isinstance(result, Set):
            return set(result) if result_type.name == "set" else frozenset(result)
        case "dict" if isinstance(result, dict):
            return _convert_dict_values(result, result_type)
        case "int" | "float":
            return _convert_to_number(result, result_type.name)
    return result


def _convert_to_array(result: Any, result_type: ResultType) -> Any:
    if result is None or isinstance(result, str | Mapping | Set):
        return result
    try:
        array = np.asarray(result)
    except ValueError:  # Its items differ in shape.
        return result
    squeezed = array.squeeze()
    if squeezed.shape == tuple(length for length in result_type.shape if length != 1):
        array = array.reshape(result_type.shape)
    elif len(result_type.shape) == 1 and squeezed.ndim <= 1:
        array = array.reshape(-1)
    return _convert_dtype(array, result_type.item_types[0].name)


def _convert_dtype(array: np.ndarray, type_name: str) -> np.ndarray:
    if type_name not in ("int", "float"):
        return array
    array = np.real_if_close(array)
    if array.dtype.kind not in "iuf":
        return array
    if type_name == "float":
        return array.astype(float)
    is_whole = array.dtype.kind != "f" or all(map(_is_whole_number, array.ravel().tolist()))
    return array.astype(np.int64) if is_whole else array


def _convert_to_sequence(result: Any, result_type: ResultType) -> Any:
    if isinstance(result, np.ndarray) or is_pandas_table(result):
        result = np.asarray(result)
        is_flat = all(item_type.name in SCALAR_TYPE_NAMES for item_type in result_type.item_types)
        if is_flat and result.squeeze().ndim <= 1:
            result = result.reshape(-1)
    elif not isinstance(result, _SEQUENCE_TYPES):
        return result
    items = [
        convert_result(item, result_type.get_item_type(index, len(result)))
        for index, item in enumerate(result)
    ]
    return items if result_type.name == "list" else tuple(items)


def _convert_to_series(result: Any) -> Any:
    import pandas  # The solution returns a Series, so the settings allow this slow import.

    array = np.array(result, dtype=object).squeeze()
    return pandas.Series(array.ravel().tolist()) if array.ndim <= 1 else result


def _convert_dict_values(result: dict[Any, Any], result_type: ResultType) -> dict[Any, Any]:
    type_by_key = {
        key: result_type.get_item_type(index, len(result))
        for index, key in enumerate(sort_keys(result))
    }
    return {
        convert_result(key, None): convert_result(value, type_by_key[key])
        for key, value in result.items()
    }


def _convert_to_number(result: Any, type_name: str) -> Any:
    """Return `result` as an "int" or a "float", unless that would change its value."""
    number = result
    if isinstance(result, np.ndarray) and result.size == 1:
        number = result.item()
    elif isinstance(result, list | tuple) and len(result) == 1:
        number = _convert_to_number(convert_result(result[0], None), type_name)
    if isinstance(number, complex):
        number = np.real_if_close(number).item()
    if isinstance(number, bool) or not isinstance(number, numbers.Real | Decimal):
        return result
    if isinstance(number, int) and (type_name == "int" or abs(number) > _MAX_EXACT_INTEGER):
        return number
    number = float(number)
    return int(number) if type_name == "int" and _is_whole_number(number) else number


def _is_whole_number(number: float) -> bool:
    return number.is_integer() and abs(number) <= _MAX_EXACT_INTEGER
