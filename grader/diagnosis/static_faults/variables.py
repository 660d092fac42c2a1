"""Static faults in which the value of a parameter or a variable is never used."""

import ast
from collections.abc import Collection, Iterator

from grader.diagnosis.data_flow import (
    find_assigned_names,
    find_local_names,
    find_read_names,
    is_literal,
)
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.static_faults.fault import StaticFault
from grader.repair.findings import quote_code


def find_unused_parameters(
    function: ParsedFunction, required_indices: Collection[int]
) -> Iterator[StaticFault]:
    """A parameter in `required_indices` that is never read, or is overwritten first"""
    read_names = find_read_names(function.root)
    unused_parameters = []
    for index, parameter in enumerate(function.parameters):
        if index not in required_indices:
            continue
        if statement := _find_overwriting_statement(function, parameter.arg):
            finding = (
                f"{function.quote_node(statement)} overwrites the parameter "
                f"{quote_code(parameter.arg)} before it is read"
            )
            yield StaticFault("ignores-argument", finding, function.get_node_span(statement))
        elif parameter.arg not in read_names:
            unused_parameters.append(parameter)
    if unused_parameters:
        names = " and ".join(quote_code(parameter.arg) for parameter in unused_parameters)
        if len(unused_parameters) == 1:
            finding = f"the parameter {names} is never used"
        else:
            finding = f"the parameters {names} are never used"
        yield StaticFault("ignores-argument", finding, function.get_node_span(unused_parameters[0]))


def find_unused_loop_variables(function: ParsedFunction) -> Iterator[StaticFault]:
    """`for j in ...`, with a body that never reads `j`, but reads the `i` of an earlier loop"""
    read_names = find_read_names(function.root)
    loops = function.find_nodes(ast.For)
    for loop in loops:
        if not isinstance(loop.target, ast.Name) or not _is_unused(loop.target, read_names):
            continue
        stale_names = {
            name
            for earlier_loop in loops
            if (earlier_loop.end_lineno or 0) < loop.lineno
            for name in find_assigned_names(earlier_loop.target)
        }
        stale_names &= {name for statement in loop.body for name in find_read_names(statement)}
        stale_names -= find_assigned_names(loop)
        if stale_names:
            finding = (
                f"the loop variable {function.quote_node(loop.target)} is never used, and its loop "
                f"reads {quote_code(min(stale_names))}, the variable of an earlier loop"
            )
            yield StaticFault("unused-variable", finding, function.get_node_span(loop.target))


def find_unused_variables(function: ParsedFunction) -> Iterator[StaticFault]:
    """`scaled = x / n`, with `scaled` never read"""
    read_names = find_read_names(function.root)
    local_names = find_local_names(function)
    for statement in function.find_nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Name(name) as target], value) if name in local_names:
                if _is_unused(target, read_names) and _is_computation(value):
                    finding = (
                        f"{quote_code(name)} is computed by {function.quote_node(statement)}, but "
                        "is never used"
                    )
                    yield StaticFault("unused-variable", finding, function.get_node_span(target))


def _find_overwriting_statement(function: ParsedFunction, name: str) -> ast.stmt | None:
    """Return the first statement that mentions `name`, if it always replaces its value unread."""
    for index, statement in enumerate(function.root.body):
        match statement:
            case ast.Assign(value=value) if name in find_assigned_names(statement):
                return None if name in find_read_names(value) else statement
            case ast.For(target, iterable) if name in find_assigned_names(target):
                # After a loop without iterations, the parameter still has its value.
                others = [iterable, *statement.orelse, *function.root.body[index + 1 :]]
                return None if any(name in find_read_names(node) for node in others) else statement
        if name in find_read_names(statement):
            return None
    return None


def _is_unused(target: ast.Name, read_names: set[str]) -> bool:
    return target.id not in read_names and not target.id.startswith("_")


def _is_computation(value: ast.expr) -> bool:
    """Return whether `value` is more than a constant or a size, which are often left over."""
    match value:
        case ast.Call(ast.Name("len")) | ast.Attribute() | ast.Subscript(ast.Attribute()):
            return False
        case ast.Call(ast.Attribute(attr="pop" | "plot" | "scatter" | "figure")):
            return False  # These are called for their effect.
    return not is_literal(value)
