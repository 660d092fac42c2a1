"""Divides the learner's text in one document among the questions.

An anchor starts a question's section. The next anchor, or the course's own text, ends it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.batch.marking.anchors import UNASSIGNED, Anchor, AnchorMatcher, Strength
from grader.batch.marking.course_text import CourseText, Origin
from grader.models.written_work import Document, Passage
from grader.question_text import remove_placeholder

_PARAGRAPH_START_PATTERN = re.compile(r"(?<=\n)[^\S\n]*\n")
# A line with no content: a horizontal rule, a heading's underline, or just "Answer:".
_FILLER_PATTERN = re.compile(r"[\s>]*|\s*[-=_*]{3,}\s*|[#* ]*(?:your )?answer[*: ]*", re.IGNORECASE)
_MAX_QUOTED_BLOCK_COUNT = 2  # Consecutive paragraphs of a lesson, in a question's own cell.
_MIN_GIVEN_PREFIX_LENGTH = 20
_MAX_GIVEN_PREFIX_LINE_COUNT = 20


class _Block(NamedTuple):
    """A paragraph, or a line of a PDF file."""

    text: str  # With the line breaks that follow it.
    origin: Origin


class DocumentSections:
    """The sections of `document`. Weak anchors count only for the questions in `weak_names`."""

    def __init__(
        self,
        document: Document,
        course_text: CourseText,
        matcher: AnchorMatcher,
        weak_names: Collection[str] = (),
    ) -> None:
        self.document = document
        self.passages_by_name: dict[str, list[Passage]] = defaultdict(list)  # Or by UNASSIGNED.
        self.prompted_names: set[str] = set()  # Those whose heading or prompt was found.
        self.labelled_names: set[str] = set()  # Those whose place for the answer was found.
        # By question, the sections that have an anchor for it which was not followed.
        self.mentions: dict[str, set[str]] = defaultdict(set)
        self.has_generated_anchor = False

        self._course_text = course_text
        self._matcher = matcher
        self._weak_names = weak_names
        self._is_notebook = ".ipynb" in document.path.lower()
        self._is_pdf = document.path.lower().endswith(".pdf")
        self._name = UNASSIGNED  # Of the current section.
        self._strength = Strength.WEAK  # Of its strongest anchor.
        self._lines_by_name: dict[str, list[str]] = {}  # In the current passage.
        self._first_anchor: Anchor | None = None  # Of the current section.
        self._next_nested_number = 0  # If its text has a numbered list.

        if not self._is_notebook and (name := matcher.find_by_path(document.path)):
            self._start_section(Anchor(name, Strength.TYPED, ""))
        for passage in document.passages:
            self._add_passage(passage)

    def _add_passage(self, passage: Passage) -> None:
        if passage.code and passage.answer_cell_id and not (passage.text or passage.images):
            # An answer cell whose type was changed to code.
            passage = replace(passage, text=passage.code, code="", is_markdown=False)
        if passage.code or passage.omitted_digest:
            self._add_output(passage)
            return
        is_plain_cell = not passage.images and not passage.answer_cell_id
        if is_plain_cell and self._course_text.is_lesson_cell(passage.text):
            self._end_section()
            return
        self._lines_by_name = {}
        text = self._matcher.replace_prompts(passage.text, is_printed=self._is_pdf)
        cell_anchor = self._find_cell_anchor(passage, text) if self._is_notebook else None
        if cell_anchor:
            self._start_section(cell_anchor)
        blocks = list(self._split_blocks(text))
        for index, block in enumerate(blocks):
            if self._is_course_text(blocks, index, is_question_cell=cell_anchor is not None):
                self._end_section()
            else:
                for line in block.text.removesuffix("\n").split("\n"):
                    self._add_line(line)
        self._store_lines(passage)

    def _add_output(self, passage: Passage) -> None:
        """Add the plots of a code cell, or the grader's notice of what it could not read."""
        if name := self._matcher.find_by_cell_id(passage.answer_cell_id):
            self._start_section(Anchor(name, Strength.GENERATED, "", is_label=True))
        is_given = passage.code and self._course_text.is_given_code(passage.code)
        if not is_given and (passage.text or passage.images):
            # The unread part of a file may answer any question.
            name = self._name if passage.is_markdown else UNASSIGNED
            self.passages_by_name[name].append(passage)

    def _find_cell_anchor(self, passage: Passage, text: str) -> Anchor | None:
        """Return the anchor of a whole cell, whose text may start above the anchor's line."""
        if name := self._matcher.find_by_cell_id(passage.answer_cell_id):
            return Anchor(name, Strength.GENERATED, "", is_label=True)
        anchors = [
            anchor
            for anchor in map(self._matcher.match_generated_anchor, text.split("\n"))
            if anchor and anchor.strength == Strength.GENERATED
        ]
        if len({anchor.name for anchor in anchors}) == 1 and anchors[0].name:
            return anchors[0]
        return None

    def _split_blocks(self, text: str) -> Iterator[_Block]:
        if self._is_pdf:
            for line in text.split("\n"):
                yield _Block(line, self._course_text.find_printed_line(line))
            return
        for paragraph in _PARAGRAPH_START_PATTERN.split(text):
            if paragraph.strip():
                yield from self._split_paragraph(paragraph.strip("\n"))
            else:
                yield _Block("", Origin.NOWHERE)

    def _split_paragraph(self, paragraph: str) -> Iterator[_Block]:
        """Yield `paragraph`, or if lines were added to one of the course's, both parts."""
        origin = self._course_text.find_paragraph(paragraph)
        if origin == Origin.NOWHERE:
            lines = paragraph.split("\n")
            for line_count in range(min(len(lines) - 1, _MAX_GIVEN_PREFIX_LINE_COUNT), 0, -1):
                prefix = "\n".join(lines[:line_count])
                prefix_origin = self._course_text.find_paragraph(prefix)
                if prefix_origin != Origin.NOWHERE and len(prefix) >= _MIN_GIVEN_PREFIX_LENGTH:
                    yield _Block(prefix, prefix_origin)
                    paragraph = "\n".join(lines[line_count:])
                    break
        yield _Block(f"{paragraph}\n\n", origin)

    def _is_course_text(self, blocks: list[_Block], index: int, is_question_cell: bool) -> bool:
        """Return whether `blocks[index]` is the course's, and is not a quotation in an answer."""
        origin = blocks[index].origin
        if origin == Origin.NOWHERE:
            return False
        if self._name == UNASSIGNED or origin == Origin.HEADING:
            return True
        if origin == Origin.CELL_START and self._is_notebook and not is_question_cell:
            return True
        max_count = _MAX_QUOTED_BLOCK_COUNT if is_question_cell else 1
        next_blocks = blocks[index + 1 : index + 1 + max_count]
        return sum(block.origin != Origin.NOWHERE for block in next_blocks) == max_count

    def _add_line(self, line: str) -> None:
        anchor = self._matcher.match_anchor(line) if line.strip() else None
        if anchor and self._follow_anchor(anchor):
            if not anchor.remainder:
                return
            line = anchor.remainder
        elif anchor and anchor.is_marker:
            line = anchor.remainder
        for name in self._matcher.find_mentioned_names(line):
            self.mentions[name].add(self._name)
        own_text = remove_placeholder(line)
        if own_text != line:
            self.labelled_names.add(self._name)
        if own_text.strip() or self._name in self._lines_by_name:
            self._lines_by_name.setdefault(self._name, []).append(own_text)

    def _follow_anchor(self, anchor: Anchor) -> bool:
        """Start the section of `anchor`, unless it seems to be part of an answer. Return which."""
        if anchor.strength == Strength.WEAK:
            is_followed = self._is_weak_anchor_valid(anchor)
        else:
            is_followed = anchor.strength == Strength.GENERATED or not self._is_reference(anchor)
        if not is_followed:
            self.mentions[anchor.name].add(self._name)
        elif anchor.strength == Strength.WEAK and anchor.name not in self._weak_names:
            self._end_section()
            return False
        elif anchor.name or not anchor.is_label or self._name in self.labelled_names:
            self._start_section(anchor)
        # Otherwise it is the label of a question that was renamed, below the prompt.
        return is_followed

    def _is_reference(self, anchor: Anchor) -> bool:
        """Return whether the typed `anchor` only refers to another question, within an answer.

        That is so if it is the first text under a generated anchor, or its question is answered.
        """
        if self._strength != Strength.GENERATED or anchor.name == self._name:
            return False
        is_first_text = not self._has_text(self._name) and not anchor.is_marker
        if self._name not in self._lines_by_name:  # A new cell, which may be an overwritten one.
            return is_first_text and self._name not in self.labelled_names
        return is_first_text or self._has_text(anchor.name)

    def _is_weak_anchor_valid(self, anchor: Anchor) -> bool:
        """Return whether `anchor` starts a section, and is not an item of a list in an answer."""
        previous = self._first_anchor
        if not self._weak_names or self._strength == Strength.GENERATED:
            return False
        if previous is None:
            return True
        if anchor.style != previous.style:
            return False
        if not anchor.list_number:
            return anchor.name != self._name and anchor.name in self._weak_names
        is_restart = anchor.list_number <= previous.list_number
        if is_restart or anchor.list_number == self._next_nested_number:
            self._next_nested_number = anchor.list_number + 1
            return False
        return True

    def _has_text(self, name: str) -> bool:
        lines = self._lines_by_name.get(name, [])
        return bool(self.passages_by_name.get(name)) or any(map(str.strip, lines))

    def _start_section(self, anchor: Anchor) -> None:
        if not anchor.name:
            self._end_section()
            return
        if anchor.name != self._name:
            self._end_section()
            self._name = anchor.name
            self._first_anchor = anchor
        self._strength = max(self._strength, anchor.strength)
        self._lines_by_name.setdefault(anchor.name, [])
        self.has_generated_anchor |= anchor.strength == Strength.GENERATED
        if anchor.is_label:
            self.labelled_names.add(anchor.name)
        else:
            self.prompted_names.add(anchor.name)

    def _end_section(self) -> None:
        self._name = UNASSIGNED
        self._strength = Strength.WEAK
        self._first_anchor = None
        self._next_nested_number = 0

    def _store_lines(self, passage: Passage) -> None:
        """Add a part of `passage` to each section that it has lines of.

        The image of a PDF page may show all of those sections. Other images follow the text.
        """
        image_owners = {self._name}
        if self._is_pdf:
            image_owners = self._lines_by_name.keys() - {UNASSIGNED} or image_owners
        self._lines_by_name.setdefault(self._name, [])
        for name, lines in self._lines_by_name.items():
            text = _join_content_lines(lines)
            images = passage.images if name in image_owners else ()
            if text or images:
                part = replace(passage, text=text, images=images, answer_cell_id="")
                self.passages_by_name[name].append(part)


def _join_content_lines(lines: list[str]) -> str:
    """Return the text from the first to the last of `lines` that has content."""
    indices = [index for index, line in enumerate(lines) if not _FILLER_PATTERN.fullmatch(line)]
    if not indices:
        return ""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines[indices[0] : indices[-1] + 1])).rstrip()
