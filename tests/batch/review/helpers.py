"""A class with two written questions, and an assistant who works in review.html."""

from pathlib import Path

from grader.models.answer_key import Question
from tests.batch.helpers import CORRECT_EX01, HALF_SLOPE_EX01, OUTPUT_DIRECTORY
from tests.synthetic_class import build_student

QUESTIONS = [
    Question("why", "ex01_loss", 4, r"Why does a **large** $\eta$ diverge?"),
    Question("stop", "ex01_loss", 2, "When should the loop stop?"),
]
# The assistants recognize each kind of answer by a word.
WHY_ANSWERS = [
    r"Each step *overshoots*: the error is multiplied by $1 - 2\eta$, and $|1 - 2\eta| > 1$.",
    r"It moves uphill, as $\theta \leftarrow \theta + \eta \frac{dJ}{d\theta}$.",
    "It overshoots, I think.",
]
COMMON_STOP_ANSWER = "When the loss stops changing."


def format_answers(why, stop):
    return f"## why\n\n{why}\n\n## stop\n\n{stop}\n"


def build_class_files(indices, edit_answer=str):
    """Return a Moodle download, by path. `edit_answer` is applied to each answer to `why`."""
    files = {}
    for index in indices:
        student = build_student(index, HALF_SLOPE_EX01 if index % 25 == 1 else CORRECT_EX01)
        why = f"{WHY_ANSWERS[index % 3]} I tried {index + 10} steps." if index % 10 else ""
        stop = COMMON_STOP_ANSWER if index % 2 else f"After {index + 10} steps."
        directory = f"{student.name}_{student.number}_assignsubmission_file"
        files[f"{directory}/hw.py"] = student.code
        files[f"{directory}/answers.md"] = format_answers(edit_answer(why), stop)
    return files


class Assistant:
    """One person with a browser profile of their own, who has opened the page at `path`."""

    def __init__(self, browser, name, path=OUTPUT_DIRECTORY / "review.html", **context_options):
        self.errors = []
        self.requested_urls = []
        self.keystroke_count = 0
        self.context = browser.new_context(**context_options)
        self.context.set_default_timeout(15_000)
        self.page = self.context.new_page()
        self.page.on("pageerror", self.errors.append)
        self.page.on("request", lambda request: self.requested_urls.append(request.url))
        self.page.on("dialog", self._accept_dialog)
        self.dialog_types = []
        self.open_page(path)
        self.page.get_by_role("textbox", name="Your name").fill(name)
        self.page.keyboard.press("Enter")

    def _accept_dialog(self, dialog):
        self.dialog_types.append(dialog.type)
        dialog.accept()

    def open_page(self, path=OUTPUT_DIRECTORY / "review.html"):
        self.page.goto("about:blank")
        self.page.goto(Path(path).resolve().as_uri())

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.keystroke_count += 1

    def get_text(self, selector):
        return self.page.evaluate(
            "selector => document.querySelector(selector).innerText", selector
        )

    def click_button(self, name):
        self.page.get_by_role("button", name=name).click()

    def open_tab(self, label):
        self.page.locator("#tabs a", has_text=label).click()
        self.page.locator("#tabs a[aria-current]", has_text=label).wait_for()

    def take_share(self, number, share_count):
        self.page.select_option("#share-count", str(share_count))
        self.page.select_option("#share-index", str(number))

    def find_learner(self, query):
        self.page.fill("#search", query)
        self.page.keyboard.press("Enter")

    def save_item(self, **fields):
        """Fill in the open dialog of a rubric item, and save it."""
        dialog = self.page.locator("#item-dialog")
        if "kind" in fields:
            dialog.locator("[name=kind]").select_option(fields.pop("kind"))
        for name, value in fields.items():
            dialog.locator(f"[name={name}]").fill(str(value))
        dialog.get_by_role("button", name="Save").click()

    def download_file(self, button_name, directory):
        with self.page.expect_download() as event:
            self.click_button(button_name)
        path = directory / event.value.suggested_filename
        event.value.save_as(path)
        return path

    def export_marks(self):
        return self.download_file("Export", OUTPUT_DIRECTORY / "overrides")
