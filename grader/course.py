"""Locates a course's files: exercises/, solutions/ and checks/ each have one per exercise."""

import hashlib
import os
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grader.data_files import read_data_files
from grader.errors import UserError
from grader.paths import KIT_DIRECTORY, PACKAGE_DIRECTORY

COURSE_DIRECTORY_NAMES = ("exercises", "solutions", "checks")
EXERCISE_NAME_PATTERN = re.compile(r"ex\d\d_[A-Za-z]\w*", re.ASCII)
_DOCSTRING_EXAMPLE_PATTERN = re.compile(rb"^ *>>>.*(?:\n *\S.*)*", re.MULTILINE)
_SKIPPED_DIRECTORY_NAMES = {"kit", "__pycache__"}
_DIGEST_LENGTH = 16  # Hexadecimal digits.


class Course(NamedTuple):
    """The kit's exercises, and any in `custom_directory`, which add to them or replace them."""

    custom_directory: Path | None = None

    @property
    def directories(self) -> list[Path]:
        """The root directories of the course, in order of precedence."""
        return [self.custom_directory, KIT_DIRECTORY] if self.custom_directory else [KIT_DIRECTORY]

    @property
    def directory_by_exercise(self) -> dict[str, Path]:
        """The root directory of each exercise, sorted by exercise name."""
        directory_by_exercise = {
            name: directory
            for directory in reversed(self.directories)
            for name in _list_exercise_names(directory)
        }
        return dict(sorted(directory_by_exercise.items()))

    @property
    def replaces_kit_solutions(self) -> bool:
        """Whether a module in the instructor's solutions/ takes the place of one of the kit's."""
        kit_paths = KIT_DIRECTORY.glob("solutions/*.py")
        return any(self.find_file(f"solutions/{path.name}") != path for path in kit_paths)

    def get_file_path(self, directory_name: str, exercise_name: str) -> Path:
        """Return the path of an exercise's module in one of COURSE_DIRECTORY_NAMES."""
        return self.directory_by_exercise[exercise_name] / directory_name / f"{exercise_name}.py"

    def get_stub_path(self, file_name: str) -> Path:
        """Return the path of the stub or lesson `file_name`, which includes its suffix."""
        exercise_name = file_name.partition(".")[0]
        directory = self.directory_by_exercise.get(exercise_name, KIT_DIRECTORY)
        return directory / "exercises" / file_name

    def find_file(self, relative_path: str) -> Path | None:
        """Return the file at `relative_path` in the first of `directories` that has one."""
        paths = (directory / relative_path for directory in self.directories)
        return next((path for path in paths if path.is_file()), None)

    def read_data_files(self) -> dict[str, bytes]:
        """Return the instructor's data files. The kit's own exercises have none."""
        return read_data_files(self.custom_directory) if self.custom_directory else {}

    def compute_fingerprint(self) -> str:
        """Return a hash of the engine, and of the course's code, data and stubs. Keys store it."""
        return self._compute_digest(read_engine_file=Path.read_bytes, read_stub=Path.read_bytes)

    def compute_cache_id(self) -> str:
        """Return a hash that changes when a cached key is out of date. It is quick to compute.

        The engine counts by its files' sizes and times, as in Python's bytecode cache. Of a stub
        only the examples count, because someone may be solving the exercise in it.
        """
        return self._compute_digest(read_engine_file=read_file_stamp, read_stub=_read_examples)

    def _compute_digest(
        self, *, read_engine_file: Callable[[Path], bytes], read_stub: Callable[[Path], bytes]
    ) -> str:
        digest = hashlib.sha256(b"".join(map(read_engine_file, _list_engine_files())))
        for directory in self.directories:
            digest.update(compute_source_digest(directory).encode())
        if self.custom_directory:
            for stub_path in sorted(self.custom_directory.glob("exercises/*.py")):
                digest.update(stub_path.name.encode() + read_stub(stub_path))
        return digest.hexdigest()[:_DIGEST_LENGTH]

    def require_outside(self, submissions_path: Path) -> "Course":
        """Return this course, or raise UserError if it is inside `submissions_path`.

        Course code runs unconfined, so it must never come from a learner.
        """
        directory = self.custom_directory
        if directory and directory.is_relative_to(submissions_path.resolve()):
            raise UserError(
                f"{directory} contains checks/ and is inside {submissions_path}, so it may be a "
                "learner's code. It was not run. Run the command from your own directory, and "
                "keep the submissions in a separate directory."
            )
        return self


def find_course(directory: Path) -> Course:
    """Return the instructor's course in `directory` if there is one, or else the kit's.

    A learner's workspace has no checks/, and so is not a course.
    """
    directory = directory.resolve()
    is_custom = (
        directory != KIT_DIRECTORY
        and _list_exercise_names(directory)
        and (directory / "solutions").is_dir()
    )
    return Course(directory if is_custom else None)


def compute_source_digest(directory: Path) -> str:
    """Return a hash of the checks, the solutions and the data files in `directory`."""
    paths = sorted([*directory.glob("checks/*.py"), *directory.glob("solutions/*.py")])
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths))
    if directory != KIT_DIRECTORY:  # There, exercises/ is a learner's workspace.
        for name, content in read_data_files(directory).items():
            digest.update(f"\0{name}\0{len(content)}\0".encode())
            digest.update(content)
    return digest.hexdigest()[:_DIGEST_LENGTH]


def compute_text_checksum(text: str) -> int:
    """Return a checksum of `text` that ignores line endings and the amount of whitespace."""
    return zlib.crc32(" ".join(text.split()).encode())


def read_file_stamp(path: Path) -> bytes:
    """Return the size and the modification time of `path`, which a write changes."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}\n".encode()


def _read_examples(stub_path: Path) -> bytes:
    return b"".join(_DOCSTRING_EXAMPLE_PATTERN.findall(stub_path.read_bytes()))


def _list_engine_files() -> list[Path]:
    """Return the package's source and TOML files, except the course that a wheel has in kit/."""
    paths = []
    for directory, subdirectory_names, file_names in PACKAGE_DIRECTORY.walk():
        subdirectory_names[:] = sorted(set(subdirectory_names) - _SKIPPED_DIRECTORY_NAMES)
        paths += [
            directory / name for name in sorted(file_names) if name.endswith((".py", ".toml"))
        ]
    return paths


def _list_exercise_names(directory: Path) -> list[str]:
    """Return the names of the exercises that have a module in the checks/ of `directory`.

    The pattern excludes the copies that editors and file managers leave behind.
    """
    checks_directory = directory / "checks"
    if not os.path.isdir(checks_directory):  # noqa: PTH112  # 3.13's is_dir raises PermissionError.
        return []
    return [
        path.stem
        for path in checks_directory.iterdir()
        if path.suffix == ".py" and EXERCISE_NAME_PATTERN.fullmatch(path.stem)
    ]
