"""Encodes arguments and results of reference calls, keeping their exact Python and NumPy types.

Decoding builds only the types listed here, so untrusted bytes cannot run code.
"""

import re
from collections import Counter, deque
from decimal import Decimal
from fractions import Fraction
from typing import Any

import msgspec
import numpy as np

from grader.models.pandas_conversion import decode_table, encode_table_exactly, is_pandas_table
from grader.models.tables import Table

_MESSAGEPACK_INT_LIMIT = 2**63
_NATIVE_TYPES = frozenset({float, bool, str, bytes, type(None)})
_COLLECTION_TYPES: dict[str, Any] = {
    "list": list,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
}
_MAPPING_TYPES: dict[str, Any] = {"dict": dict, "counter": Counter}
# These are encoded as their `str`.
_TEXT_NUMBER_TYPES: dict[str, Any] = {"complex": complex, "decimal": Decimal, "fraction": Fraction}
_TAG_BY_TYPE = {
    value_type: tag
    for tag, value_type in (_COLLECTION_TYPES | _MAPPING_TYPES | _TEXT_NUMBER_TYPES).items()
}
_TAG_BY_ARRAY_TYPE = {np.ndarray: "array", np.matrix: "matrix"}
_DTYPE_KINDS = "biufcU"  # Booleans, numbers and strings. An object array would hold pointers.
_DTYPE = re.compile(rf"[<>|][{_DTYPE_KINDS}]\d+")


class NotPlainDataError(Exception):
    """The value is, or contains, an object such as a function or an Axes."""


def encode_value(value: Any) -> Any:
    """Return `value` as a MessagePack scalar, or as a list that starts with a type tag."""
    value_type = type(value)
    if value_type in _NATIVE_TYPES:
        return value
    if value_type is int:
        return value if abs(value) < _MESSAGEPACK_INT_LIMIT else ["int", hex(value)]
    if value_type in _TAG_BY_ARRAY_TYPE or isinstance(value, np.generic):
        if value.dtype.kind not in _DTYPE_KINDS:
            raise NotPlainDataError
        return [
            _TAG_BY_ARRAY_TYPE.get(value_type, "scalar"),
            value.dtype.str,
            value.shape,
            value.tobytes(),
        ]
    if value_type is range:
        return ["range", value.start, value.stop, value.step]
    tag = _TAG_BY_TYPE.get(value_type)
    if tag in _COLLECTION_TYPES:
        return [tag, *map(encode_value, value)]
    if tag in _MAPPING_TYPES:
        return [tag, *map(encode_value, value.items())]
    if tag in _TEXT_NUMBER_TYPES:
        return [tag, str(value)]
    if is_pandas_table(value) and (table := encode_table_exactly(value)):
        return ["table", msgspec.msgpack.encode(table)]
    raise NotPlainDataError


def decode_value(encoded: Any) -> Any:
    """Return a new object from the output of `encode_value`."""
    if type(encoded) is not list:
        return encoded
    tag, *fields = encoded
    if tag in _COLLECTION_TYPES:
        return _COLLECTION_TYPES[tag](map(decode_value, fields))
    if tag in _MAPPING_TYPES:
        return _MAPPING_TYPES[tag](dict(map(decode_value, fields)))
    if tag in _TEXT_NUMBER_TYPES:
        return _TEXT_NUMBER_TYPES[tag](fields[0])
    if tag == "int":
        return int(fields[0], 16)
    if tag == "range":
        return range(*fields)
    if tag == "table":
        return decode_table(msgspec.msgpack.decode(fields[0], type=Table))
    return _decode_numpy_value(tag, fields)


def _decode_numpy_value(tag: str, fields: list[Any]) -> Any:
    dtype, shape, data = fields
    if not _DTYPE.fullmatch(dtype):
        raise ValueError(f"dtype {dtype!r} is not one of the kinds {_DTYPE_KINDS!r}")
    array = np.ndarray(shape, dtype, data).copy()
    if tag == "scalar":
        return array[()]
    return np.asmatrix(array) if tag == "matrix" else array
