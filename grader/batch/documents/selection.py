"""Decides by their paths which of a learner's files may have written work."""

import re
from pathlib import PurePosixPath

from grader.errors import UserError
from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile
from grader.submission.ignored_paths import PathParts

MARKDOWN_SUFFIXES = (".md", ".markdown")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
UNSUPPORTED_SUFFIXES = (".docx", ".doc", ".odt", ".rtf", ".pages", ".heic")
_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt", ".tex", ".pdf", *IMAGE_SUFFIXES, *UNSUPPORTED_SUFFIXES)
# What a learner typed into Moodle or Canvas.
_ONLINE_TEXT_NAMES = ("onlinetext.html", "text.html")
_EXCLUDED_NAME = re.compile(
    r"""
      receipt\.txt                      # A platform's record of an attempt.
    | .*\.old-\d+\.\w+                  # A version that was replaced on the platform.
    | ~\$.*                             # Word's lock file.
    | (requirements[\w-]*|licen[cs]e)\.(txt|md)
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Relative to a directory that contains exercises/.
_KIT_PATH = re.compile(
    r"""
      CHANGELOG\.md
    | docs/(adding-an-exercise|authoring-reference|browser|confinement|contributing|figures
           |instructors|learners|marking)\.md
    | docs/.*\.png
    | examples/(README\.md|exercises/.*)
    | exercises/(glossary\.md|figures/.*)
    """,
    re.VERBOSE,
)
_KIT_README_TEXT = b"pytest grader"  # The README of the kit and of a handout has this command.
# A line that a learner may start an answer with, and that the course's own files do not have.
_ANSWER_START = re.compile(
    rb"^[#*_> ]*(?:(?:my )?answers?[*_]*(?::|\r?$| \d)|q(?:uestion)? ?\d)",
    re.IGNORECASE | re.MULTILINE,
)
_MAX_COURSE_FILE_BYTES = 1_000_000


def get_suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def is_document_name(base_name: str) -> bool:
    """Return whether a file called `base_name` may have written work, and has no code."""
    is_candidate = base_name.lower().endswith(_SUFFIXES) or base_name in _ONLINE_TEXT_NAMES
    return (
        is_candidate
        and not CODE_FILE_SUFFIX.search(base_name)
        and not _EXCLUDED_NAME.fullmatch(base_name)
    )


def select_document_files(files: list[SubmittedFile]) -> list[SubmittedFile]:
    """Return the `files` that may have written work, other than notebooks."""
    candidates = [file for file in files if is_document_name(file.path_parts[-1])]
    if not candidates:
        return []
    names = {file.name for file in files}
    kit_roots = {
        file.path_parts[: file.path_parts.index("exercises")]
        for file in files
        if "exercises" in file.path_parts[:-1]
    }
    return [
        file
        for file in candidates
        if not _is_in_generated_directory(file)
        and not _is_kit_file(file, kit_roots)
        and not _is_unanswered_course_file(file, names, kit_roots)
    ]


def _is_in_generated_directory(file: SubmittedFile) -> bool:
    return any(name == "data" or name.endswith(".egg-info") for name in file.path_parts[:-1])


def _is_kit_file(file: SubmittedFile, kit_roots: set[PathParts]) -> bool:
    return any(
        file.path_parts[:depth] in kit_roots
        and _KIT_PATH.fullmatch("/".join(file.path_parts[depth:]))
        for depth in range(len(file.path_parts))
    )


def _is_unanswered_course_file(
    file: SubmittedFile, names: set[str], kit_roots: set[PathParts]
) -> bool:
    """Return whether `file` is a lesson or the course's README, and has no heading of an answer."""
    is_readme = file.path_parts[-1] == "README.md" and file.path_parts[:-1] in kit_roots
    if not (is_readme or _is_lesson(file, names)) or file.size_bytes > _MAX_COURSE_FILE_BYTES:
        return False
    try:
        data = file.read_bytes()
    except UserError, OSError:
        return True
    return (not is_readme or _KIT_README_TEXT in data) and not _ANSWER_START.search(data)


def _is_lesson(file: SubmittedFile, names: set[str]) -> bool:
    """Return whether `file` is a Markdown file in exercises/, beside a script of the same name."""
    is_in_exercises = file.path_parts[-2:-1] == ("exercises",)
    return is_in_exercises and f"{file.name.removesuffix('.md')}.py" in names
