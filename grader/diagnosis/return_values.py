"""Says which return value or element is incorrect, in terms of the learner's `return` statement."""

import ast

from grader.analysis.in_place import get_mutated_name
from grader.diagnosis.data_flow import find_assignments
from grader.diagnosis.differences import (
    compute_scale,
    find_difference,
    get_elements,
    get_length,
    is_equal,
)
from grader.diagnosis.parsed_function import ParsedFunction
from grader.models.case_results import CaseResult, TestRun
from grader.models.submission import SourceSpan
from grader.models.values import Value
from grader.repair.findings import quote_code

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def count_return_values(test_run: TestRun, code: ParsedFunction | None) -> int:
    """Return the length of the tuple that every call must return, or 1 if it is one value."""
    lengths = {get_length(result.case.expected) for result in test_run.case_results}
    lengths.discard(None)  # A function may return None for an empty input.
    length = lengths.pop() if len(lengths) == 1 else None
    if length is None or not 1 < length <= len(_ORDINALS):
        return 1
    function = test_run.function
    is_tuple = (
        len(function.result_ndims) == length
        or (function.scenario is not None and len(function.scenario.result_sources) == length)
        or (function.uses_arrays and isinstance(test_run.first_failure.case.expected, list))
        or (code is not None and any(map(_is_tuple, code.find_returned_expressions())))
    )
    return length if is_tuple else 1


def pair_return_values(case_result: CaseResult, count: int) -> list[tuple[Value, Value]]:
    """Return each actual return value with the expected one, or [] unless there are `count`."""
    actual = get_elements(case_result.call_result.value) or []
    expected = get_elements(case_result.case.expected) or []
    if count > 1 and len(actual) == len(expected) == count:
        return list(zip(actual, expected, strict=True))
    return []


def find_wrong_indices(case_result: CaseResult, count: int) -> list[int]:
    """Return the indices of the incorrect ones among the `count` return values of one call."""
    scale = compute_scale(case_result.case.expected)
    pairs = pair_return_values(case_result, count)
    tolerance = case_result.case.tolerance
    return [index for index, pair in enumerate(pairs) if not is_equal(*pair, scale, tolerance)]


def describe_wrong_return_values(test_run: TestRun, code: ParsedFunction | None) -> str:
    """Return a clause that names the first failure's wrong return values, or "" if all are."""
    count = count_return_values(test_run, code)
    indices = find_wrong_indices(test_run.first_failure, count)
    if not 0 < len(indices) < count:
        return ""
    verb = "is" if len(indices) == 1 else "are"
    return f"{name_return_values(test_run, indices, code)} {verb} wrong"


def name_return_values(test_run: TestRun, indices: list[int], code: ParsedFunction | None) -> str:
    """Return a subject such as "the third return value, `std`,"."""
    count = count_return_values(test_run, code)
    if subject := _quote_scenario_results(test_run, indices, count):
        return subject
    ordinals = " and ".join(_ORDINALS[index] for index in indices)
    subject = f"the {ordinals} return {'value' if len(indices) == 1 else 'values'}"
    expressions = _find_tuple_elements(code, count, indices) if code else []
    if code is None or not expressions:
        return subject
    return f"{subject}, {' and '.join(map(code.quote_node, expressions))},"


def describe_first_difference(test_run: TestRun, code: ParsedFunction | None) -> str:
    """Return a clause about the first incorrect part of the first failure's value, or ""."""
    failure = test_run.first_failure
    actual = failure.call_result.value
    expected = failure.case.expected
    scale = compute_scale(expected)
    count = count_return_values(test_run, code)
    subject = _quote_scenario_results(test_run, [0], 1) or "the result"
    if indices := find_wrong_indices(failure, count):
        actual, expected = pair_return_values(failure, count)[indices[0]]
        subject = _quote_scenario_results(test_run, indices[:1], count)
        subject = subject or f"the {_ORDINALS[indices[0]]} return value"
    difference = find_difference(actual, expected, scale, failure.case.tolerance)
    return difference.format_clause(subject) if difference else ""


def find_wrong_expressions(test_run: TestRun, code: ParsedFunction) -> list[ast.expr]:
    """Return the expressions after `return` that may have given the first failure's wrong value."""
    count = count_return_values(test_run, code)
    indices = find_wrong_indices(test_run.first_failure, count)
    return _find_tuple_elements(code, count, indices) or code.find_returned_expressions()


def locate_last_computation(test_run: TestRun, code: ParsedFunction) -> list[SourceSpan]:
    """Return where the wrong value is last computed, or [] if that depends on the path taken."""
    expressions = find_wrong_expressions(test_run, code)
    statements = {code.get_statement(expression) for expression in expressions}
    if len(statements) > 1 and len(set(map(ast.unparse, expressions))) > 1:
        return []
    if len(statements) > 1:
        expressions = expressions[-1:]
    nodes = [_find_last_write(code, expression) for expression in expressions]
    return list(dict.fromkeys(map(code.get_node_span, nodes)))


def _quote_scenario_results(test_run: TestRun, indices: list[int], count: int) -> str:
    """Return the expressions at `indices` of the `count` that a scenario returns, or ""."""
    scenario = test_run.function.scenario
    if scenario is None or scenario.returns_method_result or len(scenario.result_sources) != count:
        return ""
    return " and ".join(quote_code(scenario.result_sources[index]) for index in indices)


def _is_tuple(node: ast.expr) -> bool:
    return isinstance(node, ast.Tuple)


def _find_tuple_elements(code: ParsedFunction, count: int, indices: list[int]) -> list[ast.expr]:
    """Return the elements at `indices` of the returned tuple, if every `return` has the same."""
    expressions = code.find_returned_expressions()
    if len(set(map(ast.unparse, expressions))) != 1:
        return []
    match expressions[-1]:
        case ast.Tuple(elements) if len(elements) == count:
            if not any(isinstance(element, ast.Starred) for element in elements):
                return [elements[index] for index in indices]
    return []


def _find_last_write(code: ParsedFunction, expression: ast.expr) -> ast.expr | ast.stmt:
    """Return the last statement that writes the variable `expression`, or else `expression`."""
    if not isinstance(expression, ast.Name):
        return expression
    writes: list[ast.expr] = [
        node for node in code.find_nodes(ast.expr) if get_mutated_name(node) == expression.id
    ]
    writes += [node for node in find_assignments(code.root) if node.id == expression.id]
    earlier_writes = [node for node in writes if node.lineno < expression.lineno]
    if not earlier_writes:
        return expression
    return code.get_statement(max(earlier_writes, key=lambda node: node.lineno))
