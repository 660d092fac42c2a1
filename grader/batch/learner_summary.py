"""The part of a learner's record that is kept for the whole class, and until the next run."""

from collections.abc import Iterable

from msgspec import Struct

from grader.batch.digests import hash_value
from grader.batch.overrides.entries import Entry
from grader.batch.overrides.work_digests import TypedMarkDigests, collect_typed_mark_digests
from grader.batch.record import LearnerRecord
from grader.models.grade import Points, Status
from grader.reporting.function_feedback import needs_attention

_MAX_COMMENT_MESSAGE_COUNT = 3


class LearnerSummary(Struct):
    """A LearnerRecord without its code and evidence. Fields of the same name mean the same."""

    id: str
    name: str
    score: Points | None
    max_score: Points
    graded_score: Points | None
    comment: str
    submitted_at: str
    is_late: bool
    attempt: str
    page_path: str
    unmarked_parts: list[str]
    unconfirmed_score: Points | None
    statuses: dict[str, Status]  # By function name.
    incorrect_functions: list[str]  # Those that failed, or have a known mistake.
    gradebook_comment: str
    marks_digest: str = ""  # From `compute_marks_digest`. Empty if an earlier release stored this.
    conflicts: list[str] = []
    outdated_columns: list[str] = []
    typed_mark_digests: TypedMarkDigests = {}
    page_digest: str = ""  # See `FeedbackPage.digest`.

    @property
    def is_on_hold(self) -> bool:
        """Whether the score waits for manual points, a confirmation, or a conflict's resolution."""
        return bool(self.unmarked_parts or self.conflicts) or self.unconfirmed_score is not None

    @property
    def is_final(self) -> bool:
        """Whether the score may go to the learner, in an upload or as feedback."""
        return self.score is not None and not self.is_on_hold


def summarize_record(record: LearnerRecord, entries: Iterable[Entry] = ()) -> LearnerSummary:
    """Return the summary of `record`, to which the override `entries` were applied."""
    messages = {
        name: result.message for name, result in record.functions.items() if needs_attention(result)
    }
    return LearnerSummary(
        id=record.id,
        name=record.name,
        score=record.score,
        max_score=record.max_score,
        graded_score=record.graded_score,
        comment=record.comment,
        submitted_at=record.submitted_at,
        is_late=record.is_late,
        attempt=record.attempt,
        page_path=record.page_path,
        unmarked_parts=record.unmarked_parts,
        unconfirmed_score=record.unconfirmed_score,
        statuses={name: result.status for name, result in record.functions.items()},
        incorrect_functions=list(messages),
        gradebook_comment=_format_gradebook_comment(record, list(messages.values())),
        conflicts=record.conflicts,
        outdated_columns=record.outdated_columns,
        typed_mark_digests=collect_typed_mark_digests(entries),
        marks_digest=compute_marks_digest(record),
    )


def compute_marks_digest(record: LearnerRecord) -> str:
    """Return a hash of the points, rubric items and comments that the parts of `record` got."""
    mappings = (record.overridden_points, record.marks, record.function_comments)
    return hash_value([sorted(mapping.items()) for mapping in mappings])


def _format_gradebook_comment(record: LearnerRecord, messages: list[str]) -> str:
    """Return the score and the instructor's comment in `record`, and the first few `messages`."""
    sentences = [f"Score: {record.score} of {record.max_score}.", record.comment]
    sentences += messages[:_MAX_COMMENT_MESSAGE_COUNT]
    if len(messages) > _MAX_COMMENT_MESSAGE_COUNT:
        sentences.append(f"And {len(messages) - _MAX_COMMENT_MESSAGE_COUNT} more.")
    return " ".join(sentences)
