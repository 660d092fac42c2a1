"""What a learner is shown about their written work, on their page and in a returned file."""

from typing import NamedTuple

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.exports.score_table import MarkRow, build_mark_rows
from grader.models.answer_key import AnswerKey
from grader.models.grade import Points
from grader.models.written_work import Passage


class WrittenPart(NamedTuple):
    """A manually graded part with its answer and mark, or the learner's other text."""

    name: str  # Empty for the other text, which has no points.
    title: str
    prompt: str  # Markdown. Only a question has one.
    remark: str  # Says where the answer is, unless it was found at the question.
    passages: list[Passage]
    points: Points | None
    max_points: Points | None
    mark_rows: list[MarkRow]
    comment: str


def build_written_parts(key: AnswerKey, graded: GradedSubmission) -> list[WrittenPart]:
    """Return a part for each of `graded.answers` that has more to show than its points.

    Text that several parts share is shown only once.
    """
    record = graded.record
    prompt_by_name = {question.name: question.prompt for question in key.questions}
    parts: list[WrittenPart] = []
    first_shared_name = None  # Of the first part that has the text that answers no one question.
    for name, answer in graded.answers.items():
        passages = answer.passages
        remark = ""
        if not passages:
            remark = "No answer was found." if name in prompt_by_name else ""
        elif name not in prompt_by_name or not answer.is_located:
            if first_shared_name and passages == graded.answers[first_shared_name].passages:
                passages = []
                remark = f"Your text is shown above, under {first_shared_name}."
            else:
                first_shared_name = name
                if name in prompt_by_name:
                    remark = "No answer was found at this question. This is your other text."
        mark = record.marks.get(name)
        has_explanation = mark is not None and bool(mark.items or mark.comment)
        if not (passages or has_explanation or name in prompt_by_name):
            continue
        parts.append(
            WrittenPart(
                name=name,
                title=name or ("Your other text" if parts else "Your text"),
                prompt=prompt_by_name.get(name, ""),
                remark=remark,
                passages=passages,
                points=record.overridden_points.get(name),
                max_points=key.manual_points.get(name),
                mark_rows=build_mark_rows(key, record, name),
                comment=mark.comment if mark else "",
            )
        )
    return parts
