"""Builds a Submission from a path or from a list of submitted files."""

import re
from collections.abc import Iterator
from pathlib import Path

from grader.errors import UserError
from grader.models.submission import CODE_FILE_SUFFIX, SourceFile, Submission
from grader.submission import limits
from grader.submission.archives import clear_archive_cache
from grader.submission.data_directories import exclude_data_files
from grader.submission.decoding import decode_source
from grader.submission.files import SubmittedFile, get_disk_file, walk_directory
from grader.submission.kit_files import describe_misplaced_files, exclude_kit_files
from grader.submission.notebooks import is_notebook, read_notebook
from grader.submission.writefile import extract_written_modules

_MAX_REPORTED_ERROR_COUNT = 3
_MAX_REPORTED_FILE_COUNT = 5
_UNSUPPORTED_ARCHIVE_SUFFIX = re.compile(r"\.(rar|7z|tar|tgz|gz|bz2|xz)$", re.IGNORECASE)


def load_submission(path: Path) -> Submission:
    """Return the submission at `path`: a directory, a script, a notebook or a zip archive."""
    try:
        if path.is_dir():
            return load_submitted_files(list(walk_directory(path)))
        return load_submitted_files([get_disk_file(path)])
    except OSError as error:
        raise UserError(f"{error.filename or path} cannot be read: {error.strerror}.") from error
    finally:
        clear_archive_cache()


def load_submitted_files(files: list[SubmittedFile]) -> Submission:
    """Return the code in `files`, with the reasons why any was not read in `read_errors`."""
    submission, _ = load_code_and_list_files(files)
    return submission


def load_code_and_list_files(files: list[SubmittedFile]) -> tuple[Submission, list[SubmittedFile]]:
    """Return the code in `files`, and the learner's files of every type, with zips expanded."""
    read_errors: list[str] = []
    size_counter = limits.SizeCounter()
    learner_files = []
    try:
        learner_files = _list_learner_files(files, size_counter, read_errors)
        code_files = _select_code_files(learner_files, size_counter)
    except limits.SubmissionSizeError as error:
        return Submission(read_errors=[f"Not graded: the submission {error}."]), learner_files
    sources = _read_sources(code_files, read_errors)
    if not sources and not read_errors:
        missing_code_error = _describe_missing_code(files)
        return Submission(read_errors=[missing_code_error], lacks_code_files=True), learner_files
    sources += extract_written_modules(sources)
    return Submission(sources, _summarize_errors(read_errors)), learner_files


def _list_learner_files(
    files: list[SubmittedFile], size_counter: limits.SizeCounter, read_errors: list[str]
) -> list[SubmittedFile]:
    """Return the files that are not the kit's, including those in zip archives.

    Problems are appended to `read_errors`. Raise SubmissionSizeError if a limit is exceeded.
    """
    all_files = list(expand_archives(files, size_counter, read_errors))
    learner_files = exclude_kit_files(all_files)
    read_errors.extend(describe_misplaced_files(all_files, learner_files))
    return learner_files


def _select_code_files(
    learner_files: list[SubmittedFile], size_counter: limits.SizeCounter
) -> list[SubmittedFile]:
    """Return the scripts and notebooks. Raise SubmissionSizeError if a limit is exceeded."""
    code_files = [file for file in learner_files if CODE_FILE_SUFFIX.search(file.path_parts[-1])]
    if len(code_files) > limits.MAX_CODE_FILE_COUNT:
        raise limits.SubmissionSizeError(f"has more than {limits.MAX_CODE_FILE_COUNT} code files")
    size_counter.add_unpacked_bytes(sum(file.size_bytes for file in code_files))
    return code_files


def expand_archives(
    files: list[SubmittedFile],
    size_counter: limits.SizeCounter,
    read_errors: list[str],
    *,
    zip_depth: int = 0,
) -> Iterator[SubmittedFile]:
    """Yield `files` with each zip archive replaced by its contents, recursively."""
    files = exclude_data_files(files)
    size_counter.add_files(len(files))
    nested_archives = [file for file in files if file.is_zip and file.zip_indices]
    size_counter.add_unpacked_bytes(sum(archive.size_bytes for archive in nested_archives))
    learner_files = set(exclude_kit_files(files))  # The kit's tests have .tar.xz files.
    for file in files:
        if _UNSUPPORTED_ARCHIVE_SUFFIX.search(file.name) and file in learner_files:
            read_errors.append(f"{file.name} was not opened: only zips are.")
            continue
        if not file.is_zip:
            yield file
            continue
        if zip_depth == limits.MAX_ZIP_DEPTH:
            raise limits.SubmissionSizeError(
                f"has zips nested more than {limits.MAX_ZIP_DEPTH} deep"
            )
        try:
            entries = [
                entry._replace(path_parts=file.path_parts + entry.path_parts)
                for entry in file.list_zip_entries()
            ]
        except UserError as error:
            read_errors.append(str(error))
        else:
            yield from expand_archives(entries, size_counter, read_errors, zip_depth=zip_depth + 1)


def _read_sources(code_files: list[SubmittedFile], read_errors: list[str]) -> list[SourceFile]:
    """Return the sources of `code_files`, sorted by path. Append failures to `read_errors`."""
    sources = []
    total_code_length = 0
    # Smallest first, so that a large file cannot use up the limit before the others are read.
    for file in sorted(code_files, key=lambda file: file.size_bytes):
        try:
            source = _read_source(file)
            total_code_length += sum(map(len, source.cells))
            if total_code_length > limits.MAX_CODE_BYTES:
                raise limits.CodeSizeError
        except UserError as error:
            read_errors.append(str(error))
        except limits.CodeSizeError:
            max_mb = limits.MAX_CODE_BYTES // limits.BYTES_PER_MB
            read_errors.append(
                f"{file.name} was not read: it goes past the limit of {max_mb} MB of code."
            )
        else:
            sources.append(source)
    return sorted(sources, key=lambda source: source.path)


def _read_source(file: SubmittedFile) -> SourceFile:
    data = file.read_bytes()
    if is_notebook(file.path_parts[-1], data):
        return read_notebook(file.name, data)
    if len(data) > limits.MAX_CODE_BYTES:
        raise limits.CodeSizeError
    return SourceFile(file.name, [decode_source(file.name, data)])


def _describe_missing_code(files: list[SubmittedFile]) -> str:
    names = [
        file.name if file.is_regular else f"{file.name} (a link)"
        for file in files
        if file.path_parts[-1]  # Not a directory marker.
    ]
    if not names:
        return "There is no .py or .ipynb file to grade."
    listed_names = ", ".join(names[:_MAX_REPORTED_FILE_COUNT])
    return f"There is no .py or .ipynb file to grade, only {listed_names}."


def _summarize_errors(read_errors: list[str]) -> list[str]:
    """Return `read_errors`, or if there are many, one message with the first few and a count."""
    omitted_count = len(read_errors) - _MAX_REPORTED_ERROR_COUNT
    if omitted_count <= 0:
        return read_errors
    first_errors = " ".join(read_errors[:_MAX_REPORTED_ERROR_COUNT])
    return [f"{first_errors} There are {omitted_count:,} more problems with files."]
