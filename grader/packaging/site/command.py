"""`grader site`: builds, verifies and writes a static website."""

import tempfile
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from grader import config
from grader.answer_key.cache import write_cached_key
from grader.answer_key.serialization import read_key
from grader.course import Course, find_course
from grader.errors import UserError
from grader.models.answer_key import AnswerKey
from grader.packaging.handout import build_course_key, describe_contents, remove_solutions
from grader.packaging.handout_verification import require_unsolved_stubs
from grader.packaging.site.build_cache import compute_digest
from grader.packaging.site.node import require_node
from grader.packaging.site.output_directory import require_site_directory, write_site
from grader.packaging.site.site_files import build_application, build_site_files
from grader.packaging.site.verification import find_site_leaks
from grader.packaging.starter_verification import describe_starters, require_no_renamed_solution
from grader.paths import get_cache_directory
from grader.sandbox.preflight import require_installed

_BYTES_PER_MB = 10**6


def build_site(directory: Path, settings_path: Path | None, has_solutions: bool) -> list[str]:
    """Write a site to `directory`, and return the lines to print.

    The course is that of the working directory, as is the default for `settings_path`.
    """
    require_site_directory(directory)
    settings = config.Settings(settings_path or Path(config.SETTINGS_FILE_NAME))
    require_node()
    course = find_course(Path.cwd())
    course_key = _load_course_key(course, settings)
    site_key = settings.apply_to_key(course_key)
    _verify_stubs(course, course_key, site_key)
    if has_solutions:
        site_key = _remove_other_solutions(site_key)
    else:
        require_no_renamed_solution(course, course_key)
        site_key = remove_solutions(site_key)

    application = build_application()
    files = build_site_files(application, site_key, course)
    if has_solutions:
        verdict = "It contains the solutions, which any visitor can read. Do not use it for grades."
    elif leaks := find_site_leaks(
        _read_sources(course, site_key) | files, course_key, generic_paths=application.files
    ):
        raise UserError(
            f"No site was made, because {leaks[0]}. Remove that from the course's lessons, stubs "
            "or data files, or rewrite that solution."
        )
    else:
        verdict = "Checked: its stubs fail, the solutions pass, and no line of a solution is in it."
    write_site(directory, files)
    size_mb = sum(map(len, files.values())) / _BYTES_PER_MB
    return [
        f"Wrote {directory} ({size_mb:.1f} MB): {describe_contents(site_key)}.",
        verdict,
        *describe_starters(site_key),
    ]


def _load_course_key(course: Course, settings: config.Settings) -> AnswerKey:
    """Return the result of `build_course_key`, which is cached until any of its inputs changes."""
    stub_paths = [course.get_stub_path(f"{name}.py") for name in course.directory_by_exercise]
    digest = compute_digest(
        course.compute_fingerprint().encode(),
        repr(settings.apply_to_limits()).encode(),
        *(path.read_bytes() for path in stub_paths if path.exists()),
    )
    cache_path = get_cache_directory() / f"site-{digest}.key"
    require_installed(settings.imports)
    with suppress(OSError, UserError):  # A missing or damaged key is rebuilt.
        return read_key(cache_path)
    key = build_course_key(course, settings)
    write_cached_key(cache_path, key)
    return key


def _remove_other_solutions(key: AnswerKey) -> AnswerKey:
    """Return `key` with only its required exercises' solutions. Others may be graded later."""
    names = {name for exercise in key.required_exercises for name in exercise.function_names}
    references = {name: each for name, each in key.references.items() if name in names}
    return replace(key, references=references)


def _read_sources(course: Course, key: AnswerKey) -> dict[str, bytes]:
    """Return the lessons and the stubs of the required exercises of `key`, by path.

    They are searched too, because Markdown can alter a line of code: `a*b*c` loses its asterisks.
    """
    paths = [
        course.get_stub_path(exercise.name + suffix)
        for exercise in key.required_exercises
        for suffix in (".md", ".py")
    ]
    return {f"exercises/{path.name}": path.read_bytes() for path in paths if path.exists()}


def _verify_stubs(course: Course, course_key: AnswerKey, site_key: AnswerKey) -> None:
    """Raise UserError if someone has started to solve a stub that `site_key` requires."""
    with tempfile.TemporaryDirectory() as stubs_directory:
        for exercise in site_key.required_exercises:
            if (path := course.get_stub_path(f"{exercise.name}.py")).exists():
                path.copy_into(stubs_directory)
        require_unsolved_stubs(Path(stubs_directory), course_key, course)
