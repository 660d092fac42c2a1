"""A browser, and an assignment with written questions."""

import shutil

import pytest
from msgspec.structs import replace

from grader.answer_key.serialization import write_key
from tests.batch.helpers import EX01_SETTINGS, OUTPUT_DIRECTORY
from tests.batch.review.helpers import QUESTIONS, Assistant
from tests.helpers import write_files


@pytest.fixture
def question_assignment(assignment_directory, answer_key):
    """The working directory of an assignment with 8 points for code, and 6 for two questions."""
    write_key(OUTPUT_DIRECTORY / "answer.key", replace(answer_key, questions=QUESTIONS))
    return write_files(assignment_directory, {"grader.toml": EX01_SETTINGS})


@pytest.fixture
def start_assistant():
    """A function that returns an Assistant. No page may raise an error, or request anything."""
    if not shutil.which("chromium"):
        pytest.skip("Needs Chromium.")
    from playwright.sync_api import sync_playwright  # Only needed where there is a browser.

    assistants = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def start_assistant(name, *args, **context_options):
            assistants.append(Assistant(browser, name, *args, **context_options))
            return assistants[-1]

        yield start_assistant
        browser.close()
    for assistant in assistants:
        assert assistant.errors == []
        assert [url for url in assistant.requested_urls if not url.endswith("/review.html")] == []
