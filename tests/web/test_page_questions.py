"""Written questions in the site's page, from typing an answer to the instructor's review."""

from msgspec.structs import replace

from grader.answer_key.serialization import write_key
from grader.models.answer_key import Question
from grader.packaging.site import command
from tests.batch.helpers import read_records, requires_confinement
from tests.helpers import write_files
from tests.web.learner_page import LearnerPage
from tests.web.serving import serve_directory

ANSWER = "Because <b>x & $\\eta$ overshoot.\n\nA second paragraph."


@requires_confinement
def test_answer_is_saved_downloaded_and_found(
    site_directory, browser, answer_key, run_cli, tmp_path, monkeypatch
):
    key = replace(answer_key, questions=[Question("why", "ex01_loss", 3, r"Why is $\eta$ small?")])
    monkeypatch.setattr(command, "_load_course_key", lambda *args: key)
    monkeypatch.chdir(write_files(tmp_path, {"grader.toml": "exercises = [1]"}))
    write_key(tmp_path / "out" / "answer.key", key)
    run_cli("site", "site")
    with serve_directory(tmp_path / "site") as url, browser.new_context() as context:
        context.route("**/*.bin", lambda route: route.abort())  # None of this needs Python.
        learner = LearnerPage(context, url)
        assert learner.page.locator(".question math").count() == 1
        learner.page.get_by_label("Your answer").fill(ANSWER)
        learner.page.reload()
        assert learner.page.get_by_label("Your answer").input_value() == ANSWER
        learner.download_work(tmp_path / "class" / "ana.zip")
    run_cli("grade", "class", "--out", "out")
    assert read_records()["ana"]["unmarked"] == ["why"]
    page = (tmp_path / "out" / "review.html").read_text("utf-8")
    assert "A second paragraph." in page
    assert '"unlocatedParts":[]' in page
