"""Builds a course of one exercise, ex90_fit, in the test's own process."""

import sys
from contextlib import contextmanager, nullcontext

import pytest

from grader.authoring import api, builder, questions
from grader.authoring.errors import CourseDefinitionError, describe_course_error
from grader.course import Course
from grader.models.answer_key import BuildRequest, Limits
from tests.helpers import write_files


@contextmanager
def isolate_course(directory, sandbox):
    """Let this process build the course in `directory`, without the kit's exercises."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(Course, "directories", [directory])
        monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
        monkeypatch.setattr(builder, "Sandbox", lambda limits: nullcontext(sandbox))
        try:
            yield
        finally:
            api.specs_by_exercise.pop("ex90_fit", None)
            questions.question_specs.clear()
            for name in ("ex90_fit", "checks", "checks.ex90_fit"):
                sys.modules.pop(name, None)


def build_course_key(directory, sandbox, **sources):
    """Return the key of a course with `sources` by directory name, or else its error message."""
    write_files(directory, {f"{name}/ex90_fit.py": source for name, source in sources.items()})
    course = Course(directory)
    request = BuildRequest(0, "", str(directory), Limits(), should_validate=True, previous_key=None)
    with isolate_course(directory, sandbox):
        try:
            return builder.build_answer_key(course, request)
        except CourseDefinitionError as error:
            return describe_course_error(error, course)
