"""Finds a constant that is within the tolerance of every expected value of a function."""

import numpy as np

from grader.comparison.values import compare_values
from grader.models.answer_key import GradedFunction, Tolerance
from grader.models.values import Array, MixedCollection, Value


def accepts_constant(function: GradedFunction) -> bool:
    """Return whether the tolerances of `function` let one value pass its generated checks."""
    checks = [check for check in function.checks if not check.is_public]
    checks_and_cases = [(check, case) for check in checks for case in check.cases]
    cases = [case for _, case in checks_and_cases]
    if not any(case.tolerance for case in cases) or any(case.expected_plot for case in cases):
        return False
    tolerances = [case.tolerance or Tolerance(0, 0) for case in cases]
    constant = _find_central_value([case.expected for case in cases], tolerances)
    return all(
        compare_values(constant, case.expected, check.compared_length, case.tolerance)
        for check, case in checks_and_cases
    )


def _find_central_value(values: list[Value], tolerances: list[Tolerance]) -> Value:
    """Return a value that is within the tolerance of each of `values`, if there is one."""
    first = values[0]
    arrays = [value.ndarray.squeeze() for value in values if isinstance(value, Array)]
    if len(arrays) == len(values) and len({array.shape for array in arrays}) == 1:
        margins = np.array(list(map(Tolerance.compute_max_error, tolerances, arrays, strict=True)))
        lower_bound = (np.array(arrays) - margins).max(axis=0)
        upper_bound = (np.array(arrays) + margins).min(axis=0)
        midpoint = (lower_bound + upper_bound) / 2
        return Array.from_numpy(np.where(np.isfinite(midpoint), midpoint, arrays[0]))
    item_lists = list(map(_get_items, values))
    if not item_lists[0] or len(set(map(len, item_lists))) > 1:
        return first
    columns = zip(*item_lists, strict=True)
    items = [_find_central_value(list(column), tolerances) for column in columns]
    if isinstance(first, MixedCollection):
        return MixedCollection(first.kind, items)
    return [item for item in items if isinstance(item, Array)]


def _get_items(value: Value) -> list[Value]:
    if isinstance(value, MixedCollection):
        return value.items
    return [*value] if isinstance(value, list) else []
