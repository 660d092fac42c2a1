"""Lets solutions, checks and examples open the data files in the ways that a submission can."""

from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from pathlib import Path

from grader.course import Course
from grader.data_files import READABLE_DIRECTORIES, DataFiles, WorkingDirectory

_BUILD_DIRECTORIES = (*READABLE_DIRECTORIES, "solutions/data", "checks/data")
_working_paths: list[Path] = []  # One during `enter_data_directory`, if there are data files.


@contextmanager
def enter_data_directory(course: Course, files: DataFiles) -> Iterator[None]:
    """Change to a temporary directory that has `files`, unless there are none."""
    if not files:
        yield
        return
    with closing(WorkingDirectory(_BUILD_DIRECTORIES)) as directory, chdir(directory.path):
        directory.set_files(files)
        _link_private_files(course.directories[0] / "checks", directory.path / "checks")
        _working_paths.append(directory.path)
        try:
            yield
        finally:
            _working_paths.pop()


def get_course_module_file(source_path: Path) -> str:
    """Return the `__file__` for the course's module at `source_path`, which is beside data/."""
    if not _working_paths:
        return str(source_path)
    return str(_working_paths[-1] / source_path.parent.name / source_path.name)


def _link_private_files(checks_directory: Path, target_directory: Path) -> None:
    """Keep the other files in `checks_directory`, such as a test set, readable by the checks."""
    for path in checks_directory.iterdir():
        if path.suffix != ".py":
            with suppress(OSError):  # Windows may not permit a symlink.
                (target_directory / path.name).symlink_to(path)
