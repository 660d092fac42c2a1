"""Describes the types in a result, which its Value does not keep."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct

from grader.models.values import BoundedText

SCALAR_TYPE_NAMES = frozenset({"bool", "int", "float", "str", "NoneType", "Decimal", "Fraction"})
_BASE_TYPES = (bool, int, float, str, list, tuple, set, frozenset, dict)
_TYPE_NAME_BY_DTYPE_KIND = {"b": "bool", "i": "int", "u": "int", "f": "float", "U": "str"}
_MAX_DEPTH = 12
_MAX_TYPE_NAME_LENGTH = 80


class ResultType(Struct, frozen=True, omit_defaults=True):
    """The type of a result, or of one of its parts."""

    name: BoundedText  # A subclass has the name of its built-in base, such as "tuple".
    # The type of each element, or of each value of a dict by `sort_keys`. If they are all the
    # same, as in an array, there is only one.
    item_types: "tuple[ResultType, ...]" = ()
    shape: tuple[int, ...] = ()  # Of an array.

    def get_item_type(self, index: int, item_count: int) -> "ResultType | None":
        """Return the type for the item at `index` of `item_count` items, or None if unknown."""
        if len(self.item_types) == item_count:
            return self.item_types[index]
        has_one_name = len({item_type.name for item_type in self.item_types}) == 1
        return self.item_types[0] if has_one_name else None

    def format_phrase(self) -> str:
        """Return a noun phrase such as "a list"."""
        match self.name:
            case "ndarray":
                return f"a NumPy array of shape {self.shape}"
            case "int" | "float":
                return "a number"
            case "NoneType":
                return "None"
        return f"{'an' if self.name.startswith(tuple('aeiouAEIOU')) else 'a'} {self.name}"


def describe_result_type(result: Any, depth: int = 0) -> ResultType:
    """Return the type of `result`. A NumPy scalar or a 0-D array counts as a Python scalar."""
    if isinstance(result, np.ndarray | np.generic):
        element_type = ResultType(_TYPE_NAME_BY_DTYPE_KIND.get(result.dtype.kind, "object"))
        return ResultType("ndarray", (element_type,), result.shape) if result.ndim else element_type
    base_type = next((base for base in _BASE_TYPES if isinstance(result, base)), type(result))
    name = base_type.__name__[:_MAX_TYPE_NAME_LENGTH]
    if depth > _MAX_DEPTH or not isinstance(result, list | tuple | dict):
        return ResultType(name)
    items = [result[key] for key in sort_keys(result)] if isinstance(result, dict) else result
    item_types = tuple(describe_result_type(item, depth + 1) for item in items)
    return ResultType(name, item_types[:1] if len(set(item_types)) == 1 else item_types)


def sort_keys(mapping: Mapping[Any, Any]) -> list[Any]:
    """Return the keys of `mapping` in an order that does not depend on their insertion order."""
    return sorted(mapping, key=lambda key: (key, "") if _is_number(key) else (0, str(key)))


def _is_number(key: object) -> bool:
    return isinstance(key, numbers.Real)
