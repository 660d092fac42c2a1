"""The layout of a plot's panels, and their rendering as SVG."""

import base64
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

from grader.models.answer_key import DriverScript, PlotOption, PlotSpec
from grader.models.call_result import CallResult
from grader.models.submission import SourceSpan
from grader.reporting.drawing import (
    AXES_HEIGHT,
    AXES_LEFT,
    AXES_SIZE,
    PANEL_WIDTH,
    Dots,
    Line,
    Polygon,
    measure_text,
)
from grader.reporting.html import render_image_tags, render_panel_images, render_svg
from grader.reporting.plot_series import ACTUAL_THEME, MAX_DRAWN_POINTS
from grader.reporting.plots import build_panels
from tests.builders import build_error, build_series

EXPECTED_SERIES = [build_series([[0, 0], [10, 10]])]
PLOT = PlotSpec(
    title="rate {rate}",
    axis_labels=("x", "y"),
    script=DriverScript("draw", "", []),
    options={"rate": PlotOption(default=0.5, minimum=0, maximum=1)},
    background_series=[],
    expected_series=EXPECTED_SERIES,
)
FRAMED_PLOT = replace(PLOT, axis_limits=(0, 10, 0, 10))
LOGARITHMIC_PLOT = replace(PLOT, is_logarithmic=True)


def build_panel(*plot_series, plot=FRAMED_PLOT, **options):
    (panel,) = build_panels(plot, CallResult(plot_series=list(plot_series)), [], options)
    return panel


def get_points(panel, shape_type):
    """Return the learner's shapes inside the axes, in the coordinates of FRAMED_PLOT."""
    return [
        shape.xy / AXES_SIZE * [10, -10] + [0, 10]
        for shape in panel.shapes
        if isinstance(shape, shape_type)
        and shape.color == ACTUAL_THEME.colors[0]
        and np.nanmin(shape.xy[:, 1]) <= AXES_HEIGHT
    ]


def get_tick_labels(panel, axis):
    if axis == "x":
        return [text.content for text in panel.texts if text.y == AXES_HEIGHT + 16]
    return [text.content for text in panel.texts if text.anchor == "end"]


def get_text_box(text):
    """Return the left, right, top and bottom of `text`."""
    width = measure_text(text.content, text.size)
    left = text.x - width * {"start": 0, "middle": 0.5, "end": 1}[text.anchor]
    return left, left + width, text.y - 0.76 * text.size, text.y + 0.2 * text.size


def assert_legible_texts(panel):
    """Assert that every text is inside `panel`, and covers no other text, line or dot."""
    points = [np.empty((0, 2))]
    for shape in panel.shapes:
        points.append(shape.xy)
        if isinstance(shape, Line):
            points.append(np.linspace(shape.xy[:-1], shape.xy[1:], 150).reshape(-1, 2))
    x, y = np.concatenate(points).T
    boxes = [get_text_box(text) for text in panel.texts]
    for index, (left, right, top, bottom) in enumerate(boxes):
        context = (panel.title, panel.texts[index].content)
        assert left >= -AXES_LEFT and right <= PANEL_WIDTH - AXES_LEFT + 0.01, context
        assert top >= -panel.axes_top and bottom <= panel.height - panel.axes_top, context
        assert not ((left < x) & (x < right) & (top < y) & (y < bottom)).any(), context
        for other in boxes[:index]:
            is_apart = (
                right <= other[0] or other[1] <= left or bottom <= other[2] or other[3] <= top
            )
            assert is_apart, context


def test_diverging_series_widens_the_shared_axes_only_up_to_a_bound():
    diverging = CallResult(plot_series=[build_series([[0, 0], [1e9, 1e9]])])
    actual_panel, expected_panel = build_panels(PLOT, diverging, EXPECTED_SERIES)
    assert (actual_panel.heading, expected_panel.heading) == ("Yours", "Expected")
    assert get_tick_labels(actual_panel, "x") == ["0", "5", "10", "15"]
    assert get_tick_labels(expected_panel, "x") == ["0", "5", "10", "15"]
    assert actual_panel.notes == ["The result leaves the plot, and reaches x = 1e9, y = 1e9."]
    assert expected_panel.notes == []


def test_series_outside_the_expected_limits_gets_its_own():
    distant = CallResult(plot_series=[build_series([[0, 500], [10, 900]])])
    actual_panel, expected_panel = build_panels(PLOT, distant, EXPECTED_SERIES)
    assert "900" in get_tick_labels(actual_panel, "y")
    assert "10" in get_tick_labels(expected_panel, "y")
    assert "other limits" in actual_panel.notes[0]


def test_without_expected_series_one_panel_shows_options_and_error():
    call_result = CallResult(error=build_error("KeyError", frames=[SourceSpan(0, 0, 1, 1)]))
    (panel,) = build_panels(PLOT, call_result, expected_series=[], options={"rate": 0.25})
    assert (panel.heading, panel.title) == ("Yours", "rate 0.25")
    assert panel.notes == ["Your code raised KeyError"]


@pytest.mark.parametrize(
    ("scale", "factor", "panel_count"), [(1, 1 + 1e-12, 1), (1, 1.001, 2), (1e-12, 2, 2)]
)
def test_equal_series_share_one_panel(scale, factor, panel_count):
    xy = np.array([[0, 1], [np.nan, np.nan], [1, 2]]) * [1, scale]
    call_result = CallResult(plot_series=[build_series(xy * [1, factor])])
    panels = build_panels(PLOT, call_result, [build_series(xy)])
    assert len(panels) == panel_count
    assert ("the same as expected" in panels[0].heading) == (panel_count == 1)


@pytest.mark.parametrize("style", ["line", "path", "arrow"])
@pytest.mark.parametrize("magnitude", [100, 1e20, 8e307])
@pytest.mark.parametrize("direction", [1, -1])
def test_clipped_segment_keeps_its_slope(style, magnitude, direction):
    points = [[2, 1], [2 * magnitude, magnitude]][::direction]
    panel = build_panel(build_series(points, style=style))
    (line,) = get_points(panel, Line)
    assert line[::direction] == pytest.approx(np.array([[2, 1], [10, 5]]), abs=0.01)
    for dots in get_points(panel, Dots):
        assert dots == pytest.approx(np.array([[2, 1]]), abs=0.01)
    assert all(arrowhead[:, 0].max() < 9 for arrowhead in get_points(panel, Polygon))


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([[-5, 0], [15, 10]], [[[0, 2.5], [10, 7.5]]]),
        ([[-1e308, 4], [1e308, 4]], [[[0, 4], [10, 4]]]),
        ([[2, -1e20], [4, 1e20]], [[[3, 0], [3, 10]]]),
        ([[-5, 8], [2, 15]], []),  # It passes a corner.
        ([[-1e20, -1e20], [1e20, 1e20]], []),  # Rounding decides where it passes.
        ([[1, 1], [np.inf, np.inf], [2, 2], [np.nan, 3], [4, 4]], []),
    ],
)
def test_segment_between_invisible_points(points, expected):
    lines = get_points(build_panel(build_series(points)), Line)
    assert np.array(lines) == pytest.approx(np.array(expected), abs=0.01)


def test_clipped_area_has_no_outline_along_the_border():
    panel = build_panel(build_series([[0, 0], [2e20, 1e20], [2e20, 0]], style="area"))
    (fill,) = get_points(panel, Polygon)
    assert {tuple(point) for point in fill.round(2)} == {(0, 0), (10, 5), (10, 0)}
    (outline,) = get_points(panel, Line)
    assert np.isnan(outline).any()


def test_logarithmic_axis_has_no_floor():
    panel = build_panel(build_series([[0, 1], [1, 1e-30], [2, 0]]), plot=LOGARITHMIC_PLOT)
    assert "1e-30" in get_tick_labels(panel, "y")
    assert len(get_points(panel, Line)[0]) == 2
    assert panel.notes == ["Some values are 0 or less, which a logarithmic axis cannot show."]


@pytest.mark.parametrize("plot", [PLOT, LOGARITHMIC_PLOT])
@pytest.mark.parametrize(
    "y_range",
    [(2, 3), (1000.01, 1000.02), (1e-320, 1e308), (1e307, 1.7e308), (5, 5), (1e-200, 2e-200)],
)
def test_ticks_are_distinct_for_any_range(plot, y_range):
    panel = build_panel(build_series(np.c_[y_range, y_range]), plot=plot)
    for axis in "xy":
        labels = get_tick_labels(panel, axis)
        assert len(set(labels)) == len(labels) >= 2
    assert_legible_texts(panel)


def test_truncation_and_non_finite_values_are_reported():
    xy = np.random.default_rng(0).uniform(0, 10, (MAX_DRAWN_POINTS + 100, 2))
    assert "Only the first 20,000" in build_panel(build_series(xy)).notes[0]
    assert "inf or nan" in build_panel(build_series([[1, 1], [2, np.nan]])).notes[0]
    assert build_panel(build_series([[1, 1], [np.nan, np.nan], [2, 2]])).notes == []


def test_points_that_coincide_do_not_count_toward_truncation():
    panel = build_panel(build_series([[1, 1]] * 2 * MAX_DRAWN_POINTS + [[9, 9]], style="path"))
    assert panel.notes == []
    assert get_points(panel, Line)[0][-1] == pytest.approx([9, 9], abs=0.01)


def test_options_widen_a_frame_up_to_a_bound():
    path = build_series([[5, 5], [15, 5], [1e6, 5]], style="path")
    assert get_tick_labels(build_panel(path), "x")[-1] == "10"
    panel = build_panel(path, rate=1)
    assert get_tick_labels(panel, "x")[-1] == "20"
    assert panel.notes == ["The path leaves the plot, and ends at x = 1e6, y = 5."]


def test_path_shows_its_start_and_direction():
    panel = build_panel(build_series([[8, 5], [2, 5]], style="path"))
    assert get_points(panel, Dots)[0] == pytest.approx(np.array([[8, 5]]))
    ((tip, *base),) = get_points(panel, Polygon)
    assert tip[0] < base[0][0]
    assert "start" in [text.content for text in panel.texts]


def test_equal_aspect_gives_a_square_equal_sides():
    square = build_series([[1, 1], [3, 1], [3, 3], [1, 3]], style="area")
    plot = replace(PLOT, axis_limits=(0, 10, 10, 0), has_equal_aspect=True)
    (fill,) = (shape for shape in build_panel(square, plot=plot).shapes if type(shape) is Polygon)
    width, height = np.ptp(fill.xy, axis=0)
    assert width == pytest.approx(height)


def test_label_is_centered_unless_that_covers_something():
    label = build_series([[5, 5]], style="label", label="text")
    (text,) = (text for text in build_panel(label).texts if text.content == "text")
    assert (text.x, text.y - 4) == pytest.approx(AXES_SIZE / 2)
    assert_legible_texts(build_panel(label, label, *EXPECTED_SERIES))


def test_long_legend_and_error_stay_inside_the_panel():
    plot_series = [build_series([[0, 0], [9, 9]], label=f"{n}" + "W" * 99) for n in range(20)]
    assert_legible_texts(build_panel(*plot_series))
    assert_legible_texts(build_panels(PLOT, CallResult(error=build_error("E" * 90)), [])[0])


def test_every_plot_of_the_course_is_legible(answer_key):
    for function in answer_key.functions + answer_key.final_checks:
        for plot in function.plots:
            assert_legible_texts(build_panel(*plot.expected_series, plot=plot))


def test_each_panel_is_an_image_that_fits_a_phone():
    call_result = CallResult(plot_series=[build_series([[1, 1]], label='"><b>')])
    html = render_image_tags(render_panel_images(build_panels(PLOT, call_result, EXPECTED_SERIES)))
    images = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)" alt="(\w+): ', html)
    assert [heading for _, heading in images] == ["Yours", "Expected"]
    assert "<b>" not in html
    for data, _ in images:
        svg = ElementTree.fromstring(base64.b64decode(data))
        min_scale = int(re.search(r"min-width:(\d+)px", html)[1]) / float(svg.get("width"))
        assert round(float(svg.get("font-size")) * min_scale) >= 10


def test_svg_shows_markup_in_a_label_as_text():
    call_result = CallResult(plot_series=[build_series([[1, 1]], label="<b>bold</b>")])
    svg = render_svg(build_panels(PLOT, call_result, EXPECTED_SERIES))
    assert "<b>bold</b>" in list(ElementTree.fromstring(svg).itertext())


def test_exception_outside_the_learners_code_is_not_attributed_to_it():
    (panel,) = build_panels(PLOT, CallResult(error=build_error("ValueError")), expected_series=[])
    assert panel.notes[0].startswith("Your result cannot be drawn.")
