"""Builds the workbook: the course as one notebook, with each exercise's lesson, stubs and check."""

import re
from collections.abc import Callable
from pathlib import Path

from grader.errors import UserError
from grader.learner.lesson import (
    GLOSSARY_LINK_TARGET,
    CodeBlock,
    FigureBlock,
    TextBlock,
    find_glossary,
)
from grader.learner.lesson_layout import LayoutBlock, QuestionBlock, TaskBlock, build_lesson_layout
from grader.learner.stub import read_stub
from grader.models.answer_key import AnswerKey, Exercise
from grader.notebook_writer import NotebookCell, build_figure_cell, format_notebook
from grader.paths import ANSWERS_FILE_NAME
from grader.question_text import (
    format_answer,
    format_answers_file,
    format_prompt,
    get_answer_cell_id,
)

WORKBOOK_FILE_NAME = "workbook.ipynb"

# Jupyter continues Run All after an exception in a cell with this tag.
_LESSON_CELL_TAGS = ("raises-exception",)

_INTRODUCTION = """\
Read from top to bottom, and run each code cell with Shift+Enter. Replace each TODO, and the line
below it, with your code. Run that cell, and then the check below it. A check grades the notebook as
you would submit it, and stops an infinite loop by itself.

| In any cell | Does |
|---|---|
| `grader.check()` | Shows your progress and the next step |
| `grader.hint()` | Gives the next hint |
| `grader.examples()` | Runs the `>>>` examples in a docstring on your code |
| `grader.show()`, `grader.explore()` | Plots your results, without or with sliders |
| `grader.debug()` | Steps through the failing call |
{solution_row}
Each of these also takes a function, its name, or an exercise's number. To try a docstring's example
yourself, copy only its `>>>` lines: the line below them is the expected result.

After a restart, run your cells again from the top. You submit the saved notebook."""
_SOLUTION_ROW = "| `grader.solution()` | Shows your function beside the reference solution |\n"
_TOTAL_CELLS = [
    NotebookCell("markdown", "## Your total\n\nSave the notebook, and then run this cell."),
    NotebookCell("code", "grader.check()"),
]


def build_workbook_cells(
    key: AnswerKey, get_stub_path: Callable[[str], Path], setup_code: str = "import grader"
) -> list[NotebookCell]:
    """Return the cells of the workbook for the required exercises of `key`.

    `get_stub_path` maps the file name of a stub or a lesson to its path. `setup_code` is the first
    code cell.
    """
    if key.data_files:
        setup_code += "\n\ngrader.prepare_data()"
    imports = []
    exercise_cells = []
    glossary_path = None
    for exercise in key.required_exercises:
        lesson_path = get_stub_path(f"{exercise.name}.md")
        stub = read_stub(key, exercise, get_stub_path(f"{exercise.name}.py"))
        imports += stub.imports
        is_graded = exercise in key.graded_exercises
        for block in build_lesson_layout(key, exercise, stub, lesson_path):
            exercise_cells += _convert_block(block, exercise, is_graded)
        glossary_path = find_glossary(lesson_path) or glossary_path
    introduction = _INTRODUCTION.format(solution_row=_SOLUTION_ROW if key.references else "")
    cells = [
        NotebookCell("markdown", f"# {escape_markdown(key.title)}\n\n{introduction}"),
        NotebookCell("code", setup_code),
        # All imports come first, so that no result depends on how many cells ran after a restart.
        NotebookCell("code", "\n".join(dict.fromkeys(imports))),
        *exercise_cells,
        *_TOTAL_CELLS,
    ]
    if glossary_path:
        cells.append(NotebookCell("markdown", glossary_path.read_text("utf-8-sig").strip()))
    return cells


def write_workbook(cells: list[NotebookCell], path: Path) -> None:
    """Write `cells` as a new notebook. Raise a UserError if `path` exists."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(format_notebook(cells))
    except FileExistsError:
        raise UserError(
            f"{path} already exists, and was not changed. "
            "To write a new workbook: grader notebook OTHER.ipynb"
        ) from None


def write_answers_file(key: AnswerKey, directory: Path) -> Path | None:
    """Create answers.md in `directory` and return its path, unless it exists or is not needed."""
    path = directory / ANSWERS_FILE_NAME
    if not key.questions:
        return None
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(format_answers_file(key.questions))
    except FileExistsError:
        return None
    return path


def escape_markdown(text: str) -> str:
    """Return Markdown that renders as the literal `text`."""
    return re.sub(r"([\\`*_<>\[\]$&])", r"\\\1", text)


def _convert_block(block: LayoutBlock, exercise: Exercise, is_graded: bool) -> list[NotebookCell]:
    """Return the cells for `block` of the lesson of `exercise`."""
    match block:
        case TextBlock(text):
            return [NotebookCell("markdown", text.replace(GLOSSARY_LINK_TARGET, "](#Glossary)"))]
        case FigureBlock(description):
            return [build_figure_cell(description, block.encode_data_uri())]
        case CodeBlock(source):
            return [NotebookCell("code", source, _LESSON_CELL_TAGS)]
        case TaskBlock(statements, function_names):
            cells = [NotebookCell("code", statement.source) for statement in statements]
            if is_graded and exercise.function_names:
                checked_names = function_names or [exercise.name.partition("_")[0]]
                cells += [NotebookCell("code", f'grader.check("{name}")') for name in checked_names]
            return cells
        case QuestionBlock(question, number):
            answer_text = format_answer(question, number)
            return [
                NotebookCell("markdown", format_prompt(question, number)),
                NotebookCell("markdown", answer_text, id=get_answer_cell_id(question)),
            ]
