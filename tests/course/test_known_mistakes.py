"""The course's known mistakes and hints. The mistakes are also a mutation test of the checks."""

import numpy as np
import pytest
from msgspec.structs import replace

from grader.answer_key.cache import build_key
from grader.authoring.loader import load_course
from grader.authoring.variants import run_variant
from grader.course import Course
from grader.diagnosis.known_mistakes import match_known_mistake
from grader.diagnosis.messages import load_catalog
from grader.grading.case_runner import run_tests
from grader.grading.pipeline import SubmissionGrader
from tests.helpers import SOLUTIONS, build_submission

FUNCTION_SPECS = [spec for specs in load_course(Course()).values() for spec in specs]


def drop_slow_cases(check):
    if check.is_long_running or check.is_public:
        return replace(check, cases=[])
    return replace(check, cases=[case for case in check.cases if not case.exceeded_size])


@np.errstate(all="ignore")
def diagnose_implementation(function, spec, implementation):
    """Run `implementation` in this process, and return the id of the known mistake it matches."""
    aspect_by_args_id = {
        id(case.args): check_spec.aspect
        for check, check_spec in zip(function.checks, spec.checks, strict=True)
        for case in check.cases
    }

    def call_implementation(calls, timeouts, is_large_case=False):
        return [
            run_variant(spec, implementation, args, aspect_by_args_id[id(args)])[0]
            for args in calls
        ]

    fast_checks = list(map(drop_slow_cases, function.checks))
    test_run = run_tests(replace(function, checks=fast_checks), call_implementation)
    if test_run.passed:
        return None
    diagnosis = match_known_mistake(test_run)
    return diagnosis.advice.id if diagnosis else None


def find_misdiagnosed_mistakes(answer_key):
    """Return (function name, expected id, actual id) for each mistake that is not recognized."""
    assert sum(len(spec.mistakes) for spec in FUNCTION_SPECS) > 200
    misdiagnosed = []
    for spec in FUNCTION_SPECS:
        function = answer_key.get_function(spec.name)
        for advice, implementation in spec.mistakes:
            actual_id = diagnose_implementation(function, spec, implementation)
            if actual_id != advice.id:
                misdiagnosed.append((spec.name, advice.id, actual_id))
    return misdiagnosed


def collect_hint_sequences(function):
    """Return every sequence of hints that a learner may see for `function`."""
    all_advice = [*(mistake.advice for mistake in function.mistakes), *load_catalog().values()]
    return [function.hints, *(advice.hints for advice in all_advice)]


@pytest.mark.parametrize("seed", [0, 11, 2**50])
def test_every_known_mistake_fails_and_gets_its_own_diagnosis(seed):
    assert find_misdiagnosed_mistakes(build_key(seed)) == []


def test_every_hint_sequence_has_three_hints(answer_key):
    for function in answer_key.functions:
        assert set(map(len, collect_hint_sequences(function))) == {3}, function.name


def test_no_hint_contains_a_line_of_the_solution(answer_key):
    for function in answer_key.functions:
        hints = [hint for sequence in collect_hint_sequences(function) for hint in sequence]
        body_lines = [line.strip() for line in SOLUTIONS[function.name].splitlines()[1:]]
        long_lines = [line.removeprefix("return ") for line in body_lines if len(line) > 20]
        assert [line for line in long_lines if any(line in hint for hint in hints)] == []


@pytest.mark.parametrize(
    ("name", "body", "mistake_id"),
    [
        ("mse", "return 3 * solution(X, y, t)", "constant-factor"),
        ("mse", "return solution(X, y, t) + 7", "constant-offset"),
        ("mse", "return 3 * len(X) * solution(X, y, t)", "row-count-factor"),
        ("mse", "return -solution(X, y, t)", "flipped-sign"),
        ("mse", "print(solution(X, y, t))", "printed-not-returned"),
        ("mse", "calls.append(1)\n    return solution(X, y, t) * len(calls)", "keeps-state"),
        ("mse", "return solution(X, np.arange(len(X)), t)", "ignores-argument"),
        ("mse", "return total", "undefined-name"),
        ("mse_gradient", "return np.tile(solution(X, y, t), 2)", "wrong-shape"),
        ("mse_gradient", "g = solution(X, y, t)\n    y[0] += 1\n    return g", "changes-argument"),
    ],
)
def test_unlisted_mistake_gets_a_general_diagnosis(name, body, mistake_id, core_key, sandbox):
    script = "\n".join(
        [
            "import numpy as np",
            SOLUTIONS["predict"],
            SOLUTIONS[name],
            "calls = []",
            f"solution = {name}",
            f"def {name}(X, y, t):\n    {body}",
        ]
    )
    grader = SubmissionGrader(core_key, build_submission(hw=script), sandbox)
    assert grader.grade_without_search(core_key.get_function(name)).mistake_id == mistake_id
