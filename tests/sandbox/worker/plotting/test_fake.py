"""What the fake matplotlib records, and when it falls back to the real one."""

import numpy as np
import pytest

from grader.sandbox.worker.plotting.fake import FakeMatplotlib, MatplotlibProxy, UnsupportedPlotCall

POINTS = [[1, 3], [2, 4]]


@pytest.fixture
def fake():
    return FakeMatplotlib()


def run_plot_code(fake, code, *, is_top_level=False):
    namespace = {"np": np, "plt": MatplotlibProxy(fake, "matplotlib.pyplot")}
    if not is_top_level:
        namespace["ax"] = fake.start_recording()
    exec(code, namespace)


def list_recorded_points(fake):
    return [[points.tolist() for points in group] for group in fake.get_recorded_points()]


@pytest.mark.parametrize(
    ("code", "expected_lines", "expected_dots"),
    [
        ("ax.plot([1, 2], [3, 4], lw=2, color=plt.cm.viridis(0.5))", [POINTS], []),
        ("plt.plot([3, 4])", [[[0, 3], [1, 4]]], []),
        ("ax.plot([1, 2], [3, 4], 'r--', [1, 2], [3, 4], 'o')", [POINTS], [POINTS]),
        ("ax.plot([1, 2], [3, 4], marker='o', ls='')", [], [POINTS]),
        ("ax.plot([1, 2], np.array([[3, 5], [4, 6]]))", [POINTS, [[1, 5], [2, 6]]], []),
        ("ax.plot(1, 3)", [], []),
        ("plt.subplots()[1].scatter([1, 2, 9], [3, 4, np.nan], c=[0, 1, 2])", [], [POINTS]),
        ("plt.gca().axline((1, 3), slope=1)", [POINTS], []),
        ("ax.axhline(y=3); ax.axvline(x=1)", [[[0, 3], [1, 3]]], []),
        ("ax.annotate('', (2, 4), (1, 3), arrowprops={'arrowstyle': '->'})", [POINTS], []),
        ("ax.set(title='a', xlim=(0, 1)); plt.legend(); plt.show()", [], []),
    ],
)
def test_supported_call_records_its_points(fake, code, expected_lines, expected_dots):
    run_plot_code(fake, code)
    assert list_recorded_points(fake) == [expected_lines, expected_dots]


@pytest.mark.parametrize(
    "code",
    [
        "ax.bar([1], [2])",
        "ax.plot([1, 2], [3])",
        "ax.plot(['a', 'b'])",
        "ax.plot([1, 2], 'rr')",
        "ax.plot([1, 2], color='xkcd:chartreuse')",
        "ax.plot([1, 2], lw=1, linewidth=1)",
        "ax.plot([1, 2], drawstyle='steps')",
        "(line,) = ax.plot([1, 2])",
        "ax.set(aspect='equal')",
        "ax.title = 'a'",
    ],
)
def test_unsupported_use_requests_a_fallback(fake, code):
    with pytest.raises(UnsupportedPlotCall):
        run_plot_code(fake, code)


def test_fallback_is_recorded_even_if_the_code_catches_the_exception(fake):
    run_plot_code(fake, "try: ax.bar([1], [2])\nexcept: pass")
    assert fake.has_requested_fallback


def test_start_recording_clears_the_previous_call(fake):
    run_plot_code(fake, "ax.plot([1, 2])\ntry: ax.bar\nexcept: pass")
    fake.start_recording()
    assert list_recorded_points(fake) == [[], []]
    assert not fake.has_requested_fallback


def test_top_level_plots_are_ignored(fake):
    code = "figure, axes = plt.subplots(1, 2)\naxes[0].bar([1], [2])\nplt.plot([1, 2])"
    run_plot_code(fake, code, is_top_level=True)
    assert list_recorded_points(fake) == [[], []]


def test_top_level_setting_makes_every_later_call_fall_back(fake):
    run_plot_code(fake, "plt.rcParams['lines.linestyle'] = ''", is_top_level=True)
    with pytest.raises(UnsupportedPlotCall):
        run_plot_code(fake, "ax.plot([1, 2])")


def test_star_import_is_recorded(fake):
    run_plot_code(fake, "plt.__all__", is_top_level=True)
    assert fake.has_star_import
