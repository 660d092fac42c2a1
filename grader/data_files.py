"""A course's data files: read from exercises/data/, and copied to where code can open them."""

import atexit
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from grader.errors import UserError

DATA_DIRECTORY = "exercises/data"  # Relative to a course, a handout or a workspace.
# Relative to the working directory of the code that reads the files.
READABLE_DIRECTORIES = ("data", DATA_DIRECTORY)
MAX_TOTAL_MB = 50
MAX_FILE_COUNT = 1000
_BYTES_PER_MB = 2**20
_IGNORED_NAME_PATTERNS = (
    ".* *~ ~$* #*# *.swp *.swo *.bak *.orig __pycache__ __MACOSX Thumbs.db desktop.ini".split()
)
_FILE_MODE = 0o444
_DIRECTORY_MODE = 0o755

# The content of each file, by its POSIX path relative to DATA_DIRECTORY.
type DataFiles = Mapping[str, bytes]


def read_data_files(course_directory: Path) -> dict[str, bytes]:
    """Return the DataFiles of the course in `course_directory`, sorted by path.

    Raise UserError for a link, or if the files exceed a limit, before any of them is read.
    """
    data_directory = course_directory / DATA_DIRECTORY
    if not data_directory.is_dir():
        return {}
    path_by_name = {}
    total_bytes = 0
    try:
        for path in _walk_files(data_directory):
            path_by_name[path.relative_to(data_directory).as_posix()] = path
            total_bytes += path.stat().st_size
            if total_bytes > MAX_TOTAL_MB * _BYTES_PER_MB or len(path_by_name) > MAX_FILE_COUNT:
                raise UserError(
                    f"{path}: with this file, {DATA_DIRECTORY}/ exceeds its limit of "
                    f"{MAX_TOTAL_MB} MB and {MAX_FILE_COUNT:,} files. Use a sample of the data, or "
                    "a compressed format such as .npz or .csv.gz."
                )
        return {name: path.read_bytes() for name, path in sorted(path_by_name.items())}
    except OSError as error:
        raise UserError(f"{error.filename} cannot be read: {error.strerror}.") from error


def write_data_files(files: DataFiles, directory: Path) -> None:
    """Write each of `files` under `directory`, unless it exists there."""
    for name, content in files.items():
        path = directory / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def get_module_file(source_path: str) -> str:
    """Return the `__file__` of the module `source_path`, for code in a WorkingDirectory.

    Wherever the module came from, its `__file__` is in exercises/, and so is beside data/.
    """
    return str(Path.cwd() / "exercises" / source_path.rpartition("/")[2])


class WorkingDirectory:
    """A temporary directory that has read-only data files in each of `data_directories`."""

    def __init__(self, data_directories: tuple[str, ...] = READABLE_DIRECTORIES) -> None:
        self._temporary_directory = tempfile.TemporaryDirectory(
            prefix="grader-", ignore_cleanup_errors=True
        )
        self.path = Path(self._temporary_directory.name).resolve()
        self._data_directories = data_directories
        self._files: DataFiles = {}
        self._snapshot = self._take_snapshot()

    def set_files(self, files: DataFiles) -> None:
        """Make `files` the only contents. This does nothing if they were the last to be set."""
        if files != self._files:
            self._files = files
            self._rewrite_contents()

    def restore_files(self) -> None:
        """Undo whatever unconfined code has done to the contents."""
        if self._files and self._take_snapshot() != self._snapshot:
            self._rewrite_contents()

    def allow_other_users(self) -> None:
        self.path.chmod(_DIRECTORY_MODE)

    def close(self) -> None:
        self._temporary_directory.cleanup()

    def _rewrite_contents(self) -> None:
        """Replace the contents, but not the directory itself, to which a Landlock rule refers."""
        _delete_contents(self.path)
        first_directory, *other_directories = (self.path / name for name in self._data_directories)
        write_data_files(self._files, first_directory)
        for directory in other_directories if self._files else ():
            shutil.copytree(first_directory, directory, copy_function=_link_or_copy_file)
        for path in self.path.rglob("*"):
            path.chmod(_DIRECTORY_MODE if path.is_dir() else _FILE_MODE)
        self._snapshot = self._take_snapshot()

    def _take_snapshot(self) -> dict[Path, tuple[int, ...]]:
        """Return, for each path in the directory, the metadata that any modification changes."""
        statuses = {path: path.lstat() for path in self.path.rglob("*")}
        return {
            path: (status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            for path, status in statuses.items()
        }


def change_to_data_directory(files: DataFiles) -> None:
    """Change to a new WorkingDirectory with `files`, which lasts until this process exits."""
    directory = WorkingDirectory()
    atexit.register(directory.close)
    directory.set_files(files)
    os.chdir(directory.path)


def _walk_files(path: Path) -> Iterator[Path]:
    """Yield the regular files at or under `path`, without hidden files and editors' backups."""
    if path.is_symlink() or path.is_junction() or not (path.is_dir() or path.is_file()):
        raise UserError(
            f"{path} is a link or a special file, which could give learners something from "
            f"outside {DATA_DIRECTORY}/. Replace it with a copy, or remove it."
        )
    if path.name.encode(errors="replace").decode() != path.name:
        raise UserError(f"The name of {str(path)!a} is not valid Unicode. Rename it.")
    if path.is_file():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not any(fnmatchcase(child.name, pattern) for pattern in _IGNORED_NAME_PATTERNS):
            yield from _walk_files(child)


def _link_or_copy_file(source_path: str, target_path: str) -> None:
    try:
        os.link(source_path, target_path)
    except (OSError, AttributeError):  # There are no hard links, or in a browser no `os.link`.
        shutil.copyfile(source_path, target_path)


def _delete_contents(directory: Path) -> None:
    """Delete everything in `directory`, even if it is read-only. No symlink is followed."""
    for path in directory.iterdir():
        if not path.is_symlink():
            path.chmod(stat.S_IRWXU)
        if stat.S_ISDIR(path.lstat().st_mode):
            _delete_contents(path)
            path.rmdir()
        else:
            path.unlink()
