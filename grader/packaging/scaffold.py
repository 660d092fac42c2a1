"""`grader new`: writes the stub, solution and checks of an exercise to an instructor's course."""

from collections.abc import Collection
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.course import COURSE_DIRECTORY_NAMES, EXERCISE_NAME_PATTERN, find_course
from grader.errors import UserError
from grader.learner.workspace_setup import copy_linked_files, prepare_for_pytest
from grader.paths import BUNDLED_KEY_PATH, KIT_DIRECTORY
from grader.reporting.html import get_template


def create_exercise(directory: Path, name: str) -> list[Path]:
    """Copy the kit's exercise `name` to `directory`, or start a new one if the kit has none.

    Return the paths that were written, relative to `directory`, with the stub first.
    """
    name = _resolve_exercise_name(name, find_course(directory).directory_by_exercise)
    if (directory / BUNDLED_KEY_PATH).exists():
        raise UserError("This directory is a handout. Keep your course in a separate directory.")
    if (KIT_DIRECTORY / "checks" / f"{name}.py").exists():
        files = _read_kit_exercise(name)
    else:
        files = _render_new_exercise(name)

    for relative_path, data in files.items():
        path = directory / relative_path
        # An equal file, such as a stub from `grader init`, can be overwritten without loss. But a
        # file in checks/ means that the course already has the exercise.
        if path.exists() and (relative_path.parent.name == "checks" or path.read_bytes() != data):
            raise UserError(
                f"{relative_path} already exists, so nothing was written. Edit it, or rename it."
            )
    for relative_path, data in files.items():
        write_atomically(directory / relative_path, data)
    copy_linked_files(KIT_DIRECTORY / "exercises" / f"{name}.md", directory / "exercises")
    prepare_for_pytest(directory)
    return list(files)


def _resolve_exercise_name(typed_name: str, existing_names: Collection[str]) -> str:
    """Return the full name for `typed_name`, which may be just a prefix such as "ex10".

    Raise UserError if it is malformed, or has the prefix of a different one of `existing_names`.
    """
    name = typed_name.removesuffix(".py")
    name = next((existing for existing in existing_names if _get_prefix(existing) == name), name)
    if not EXERCISE_NAME_PATTERN.fullmatch(name):
        raise UserError(
            f"{name} is not a valid exercise name. Use ex, two digits, _ and a word, such as "
            "ex10_logistic."
        )
    for existing in existing_names:
        if existing != name and _get_prefix(existing) == _get_prefix(name):
            raise UserError(
                f"{existing} has that number. Choose another number, or pass that exercise's name "
                "to change it."
            )
    return name


def _get_prefix(exercise_name: str) -> str:
    """Return "ex10" for "ex10_logistic"."""
    return exercise_name.partition("_")[0]


def _read_kit_exercise(name: str) -> dict[Path, bytes]:
    """Return the files of the kit's exercise `name` by relative path, with its lesson if any."""
    paths = [Path(directory_name, f"{name}.py") for directory_name in COURSE_DIRECTORY_NAMES]
    lesson_path = Path("exercises", f"{name}.md")
    if (KIT_DIRECTORY / lesson_path).exists():
        paths.append(lesson_path)
    return {path: (KIT_DIRECTORY / path).read_bytes() for path in paths}


def _render_new_exercise(name: str) -> dict[Path, bytes]:
    """Return the files of a small, working exercise called `name`, by relative path."""
    prefix, _, topic = name.partition("_")
    context = {
        "prefix": prefix,
        "exercise_number": int(prefix.removeprefix("ex")),
        "title": topic.replace("_", " "),
        "function_name": f"{topic.lower()}_total",
    }
    files = {}
    for directory_name in COURSE_DIRECTORY_NAMES:
        template = get_template(f"new/{directory_name}.py.jinja")
        files[Path(directory_name, f"{name}.py")] = template.render(context).encode()
    return files
