"""Times review.html for a large class: python -m tests.benchmarks.review_page [LEARNER_COUNT]"""

import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from grader.answer_key.serialization import write_key
from grader.cli import main
from tests.batch.helpers import EX01_SETTINGS, GRADE_CLASS, OUTPUT_DIRECTORY
from tests.batch.review.helpers import QUESTIONS, Assistant, build_class_files
from tests.conftest import load_public_key
from tests.helpers import ROOT, write_files

KEYSTROKE_COUNT = 200
# Returns the milliseconds from each keystroke until its result has been laid out.
TIME_KEYSTROKES = """count => Array.from({length: count}, () => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", bubbles: true}));
  document.body.getBoundingClientRect();
  return performance.now() - start;
})"""


def print_duration(label, action):
    start_time = time.monotonic()
    action()
    print(f"{label}: {time.monotonic() - start_time:.2f} s")


def grade_class():
    main(GRADE_CLASS, standalone_mode=False)


def time_page(browser):
    assistant = Assistant(browser, "Kim")
    print_duration("Load", assistant.page.reload)
    durations = assistant.page.evaluate(TIME_KEYSTROKES, KEYSTROKE_COUNT)
    print(f"Keystroke: median {median(durations):.0f} ms, maximum {max(durations):.0f} ms")
    assistant.open_tab("stop")
    (duration,) = assistant.page.evaluate(TIME_KEYSTROKES, 1)
    print(f"Marking half of the class, as one group: {duration:.0f} ms")
    print_duration("Search", lambda: assistant.find_learner("okafor"))
    print_duration("Export", assistant.export_marks)


if __name__ == "__main__":
    learner_count = int(sys.argv[1]) if sys.argv[1:] else 2000
    key = replace(load_public_key(ROOT), questions=QUESTIONS)
    with tempfile.TemporaryDirectory() as directory:
        os.chdir(write_files(Path(directory), {"grader.toml": EX01_SETTINGS}))
        write_key(OUTPUT_DIRECTORY / "answer.key", key)
        write_files(Path("class"), build_class_files(range(learner_count)))
        grade_class()
        print(f"Size: {(OUTPUT_DIRECTORY / 'review.html').stat().st_size / 1e6:.1f} MB")
        with sync_playwright() as playwright:
            time_page(playwright.chromium.launch(executable_path=shutil.which("chromium")))
        print_duration("Regrade with the marks", grade_class)
