"""Simpler variants to prefer to one that passes: with fewer edits, or with a deletion for an edit.

If deleting some code passes too, then an edit of that code only keeps the test inputs from
reaching it, and is not the edit that a person would make.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from grader.repair.best_first import SearchNode
from grader.repair.candidates import compute_candidate_cost
from grader.repair.edits import replace_expression, replace_with_statements
from grader.repair.fragment import ByteRange, Candidate, Mutation, SourceFragment, find_names
from grader.repair.provenance import rebase_mutation
from grader.repair.variant import Variant, count_edits

_DELETION_MISTAKE_IDS = ("extra-line", "extra-part")
_MIN_STEP_COST = 0.5
_MAX_SINGLE_EDIT_COST = 2.2


def list_shorter_variants(node: SearchNode, root: Variant) -> Iterator[Variant]:
    """Yield variants with fewer edits than `node`.

    They are its subsets, and the likely candidates that its ancestors had not yet tried.
    """
    variant = node.variant
    mutations = [mutation for step in variant.steps for mutation in step]
    for size in range(1, len(mutations) if variant.edit_count > 1 else 0):
        for subset in combinations(mutations, size):
            steps = [tuple(each for each in step if each in subset) for step in variant.steps]
            if shorter := _combine_steps(root, [step for step in steps if step]):
                yield shorter
    ancestor = node.parent
    while ancestor:
        if ancestor.variant.edit_count + 1 < variant.edit_count:
            yield from _list_untried_children(ancestor, variant)
        ancestor = ancestor.parent


def _list_untried_children(node: SearchNode, descendant: Variant) -> Iterator[Variant]:
    """Yield `node` with each untried edit that costs less than the steps on to `descendant`."""
    later_steps = descendant.steps[len(node.variant.steps) :]
    total_cost = sum(max(compute_candidate_cost(step), _MIN_STEP_COST) for step in later_steps)
    for candidate in (node.candidates or [])[node.tried_count :]:
        if compute_candidate_cost(candidate) > min(total_cost, _MAX_SINGLE_EDIT_COST):
            return
        if count_edits(candidate) == 1 and node.variant.can_extend(candidate):
            yield node.variant.extend(candidate)


def list_deletion_variants(
    variant: Variant, root: Variant, root_mutations: Sequence[Mutation]
) -> Iterator[Variant]:
    """Yield `variant` with one of its steps replaced by a deletion that encloses it."""
    for step in variant.steps:
        for mutation in filter(None, map(rebase_mutation, step)):
            for deletion in find_enclosing_deletions(mutation, root_mutations):
                steps: list[Candidate] = [(deletion,)]
                steps += [
                    other for other in variant.steps if _is_independent(other, step, deletion)
                ]
                if simpler := _combine_steps(root, steps):
                    yield simpler


def find_enclosing_deletions(
    mutation: Mutation, all_mutations: Iterable[Mutation]
) -> Iterator[Mutation]:
    """Yield the mutations that delete the code which `mutation` affects, or a branch it guards."""
    if mutation.mistake_id in ("extra-line", "wrong-return-value"):
        return
    affected_ranges = list(_list_affected_ranges(mutation))
    fragment = mutation.fragment
    for node in fragment.find_nodes(ast.If, ast.IfExp):
        if _contains_any(fragment.get_byte_range(node.test), affected_ranges):
            yield from _keep_one_branch(fragment, node)
    if mutation.mistake_id in _DELETION_MISTAKE_IDS:
        return
    for other in all_mutations:
        if other.mistake_id not in _DELETION_MISTAKE_IDS or other.fragment is not fragment:
            continue
        if any(
            _contains_any((start, end), affected_ranges) for start, end, _ in other.replacements
        ):
            yield other


def _is_independent(step: Candidate, replaced_step: Candidate, deletion: Mutation) -> bool:
    rebased = filter(None, map(rebase_mutation, step))
    return step is not replaced_step and not any(map(deletion.overlaps_with, rebased))


def _combine_steps(root: Variant, steps: list[Candidate]) -> Variant | None:
    """Return `root` with `steps`, or None if one of them builds on an edit's new text."""
    mutations = []
    for step in steps:
        for mutation in map(rebase_mutation, step):
            if mutation is None:
                return None
            mutations.append(mutation)
    return Variant(root.fragments, tuple(mutations), tuple(steps))


def _list_affected_ranges(mutation: Mutation) -> Iterator[ByteRange]:
    """Yield the range that `mutation` changes and, if that is a named constant, its uses."""
    fragment = mutation.fragment
    start = min(start for start, _, _ in mutation.replacements)
    end = max(end for _, end, _ in mutation.replacements)
    yield mutation.highlight if mutation.mistake_id == "misplaced-line" else (start, end)
    for assignment in fragment.find_nodes(ast.Assign):
        is_constant = isinstance(assignment.value, ast.Constant)
        if is_constant and fragment.get_byte_range(assignment.value) == (start, end):
            for node in fragment.find_nodes(ast.Name):
                if isinstance(node.ctx, ast.Load) and node.id in find_names(assignment, ast.Store):
                    yield fragment.get_byte_range(node)


def _contains_any(outer: ByteRange, ranges: list[ByteRange]) -> bool:
    return any(outer[0] <= start and end <= outer[1] for start, end in ranges)


def _keep_one_branch(fragment: SourceFragment, node: ast.If | ast.IfExp) -> Iterator[Mutation]:
    """Yield a mutation that replaces `node` with its `else` branch, and one for its body."""
    templates = (
        "the branch for {} gives an incorrect result, and is not needed",
        "the condition {} skips code that must always run",
    )
    for branch, template in zip((node.orelse, node.body), templates, strict=True):
        if isinstance(branch, list):
            edit = replace_with_statements(fragment, node, branch)
            mistake_id = "extra-line"
        else:
            edit = replace_expression(fragment, node, fragment.get_text(branch))
            mistake_id = "extra-part"
        edit = edit.with_finding(template, node.test)
        yield Mutation(
            cost=0,
            mistake_id=mistake_id,
            fragment=fragment,
            highlight=edit.highlight,
            replacements=edit.replacements,
            finding=edit.finding,
        )
