"""The source code of a submission, and positions in it."""

import re
from typing import Annotated

from msgspec import Meta, Struct, field

from grader.models.written_work import Document

BoundedIndex = Annotated[int, Meta(ge=0, le=10**8)]
# Browsers and editors may add a second extension, as in hw.py.txt.
CODE_FILE_SUFFIX = re.compile(r"\.(py|ipynb)(\.txt|\.json)?$", re.IGNORECASE)
# A line that git writes around a merge conflict.
CONFLICT_MARKER = re.compile(r"^(?:[<>|]{7}(?: .*)?|={7})$", re.MULTILINE)


class SourceSpan(Struct, frozen=True, order=True):
    """A range of lines in one cell of a submission, and optionally columns of the first line.

    It has only integers, so the worker can refer to code without sending any text.
    """

    source_index: BoundedIndex  # Into Submission.sources.
    cell_index: BoundedIndex  # Into SourceFile.cells.
    first_line: BoundedIndex  # Counted from 1 within the cell.
    last_line: BoundedIndex  # Inclusive.
    start_column: BoundedIndex = 0  # In characters, counted from 0.
    end_column: BoundedIndex = 0  # Exclusive. 0 stands for the whole line.

    def contains_start_of(self, other: "SourceSpan") -> bool:
        """Return whether the first line of `other` is one of this span's lines."""
        return (
            self.source_index == other.source_index
            and self.cell_index == other.cell_index
            and self.first_line <= other.first_line <= self.last_line
        )


class SourceFile(Struct, frozen=True, omit_defaults=True):
    """The code of one file. A script has one cell, and a notebook one for each of its cells."""

    path: str  # Relative to the submission, with forward slashes.
    cells: list[str]  # A notebook cell that is not code is "".
    is_notebook: bool = field(default=False, name="notebook")
    is_library: bool = field(default=False, name="library")  # It runs only if it is imported.
    markdown_cells: list[str] = field(default_factory=list, name="prose")
    execution_counts: list[int] = []  # For each cell, 0 if it was not run. Empty if none was.
    non_code_cells: dict[int, str] = {}  # By index, the Markdown and raw cells that have a `def`.
    cell_names: dict[int, str] = {}  # By index, a name to display in place of "cell N".

    def get_compile_filename(self, cell_index: int) -> str:
        """Return the unique file name that the code of a cell is compiled with."""
        if self.is_notebook or cell_index:
            return f"{self.path}, cell {cell_index + 1}"
        return self.path

    def get_run_position(self, span: SourceSpan) -> tuple[int, SourceSpan]:
        """Return a sort key under which the code that was run last comes last."""
        execution_count = self.execution_counts[span.cell_index] if self.execution_counts else 0
        return execution_count, span

    def format_location(self, cell_index: int, line_number: int) -> str:
        """Return a location such as "hw.py:3" or "hw.ipynb, cell 2, line 3"."""
        if self.is_notebook or cell_index in self.cell_names:
            cell_name = self.cell_names.get(cell_index) or self.get_compile_filename(cell_index)
            return f"{cell_name}, line {line_number}"
        return f"{self.path}:{line_number}"


class Submission(Struct, omit_defaults=True):
    """All the code that one learner submitted."""

    sources: list[SourceFile] = []
    # A message for each file that could not be read.
    read_errors: list[str] = field(default_factory=list, name="problems")
    is_kernel: bool = False  # It comes from a live kernel, and may lack cells that were not run.
    lacks_code_files: bool = False  # If so, the only one of `read_errors` says that.
    documents: list[Document] = []  # Only the exports of `grader grade` get these.

    def get_lines(self, span: SourceSpan) -> list[str]:
        """Return the lines in `span`, or [] if it is out of range, as a worker's span may be."""
        if span.source_index >= len(self.sources):
            return []
        cells = self.sources[span.source_index].cells
        if span.cell_index >= len(cells) or not cells[span.cell_index]:
            return []
        return cells[span.cell_index].split("\n")[max(span.first_line - 1, 0) : span.last_line]

    def get_text(self, span: SourceSpan) -> str:
        """Return the lines in `span` as one string."""
        return "\n".join(self.get_lines(span))

    def format_location(self, span: SourceSpan | None) -> str:
        """Return the location of the first line of `span`, or "" if there is no such line."""
        if span is None or not self.get_lines(span):
            return ""
        return self.sources[span.source_index].format_location(span.cell_index, span.first_line)
