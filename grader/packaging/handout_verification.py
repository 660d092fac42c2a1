"""Verifies a handout: its stubs are unsolved, it leaks no solution, and it grades correctly."""

import ast
import re
import string
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.course import Course
from grader.errors import InternalError, UserError
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import AnswerKey
from grader.packaging.starter_verification import (
    join_starter_code,
    locate_stub_definition,
    require_no_renamed_solution,
)
from grader.reporting.function_feedback import is_started
from grader.sandbox.sandbox import Sandbox
from grader.submission.loader import load_submission

_MIN_KEY_LEAK_BYTES = 12  # A shorter statement could occur in the data of a key by chance.
_ARITHMETIC_PATTERN = re.compile(r"[-+*/@%]")
_PYTEST_PASSED_STATUS = 0
_PYTEST_FAILED_STATUS = 1


def verify_handout(
    directory: Path,
    course_key: AnswerKey,
    course: Course,
    *,
    scratch_directory: Path,
    has_functions: bool = True,
) -> None:
    """Raise unless the handout in `directory` is fit to distribute.

    `course_key` has every exercise of `course`, with its reference code. The solutions are copied
    into `scratch_directory`. Without `has_functions`, the handout has only written questions.
    """
    stubs_directory = directory / "exercises"
    require_unsolved_stubs(stubs_directory, course_key, course)
    require_no_renamed_solution(course, course_key)
    if leaks := find_leaks(directory, course_key):
        raise UserError(
            f"No handout was made, because {leaks[0]}. Remove that line, or rewrite that solution."
        )
    if not has_functions:
        return
    solutions_directory = scratch_directory / "solutions"
    _copy_solutions(course, solutions_directory)
    with ThreadPoolExecutor() as executor:  # Each run is a process, so the two overlap.
        stubs_run = executor.submit(
            _require_pytest_status, directory, stubs_directory, _PYTEST_FAILED_STATUS
        )
        _require_pytest_status(directory, solutions_directory, _PYTEST_PASSED_STATUS)
        stubs_run.result()


def find_leaks(directory: Path, key: AnswerKey) -> list[str]:
    """Return the messages of `find_leaked_statements` for the files under `directory`."""
    files = (
        (str(path.relative_to(directory)), path.read_bytes())
        for path in sorted(directory.rglob("*"))
        if path.is_file() and not _is_grader_source(path, directory)
    )
    return find_leaked_statements(files, key)


def find_leaked_statements(files: Iterable[tuple[str, bytes]], key: AnswerKey) -> list[str]:
    """Return a message for each statement of `key.references` in each (name, content) of `files`.

    Whitespace is ignored. A statement that the starter code has too is no leak. Validators are
    skipped, because the build has examined them, and allows a common line such as `n = x.shape[0]`.
    """
    starter_code = "\n".join([join_starter_code(key), *_list_scenario_calls(key)])
    statements = sorted(
        (function_name, statement)
        for function_name, reference in key.references.items()
        for statement in _extract_distinctive_statements(reference.source, starter_code)
    )
    validator_sources = [
        _remove_whitespace(function.validator.script.source.encode())
        for function in key.functions + key.final_checks
        if function.validator
    ]
    leaks = []
    for file_name, file_content in files:
        content = _remove_whitespace(file_content)
        for source in validator_sources:
            content = content.replace(source, b"")
        min_bytes = _MIN_KEY_LEAK_BYTES if file_name.endswith(".key") else 0
        for function_name, statement in statements:
            if len(statement) >= min_bytes and statement in content:
                leaks.append(f"{file_name} has a line of {function_name}")
    return leaks


def _remove_whitespace(content: bytes) -> bytes:
    return content.translate(None, delete=string.whitespace.encode())


def _list_scenario_calls(key: AnswerKey) -> list[str]:
    """Return the scenarios' lines that have no arithmetic. A solution may use a class just so."""
    return [
        line
        for function in key.functions
        if function.scenario
        for line in (*function.scenario.script.source.split("\n"), *function.scenario.lines)
        if not _ARITHMETIC_PATTERN.search(line)
    ]


def _extract_distinctive_statements(source: str, starter_code: str) -> set[bytes]:
    """Return the simple statements with an operator or an attribute, without their whitespace.

    Those that `starter_code` contains are omitted.
    """
    return {
        _remove_whitespace((ast.get_source_segment(source, node) or "").encode())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Return | ast.Assign | ast.Expr)
        and any(isinstance(child, ast.BinOp | ast.Attribute) for child in ast.walk(node))
        and ast.unparse(node) not in starter_code
    }


def _is_grader_source(path: Path, handout_directory: Path) -> bool:
    """Return whether `path` is the same for every course, so that a match in it is by chance."""
    if path.parent == handout_directory and path.suffix == ".py":
        return True
    return path.is_relative_to(handout_directory / "grader") and path.suffix != ".key"


def require_unsolved_stubs(stubs_directory: Path, key: AnswerKey, course: Course) -> None:
    """Raise UserError if someone has started to solve a function in `stubs_directory`."""
    with Sandbox(key.limits) as sandbox:
        stubs = load_submission(stubs_directory)
        results = SubmissionGrader(key, stubs, sandbox).grade_submission().functions
    if started_names := [name for name, result in results.items() if is_started(result)]:
        location = locate_stub_definition(course, key, started_names[0])
        raise UserError(
            f"{location} has implemented functions ({', '.join(started_names)}), which learners "
            "would receive. Starter code must fail a check, even without its placeholders. "
            "Restore the stubs, or make the handout from a fresh copy of the kit."
        )


def _copy_solutions(course: Course, destination: Path) -> None:
    """Copy the solutions of `course` to `destination`. An instructor's replace the kit's."""
    for course_directory in reversed(course.directories):
        for path in course_directory.glob("solutions/*.py"):
            if path.stem.isidentifier():  # An editor's backup copy is not a module.
                write_atomically(destination / path.name, path.read_bytes())


def _require_pytest_status(directory: Path, submission_path: Path, expected_status: int) -> None:
    """Raise InternalError unless `pytest grader` in `directory` exits with `expected_status`."""
    # With -m, the handout's own copy of the grader is the one that runs.
    command = [sys.executable, "-B", "-m", "pytest", "grader", "-p", "no:cacheprovider"]
    completed = subprocess.run(
        [*command, f"--submission={submission_path}"], cwd=directory, capture_output=True
    )
    if completed.returncode != expected_status:
        output = (completed.stdout + completed.stderr).decode(errors="replace")
        raise InternalError(f"The handout grades {submission_path} incorrectly:\n{output}")
