"""The site's page, used as a learner would use it."""

import pytest

from grader.submission.loader import load_submission
from tests.helpers import ROOT
from tests.web.learner_page import LearnerPage

DISABLE_JSPI = "delete WebAssembly.Suspending; delete WebAssembly.promising"


@pytest.fixture
def open_learner_page(browser, site_url):
    """A function that opens the site in a new tab of one profile. No tab may raise an error."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, service_workers="block")
    learners = []

    def open_learner_page():
        learners.append(LearnerPage(context, site_url))
        return learners[-1]

    open_learner_page.context = context
    yield open_learner_page
    context.close()
    assert [error for learner in learners for error in learner.errors] == []


def test_learner_writes_fixes_plots_downloads_and_loads(
    open_learner_page, grade_submission, answer_key, tmp_path
):
    learner = open_learner_page()
    keyboard = learner.page.keyboard
    assert learner.screen.locator(".lesson math").count() > 10
    learner.click_button("Write dJ in the editor")
    keyboard.type("return theta - 2.5")
    keyboard.press("Shift+Enter")
    assert learner.wait_for_statuses() == {"dJ": "failed", "J": "not_started"}
    assert learner.get_underlined_text() == "theta - 2.5"
    card = learner.screen.locator(".result[data-name=dJ]")
    assert "half of the derivative" in card.inner_text()
    assert "should return -5.0" in card.inner_text()
    card.get_by_role("button", name="Next hint").click()
    assert card.locator(".hints li").count() == 1
    assert learner.page.get_by_role("button", name="Show the solution").count() == 0
    learner.wait_for_text("#score", "2 / 100")

    learner.click_button("▶ Run the example")
    learner.wait_for_text(".example .output", "3.0 inf")

    learner.replace_code((ROOT / "solutions/ex01_loss.py").read_text("utf-8"))
    assert learner.check_code() == {"J": "passed", "dJ": "passed"}
    assert learner.get_underlined_text() == ""
    learner.screen.locator(".results").get_by_role("link", name="Next").click()
    learner.wait_for_text(".screen:not([hidden]) .file-name", "ex02")
    learner.replace_code(next(ROOT.glob("solutions/ex02*.py")).read_text("utf-8"))
    assert set(learner.check_code().values()) == {"passed"}
    learner.click_button("Plots")
    image = learner.screen.locator(".panel img").first
    initial_source = image.get_attribute("src")
    learner.screen.locator(".panel input[type=range]").first.press("ArrowRight")
    learner.screen.locator(".panel .plot[aria-busy=false]").wait_for()
    assert image.get_attribute("src") != initial_source

    archive_path = learner.download_work(tmp_path / "my-work.zip")
    native_score = grade_submission(load_submission(archive_path), answer_key).score
    assert native_score > 8
    assert learner.page.inner_text("#score") == f"{native_score} / 100"

    learner.click_button("Reset")
    learner.wait_for_text("#score", "8 / 100")
    learner.load_work(archive_path)
    learner.wait_for_text("#score", f"{native_score} / 100")


def test_work_is_kept_in_a_browser_that_cannot_run_python(open_learner_page):
    open_learner_page.context.add_init_script(DISABLE_JSPI)
    learner = open_learner_page()
    assert "Firefox 153" in learner.page.inner_text("#python-status")
    second_tab = open_learner_page()
    learner.replace_code("first_tab = 1")
    second_tab.wait_for_text(".code-pane .cm-content", "first_tab = 1")
    second_tab.open_exercise(2)
    second_tab.replace_code("second_tab = 2")
    learner.page.reload()
    assert learner.editor.inner_text() == "first_tab = 1"

    learner.click_button("Reset")
    learner.wait_for_text(".code-pane .cm-content", "def J")
    learner.click_button("Undo")
    learner.wait_for_text(".code-pane .cm-content", "first_tab = 1")
    learner.open_exercise(2)
    learner.click_button("Reset")
    learner.page.reload()
    learner.click_button("Versions")
    learner.click_button("Restore")
    learner.wait_for_text(".screen:not([hidden]) .code-pane .cm-content", "second_tab = 2")


def test_rebuilt_site_keeps_work_and_updates_untouched_stubs(open_learner_page, site_url):
    def serve_changed_stubs(route):
        html = route.fetch().text().replace("# TODO:", "# Changed TODO:")
        route.fulfill(body=html, content_type="text/html")

    open_learner_page.context.add_init_script(DISABLE_JSPI)
    learner = open_learner_page()
    learner.replace_code("my_work = 1")
    learner.page.route(site_url, serve_changed_stubs)
    learner.page.reload()
    assert learner.editor.inner_text() == "my_work = 1"
    assert "The starter code has changed" in learner.screen.inner_text()
    learner.open_exercise(4)
    assert "# Changed TODO:" in learner.editor.inner_text()
    assert "The starter code has changed" not in learner.screen.inner_text()


def test_every_exercise_fits_a_phone(open_learner_page):
    open_learner_page.context.add_init_script(DISABLE_JSPI)
    learner = open_learner_page()
    learner.page.set_viewport_size({"width": 390, "height": 800})
    for number in range(1, 10):
        learner.open_exercise(number)
        lesson = learner.screen.locator(".lesson")
        assert lesson.evaluate("lesson => lesson.scrollWidth") <= 390
        lesson.locator(".task button").first.click()
        assert learner.editor.is_visible()
        assert learner.page.evaluate("getSelection().toString()") == "raise NotImplementedError"


def test_failed_download_offers_a_retry(open_learner_page):
    open_learner_page.context.route("**/*.bin", lambda route: route.abort())
    learner = open_learner_page()
    learner.wait_for_text("#python-status", "Python did not load")
    learner.replace_code("def dJ(theta):\n    return 2 * theta - 5\n")
    learner.click_button("Check")
    open_learner_page.context.unroute("**/*.bin")
    learner.click_button("Retry")
    assert learner.wait_for_statuses()["dJ"] == "passed"
