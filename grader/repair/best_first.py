"""A best-first search for up to MAX_EDIT_COUNT edits that make a function pass every check.

A node is a variant of the learner's code. Expanding it generates candidates for one of its failing
calls, and each candidate that changes that call's result becomes a child. Each node gets runs in
proportion to its weight, so a promising second edit is tried before an unlikely first one.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import count

from grader.analysis.starter_code import GivenCode
from grader.comparison.strict_types import find_type_mismatch
from grader.models.call_result import CallProfile
from grader.models.case_results import CaseResult, TestRun
from grader.repair.candidates import (
    ERROR_LINE_COST_ADJUSTMENT,
    FailedCall,
    compute_candidate_cost,
    generate_candidates,
)
from grader.repair.fitness import RatedResult, ScreeningCase
from grader.repair.fragment import CERTAIN_COST, Candidate
from grader.repair.samples import select_sample
from grader.repair.screening import Ratings, VariantEvaluator
from grader.repair.variant import MAX_EDIT_COUNT, Variant
from grader.repair.weights import MAX_WEIGHT, MIN_WEIGHT, compute_progress, compute_weight

MAX_CANDIDATES_PER_NODE = 1100
BATCH_SIZE = 20
_EXPANSION_RUN_COUNT = 50  # Expanding a node takes about as long as running this many candidates.
# In the units of `screening.MAX_WORK`.
_WORK_PER_CANDIDATE = 20  # For generating it.
_WORK_RESERVED_FOR_ROOT = 300_000  # So that the others do not keep it from a single edit.
_MAX_COUNTEREXAMPLE_COUNT = 3
_MISS_SCALE = 150  # After this many candidates, a child's further runs count double.
_SIBLING_SCALE = 2  # After this many siblings have been expanded, the next gets half the runs.
_MAX_HIDDEN_EDIT_COST = 1.8
_TARGET_FIXED_PROGRESS = 0.5  # Assumed of a variant that passes the target case, until evaluated.

PredictMistakes = Callable[[TestRun], set[str]]


@dataclass(eq=False)
class SearchNode:
    """A variant, with the state of the search below it."""

    variant: Variant
    parent: "SearchNode | None"
    weight: float  # An estimate from the parent's target case, until `ratings` is filled.
    sample: list[ScreeningCase]  # The cases that it is evaluated on.
    ratings: Ratings = field(default_factory=dict)
    progress: float = 0  # As in `weights.compute_progress`.
    candidates: list[Candidate] | None = None  # None until it is expanded.
    tried_count: int = 0
    expanded_child_count: int = 0
    sibling_rank: int | None = None  # How many of its siblings were expanded before it.
    # How many of its children have had each result on the target case.
    signature_counts: Counter[Hashable] = field(default_factory=Counter)

    def list_cases(self, is_correct: bool) -> list[ScreeningCase]:
        """Return the evaluated cases that the variant passes, or those that it fails.

        Reaching a line limit proves little, so those cases count only if no other fails.
        """
        cases = [case for case, rated in self.ratings.items() if rated.is_correct == is_correct]
        return [case for case in cases if not self.ratings[case].has_reached_line_limit] or cases

    def compute_child_weight(self, variant: Variant, progress: float) -> float:
        cost = compute_candidate_cost(variant.steps[-1])
        if self.ratings[self.target_case].call_result.error:
            cost -= ERROR_LINE_COST_ADJUSTMENT  # Every edit that avoids the error has had it.
        return compute_weight(self.weight, cost, progress)

    @property
    def target_case(self) -> ScreeningCase:
        """The failing case that its candidates are generated for, and first run on."""
        # The root may fail only in the order in which the checks make their calls.
        return (self.list_cases(is_correct=False) or self.sample)[0]

    @property
    def priority(self) -> float:
        """The runs that it has had, relative to its weight. The lowest goes first."""
        sibling_rank = self.sibling_rank
        if sibling_rank is None:
            sibling_rank = self.parent.expanded_child_count if self.parent else 0
        run_count: float = _EXPANSION_RUN_COUNT + self.tried_count
        if self.parent:  # Each further miss makes it likelier that an earlier edit was wrong.
            run_count += self.tried_count**2 / _MISS_SCALE
        # Many siblings look promising for the same reason, and at most one is the right edit.
        return run_count * (1 + sibling_rank / _SIBLING_SCALE) / self.weight


class BestFirstSearch:
    """One budget's worth of searching, from the learner's code in `root_variant`."""

    def __init__(
        self,
        evaluator: VariantEvaluator,
        root_variant: Variant,
        related_names: Sequence[str],
        predict_mistakes: PredictMistakes,
        given_code: GivenCode,
    ) -> None:
        self.evaluator = evaluator
        self.root = SearchNode(root_variant, None, MAX_WEIGHT, select_sample(evaluator))
        self.evaluated_nodes: list[SearchNode] = []
        self._related_names = related_names
        self._predict_mistakes = predict_mistakes
        self._given_code = given_code
        self._queue: list[tuple[float, int, SearchNode]] = []
        self._sequence_numbers = count()  # They break ties in the queue.
        self._seen_signatures: set[Hashable] = set()

    def find_passing_node(self) -> SearchNode | None:
        """Return the first node that passes every check. Raises BudgetExhausted."""
        self._run_sample(self.root)
        self._enqueue_node(self.root)
        while self._queue and self.evaluator.remaining_work > 0:
            priority, _, node = heapq.heappop(self._queue)
            if node.parent and self.evaluator.remaining_work < _WORK_RESERVED_FOR_ROOT:
                continue
            if node.priority > priority:  # A sibling has been expanded since it was enqueued.
                self._enqueue_node(node)
            elif not node.ratings:
                if self._evaluate_child(node):
                    return node
            elif child := self._try_next_batch(node):
                return child
        return None

    def _try_next_batch(self, node: SearchNode) -> SearchNode | None:
        """Return a passing child among the next candidates of `node`, if there is one."""
        candidates = self._expand_node(node) if node.candidates is None else node.candidates
        batch = candidates[node.tried_count : node.tried_count + BATCH_SIZE]
        node.tried_count += len(batch)
        if node.tried_count < min(len(candidates), MAX_CANDIDATES_PER_NODE):
            self._enqueue_node(node)
        variants = [node.variant.extend(each) for each in batch if node.variant.can_extend(each)]
        for variant in self._screen_on_other_cases(node, self._screen_on_target(node, variants)):
            child = SearchNode(variant, node, node.weight, node.sample)
            if self._evaluate_child(child):
                return child
        return None

    def _screen_on_target(self, node: SearchNode, variants: list[Variant]) -> list[Variant]:
        """Return those of `variants` that pass the target case. Others may become children."""
        target_case = node.target_case
        if target_case not in self.evaluator.cheap_cases:  # Few variants survive a cheap case.
            variants = self.evaluator.filter_variants(
                variants, node.list_cases(is_correct=True)[:1]
            )
        passing_variants = []
        ineffective_variants = []
        baseline = node.ratings[target_case]
        rows = self.evaluator.evaluate_variants(variants, [target_case])
        for variant, ratings in zip(variants, rows, strict=True):
            rated = ratings[target_case]
            if rated.is_correct:
                passing_variants.append(variant)
            elif _is_certain(variant) or _is_step_forward(rated, baseline):
                node.signature_counts[rated.signature] += 1
                progress = compute_progress(ratings, node.ratings)
                self._add_child(node, variant, progress, node.signature_counts[rated.signature])
            elif rated.signature == baseline.signature:
                ineffective_variants.append(variant)
        self._find_hidden_progress(node, ineffective_variants)
        return passing_variants

    def _find_hidden_progress(self, node: SearchNode, variants: list[Variant]) -> None:
        """Enqueue those of `variants` that improve a larger case than the target case.

        The target case is small, so it may not show the fault that such an edit corrects.
        """
        cases = self._keep_cheap_cases(node.list_cases(is_correct=False)[1:])
        ordinary_cases = [case for case in cases if not case.check.is_edge_case]
        likely_variants = [
            variant
            for variant in variants
            if compute_candidate_cost(variant.steps[-1]) <= _MAX_HIDDEN_EDIT_COST
        ]
        rows = self.evaluator.evaluate_variants(likely_variants, ordinary_cases[-1:])
        for variant, ratings in zip(likely_variants, rows, strict=True):
            if (progress := compute_progress(ratings, node.ratings)) > 0:
                self._add_child(node, variant, progress)

    def _screen_on_other_cases(self, node: SearchNode, variants: list[Variant]) -> list[Variant]:
        """Return those of `variants` that pass two more cases. The others become children."""
        failing_cases = self._keep_cheap_cases(node.list_cases(is_correct=False)[1:])[-1:]
        passing_cases = self._keep_cheap_cases(node.list_cases(is_correct=True))[-1:]
        rows = self.evaluator.evaluate_variants(variants, passing_cases + failing_cases)
        promising_variants = []
        for variant, ratings in zip(variants, rows, strict=True):
            if all(rated.is_correct for rated in ratings.values()):
                promising_variants.append(variant)
            elif all(ratings[case].is_correct for case in passing_cases):
                self._add_child(node, variant, _TARGET_FIXED_PROGRESS)
            else:
                self._add_child(node, variant, progress=0)
        return promising_variants

    def _add_child(
        self, parent: SearchNode, variant: Variant, progress: float, duplicate_count: int = 1
    ) -> None:
        """Enqueue `variant`, the last of `duplicate_count` with its result on the target case."""
        if variant.edit_count < MAX_EDIT_COUNT:
            weight = parent.compute_child_weight(variant, progress) / duplicate_count
            self._enqueue_node(SearchNode(variant, parent, weight, parent.sample))

    def _enqueue_node(self, node: SearchNode) -> None:
        if node.weight >= MIN_WEIGHT:
            heapq.heappush(self._queue, (node.priority, next(self._sequence_numbers), node))

    def _evaluate_child(self, node: SearchNode) -> bool:
        """Return whether `node` passes every check. If not, enqueue it with its measured weight."""
        assert node.parent
        self._run_sample(node, should_run_costly_cases=False)
        if all(rated.is_correct or rated.has_reached_line_limit for rated in node.ratings.values()):
            counterexamples = self.evaluator.find_failing_cases(node.variant)
            if not counterexamples:
                return True
            new_cases = counterexamples[:_MAX_COUNTEREXAMPLE_COUNT]
            node.sample = list(dict.fromkeys(new_cases + node.sample))
            node.ratings = {}
            self._run_sample(node)

        signature = tuple(rated.signature for rated in node.ratings.values())
        is_new = signature not in self._seen_signatures or _is_certain(node.variant)
        if is_new and node.list_cases(is_correct=False):
            self._seen_signatures.add(signature)
            node.progress = min(
                compute_progress(node.ratings, other.ratings) for other in (node.parent, self.root)
            )
            node.weight = node.parent.compute_child_weight(node.variant, node.progress)
            self.evaluated_nodes.append(node)
            if node.variant.edit_count < MAX_EDIT_COUNT:
                self._enqueue_node(node)
        return False

    def _run_sample(self, node: SearchNode, should_run_costly_cases: bool = True) -> None:
        """Fill in the ratings of `node`. A costly case is run only if no other fails."""
        node.ratings = self.evaluator.evaluate_variant(
            node.variant, self._keep_cheap_cases(node.sample)
        )
        for case in node.sample:
            if (
                should_run_costly_cases
                and case not in node.ratings
                and not node.list_cases(is_correct=False)
            ):
                node.ratings |= self.evaluator.evaluate_variant(node.variant, [case])

    def _keep_cheap_cases(self, cases: list[ScreeningCase]) -> list[ScreeningCase]:
        return [case for case in cases if case in self.evaluator.cheap_cases]

    def _expand_node(self, node: SearchNode) -> list[Candidate]:
        """Profile the target case of `node`, and generate the candidates for that call."""
        case = node.target_case
        [ratings] = self.evaluator.evaluate_variants([node.variant], [case], should_profile=True)
        node.ratings.setdefault(case, ratings[case])
        result = ratings[case].call_result
        profile = result.profile or CallProfile()
        call = FailedCall(
            function=case.function,
            case=case.case,
            profile=profile,
            error=profile.last_error or result.error,
            likely_mistake_ids=frozenset(self._predict_mistakes(self._build_test_run(node))),
            type_mismatch=None if result.error else find_type_mismatch(result, case.case),
        )
        node.candidates = generate_candidates(
            node.variant.fragments, self._related_names, call, self._given_code
        )
        self.evaluator.remaining_work -= _WORK_PER_CANDIDATE * len(node.candidates)
        if node.parent:
            node.sibling_rank = node.parent.expanded_child_count
            node.parent.expanded_child_count += 1
        return node.candidates

    def _build_test_run(self, node: SearchNode) -> TestRun:
        """Return the results of `node` on its sample, as if they were those of all the checks."""
        if node is self.root:
            return self.evaluator.test_run
        function = self.evaluator.test_run.function
        case_results = [
            CaseResult(case.position, case.check, case.case, rated.call_result, rated.is_correct)
            for case, rated in sorted(node.ratings.items(), key=lambda item: item[0].position)
        ]
        failed_indices = {case.position[0] for case in node.list_cases(is_correct=False)}
        verdicts = [index not in failed_indices for index in range(len(function.checks))]
        return TestRun(function, case_results, verdicts)


def _is_certain(variant: Variant) -> bool:
    """Return whether the last edit of `variant` is needed, although it may have no effect yet."""
    return variant.steps[-1][0].cost <= CERTAIN_COST


def _is_step_forward(rated: RatedResult, baseline: RatedResult) -> bool:
    """Return whether an edit has changed a call's result, without breaking what had run."""
    error = rated.call_result.error
    baseline_error = baseline.call_result.error
    if error and (baseline_error is None or (error.frames and not baseline_error.frames)):
        return False  # Only code that cannot be loaded has frames here.
    return rated.signature != baseline.signature
