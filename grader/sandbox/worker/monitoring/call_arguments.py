"""Finds the values that a call's arguments name, because a CALL event has only the first one."""

import dis
import inspect
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

_Position = tuple[int, int]  # A line number and a column.

_CALL_OPNAMES = ("CALL", "CALL_KW", "CALL_FUNCTION_EX")
_INLINED_CALL_GUARD = ["COPY", "LOAD_COMMON_CONSTANT", "IS_OP"]  # It follows the function's name.


class _DottedName(NamedTuple):
    """A variable that an expression loads, and the attributes that it then reads."""

    variable: str
    is_local: bool
    attributes: list[str]
    is_inlined_call: bool = False  # Since Python 3.14, `any(x for ...)` has no CALL of `any`.


def list_named_values(frame: FrameType, call_offset: int) -> Iterator[Any]:
    """Yield the value of each dotted name in the call at `call_offset`. No property is run.

    A class is omitted, because it may be only compared with, as in `type(x) is set`.
    """
    for name in _find_names_by_call(frame.f_code).get(call_offset, ()):
        namespaces = [frame.f_locals] if name.is_local else [frame.f_globals, frame.f_builtins]
        value = next((each[name.variable] for each in namespaces if name.variable in each), None)
        for attribute in name.attributes:
            value = inspect.getattr_static(value, attribute, None)
        if name.is_inlined_call or not isinstance(value, type):
            yield value


@lru_cache(maxsize=200)
def _find_names_by_call(code: CodeType) -> dict[int, list[_DottedName]]:
    """Return, by the offset of each call instruction, the names within its source range."""
    names: list[tuple[_Position, _DottedName]] = []
    names_by_call = {}
    inlined_names: list[_DottedName] = []  # They count as part of the next call.
    is_after_name = False
    recent_opnames: list[str] = []
    for instruction in dis.get_instructions(code):
        opname = instruction.opname
        positions = instruction.positions or dis.Positions()
        start = (positions.lineno or 0, positions.col_offset or 0)
        end = (positions.end_lineno or 0, positions.end_col_offset or 0)
        recent_opnames = [*recent_opnames[-2:], opname]
        if recent_opnames == _INLINED_CALL_GUARD and names:
            inlined_names.append(names[-1][1]._replace(is_inlined_call=True))
        if opname in _CALL_OPNAMES:
            argument_names = [name for position, name in names if start <= position <= end]
            names_by_call[instruction.offset] = inlined_names + argument_names
            inlined_names = []
        if opname == "LOAD_ATTR" and is_after_name:
            names[-1][1].attributes.append(instruction.argval)
            continue
        variables = _list_loaded_variables(instruction)
        is_local = opname not in ("LOAD_GLOBAL", "LOAD_NAME")
        names += [(start, _DottedName(variable, is_local, [])) for variable in variables]
        is_after_name = bool(variables)
    return names_by_call


def _list_loaded_variables(instruction: dis.Instruction) -> list[str]:
    if not instruction.opname.startswith(("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FAST", "LOAD_DEREF")):
        return []
    variables = instruction.argval  # One instruction may load two.
    return list(variables) if isinstance(variables, tuple) else [variables]
