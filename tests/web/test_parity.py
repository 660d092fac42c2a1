"""An answer gets the same result in Chromium as natively. benchmarks/site_parity.py checks more."""

import pytest

from grader.packaging.handout import remove_solutions
from tests.helpers import HALF_SLOPE, build_script, read_answers
from tests.synthetic_class import ENDLESS
from tests.web.engines import (
    NativeEngine,
    check_answer,
    check_source,
    open_engine,
    summarize_result,
)

ANIMATED_PLOT = "plot_gradient_descent-animated"  # It needs real matplotlib.
STEP_BY_SET = {"right": 40, "wrong": 60, "subtle": 45}
ANSWERS = [
    answer
    for set_name, step in STEP_BY_SET.items()
    for answer in read_answers(set_name)[::step]
    if answer.label not in ENDLESS and str(answer) != ANIMATED_PLOT
]


@pytest.fixture(scope="module", params=["self_study_site_url", "site_url"])
def engines(request, browser, answer_key, sandbox):
    """The engine of a site in Chromium, and a native one with the same key."""
    key = remove_solutions(answer_key) if request.param == "site_url" else answer_key
    with open_engine(browser, request.getfixturevalue(request.param)) as browser_engine:
        yield browser_engine, NativeEngine(key, sandbox)


@pytest.mark.parametrize("answer", ANSWERS, ids=str)
def test_answer_gets_the_native_result(engines, answer_key, answer):
    actual, expected = (check_answer(engine, answer_key, answer) for engine in engines)
    assert summarize_result(actual) == summarize_result(expected)


def test_plot_that_needs_real_matplotlib_is_unjudged(engines, answer_key):
    browser_engine, _ = engines
    (answer,) = (answer for answer in read_answers("right") if str(answer) == ANIMATED_PLOT)
    assert check_answer(browser_engine, answer_key, answer)["status"] == "unjudged"


def test_caller_of_a_wrong_function_gets_the_native_result(engines):
    source = build_script(["J", "dJ", "gradient_descent"], dJ=HALF_SLOPE)
    actual, expected = (
        check_source(engine, "ex02_descent", source)["gradient_descent"] for engine in engines
    )
    assert summarize_result(actual) == summarize_result(expected)
