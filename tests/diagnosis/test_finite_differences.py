"""A numerical estimate where the exact derivative is expected."""

import pytest

from grader.models.values import Formula

CALLS = [(1.0,), (2.0,), (3.5,)]
CUBE = "def cube(x):\n    return x**3\n"


@pytest.mark.parametrize(
    ("source", "is_recognized"),
    [
        ("def f(x):\n    h = 0.001\n    return (cube(x + h) - cube(x)) / h", True),
        (
            "def f(x, h=0.01):\n    rise = cube(x + h) - cube(x - h)\n    return rise / (2 * h)",
            True,
        ),
        ("def f(x):\n    return ((x + 10**-4) ** 3 - x**3) / 10**-4", True),
        ("def f(x):\n    h = 0.001\n    return (cube(x) - cube(x + h)) / h", False),
        ("def f(x):\n    return (9 * x**2 - 0.001) / 3", False),
    ],
)
def test_difference_quotient_with_nearly_correct_results(source, is_recognized, grade_against):
    result = grade_against(CUBE + source, lambda x: 3 * x**2, CALLS)
    assert result.status == "failed"
    assert (result.mistake_id == "finite-difference") == is_recognized


def test_estimate_is_not_blamed_if_the_function_is_an_argument(grade_against):
    source = "def f(g, x):\n    return (g(x + 0.001) - g(x)) / 0.001"
    calls = [(Formula("lambda x: x**3"), x) for (x,) in CALLS]
    result = grade_against(source, lambda g, x: 3 * x**2, calls)
    assert result.message == "In f, the result is 3.003001, not 3.0."
