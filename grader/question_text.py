"""The Markdown of a written question and its answer, in the workbook and in answers.md.

Learners keep the files that they started with, so the patterns here must go on matching whatever
an earlier release wrote.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import combinations, islice

from grader.course import compute_text_checksum
from grader.models.answer_key import Question

ANSWER_PLACEHOLDER = "*Write your answer here.*"
ANSWER_CELL_ID_PREFIX = "answer-"
ANSWERS_INTRODUCTION = (
    "# Written answers\n\n"
    "Answer each question below its prompt, in Markdown, with mathematics between dollar signs. If "
    "you work in the workbook, answer there instead."
)
# The first line of a question. The word count and the checksum identify the prompt that follows,
# even after the course has reworded it.
QUESTION_MARKER_PATTERN = re.compile(
    r"<!-- question: (?P<name>[\w -]{1,40})"
    r"(?:; prompt: (?P<word_count>\d{1,5}) (?P<checksum>[0-9a-f]{8}))? -->"
)
ANSWER_LABEL_PATTERN = re.compile(r"\*\*Answer \d+ \((?P<name>[\w -]{1,40})\):\*\*")
QUESTION_HEADING_PATTERN = re.compile(
    r"^### Question \d+: (?P<name>[\w -]{1,40}) \([\d.]+ points?\)$", re.MULTILINE
)

_PLACEHOLDER_PATTERN = re.compile(r"\*?Write your answer here\.?\*? *")
_MIN_FRAGMENT_LENGTH = 8
_LINE_START_PATTERN = re.compile(r"^(?=[^\S\n]*\S)", re.MULTILINE)
_MAX_LINES_BEFORE_PROMPT = 10


def format_prompt(question: Question, number: int) -> str:
    """Return the marker, the heading and the prompt of `question`. `number` counts from 1."""
    fingerprint = f"{len(question.prompt.split())} {compute_text_checksum(question.prompt):08x}"
    unit = "point" if question.points == 1 else "points"
    return (
        f"<!-- question: {question.name}; prompt: {fingerprint} -->\n\n"
        f"### Question {number}: {question.name} ({question.points:g} {unit})\n\n"
        f"{question.prompt}"
    )


def format_answer(question: Question, number: int, text: str = "") -> str:
    """Return the label of the answer to `question`, and then `text` or else the placeholder."""
    return f"**Answer {number} ({question.name}):**\n\n{text.strip() or ANSWER_PLACEHOLDER}"


def get_answer_cell_id(question: Question) -> str:
    """Return the id of the workbook's cell for the answer. A cell id must be ASCII."""
    return f"{ANSWER_CELL_ID_PREFIX}{compute_text_checksum(question.name):08x}"


def format_answers_file(questions: Sequence[Question], text_by_name: Mapping[str, str] = {}) -> str:
    """Return the content of answers.md, with the answers in `text_by_name` filled in."""
    sections = [ANSWERS_INTRODUCTION]
    for number, question in enumerate(questions, start=1):
        sections.append(format_prompt(question, number))
        sections.append(format_answer(question, number, text_by_name.get(question.name, "")))
    return "\n\n".join(sections) + "\n"


def parse_answers_file(content: str) -> dict[str, str]:
    """Return the text at each question marker in `content`, by name. It is "" if unanswered.

    This is the inverse of `format_answers_file`.
    """
    content = remove_recorded_prompts(content.replace("\r\n", "\n"))
    markers = list(QUESTION_MARKER_PATTERN.finditer(content))
    ends = [marker.start() for marker in markers[1:]] + [len(content)]
    text_by_name: dict[str, str] = {}
    for marker, end in zip(markers, ends, strict=False):
        section = QUESTION_HEADING_PATTERN.sub("", content[marker.end() : end], count=1)
        section = ANSWER_LABEL_PATTERN.sub("", section, count=1)
        text = "\n".join(map(remove_placeholder, section.split("\n"))).strip()
        earlier_text = text_by_name.get(marker["name"], "")
        text_by_name[marker["name"]] = f"{earlier_text}\n\n{text}".strip()
    return text_by_name


def remove_recorded_prompts(text: str) -> str:
    """Return `text` without each prompt that matches the checksum in the marker above it."""
    markers = list(QUESTION_MARKER_PATTERN.finditer(text))
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    parts = [text[: markers[0].start()] if markers else text]
    for marker, end in zip(markers, ends, strict=False):
        parts += [marker[0], _remove_recorded_prompt(text[marker.end() : end], marker)]
    return "".join(parts)


def remove_placeholder(line: str) -> str:
    """Return `line` without the placeholder, or "" if it is what a partial deletion left of it."""
    if line.strip() in _collect_placeholder_fragments():
        return ""
    return _PLACEHOLDER_PATTERN.sub("", line)


@cache
def _collect_placeholder_fragments() -> set[str]:
    """Return what can be left of the placeholder after deleting one range, or both its ends.

    Fragments that are short enough to be an answer, such as "*" or "here", are omitted.
    """
    fragments = set()
    for start, end in combinations(range(len(ANSWER_PLACEHOLDER) + 1), 2):
        outer_part = ANSWER_PLACEHOLDER[:start] + ANSWER_PLACEHOLDER[end:]
        fragments |= {outer_part.strip(), ANSWER_PLACEHOLDER[start:end].strip()}
    return {
        fragment
        for fragment in fragments
        if len(fragment) >= _MIN_FRAGMENT_LENGTH or (fragment.count("*") == 1 and fragment != "*")
    }


def _remove_recorded_prompt(section: str, marker: re.Match[str]) -> str:
    if not marker["checksum"]:
        return section
    words_pattern = re.compile(rf"(?:\s*+\S++){{{marker['word_count']}}}")
    for line_start in islice(_LINE_START_PATTERN.finditer(section), _MAX_LINES_BEFORE_PROMPT):
        words = words_pattern.match(section, line_start.start())
        if words and compute_text_checksum(words[0]) == int(marker["checksum"], 16):
            return section[: words.start()] + section[words.end() :]
    return section
