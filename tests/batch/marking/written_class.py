"""A course with three written questions, and a made-up learner for each habit of answering them.

The habits are model-written. Each returns the learner's files, by path.
"""

import base64
import copy
import io
import json
from typing import NamedTuple

import PIL.Image
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from msgspec.structs import replace

from grader.course import Course
from grader.learner.workbook import build_workbook_cells
from grader.models.answer_key import Question
from grader.notebook_writer import format_notebook
from grader.question_text import ANSWER_PLACEHOLDER, format_answers_file
from tests.helpers import ROOT

QUESTIONS = [
    Question("why_square", "ex01_loss", 2, "Why is the error squared, and not simply summed?"),
    Question(
        "divergence",
        "ex02_descent",
        3,
        "What happens to $\\theta$ when the learning rate is too large?\n\n"
        "(a) It converges slowly.\n\n(b) It moves away from the minimum.",
    ),
    Question("stop_rule", "ex02_descent", 1, "Which stopping rule would you choose, and why?"),
]
NAMES = [question.name for question in QUESTIONS]
ONE = "Positive and negative errors would cancel."
TWO = "Each update overshoots, so $|x|$ grows."
THREE = "A small derivative, with an iteration limit."
TEXTS = [ONE, TWO, THREE]
EXTRA = "I also thought about it again later."


class Unlocated(NamedTuple):
    """The expectation that an answer is not located, and contains `text`."""

    text: str


class Habit(NamedTuple):
    """A function that returns a learner's files, and the expected text of each answer."""

    build_files: object
    expected_texts: list
    unassigned_text: str | None  # None if it does not matter.


HABITS = {}


def add_habit(*expected_texts, unassigned=""):
    def register_habit(build_files):
        HABITS[build_files.__name__] = Habit(build_files, list(expected_texts or TEXTS), unassigned)
        return build_files

    return register_habit


def add_questions(key, questions=QUESTIONS, **by_hand):
    manual_points = {question.name: question.points for question in questions} | by_hand
    return replace(key, questions=questions, manual_points=manual_points)


def build_markdown_cell(text, cell_type="markdown"):
    return {"cell_type": cell_type, "metadata": {}, "source": text}


def encode_png(color):
    buffer = io.BytesIO()
    PIL.Image.new("RGB", (8, 8), color).save(buffer, "PNG")
    return buffer.getvalue()


def build_code_cell(source, color=None):
    data = {"image/png": base64.b64encode(encode_png(color)).decode()} if color else None
    outputs = [{"output_type": "display_data", "metadata": {}, "data": data}] if color else []
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": outputs}


def build_pdf(*pages):
    buffer = io.BytesIO()
    with PdfPages(buffer) as pdf:
        for lines in pages:
            figure = Figure()
            for index, line in enumerate(lines):
                figure.text(0.05, 0.9 - 0.05 * index, line, parse_math=False, size=6)
            pdf.savefig(figure)
    return buffer.getvalue()


class Workbook:
    """The cells of a workbook, which a habit edits."""

    def __init__(self, key):
        self.key = key
        cells = build_workbook_cells(key, Course().get_stub_path)
        self.cells = json.loads(format_notebook(cells))["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        self.prompts = [cell for cell in self.cells if cell["source"].startswith("<!-- question")]
        self.answers = [cell for cell in self.cells if cell["id"].startswith("answer-")]

    def fill(self, texts=TEXTS):
        for cell, text in zip(self.answers, texts, strict=True):
            cell["source"] = cell["source"].replace(ANSWER_PLACEHOLDER, text or ANSWER_PLACEHOLDER)
        return self

    def overwrite(self, texts=TEXTS):
        for cell, text in zip(self.answers, texts, strict=True):
            cell["source"] = text
        return self

    def insert_after(self, cell, *new_cells):
        index = self.cells.index(cell) + 1
        self.cells[index:index] = new_cells
        return self

    def move(self, cells, index):
        for cell in cells:
            self.cells.remove(cell)
        self.cells[index:index] = cells
        return self

    def encode(self, keep_ids=False):
        cells = copy.deepcopy(self.cells)
        if not keep_ids:
            for cell in cells:
                cell.pop("id", None)
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(notebook)

    def get_files(self, keep_ids=False):
        return {"workbook.ipynb": self.encode(keep_ids)}


def build_answers_file(texts=TEXTS, questions=QUESTIONS):
    return format_answers_file(questions, dict(zip(NAMES, texts, strict=True)))


def reword_questions():
    return [replace(each, prompt=f"An older wording.\n\nOf {each.name}?") for each in QUESTIONS]


# The workbook.


@add_habit("", "", "")
def untouched_workbook(book):
    return book.get_files()


@add_habit()
def placeholder_replaced(book):
    return book.fill().get_files(keep_ids=True)


@add_habit(ONE, "", THREE)
def one_question_skipped(book):
    return book.fill([ONE, "", THREE]).get_files()


@add_habit()
def placeholder_kept(book):
    texts = [f"{ANSWER_PLACEHOLDER}\n\n{ONE}", f"{ANSWER_PLACEHOLDER} {TWO}"]
    return book.fill([*texts, f"{THREE}\n{ANSWER_PLACEHOLDER}"]).get_files()


@add_habit()
def placeholder_half_deleted(book):
    return book.fill(
        [f"*Write your ans\n{ONE}", f"{TWO}\nhere.*", f"*Write \n\n{THREE}"]
    ).get_files()


@add_habit("", "", "")
def placeholder_half_deleted_without_answer(book):
    return book.fill(["*Write your", "your answer here.*", " "]).get_files()


@add_habit("here", "*", "2")
def very_short_answers(book):
    return book.fill(["here", "*", "2"]).get_files()


@add_habit()
def cells_overwritten(book):
    return book.overwrite().get_files()


@add_habit()
def answer_on_the_line_of_the_label(book):
    for cell, text in zip(book.answers, TEXTS, strict=True):
        cell["source"] = cell["source"].replace("\n\n", f" {text}\n\n")
    return book.get_files()


@add_habit()
def answer_above_the_label_in_moved_cells(book):
    for cell, text in zip(book.answers, TEXTS, strict=True):
        cell["source"] = f"{text}\n\n{cell['source']}"
    return book.move(book.answers, 1).get_files()


@add_habit()
def answer_cells_moved_in_reverse_order(book):
    return book.fill().move(book.answers[::-1], len(book.cells)).get_files()


@add_habit()
def both_cells_moved(book):
    return book.overwrite().move([book.prompts[2], book.answers[2]], 1).get_files()


@add_habit()
def overwritten_cells_moved_with_their_ids(book):
    return book.overwrite().move(book.answers[::-1], 1).get_files(keep_ids=True)


@add_habit(Unlocated(ONE), TWO, THREE, unassigned=ONE)
def overwritten_cell_moved_without_its_id(book):
    return book.overwrite().move(book.answers[:1], 1).get_files()


@add_habit(f"{ONE}\n\n{TWO}", Unlocated(TWO), THREE)
def overwritten_cell_moved_to_another_question(book):
    book.overwrite().cells.remove(book.answers[1])
    return book.insert_after(book.answers[0], book.answers[1]).get_files()


@add_habit()
def prompt_cells_deleted(book):
    book.fill().cells = [cell for cell in book.cells if cell not in book.prompts]
    return book.get_files()


@add_habit()
def answer_in_the_prompt_cell(book):
    book.prompts[0]["source"] += f" {ONE}"
    book.prompts[1]["source"] = book.prompts[1]["source"].replace("(a)", f"{TWO}\n\n(a)")
    book.prompts[2]["source"] += f"\n{THREE}"
    return book.get_files()


@add_habit(ONE, "(b) It moves away from the minimum.", THREE)
def option_copied_from_the_prompt(book):
    return book.fill([ONE, "(b) It moves away from the minimum.", THREE]).get_files()


@add_habit(ONE, QUESTIONS[1].prompt.replace("(b)", "**(b)**"), THREE)
def option_marked_in_the_prompt(book):
    book.prompts[1]["source"] = book.prompts[1]["source"].replace("(b)", "**(b)**")
    return book.fill([ONE, "", THREE]).get_files()


@add_habit(f"{ONE}\n\n{EXTRA}", TWO, THREE)
def answers_in_new_cells(book):
    book.insert_after(book.answers[0], build_markdown_cell(ONE), build_code_cell("x = 1"))
    book.insert_after(build_code_cell("x = 1"), build_markdown_cell(EXTRA))
    book.insert_after(book.prompts[1], build_markdown_cell(TWO))
    return book.insert_after(book.answers[2], build_markdown_cell(THREE, "raw")).get_files()


@add_habit()
def cells_changed_to_raw(book):
    for cell in book.fill().answers + book.prompts:
        cell["cell_type"] = "raw"
    return book.get_files()


@add_habit()
def answer_cells_changed_to_code(book):
    for cell in book.fill().answers:
        cell["cell_type"] = "code"
    return book.get_files(keep_ids=True)


@add_habit(ONE, "Grows.", THREE)
def overwritten_cell_changed_to_code(book):
    book.overwrite([ONE, "Grows.", THREE]).answers[1]["cell_type"] = "code"
    return book.get_files(keep_ids=True)


@add_habit(ONE, f"{TWO}\n\n{THREE}", Unlocated(THREE))
def prompt_cell_overwritten(book):
    book.prompts[2]["source"] = THREE
    return book.fill([ONE, TWO, ""]).get_files()


@add_habit("stop_rule", "Q1: see there.", THREE)
def overwritten_cells_that_look_like_headings(book):
    return book.overwrite(["stop_rule", "Q1: see there.", THREE]).get_files()


@add_habit(Unlocated(ONE), TWO, THREE)
def answer_in_a_string_variable(book):
    book.fill(["", TWO, THREE])
    return book.insert_after(book.answers[0], build_code_cell(f"answer = {ONE!r}")).get_files()


@add_habit(Unlocated(ONE), TWO, THREE)
def answer_as_a_comment_in_a_new_cell(book):
    book.fill(["", TWO, THREE])
    return book.insert_after(book.answers[0], build_code_cell(f"# {ONE}")).get_files()


@add_habit("", TWO, THREE)
def commented_out_code(book):
    book.fill(["", TWO, THREE])
    cells = [build_code_cell("# for row in rows:\n#     print(row)"), build_code_cell("x = 1")]
    return book.insert_after(book.answers[0], *cells).get_files()


@add_habit(f"### Squares\n\n{ONE}", TWO, THREE)
def headings_edited(book):
    old_headings = [cell["source"].split("\n")[2] for cell in book.prompts]
    new_headings = ["### Squares", "## Q2", ""]
    for cell, old, new in zip(book.prompts, old_headings, new_headings, strict=True):
        cell["source"] = cell["source"].replace(old, new)
    return book.overwrite().get_files()


@add_habit()
def only_the_prompts_are_left(book):
    for cell, question in zip(book.prompts, QUESTIONS, strict=True):
        cell["source"] = question.prompt
    return book.overwrite().get_files()


@add_habit(ONE, "", THREE)
def prompts_reworded_since(book):
    return Workbook(add_questions(book.key, reword_questions())).fill([ONE, "", THREE]).get_files()


@add_habit()
def questions_renamed_since(book):
    questions = [replace(each, name=f"old_{each.name}") for each in QUESTIONS]
    return Workbook(add_questions(book.key, questions)).fill().get_files()


@add_habit()
def questions_reordered_since(book):
    questions = [QUESTIONS[0], QUESTIONS[2], QUESTIONS[1]]
    return Workbook(add_questions(book.key, questions)).fill([ONE, THREE, TWO]).get_files()


@add_habit()
def all_markdown_merged_into_one_cell(book):
    texts = [cell["source"] for cell in book.fill().cells if cell["cell_type"] == "markdown"]
    book.cells = [build_markdown_cell("\n\n".join(texts))]
    return book.get_files()


@add_habit(unassigned=EXTRA)
def note_added_to_a_lesson_cell(book):
    book.fill().cells[0]["source"] += f"\n{EXTRA}"
    return book.get_files()


@add_habit(Unlocated(EXTRA), TWO, THREE, unassigned=EXTRA)
def skipped_question_and_a_note(book):
    book.fill(["", TWO, THREE]).cells.append(build_markdown_cell(EXTRA))
    return book.get_files()


@add_habit(f"{ONE}\n\n{EXTRA}", TWO, THREE)
def answer_at_the_top_of_the_next_lesson_cell(book):
    next_cell = book.fill().cells[book.cells.index(book.answers[0]) + 1]
    next_cell["source"] = f"{EXTRA}\n\n{next_cell['source']}"
    return book.get_files()


@add_habit(ONE, f"Question 1: as I said.\n\n{TWO}", f"{THREE}\n\nQ1 showed this.\n\n1. One\n2. Two")
def answers_that_mention_other_questions(book):
    return book.fill(HABITS["answers_that_mention_other_questions"].expected_texts).get_files()


@add_habit()
def all_answers_in_the_first_cell(book):
    return book.fill([f"{ONE}\n\nQ2: {TWO}\n\nQuestion 3\n{THREE}", "", ""]).get_files()


@add_habit(f"1. {ONE}\n2. {TWO}", Unlocated(TWO), "")
def numbered_answers_in_the_first_cell(book):
    return book.fill([f"1. {ONE}\n2. {TWO}", "", ""]).get_files()


@add_habit()
def answers_in_a_last_cell(book):
    book.cells.append(build_markdown_cell(f"**Q1.** {ONE}\n\n**Q2.** {TWO}\n\n**Q3.** {THREE}"))
    return book.get_files()


# Several files.


@add_habit()
def untouched_and_filled_workbooks(book):
    return {"workbook.ipynb": book.encode(), "workbook (1).ipynb": book.fill().encode()}


@add_habit()
def two_equal_workbooks(book):
    return {"a.ipynb": book.fill().encode(), "b.ipynb": book.encode()}


@add_habit()
def workbook_and_untouched_answers_file(book):
    return book.fill().get_files() | {"answers.md": build_answers_file(["", "", ""])}


@add_habit(ONE, TWO, f"{EXTRA}\n\n{THREE}")
def answers_divided_between_both(book):
    return book.fill([ONE, "", THREE]).get_files() | {
        "answers.md": build_answers_file([ONE, TWO, EXTRA])
    }


def read_kit_files(*paths):
    return {path: (ROOT / path).read_bytes() for path in paths}


@add_habit(ONE, "", THREE)
def whole_workspace(book):
    return read_kit_files(
        "README.md",
        "CHANGELOG.md",
        "docs/learners.md",
        "exercises/ex01_loss.md",
        "exercises/ex01_loss.py",
        "exercises/glossary.md",
        "exercises/figures/residuals.png",
    ) | {
        "exercises/answers.md": build_answers_file([ONE, "", THREE]),
        "exercises/workbook.ipynb": book.encode(),
        "exercises/data/notes.txt": "Measured in 1990.",
        "LICENSE": "All rights reserved.",
        "requirements.txt": "numpy",
    }


@add_habit(ONE, "", THREE)
def workspace_uploaded_without_directories(book):
    paths = ["README.md", "exercises/ex01_loss.md", "exercises/glossary.md"]
    files = read_kit_files(*paths, "exercises/ex01_loss.py", "exercises/figures/secant-tangent.png")
    flat_files = {path.rpartition("/")[2]: content for path, content in files.items()}
    return flat_files | {"answers.md": build_answers_file([ONE, "", THREE])}


@add_habit()
def answers_in_a_lesson_and_in_the_readme(book):
    files = read_kit_files("README.md", "exercises/ex01_loss.md", "exercises/ex01_loss.py")
    files["exercises/ex01_loss.md"] += f"\nQ1: {ONE}".encode()
    files["README.md"] += f"\n## Question 2\n{TWO}\n## Question 3\n{THREE}".encode()
    return files


# answers.md.


@add_habit()
def answers_file_saved_by_notepad(book):
    return {"answers.md.txt": build_answers_file().replace("\n", "\r\n").encode("utf-16")}


@add_habit(ONE, "", THREE)
def answers_file_with_older_prompts(book):
    return {"answers.md": build_answers_file([ONE, "", THREE], reword_questions())}


@add_habit()
def answers_file_without_comments_and_labels(book):
    lines = build_answers_file().split("\n")
    return {"answers.md": "\n".join(line for line in lines if not line.startswith(("<!", "**")))}


@add_habit()
def answers_file_without_blank_lines(book):
    text = build_answers_file()
    return {"answers.md": text[text.index("<!--") :].replace("\n\n", "\n")}


# The learner's own files.


def add_text_habit(name, path, template):
    text = template.format(*TEXTS, prompts=[question.prompt for question in QUESTIONS])
    HABITS[name] = Habit(lambda book: {path: text}, TEXTS, "")


add_text_habit("names_as_headings", "a.md", "# why_square\n{}\n# Divergence\n{}\n# Stop rule\n{}")
add_text_habit("names_with_colons", "a.txt", "why_square: {}\ndivergence: {}\nstop_rule - {}")
add_text_habit(
    "question_numbers", "a.md", "## Question 1\n{}\n## Question 2\n{}\n## Question 3\n{}"
)
add_text_habit("q_numbers", "a.txt", "Q1 {}\nq2) {}\nQ.3 - {}")
add_text_habit("answer_numbers", "a.txt", "Answer 1: {}\nAnswer to question 2: {}\nAnswer 3\n{}")
add_text_habit("a_numbers", "a.txt", "A1: {}\nA2: {}\nA3: {}")
add_text_habit("bare_numbers", "a.txt", "1. {}\n2. {}\n3. {}")
add_text_habit("numbers_with_dashes", "a.txt", "1 - {}\n2 - {}\n3 - {}")
add_text_habit("numbers_without_spaces", "a.txt", "1.{}\n2.{}\n3.{}")
add_text_habit("variables", "hw.py", "why_square = {!r}\ndivergence = '''{}'''\nanswer_3 = {!r}")
add_text_habit("numbers_in_parentheses", "a.txt", "(1) {}\n\n(2) {}\n\n(3) {}")
add_text_habit("numbers_as_headings", "a.md", "## 1\n{}\n## 2\n{}\n## 3\n{}")
add_text_habit("numbers_out_of_order", "a.txt", "Q3: {2}\nQ1: {0}\nQ2: {1}")
add_text_habit("underlines", "a.txt", "Q1\n===\n{}\n\n---\nQ2\n===\n{}\nQ3 (1 pt)\nAnswer:\n{}")
add_text_habit(
    "prompts", "a.md", "**{prompts[0]}**\n{0}\n\n2. {prompts[1]}\n\n{1}\n\n> {prompts[2]}\n\n{2}"
)
add_text_habit("comments_in_a_script", "hw.py", "# Q1: {}\nx = 1\n# Q2:\n# {}\ny = 2\n'''Q3: {}'''")


@add_habit(f"{ONE}\n1. First\n2. Second\n3. Third", f"{TWO}\n  3. Indented\n3.5 is large", THREE)
def numbered_lists_in_numbered_answers(book):
    texts = HABITS["numbered_lists_in_numbered_answers"].expected_texts
    return {"a.txt": "1. {}\n2. {}\n3. {}".format(*texts)}


@add_habit(f"Why is the error squared and not summed?\n{ONE}", Unlocated(ONE), Unlocated(ONE))
def prompt_retyped_from_memory(book):
    return {"a.txt": f"Why is the error squared and not summed?\n{ONE}"}


@add_habit(f"Q1 and Q2: {ONE}", Unlocated(ONE), THREE)
def one_answer_for_two_questions(book):
    return {"a.txt": f"Q1 and Q2: {ONE}\nQ3: {THREE}"}


@add_habit()
def file_for_each_question(book):
    return {"why_square.md": ONE, "Q2.txt": TWO, "question_3.txt": THREE}


@add_habit(*map(Unlocated, TEXTS), unassigned="\n\n".join(TEXTS))
def essay_without_headings(book):
    return {"essay.md": "\n\n".join(TEXTS)}


@add_habit(f"{ONE}\n\n{TWO}", Unlocated(TWO), THREE)
def one_heading_forgotten(book):
    return {"a.txt": f"Q1: {ONE}\n\n{TWO}\n\nQ3: {THREE}"}


@add_habit(*[Unlocated("not read")] * 3, unassigned=None)
def word_document(book):
    return book.get_files() | {"answers.docx": b"PK"}


@add_habit(unassigned=None)
def pdf_file(book):
    first_page = ["Question 1", "Why is the error squared, and", "not simply summed?", ONE, "Q2:"]
    return {"a.pdf": build_pdf(first_page, [TWO, "Question 3: stop_rule (1 point)", THREE])}
