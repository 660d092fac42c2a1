"""The input of the exports that are written for each learner."""

from typing import NamedTuple

from grader.batch.learner import Learner
from grader.batch.overrides.entries import Entry
from grader.batch.record import LearnerRecord
from grader.models.panel_image import PanelImage
from grader.models.submission import Submission
from grader.models.written_work import WrittenAnswer


class GradedSubmission(NamedTuple):
    """Everything about one learner. Only a few are in memory at a time."""

    learner: Learner
    record: LearnerRecord
    submission: Submission  # Empty if none is stored.
    plots: dict[str, list[PanelImage]]  # By the name of a failed function.
    answers: dict[str, WrittenAnswer]  # As `AnswerFinder.find_answers` returns them.
    entries: list[Entry] = []  # What the override files say about them.
    work_digests: dict[str, str] = {}  # By column.
