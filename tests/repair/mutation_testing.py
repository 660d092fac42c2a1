"""Applies the repair operators to a correct answer, to find edits that the checks do not catch."""

import re
from typing import NamedTuple

from grader.grading.pipeline import SubmissionGrader
from grader.grading.runner import FunctionRunner
from grader.models.call_result import CallProfile
from grader.repair.candidates import FailedCall, generate_candidates
from grader.repair.extraction import extract_fragments
from grader.repair.patch import build_patch
from grader.repair.screening import MAX_WORK, VariantEvaluator
from grader.repair.variant import Variant
from tests.helpers import build_answer_submission


class Survivor(NamedTuple):
    """An edit of a correct answer that still passes every check."""

    mistake_id: str
    diff_lines: list[str]


def find_surviving_mutations(key, sandbox, answer, max_count=400):
    """Return how many single edits of `answer` were tried, and a Survivor for each that passes."""
    grader = SubmissionGrader(key, build_answer_submission(answer), sandbox)
    function = key.get_function(answer.function)
    assert grader.grade_function(function).status == "passed"
    definition = grader.runner.load_result.definitions[function.name]
    run = grader.runs[function.name]
    runner = FunctionRunner(grader.runner, function, run.options)
    fragments = extract_fragments(definition, grader.submission)
    evaluator = VariantEvaluator(runner, run.test_run)
    first_case = evaluator.cheap_cases[0]
    call = FailedCall(function, first_case.case, CallProfile())
    candidates = generate_candidates(fragments, definition.related_functions, call)
    candidates = [candidate for candidate in candidates if len(candidate) == 1][:max_count]
    survivors = []
    for variant in map(Variant(fragments).extend, candidates):
        evaluator.reset_budget(MAX_WORK)
        is_promising = evaluator.filter_variants([variant], [first_case])
        if is_promising and not evaluator.find_failing_cases(variant):
            diff_lines = build_patch(variant, run.test_run).diff_text.split("\n")[1:]
            diff_lines = [re.sub(r"\s+\d*\s*\|\s*", " ", line).strip() for line in diff_lines]
            survivors.append(Survivor(variant.mutations[0].mistake_id, diff_lines))
    return len(candidates), survivors
