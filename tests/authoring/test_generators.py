"""Input generators are deterministic, and `Draw` returns values in the documented form."""

import numpy as np
import pytest

from grader.authoring import st
from grader.authoring.generators import Draw, generate_inputs, sample_generator


def draw_integer(draw):
    return draw.integer(0, 10**6)


def draw_from_strategy(draw):
    return draw(st.integers(0, 10**6))


def generate_values(generator, count=None, seed=0):
    return generate_inputs(generator, count=count, seed=seed, uses_integers=False)


@pytest.mark.parametrize(("count", "expected_count"), [(None, 5), (2, 2)])
def test_count_sets_the_number_of_inputs(count, expected_count):
    assert len(generate_values(draw_integer, count)) == expected_count


def test_seed_determines_the_inputs():
    assert generate_values(draw_integer, seed=1) == generate_values(draw_integer, seed=1)
    assert generate_values(draw_integer, seed=1) != generate_values(draw_integer, seed=2)


def test_rejected_inputs_are_replaced():
    def draw_even_integer(draw):
        value = draw_integer(draw)
        draw.require(value % 2 == 0)
        return value

    assert [value % 2 for value in generate_values(draw_even_integer)] == [0] * 5


def test_generator_that_rejects_everything_gives_no_inputs():
    assert generate_values(lambda draw: draw.require(False), count=1) == []


def test_sample_reports_whether_the_generator_uses_hypothesis():
    assert not sample_generator(draw_integer, count=None, uses_integers=False).uses_hypothesis
    assert sample_generator(draw_from_strategy, count=None, uses_integers=False).uses_hypothesis


def test_integer_includes_both_bounds():
    draw = Draw(np.random.default_rng(0), whole=False)
    assert {draw.integer(1, 3) for _ in range(50)} == {1, 2, 3}


def test_whole_makes_numbers_and_arrays_integers_but_not_fractions():
    draw = Draw(np.random.default_rng(0), whole=True)
    assert type(draw.number(-5, 5)) is int
    assert draw.array(2).dtype == np.int64
    assert 0.1 <= draw.fraction(0.1, 0.2) <= 0.2


@pytest.mark.parametrize("whole", [False, True])
def test_array_elements_are_nonzero_and_within_size(whole):
    array = Draw(np.random.default_rng(0), whole).array(100, 3, size=2)
    assert array.shape == (100, 3)
    assert abs(array).min() > 0
    assert abs(array).max() <= 2
