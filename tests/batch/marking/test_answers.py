"""AnswerFinder, on files that are read as `grader grade` reads them."""

import copy

import pytest
from msgspec.structs import replace

from grader.batch.documents.conversion import convert_draft
from grader.batch.documents.reader import read_drafts
from grader.batch.marking.answers import UNASSIGNED, AnswerFinder, compute_answer_digest
from grader.course import Course
from grader.models.submission import Submission
from grader.models.written_work import Document, Image, Passage
from grader.submission.files import walk_directory
from grader.submission.loader import load_code_and_list_files
from tests.batch.marking.written_class import (
    EXTRA,
    HABITS,
    NAMES,
    ONE,
    QUESTIONS,
    THREE,
    TWO,
    Unlocated,
    Workbook,
    add_questions,
    build_code_cell,
    build_markdown_cell,
    build_pdf,
    encode_png,
    reword_questions,
)
from tests.helpers import write_files


@pytest.fixture(scope="module")
def key(core_key):
    return add_questions(core_key)


@pytest.fixture(scope="module")
def finder(key):
    return AnswerFinder(key, Course())


@pytest.fixture(scope="module")
def untouched_book(key):
    return Workbook(key)


@pytest.fixture
def book(untouched_book):
    return copy.deepcopy(untouched_book, memo={id(untouched_book.key): untouched_book.key})


@pytest.fixture
def read_files(tmp_path_factory):
    def read_files(files):
        directory = write_files(tmp_path_factory.mktemp("learner"), files)
        submission, listed_files = load_code_and_list_files(list(walk_directory(directory)))
        drafts = read_drafts(submission, listed_files)
        documents = [Document(draft.path, convert_draft(draft).passages) for draft in drafts]
        return replace(submission, documents=documents)

    return read_files


def join_text(answer):
    return "\n\n".join(passage.text for passage in answer.passages if passage.text)


def list_images(answer):
    return [image.data for passage in answer.passages for image in passage.images]


@pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)
def test_answers_are_found_for_each_habit(habit, book, finder, read_files):
    answers = finder.find_answers(read_files(habit.build_files(book)))
    for name, expected in zip(NAMES, habit.expected_texts, strict=True):
        if isinstance(expected, Unlocated):
            assert expected.text in join_text(answers[name])
        else:
            assert join_text(answers[name]) == expected
            assert bool(answers[name].passages) == bool(expected)
        assert answers[name].is_located != isinstance(expected, Unlocated)
    if habit.unassigned_text is not None:
        assert join_text(answers[UNASSIGNED]) == habit.unassigned_text


def test_text_appears_wherever_it_is_added(book, finder, read_files):
    cells = [cell for cell in book.cells if cell["cell_type"] == "markdown"]
    for index, cell in enumerate(cells):
        separator = ["\n\n", "\n", " "][index % 3]
        cell["source"] = f"Before{index}x{separator}{cell['source']}{separator}After{index}x"
    answers = finder.find_answers(read_files(book.get_files()))
    text = " ".join(map(join_text, answers.values()))
    words = [f"{side}{index}x" for index in range(len(cells)) for side in ("Before", "After")]
    assert [word for word in words if word not in text] == []


def test_quotation_of_the_lesson_stays_in_the_answer(book, finder, read_files):
    quotation = book.cells[0]["source"].split("\n\n")[1]
    text = f"{quotation}\n\n{ONE}"
    answers = finder.find_answers(read_files(book.fill([text, TWO, THREE]).get_files()))
    assert join_text(answers[NAMES[0]]) == text


def test_printed_workbook_has_its_answers_without_the_lesson(book, finder, read_files):
    lesson_lines = book.cells[0]["source"].split("\n")[2:4]
    lines = ["Question 1: why_square (2 points)", QUESTIONS[0].prompt, "Answer 1 (why_square):"]
    pdf_data = build_pdf([*lesson_lines, *lines, ONE, *lesson_lines])
    answers = finder.find_answers(read_files({"workbook.pdf": pdf_data}))
    assert join_text(answers[NAMES[0]]) == ONE
    assert join_text(answers[UNASSIGNED]) == ""


def test_answer_has_only_the_plots_of_own_cells_at_its_question(book, finder, read_files):
    lesson_cell = next(cell for cell in book.cells if cell["metadata"].get("tags"))
    book.fill([ONE, "", THREE]).insert_after(
        book.answers[0],
        build_code_cell("plt.plot(errors)", "red"),
        build_code_cell('grader.show("J")', "green"),
        build_code_cell(lesson_cell["source"], "yellow"),
    )
    book.cells.insert(1, build_code_cell("plt.plot(losses)", "blue"))
    answers = finder.find_answers(read_files(book.get_files()))
    assert list_images(answers[NAMES[0]]) == [encode_png("red")]
    assert answers[NAMES[1]].passages == []
    assert list_images(answers[UNASSIGNED]) == [encode_png("blue")]


def test_plot_alone_is_an_answer(book, finder, read_files):
    book.insert_after(book.prompts[1], build_code_cell("plt.plot(errors)", "red"))
    answer = finder.find_answers(read_files(book.get_files()))[NAMES[1]]
    assert list_images(answer) == [encode_png("red")]
    assert answer.is_located


def test_photograph_is_offered_for_each_unanswered_question(book, finder, read_files):
    files = book.fill([ONE, "", ""]).get_files() | {"scan.png": encode_png("red")}
    answers = finder.find_answers(read_files(files))
    assert [len(list_images(answers[name])) for name in NAMES] == [0, 1, 1]


def test_each_by_hand_part_gets_the_unassigned_text(key, book, read_files):
    finder = AnswerFinder(add_questions(key, style=1, report=2), Course())
    book.fill().cells.append(build_markdown_cell(EXTRA))
    answers = finder.find_answers(read_files(book.get_files()))
    assert list(answers) == [*NAMES, "style", "report"]
    assert join_text(answers["style"]) == join_text(answers["report"]) == EXTRA


def test_submission_without_text_has_empty_answers(finder):
    answers = finder.find_answers(Submission())
    assert {name: answer.passages for name, answer in answers.items()} == {
        name: [] for name in [*NAMES, UNASSIGNED]
    }


def test_digest_is_the_same_for_every_habit(key, book, finder, read_files):
    digests = set()
    for name in ("placeholder_kept", "cells_changed_to_raw", "bare_numbers", "prompts"):
        submission = read_files(HABITS[name].build_files(Workbook(key)))
        digests.add(finder.find_answers(submission)[NAMES[0]].digest)
    assert digests == {compute_answer_digest([Passage(ONE)])}


def test_digest_ignores_code_other_answers_and_a_reworded_prompt(key, book, finder, read_files):
    plot_cell = build_code_cell("plt.plot(errors)", "red")
    book.fill().insert_after(book.answers[0], plot_cell)
    expected = finder.find_answers(read_files(book.get_files()))[NAMES[0]].digest
    plot_cell["source"] = "plt.plot(other_errors)"
    book.answers[1]["source"] += EXTRA
    later_finder = AnswerFinder(add_questions(key, reword_questions()), Course())
    assert later_finder.find_answers(read_files(book.get_files()))[NAMES[0]].digest == expected


@pytest.mark.parametrize(
    ("first", "second", "is_equal"),
    [
        ([Passage("x = 1, so\nit ends")], [Passage(" x=1,  so"), Passage("it\tends\n")], True),
        ([Passage("1 2")], [Passage("12")], False),
        ([Passage("x")], [Passage("X")], False),
        ([Passage("x", (Image("", b"a"),))], [Passage("x", (Image("", b"b"),))], False),
        ([Passage("", (Image("", b"a", "id"),))], [Passage("", (Image("", b"b", "id"),))], True),
        ([Passage("Old", omitted_digest="1")], [Passage("New", omitted_digest="1")], True),
        ([Passage("Old", omitted_digest="1")], [Passage("Old", omitted_digest="2")], False),
    ],
)
def test_digest_depends_only_on_the_submitted_content(first, second, is_equal):
    assert (compute_answer_digest(first) == compute_answer_digest(second)) == is_equal


def test_digest_is_stable():
    assert (
        compute_answer_digest([Passage("x = 1", (Image("", b"a"),))])
        == "ab38ab5ae6f99e40ee3b677f5cc2cc8d"
    )
