"""Compares the results in Chromium with the native ones: site_parity.py SITE STEP [SET]...

SITE is the directory of the kit's site. Every STEP-th answer of each set is checked.
"""

import shutil
import sys
from collections import Counter
from pathlib import Path

from playwright.sync_api import sync_playwright

from grader.answer_key.cache import load_public_key
from grader.packaging.handout import remove_solutions
from grader.sandbox.sandbox import Sandbox
from tests.grading.test_fast_paths import UNLABELLED_SETS
from tests.helpers import ROOT, read_answers
from tests.web.engines import NativeEngine, check_answer, open_engine, summarize_result
from tests.web.serving import serve_directory


def classify_difference(actual, expected):
    if actual["status"] == "unjudged":
        return f"unjudged, natively {expected['status']}"
    return next((f"other {name}" for name in expected if actual[name] != expected[name]), "same")


def main(site_directory, step, set_names):
    key = load_public_key(ROOT)
    if '"hasSolutions":true' not in (site_directory / "index.html").read_text().replace(" ", ""):
        key = remove_solutions(key)
    with (
        serve_directory(site_directory) as url,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        open_engine(browser, url) as browser_engine,
        Sandbox(key.limits) as sandbox,
    ):
        native_engine = NativeEngine(key, sandbox)
        for set_name in set_names:
            counts = Counter()
            for answer in read_answers(set_name)[::step]:
                result = check_answer(browser_engine, key, answer)
                expected = summarize_result(check_answer(native_engine, key, answer))
                difference = classify_difference(summarize_result(result), expected)
                counts[difference] += 1
                if difference != "same":
                    print(f"  {answer}: {difference}: {result['sentences']} {expected}", flush=True)
            print(set_name, dict(counts), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:] or UNLABELLED_SETS)
