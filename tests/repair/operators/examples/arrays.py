"""Examples of the operators on NumPy arrays."""

import numpy as np

from tests.repair.operators.helpers import build_call

EXAMPLES = [
    (
        "copy_stored_array",
        "c = a",
        "c = np.array(a, dtype=float)",
        "`c = a` does not copy `a`, but a separate array of floats is needed",
    ),
    (
        "copy_first_element",
        "c = [a]",
        "c = [np.array(a, dtype=float)]",
        "`c = [a]` does not copy `a`, but a separate array of floats is needed",
    ),
    (
        "convert_result",
        "return a * b",
        "return np.sum(a * b)",
        "the elements of `a * b` are not summed",
    ),
    ("convert_result", "return a - b", "return abs(a - b)", "`a - b` needs an absolute value"),
    (
        "convert_operand",
        "return a - b",
        "return a - np.ravel(b)",
        "`b` has the wrong shape for `a - b`: a 1-D array is needed",
    ),
    (
        "allocate_one_column",
        "c = np.ones_like(a)",
        "c = np.ones((len(a), 1))",
        "`np.ones_like(a)` has the shape of `a`, but a single column is needed",
    ),
    ("add_transpose", "return a @ b", "return a.T @ b", "`a` needs a transpose in `a @ b`"),
    (
        "remove_transpose",
        "return a.T @ b",
        "return a @ b",
        "`a` should not be transposed in `a.T @ b`",
    ),
    (
        "replace_power_with_inverse",
        "return a ** -1",
        "return np.linalg.inv(a)",
        "`a ** -1` is an elementwise power, not a matrix inverse",
    ),
    (
        "replace_reciprocal_with_inverse",
        "return 1 / a",
        "return np.linalg.inv(a)",
        "`1 / a` is an elementwise reciprocal, not a matrix inverse",
    ),
    (
        "replace_division_with_solve",
        "return b / a",
        "return np.linalg.solve(a, b)",
        "`b / a` divides elementwise, but a linear system needs to be solved",
    ),
    (
        "replace_addition_with_hstack",
        "return [a] + b",
        "return np.hstack([[a], b])",
        "`[a] + b` does not concatenate its operands into one array",
    ),
    (
        "replace_call_with_hstack",
        "return np.array([a, b])",
        "return np.hstack([a, b])",
        "`np.array([a, b])` does not concatenate its arrays horizontally",
    ),
    (
        "group_arrays_in_list",
        "return np.hstack(a, b)",
        "return np.hstack([a, b])",
        "`np.hstack(a, b)` passes the arrays as two arguments, but one sequence is needed",
    ),
    (
        "allocate_column_vector",
        "return np.ones(a)",
        "return np.ones((a, 1))",
        "`np.ones(a)` is a 1-D array, but a matrix with one column is needed",
    ),
    (
        "add_dot_product",
        "return a",
        "return a - np.dot(a, b)",
        "the parameter `b` is never used, and is missing from `a`",
        build_call(a=np.ones(2), b=np.ones(2), uses_arrays=True),
    ),
    (
        "select_rows",
        "for i in b: g(a)",
        "for i in b: g(a[i:i + 1])",
        "the argument `a` in `g(a)` has all the rows, but only those of this iteration are needed",
        build_call(a=np.ones(2), i=0, uses_arrays=True),
    ),
]
