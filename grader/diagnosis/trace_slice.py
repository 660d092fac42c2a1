"""Reduces a variable trace to a backward slice from the wrong result or the line that raised."""

import ast

from grader.diagnosis.data_flow import (
    compute_backward_slice,
    find_assigned_names,
    get_evaluated_part,
    is_literal,
)
from grader.diagnosis.failure import Failure
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.return_values import find_wrong_expressions
from grader.models.call_result import TraceEvent


def slice_trace(events: list[TraceEvent], failure: Failure) -> list[TraceEvent]:
    """Return `events` without unrelated variables, and without assignments of constants.

    The events of code that cannot be analyzed are kept as they are.
    """
    if not events:
        return []
    names_by_function = {
        function: _find_relevant_names(function, failure) for function in failure.functions
    }
    sliced_events = []
    for event in events:
        assignments = event.assignments
        for function, names in names_by_function.items():
            if function.span.contains_start_of(event.span):
                assignments = _select_assignments(event, function, names)
        if assignments:
            sliced_events.append(TraceEvent(event.span, assignments))
    return sliced_events


def _find_relevant_names(function: ParsedFunction, failure: Failure) -> set[str]:
    """Return the variables of `function` that may affect the failure."""
    criteria = _find_slicing_criteria(function, failure)
    variable_names = find_assigned_names(function.root) | set(function.parameter_names)
    if not criteria:
        return variable_names
    return compute_backward_slice(function, criteria) & variable_names


def _find_slicing_criteria(function: ParsedFunction, failure: Failure) -> list[ast.AST]:
    """Return the nodes at which the failure shows, or [] if any variable may matter."""
    first_failure = failure.test_run.first_failure
    error = first_failure.call_result.error
    frames = filter(function.span.contains_start_of, error.frames if error else [])
    if statements := list(filter(None, map(function.find_statement_at, frames))):
        return [get_evaluated_part(statements[-1])]
    if first_failure.call_result.terminated:
        return [loop.test for loop in function.find_nodes(ast.While)]
    if first_failure.case.expected_plot or function.indent:  # A method may act through `self`.
        return []
    if failure.definition and function.span == failure.definition.span:
        return [*find_wrong_expressions(failure.test_run, function)]
    return [*function.find_returned_expressions()]


def _select_assignments(event: TraceEvent, function: ParsedFunction, names: set[str]) -> list[str]:
    statement = function.find_statement_at(event.span)
    if isinstance(statement, ast.Assign) and is_literal(statement.value):
        # In a loop, a constant shows that its branch was taken, or that a variable was reset.
        ancestors = function.iterate_ancestors(statement)
        is_in_loop = any(isinstance(node, ast.For | ast.While) for node in ancestors)
        if not is_in_loop and all(isinstance(node, ast.Name) for node in statement.targets):
            return []
    return [
        text for text in event.assignments if text.partition(" = ")[0].partition(".")[0] in names
    ]
