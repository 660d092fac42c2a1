"""The variable trace shows only the variables that bear on the failure."""

import textwrap

import pytest


@pytest.mark.parametrize(
    ("body", "assignments"),
    [
        pytest.param(
            "total = 0\nother = n * 7\nfor i in range(n):\n  total += i\nreturn total, other",
            ["i = 0", "i = 1", "total = 1"],
            id="wrong return value",
        ),
        pytest.param(
            "a = n + 1\nb = n - 2\nc = 1 / b\nreturn a, c", ["b = 0"], id="line that raises"
        ),
        pytest.param(
            "flag = n > 1\nunused = n + 1\nprint(unused)\nif flag:\n  return 0, 14\nreturn 1, 1",
            ["flag = True"],
            id="condition of the return",
        ),
        pytest.param(
            "pair = (n, n)\nseen = {n}\nreturn pair[0] + len(seen), 14",
            ["pair = (2, 2)", "seen = {2}"],
            id="tuple and set",
        ),
    ],
)
def test_trace_is_a_backward_slice_without_constants(body, assignments, grade_against):
    source = f"def f(n):\n{textwrap.indent(body, '    ')}"
    result = grade_against(source, lambda n: (5, 14), [(2,)])
    assert [row.split(maxsplit=2)[2] for row in result.evidence.variable_trace] == assignments
