"""Reads who submitted which files, from a plain directory or a learning platform's download."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from grader.batch.attempts import build_learners
from grader.batch.documents.loose_files import parse_loose_document
from grader.batch.documents.selection import is_document_name
from grader.batch.learner import Learner
from grader.batch.lms import load_platforms
from grader.batch.lms.git_clones import add_clone_metadata
from grader.batch.lms.plain_directory import PLAIN_DIRECTORY, parse_plain_entry
from grader.batch.lms.platform import DownloadEntry, FilesByName
from grader.batch.output_directory import (
    KEY_FILE_NAME,
    OVERRIDES_DIRECTORY_NAME,
    OVERRIDES_FILE_NAME,
)
from grader.batch.tables import normalize_id
from grader.course import EXERCISE_NAME_PATTERN
from grader.errors import UserError
from grader.escaping import escape_control_characters
from grader.models.submission import CODE_FILE_SUFFIX
from grader.submission.files import SubmittedFile, get_disk_file, walk_directory

# A name inside one learner's work, which is no learner's id: "exercises" or "ex10_logistic.py".
_COURSE_FILE_PATTERN = re.compile(rf"exercises|{EXERCISE_NAME_PATTERN.pattern}.*")
_MAX_LISTED_IGNORED_FILES = 5
_MAX_ZIP_NESTING = 2  # A zip inside a zip is opened, but not a third.


class NoSubmissionsError(UserError):
    """A download has no entry that is named for a learner."""


@dataclass
class Download:
    """The learners of a class with their files, before any file has been loaded."""

    platform: str  # A Platform.name.
    learners: list[Learner]
    notes: list[str]  # For the instructor.
    is_one_learners_work: bool = False  # Its entries are named for exercises, not for people.


class _Layout(NamedTuple):
    """The level of a download that holds the submissions, and how they are named."""

    platform_name: str
    files_by_name: FilesByName
    platform_entries: list[DownloadEntry]  # Empty for a plain directory.


def read_download(path: Path, output_directory: Path, recorded_ids: Sequence[str] = ()) -> Download:
    """Return the learners in the directory, zip or code file at `path`.

    A loose document may be named for one of `recorded_ids`. Raise UserError if there are no
    learners, or if `output_directory` overlaps their files.
    """
    top_level = _group_by_top_level_name(_list_files(path, output_directory))
    layout = _detect_platform(top_level)
    if layout is None:
        # Zipping a directory of submissions adds one more level around them.
        files_by_name = (
            top_level if path.is_dir() else _unwrap_plain_archive(top_level, recorded_ids)
        )
        layout = _Layout(PLAIN_DIRECTORY, files_by_name, [])

    plain_entries, ignored_names = _parse_remaining_names(layout)
    entries = layout.platform_entries + plain_entries
    document_entries = _parse_loose_documents(ignored_names, layout, entries, recorded_ids)
    ignored_names = sorted(
        set(ignored_names) - {entry.top_level_name for entry in document_entries}
    )
    if not entries and not document_entries:
        raise NoSubmissionsError(
            f"{path} has no submissions: it contains no directory and no .py, .ipynb or .zip file, "
            "and no document that is named for a learner's id."
        )
    is_one_learners_work = not layout.platform_entries and any(
        _COURSE_FILE_PATTERN.fullmatch(entry.top_level_name) for entry in plain_entries
    )

    notes = _describe_ignored_files(ignored_names)
    if layout.platform_entries:
        notes += [
            f"{entry.top_level_name} does not match {layout.platform_name}'s file name format, "
            f"and was graded as {entry.learner_id}."
            for entry in plain_entries
        ]
    elif len(entries) == 1 and not entries[0].file_name and not document_entries:
        notes.append(
            f"{entries[0].learner_id} was graded as one learner. If it contains the whole class, "
            "pass its path as SUBMISSIONS."
        )
    elif is_one_learners_work:
        notes.append(
            f"{path} looks like one learner's submission. Pass the directory that contains all "
            "submissions."
        )
    return Download(
        platform=layout.platform_name,
        learners=build_learners(entries + document_entries, layout.files_by_name),
        notes=[escape_control_characters(note) for note in notes],
        is_one_learners_work=is_one_learners_work,
    )


def read_one_learner(path: Path, output_directory: Path, learner_id: str) -> Download:
    """Return a download in which all of `path` is the work of `learner_id`."""
    learner = Learner(id=learner_id, name="", files=_list_files(path, output_directory))
    return Download(PLAIN_DIRECTORY, [learner], notes=[])


def _list_files(path: Path, output_directory: Path) -> list[SubmittedFile]:
    """Return the files in the directory, zip or code file at `path`, without any of our outputs."""
    if path.is_dir():
        directory = path.resolve()
        files = _exclude_earlier_outputs(list(walk_directory(directory)))
        return _exclude_output_directory(files, directory, output_directory.resolve())
    file = get_disk_file(path)
    if file.is_zip:
        return file.list_zip_entries()
    if CODE_FILE_SUFFIX.search(path.name) or is_document_name(path.name):
        return [file]
    raise UserError(f"{path} is not a directory, a zip, a .py file or a notebook.")


def _exclude_earlier_outputs(files: list[SubmittedFile]) -> list[SubmittedFile]:
    """Return `files` without the output directories of earlier runs, of any assignment."""
    output_paths = {
        file.path_parts[:-1]
        for file in files
        if file.path_parts[-1] == KEY_FILE_NAME
        and Path(file.disk_path).with_name(".grader").is_dir()
    }
    if not output_paths:
        return files
    return [
        file
        for file in files
        if output_paths.isdisjoint(file.path_parts[:end] for end in range(1, len(file.path_parts)))
    ]


def _exclude_output_directory(
    files: list[SubmittedFile], directory: Path, output_directory: Path
) -> list[SubmittedFile]:
    """Return the `files` of `directory` without the top-level name that holds `output_directory`.

    Outputs may be beside the submissions. Raise UserError if one would be inside the other.
    """
    overlap_error = UserError(
        f"The results would be written among the submissions in {directory}. Change --out."
    )
    if directory == output_directory or any(
        directory.is_relative_to(output_directory / name) for name in ("feedback", "code")
    ):
        raise overlap_error
    if not output_directory.is_relative_to(directory):
        return files
    output_name = output_directory.relative_to(directory).parts[0]
    file_names = {
        file.path_parts[-1]
        for file in files
        if file.path_parts[0] == output_name and OVERRIDES_DIRECTORY_NAME not in file.path_parts
    }
    # Before the first run, it may be empty or hold the instructor's overrides.
    if not file_names <= {"", OVERRIDES_FILE_NAME}:
        raise overlap_error
    return [file for file in files if file.path_parts[0] != output_name]


def _group_by_top_level_name(files: list[SubmittedFile]) -> FilesByName:
    files_by_name = defaultdict(list)
    for file in files:
        if top_level_name := file.path_parts[0]:
            files_by_name[top_level_name].append(file)
    return dict(files_by_name)


def _detect_platform(files_by_name: FilesByName) -> _Layout | None:
    """Return the layout of the first platform that recognizes enough of the names, or None.

    The search continues inside a directory or zip that is the only submission at its level.
    """
    platforms = sorted(load_platforms(), key=lambda platform: platform.has_generic_file_names)
    while files_by_name:
        for platform in platforms:
            entries = list(platform.parse_download(files_by_name))
            if not entries:
                continue
            recognized_names = {entry.top_level_name for entry in entries}
            required_count = sum(
                name not in recognized_names and parse_plain_entry(name, files) is not None
                for name, files in files_by_name.items()
            )
            if platform.has_generic_file_names:
                required_count += 1
            if len(recognized_names) >= required_count:
                return _Layout(platform.name, files_by_name, entries)
        files_by_name = _open_only_container(files_by_name)
    return None


def _open_only_container(files_by_name: FilesByName) -> FilesByName:
    """Return the contents of the only possible submission if it is a directory or zip, else {}."""
    submissions = [files for name, files in files_by_name.items() if parse_plain_entry(name, files)]
    if len(submissions) != 1:
        return {}
    (files,) = submissions
    if len(files[0].path_parts) > 1:
        inner_files = [
            file._replace(path_parts=file.path_parts[1:])
            for file in files
            if len(file.path_parts) > 1
        ]
        return _group_by_top_level_name(inner_files)
    if files[0].is_zip and len(files[0].zip_indices) < _MAX_ZIP_NESTING:
        with suppress(UserError):
            return _group_by_top_level_name(files[0].list_zip_entries())
    return {}


def _unwrap_plain_archive(top_level: FilesByName, recorded_ids: Sequence[str]) -> FilesByName:
    """Return the contents of the containers around a class, or `top_level` if it is one learner."""
    innermost = top_level
    while contents := _open_only_container(innermost):
        if _has_learner_with_document(innermost, contents, recorded_ids):
            return innermost
        innermost = contents
    if len(innermost) < 2 or any(_COURSE_FILE_PATTERN.fullmatch(name) for name in innermost):
        return top_level
    return innermost


def _has_learner_with_document(
    level: FilesByName, contents: FilesByName, recorded_ids: Sequence[str]
) -> bool:
    """Return whether the only container in `level`, which has `contents`, is one learner's work.

    It is if a document beside it has its name, or if it has a recorded id and a document.
    """
    known_ids = [Path(name).stem for name in level if is_document_name(name)]
    if any(map(is_document_name, contents)):
        known_ids += recorded_ids
    (entry,) = filter(None, (parse_plain_entry(name, files) for name, files in level.items()))
    return normalize_id(entry.learner_id) in map(normalize_id, known_ids)


def _parse_remaining_names(layout: _Layout) -> tuple[list[DownloadEntry], list[str]]:
    """Return plain entries for the names that the platform left, and the names that are ignored."""
    handled_names = {entry.top_level_name for entry in layout.platform_entries}
    handled_names |= {platform.index_file_name for platform in load_platforms()}
    entries = []
    ignored_names = []
    for name, files in layout.files_by_name.items():
        if name in handled_names:
            continue
        if entry := parse_plain_entry(name, files):
            entries.append(entry)
        else:
            ignored_names.append(name)
    return add_clone_metadata(entries, layout.files_by_name), ignored_names


def _parse_loose_documents(
    names: list[str], layout: _Layout, entries: list[DownloadEntry], recorded_ids: Sequence[str]
) -> list[DownloadEntry]:
    """Return an entry for each of the top-level `names` that is a learner's document."""
    entry_by_id = {entry.learner_id: entry for entry in entries}
    id_by_normalized_id = {normalize_id(id): id for id in (*recorded_ids, *entry_by_id)}
    document_entries = []
    for name in names:
        entry = parse_loose_document(
            name, id_by_normalized_id, allows_new_learner=not layout.platform_entries
        )
        if entry is None:
            continue
        if owner := entry_by_id.get(entry.learner_id):  # It belongs to the same attempt.
            entry = replace(owner, top_level_name=name, file_name=name, feedback_path="")
        document_entries.append(entry)
    return document_entries


def _describe_ignored_files(names: list[str]) -> list[str]:
    notes = [
        f"{name} was not graded: it is not a directory or a .py, .ipynb or .zip file."
        for name in sorted(names)[:_MAX_LISTED_IGNORED_FILES]
    ]
    if len(names) > _MAX_LISTED_IGNORED_FILES:
        notes.append(f"{len(names) - _MAX_LISTED_IGNORED_FILES:,} more such files were not graded.")
    return notes
