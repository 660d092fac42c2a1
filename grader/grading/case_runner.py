"""Runs the test cases of one function, in order, and gives each check its verdict."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from grader.analysis.size_limits import NO_LIMIT, UNKNOWN_LIMIT
from grader.comparison.cases import is_correct_result
from grader.comparison.tables import match_labels
from grader.models.answer_key import DEFAULT_LIMITS, Check, GradedFunction, TestCase
from grader.models.call_result import CallResult, ErrorKind, Verdict, VerdictKind
from grader.models.case_results import CasePosition, CaseResult, TestRun
from grader.models.values import Argument

_RESOURCE_ERROR_KINDS = (ErrorKind.LIMIT_EXCEEDED, ErrorKind.IDLE_TIMEOUT, ErrorKind.NOT_RUN)


class CallFunction(Protocol):
    """Calls the tested function with each of `calls`, as `FunctionRunner.call_function` does."""

    def __call__(
        self, calls: list[list[Argument]], timeouts: Sequence[float], is_large_case: bool = False
    ) -> list[CallResult]: ...


class _PlannedCase(NamedTuple):
    position: CasePosition
    check: Check
    case: TestCase
    timeout_multiplier: float


def run_tests(
    function: GradedFunction,
    call_function: CallFunction,
    size_limit: float = UNKNOWN_LIMIT,
    cpu_seconds: float = DEFAULT_LIMITS.cpu_seconds,
) -> TestRun:
    """Run the checks of `function`. `size_limit` is what static analysis found in its code.

    Large cases are run last, and only in the checks whose verdict they can still change. They are
    skipped if every other case passes and `size_limit` is NO_LIMIT.
    """
    ordinary_cases = _plan_cases(function, cpu_seconds, is_large=False)
    # The first case of a check starts a timeout, which the others share.
    timeouts = [
        planned.timeout_multiplier if planned.position[1] == 0 else 0 for planned in ordinary_cases
    ]
    call_results = call_function([planned.case.args for planned in ordinary_cases], timeouts)
    # A terminated call is the last, because each further one could use up a whole timeout.
    case_results = list(map(_judge_case, ordinary_cases, call_results))
    _reject_constant_results(case_results)
    unreached_indices = {planned.position[0] for planned in ordinary_cases[len(case_results) :]}
    verdicts = _judge_checks(function, case_results, unreached_indices)
    if size_limit == NO_LIMIT and all(verdicts):
        return TestRun(function, case_results, verdicts)

    unverified_checks = []
    large_cases = _plan_cases(function, cpu_seconds, is_large=True)
    for check_index, group in groupby(large_cases, lambda planned: planned.position[0]):
        if verdicts[check_index]:
            large_results, is_verified = _run_large_cases(list(group), call_function, size_limit)
            case_results += large_results
            if not is_verified:
                unverified_checks.append(function.checks[check_index])
    case_results.sort(key=lambda case_result: case_result.position)
    verdicts = _judge_checks(function, case_results, unreached_indices)
    return TestRun(function, case_results, verdicts, unverified_checks)


def _plan_cases(function: GradedFunction, cpu_seconds: float, is_large: bool) -> list[_PlannedCase]:
    """Return either the large or the ordinary cases of `function`."""
    return [
        _PlannedCase(
            (check_index, case_index), check, case, check.compute_timeout_multiplier(cpu_seconds)
        )
        for check_index, check in enumerate(function.checks)
        for case_index, case in enumerate(check.cases)
        if bool(case.exceeded_size) == is_large
    ]


def _run_large_cases(
    planned_cases: list[_PlannedCase], call_function: CallFunction, size_limit: float
) -> tuple[list[CaseResult], bool]:
    """Run one check's large cases, smallest first, until one does not pass.

    Returns their results, and whether the check is verified. A case that runs out of time, memory
    or stack has no result, so it costs nothing. It leaves the check unverified, unless a smaller
    case has already exceeded `size_limit`.
    """
    case_results: list[CaseResult] = []
    verified_size = 0
    for planned in planned_cases:
        timeouts = [planned.timeout_multiplier]
        (call_result,) = call_function([planned.case.args], timeouts, is_large_case=True)
        error = call_result.error
        if error and (error.kind in _RESOURCE_ERROR_KINDS or error.name == "RecursionError"):
            return case_results, verified_size >= size_limit
        case_results.append(_judge_case(planned, call_result))
        if not case_results[-1].is_correct:
            break
        verified_size = planned.case.exceeded_size
    return case_results, True


def _judge_case(planned: _PlannedCase, call_result: CallResult) -> CaseResult:
    if not planned.case.is_validated:  # The diagnosis then sees an array where it expects one.
        call_result.value = match_labels(call_result.value, planned.case.expected)
    is_correct = is_correct_result(call_result, planned.case, planned.check.compared_length)
    return CaseResult(planned.position, planned.check, planned.case, call_result, is_correct)


def _reject_constant_results(case_results: list[CaseResult]) -> None:
    """In `case_results`, fail the last case of a `varies` check whose results are all equal."""
    for index, last in enumerate(case_results):
        call_count = len(last.check.cases)
        if not last.check.requires_variation or last.position[1] != call_count - 1:
            continue
        repeats = case_results[index + 1 - call_count : index + 1]
        value = last.call_result.value
        if all(each.is_correct and each.call_result.value == value for each in repeats):
            message = f"{call_count} calls with these arguments all returned the same result"
            last.call_result.verdict = Verdict(VerdictKind.FAILED, message)
            case_results[index] = last._replace(is_correct=False)


def _judge_checks(
    function: GradedFunction, case_results: list[CaseResult], unreached_indices: set[int]
) -> list[bool]:
    """Return whether each check passed. One whose index is in `unreached_indices` did not."""
    failed_indices = unreached_indices | {
        case_result.position[0] for case_result in case_results if not case_result.is_correct
    }
    has_mutation = any(case_result.call_result.mutated_arguments for case_result in case_results)
    return [
        index not in failed_indices and not (has_mutation and check.forbids_mutation)
        for index, check in enumerate(function.checks)
    ]
