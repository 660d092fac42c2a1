"""The explanation of a manual mark, as results.json and the learner's feedback have it."""

from msgspec import Struct

from grader.models.grade import Points


class AppliedItem(Struct):
    """A rubric item that an answer has, in its latest revision."""

    comment: str
    points: Points  # Never negative.
    is_deduction: bool


class AppliedMark(Struct):
    """The rubric items of one answer, and the comment on it."""

    items: list[AppliedItem]
    comment: str
