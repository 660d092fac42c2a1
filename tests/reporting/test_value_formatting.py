"""Formatting of arguments, values and plots."""

import numpy as np
import pytest

from grader.models.result_encoding import encode_result
from grader.models.value_text import format_value
from grader.models.values import AxesPlaceholder, Formula, encode_argument
from grader.reporting.value_formatting import format_argument, format_plot_series
from tests.builders import build_series


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "None"),
        (3, "3"),
        (0.1 + 0.2, "0.3"),
        (np.arange(6), "[0, 1, 2, 3, 4, 5]"),
        (np.arange(7.0), "[0.0, 1.0, 2.0, ..., 6.0] (7 elements)"),
        (np.arange(13), "[0, 1, 2, 3, 4, 5, ..., 12] (13 elements)"),
        (np.arange(14).reshape(7, 2), "[[0, 1], [2, 3], ..., [12, 13]] (shape (7, 2))"),
        (([1, 2], 3, 4, 5, 6), "([1.0, 2.0], 3.0, 4.0, 5.0, ...)"),
        ({"a": 1}, "{'a': 1}"),
        ("\x1b[2J", r"'\x1b[2J'"),
    ],
)
def test_value_is_abbreviated_and_escaped(value, text):
    assert format_value(encode_result(value)) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ([[1, 2], [3]], "[[1, 2], [3]]"),
        ([[1, 2]] * 7, "[[1, 2], [1, 2], ..., [1, 2]] (7 rows)"),
        (("a",), "('a',)"),
        (set(), "set()"),
    ],
)
def test_value_without_arrays_is_shown_as_plain_python(value, text):
    assert format_value(encode_result(value), uses_arrays=False) == text


def test_array_is_shown_as_tuple_if_tuple_is_expected():
    assert format_value(encode_result((1, 2)), like=encode_result(([1, 2], 3))) == "(1.0, 2.0)"


@pytest.mark.parametrize(
    ("argument", "text"),
    [
        (0.5, "0.5"),
        ([1, np.array([2.0])], "[1, [2.0]]"),
        ([0] * 41, "<41 elements>"),
        (np.ones((7, 6)), "<7 by 6 array>"),
        (Formula("lambda x: x"), "lambda x: x"),
        (AxesPlaceholder(), "plt.gca()"),
    ],
)
def test_argument_is_shown_in_full_unless_large(argument, text):
    assert format_argument(encode_argument(argument)) == text


def test_plot_shows_first_points_of_first_segments():
    plot_series = [build_series([[x, 0] for x in range(5)]), *[build_series([[1, 2]])] * 4]
    assert format_plot_series(plot_series) == "(0, 0) (1, 0) ... (4, 0); (1, 2); (1, 2); and 2 more"
