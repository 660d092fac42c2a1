"""Which cases are run, and the verdict that each check gets. A Python function is the worker."""

import pytest
from msgspec.structs import replace

from grader.analysis.size_limits import NO_LIMIT
from grader.grading.case_runner import run_tests
from grader.models.call_result import CallError, CallResult, ErrorKind
from grader.models.result_encoding import encode_result
from tests.builders import build_case, build_check, build_function

TIMEOUT = CallResult(error=CallError(ErrorKind.LIMIT_EXCEEDED))


class FakeWorker:
    """Returns each argument, unless `results` has something else for it."""

    def __init__(self, results=None):
        self.results = results or {}
        self.arguments = []
        self.timeouts = []

    def __call__(self, calls, timeouts, is_large_case=False):
        self.timeouts += timeouts
        replies = []
        for (argument,) in calls:
            self.arguments.append(argument)
            replies.append(self.results.get(argument, CallResult(encode_result(argument))))
            if replies[-1].terminated:
                break
        return replies


def build_identity_check(*arguments, **fields):
    """Return a check that expects each argument back. One of 100 or more is a large case."""
    cases = [
        replace(build_case(value, expected=value), exceeded_size=value if value >= 100 else 0)
        for value in arguments
    ]
    return build_check(cases, **fields)


def test_one_incorrect_case_fails_only_its_check():
    function = build_function([build_identity_check(1, 2), build_identity_check(3)])
    test_run = run_tests(function, FakeWorker({2: CallResult(encode_result(0))}))
    assert test_run.check_verdicts == [False, True]
    assert test_run.first_failure.position == (0, 1)


def test_cases_of_a_check_share_one_timeout():
    worker = FakeWorker()
    checks = [build_identity_check(1, 2), build_identity_check(3, timeout_seconds=7.5)]
    run_tests(build_function(checks), worker)
    assert worker.timeouts == [1, 0, 5]


def test_check_after_a_timeout_earns_nothing_but_has_not_failed():
    checks = [build_identity_check(1), build_identity_check(2), build_identity_check(3)]
    test_run = run_tests(build_function(checks), FakeWorker({2: TIMEOUT}))
    assert test_run.check_verdicts == [True, False, False]
    assert test_run.failed_checks == [checks[1]]


def test_mutation_in_any_check_fails_the_check_that_forbids_it():
    checks = [build_identity_check(1), build_identity_check(2, forbids_mutation=True)]
    worker = FakeWorker({1: CallResult(encode_result(1), mutated_arguments=[0])})
    assert run_tests(build_function(checks), worker).check_verdicts == [True, False]


@pytest.mark.parametrize(("size_limit", "expected"), [(NO_LIMIT, [1, 2]), (50, [1, 2, 100])])
def test_large_cases_run_last_and_only_with_a_suspected_limit(size_limit, expected):
    worker = FakeWorker()
    function = build_function([build_identity_check(1, 100), build_identity_check(2)])
    run_tests(function, worker, size_limit)
    assert worker.arguments == expected


def test_incorrect_large_case_fails_its_check():
    function = build_function([build_identity_check(1, 100)])
    test_run = run_tests(function, FakeWorker({100: CallResult(encode_result(50))}), 50)
    assert test_run.check_verdicts == [False]


@pytest.mark.parametrize(("size_limit", "unverified_count"), [(50, 0), (500, 1)])
def test_timeout_of_a_large_case_costs_nothing(size_limit, unverified_count):
    function = build_function([build_identity_check(1, 100, 1000)])
    test_run = run_tests(function, FakeWorker({1000: TIMEOUT}), size_limit)
    assert test_run.passed
    assert len(test_run.unverified_checks) == unverified_count
