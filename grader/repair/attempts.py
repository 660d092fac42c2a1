"""Decides whether a patch corrects the learner's own attempt, or writes the answer for them."""

import ast
from collections import Counter
from collections.abc import Sequence

from grader.analysis.starter_code import NO_GIVEN_CODE, GivenCode
from grader.comparison.cases import is_argument_returned
from grader.comparison.values import get_arrays
from grader.models.case_results import TestRun
from grader.repair.fragment import SourceFragment
from grader.repair.own_code import (
    find_given_statements,
    find_misnamed_variables,
    is_cosmetic_change,
)

# The least share of the patched code that the learner wrote. The second applies to a function that
# returns a constant or an argument, which a real attempt does only through one small mistake.
MIN_RETAINED_SHARE = 0.5
MIN_RETAINED_SHARE_WITHOUT_COMPUTATION = 0.75


def is_genuine_attempt(
    original: Sequence[SourceFragment],
    patched: Sequence[SourceFragment],
    test_run: TestRun,
    given_code: GivenCode = NO_GIVEN_CODE,
) -> bool:
    """Return whether enough of `patched` is in `original`, whose results are `test_run`.

    The lines of `given_code` count in neither.
    """
    if any(fragment.tree is None for fragment in original):  # Only syntax repairs apply to it.
        original = [_find_first_parsed(fragment) for fragment in patched]
    read_names = {
        node.id
        for fragment in patched
        for node in fragment.find_nodes(ast.Name)
        if isinstance(node.ctx, ast.Load)
    }
    if given_code.starter.has_task:
        read_names |= find_misnamed_variables(original, patched, read_names)
    if is_cosmetic_change(original, given_code, read_names):
        return False
    original_tokens = _count_tokens(original, read_names, given_code)
    patched_tokens = _count_tokens(patched, read_names, given_code)
    retained_share = (original_tokens & patched_tokens).total() / max(patched_tokens.total(), 1)
    if _returns_constant(test_run) or _returns_argument(test_run):
        return retained_share >= MIN_RETAINED_SHARE_WITHOUT_COMPUTATION
    return retained_share >= MIN_RETAINED_SHARE


def _returns_constant(test_run: TestRun) -> bool:
    """Return whether every call that returned gave the same value, or one number repeated."""
    values = [result.value for result in test_run.call_results if result.value is not None]
    numbers = {
        number for value in values for array in get_arrays(value) for number in array.flat[:2]
    }
    return bool(values) and (len(numbers) == 1 or values.count(values[0]) == len(values))


def _returns_argument(test_run: TestRun) -> bool:
    return any(
        all(is_argument_returned(result, index) for result in test_run.case_results)
        for index in range(len(test_run.function.parameters))
    )


def _find_first_parsed(fragment: SourceFragment) -> SourceFragment:
    """Return the earliest version of `fragment` that has no syntax error."""
    while fragment.applied_mutations and fragment.applied_mutations[0].fragment.tree:
        fragment = fragment.applied_mutations[0].fragment
    return fragment


def _count_tokens(
    fragments: Sequence[SourceFragment], read_names: set[str], given_code: GivenCode
) -> Counter[str]:
    """Count the names, constants, operators and keywords that can affect the result."""
    tokens: Counter[str] = Counter()
    given_statements = find_given_statements(fragments, given_code)
    for fragment in fragments:
        for node in fragment.nodes:
            statement = fragment.get_statement(node)
            if statement not in given_statements and _can_affect_result(statement, read_names):
                tokens.update(_list_tokens(node))
    return tokens


def _can_affect_result(statement: ast.stmt, read_names: set[str]) -> bool:
    """Return False for a def line, and for an assignment to a name that is not in `read_names`."""
    match statement:
        case ast.FunctionDef():
            return False
        case ast.Assign([ast.Name(name)], value):
            return name in read_names or isinstance(value, ast.Lambda)
    return True


def _list_tokens(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(text) | ast.Attribute(attr=text) | ast.keyword(str() as text):
            return [text]
        case ast.Constant(value):
            return [repr(value)]
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) | ast.UnaryOp(operator):
            return [type(operator).__name__]
        case ast.BoolOp(operator) | ast.Compare(ops=[operator, *_]):
            return [type(operator).__name__]
        case ast.If() | ast.For() | ast.While() | ast.Break() | ast.Subscript():
            return [type(node).__name__]
    return []
