"""Finds the directory that a learner works in."""

__lazy_modules__ = ["grader.submission.files"]

from pathlib import Path
from typing import NamedTuple

from grader.errors import UserError
from grader.submission.files import SubmittedFile, get_disk_file, walk_directory

STATE_DIRECTORY_NAME = ".grader"  # In a workspace's root: the hint progress and the hint cache.


class Workspace(NamedTuple):
    """A learner's directory, and the code to grade."""

    root: Path  # Holds exercises/, the settings file and, in a handout, the answer key.
    submission_path: Path  # A directory, a script, a notebook or a zip.

    def list_submission_files(self) -> list[SubmittedFile]:
        if self.submission_path.is_dir():
            return list(walk_directory(self.submission_path))
        return [get_disk_file(self.submission_path)]


def find_workspace_root(start_directory: Path) -> Path | None:
    """Return the nearest of `start_directory` and its ancestors that contains exercises/."""
    for directory in (start_directory, *start_directory.parents):
        if (directory / "exercises").is_dir():
            return directory
    return None


def find_workspace(
    submission_path: Path | None = None, start_directory: Path | None = None
) -> Workspace:
    """Return the workspace that contains `start_directory`, by default the working directory.

    `submission_path` defaults to the workspace's exercises/. If it is given, `start_directory`
    serves as the root when there is no workspace.
    """
    start_directory = start_directory or Path.cwd()
    root = find_workspace_root(start_directory)
    if submission_path:
        if not submission_path.exists():
            raise UserError(
                f"{submission_path} does not exist. Pass a directory, a .py file or a notebook."
            )
        return Workspace(root or start_directory, submission_path)
    if root is None:
        raise UserError(
            "There is no exercises directory here. Change to your workspace, "
            "or run: grader init DIR"
        )
    return Workspace(root, root / "exercises")
