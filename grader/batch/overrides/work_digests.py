"""Identifies the work that an entry is about, so that a resubmission is noticed."""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.batch.digests import hash_value
from grader.batch.learner import Learner
from grader.batch.overrides.entries import FLAGS_COLUMN, TOTAL_COLUMN, Entry
from grader.models.answer_key import AnswerKey
from grader.models.grade import SubmissionResult
from grader.models.written_work import WrittenAnswer

# By manually graded part and then by the revision of a typed mark, the digest of the answer that
# the learner had when the mark was first read.
type TypedMarkDigests = dict[str, dict[str, str]]


def compute_work_digests(
    learner: Learner, result: SubmissionResult, answers: dict[str, WrittenAnswer]
) -> dict[str, str]:
    """Return a digest, by column, of what review.html shows for it. Exports store these."""
    flag_count = len(learner.notes) + len(result.notes) + len(result.review_flags)
    work_by_column: dict[str, object] = {
        TOTAL_COLUMN: learner.digests.code,
        FLAGS_COLUMN: [learner.digests.code, float(result.score), flag_count],
    }
    for name, function in result.functions.items():
        work_by_column[name] = [function.status, [listing.text for listing in function.listings]]
    for name, answer in answers.items():
        work_by_column[name] = answer.digest
    return {column: f"w{hash_value(work)[:12]}" for column, work in work_by_column.items()}


def stamp_typed_marks(
    entries: list[Entry], key: AnswerKey, work_digests: dict[str, str], previous: TypedMarkDigests
) -> list[Entry]:
    """Return `entries`, with a digest in each typed mark: that in `previous`, or else today's."""

    def stamp_entry(entry: Entry) -> Entry:
        is_mark = entry.column in key.manual_points and entry.has_points and not entry.is_change
        if entry.marker or not is_mark:
            return entry
        previous_digest = previous.get(entry.column, {}).get(entry.revision)
        return replace(entry, work_digest=previous_digest or work_digests[entry.column])

    return list(map(stamp_entry, entries))


def collect_typed_mark_digests(stamped_entries: Iterable[Entry]) -> TypedMarkDigests:
    """Return what the next run passes to `stamp_typed_marks`."""
    digests: TypedMarkDigests = {}
    for entry in stamped_entries:
        if entry.work_digest and not entry.marker:
            digests.setdefault(entry.column, {})[entry.revision] = entry.work_digest
    return digests
