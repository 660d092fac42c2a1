"""Finds the lines and statements of a fragment that a CallProfile refers to."""

import ast
from collections.abc import Sequence

from grader.models.call_result import CallProfile, FunctionLine
from grader.repair.fragment import ByteRange, SourceFragment


def find_line_indices(fragment: SourceFragment, lines: Sequence[FunctionLine]) -> list[int]:
    """Return the index in `fragment.lines` of each of `lines` that is in one of its functions."""
    return [
        _get_first_line(function) - 1 + offset
        for function in fragment.find_nodes(ast.FunctionDef)
        for name, offset in lines
        if name == function.name
    ]


def find_unexecuted_ranges(fragment: SourceFragment, profile: CallProfile) -> list[ByteRange]:
    """Return the outermost statements of `fragment`'s functions in which no line was executed."""
    if not profile.executed_lines:  # The call was rejected, or its code could not be loaded.
        return []
    executed_indices = set(find_line_indices(fragment, profile.executed_lines))
    ranges: list[ByteRange] = []
    for statement in fragment.find_nodes(ast.stmt):
        is_top_level = fragment.parents[statement] is fragment.tree
        if is_top_level and not isinstance(statement, ast.FunctionDef):
            return []  # It runs when it is loaded, and not in the call.
        if isinstance(statement, ast.FunctionDef | ast.Global | ast.Nonlocal):
            continue
        start, end = fragment.get_byte_range(statement)
        is_outermost = not ranges or start >= ranges[-1][1]
        line_indices = range(statement.lineno - 1, statement.end_lineno)
        if is_outermost and executed_indices.isdisjoint(line_indices):
            ranges.append((start, end))
    return ranges


def _get_first_line(function: ast.FunctionDef) -> int:
    """Return the line that Python reports as `co_firstlineno`."""
    return (function.decorator_list[0] if function.decorator_list else function).lineno
