"""What the instructor has to do after a run, in order, as the report lists it."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from grader.batch.exports.statistics import ClassStatistics
from grader.batch.learner import format_learner_label
from grader.batch.learner_summary import LearnerSummary
from grader.batch.output_directory import (
    FEEDBACK_ARCHIVE_NAME,
    FEEDBACK_DIRECTORY_NAME,
    GRADES_FILE_NAME,
    OVERRIDES_DIRECTORY_NAME,
    OVERRIDES_FILE_NAME,
    REVIEW_FILE_NAME,
    UPLOAD_FILE_NAME,
)
from grader.batch.overrides.entries import format_points_column
from grader.batch.run_plan import RunPlan
from grader.phrases import format_count


class NextStep(NamedTuple):
    """One action. Only `details` may name a learner."""

    text: str
    link: str = ""  # Relative to the output directory.
    details: list[str] = []


def build_next_steps(
    plan: RunPlan, statistics: ClassStatistics, *, feedback_count: int, no_upload_reason: str
) -> list[NextStep]:
    """Return what keeps a grade from being final, and then how to return the grades."""
    return [
        *_build_correction_steps(statistics.learners),
        *_build_marking_steps(statistics),
        *_build_return_steps(plan, statistics.learners, feedback_count, no_upload_reason),
    ]


def describe_grade_upload(plan: RunPlan, directory: Path) -> str | None:
    """Return the clause on importing upload.csv from `directory`, if there is a gradebook."""
    gradebook = plan.roster.gradebook
    if gradebook is None:
        return None
    return f"import {directory / UPLOAD_FILE_NAME} into {gradebook.platform}: {gradebook.column}"


def describe_feedback_upload(plan: RunPlan, directory: Path, feedback_count: int) -> str | None:
    """Return the clause on returning feedback.zip from `directory`, if the platform takes it."""
    platform = plan.platform
    if not feedback_count or not platform.feedback_upload_instruction:
        return None
    return (
        f"return {directory / FEEDBACK_ARCHIVE_NAME} (files: {feedback_count:,}) with "
        f"{platform.name}'s {platform.feedback_upload_instruction}"
    )


def describe_conflicts(learners: list[LearnerSummary]) -> list[str]:
    return [
        f"{_format_label(learner)}: {conflict}"
        for learner in learners
        for conflict in learner.conflicts
    ]


def describe_outdated_points(learners: list[LearnerSummary]) -> list[str]:
    """Return a line for each learner whose points were given to work that has since changed."""
    return [
        f"{_format_label(learner)}: "
        + ", ".join(map(format_points_column, learner.outdated_columns))
        for learner in learners
        if learner.outdated_columns
    ]


def _build_correction_steps(learners: list[LearnerSummary]) -> list[NextStep]:
    failures = [_format_label(learner) for learner in learners if learner.score is None]
    unconfirmed = [
        _format_label(learner) for learner in learners if learner.unconfirmed_score is not None
    ]
    conflicts = describe_conflicts(learners)
    outdated = describe_outdated_points(learners)
    steps = [
        NextStep(
            f"Run grade again: the grader failed on {format_count(len(failures), 'submission')}.",
            details=failures,
        ),
        NextStep(
            f"Resolve {format_count(len(conflicts), 'conflict')} between override files.",
            REVIEW_FILE_NAME,
            conflicts,
        ),
        NextStep(
            f"Check the points of {format_count(len(outdated), 'learner')} whose work changed "
            "after it was marked.",
            REVIEW_FILE_NAME,
            outdated,
        ),
        NextStep(
            f"Confirm {format_count(len(unconfirmed), 'small total')} in {OVERRIDES_FILE_NAME}.",
            details=unconfirmed,
        ),
    ]
    return [step for step in steps if step.details]


def _build_marking_steps(statistics: ClassStatistics) -> list[NextStep]:
    unmarked_counts = Counter(
        name for learner in statistics.learners for name in learner.unmarked_parts
    )
    steps = [
        NextStep(
            f"Mark {format_count(count, 'answer')} to {name}.", f"{REVIEW_FILE_NAME}#part:{name}"
        )
        for name, count in unmarked_counts.items()
    ]
    if statistics.flagged_learner_count:
        learner_count = format_count(statistics.flagged_learner_count, "learner")
        steps.append(
            NextStep(f"Settle the review flags of {learner_count}.", f"{REVIEW_FILE_NAME}#flags")
        )
    if steps:
        steps.append(
            NextStep(
                f"Put the files that {REVIEW_FILE_NAME} exports in {OVERRIDES_DIRECTORY_NAME}/, "
                "and run grade again."
            )
        )
    return steps


def _build_return_steps(
    plan: RunPlan, learners: list[LearnerSummary], feedback_count: int, no_upload_reason: str
) -> list[NextStep]:
    final_count = sum(learner.is_final for learner in learners)
    if not final_count:
        return []
    if no_upload_reason:
        return [NextStep(no_upload_reason)]
    progress = f"Final grades: {final_count:,} of {len(learners):,}."
    grades_step = describe_grade_upload(plan, Path()) or f"record the grades in {GRADES_FILE_NAME}"
    feedback_step = (
        describe_feedback_upload(plan, Path(), feedback_count)
        or f"give each learner their page from {FEEDBACK_DIRECTORY_NAME}/."
    )
    return [
        NextStep(f"{_capitalize_clause(grades_step)}. {progress}"),
        NextStep(_capitalize_clause(feedback_step)),
    ]


def _capitalize_clause(clause: str) -> str:
    return clause[0].upper() + clause[1:]


def _format_label(learner: LearnerSummary) -> str:
    return format_learner_label(learner.id, learner.name)
