"""Builds an answer key: runs a course's solutions on the inputs of its checks."""

# These import the whole grading pipeline.
__lazy_modules__ = [
    "grader.authoring.starters",
    "grader.authoring.validation",
    "grader.sandbox.sandbox",
]

import re
from pathlib import Path

import numpy as np

from grader.authoring.code_rules import add_code_rules
from grader.authoring.data_access import enter_data_directory
from grader.authoring.function_builder import build_function
from grader.authoring.loader import build_exercise, load_course, read_course_title
from grader.authoring.pandas_setting import record_pandas_use
from grader.authoring.parallel_build import build_kit_functions
from grader.authoring.questions import collect_questions
from grader.authoring.references import extract_reference
from grader.authoring.starters import add_starters
from grader.authoring.validation import validate_course
from grader.authoring.variables import build_variable
from grader.course import Course
from grader.models.answer_key import KEY_FORMAT, AnswerKey, BuildRequest
from grader.sandbox.sandbox import Sandbox

_NUMBER_LITERAL_PATTERN = re.compile(r"(?<![\w.])\d+(?:_\d+)*(?:\.\d+)?(?:e-?\d+)?")


@np.errstate(all="ignore")
def build_answer_key(course: Course, request: BuildRequest) -> AnswerKey:
    """Return the key of `course`. This imports the course's code into the current process."""
    key = AnswerKey(
        format=KEY_FORMAT,
        seed=request.seed,
        fingerprint=request.fingerprint,
        title=read_course_title(course),
        exercises=[],
        functions=[],
        final_checks=[],
        references={},
        data_files=course.read_data_files(),
    )
    with enter_data_directory(course, key.data_files):
        _add_exercises(key, course, request)
        if request.should_validate or course.custom_directory:
            _run_sandboxed_steps(key, course, request)
    return key


def _add_exercises(key: AnswerKey, course: Course, request: BuildRequest) -> None:
    """Add each exercise of `course` to `key`."""
    specs_by_exercise = load_course(course)
    key.questions = collect_questions(specs_by_exercise)
    key.exercises = [build_exercise(course, name) for name in specs_by_exercise]
    kit_functions = build_kit_functions(course, key.exercises, request)
    for exercise in key.exercises:
        stub_path = course.get_file_path("exercises", exercise.name)
        for spec in specs_by_exercise[exercise.name]:
            if spec.variable:
                key.references[spec.name] = extract_reference(course, exercise.name, spec.name)
                key.functions.append(build_variable(spec, exercise.name, stub_path))
                continue
            function = kit_functions.get(spec.name) or build_function(spec, exercise, request)
            if spec.driver:
                key.final_checks.append(function)
                continue
            reference = extract_reference(course, exercise.name, spec.name)
            function.stub_numbers = _find_stub_numbers(reference.source, stub_path)
            add_code_rules(function, spec, reference=reference, course=course)
            key.references[spec.name] = reference
            key.functions.append(function)
    record_pandas_use(course, key, request.limits.imports)


def _run_sandboxed_steps(key: AnswerKey, course: Course, request: BuildRequest) -> None:
    """Validate `key` and add its starters. Both share a fork server, which is slow to start."""
    with Sandbox(request.limits) as sandbox:
        if request.should_validate:
            validate_course(course, key, request, sandbox)
        if course.custom_directory:
            add_starters(course, key, request, sandbox)


def _find_stub_numbers(solution_source: str, stub_path: Path) -> list[float]:
    """Return the numbers in `solution_source` that are also in the stub.

    A handout's key stores them, so a number that is only in the solution would leak it.
    """
    stub_source = stub_path.read_text("utf-8", "replace") if stub_path.is_file() else ""
    solution_numbers = set(map(float, _NUMBER_LITERAL_PATTERN.findall(solution_source)))
    stub_numbers = set(map(float, _NUMBER_LITERAL_PATTERN.findall(stub_source)))
    return sorted(solution_numbers & stub_numbers)
