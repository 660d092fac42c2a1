"""One learner's feedback as a file of the type that they submitted: a page, script or notebook."""

import base64
import textwrap

from grader.batch.exports.code_files import format_as_script
from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.score_table import (
    ADJUSTMENT_TITLE,
    build_score_table,
    format_change,
    is_adjusted,
    select_incorrect_results,
)
from grader.batch.exports.written_parts import WrittenPart, build_written_parts
from grader.batch.record import LearnerRecord
from grader.escaping import escape_control_characters
from grader.models.answer_key import AnswerKey
from grader.models.submission import SourceFile, Submission
from grader.models.written_work import Passage
from grader.notebook_writer import NotebookCell, format_notebook
from grader.reporting.function_feedback import format_failure
from grader.zip_writer import build_zip

_MAX_LINE_WIDTH = 96  # Of prose. Code and evidence are not wrapped.


def build_feedback_file(key: AnswerKey, graded: GradedSubmission, page: bytes) -> bytes:
    """Return the feedback in the file type of `graded.learner.feedback_path`.

    A platform may show it under the name of the learner's own file, so the types must match. A
    script or a notebook has the feedback as text above the learner's work, in place of `page`.
    """
    learner = graded.learner
    extension = learner.feedback_path.rpartition(".")[2].lower()
    if extension == "html":
        return page
    if extension == "zip":
        return build_zip({"feedback.html": page})

    lines = [*_format_code_feedback(key, graded.record), *_format_score_table(key, graded)]
    parts = build_written_parts(key, graded)
    sources = graded.submission.sources
    source = next((source for source in sources if source.path == learner.annotated_file), None)
    if extension == "ipynb":
        cells = [_build_literal_cell(lines)]
        for part in parts:
            cells += _build_written_part_cells(part)
        if source:
            cells.append(NotebookCell("markdown", "---\n\n**Your notebook, as it was submitted**"))
            cells += _build_submitted_cells(source, graded.submission)
        return format_notebook(cells).encode()

    for part in parts:
        lines += ["", *_format_written_part(part)]
    script_lines = [*(f"# {escape_control_characters(line)}".rstrip() for line in lines), ""]
    if source:
        script_lines.append(format_as_script(source))
    return "\n".join(script_lines).encode()


def _format_code_feedback(key: AnswerKey, record: LearnerRecord) -> list[str]:
    """Return the score, the notes, and the feedback on each incorrect or adjusted function."""
    lines = [key.title, f"Score: {record.score} of {record.max_score}", *_wrap_text(record.comment)]
    lines += [f"Note: {note}" for note in record.notes]
    incorrect_results = select_incorrect_results(record)
    for name, result in (record.functions | record.final_checks).items():
        if name in incorrect_results:
            lines += ["", *(line.text for line in format_failure(result))]
        elif is_adjusted(record, name):
            lines += ["", name]
        points = record.overridden_points.get(name, result.score)
        if points != result.score:
            change = format_change(points - result.score)
            lines.append(f"  {ADJUSTMENT_TITLE}: {change}, to {points} of {result.max_score}")
        if comment := record.function_comments.get(name):
            lines += _wrap_text(f"Comment: {comment}", indent="  ")
    return lines


def _format_score_table(key: AnswerKey, graded: GradedSubmission) -> list[str]:
    record = graded.record
    table = build_score_table(key, graded)
    lines = ["", "Points"]
    for row in table.rows:
        points = "-" if row.points is None else row.points
        lines.append(f"  {row.title}: {points} of {row.max_points} ({row.label})")
    if table.adjustment:
        lines.append(f"  {ADJUSTMENT_TITLE}: {format_change(table.adjustment)}")
    lines.append(f"  Total: {record.score} of {record.max_score}")
    if len(table.missing_names) > 1:
        label = "Not found" if table.has_read_errors else "Not started"
        lines += _wrap_text(f"{label}: {', '.join(table.missing_names)}.")
    return lines


def _format_written_part(part: WrittenPart) -> list[str]:
    lines = [_format_heading(part), *_wrap_text(part.prompt, indent="  ")]
    lines += _wrap_text(part.remark, indent="  ")
    for passage in part.passages:
        lines += _wrap_text(passage.text, indent="  > ")
        lines += ["  > [image]" for _ in passage.images]
    return lines + _format_mark(part)


def _format_heading(part: WrittenPart) -> str:
    if part.points is None:
        return part.title
    return f"{part.title}: {part.points} of {part.max_points}"


def _format_mark(part: WrittenPart) -> list[str]:
    """Return the rubric items and the comment of `part`."""
    lines = []
    for row in part.mark_rows:
        lines += _wrap_text(f"{format_change(row.points)}  {row.comment}", indent="  ")
    if part.comment:
        lines += _wrap_text(f"Comment: {part.comment}", indent="  ")
    return lines


def _wrap_text(text: str, indent: str = "") -> list[str]:
    """Return the lines of `text`, wrapped between words, each with the prefix `indent`."""
    return [
        indent + wrapped_line
        for line in text.splitlines()
        for wrapped_line in textwrap.wrap(
            line, _MAX_LINE_WIDTH - len(indent), break_long_words=False, break_on_hyphens=False
        )
        or [""]
    ]


def _build_written_part_cells(part: WrittenPart) -> list[NotebookCell]:
    """Return a cell for each piece of `part`, so that unclosed markup cannot hide the mark."""
    return [
        NotebookCell("markdown", f"### {_format_heading(part)}"),
        NotebookCell("markdown", textwrap.indent(part.prompt, "> ", lambda line: True)),
        NotebookCell("markdown", part.remark),
        *map(_build_passage_cell, part.passages),
        _build_literal_cell(_format_mark(part)),
    ]


def _build_submitted_cells(source: SourceFile, submission: Submission) -> list[NotebookCell]:
    """Return the code cells of the notebook `source`, and its text and plots, in their order."""
    indexed_cells = [(index, NotebookCell("code", cell)) for index, cell in enumerate(source.cells)]
    for document in submission.documents:
        if document.path == source.path:
            for passage in document.passages:
                # Earlier releases stored no index, so their text follows the code.
                index = len(source.cells) if passage.cell_index is None else passage.cell_index
                indexed_cells.append((index, _build_passage_cell(passage)))
    return [cell for _, cell in sorted(indexed_cells, key=lambda pair: pair[0])]


def _build_passage_cell(passage: Passage) -> NotebookCell:
    text = passage.text if passage.is_markdown else textwrap.indent(passage.text, "    ")
    images = [
        f"![Your image](data:{image.media_type};base64,{base64.b64encode(image.data).decode()})"
        for image in passage.images
    ]
    return NotebookCell("markdown", "\n\n".join(filter(None, [text, *images])))


def _build_literal_cell(lines: list[str]) -> NotebookCell:
    """Return a Markdown cell in which `lines` are indented, so that they are shown as they are."""
    text = "\n".join(map(escape_control_characters, lines))
    return NotebookCell("markdown", textwrap.indent(text, "    "))
