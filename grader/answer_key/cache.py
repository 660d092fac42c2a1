"""Provides answer keys: from a handout, from the user's cache, or from the key builder process."""

import secrets
import warnings
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from grader.answer_key.builder_process import run_key_builder
from grader.answer_key.serialization import read_key, write_key
from grader.course import Course, find_course, read_file_stamp
from grader.errors import CourseWarning, UserError
from grader.models.answer_key import DEFAULT_LIMITS, AnswerKey, BuildRequest, BuildResult, Limits
from grader.paths import BUNDLED_KEY_PATH, KIT_DIRECTORY, get_cache_directory

PUBLIC_SEED = 0
_MAX_CACHED_KEY_COUNT = 10
_SECRET_SEED_BITS = 52  # Every JSON reader represents an integer of this size exactly.


def load_public_key(
    directory: Path, seed: int | None = None, limits: Limits = DEFAULT_LIMITS
) -> AnswerKey:
    """Return the bundled key if `directory` is a handout, or else the key of its course.

    Without `seed`, a course's key uses PUBLIC_SEED and is cached.
    """
    if (directory / BUNDLED_KEY_PATH).exists():
        if seed is not None:
            raise UserError("A handout has one fixed set of test cases. Remove --seed.")
        return _read_shared_key(directory / BUNDLED_KEY_PATH)
    if not (KIT_DIRECTORY / "checks").is_dir():
        raise UserError(
            f"{directory} is not a handout directory: it has no {BUNDLED_KEY_PATH}. Run the "
            "command in your handout directory."
        )
    course = find_course(directory)
    if seed is None:
        return _load_cached_key(course, limits)
    key = build_key(seed, course, limits=limits, stubs_may_have_attempts=True)
    if any(function.starters for function in key.functions):
        cached_key = _load_cached_key(course, limits)
        for function in key.functions:  # The stubs may have been edited since that was built.
            function.starters = cached_key.get_function(function.name).starters
    return key


def get_cache_path(course: Course) -> Path:
    """Return the path of the key that `load_public_key` returns for `course`."""
    return get_cache_directory() / f"{course.compute_cache_id()}.key"


def write_cached_key(cache_path: Path, key: AnswerKey) -> None:
    with suppress(OSError):  # Without a cache, grading is only slower.
        write_key(cache_path, key)
        _delete_oldest_keys(cache_path.parent)


def build_key(
    seed: int,
    course: Course | None = None,
    previous_key: AnswerKey | None = None,
    limits: Limits = DEFAULT_LIMITS,
    should_validate: bool = False,
    stubs_may_have_attempts: bool = False,
) -> AnswerKey:
    """Build the key of `course`, which defaults to the kit's, with inputs generated from `seed`.

    A check keeps its inputs from `previous_key` if its generator is unchanged. An instructor's
    course is always validated, and the kit's only if `should_validate`. Validation runs the
    solutions within `limits`. `authoring.starters` explains `stubs_may_have_attempts`.
    """
    course = course or Course()
    course_directory = str(course.custom_directory) if course.custom_directory else None
    request = BuildRequest(
        seed=seed,
        fingerprint=course.compute_fingerprint(),
        course_directory=course_directory,
        limits=limits,
        should_validate=should_validate or course_directory is not None,
        previous_key=previous_key,
        stubs_may_have_attempts=stubs_may_have_attempts,
    )
    encoded_result = run_key_builder(msgspec.msgpack.encode(request))
    result = msgspec.msgpack.decode(encoded_result, type=BuildResult)
    for message in result.warnings:
        warnings.warn(message, CourseWarning, stacklevel=1)
    return result.key


def generate_secret_seed() -> int:
    return secrets.randbits(_SECRET_SEED_BITS)


def _load_cached_key(course: Course, limits: Limits) -> AnswerKey:
    cache_path = get_cache_path(course)
    with suppress(OSError, UserError):  # A missing or damaged key is rebuilt.
        return _read_shared_key(cache_path)
    key = build_key(PUBLIC_SEED, course, limits=limits, stubs_may_have_attempts=True)
    write_cached_key(cache_path, key)
    return key


def _read_shared_key(path: Path) -> AnswerKey:
    """Return the key at `path`, decoded once for all of a notebook's commands. Do not mutate it."""
    return _read_key_version(path.absolute(), read_file_stamp(path))


@lru_cache(maxsize=1)
def _read_key_version(path: Path, file_stamp: bytes) -> AnswerKey:
    return read_key(path)


def _delete_oldest_keys(cache_directory: Path) -> None:
    paths = sorted(cache_directory.glob("*.key"), key=lambda path: path.stat().st_mtime)
    for path in paths[:-_MAX_CACHED_KEY_COUNT]:
        path.unlink()
