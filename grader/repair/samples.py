"""Chooses the few test cases on which the search compares variants."""

import math

from grader.repair.fitness import ScreeningCase
from grader.repair.screening import VariantEvaluator

_MAX_FAILING_COUNT = 9
_MAX_PASSING_COUNT = 5


def select_sample(evaluator: VariantEvaluator) -> list[ScreeningCase]:
    """Return some cheap cases that the learner's code fails, and some that it passes.

    The first failure is always among them, even if it is costly.
    """
    test_run = evaluator.test_run
    passed_positions = {
        result.position
        for result in test_run.case_results
        if result.is_correct and result is not test_run.first_failure
    }
    passing_cases = [case for case in evaluator.cheap_cases if case.position in passed_positions]
    failing_cases = [case for case in evaluator.cheap_cases if case not in passing_cases]
    selected_cases = {
        *_pick_evenly(failing_cases, _MAX_FAILING_COUNT),
        *_pick_evenly(passing_cases, _MAX_PASSING_COUNT),
    }
    return [
        case
        for case in evaluator.cases
        if case in selected_cases or case.position == test_run.first_failure.position
    ]


def _pick_evenly(cases: list[ScreeningCase], max_count: int) -> list[ScreeningCase]:
    return cases[:: math.ceil(len(cases) / max_count) or 1]
