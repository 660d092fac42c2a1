"""The controls of review.html, each followed through its export to the grades."""

from pathlib import Path

import pytest

from tests.batch.helpers import (
    ADD_OPTIONS,
    CORRECT_EX01,
    GRADE_CLASS,
    HALF_SLOPE_EX01,
    OUTPUT_DIRECTORY,
    read_records,
    read_scores,
    requires_confinement,
)
from tests.batch.review.helpers import format_answers
from tests.helpers import write_files

pytestmark = requires_confinement

HOSTILE_ANSWER = r"""</script><script>window.hacked = 1</script><!--<script>
<img src="https://example.org/a.png" onerror="window.hacked = 1"> ![b](https://example.org/b.png)
[c](javascript:alert(1)) $\href{https://example.org}{x}$"""
SYNTAX_ERROR_EX01 = "def J(theta)\n    return theta\n"


def build_files(learner_id, code, why, stop="Never."):
    return {f"{learner_id}/hw.py": code, f"{learner_id}/answers.md": format_answers(why, stop)}


@pytest.fixture
def small_class(question_assignment, run_cli):
    """Four graded learners, of whom bao and cyd have the same mistake, and dev has a flag."""
    files = {
        **build_files("ana", CORRECT_EX01, r"By ana: it **overshoots** if $\eta > \frac12$."),
        **build_files("bao", HALF_SLOPE_EX01, "Too fast."),
        **build_files("cyd", HALF_SLOPE_EX01, "Too   fast."),
        **build_files("dev", SYNTAX_ERROR_EX01, HOSTILE_ANSWER),
    }
    write_files(Path("class"), files)
    run_cli(*GRADE_CLASS)


def test_answers_are_rendered_grouped_and_anonymous(small_class, start_assistant):
    kim = start_assistant("Kim", viewport={"width": 390, "height": 800})
    assert "Why does a large" in kim.get_text("#prompt")
    assert "2 identical answers" in kim.get_text("#answer")
    kim.find_learner("ana")
    assert kim.page.locator("#answer strong, #answer mfrac").count() == 2
    assert "ana" not in kim.get_text("#view")
    kim.page.check("#show-names")
    assert "By ana" in kim.get_text("#answer")
    kim.find_learner("dev")
    assert "<script>window.hacked = 1</script>" in kim.get_text("#answer")
    assert kim.page.locator("#answer [href], #answer [src]").count() == 0
    assert kim.page.evaluate("window.hacked") is None
    assert kim.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_items_combine_and_comments_reach_the_record(small_class, run_cli, start_assistant):
    kim = start_assistant("Kim")
    for text, points in [("-1: vague", 1), ("No formula", 0.5)]:
        kim.press_keys("n")
        kim.save_item(text=text, points=points)
    kim.press_keys("c")
    kim.page.keyboard.type('=1+1; see "2", ü')
    kim.press_keys("Escape", "Shift+Digit2", "3", "ArrowLeft")
    assert kim.get_text("#score").startswith("2.5 / 4")
    kim.find_learner("ana")
    kim.press_keys("p", "3", "Enter")
    kim.find_learner("dev")
    kim.press_keys("1", "0")  # The second key corrects the first.
    kim.export_marks()
    run_cli(*GRADE_CLASS)
    records = read_records()
    assert [record["adjusted"]["why"] for record in records.values()] == [3, 2.5, 2.5, 0]
    mark = records["cyd"]["marks"]["why"]
    assert [item["comment"] for item in mark["items"]] == ["-1: vague", "No formula"]
    assert mark["comment"] == '=1+1; see "2", ü'


def test_work_survives_a_reload_and_a_second_tab(small_class, run_cli, start_assistant):
    kim = start_assistant("Kim")
    second_tab = kim.context.new_page()
    second_tab.goto(kim.page.url)
    kim.press_keys("1")
    second_tab.locator("#remaining", has_text="2 left").wait_for()
    second_tab.keyboard.press("Enter")
    second_tab.keyboard.press("0")
    kim.page.locator("#remaining", has_text="1 left").wait_for()
    kim.page.reload()
    assert kim.dialog_types == ["beforeunload"]
    assert kim.get_text("#export") == "Export (3 new)"
    kim.export_marks()
    kim.page.reload()
    assert kim.dialog_types == ["beforeunload"]
    run_cli(*GRADE_CLASS)
    assert sum("why" in record["adjusted"] for record in read_records().values()) == 3


def test_undo_after_an_export_clears_the_mark(small_class, run_cli, start_assistant):
    kim = start_assistant("Kim")
    kim.press_keys("1")
    kim.export_marks().rename(OUTPUT_DIRECTORY / "overrides" / "z-earlier.csv")
    kim.press_keys("u")
    assert "2 identical answers" in kim.get_text("#answer")
    kim.export_marks()
    run_cli(*GRADE_CLASS)
    assert read_records()["bao"]["unmarked"] == ["why", "stop"]


def test_conflict_is_named_and_then_settled_in_the_page(small_class, run_cli, start_assistant):
    write_files(OUTPUT_DIRECTORY, {"overrides/typed.csv": "id,why,stop\nana,1,2\n"})
    kim = start_assistant("Kim")
    kim.find_learner("ana")
    kim.press_keys("1")
    file_name = kim.export_marks().name
    assert f"ana: why is 4 in overrides/{file_name} but 1 in overrides/typed.csv." in run_cli(
        *GRADE_CLASS
    )
    lee = start_assistant("Lee")
    lee.find_learner("ana")
    lee.page.locator("p", has_text="overrides/typed.csv").get_by_role("button").click()
    lee.export_marks()
    assert "Conflicts" not in run_cli(*GRADE_CLASS)
    assert read_scores()["ana"] == 8 + 1 + 2


def test_typed_mark_is_flagged_until_it_is_kept(small_class, run_cli, start_assistant):
    write_files(OUTPUT_DIRECTORY, {"overrides.csv": "id,why,stop\nana,1,2\n"})
    run_cli(*GRADE_CLASS)
    write_files(Path("late"), build_files("ana", CORRECT_EX01, "A new idea."))
    run_cli("grade", "late/ana", *ADD_OPTIONS)
    run_cli(*GRADE_CLASS)
    assert read_records()["ana"]["outdated"] == ["why"]
    kim = start_assistant("Kim")
    kim.find_learner("ana")
    assert "resubmitted" in kim.get_text("#view")
    kim.press_keys("Enter")
    kim.export_marks()
    run_cli(*GRADE_CLASS)
    assert read_records()["ana"]["outdated"] == []
    assert read_scores()["ana"] == 8 + 1 + 2


def test_flag_is_settled_and_a_mistake_is_adjusted(small_class, run_cli, start_assistant):
    kim = start_assistant("Kim")
    kim.open_tab("Review flags")
    assert "def J(theta)" in kim.get_text("#view")
    kim.page.fill("[name=points]", "1.5")
    kim.click_button("Adjust and settle")
    assert kim.get_text("#remaining") == "All done"
    kim.open_tab("Code mistakes")
    assert kim.page.locator("article .code mark").count() == 2
    kim.page.select_option("[name=operation]", "add")
    kim.page.fill("[name=points]", "1")
    kim.page.fill("[name=comment]", "The lecture halved the loss.")
    kim.click_button("Apply to 2 learners")
    kim.export_marks()
    graded_score = read_scores()["dev"]
    assert "Needs review" not in run_cli(*GRADE_CLASS)
    assert read_scores() == {"ana": 8, "bao": 7, "cyd": 7, "dev": graded_score + 1.5}
    assert "The lecture halved the loss." in Path("out/feedback/cyd.html").read_text("utf-8")

    write_files(Path("late"), build_files("bao", CORRECT_EX01, "Too fast."))
    run_cli("grade", "late/bao", *ADD_OPTIONS)
    assert read_scores()["bao"] == 8


def test_section_limits_what_is_left(small_class, run_cli, start_assistant):
    write_files(OUTPUT_DIRECTORY, {"overrides/sections.csv": "id,section\nana,B\nbao,B\ncyd,A\n"})
    run_cli(*GRADE_CLASS)
    kim = start_assistant("Kim")
    kim.page.select_option("#section", "B")
    assert kim.get_text("#remaining") == "2 left"
    kim.press_keys("1", "1")
    kim.export_marks()
    run_cli(*GRADE_CLASS)
    assert [name for name, record in read_records().items() if record["adjusted"]] == ["ana", "bao"]
