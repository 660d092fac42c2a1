"""Recognizes the text and the code that the course gave to its learners."""

import re
import tomllib
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.course import Course, compute_text_checksum
from grader.errors import UserError
from grader.learner.lesson import GLOSSARY_FILE_NAME, collect_linked_files
from grader.learner.workbook import build_workbook_cells
from grader.models.answer_key import AnswerKey
from grader.notebook_writer import NotebookCell, remove_figure
from grader.question_text import (
    ANSWER_LABEL_PATTERN,
    ANSWERS_INTRODUCTION,
    QUESTION_MARKER_PATTERN,
)
from grader.reporting.html import get_template

_RELEASED_PARAGRAPHS_PATH = Path(__file__).with_name("released_paragraphs.toml")
_PARAGRAPH_SEPARATOR_PATTERN = re.compile(r"\n\s*\n")
_NON_ALPHANUMERIC_PATTERN = re.compile(r"[\W_]+")
_MIN_PRINTED_LINE_LENGTH = 25  # In letters and digits. A shorter line could match by chance.
# A line of a cell whose only output is the grader's.
_COMMAND_LINE_PATTERN = re.compile(r"\s*(?:#.*|grader\..*|import grader)?")


class Origin(Enum):
    """Where the course has a paragraph."""

    NOWHERE = auto()
    INSIDE_CELL = auto()
    CELL_START = auto()
    HEADING = auto()


class CourseText:
    """The workbook, the lessons and the README of a course. They are read on first use."""

    def __init__(self, key: AnswerKey, course: Course) -> None:
        self._key = key
        self._course = course

    def is_lesson_cell(self, text: str) -> bool:
        return text.strip() in self._markdown_cells

    def is_given_code(self, source: str) -> bool:
        """Return whether the code cell `source` is the workbook's, or only runs commands."""
        is_command = all(map(_COMMAND_LINE_PATTERN.fullmatch, source.split("\n")))
        return is_command or compute_text_checksum(source) in self._checksums

    def is_given_code_line(self, line: str) -> bool:
        return line.strip() in self._code_lines

    def is_graded_variable(self, name: str) -> bool:
        return name in self._key.variable_names

    def is_lesson_file(self, path: str) -> bool:
        """Return whether `path` has the file name of a lesson, a figure or the glossary."""
        return PurePosixPath(path).name in self._lesson_file_names

    def find_paragraph(self, text: str) -> Origin:
        checksum = compute_text_checksum(text)
        if checksum not in self._checksums:
            return Origin.NOWHERE
        if text.startswith("#"):
            return Origin.HEADING
        return Origin.CELL_START if checksum in self._cell_start_checksums else Origin.INSIDE_CELL

    def find_printed_line(self, line: str) -> Origin:
        """Return the origin of a line of a PDF file, whose markup and line breaks are lost."""
        characters = _keep_alphanumeric(line)
        if characters in self._printed_headings:
            return Origin.HEADING
        if len(characters) >= _MIN_PRINTED_LINE_LENGTH and characters in self._printed_text:
            return Origin.INSIDE_CELL
        return Origin.NOWHERE

    @cached_property
    def _workbook_cells(self) -> list[NotebookCell]:
        """The cells of the workbooks with and without solutions, and of the prerequisites."""
        key = self._key
        cells = []
        for variant in (
            replace(key, references={}),
            replace(key, functions=key.prerequisites + key.functions),
        ):
            with suppress(UserError, OSError):  # The course's files may have changed since.
                cells += build_workbook_cells(variant, self._course.get_stub_path)
        return cells

    @cached_property
    def _markdown_cells(self) -> set[str]:
        """The text of the Markdown cells that belong to no question."""
        return {
            remove_figure(cell.text).strip()
            for cell in self._workbook_cells
            if cell.cell_type == "markdown"
            and not QUESTION_MARKER_PATTERN.match(cell.text)
            and not ANSWER_LABEL_PATTERN.match(cell.text)
        }

    @cached_property
    def _cell_start_checksums(self) -> set[int]:
        return {
            compute_text_checksum(_PARAGRAPH_SEPARATOR_PATTERN.split(text, maxsplit=1)[0])
            for text in self._markdown_cells
        }

    @cached_property
    def _lesson_paths(self) -> list[Path]:
        return [self._course.get_stub_path(f"{each.name}.md") for each in self._key.exercises]

    @cached_property
    def _lesson_file_names(self) -> set[str]:
        names = {path.name for path in self._lesson_paths}
        for lesson_path in self._lesson_paths:
            with suppress(ValueError, OSError):
                names.update(path.name for path in collect_linked_files(lesson_path))
        return names

    @cached_property
    def _checksums(self) -> set[int]:
        """Those of every code cell and paragraph, including the ones that earlier releases had."""
        paths = list(self._lesson_paths)
        for directory in self._course.directories:
            paths += [directory / "README.md", directory / "exercises" / GLOSSARY_FILE_NAME]
        texts = [*self._markdown_cells, ANSWERS_INTRODUCTION, self._render_handout_readme()]
        texts += [path.read_text("utf-8-sig", "replace") for path in paths if path.is_file()]
        parts = [part for text in texts for part in _PARAGRAPH_SEPARATOR_PATTERN.split(text)]
        parts += [cell.text for cell in self._workbook_cells if cell.cell_type == "code"]
        released = tomllib.loads(_RELEASED_PARAGRAPHS_PATH.read_text("utf-8"))["checksums"]
        return {*released, *(compute_text_checksum(part) for part in parts if part.strip())}

    @cached_property
    def _code_lines(self) -> set[str]:
        """The lines of the workbook's code cells, and of the stubs."""
        paths = [self._course.get_stub_path(f"{each.name}.py") for each in self._key.exercises]
        texts = [path.read_text("utf-8-sig", "replace") for path in paths if path.is_file()]
        texts += [cell.text for cell in self._workbook_cells if cell.cell_type == "code"]
        return {line.strip() for text in texts for line in text.split("\n")}

    @cached_property
    def _printed_text(self) -> str:
        texts = [*sorted(self._markdown_cells), ANSWERS_INTRODUCTION, *sorted(self._code_lines)]
        return "\n".join(map(_keep_alphanumeric, texts))

    @cached_property
    def _printed_headings(self) -> set[str]:
        texts = [*self._markdown_cells, ANSWERS_INTRODUCTION]
        lines = (line for text in texts for line in text.split("\n"))
        return {_keep_alphanumeric(line) for line in lines if line.startswith("#")} - {""}

    def _render_handout_readme(self) -> str:
        return get_template("handout/README.md.jinja").render(key=self._key, title=self._key.title)


def _keep_alphanumeric(text: str) -> str:
    return _NON_ALPHANUMERIC_PATTERN.sub("", text)
