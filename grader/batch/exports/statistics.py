"""The scores, mistakes and changed grades of a whole class, counted one record at a time."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean, median
from typing import NamedTuple

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.learner_summary import LearnerSummary
from grader.batch.record import LearnerRecord
from grader.batch.store.state import AssignmentState
from grader.models.answer_key import AnswerKey
from grader.models.grade import CodeListing, FunctionResult, Points, ReviewFlag, round_points
from grader.reporting.function_feedback import is_started

_HISTOGRAM_BIN_COUNT = 10
_BIN_TOLERANCE = 1e-9  # Keeps a score on a bin's lower edge from being rounded below it.
_MAX_REVIEWS_WITH_CODE = 300  # The other learners' code is only on their feedback pages.


@dataclass
class MistakeGroup:
    """The learners who made the same mistake in the same function."""

    description: str  # It starts with the function's name.
    learners: list[LearnerSummary] = field(default_factory=list)
    example: CodeListing | None = None  # The first with a highlight, or else the first.


class Review(NamedTuple):
    """A learner whom the instructor should look at, and why."""

    learner: LearnerSummary
    flags: list[ReviewFlag]


class GradeChange(NamedTuple):
    """A grade that differs from the last run's."""

    learner: LearnerSummary
    description: str  # Such as "6 to 8 (new work)".


class ScoreSample(NamedTuple):
    """The scores that the headline and the histogram describe."""

    scores: list[Points]
    max_score: Points
    is_code_only: bool


class ClassStatistics:
    """Accumulates what the report and the terminal summary show."""

    def __init__(
        self, key: AnswerKey, previous_state: AssignmentState, change_causes: list[str]
    ) -> None:
        """`change_causes` say what has changed for every learner since `previous_state`."""
        self.learners: list[LearnerSummary] = []
        self.status_counts = {function.name: Counter[str]() for function in key.functions}
        self.reviews: list[Review] = []
        self.flagged_learner_count = 0  # With flags that review.html can settle.
        self.changes: list[GradeChange] = []
        self._key = key
        self._previous_grades = previous_state.grades
        self._previous_code_digests = previous_state.get_code_digests()
        self._change_causes = change_causes
        # The first description seen for each (function name, mistake id).
        self._descriptions: dict[tuple[str, str | None], str] = {}
        self._mistake_groups: dict[str, MistakeGroup] = {}  # By description.

    def add_learner(self, graded: GradedSubmission, summary: LearnerSummary) -> None:
        """Count `graded`, whose record is summarized in `summary`."""
        record = graded.record
        self.learners.append(summary)
        for name, status in summary.statuses.items():
            self.status_counts[name][status] += 1
        for name in summary.incorrect_functions:
            self._add_mistake(summary, name, record.functions[name])

        code_digest = graded.learner.digests.code or graded.learner.submission_id
        flags = [] if record.has_settled_flags else collect_submission_flags(graded)
        self.flagged_learner_count += bool(flags)
        flags += _flag_unconfirmed_score(record)
        if description := self._describe_change(summary, code_digest):
            self.changes.append(GradeChange(summary, description))
        elif (
            previous := self._previous_grades.get(summary.id)
        ) and previous.graded_score != summary.graded_score:
            message = (
                f"The submission now earns {summary.graded_score}, not {previous.graded_score}. "
                f"The override of {summary.score} still applies."
            )
            flags.append(ReviewFlag(message))
        if len(self.reviews) >= _MAX_REVIEWS_WITH_CODE:
            flags = [ReviewFlag(flag.message) for flag in flags]
        if flags:
            self.reviews.append(Review(summary, flags))

    def format_headline(self) -> str:
        """Return the mean and the median, and for how many learners manual points are missing."""
        scores, max_score, is_code_only = self.select_score_sample()
        mean_score = round_points(fmean(scores or [0]))
        median_score = round_points(median(scores or [0]))
        averages = f"{mean_score} and median {median_score}, out of {max_score}"
        full_score_count = scores.count(max_score)
        unmarked_count = sum(bool(learner.unmarked_parts) for learner in self.learners)
        if not unmarked_count:
            return f"Mean {averages}. Full score: {full_score_count:,} of {len(self.learners):,}."
        missing = (
            f"Manual points are missing for {unmarked_count:,} of {len(self.learners):,} learners."
        )
        if not max_score:  # The assignment has only written questions.
            return missing
        subject = "The code alone has" if is_code_only else "The others have"
        return (
            f"{missing} {subject} mean {averages}. "
            f"Full score: {full_score_count:,} of {len(scores):,}."
        )

    def compute_histogram(self) -> list[int]:
        """Return the learner count in each tenth of the score range, and last with full marks."""
        scores, max_score, _ = self.select_score_sample()
        counts = Counter(
            int(_HISTOGRAM_BIN_COUNT * score / (max_score or 1) + _BIN_TOLERANCE)
            for score in scores
        )
        return [counts[index] for index in range(_HISTOGRAM_BIN_COUNT + 1)]

    def select_score_sample(self) -> ScoreSample:
        """Return the totals that lack no manual points or, if most do, everyone's graded score."""
        marked_learners = [learner for learner in self.learners if not learner.unmarked_parts]
        if 2 * len(marked_learners) >= len(self.learners):
            scores = [learner.score for learner in marked_learners if learner.score is not None]
            return ScoreSample(scores, self._key.total_points, is_code_only=False)
        scores = [
            learner.graded_score for learner in self.learners if learner.graded_score is not None
        ]
        return ScoreSample(scores, self._key.max_score, is_code_only=True)

    def rank_mistakes(self) -> list[MistakeGroup]:
        """Return the mistakes, with the most common first."""
        return sorted(self._mistake_groups.values(), key=lambda group: -len(group.learners))

    def describe_mistake(self, function_name: str, result: FunctionResult) -> str:
        """Return the text that stands for the mistake in `result`, throughout the class."""
        # A retained result may have no `summary`.
        summary = result.summary or result.message.removeprefix(function_name).strip()
        return self._descriptions.setdefault(
            (function_name, result.mistake_id), f"{function_name} {summary}"
        )

    def find_unstarted_exercises(self) -> list[str]:
        """Return the names of the exercises that have points and that no learner has started."""
        functions = [function for function in self._key.functions if function.points]
        started_exercises = {
            function.exercise
            for function in functions
            if self.status_counts[function.name].keys() - {"not_started"}
        }
        return sorted({function.exercise for function in functions} - started_exercises)

    def _add_mistake(
        self, learner: LearnerSummary, function_name: str, result: FunctionResult
    ) -> None:
        description = self.describe_mistake(function_name, result)
        group = self._mistake_groups.setdefault(description, MistakeGroup(description))
        group.learners.append(learner)
        for listing in result.listings:
            if group.example is None or (listing.highlights and not group.example.highlights):
                group.example = listing

    def _describe_change(self, current: LearnerSummary, code_digest: str) -> str | None:
        """Return how and why `current` differs from the last run's grade, if it does."""
        if not self._previous_grades:
            return None
        score = _format_score(current.score)
        previous = self._previous_grades.get(current.id)
        if previous is None:
            return f"no grade to {score} (new)"
        previous_score = _format_score(previous.score)
        if previous.max_score != current.max_score:
            change = f"{previous_score} of {previous.max_score} to {score} of {current.max_score}"
        elif previous.score == current.score:
            return None
        elif previous.graded_score == current.graded_score:
            return f"{previous_score} to {score} (overrides)"
        else:
            change = f"{previous_score} to {score}"
        causes = self._change_causes
        has_new_code = self._previous_code_digests.get(current.id, code_digest) != code_digest
        if has_new_code or not causes:
            causes = ["new submission", *causes]
        return f"{change} ({', '.join(causes)})"


def collect_submission_flags(graded: GradedSubmission) -> list[ReviewFlag]:
    """Return the notes and the review flags of the submission, whether or not they are settled."""
    record = graded.record
    flags = [*map(ReviewFlag, record.notes), *record.review_flags]
    has_submission = graded.learner.digests.code or graded.learner.submission_id
    is_unstarted = record.functions and not any(map(is_started, record.functions.values()))
    if has_submission and is_unstarted and not flags:
        flags.append(ReviewFlag("No function has been written."))
    return flags


def _flag_unconfirmed_score(record: LearnerRecord) -> list[ReviewFlag]:
    total = record.unconfirmed_score
    if total is None:
        return []
    message = (
        f"An override sets the total to {total}, which may be +{total} without its sign. It is not "
        f'applied, and the learner is excluded from the upload. Write "{total} points" to confirm '
        "it, or move it to the change column."
    )
    return [ReviewFlag(message)]


def _format_score(score: Points | None) -> str:
    return "no grade" if score is None else str(round_points(score))
