"""The page's plots and sliders."""

from xml.etree import ElementTree

from tests.browser.service_client import (
    DESCENT_PATH,
    LOSS_PATH,
    PLOTS_PATH,
    SOLVED_FILES,
    STUB_FILES,
)
from tests.helpers import HALF_SLOPE, SOLUTIONS

HALF_SLOPE_FILES = SOLVED_FILES | {LOSS_PATH: f"{SOLUTIONS['J']}\n\n{HALF_SLOPE}\n"}


def get_headings(reply):
    return [[image["altText"].partition(":")[0] for image in plot] for plot in reply["plots"]]


def test_plot_is_an_svg_with_sliders_at_their_values(service):
    reply = service.call("plot", files=SOLVED_FILES, name="ex02", options={"eta": 0.123})
    slider = reply["sliders"][0]
    assert (slider["name"], slider["value"]) == ("eta", 0.123)
    assert 0.123 in slider["values"]
    assert get_headings(reply) == [["Yours, the same as expected"]] * 2
    assert ElementTree.fromstring(reply["plots"][0][0]["svg"]).tag.endswith("svg")


def test_plot_is_hidden_until_its_functions_are_written(service):
    files = SOLVED_FILES | {DESCENT_PATH: STUB_FILES[DESCENT_PATH]}
    assert service.call("plot", files=files, name="ex02_descent", options={}) == {
        "sliders": [],
        "plots": [],
        "notes": ["To see the plot, write gradient_descent."],
    }


def test_moving_a_slider_starts_no_worker(service, page_sandbox):
    service.call("plot", files=HALF_SLOPE_FILES, name="ex02", options={"eta": 0.2})
    workers = page_sandbox.worker, page_sandbox.validator_worker
    reply = service.call("plot", files=HALF_SLOPE_FILES, name="ex02", options={"eta": 0.3})
    assert get_headings(reply) == [["Yours", "Expected"]] * 2
    assert (page_sandbox.worker, page_sandbox.validator_worker) == workers


def test_site_without_solutions_has_an_expected_plot_only_for_the_defaults(handout_service):
    reply = handout_service.call("plot", files=HALF_SLOPE_FILES, name="ex02", options={})
    assert get_headings(reply)[0] == ["Yours", "Expected"]
    reply = handout_service.call("plot", files=HALF_SLOPE_FILES, name="ex02", options={"eta": 0.3})
    assert get_headings(reply)[0] == ["Yours"]


def test_plot_that_needs_real_matplotlib_is_replaced_by_a_note(service):
    files = SOLVED_FILES | {PLOTS_PATH: "def plot_theta_history(history, ax):\n    ax.bar(1, 1)"}
    reply = service.call("plot", files=files, name="plot_theta_history", options={})
    assert reply["plots"] == []
    assert "matplotlib" in reply["notes"][0]


def test_unknown_option_is_a_user_error(service):
    reply = service.call("plot", files=SOLVED_FILES, name="ex02", options={"speed": 1})
    assert "no option called speed" in reply["userError"]
