"""review.html: one self-contained page for marking answers, settling flags and adjusting points.

The page's scripts, in templates/review/, read the structs here as JSON with camel-case names.
"""

from typing import BinaryIO

import msgspec
from msgspec import Struct

from grader.batch.digests import hash_value
from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.statistics import ClassStatistics, collect_submission_flags
from grader.batch.marking.answers import UNASSIGNED
from grader.batch.overrides.entries import FLAGS_COLUMN, TOTAL_COLUMN, Entry
from grader.batch.overrides.exported_files import EXPORT_FORMAT, compute_assignment_id
from grader.batch.overrides.merging import select_latest_entries
from grader.batch.overrides.rubric import Rubric, RubricItem
from grader.escaping import escape_script_json
from grader.markdown.rendering import render_markdown, render_passages
from grader.models.answer_key import AnswerKey
from grader.models.grade import CodeListing, Points
from grader.reporting.function_feedback import needs_attention
from grader.reporting.html import get_template, render_code_spans
from grader.reporting.syntax_highlighting import render_listing

_LEARNERS_PLACEHOLDER = "<!-- learners -->"
_PSEUDONYM_LENGTH = 6  # In hexadecimal digits.


class _PageStruct(Struct, rename="camel"):
    pass


class _Part(_PageStruct):
    """A manually graded part."""

    name: str
    max_points: Points
    prompt_html: str  # Empty for a part of [by_hand].


class _Item(_PageStruct):
    """A RubricItem."""

    id: str
    column: str
    kind: str
    points: Points
    text: str
    marker: str
    revision: str


class _Assignment(_PageStruct):
    id: str
    export_format: int
    total_points: Points
    parts: list[_Part]
    function_points: dict[str, Points]
    items: list[_Item]


class _Entry(_PageStruct):
    """An Entry."""

    column: str
    points: float | None
    item_ids: tuple[str, ...]
    text: str
    marker: str
    file_name: str
    revision: str
    replaced_revisions: tuple[str, ...]
    work_digest: str


class _Listing(_PageStruct):
    location: str
    html: str


class _Mistake(_PageStruct):
    function_name: str
    description: str  # Equal for all the learners who made it.
    message_html: str
    listings: list[_Listing]


class _Flag(_PageStruct):
    message: str
    listings: list[_Listing]


class _Learner(_PageStruct):
    id: str
    name: str
    pseudonym: str
    section: str
    scores: dict[str, Points]  # By function, from the checks alone.
    work_digests: dict[str, str]  # By column.
    # By digest, the answers that no earlier learner has. An empty answer is "".
    new_answers: dict[str, str]
    unlocated_parts: list[str]
    other_text_digest: str  # Of the text that answers no question, if there is any.
    mistakes: list[_Mistake]
    flags: list[_Flag]
    entries: list[_Entry]


class ReviewWriter:
    """Streams review.html to `file`, so that the class's answers are never all in memory."""

    def __init__(self, file: BinaryIO, key: AnswerKey, rubric: Rubric) -> None:
        self._file = file
        self._key = key
        self._assignment_id = compute_assignment_id(key)
        self._written_digests: set[str] = set()
        self._separator = b""
        page = get_template("review.html").render(
            title=key.title,
            assignment_json=_encode_script_data(_build_assignment(key, rubric)),
            learners_placeholder=_LEARNERS_PLACEHOLDER,
        )
        header, _, self._footer = page.partition(_LEARNERS_PLACEHOLDER)
        file.write(header.encode())

    def write_learner(
        self,
        graded: GradedSubmission,
        answer_html_by_digest: dict[str, str],
        statistics: ClassStatistics,
    ) -> None:
        """Write `graded`, with its `render_answers`. `statistics` groups its mistakes."""
        record = graded.record
        has_other_text = _has_other_text(self._key, graded)
        new_answers = {
            digest: html
            for digest, html in answer_html_by_digest.items()
            if digest not in self._written_digests
        }
        self._written_digests.update(new_answers)
        learner = _Learner(
            id=record.id,
            name=record.name,
            pseudonym=hash_value([self._assignment_id, record.id])[:_PSEUDONYM_LENGTH],
            section=graded.learner.section,
            scores={name: result.score for name, result in record.functions.items()},
            work_digests=graded.work_digests,
            new_answers=new_answers,
            unlocated_parts=[
                name for name in self._key.manual_points if not graded.answers[name].is_located
            ],
            other_text_digest=graded.work_digests[UNASSIGNED] if has_other_text else "",
            mistakes=[
                _Mistake(
                    function_name=name,
                    description=statistics.describe_mistake(name, result),
                    message_html=str(render_code_spans(result.message)),
                    listings=_render_listings(result.listings),
                )
                for name, result in record.functions.items()
                if needs_attention(result)
            ],
            flags=[
                _Flag(flag.message, _render_listings(flag.listings))
                for flag in collect_submission_flags(graded)
            ],
            entries=[
                _convert_entry(entry)
                for entry in select_latest_entries(graded.entries)
                if _is_editable(entry, graded.work_digests)
            ],
        )
        self._file.write(self._separator + _encode_script_data(learner).encode())
        self._separator = b",\n"

    def write_footer(self) -> None:
        self._file.write(self._footer.encode())


def render_answers(key: AnswerKey, graded: GradedSubmission) -> dict[str, str]:
    """Return the HTML of each answer of `graded` that the page shows, by its work digest."""
    names = list(key.manual_points)
    if _has_other_text(key, graded):
        names.append(UNASSIGNED)
    return {
        graded.work_digests[name]: str(render_passages(graded.answers[name].passages))
        for name in names
    }


def _has_other_text(key: AnswerKey, graded: GradedSubmission) -> bool:
    """Return whether there is a part to mark, and `graded` has text that answers no question."""
    other_text = graded.answers.get(UNASSIGNED)
    return bool(other_text and other_text.passages and key.manual_points)


def _build_assignment(key: AnswerKey, rubric: Rubric) -> _Assignment:
    prompts = {question.name: str(render_markdown(question.prompt)) for question in key.questions}
    return _Assignment(
        id=compute_assignment_id(key),
        export_format=EXPORT_FORMAT,
        total_points=key.total_points,
        parts=[
            _Part(name, max_points, prompts.get(name, ""))
            for name, max_points in key.manual_points.items()
        ],
        function_points={function.name: function.points for function in key.functions},
        items=list(map(_convert_item, rubric.values())),
    )


def _convert_item(item: RubricItem) -> _Item:
    return msgspec.convert(item, _Item, from_attributes=True)


def _is_editable(entry: Entry, work_digests: dict[str, str]) -> bool:
    """Return whether review.html can replace `entry`, whose learner has `work_digests`.

    The page settles flags, adds to the total, and sets the points of a function or a manual part.
    """
    if entry.column == FLAGS_COLUMN:
        return True
    if entry.column == TOTAL_COLUMN:
        return entry.is_change or bool(entry.marker)
    return entry.column in work_digests and not entry.is_change


def _convert_entry(entry: Entry) -> _Entry:
    return _Entry(
        column=entry.column,
        points=entry.amount.points if entry.amount else None,
        item_ids=entry.item_ids,
        text=entry.text,
        marker=entry.marker,
        file_name=entry.file_name,
        revision=entry.revision,
        replaced_revisions=entry.replaced_revisions,
        work_digest=entry.work_digest,
    )


def _render_listings(listings: list[CodeListing]) -> list[_Listing]:
    return [_Listing(listing.location, str(render_listing(listing))) for listing in listings]


def _encode_script_data(value: Struct) -> str:
    return escape_script_json(msgspec.json.encode(value).decode())
