"""Lists the edits that may repair one failed call of a variant, likeliest first."""

__lazy_modules__ = ["grader.repair.context", "grader.repair.registry"]

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import replace
from operator import attrgetter
from typing import NamedTuple

from grader.analysis.starter_code import NO_GIVEN_CODE, GivenCode
from grader.comparison.strict_types import TypeMismatch
from grader.models.answer_key import GradedFunction, TestCase
from grader.models.call_result import CallError, CallProfile
from grader.models.code_rules import CodeRules
from grader.models.names import get_short_name
from grader.repair.attribute_names import find_attribute_names
from grader.repair.context import RepairContext, Variables
from grader.repair.coverage import find_line_indices, find_unexecuted_ranges
from grader.repair.fragment import Candidate, Mutation, SourceFragment
from grader.repair.given_lines import remove_given_line_edits
from grader.repair.registry import load_operators
from grader.repair.variant import count_edits

MAX_ERROR_FRAMES = 2  # This many innermost frames of a traceback give the error lines.
MAX_REPEAT_COUNT = 4  # The most locations at which one candidate makes the same change.

# Added to the cost of a mutation. The first two are by mistake id, unless that id is likely.
DEFAULT_COST_ADJUSTMENTS = {"missing-factor": 0.35}
DISCRETE_RESULT_COST_ADJUSTMENTS = {"missing-factor": 1.3, "wrong-sign": 0.4}
LIKELY_MISTAKE_COST_ADJUSTMENT = -0.45
ERROR_LINE_COST_ADJUSTMENT = -0.5
# Added to the highest cost among the mutations of a candidate that has several.
SINGLE_LINE_REPEAT_COST = 0.1
MULTILINE_REPEAT_COST = 0.6

# In the new text of a mutation.
_ARRAY_SYNTAX = re.compile(r"\bnp\b|\bnumpy\b|linalg|\.T\b|^@$| @ |axis=|dtype=|\[:, ")
# Around code that sorts by hand, it would hide any fault.
_SORTING_CALL = re.compile(r"\bsorted\b")


class FailedCall(NamedTuple):
    """The call that the candidates are meant to repair."""

    function: GradedFunction
    case: TestCase
    profile: CallProfile
    error: CallError | None = None  # Raised by the call, or else caught during it.
    likely_mistake_ids: frozenset[str] = frozenset()
    type_mismatch: TypeMismatch | None = None


def generate_candidates(
    fragments: Sequence[SourceFragment],
    related_names: Sequence[str],
    call: FailedCall,
    given_code: GivenCode = NO_GIVEN_CODE,
) -> list[Candidate]:
    """Return the candidates in order of cost, and then of fragment and operator name.

    `fragments` are the function and then its helpers. `related_names` are the other functions
    that it may have been meant to call. No candidate changes a line of `given_code`.
    """
    helper_names = [
        node.name
        for fragment in fragments[1:]
        if not fragment.indent
        for node in fragment.find_nodes(ast.FunctionDef)
    ]
    is_name_error = call.error is not None and call.error.name == "NameError"
    # For a misspelled call of the function itself.
    recursive_names = [call.function.name] if is_name_error and not call.function.scenario else []
    mutations: list[Mutation] = []
    for fragment in fragments:
        context = _build_context(fragment, [*related_names, *helper_names, *recursive_names], call)
        if fragment.indent:
            attribute_names = find_attribute_names(fragments, call.function, call.profile)
            context = replace(context, is_method=True, attribute_names=attribute_names)
        new_mutations = remove_given_line_edits(
            _generate_mutations(fragment, context), fragment, given_code
        )
        if fragment.tree is None:  # The costs of syntax repairs already depend on the error line.
            mutations += new_mutations
            continue
        if not context.uses_arrays:
            new_mutations = _remove_mutations(new_mutations, _ARRAY_SYNTAX)
        if context.expected_type == "sequence" and _compares_elements(fragment):
            new_mutations = _remove_mutations(new_mutations, _SORTING_CALL)
        if call.function.rules and call.function.rules.forbidden_names:
            pattern = _build_forbidden_pattern(call.function.rules, fragment)
            new_mutations = _remove_mutations(new_mutations, pattern)
        new_mutations = _remove_unexecuted_mutations(new_mutations, fragment, call.profile)
        mutations += _adjust_costs(new_mutations, context.error_line_indices, call)
    mutations = _remove_duplicates(sorted(mutations, key=attrgetter("cost")))
    candidates: list[Candidate] = [(mutation,) for mutation in mutations]
    candidates += _group_equivalent_mutations(mutations)
    return sorted(candidates, key=compute_candidate_cost)


def compute_candidate_cost(candidate: Candidate) -> float:
    if len(candidate) == 1:
        return candidate[0].cost
    is_single_line = count_edits(candidate) == 1
    repeat_cost = SINGLE_LINE_REPEAT_COST if is_single_line else MULTILINE_REPEAT_COST
    return max(mutation.cost for mutation in candidate) + repeat_cost


def _build_context(
    fragment: SourceFragment, global_names: list[str], call: FailedCall
) -> RepairContext:
    function = call.function
    required_count = len(function.definition_parameters) - len(function.default_sources)
    if fragment.tree is None:
        error_line_indices = [fragment.syntax_error_line_index]
    else:
        raising_lines = call.profile.raising_lines[:MAX_ERROR_FRAMES]
        error_line_indices = find_line_indices(fragment, raising_lines)
    names = {node.id for node in fragment.find_nodes(ast.Name)}
    return RepairContext(
        variables=Variables(fragment),
        global_names=global_names,
        function_name=get_short_name(function.name),
        default_sources=[*[None] * required_count, *function.default_sources],
        stub_numbers=function.stub_numbers,
        error_name=call.error.name if call.error else "",
        error_message=call.error.message if call.error else "",
        error_line_indices=error_line_indices,
        parameter_names=function.definition_parameters,
        uses_arrays=function.uses_arrays or bool(names & {"np", "numpy"}),
        expected=call.case.expected,
        validated_type=call.case.result_type if call.case.is_validated else None,
        type_mismatch=call.type_mismatch,
        variable_types=call.profile.variable_types,
        argument_sizes=call.profile.argument_sizes,
    )


def _generate_mutations(fragment: SourceFragment, context: RepairContext) -> Iterator[Mutation]:
    for operator in load_operators().values():
        # Code that an operator did not anticipate must still be graded.
        with suppress(Exception):
            yield from operator.generate_mutations(fragment, context)


def _remove_mutations(
    mutations: Iterable[Mutation], pattern: re.Pattern[str]
) -> Iterator[Mutation]:
    """Yield all but the mutations whose new text matches `pattern`."""
    for mutation in mutations:
        for _, _, text in mutation.replacements:
            if pattern.search(text):
                break
        else:
            yield mutation


def _build_forbidden_pattern(rules: CodeRules, fragment: SourceFragment) -> re.Pattern[str]:
    """Return a pattern for each forbidden name, unless `fragment` has it with another meaning.

    This only saves time, because the checks that confirm a patch enforce `rules` exactly.
    """
    source = fragment.source_bytes.decode()
    texts = (re.sub(r"^numpy\b", "np", name.text) for name in rules.forbidden_names)
    patterns = [
        rf"{re.escape(text)}\b" if text.startswith(".") else rf"(?<![\w.]){re.escape(text)}\b"
        for text in texts
    ]
    unused_patterns = [pattern for pattern in patterns if not re.search(pattern, source)]
    return re.compile("|".join(unused_patterns) or "(?!)")  # The second matches nothing.


def _compares_elements(fragment: SourceFragment) -> bool:
    """Return whether `fragment` orders values by its own comparison, and not with `sorted`."""
    if fragment.find_calls("sorted", "sort"):
        return False
    return any(
        isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        and not re.search(r"\blen\(|^\d| \d+$", fragment.get_text(node))
        for node in fragment.find_nodes(ast.Compare)
    )


def _remove_unexecuted_mutations(
    mutations: Iterable[Mutation], fragment: SourceFragment, profile: CallProfile
) -> Iterator[Mutation]:
    """Yield all but the mutations that lie within a statement which the call never reached."""
    unexecuted_ranges = find_unexecuted_ranges(fragment, profile)
    for mutation in mutations:
        for start, end in unexecuted_ranges:
            if all(start <= each[0] and each[1] <= end for each in mutation.replacements):
                break
        else:
            yield mutation


def _adjust_costs(
    mutations: Iterable[Mutation], error_line_indices: Sequence[int], call: FailedCall
) -> Iterator[Mutation]:
    """Yield `mutations` with the cost adjustments for their mistake id and their line."""
    is_name_error = call.error and call.error.name in ("NameError", "UnboundLocalError")
    adjustments = DEFAULT_COST_ADJUSTMENTS
    if not _has_float_result(call.function):
        adjustments = DISCRETE_RESULT_COST_ADJUSTMENTS
    adjustments = adjustments | dict.fromkeys(
        call.likely_mistake_ids, LIKELY_MISTAKE_COST_ADJUSTMENT
    )
    for mutation in mutations:
        adjustment = adjustments.get(mutation.mistake_id, 0)
        # A move avoids most errors only by skipping the line.
        can_fix_error = is_name_error or mutation.mistake_id != "misplaced-line"
        if error_line_indices and can_fix_error and mutation.get_line_index() in error_line_indices:
            adjustment += ERROR_LINE_COST_ADJUSTMENT
        yield replace(mutation, cost=mutation.cost + adjustment) if adjustment else mutation


def _has_float_result(function: GradedFunction) -> bool:
    return bool(function.result_ndims) or any(
        check.cases[0].expected_plot for check in function.checks
    )


def _remove_duplicates(mutations: list[Mutation]) -> list[Mutation]:
    """Return `mutations` with only the first of those that have equal replacements."""
    unique_mutations: dict[object, Mutation] = {}
    for mutation in mutations:
        unique_mutations.setdefault((mutation.fragment, mutation.replacements), mutation)
    return list(unique_mutations.values())


def _group_equivalent_mutations(mutations: list[Mutation]) -> list[Candidate]:
    """Return the candidates that make the same change everywhere, or everywhere on one line."""
    key_counts = Counter(map(attrgetter("equivalence_key"), mutations))
    groups: dict[object, list[Mutation]] = defaultdict(list)
    for mutation in mutations:
        key = mutation.equivalence_key
        if not key or key_counts[key] == 1:
            continue
        for group in (groups[key], groups[key, mutation.fragment, mutation.get_line_index()]):
            # A group stops growing once it exceeds the limit, and is then discarded.
            if len(group) <= MAX_REPEAT_COUNT and not any(map(mutation.overlaps_with, group)):
                group.append(mutation)
    candidates = [tuple(group) for group in groups.values() if 1 < len(group) <= MAX_REPEAT_COUNT]
    return list(dict.fromkeys(candidates))
