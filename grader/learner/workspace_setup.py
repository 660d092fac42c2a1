"""`grader init`: creates a workspace from the installed package."""

import shutil
from pathlib import Path

from grader.errors import UserError
from grader.learner.lesson import collect_linked_files
from grader.paths import KIT_DIRECTORY, PACKAGE_DIRECTORY

_PYTEST_INI_TEXT = "[pytest]\ntestpaths = grader\n"


def create_workspace(directory: Path) -> list[Path]:
    """Copy the kit's stubs and lessons into `directory`, and prepare it for pytest.

    Return those of the kit's files that were skipped, because `directory` already had them.
    """
    kit_paths = sorted(
        path for path in KIT_DIRECTORY.glob("exercises/ex*") if path.suffix in (".py", ".md")
    )
    if not kit_paths:
        raise UserError(f"The stubs are missing from {KIT_DIRECTORY}. Install the kit again.")
    skipped_paths = []
    for path in kit_paths:
        if not _copy_if_missing(path, directory / "exercises"):
            skipped_paths.append(path)
        if path.suffix == ".md":
            copy_linked_files(path, directory / "exercises")
    prepare_for_pytest(directory)
    return skipped_paths


def copy_linked_files(lesson_path: Path, target_directory: Path) -> None:
    """Copy the figures and the glossary of a lesson to `target_directory`, overwriting nothing."""
    for relative_path, path in collect_linked_files(lesson_path).items():
        _copy_if_missing(path, target_directory / relative_path.parent)


def prepare_for_pytest(directory: Path) -> None:
    """Add the files that `pytest grader` needs to `directory`, without overwriting any."""
    _copy_if_missing(PACKAGE_DIRECTORY / "test_course.py", directory / "grader")
    if not any((directory / name).exists() for name in ("pytest.ini", "pyproject.toml")):
        (directory / "pytest.ini").write_text(_PYTEST_INI_TEXT)


def _copy_if_missing(source_path: Path, target_directory: Path) -> bool:
    """Copy `source_path` into `target_directory` unless it is there. Return whether it copied."""
    target_path = target_directory / source_path.name
    if target_path.exists():
        return False
    target_directory.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source_path, target_path)
    return True
