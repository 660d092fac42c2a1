"""Finds which arguments of a function hold the rows of its data, and repeats those rows."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from grader.models.values import Argument, AxesPlaceholder, decode_argument, encode_argument

ROW_MULTIPLIER = 40


class RowGroup(NamedTuple):
    """Arguments whose row counts are equal in every sampled input, such as data and labels."""

    argument_indices: list[int]  # The first has the most dimensions.
    ndim: int  # Of the first. It is 0 for an integer.
    row_counts: tuple[int, ...]  # In each sampled input.


def find_row_groups(inputs: list[list[Argument]]) -> list[RowGroup]:
    """Return the groups of `inputs`, by descending ndim and then descending row count."""
    members_by_row_counts = defaultdict(list)
    for index, arguments in enumerate(zip(*inputs, strict=False)):
        values = list(map(_decode_data, arguments))
        row_counts = tuple(map(_count_rows, values))
        if any(row_counts):
            members_by_row_counts[row_counts].append((index, max(map(_get_ndim, values))))
    groups = []
    for row_counts, members in members_by_row_counts.items():
        members.sort(key=lambda member: -member[1])
        groups.append(RowGroup([index for index, _ in members], members[0][1], row_counts))
    return sorted(groups, key=lambda group: (-group.ndim, -sum(group.row_counts)))


def count_argument_rows(argument: Argument) -> int:
    return _count_rows(_decode_data(argument))


def list_scaled_inputs(args: list[Argument], group: RowGroup) -> Iterator[list[Argument]]:
    """Yield versions of `args` in which `group` has ROW_MULTIPLIER times the rows, likeliest first.

    An argument may have the group's row count by chance, so some versions leave it unchanged. An
    integer may have to grow with the rows, as a batch size does, so the last versions multiply one.
    """
    first_index, *other_indices = group.argument_indices
    for count in range(len(other_indices), -1, -1):
        for indices in combinations(other_indices, count):
            yield _scale_arguments(args, {first_index, *indices})
    for index, argument in enumerate(args):
        if type(argument) is int and index not in group.argument_indices:
            yield _scale_arguments(args, {*group.argument_indices, index})


def _scale_arguments(args: list[Argument], indices: set[int]) -> list[Argument]:
    return [
        encode_argument(_repeat_rows(decode_argument(argument))) if index in indices else argument
        for index, argument in enumerate(args)
    ]


def _repeat_rows(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _repeat_rows(column) for name, column in value.items()}
    if isinstance(value, list | int):
        return value * ROW_MULTIPLIER
    row_indices = np.tile(np.arange(len(value)), ROW_MULTIPLIER)
    if isinstance(value, np.ndarray):
        return value[row_indices]
    return value.iloc[row_indices].reset_index(drop=True)


def _decode_data(argument: Argument) -> Any:
    return None if isinstance(argument, AxesPlaceholder) else decode_argument(argument)


def _count_rows(value: Any) -> int:
    """Return the length of an array, table, list or dict of columns, an integer itself, or 0."""
    if isinstance(value, dict):
        lengths = {len(column) if _get_ndim(column) == 1 else 0 for column in value.values()}
        return lengths.pop() if len(lengths) == 1 else 0
    if type(value) is int:
        return max(value, 0)
    return len(value) if _get_ndim(value) else 0


def _get_ndim(value: Any) -> int:
    if isinstance(value, dict):
        return 2
    if isinstance(value, list):
        return 1 + max(map(_get_ndim, value), default=0)
    return int(getattr(value, "ndim", 0))
