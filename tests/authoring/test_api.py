"""How the methods of a declared function turn docstrings and keywords into checks and mistakes."""

import pytest

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.function_spec import FunctionSpec
from grader.models.answer_key import Advice


def compute_square(value):
    return value**2


def compute_square_sum(values):
    return sum(compute_square(value) for value in values)


def build_spec(reference=compute_square):
    return FunctionSpec(name=reference.__name__, points=1, reference=reference, location="")


def test_check_takes_its_title_and_advice_from_the_docstring():
    spec = build_spec()

    @spec.check
    def draw_negative_value(draw):
        """squares negative
        numbers

        keeps the sign.
        Can a square be negative?"""

    (check,) = spec.checks
    assert check.title == "squares negative numbers"
    assert check.id == check.title
    assert check.advice == Advice(
        "draw-negative-value", "keeps the sign.", ("Can a square be negative?",)
    )


def test_fixed_checks_with_one_title_get_numbered_ids():
    spec = build_spec()
    spec.holds("edge cases", 0)
    spec.holds("edge cases", -1)
    assert [check.id for check in spec.checks] == ["edge cases", "edge cases (2)"]


def test_duplicate_check_id_is_rejected():
    spec = build_spec()
    spec.holds("zero", 0, id="edge")
    with pytest.raises(CourseDefinitionError, match="two checks of compute_square"):
        spec.holds("one", 1, id="edge")


def test_mistake_without_hints_takes_those_of_the_previous_mistake():
    spec = build_spec()

    @spec.mistake
    def double_value(value):
        """doubles.
        What is 3 squared?"""

    @spec.mistake
    def cube_value(value):
        """cubes."""

    assert spec.mistakes[1].advice == Advice("cube-value", "cubes.", ("What is 3 squared?",))


def test_inherited_mistake_replaces_the_helper_only_during_its_call():
    helper = build_spec()

    @helper.mistake
    def negate_square(value):
        """negates the square."""
        return -helper(value)

    spec = build_spec(compute_square_sum)
    spec.inherits(helper, "negate_square")
    assert spec.mistakes[0].variant([1, 2]) == -5
    assert spec([1, 2]) == 5
