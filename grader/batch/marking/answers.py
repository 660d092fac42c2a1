"""Finds each written answer in a submission.

`sections` divides a document at the lines that `anchors` recognizes, and leaves out what
`course_text` recognizes. An empty answer is marked without being read. So where the answer to a
question may be somewhere else, this module returns that text, as not located.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from grader.batch.digests import hash_bytes, hash_value
from grader.batch.marking.anchors import UNASSIGNED, AnchorMatcher
from grader.batch.marking.code_comments import extract_comment_blocks
from grader.batch.marking.course_text import CourseText
from grader.batch.marking.sections import DocumentSections
from grader.course import Course
from grader.models.answer_key import AnswerKey
from grader.models.submission import Submission
from grader.models.written_work import Document, Passage, WrittenAnswer

__all__ = ["UNASSIGNED", "AnswerFinder", "compute_answer_digest"]

_TOKEN_PATTERN = re.compile(r"\w+|\S")


class AnswerFinder:
    """Finds the written answers in the submissions for one key."""

    def __init__(self, key: AnswerKey, course: Course) -> None:
        self._key = key
        self._question_names = [question.name for question in key.questions]
        self._course_text = CourseText(key, course)

    def find_answers(self, submission: Submission) -> dict[str, WrittenAnswer]:
        """Return an answer for each name in `key.manual_points`, in that order.

        Each [by_hand] part gets the unassigned text. If there is no such part, that text follows
        under UNASSIGNED.
        """
        documents = self._split_documents(submission)
        unassigned = _build_answer(_collect_passages(documents, UNASSIGNED))
        comments = []
        if self._find_unanswered_names(documents):
            comments = self._split_comments(submission)
        answers = {
            name: _find_answer(name, documents, comments)
            if name in self._question_names
            else unassigned
            for name in self._key.manual_points
        }
        if all(name in self._question_names for name in answers):
            answers[UNASSIGNED] = unassigned
        return answers

    @cached_property
    def _matcher(self) -> AnchorMatcher:
        return AnchorMatcher(self._key.questions)

    def _split_documents(self, submission: Submission) -> list[DocumentSections]:
        """Return the sections of each document. Weak anchors count for unanswered questions."""
        documents = [
            DocumentSections(self._remove_figures(document), self._course_text, self._matcher)
            for document in submission.documents
        ]
        unanswered_names = self._find_unanswered_names(documents)
        for index, sections in enumerate(documents):
            has_weak_anchor = not sections.mentions.keys().isdisjoint(unanswered_names)
            if has_weak_anchor and not sections.has_generated_anchor:
                documents[index] = DocumentSections(
                    sections.document, self._course_text, self._matcher, unanswered_names
                )
        return documents

    def _remove_figures(self, document: Document) -> Document:
        """Return `document` without its images, if it is a lesson or one of its figures."""
        has_images = any(passage.images for passage in document.passages)
        if not has_images or not self._course_text.is_lesson_file(document.path):
            return document
        return replace(document, passages=[replace(each, images=()) for each in document.passages])

    def _split_comments(self, submission: Submission) -> list[DocumentSections]:
        """Return the sections of the comments. Only a cell of prose may have unassigned text."""
        comments = []
        for block in extract_comment_blocks(submission, self._course_text):
            sections = DocumentSections(block.document, self._course_text, self._matcher)
            if not block.is_prose_cell:
                sections.passages_by_name.pop(UNASSIGNED, None)
            comments.append(sections)
        return comments

    def _find_unanswered_names(self, documents: list[DocumentSections]) -> list[str]:
        return [
            name
            for name in self._question_names
            if not any(_has_answer(each.passages_by_name.get(name, [])) for each in documents)
        ]


def compute_answer_digest(passages: Iterable[Passage]) -> str:
    """Return a hash of the text and the images. Marks store it, so its inputs must never change.

    Whitespace counts only as the boundary between two words.
    """
    tokens = []
    images = []
    for passage in passages:
        tokens += _TOKEN_PATTERN.findall(passage.omitted_digest or passage.text)
        images += [image.source_digest or hash_bytes(image.data) for image in passage.images]
    return hash_value([tokens, images])


def _find_answer(
    name: str, documents: list[DocumentSections], comments: list[DocumentSections]
) -> WrittenAnswer:
    """Return the answer to the question `name`, or else any text that could be that answer."""
    located_passages = _collect_passages(documents, name)
    if not _has_answer(located_passages):
        located_passages += _collect_passages(comments, name)
    if _has_answer(located_passages):
        return _build_answer(located_passages)
    candidates = [_find_candidates(name, sections) for sections in documents]
    candidates += [sections.passages_by_name[UNASSIGNED] for sections in comments]
    candidate_passages = _join_distinct(candidates)
    return _build_answer(located_passages + candidate_passages, is_located=not candidate_passages)


def _find_candidates(name: str, sections: DocumentSections) -> list[Passage]:
    """Return the passages of one document that could hold the missing answer to `name`."""
    is_anchored = name in sections.prompted_names | sections.labelled_names
    is_intact = name in sections.prompted_names & sections.labelled_names
    candidates = []
    for section_name, passages in sections.passages_by_name.items():
        texts = [passage.text for passage in passages if passage.text]
        if section_name == name:
            is_candidate = False
        elif section_name == UNASSIGNED:
            # Plots alone, away from the question, are the learner's tests of their code.
            is_candidate = not is_anchored or not all(passage.code for passage in passages)
        elif section_name in sections.mentions.get(name, ()):
            is_candidate = True
        elif is_anchored:  # The other section may include one of its cells, overwritten.
            is_candidate = not is_intact and len(texts) > 1
        else:  # Its heading may have been deleted.
            is_candidate = "\n" in "\n".join(texts)
        if is_candidate:
            candidates += passages
    return candidates


def _has_answer(passages: list[Passage]) -> bool:
    """Return whether `passages` have more than headings and the plots of code cells."""
    for passage in passages:
        lines = passage.text.split("\n")
        has_text = any(line.strip() and not line.startswith("#") for line in lines)
        if not passage.code and (has_text or passage.images):
            return True
    return False


def _collect_passages(documents: list[DocumentSections], name: str) -> list[Passage]:
    return _join_distinct(sections.passages_by_name.get(name, []) for sections in documents)


def _join_distinct(versions: Iterable[list[Passage]]) -> list[Passage]:
    """Return the passages of all `versions`, without a version that repeats an earlier one."""
    version_by_digest: dict[str, list[Passage]] = {}
    for passages in filter(None, versions):
        version_by_digest.setdefault(compute_answer_digest(passages), passages)
    return [passage for passages in version_by_digest.values() for passage in passages]


def _build_answer(passages: list[Passage], is_located: bool = True) -> WrittenAnswer:
    return WrittenAnswer(passages, compute_answer_digest(passages), is_located)
