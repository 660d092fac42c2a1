"""Grades a function `f` against a reference that the test supplies."""

import copy
import inspect

import pytest
from msgspec.structs import replace

from grader.grading import pipeline
from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Exercise, ParameterProbe
from tests.builders import build_case, build_check, build_function
from tests.helpers import build_submission


@pytest.fixture
def grade_against(core_key, sandbox, monkeypatch):
    """A function that returns the FunctionResult of `source`, when the search finds no patch.

    Each of `calls` is a tuple of arguments. `reference` needs its parameters, except `optional`.
    """
    monkeypatch.setattr(pipeline, "search_for_patch", lambda *args, **kwargs: None)

    def grade_against(source, reference, calls, optional=(), forbids_mutation=False, **files):
        parameters = list(inspect.signature(reference).parameters)
        cases = [build_case(*args, expected=reference(*copy.deepcopy(args))) for args in calls]
        function = build_function(
            [build_check(cases, forbids_mutation=forbids_mutation)],
            parameters=parameters,
            probes=[ParameterProbe(name, []) for name in parameters if name not in optional],
        )
        exercise = Exercise(function.exercise, "", is_core=True, function_names=["f"], imports=[])
        key = replace(core_key, exercises=[exercise], functions=[function], references={})
        grader = SubmissionGrader(key, build_submission(hw=source, **files), sandbox)
        return grader.grade_function(function)

    return grade_against
