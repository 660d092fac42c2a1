import pytest

from grader.grading.pipeline import SubmissionGrader
from tests.helpers import Answer, build_answer_submission


@pytest.fixture
def grade_function(answer_key, sandbox):
    """A function that returns the FunctionResult of `source` as the function called `name`."""

    def grade_function(name, source, key=answer_key):
        submission = build_answer_submission(Answer(name, "", source))
        return SubmissionGrader(key, submission, sandbox).grade_function(key.get_function(name))

    return grade_function
