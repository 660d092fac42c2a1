"""Excludes a learner's copy of the data files from a submission: the answer key has its own."""

from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile


def exclude_data_files(files: list[SubmittedFile]) -> list[SubmittedFile]:
    """Return `files` without those in a directory named data, apart from scripts and notebooks.

    If there is no code outside such directories, none is excluded: an archive may hold the work.
    """
    if not any(_is_code(file) and not _is_in_data_directory(file) for file in files):
        return files
    return [file for file in files if _is_code(file) or not _is_in_data_directory(file)]


def _is_code(file: SubmittedFile) -> bool:
    return CODE_FILE_SUFFIX.search(file.path_parts[-1]) is not None


def _is_in_data_directory(file: SubmittedFile) -> bool:
    return "data" in file.path_parts[:-1]
