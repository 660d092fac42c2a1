"""The report and the feedback pages, in a browser."""

import json
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.batch.helpers import (
    EX01_SETTINGS,
    GRADE_CLASS,
    OUTPUT_DIRECTORY,
    requires_confinement,
)
from tests.helpers import (
    HALF_SLOPE,
    SOLUTIONS,
    build_notebook_json,
    build_script,
    write_files,
)

pytestmark = [
    requires_confinement,
    pytest.mark.skipif(not shutil.which("chromium"), reason="Needs Chromium."),
]

PHONE_WIDTH_PIXELS = 320


@contextmanager
def open_phone_page():
    from playwright.sync_api import sync_playwright  # Only needed where there is a browser.

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": PHONE_WIDTH_PIXELS, "height": 700})
        browser.close()


def get_output_uri(relative_path):
    return (OUTPUT_DIRECTORY / relative_path).resolve().as_uri()


def test_pages_fit_a_phone_and_make_no_network_request(core_class, run_cli):
    run_cli(*GRADE_CLASS)
    url_schemes = set()
    with open_phone_page() as page:
        page.on("request", lambda request: url_schemes.add(request.url.partition(":")[0]))
        page.goto(get_output_uri("report.html"))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH_PIXELS
        page.locator("section", has_text="half of the derivative").get_by_role(
            "link", name="007"
        ).last.click()
        assert page.locator(".score").inner_text() == "62 / 64"
        assert page.locator("img").count() == 2
        for image in page.locator("img").all():
            assert image.evaluate("image => image.decode().then(() => image.width)") >= 270
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_WIDTH_PIXELS
        assert "ana" not in page.inner_text("body").split()
    assert url_schemes <= {"file", "data"}


def test_report_sorts_searches_and_hides_names(ex01_class, run_cli):
    Path("exercises").mkdir()
    workbook_path = ex01_class / "workbook.ipynb"
    run_cli("notebook", workbook_path)
    notebook = json.loads(workbook_path.read_text("utf-8"))
    code = f"{SOLUTIONS['J']}\n{HALF_SLOPE}  # By Zed"
    written_answer = "I think <script>it</script> zigzags."
    notebook["cells"] += json.loads(build_notebook_json(code))["cells"]
    notebook["cells"].append({"cell_type": "markdown", "metadata": {}, "source": written_answer})
    write_files(ex01_class, {"class/zed.ipynb": json.dumps(notebook)})
    run_cli(*GRADE_CLASS)
    with open_phone_page() as page:
        page.goto(get_output_uri("report.html"))
        visible_names = page.locator("#learners tbody tr:visible td:first-child")
        page.get_by_role("button", name="Score").click()
        assert visible_names.all_inner_texts()[-1] == "ana"
        page.get_by_role("searchbox").fill("ZE")
        assert visible_names.all_inner_texts() == ["zed"]
        page.get_by_label("Hide all names").check()
        assert not re.search(r"(?i)\b(ana|bao|cy|zed)\b", page.inner_text("body"))
        assert page.locator(".anonymous mark").first.is_visible()
        page.goto(get_output_uri("feedback/zed.html"))
        assert page.locator(".answer").all_inner_texts() == [written_answer]


def test_names_stay_hidden_after_a_reload(assignment_directory, run_cli):
    loss_source = (
        "def J(theta):\n    try:\n        return (theta - 2.5) ** 2 - 1\n"
        "    except OverflowError as anas_error:\n        return float('-inf')"
    )
    derivative_source = "def dJ(t):\n    print(“Ana”, 'Ana)\n    return t"
    script = build_script(["J", "dJ"], J=loss_source, dJ=derivative_source)
    write_files(assignment_directory, {"class/ana.py": script, "grader.toml": EX01_SETTINGS})
    run_cli(*GRADE_CLASS)
    with open_phone_page() as page:
        page.goto(get_output_uri("report.html"))
        assert "anas_error" in page.inner_text("body")
        page.get_by_label("Hide all names").check()
        page.reload()
        visible_text = page.inner_text("body")
    assert re.findall("(?i)ana", visible_text) == []
    assert "float('-inf')" in visible_text
