"""Recognizes a derivative that is estimated numerically, where the exact one is expected."""

import ast
from collections.abc import Iterator

from grader.analysis.in_place import get_root_name
from grader.comparison.values import get_max_magnitude, pair_arrays
from grader.diagnosis.data_flow import find_read_names
from grader.diagnosis.messages import Diagnosis, build_finding
from grader.diagnosis.parsed_function import ParsedFunction
from grader.models.case_results import CaseResult, TestRun
from grader.models.values import Formula

_MAX_STEP = 0.1
_MAX_RELATIVE_ERROR = 0.15  # Of an estimate that counts as nearly correct.


def diagnose_finite_difference(code: ParsedFunction, test_run: TestRun) -> Diagnosis | None:
    """Diagnose a difference quotient with the learner's own step, if most results are close."""
    for argument in test_run.first_failure.case.args:
        if isinstance(argument, Formula) and argument.source.startswith(("lambda", "np.")):
            return None  # The derivative of a function that is passed in can only be estimated.
    given_names = set(code.parameter_names[: len(test_run.function.parameters)])
    quotient = next(_find_difference_quotients(code, given_names), None)
    if quotient is None:
        return None
    results = [result for result in test_run.case_results if not result.check.is_edge_case]
    if 2 * sum(map(_is_nearly_correct, results)) <= len(results):
        return None
    finding = (
        f"{code.quote_node(quotient)} estimates the derivative with a finite difference; derive "
        "its exact formula instead"
    )
    diagnosis = build_finding("finite-difference", finding, [code.get_node_span(quotient)])
    return diagnosis._replace(is_root_cause=True)


def _find_difference_quotients(code: ParsedFunction, given_names: set[str]) -> Iterator[ast.BinOp]:
    """Yield each `(a - b) / c` in which `a - b` and `c` depend on the same small constant."""
    values_by_name = _collect_assigned_values(code, given_names)
    for node in code.find_nodes(ast.BinOp):
        if not isinstance(node.op, ast.Div):
            continue
        numerators = [node.left]
        if isinstance(node.left, ast.Name):
            numerators = values_by_name.get(node.left.id, [])
        steps = _find_small_constants(node.right, values_by_name)
        for numerator in numerators:
            is_difference = isinstance(numerator, ast.BinOp) and isinstance(numerator.op, ast.Sub)
            if is_difference and steps & _find_small_constants(numerator, values_by_name):
                yield node


def _collect_assigned_values(
    code: ParsedFunction, given_names: set[str]
) -> dict[str, list[ast.expr]]:
    """Return the values that go into each variable, and into each parameter that is not given."""
    values_by_name: dict[str, list[ast.expr]] = {}
    defaults = zip(code.parameter_names[::-1], code.root.args.defaults[::-1], strict=False)
    for name, default in defaults:
        values_by_name[name] = [default]
    for statement in code.find_nodes(ast.stmt):
        match statement:
            case ast.Assign([target], value) | ast.AugAssign(target, _, value):
                values_by_name.setdefault(get_root_name(target), []).append(value)
    return {name: values for name, values in values_by_name.items() if name not in given_names}


def _find_small_constants(root: ast.expr, values_by_name: dict[str, list[ast.expr]]) -> set[float]:
    """Return the positive literals up to _MAX_STEP that the value of `root` depends on."""
    expressions = [root]
    visited_names: set[str] = set()
    for expression in expressions:  # The list grows as names are resolved.
        for name in sorted(find_read_names(expression) - visited_names):
            visited_names.add(name)
            expressions += values_by_name.get(name, [])
    constants = set()
    for node in (node for expression in expressions for node in ast.walk(expression)):
        match node:
            case ast.Constant(float(value)) if 0 < value <= _MAX_STEP:
                constants.add(value)
            case ast.BinOp(ast.Constant(10), ast.Pow(), ast.UnaryOp(ast.USub())):
                constants.add(_MAX_STEP)  # Any negative power of ten stands for one step.
    return constants


def _is_nearly_correct(case_result: CaseResult) -> bool:
    pairs = pair_arrays(case_result.call_result.value, case_result.case.expected)
    return pairs is not None and all(
        (abs(actual - expected) <= _MAX_RELATIVE_ERROR * max(get_max_magnitude(expected), 1)).all()
        for actual, expected in pairs
    )
