"""code/: the graded code as .py files, in a directory for each learner."""

import shutil
from pathlib import Path, PurePosixPath

from grader.batch.exports.graded_submission import GradedSubmission
from grader.batch.file_stems import build_file_stems
from grader.batch.output_directory import CODE_DIRECTORY_NAME
from grader.models.submission import CODE_FILE_SUFFIX, SourceFile, Submission


def write_code_files(output_directory: Path, graded: GradedSubmission) -> None:
    """Replace the learner's directory, unless it is up to date or no submission is stored."""
    if not graded.learner.submission_id:
        return
    directory = output_directory / CODE_DIRECTORY_NAME / PurePosixPath(graded.record.page_path).stem
    data_by_name = {
        name: code.encode() for name, code in build_code_files(graded.submission).items()
    }
    if _has_only_files(directory, data_by_name):
        return
    if directory.exists():
        shutil.rmtree(directory)
    for name, data in data_by_name.items():
        directory.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(data)


def remove_code_files(output_directory: Path, page_path: str) -> None:
    """Remove the directory of the learner whose feedback page is `page_path`."""
    stem = PurePosixPath(page_path).stem
    if stem.strip("."):  # "" and ".." would name code/ itself and its parent.
        shutil.rmtree(output_directory / CODE_DIRECTORY_NAME / stem, ignore_errors=True)


def build_code_files(submission: Submission) -> dict[str, str]:
    """Return the learner's own sources as scripts, by safe file names without a directory."""
    sources = [source for source in submission.sources if not source.is_library]
    stems = [CODE_FILE_SUFFIX.sub("", source.path.rpartition("/")[2]) for source in sources]
    names = []
    for position, stem in enumerate(stems, start=1):
        name = stem if stems.count(stem) == 1 else f"{stem}-{position}"
        if name == "conftest" or name.startswith("test_"):  # pytest would run such a file.
            name += "_"
        names.append(name)
    return {
        f"{stem}.py": format_as_script(source)
        for stem, source in zip(build_file_stems(names).values(), sources, strict=False)
    }


def format_as_script(source: SourceFile) -> str:
    """Return the code of `source`. Each cell of a notebook gets a comment with its number."""
    if not source.is_notebook:
        return source.cells[0]
    return "\n".join(
        f"# %% cell {cell_number}\n{cell}\n"
        for cell_number, cell in enumerate(source.cells, start=1)
        if cell
    )


def _has_only_files(directory: Path, data_by_name: dict[str, bytes]) -> bool:
    """Return whether `directory` exists, and has exactly the files in `data_by_name`."""
    try:
        return {path.name for path in directory.iterdir()} == data_by_name.keys() and all(
            (directory / name).read_bytes() == data for name, data in data_by_name.items()
        )
    except OSError:
        return False
