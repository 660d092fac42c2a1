"""Applies the CodeRules of a function to the verdicts of its test run."""

__lazy_modules__ = ["grader.analysis.forbidden_calls"]

from dataclasses import replace

from grader.analysis.forbidden_calls import find_forbidden_call
from grader.models.call_result import Definition
from grader.models.case_results import TestRun
from grader.models.code_rules import RowLoop
from grader.models.submission import Submission


def enforce_forbidden_names(
    test_run: TestRun, definition: Definition | None, submission: Submission
) -> TestRun:
    """Return `test_run` with every check failed, if a call or `definition` has a forbidden use."""
    rules = test_run.function.rules
    assert rules
    use = next((each.forbidden_use for each in test_run.call_results if each.forbidden_use), None)
    if use is None and definition:
        use = find_forbidden_call(submission, definition.span, rules.enforced_names)
    if use is None:
        return test_run
    return replace(
        test_run, check_verdicts=[False] * len(test_run.check_verdicts), forbidden_use=use
    )


def add_row_loop(test_run: TestRun, loop: RowLoop) -> TestRun:
    """Return `test_run` with its check of vectorization failed by `loop`."""
    verdicts = [
        passed and not check.forbids_row_loops
        for check, passed in zip(test_run.function.checks, test_run.check_verdicts, strict=True)
    ]
    return replace(test_run, check_verdicts=verdicts, row_loop=loop)
