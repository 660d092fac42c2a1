"""Plain data: the only form in which arguments and results are stored or cross a process boundary.

An `Argument` can be decoded to the object that it came from. A `Value` is a normalized result,
which is only ever compared and displayed; `result_encoding` produces it.
"""

import importlib
import math
from collections.abc import Set
from functools import lru_cache
from types import CodeType
from typing import Annotated, Any, Literal, Self

import numpy as np
from msgspec import Meta, Struct, field

from grader.models.pandas_conversion import decode_table, encode_table_exactly, is_pandas_table
from grader.models.tables import Table, format_table_literal

MAX_NDIM = 3
MAX_TUPLE_LENGTH = 100
_ELEMENT_DTYPE = "<f8"
_ELEMENT_BYTES = 8
_FORMULA_CHARACTERS_PER_ELEMENT = 20

BoundedText = Annotated[str, Meta(max_length=2000)]
Shape = Annotated[tuple[Annotated[int, Meta(ge=0, le=10**7)], ...], Meta(max_length=MAX_NDIM)]


class UnsupportedArgumentError(TypeError):
    """The value has no representation as an Argument."""


# Answer keys store these tags, so they must not follow the class names.
class Array(Struct, tag="Array", frozen=True):
    """A number or a numeric array. Every element is stored as a little-endian float64."""

    shape: Shape
    data: bytes
    is_integer: bool = field(default=False, name="integer")  # Its original dtype was an integer.

    def __post_init__(self) -> None:
        if len(self.data) != _ELEMENT_BYTES * math.prod(self.shape):
            raise ValueError(f"{len(self.data)} bytes of data do not fit shape {self.shape}")

    @classmethod
    def from_numpy(cls, values: Any) -> Self:
        """Return an Array of anything that `np.asarray` accepts."""
        array = np.asarray(values)
        data = array.astype(_ELEMENT_DTYPE, copy=False).tobytes()
        return cls(array.shape, data, array.dtype.kind in "iu")

    @property
    def ndarray(self) -> np.ndarray:
        """A read-only float64 view of the elements."""
        return np.ndarray(self.shape, _ELEMENT_DTYPE, self.data)


class ExactValue(Struct, tag="Exact", frozen=True):
    """A string or a boolean, which is compared without a tolerance."""

    value: bool | str


class MixedCollection(Struct, tag="Group", frozen=True):
    """A collection that is not a numeric array. The items of a dict are (key, value) tuples."""

    kind: Literal["list", "tuple", "set", "dict"]
    items: "list[Value]"


class Formula(Struct, tag="Formula", frozen=True):
    """An argument given as a Python expression, such as a lambda. A result is never one."""

    source: str


class AxesPlaceholder(Struct, tag="Canvas", frozen=True):
    """An argument that the worker replaces with the matplotlib Axes to draw on."""


class _LazyPandas:
    """What a Formula gets for `pd`. It imports pandas, which is optional, on first use."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("pandas"), name)


_FORMULA_GLOBALS = {"np": np, "pd": _LazyPandas(), "inf": math.inf, "nan": math.nan}

Argument = int | float | Array | Table | Formula | AxesPlaceholder | list[int | float | Array]
Value = (
    Array
    | Annotated[list[Array], Meta(max_length=MAX_TUPLE_LENGTH)]  # Several return values.
    | ExactValue
    | MixedCollection
    | Table
    | BoundedText  # A description of a result that cannot be compared, such as "a function".
    | None
)


def encode_argument(argument: Any) -> Any:
    """Return the Argument for a Python object, or raise UnsupportedArgumentError."""
    if isinstance(argument, np.number):
        argument = argument.item()
    if type(argument) is list and all(map(_is_numeric, argument)):
        return [encode_argument(item) for item in argument]
    if isinstance(argument, np.ndarray) and _is_numeric(argument):
        return Array.from_numpy(argument)
    if is_pandas_table(argument):
        return _encode_table_argument(argument)
    if _is_numeric(argument) or isinstance(argument, Formula | AxesPlaceholder):
        return argument
    return Formula(format_literal(argument))


def decode_argument(argument: Argument) -> Any:
    """Return a new Python object for `argument`, which the callee is free to mutate."""
    if isinstance(argument, Array):
        return argument.ndarray.astype(np.int64 if argument.is_integer else np.float64)
    if isinstance(argument, Formula):
        return eval(_compile_formula(argument.source), dict(_FORMULA_GLOBALS))
    if isinstance(argument, Table):
        return decode_table(argument)
    if isinstance(argument, list):
        return [decode_argument(item) for item in argument]
    return argument


def contains_array(argument: Argument) -> bool:
    """Return whether `argument` decodes to an array or a table, or to a collection with one."""
    if isinstance(argument, list):
        return any(isinstance(item, Array) for item in argument)
    if isinstance(argument, Formula):
        return "np.array(" in argument.source or requires_pandas(argument)
    return isinstance(argument, Array | Table)


def requires_pandas(argument: Argument) -> bool:
    """Return whether `argument` decodes to a DataFrame or a Series, or to a collection with one."""
    if isinstance(argument, Formula):
        return "pd.DataFrame(" in argument.source or "pd.Series(" in argument.source
    return isinstance(argument, Table)


def count_elements(value: Any) -> int:
    """Return the approximate number of scalars in an Argument, a Value or a list of them."""
    if isinstance(value, list):
        return sum(map(count_elements, value))
    if isinstance(value, Array):
        return len(value.data) // _ELEMENT_BYTES
    if isinstance(value, MixedCollection):
        return count_elements(value.items)
    if isinstance(value, Table):
        return value.row_count * len(value.columns)
    if isinstance(value, Formula):
        return 1 + len(value.source) // _FORMULA_CHARACTERS_PER_ELEMENT
    return 1


def format_literal(value: Any) -> str:
    """Return a Python expression that evaluates to `value`, or raise UnsupportedArgumentError."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        return f"np.array({format_literal(value.tolist())})"
    if is_pandas_table(value):
        return format_table_literal(_encode_table_argument(value))
    if isinstance(value, dict):
        pairs = (f"{format_literal(key)}: {format_literal(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(map(format_literal, value))) + "}" if value else "set()"
    if isinstance(value, list):
        return "[" + ", ".join(map(format_literal, value)) + "]"
    if isinstance(value, tuple):
        trailing_comma = "," if len(value) == 1 else ""
        return "(" + ", ".join(map(format_literal, value)) + trailing_comma + ")"
    if value is None or isinstance(value, str | bytes | int | float):
        return repr(value)
    raise UnsupportedArgumentError(
        f"a {type(value).__name__} cannot be an argument. Use numbers, strings, arrays and "
        'collections of those, or Formula("an expression")'
    )


def format_argument_literal(argument: Argument) -> str:
    """Return a Python expression for `argument`, in full, that a learner can paste into a call."""
    if isinstance(argument, Formula):
        return argument.source
    if isinstance(argument, AxesPlaceholder):
        return "plt.gca()"
    if isinstance(argument, Table):
        return format_table_literal(argument)
    return format_literal(decode_argument(argument))


def format_number(value: float) -> str:
    """Return `value` rounded to 9 significant digits, as Python would print that float."""
    return repr(float(f"{value:.9g}"))


@lru_cache(maxsize=200)  # The repair search makes the same few calls thousands of times.
def _compile_formula(source: str) -> CodeType:
    return compile(source.strip(), "<string>", "eval")


def _encode_table_argument(value: Any) -> Table:
    if table := encode_table_exactly(value):
        return table
    raise UnsupportedArgumentError(
        f"this {type(value).__name__} cannot be an argument. Each of its values and labels must be "
        "a number, a boolean, a string or missing, or be in a column of categories, dates, "
        "durations or intervals. Convert the others, with astype(str) for example"
    )


def _is_numeric(value: Any) -> bool:
    """Return whether `value` can be stored as an Array, or as a MessagePack number."""
    if isinstance(value, np.ndarray | np.number):
        return value.dtype.kind in "fi" and value.ndim <= MAX_NDIM
    return type(value) is float or (type(value) is int and abs(value) < 2**63)
