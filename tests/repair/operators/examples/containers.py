"""Examples of the operators for a container type that `strict_types` forbids."""

import numpy as np

from grader.comparison.strict_types import TypeMismatch
from grader.models.result_types import describe_result_type


def build_mismatch(actual, expected):
    return {"type_mismatch": TypeMismatch(*map(describe_result_type, (actual, expected)))}


EXAMPLES = [
    (
        "convert_container",
        "return tuple(a)",
        "return list(a)",
        "`tuple(a)` gives a value of the wrong type or shape",
        build_mismatch((1, 2), [1, 2]),
    ),
    (
        "convert_container",
        "return a + b",
        "return (a + b).ravel()",
        "`a + b` gives a value of the wrong type or shape",
        build_mismatch(np.zeros((2, 1)), np.zeros(2)),
    ),
]
