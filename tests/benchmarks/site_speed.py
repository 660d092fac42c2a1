"""Times the kit's site in Chromium, and counts its bytes: site_speed.py SITE

SITE is the directory that `grader site --solutions` wrote. Each time is measured in the page.
"""

import shutil
import statistics
import sys
import time
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

from grader.answer_key.cache import load_public_key
from tests.helpers import ROOT, build_script, read_answers
from tests.synthetic_class import ENDLESS
from tests.web.engines import BrowserEngine, build_answer_source
from tests.web.serving import serve_directory

ANSWER_STEP = 6
SETTLING_SECONDS = 5  # For the spare worker's start, or for the offline cache to fill.
TIMED_CALL = """async args => {
    const start = performance.now();
    await engine.call(...args);
    return (performance.now() - start) / 1000;
}"""


def report_times(label, seconds, target_seconds):
    within_count = sum(each <= target_seconds for each in seconds)
    print(
        f"{label}: median {statistics.median(seconds):.2f} s, maximum {max(seconds):.2f} s, "
        f"{within_count} of {len(seconds)} within {target_seconds} s"
    )


def measure_first_visit(browser, directory):
    """Open the real page with an empty cache, and check the first exercise at once."""
    paths = []
    with serve_directory(directory, requested_paths=paths) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        page.locator(".cm-content").first.wait_for()
        report_times("Editor", [page.evaluate("performance.now() / 1000")], 1)
        page.get_by_role("button", name="Check", exact=True).click()
        page.locator(".result").first.wait_for(timeout=120_000)
        report_times("First check", [page.evaluate("performance.now() / 1000")], 10)
        page.wait_for_timeout(1000 * SETTLING_SECONDS)
    files = [directory / (unquote(urlsplit(path).path)[1:] or "index.html") for path in paths]
    byte_count = sum(file.stat().st_size for file in files if file.is_file())
    print(f"Transferred: at most {byte_count / 1e6:.1f} MB in {len(paths)} requests, of 20 MB")


def time_call(engine, method, **parameters):
    return engine.page.evaluate(TIMED_CALL, [method, parameters])


def measure_checks(engine, key):
    verdict_seconds, line_seconds = [], []
    for answer in read_answers("wrong")[::ANSWER_STEP]:
        if answer.label in ENDLESS:
            continue
        exercise = key.get_function(answer.function).exercise
        files = {f"exercises/{exercise}.py": build_answer_source(answer)}
        verdict_seconds.append(time_call(engine, "check", files=files, exercise=exercise))
        seconds = time_call(engine, "check", files=files, exercise=exercise, shouldSearch=True)
        line_seconds.append(verdict_seconds[-1] + seconds)
    report_times("Verdict", verdict_seconds, 0.3)
    report_times("Verdict and line", line_seconds, 1.5)


def measure_sliders(engine, key):
    files = {"exercises/all.py": build_script()}
    seconds = []
    for function in key.functions:
        if not function.plots:
            continue
        for slider in engine.call("plot", files=files, name=function.name, options={})["sliders"]:
            for value in slider["values"][:: max(len(slider["values"]) // 3, 1)]:
                options = {slider["name"]: value}
                seconds.append(
                    time_call(engine, "plot", files=files, name=function.name, options=options)
                )
    report_times("Slider", seconds, 0.2)


def main(directory):
    key = load_public_key(ROOT)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        measure_first_visit(browser, directory)
        with serve_directory(directory) as url:
            engine = BrowserEngine(browser.new_page(), url)
            time.sleep(SETTLING_SECONDS)
            measure_checks(engine, key)
            measure_sliders(engine, key)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
