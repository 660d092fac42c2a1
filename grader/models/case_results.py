"""The results of running the test cases of one function."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from grader.models.answer_key import Check, GradedFunction, TestCase
from grader.models.call_result import CallResult, ErrorKind
from grader.models.code_rules import ForbiddenUse, RowLoop

CasePosition = tuple[int, int]  # The index of a check, and the index of one of its cases.


class CaseResult(NamedTuple):
    """One test case, with what the learner's function did on it."""

    position: CasePosition
    check: Check
    case: TestCase
    call_result: CallResult
    is_correct: bool  # Of the value or the plot. It may still have mutated an argument.


@dataclass(frozen=True)
class TestRun:
    """One run of all the checks of `function`."""

    function: GradedFunction
    case_results: list[CaseResult]  # By position. Cases after a terminated call are missing.
    check_verdicts: list[bool]  # For each of `function.checks`, whether it passed.
    # The checks with a large case that ran out of time, memory or stack, which costs no points.
    unverified_checks: list[Check] = field(default_factory=list)
    forbidden_use: ForbiddenUse | None = None  # It fails every check.
    row_loop: RowLoop | None = None  # It fails the check that forbids row loops.

    @property
    def passed(self) -> bool:
        return all(self.check_verdicts)

    @property
    def call_results(self) -> list[CallResult]:
        return [case_result.call_result for case_result in self.case_results]

    @property
    def terminated(self) -> bool:
        """Whether any call was killed or never started."""
        return any(call_result.terminated for call_result in self.call_results)

    @property
    def first_mutation(self) -> CaseResult | None:
        """The first case in which the function mutated an argument."""
        for case_result in self.case_results:
            if case_result.call_result.mutated_arguments:
                return case_result
        return None

    @cached_property
    def first_failure(self) -> CaseResult:
        """The case that feedback shows: the first incorrect one of the first check that failed.

        If that check has none, it is the first mutation, or else the last case that was run.
        """
        check_index = self.check_verdicts.index(False)
        for case_result in self.case_results:
            if case_result.position[0] == check_index and not case_result.is_correct:
                return case_result
        return self.first_mutation or self.case_results[-1]

    @property
    def failed_by_mutation(self) -> bool:
        """Whether `first_failure` has the correct value, but mutated an argument."""
        return self.first_failure.is_correct

    @property
    def failed_by_rule(self) -> bool:
        """Whether it uses a forbidden name, or has no fault but that it is not vectorized."""
        if self.row_loop and self.check_verdicts.count(False) == 1:
            return all(case_result.is_correct for case_result in self.case_results)
        return self.forbidden_use is not None

    @property
    def has_correct_behavior(self) -> bool:
        """Whether it passed or broke only a rule, so that it causes no fault in a caller."""
        is_correct = all(case_result.is_correct for case_result in self.case_results)
        return self.passed or (self.failed_by_rule and is_correct and not self.first_mutation)

    @property
    def is_too_slow(self) -> bool:
        """Whether every case was correct until one of a long-running check exceeded a limit."""
        *earlier_results, last_result = self.case_results
        error = last_result.call_result.error
        return (
            error is not None
            and error.kind == ErrorKind.LIMIT_EXCEEDED
            and last_result.check.is_long_running
            and all(case_result.is_correct for case_result in earlier_results)
        )

    @cached_property
    def failed_checks(self) -> list[Check]:
        """The checks that were seen to fail.

        Another check may also have a false verdict: it was not reached, or it forbids mutation or
        row loops and only its value was incorrect.
        """
        if self.forbidden_use:
            return self.function.checks
        incorrect_indices = {
            case_result.position[0]
            for case_result in self.case_results
            if not case_result.is_correct
        }
        checks = []
        for index, check in enumerate(self.function.checks):
            if check.forbids_mutation:
                has_failed = self.first_mutation is not None
            elif check.forbids_row_loops:
                has_failed = self.row_loop is not None
            else:
                has_failed = index in incorrect_indices
            if has_failed:
                checks.append(check)
        return checks or [self.first_failure.check]
