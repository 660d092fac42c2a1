"""A def line with a missing, extra or reordered parameter."""

import pytest

CALLS = [(1, 2), (5, 3, 2)]


def compute_reference(low, high, step=1):
    return (high - low) * step


@pytest.mark.parametrize(
    ("parameters", "finding"),
    [
        ("low, high", "the def line is missing the parameter `step`"),
        ("low, step=1", "the def line is missing the parameter `high`"),
        ("x, y", "the def line has 2 parameters, not 3: the exercise has `low`, `high` and `step`"),
        (
            "self, low, high, step=1",
            "the def line has the parameter `self`, which the exercise does not have",
        ),
        ("high, low, step=1", "the parameters `high` and `low` are in the wrong order"),
        ("low, high, step", "the def line has no default value for the parameter `step`"),
        (
            "low, high, *, step=1",
            "the `*` in the def line keeps the parameter `step` from being passed by position",
        ),
    ],
)
def test_wrong_parameter_is_named(parameters, finding, grade_against):
    result = grade_against(f"def f({parameters}):\n    return 0", compute_reference, CALLS)
    assert result.message == f"In f, {finding}."


@pytest.mark.parametrize("parameters", ["x, y, z=1", "low, high, step=1, verbose=False", "*args"])
def test_compatible_def_line_is_not_blamed(parameters, grade_against):
    result = grade_against(f"def f({parameters}):\n    return 1 / 0", compute_reference, CALLS)
    assert result.mistake_id == "divides-by-zero"
