"""Findings about a slice, a missing index, and what a loop iterates over."""

import ast

from grader.repair.fragment import SourceFragment

DROPPED_AXIS_TEMPLATE = "{} selects one element or row, but a slice of length one is needed"
# The templates of the findings, by the added index and by the code template for an iterable.
MISSING_INDEX_TEMPLATES = {
    "1:": "{} in {} includes its first element, which should be left out",
    "0": "{} in {} is the whole sequence, but only its first element is needed",
    ":, 0": "{} in {} is the whole 2-D array, but only its first column is needed",
}
MISSING_LOOP_INDEX_TEMPLATE = "{} in {} has no index, so it is not the current element"
ITERABLE_TEMPLATES = {
    "range({})": "{} iterates over the number {}, but a number is not iterable",
    "range(len({}))": "{} iterates over the elements of {}, but their indices are needed",
    "{}[1:]": "{} includes the first element of {}, which should be skipped",
    "{}.T": "{} iterates over the rows of {}, but its columns are needed",
}


def get_slice_template(node: ast.Slice, new_text: str, fragment: SourceFragment) -> str:
    """Return the template of the finding for replacing the slice `node` with `new_text`."""
    if ":" not in new_text:
        return "the slice {} in {} gives a sequence, but a single element is needed"
    lower = fragment.get_text(node.lower) if node.lower else ""
    upper = fragment.get_text(node.upper) if node.upper else ""
    if new_text == f"{lower}:{lower} + {upper}":
        return "the slice {} in {} uses its length as its end index"
    if not node.step and new_text.startswith(f"{lower}:"):
        return "the slice {} in {} ends at the wrong index"
    if not node.step and new_text.endswith(f":{upper}"):
        return "the slice {} in {} starts at the wrong index"
    return "the slice {} in {} selects the wrong elements"
