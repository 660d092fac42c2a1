"""The content of a learner's feedback, as a page, a script and a notebook."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from grader.batch.exports.feedback_files import build_feedback_file
from grader.batch.exports.feedback_pages import render_feedback_page
from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.score_table import build_mark_rows
from grader.batch.overrides.applied_marks import AppliedItem, AppliedMark
from grader.models.answer_key import Question
from grader.models.grade import ReviewFlag
from grader.models.submission import SourceFile, Submission
from grader.models.written_work import Document, Image, Passage, WrittenAnswer
from tests.batch.helpers import (
    build_grading_result,
    build_learner,
    build_small_key,
    build_small_record,
)

KEY = replace(
    build_small_key({"why": 5}),
    questions=[Question(name="why", exercise="ex_J", points=5, prompt="Why does it *diverge*?")],
)
ANSWER = WrittenAnswer([Passage("It **overshoots**.", (Image("image/png", b"plot"),))], "digest")
MARK = AppliedMark([AppliedItem("No formula", 2, is_deduction=True)], "See <b>lesson</b> 2.")


def build_graded(scores=None, answers=None, submission=None, **record_fields):
    """Return a submission with the function `scores`, or else J=4 and dJ=2."""
    grading_result = build_grading_result(**(scores or {"J": 4, "dJ": 2}))
    return GradedSubmission(
        learner=build_learner("ana"),
        record=replace(build_small_record(grading_result, key=KEY), **record_fields),
        submission=submission or Submission(),
        plots={},
        answers=answers or {"why": ANSWER},
    )


def build_marked(**arguments):
    return build_graded(
        score=9, overridden_points={"why": 3}, unmarked_parts=[], marks={"why": MARK}, **arguments
    )


def parse_page(graded, key=KEY):
    return BeautifulSoup(render_feedback_page(key, graded), "html.parser").body


def build_file_text(graded, file_name):
    learner = replace(graded.learner, feedback_path=file_name, annotated_file=file_name)
    return build_feedback_file(KEY, graded._replace(learner=learner), page=b"").decode()


def get_points(section):
    """Return the first number in each cell of points in `section`, or 0 for a dash."""
    texts = [next(cell.stripped_strings).split()[0] for cell in section.select("td.number")]
    return [0 if text == "–" else float(text.replace("−", "-")) for text in texts]


@pytest.mark.parametrize(
    ("score", "overridden_points", "unmarked_parts"),
    [
        (6, {}, ["why"]),
        (4, {}, ["why"]),
        (11, {"dJ": 4, "why": 3}, []),
        (6.5, {"J": 1, "why": 5}, []),
        (12, {}, []),
        (0, {"why": 0.1}, []),
    ],
)
def test_rows_add_up_to_the_score(score, overridden_points, unmarked_parts):
    graded = build_graded(
        score=score, overridden_points=overridden_points, unmarked_parts=unmarked_parts
    )
    assert sum(get_points(parse_page(graded).find(id="points"))) == pytest.approx(score)


@pytest.mark.parametrize(("name", "points"), [("dJ", 4), ("J", 1)])
def test_card_of_an_adjusted_function_has_its_final_points_and_comment(name, points):
    graded = build_graded(overridden_points={name: points}, function_comments={name: "We spoke."})
    card = parse_page(graded).find(id=f"part-{name}")
    assert card.header.b.text == f"{points} / 4"
    assert sum(get_points(card)) == points
    assert "We spoke." in card.text


@pytest.mark.parametrize(
    ("item_points", "points", "expected_rows"),
    [
        ([-2], 3, [5, -2]),
        ([-1, 3], 2, [3, -1]),
        ([4, 3, -1], 4, [4, 3, -2, -1]),
        ([-4, -3], 0, [5, -4, -3, 2]),
        ([2], 3.5, [2, 1.5]),
    ],
)
def test_rubric_rows_add_up_to_the_points(item_points, points, expected_rows):
    items = [AppliedItem("", abs(change), is_deduction=change < 0) for change in item_points]
    graded = build_graded(overridden_points={"why": points}, marks={"why": AppliedMark(items, "")})
    assert [row.points for row in build_mark_rows(KEY, graded.record, "why")] == expected_rows


def test_headline_says_that_manual_points_are_missing():
    page = parse_page(build_graded())
    assert "6 / 13 so far" in page.header.text
    assert "Not graded yet: why (up to 5 points)." in page.text


def test_page_starts_with_what_to_fix_and_has_one_row_for_missing_functions():
    names = [f"f{index}" for index in range(17)]
    key = build_small_key(**dict.fromkeys(names, 4))
    page = parse_page(build_graded(dict.fromkeys(names) | {"f16": 2}, unmarked_parts=[]), key)
    assert page.h3.text == "f16 is incorrect."
    assert "Next: write f0" in page.text
    assert len(page.select("#points td.number")) == 2


def test_learner_with_an_unreadable_file_is_not_told_to_write_code():
    submission = Submission(read_errors=["hw.ipynb is not a notebook."])
    graded = build_graded({"J": None, "dJ": None}, submission=submission)
    for text in (parse_page(graded).text, build_file_text(graded, "hw.py")):
        assert re.findall(r"(?i)\bwrite\b|not started", text) == []


@pytest.mark.parametrize(("learner_id", "is_shown"), [("silvaana", False), ("4001", True)])
def test_id_is_shown_unless_it_repeats_the_name(learner_id, is_shown):
    header = parse_page(build_graded(id=learner_id, name="Ana Silva")).header
    assert (learner_id in header.text) == is_shown


def test_page_has_the_prompt_the_answer_and_the_mark():
    card = parse_page(build_marked()).find(id="part-why")
    assert card.select_one(".prompt em").text == "diverge"
    assert card.select_one(".answer strong").text == "overshoots"
    assert card.select_one(".answer img")["src"].startswith("data:image/png;base64,")
    assert get_points(card) == [5, -2]
    assert "See <b>lesson</b> 2." in card.text


def test_text_that_several_parts_share_is_shown_once():
    key = replace(KEY, manual_points={"why": 5, "style": 1, "essay": 1})
    answers = dict.fromkeys(key.manual_points, ANSWER._replace(is_located=False))
    assert parse_page(build_graded(answers=answers), key).text.count("overshoots") == 1


def test_other_text_follows_the_answers():
    answers = {"why": WrittenAnswer([], ""), "": ANSWER}
    text = parse_page(build_graded(answers=answers)).text
    assert re.search(r"(?s)No answer was found.*Your other text.*overshoots", text)


@pytest.mark.parametrize("file_name", ["hw.py", "hw.ipynb"])
def test_returned_file_has_the_answer_and_the_mark(file_name):
    text = build_file_text(build_marked(function_comments={"J": "Well done."}), file_name)
    for expected in ("why: 3 of 5", "diverge", "overshoots", "−2  No formula", "lesson", "Well"):
        assert expected in text


def test_feedback_has_no_review_flag():
    graded = build_marked(review_flags=[ReviewFlag("It is a copy.")])
    assert "a copy" not in render_feedback_page(KEY, graded)
    assert "a copy" not in build_file_text(graded, "hw.py")


def test_answer_cannot_add_code_to_a_returned_script():
    answer = WrittenAnswer([Passage("a\rraise ValueError\x0c\0\nraise ValueError")], "")
    script = build_file_text(build_marked(answers={"why": answer}), "hw.py")
    assert compile(script, "hw.py", "exec").co_names == ()


def test_returned_notebook_keeps_markdown_between_code_cells():
    source = SourceFile("hw.ipynb", ["", "x = 1", "", "y = 2"], is_notebook=True)
    document = Document("hw.ipynb", [Passage("Because.", cell_index=2)])
    graded = build_marked(submission=Submission([source], documents=[document]))
    cells = json.loads(build_file_text(graded, "hw.ipynb"))["cells"]
    assert [(cell["cell_type"], *cell["source"]) for cell in cells[-3:]] == [
        ("code", "x = 1"),
        ("markdown", "Because."),
        ("code", "y = 2"),
    ]
