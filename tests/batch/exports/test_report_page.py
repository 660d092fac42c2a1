"""The lists, the search and the printed form of a large class's report, in a browser."""

import shutil
from types import SimpleNamespace

import pypdfium2
import pytest
from msgspec.structs import replace

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.next_steps import NextStep
from grader.batch.exports.report import render_report
from grader.batch.exports.statistics import ClassStatistics
from grader.batch.learner_summary import summarize_record
from grader.batch.store.state import AssignmentState
from grader.models.grade import CodeListing
from grader.models.submission import Submission
from tests.batch.helpers import (
    build_grading_result,
    build_learner,
    build_small_key,
    build_small_record,
)

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Needs Chromium.")

NAME_BY_QUERY = {
    "soren": "Søren Holm",
    "lukasz": "Łukasz Nowak",
    "obrien": "Oisín O’Brien",
    "o'neil": "Sam ONeil",
    "hopper, grace": "Grace Hopper",
    "mueller": "Céline Müller",
    "annemarie": "Anne-Marie Roy",
}
NAMES = [*NAME_BY_QUERY.values(), *(f"Learner {index}" for index in range(39))]


def render_class_report(names):
    """Return a report in which all of `names` share a mistake, and each has one more and a flag."""
    key = build_small_key()
    statistics = ClassStatistics(key, AssignmentState(), [])
    for index, name in enumerate(names):
        record = build_small_record(build_grading_result(J=index % 4, dJ=2), learner_id=name)
        record = replace(record, name=name, notes=["Unreadable."])
        record.functions["J"].mistake_id = record.functions["J"].summary = f"has fault {index % 50}"
        record.functions["J"].listings = [CodeListing("hw.py:1", 1, "def J(x):\n    return x")]
        graded = GradedSubmission(
            learner=build_learner(name),
            record=record,
            submission=Submission(),
            plots={},
            answers={},
        )
        statistics.add_learner(graded, summarize_record(record))
    plan = SimpleNamespace(
        key=replace(key, functions=[]), roster=SimpleNamespace(learners=[]), course=None
    )
    steps = [NextStep("Resolve 1 conflict.", "review.html", details=names[:1])]
    return render_report(plan, statistics, notes=names[1:2], next_steps=steps)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # Only needed where there is a browser.

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(render_class_report(NAMES), "utf-8")
    with browser.new_page() as page:
        page.goto(path.as_uri())
        yield page


def get_visible_names(page):
    return page.locator("#learners tbody tr:visible td:first-child").all_inner_texts()


def test_search_ignores_accents_punctuation_and_word_order(page):
    for query, name in NAME_BY_QUERY.items():
        page.get_by_role("searchbox").fill(query)
        assert get_visible_names(page) == [name]


def test_back_restores_the_filter_and_the_order(page):
    page.get_by_role("searchbox").fill("ho")
    page.get_by_role("button", name="Learner").press("Enter")
    page.goto("about:blank")
    page.go_back()
    assert page.get_by_role("searchbox").input_value() == "ho"
    assert get_visible_names(page) == ["Grace Hopper", "Søren Holm"]


def test_report_starts_with_next_steps_and_has_no_empty_column_or_scroll_box(page):
    headings = page.locator("h2").all_inner_texts()
    assert headings[:3] == ["What to do next", "Most common mistakes", "Scores"]
    assert page.locator("#learners th").all_inner_texts() == ["Learner", "Incorrect", "Score"]
    overflows = page.locator("main *").evaluate_all(
        "elements => elements.map(element => getComputedStyle(element).overflowY)"
    )
    assert {"auto", "scroll"}.isdisjoint(overflows)


def test_hiding_names_covers_next_steps_and_expanded_lists(page):
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    page.get_by_label("Hide all names").press("Space")
    text = page.inner_text("body")
    assert "Resolve 1 conflict." in text
    assert [name for name in NAMES if name in text] == []


def test_printed_report_has_every_flag_and_a_line_for_each_rare_mistake(page):
    texts = [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]
    assert "".join(texts).count("Unreadable.") == len(NAMES)
    assert "".join(texts).count("J has fault") == len(NAMES)
    assert sum("J has fault" in text for text in texts) <= 3
