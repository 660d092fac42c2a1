"""`grader handout`: builds a directory for a graded class, with the checks but no solutions."""

import shutil
import tempfile
from pathlib import Path

from msgspec.structs import replace

from grader import config
from grader.answer_key.cache import PUBLIC_SEED, build_key, get_cache_path, write_cached_key
from grader.atomic_write import write_atomically
from grader.course import Course, find_course
from grader.data_files import DATA_DIRECTORY
from grader.errors import UserError
from grader.grading.variables import hide_answer
from grader.learner import workbook
from grader.learner.lesson import collect_linked_files
from grader.models.answer_key import AnswerKey
from grader.packaging.bundle import build_bundle, find_allowed_distributions, get_project_name
from grader.packaging.handout_verification import verify_handout
from grader.packaging.starter_verification import describe_starters
from grader.phrases import format_count
from grader.reporting.html import get_template
from grader.sandbox.preflight import require_installed
from grader.zip_writer import build_zip

# The bundle's dependencies that Colab may lack. Each module has the name of its distribution.
_COLAB_MODULES = ("msgspec", "platformdirs", "psutil", "pyseccomp")
_TEMPLATE_BY_PATH = {
    "README.md": "handout/README.md.jinja",
    "pyproject.toml": "handout/pyproject.toml.jinja",
    ".gitignore": "handout/gitignore.jinja",
    "grader/submission_option.pth": "handout/submission_option.pth.jinja",
}


def build_handout(directory: Path, settings_path: Path | None) -> list[str]:
    """Write a verified handout to the new or empty `directory`, and return the lines to print.

    The course is that of the working directory, as is the default for `settings_path`.
    """
    if directory.exists() and (directory.is_file() or any(directory.iterdir())):
        raise UserError(f"{directory} is not empty, and was not changed. Choose a new directory.")
    settings = config.Settings(settings_path or Path(config.SETTINGS_FILE_NAME))
    course = find_course(Path.cwd())
    course_key = build_course_key(course, settings)
    handout_key = remove_solutions(settings.apply_to_key(course_key))
    files = _build_files(handout_key, course)
    if settings.path.exists():
        files[config.SETTINGS_FILE_NAME] = settings.path.read_bytes()

    # The draft is on the same file system as `directory`, so that its files can be renamed.
    directory.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=directory.resolve().parent, prefix=".handout") as scratch:
        draft_directory = Path(scratch, "draft")
        for relative_path, data in files.items():
            write_atomically(draft_directory / relative_path, data)
        _write_workbook(draft_directory, handout_key, course)
        workbook.write_answers_file(handout_key, draft_directory / "exercises")
        verify_handout(
            draft_directory,
            course_key,
            course,
            scratch_directory=Path(scratch),
            has_functions=bool(handout_key.functions),
        )
        _publish_draft(draft_directory, directory)
    if course.custom_directory:  # Its own commands now know the starter code that learners have.
        write_cached_key(get_cache_path(course), course_key)
    return [
        f"Wrote {directory}: {describe_contents(handout_key)}.",
        "Checked: its stubs fail, the solutions pass, and no line of a solution is in it.",
        *describe_starters(handout_key),
    ]


def build_course_key(course: Course, settings: config.Settings) -> AnswerKey:
    """Return the validated public key of all of `course`, with the limits of `settings`."""
    require_installed(settings.imports)
    course_key = build_key(
        PUBLIC_SEED, course, limits=settings.apply_to_limits(), should_validate=True
    )
    return replace(course_key, limits=replace(course_key.limits, imports=settings.imports))


def remove_solutions(key: AnswerKey) -> AnswerKey:
    """Return `key` without the reference code, its explanations and the variables' answers."""
    return replace(
        key,
        references={},
        functions=[replace(hide_answer(function), explanation="") for function in key.functions],
        prerequisites=[
            replace(hide_answer(function), explanation="") for function in key.prerequisites
        ],
    )


def describe_contents(key: AnswerKey) -> str:
    """Return the numbers of functions, written questions and points in `key`, as a phrase."""
    contents = format_count(len(key.functions), "function")
    if key.questions:
        contents += f", {format_count(len(key.questions), 'written question')}"
    return f"{contents}, {key.total_points} points"


def _build_files(key: AnswerKey, course: Course) -> dict[str, bytes]:
    """Return the bundle, colab.zip, the stubs, the lessons and the project files, by path."""
    bundle = build_bundle(key)
    files = bundle | {"colab.zip": build_zip(bundle)}
    files |= {f"{DATA_DIRECTORY}/{name}": content for name, content in key.data_files.items()}
    for exercise in key.required_exercises:
        for suffix in (".py", ".md"):
            path = course.get_stub_path(exercise.name + suffix)
            if path.exists():
                files[f"exercises/{path.name}"] = path.read_bytes()
        linked_files = collect_linked_files(course.get_stub_path(f"{exercise.name}.md"))
        for relative_path, path in linked_files.items():
            files[f"exercises/{relative_path.as_posix()}"] = path.read_bytes()
    context = {
        "key": key,
        "title": workbook.escape_markdown(key.title),
        "project_name": get_project_name(),
        "allowed_distributions": find_allowed_distributions(key).values(),
    }
    for output_path, template_name in _TEMPLATE_BY_PATH.items():
        files[output_path] = get_template(template_name).render(context).encode()
    return files


def _write_workbook(handout_directory: Path, key: AnswerKey, course: Course) -> None:
    """Write the workbook, with a first cell that installs colab.zip when it runs on Colab."""
    distribution_by_module = {module: module for module in _COLAB_MODULES}
    distribution_by_module |= find_allowed_distributions(key)
    template = get_template("handout/colab.py.jinja")
    setup_source = template.render(distribution_by_module=distribution_by_module).strip()
    cells = workbook.build_workbook_cells(key, course.get_stub_path, setup_source)
    (handout_directory / "exercises").mkdir(exist_ok=True)  # Questions alone need no stub.
    workbook.write_workbook(cells, handout_directory / "exercises" / workbook.WORKBOOK_FILE_NAME)


def _publish_draft(draft_directory: Path, directory: Path) -> None:
    """Move the contents of `draft_directory` to `directory`, without verification's bytecode."""
    for cache_directory in list(draft_directory.rglob("__pycache__")):
        shutil.rmtree(cache_directory)
    directory.mkdir(exist_ok=True)
    for path in draft_directory.iterdir():
        path.rename(directory / path.name)
