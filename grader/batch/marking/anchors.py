"""Recognizes anchors: the lines of a document that say which question the text below answers."""

import re
from collections import Counter
from enum import IntEnum, auto
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.models.answer_key import Question
from grader.question_text import (
    ANSWER_LABEL_PATTERN,
    QUESTION_HEADING_PATTERN,
    QUESTION_MARKER_PATTERN,
    get_answer_cell_id,
    remove_recorded_prompts,
)

UNASSIGNED = ""  # In place of a question's name, for the text that answers none.

# Every part is optional, and `{names}` is replaced by the questions' names.
_TYPED_ANCHOR_TEMPLATE = r"""
    (?P<indent> \s*+ ) (?P<heading> \#++\s*+ )? [>\s]*+ (?:[-+*]\s++)? (?P<emphasis> [*_`]*+ )
    (?P<keyword>
        (?: (?:my\s|your\s)? answer [\s_]*+ (?:to\s++|for\s++)? )? (?: question | q )?
    )
    (?P<vague_keyword> (?: problem | task | solution | ans | a ) (?=\s?\d) )?
    (?: (?P<opening> [\s._\#(]{0,3} ) (?P<number> \d{1,3} ) (?! \d | [.,]\d ) )?
    (?: [\s.:()*`\u2013\u2014-]{0,6}? (?P<name> {names} ) (?![^\W_]|_\w) )?
    (?P<closing> (?: [*_`):] | \.(?!\d) )*+ )
    (?: \s*+ [(\[] [\d.]++ \s*+ (?:points?|pts?|marks?) [)\]] [*_:.]*+ )?
    (?P<dash> \s++ [:\u2013\u2014-] (?!\S) )?
"""
_WORD_PATTERN = re.compile(r"[^\W_]+")
_DECORATION_PATTERN = re.compile(r"[\W\d_]*+(?:(?:Q|Question)\W*+)?")  # Before a prompt.
_NUMBER_MENTION_PATTERN = re.compile(r"\b(?:q|question)[ #]{0,2}(\d{1,3})", re.IGNORECASE)
_MIN_DISTINCTIVE_PROMPT_LENGTH = 20
# A line resembles a prompt if this share of its distinct words is in the prompt, and the shared
# words are half of the prompt's, or else _ENOUGH_SHARED_WORD_COUNT.
_MIN_SHARED_FRACTION = 0.7
_MIN_SHARED_WORD_COUNT = 4
_ENOUGH_SHARED_WORD_COUNT = 8


class Strength(IntEnum):
    """How sure it is that a line is an anchor."""

    WEAK = auto()  # An answer could have such a line too: "2.", or one that resembles a prompt.
    TYPED = auto()  # "Question 2:", the name as a heading, or the prompt.
    GENERATED = auto()  # As in the workbook and answers.md.


class Anchor(NamedTuple):
    """A reference to a question at the start of a line."""

    name: str  # UNASSIGNED if the key has no such question.
    strength: Strength
    remainder: str  # The learner's text on the same line.
    is_label: bool = False  # It marks the place for the answer, and not the prompt.
    is_marker: bool = False  # It is a comment of ours, and never the learner's text.
    list_number: int = 0  # The number, if there is nothing else, as in a numbered list.
    # "keyword", "name", "prompt", or the characters around `list_number`. A learner's anchors in
    # one document usually have the same style.
    style: str = ""


class _Prompt(NamedTuple):
    """The patterns of the paragraphs of one prompt."""

    replacement: str
    markdown_patterns: list[re.Pattern[str]]  # These ignore only whitespace.
    plain_patterns: list[re.Pattern[str]]  # These ignore punctuation and letter case too.


class AnchorMatcher:
    """Finds the anchors of `questions`, which are numbered from 1."""

    def __init__(self, questions: list[Question]) -> None:
        self._names = [question.name for question in questions]
        self._name_by_words = {tuple(_split_words(name)): name for name in self._names}
        self._name_by_cell_id = {get_answer_cell_id(each): each.name for each in questions}
        self._words_by_name = {each.name: set(_split_words(each.prompt)) for each in questions}
        prompt_counts = Counter(question.prompt for question in questions)
        self._prompts = [
            _compile_prompt(question, is_unique=prompt_counts[question.prompt] == 1)
            for question in sorted(questions, key=lambda question: -len(question.prompt))
        ]
        name_patterns = [r"\\?[\s_-]".join(words) for words in self._name_by_words if words]
        names_pattern = "|".join(sorted(name_patterns, key=len, reverse=True)) or "(?!)"
        self._typed_pattern = re.compile(
            _TYPED_ANCHOR_TEMPLATE.replace("{names}", names_pattern), re.VERBOSE | re.IGNORECASE
        )

    def find_by_cell_id(self, cell_id: str) -> str:
        """Return the name of the question whose answer cell has `cell_id`, or UNASSIGNED."""
        return self._name_by_cell_id.get(cell_id, UNASSIGNED)

    def find_by_path(self, path: str) -> str:
        """Return the question that a file is named for, as in "q2.txt", or UNASSIGNED."""
        stem = re.sub(r"[_-]", " ", PurePosixPath(path).stem)
        anchor = self._match_typed_anchor(stem)
        is_named = anchor and not anchor.remainder and not anchor.list_number
        return anchor.name if anchor and is_named else UNASSIGNED

    def replace_prompts(self, text: str, is_printed: bool) -> str:
        """Return `text` without the prompts that it has in full. An anchor may replace each.

        If `is_printed`, `text` is from a PDF file, which has lost the prompts' markup.
        """
        for prompt in self._prompts:
            patterns = prompt.plain_patterns if is_printed else prompt.markdown_patterns
            text = _replace_prompt(text, patterns, prompt.replacement)
        return remove_recorded_prompts(text)

    def find_mentioned_names(self, line: str) -> set[str]:
        """Return the questions that `line` refers to anywhere, as "Q2" or as a name and a colon."""
        numbers = set(map(int, _NUMBER_MENTION_PATTERN.findall(line)))
        return {
            name
            for number, name in enumerate(self._names, start=1)
            if number in numbers or f"{name}:" in line
        }

    def match_anchor(self, line: str) -> Anchor | None:
        """Return the anchor in `line`, if it has one."""
        return (
            self.match_generated_anchor(line)
            or self._match_typed_anchor(line)
            or self._match_similar_prompt(line)
        )

    def match_generated_anchor(self, line: str) -> Anchor | None:
        """Return the anchor in `line` that the workbook, answers.md or `replace_prompts` wrote."""
        if match := QUESTION_MARKER_PATTERN.search(line):
            strength = Strength.GENERATED if match["checksum"] else Strength.TYPED
            return self._build_anchor(match, strength)._replace(is_marker=True, style="prompt")
        if match := ANSWER_LABEL_PATTERN.search(line):
            return self._build_anchor(match, Strength.GENERATED)._replace(is_label=True)
        if match := QUESTION_HEADING_PATTERN.fullmatch(line):
            return self._build_anchor(match, Strength.GENERATED)
        return None

    def _build_anchor(self, match: re.Match[str], strength: Strength) -> Anchor:
        name = match["name"] if match["name"] in self._names else UNASSIGNED
        remainder = match.string[: match.start()] + match.string[match.end() :]
        return Anchor(name, strength, remainder.strip())

    def _match_typed_anchor(self, line: str) -> Anchor | None:
        match = self._typed_pattern.match(line)
        if match is None:
            return None
        number = int(match["number"] or 0)
        # A question's name may itself look like a number, as "q2" does, and then it has priority.
        name = self._name_by_words.get(tuple(_split_words(match["name"] or match[0])))
        has_name = name is not None
        if name is None:
            if not 1 <= number <= len(self._names):
                return None
            name = self._names[number - 1]
        return _classify_by_name(match, name) if has_name else _classify_by_number(match, name)

    def _match_similar_prompt(self, line: str) -> Anchor | None:
        """Return an anchor that keeps `line`, if that resembles a prompt, or the start of one."""
        words = set(_split_words(line))
        shared_counts = {name: len(words & each) for name, each in self._words_by_name.items()}
        name = max(shared_counts, key=shared_counts.__getitem__, default=UNASSIGNED)
        if not name:
            return None
        coverage_count = min(len(self._words_by_name[name]) / 2, _ENOUGH_SHARED_WORD_COUNT)
        min_count = max(_MIN_SHARED_WORD_COUNT, _MIN_SHARED_FRACTION * len(words), coverage_count)
        if shared_counts[name] < min_count:
            return None
        return Anchor(name, Strength.WEAK, line, style="prompt")


def _split_words(text: str) -> list[str]:
    return _WORD_PATTERN.findall(text.lower())


def _is_delimited(match: re.Match[str]) -> bool:
    """Return whether punctuation or the end of the line follows a typed anchor."""
    rest = match.string[match.end() :]
    return bool(match["closing"].strip("*_`") or match["dash"] or not rest.strip())


def _is_heading(match: re.Match[str]) -> bool:
    return bool(match["heading"]) or match["emphasis"].startswith("**")


def _classify_by_name(match: re.Match[str], name: str) -> Anchor | None:
    """Return the anchor for a line that starts with `name`, or None if that starts a sentence."""
    keyword = match["keyword"].lower()
    if not (_is_delimited(match) or match["heading"] or (keyword and match["number"])):
        return None
    is_plain_word = name.isalpha() and not (_is_heading(match) or keyword or match["number"])
    return Anchor(
        name=name,
        strength=Strength.WEAK if is_plain_word else Strength.TYPED,
        remainder=_extract_remainder(match),
        is_label="answer" in keyword,
        style="keyword" if keyword else "name",
    )


def _classify_by_number(match: re.Match[str], name: str) -> Anchor | None:
    """Return the anchor for a line that starts with the number of the question `name`, if any."""
    rest = match.string[match.end() :]
    remainder = _extract_remainder(match)
    if match["keyword"]:
        starts_sentence = rest[:1].isspace() and not rest.lstrip()[:1].islower()
        if _is_delimited(match) or _is_heading(match) or starts_sentence:
            return Anchor(name, Strength.TYPED, remainder, style="keyword")
        return Anchor(name, Strength.WEAK, match.string, style="keyword")
    if not (match["closing"] or match["heading"] or match["dash"]):
        return None
    if rest[:1].strip() and not (match["closing"] and rest[0].isupper()):
        return None
    if match["vague_keyword"]:
        return Anchor(name, Strength.WEAK, remainder, style="keyword")
    style = "".join(match[part] or "" for part in ("indent", "heading", "emphasis", "closing"))
    return Anchor(name, Strength.WEAK, remainder, list_number=int(match["number"]), style=style)


def _extract_remainder(match: re.Match[str]) -> str:
    """Return the text after an anchor, with the heading and the emphasis that it is still in."""
    text = match.string[match.end() :].strip()
    if not text:
        return ""
    emphasis = match["emphasis"] if match[0].count(match["emphasis"]) == 1 else ""
    heading = match["heading"] if (match["heading"] or "").endswith(" ") else ""
    return f"{heading}{emphasis}{text}"


def _compile_prompt(question: Question, is_unique: bool) -> _Prompt:
    is_distinctive = len(question.prompt) >= _MIN_DISTINCTIVE_PROMPT_LENGTH
    markdown_sources: list[str] = []
    plain_sources = []
    for paragraph in re.split(r"\n\s*\n", question.prompt):
        source = r"[\s>]++".join(map(re.escape, paragraph.split()))
        # After the first paragraph, added markup may be how the learner chooses an option.
        markdown_sources.append(rf"(?m)^\s*?{source}" if markdown_sources else f"{source}[*_]*")
        if words := _WORD_PATTERN.findall(paragraph):
            plain_sources.append(r"(?i)[(\[]?" + r"[\W_]*+".join(words) + r"(?![^\W_])[^\w\s]*+")
    if not is_distinctive:
        markdown_sources = [rf"(?m)^{re.escape(question.prompt)}$"]
        plain_sources = markdown_sources
    return _Prompt(
        replacement=f"<!-- question: {question.name} -->" if is_unique and is_distinctive else "",
        markdown_patterns=list(map(re.compile, markdown_sources)),
        plain_patterns=list(map(re.compile, plain_sources)),
    )


def _replace_prompt(text: str, patterns: list[re.Pattern[str]], replacement: str) -> str:
    """Return `text` without a match of each of `patterns`, or unchanged unless all match in order.

    `replacement` gets a line of its own, in place of the first match.
    """
    gaps = []
    position = 0
    for pattern in patterns:
        match = pattern.search(text, position)
        if match is None:
            return text
        gaps.append(text[position : match.start()])
        position = match.end()
    if not gaps:
        return text
    earlier_lines, _, line_start = gaps[0].rpartition("\n")
    if not _DECORATION_PATTERN.fullmatch(line_start):
        earlier_lines += f"\n{line_start.rstrip('*_ ')}"
    return f"{earlier_lines}\n{replacement}\n{''.join(gaps[1:])}{text[position:].lstrip(' ')}"
