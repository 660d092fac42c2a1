"""The options of `grader grade`."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass
class GradeOptions:
    """Each field has the name of its command-line option."""

    submissions: Path  # The download: a directory, a zip or one file.
    out: Path  # The output directory.
    jobs: int | None = None  # The number of worker processes. None means one for each core.
    seed: int | None = None  # For a new answer key. None means a secret one.
    only: str | None = None  # The id or name of the one learner to grade.
    add: bool = False  # The download is late work, and every other learner is kept.
    replace: bool = False  # Skip the checks of regrade_policy, and keep only this download.
    gradebook: Path | None = None  # The platform's gradebook export.
    column: str | None = None  # The gradebook column to fill.
    overwrite_grades: bool = False  # Also replace grades that were set on the platform.
    settings: Path | None = None
    trusted: bool = False  # Grade even if learner code cannot be confined.

    @property
    def job_count(self) -> int:
        return self.jobs or os.process_cpu_count() or 1
