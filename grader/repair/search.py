"""Searches for a patch of a failing function, or else for the location of its fault."""

from contextlib import suppress
from itertools import batched

from grader.analysis.starter_code import GivenCode
from grader.models.call_result import Definition
from grader.models.case_results import TestRun
from grader.models.submission import Submission
from grader.repair.best_first import BATCH_SIZE, BestFirstSearch, PredictMistakes
from grader.repair.extraction import extract_fragments, is_trivial
from grader.repair.given_lines import keeps_given_lines
from grader.repair.method_indentation import align_method, is_misaligned_method
from grader.repair.patch import Patch, build_partial_patch, build_patch
from grader.repair.screening import MAX_WORK, BudgetExhausted, PatchRunner, VariantEvaluator
from grader.repair.simplifications import list_deletion_variants, list_shorter_variants
from grader.repair.variant import Variant

_FOLLOW_UP_WORK = MAX_WORK // 3  # For each list of variants that is tried after the search.
_MIN_PARTIAL_PROGRESS = 0.04  # For an edit that does not pass to be shown as a fault's location.


def search_for_patch(
    runner: PatchRunner,
    test_run: TestRun,
    *,
    definition: Definition,
    submission: Submission,
    predict_mistakes: PredictMistakes,
    given_code: GivenCode,
) -> Patch | None:
    """Return a verified patch for the function that failed `test_run`, a partial one, or None.

    `predict_mistakes` gives the mistake ids of the edits to try early, from a variant's results.
    """
    fragments = extract_fragments(definition, submission)
    if not fragments or is_trivial(fragments[0]):
        return None
    if is_misaligned_method(definition, fragments[0]):
        return align_method(runner, fragments)
    evaluator = VariantEvaluator(runner, test_run)
    search = BestFirstSearch(
        evaluator, Variant(fragments), definition.related_functions, predict_mistakes, given_code
    )
    node = None
    with suppress(BudgetExhausted, RecursionError):  # An edit may nest the code too deeply.
        node = search.find_passing_node()
    variant = None
    if node:
        shorter_variants = list(list_shorter_variants(node, search.root.variant))
        variant = _find_first_passing(search, shorter_variants) or node.variant

    deferred_variants = [
        deferred
        for deferred in search.evaluator.real_matplotlib_variants
        if deferred.steps and (variant is None or deferred.edit_count < variant.edit_count)
    ]
    if deferred_variants:
        runner.use_real_matplotlib()
        variant = _find_first_passing(search, deferred_variants) or variant

    if variant is None:
        runner.restart_worker()  # A candidate may have changed the learner's globals.
        return _find_partial_patch(search)
    mutations = [each[0] for each in search.root.candidates or [] if len(each) == 1]
    deletion_variants = [
        deletion
        for deletion in list_deletion_variants(variant, search.root.variant, mutations)
        if keeps_given_lines(deletion.steps[0][0], given_code)
    ]
    return build_patch(
        _find_first_passing(search, deletion_variants) or variant, test_run, given_code
    )


def _find_first_passing(search: BestFirstSearch, variants: list[Variant]) -> Variant | None:
    """Return the one of `variants` with the fewest edits that passes, within a new budget."""
    root = search.root
    evaluator = search.evaluator
    evaluator.reset_budget(_FOLLOW_UP_WORK)
    variants = sorted(variants, key=lambda variant: variant.edit_count)
    failing_cases = root.list_cases(is_correct=False)
    cases = [*failing_cases[:1], *root.list_cases(is_correct=True)[-1:], *failing_cases[1:][-1:]]
    with suppress(BudgetExhausted):
        for batch in batched(variants, BATCH_SIZE, strict=False):
            if evaluator.remaining_work <= 0:
                break
            survivors = list(batch)
            for case in cases:
                survivors = evaluator.filter_variants(survivors, [case])
            for variant in survivors:
                if not evaluator.find_failing_cases(variant):
                    return variant
    return None


def _find_partial_patch(search: BestFirstSearch) -> Patch | None:
    """Return the likeliest single edit that improves the results, if there is one."""
    improvements = [
        node
        for node in search.evaluated_nodes
        if node.parent is search.root and node.progress >= _MIN_PARTIAL_PROGRESS
    ]
    if not improvements:
        return None
    best_node = max(improvements, key=lambda node: (node.weight, node.progress))
    return build_partial_patch(best_node.variant)
