"""Extracts prose from a submission's code, for learners who wrote their answers there."""

import keyword
import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from grader.batch.documents.limits import MAX_TEXT_LENGTH
from grader.batch.marking.course_text import CourseText
from grader.models.submission import Submission
from grader.models.written_work import Document, Passage
from grader.question_text import ANSWER_LABEL_PATTERN

# Consecutive comment lines with any blank lines between them, or an unindented string, which may
# be assigned to a variable.
_BLOCK_PATTERN = re.compile(
    r"^(?P<comments>(?:[ \t]*+\#.*+\n*+)++)"
    r"""|^(?:(?P<variable>\w++) *= *)?r?(?P<quote>"{3}|'{3}|["'](?=[^"'\n]*+["']$))"""
    r"""(?P<string>(?s:.*?))(?P=quote)""",
    re.MULTILINE,
)
_MIN_BLOCK_COST = 100  # In characters of MAX_TEXT_LENGTH, which so bounds the number of blocks too.
_COMMENT_PREFIX_PATTERN = re.compile(r"^[ \t]*#+ ?", re.MULTILINE)
_PROSE_PATTERN = re.compile(
    r"(?:## (?i:ans)\w*\n)?\s*(?P<first_word>[^\W\d_]+),?(?: [^\W\d_][\w']*,?){3}"
)


class CommentBlock(NamedTuple):
    """A comment, a string, or a code cell that is not code."""

    document: Document
    is_prose_cell: bool  # It is all that a notebook cell has, and is not commented-out code.


def extract_comment_blocks(
    submission: Submission, course_text: CourseText
) -> Iterator[CommentBlock]:
    """Yield the blocks of text in the code of `submission`, without the lines of the stubs."""
    remaining_length = MAX_TEXT_LENGTH
    for source in submission.sources:
        for cell in filter(None, source.cells):
            for text, is_whole_cell in _split_cell(cell, course_text):
                remaining_length -= max(len(text), _MIN_BLOCK_COST)
                if remaining_length < 0:
                    return
                # The path has no stem, because a file of code is not named for a question.
                document = Document("", [Passage(text, is_markdown=False)])
                is_prose_cell = source.is_notebook and is_whole_cell and _is_prose(text)
                yield CommentBlock(document, is_prose_cell)


def _split_cell(cell: str, course_text: CourseText) -> Iterator[tuple[str, bool]]:
    """Yield the learner's text in each block of `cell`, and whether the block is the whole cell."""
    if ANSWER_LABEL_PATTERN.match(cell) or (not cell.startswith("#") and _is_prose(cell)):
        yield cell, True
        return
    for match in _BLOCK_PATTERN.finditer(cell):
        if match["variable"] and course_text.is_graded_variable(match["variable"]):
            continue
        lines = (match["comments"] or match["string"]).split("\n")
        own_lines = [line for line in lines if not line or not course_text.is_given_code_line(line)]
        text = "\n".join(own_lines)
        if match["comments"]:
            text = _COMMENT_PREFIX_PATTERN.sub("", text)
        if text.strip():
            heading = f"## {match['variable']}\n" if match["variable"] else ""
            yield heading + textwrap.dedent(text).strip(), match[0].strip() == cell.strip()


def _is_prose(text: str) -> bool:
    """Return whether `text` starts with four words, of which the first is not Python's."""
    match = _PROSE_PATTERN.match(text)
    return match is not None and not keyword.iskeyword(match["first_word"])
