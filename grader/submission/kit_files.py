"""Excludes the kit's own files from a submission that is a copy of it: they contain solutions."""

import re

from grader.course import EXERCISE_NAME_PATTERN
from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile
from grader.submission.ignored_paths import PathParts

# The last alternative also matches copies, such as "solutions - Copy".
_KIT_DIRECTORY_NAME = re.compile(r"grader|tests|checks|lesson_figures|solutions\b.*", re.IGNORECASE)
# A directory named grader is the kit's package if it contains one of these.
_PACKAGE_MARKER_NAMES = ("test_course.py", "plugin.py")
# A copy of the kit or of a handout has the pytest plugin at its top level.
_PLUGIN_FILE_NAMES = ("pytest_grader_kit.py", "grader_kit_startup.py")
_EXERCISE_WITH_WRONG_SUFFIX = re.compile(r"ex\d\d\w*(\.txt|\.docx?)?")


def exclude_kit_files(files: list[SubmittedFile]) -> list[SubmittedFile]:
    """Return `files` without the pytest plugin and the contents of the kit's directories."""
    kit_directories = _find_kit_directories(files)
    return [
        file
        for file in files
        if kit_directories.isdisjoint(_list_parent_directories(file))
        and file.path_parts[-1] not in _PLUGIN_FILE_NAMES
    ]


def describe_misplaced_files(
    all_files: list[SubmittedFile], learner_files: list[SubmittedFile]
) -> list[str]:
    """Return warnings about files that may have been graded or skipped by mistake.

    `learner_files` is `exclude_kit_files(all_files)`. Each kind of warning is given once, for
    the last file that it applies to.
    """
    included_files = set(learner_files)
    file_name_by_warning = {}
    for file in all_files:
        if warning := _get_warning(file, is_included=file in included_files):
            file_name_by_warning[warning] = file.name
    return [f"{file_name} {warning}" for warning, file_name in file_name_by_warning.items()]


def _get_warning(file: SubmittedFile, is_included: bool) -> str | None:
    """Return the text that follows the name of `file` in a warning, or None if it needs none."""
    base_name = file.path_parts[-1]
    if is_included and _EXERCISE_WITH_WRONG_SUFFIX.fullmatch(base_name):
        return "was not read: code must be in a .py or .ipynb file."
    parent_path = "/".join(file.path_parts[:-1]).lower()
    if not CODE_FILE_SUFFIX.search(base_name) or "solutions" not in parent_path:
        return None
    if is_included:
        return "was graded, though it is in a folder named solutions."
    if not EXERCISE_NAME_PATTERN.match(base_name):
        return "was not read: the kit's solutions folder never is."
    return None


def _find_kit_directories(files: list[SubmittedFile]) -> set[PathParts]:
    """Return the directories that are named like the kit's, and are beside exercises/ or grader/.

    One that itself contains exercises/ is the learner's workspace, whatever its name.
    """
    directories = {directory for file in files for directory in _list_parent_directories(file)}
    package_directories = {
        file.path_parts[:-1] for file in files if file.path_parts[-1] in _PACKAGE_MARKER_NAMES
    }

    def is_kit_root(directory: PathParts) -> bool:
        has_exercises = (*directory, "exercises") in directories
        return has_exercises or (*directory, "grader") in package_directories

    return {
        directory
        for directory in directories
        if _KIT_DIRECTORY_NAME.fullmatch(directory[-1])
        and is_kit_root(directory[:-1])
        and (*directory, "exercises") not in directories
    }


def _list_parent_directories(file: SubmittedFile) -> list[PathParts]:
    return [file.path_parts[:depth] for depth in range(1, len(file.path_parts))]
