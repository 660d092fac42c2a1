"""Comparison of drawn series with an expected plot."""

from math import inf, nan

import numpy as np
import pytest

from grader.comparison.plots import (
    contains_expected_plot,
    convert_to_series,
    find_missing_lines,
    find_missing_points,
    split_segments,
)
from grader.models.answer_key import Curve, ExpectedPlot
from grader.models.values import Array
from tests.builders import build_series

PARABOLA = Curve(coefficients=[1, 0, 0], span=(0, 7))


def test_converted_series_contain_their_expected_plot():
    expected = ExpectedPlot(
        curve=PARABOLA,
        points=Array.from_numpy([[1.0, 5.0]]),
        lines=Array.from_numpy([[1.0, 2.0], [3.0, 4.0]]),
    )
    plot_series = convert_to_series(expected)
    assert contains_expected_plot(plot_series, expected)
    for index in range(3):
        assert not contains_expected_plot(plot_series[:index] + plot_series[index + 1 :], expected)


@pytest.mark.parametrize(
    ("x", "is_complete"),
    [
        (np.linspace(0, 7, 8), True),
        (np.linspace(0, 7, 7), False),
        (np.arange(0, 7, 0.1), True),
        (np.linspace(0, 7, 50, dtype=np.float32), True),
        (np.linspace(-3, 10, 100), True),
        (np.linspace(0, 6, 100), False),
    ],
)
def test_curve_must_cover_its_span_densely(x, is_complete):
    plot_series = [build_series(np.c_[x, x**2])]
    assert contains_expected_plot(plot_series, ExpectedPlot(curve=PARABOLA)) is is_complete


def test_segments_break_at_non_finite_points():
    series = build_series([[0, 0], [1, 1], [nan, nan], [2, inf], [3, 3]])
    assert [xy.tolist() for xy in split_segments([series])] == [[[0, 0], [1, 1]], [[3, 3]]]


def test_points_match_in_any_order_among_others():
    drawn = build_series([[2, 0], [2, 5], [1, 1], [9, 9]])
    assert find_missing_points([drawn], np.array([[1, 1], [2, 5], [2, 6], [3, 9]])) == [2, 3]


def test_overflowed_point_is_not_required():
    assert find_missing_points([], np.array([[0, inf], [1, 1]])) == [1]


def test_large_y_does_not_widen_x_tolerance():
    assert find_missing_points([build_series([[2, 1e12]])], np.array([[1, 1e12]])) == [0]


@pytest.mark.parametrize(
    ("points", "missing_indices"),
    [
        ([[0, 1], [2, 5]], []),
        ([[2, 5], [1, 3], [-4, -7]], []),
        ([[0, 1], [1, 9], [2, 5]], [0]),
        ([[1, 3], [1, 3]], [0]),
        ([[0, 1], [nan, nan], [2, 5]], [0]),
    ],
)
def test_line_needs_a_wide_segment_entirely_on_it(points, missing_indices):
    assert find_missing_lines([build_series(points)], np.array([[1, 2]])) == missing_indices


def test_each_of_many_lines_is_found_in_any_order():
    lines = np.c_[np.arange(500) % 7, np.arange(500) // 7].astype(float)
    x = np.array([3, -1, 0.5, np.nan])
    points = [np.c_[x, intercept + slope * x] for intercept, slope in lines[:0:-1]]
    assert find_missing_lines([build_series(np.concatenate(points))], lines) == [0]


def test_segments_beyond_the_limit_are_ignored():
    points = np.tile([[0, 1], [1, 3], [np.nan, np.nan], [np.nan, np.nan]], (30_000, 1))
    assert find_missing_lines([build_series(points)], np.array([[1, 2], [0, 0]])) == [1]
