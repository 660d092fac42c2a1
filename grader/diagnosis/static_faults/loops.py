"""Static faults in loops."""

import ast
from collections.abc import Iterator

from grader.analysis.in_place import find_mutated_names, get_mutated_name, get_root_name
from grader.diagnosis.data_flow import (
    find_assigned_names,
    find_assignments,
    find_local_names,
    find_read_names,
    find_reads,
    is_print_call,
)
from grader.diagnosis.parsed_function import ParsedFunction, walk_scope
from grader.diagnosis.static_faults.fault import StaticFault
from grader.repair.findings import quote_code

type _Loop = ast.For | ast.While

_READ_ONLY_BUILTINS = frozenset("len abs min max sum int float str range sorted".split())
_SHIFTING_METHODS = ("remove", "pop", "insert", "discard", "clear")


def find_single_iteration_loops(function: ParsedFunction) -> Iterator[StaticFault]:
    """A loop whose body ends in `return` or `break` on every path"""
    for loop in _find_loops(function):
        has_continue = any(isinstance(node, ast.Continue) for node in walk_scope(loop))
        exits = _find_certain_exits(loop.body)
        if has_continue or not exits or _is_endless(loop):
            continue
        header = function.quote_node(loop)
        if len(exits) == 1:
            cause = f"{function.quote_node(exits[0])} is inside the loop {header}"
        else:
            cause = f"every branch in the loop {header} leaves it"
        finding = f"{cause}, so the loop ends in its first iteration"
        yield StaticFault("single-iteration", finding, function.get_node_span(exits[-1]))


def find_resets_in_loops(function: ParsedFunction) -> Iterator[StaticFault]:
    """`total = 0` and then `total += x` in one loop, with `total` used only after the loop"""
    for loop in _find_loops(function):
        for statement in loop.body:
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    is_invariant = _find_changed_names(function, loop).isdisjoint(
                        find_read_names(value)
                    )
                    if is_invariant and _is_only_accumulated(function, name, statement, loop):
                        code = function.quote_node(statement)
                        finding = f"{code} is inside the loop, so it resets on every iteration"
                        span = function.get_node_span(statement)
                        yield StaticFault("reset-in-loop", finding, span)


def find_modified_iterables(function: ParsedFunction) -> Iterator[StaticFault]:
    """`items.remove(x)` in `for x in items` or in `for i in range(len(items))`"""
    for loop in function.find_nodes(ast.For):
        name = _get_iterated_name(loop)
        if not name or name in find_assigned_names(loop):
            continue
        for node in walk_scope(loop):
            if not _changes_length(node, name):
                continue
            statement = function.get_statement(node)
            if not _may_iterate_again(function, statement, loop):
                continue
            finding = (
                f"{function.quote_node(statement)} changes the length of {quote_code(name)} while "
                f"{function.quote_node(loop)} iterates over it"
            )
            span = function.get_node_span(statement)
            yield StaticFault("modified-while-iterating", finding, span)


def find_constant_loop_conditions(function: ParsedFunction) -> Iterator[StaticFault]:
    """`while i < n`, with a body that changes neither `i` nor `n`"""
    local_names = find_local_names(function)
    for loop in function.find_nodes(ast.While):
        changed_names = _find_changed_names(function, loop)
        for condition in _list_required_conditions(function, loop):
            names = find_read_names(condition) - (_READ_ONLY_BUILTINS - local_names)
            if names and names <= local_names - changed_names:
                variables = " or ".join(map(quote_code, sorted(names)))
                finding = (
                    f"nothing in the loop changes {variables}, so the loop condition "
                    f"{function.quote_node(condition)} is the same on every iteration"
                )
                span = function.get_node_span(condition)
                yield StaticFault("loop-condition-unchanged", finding, span)
                break


def _get_iterated_name(loop: ast.For) -> str:
    """Return the variable whose elements, or whose indices in ascending order, `loop` visits."""
    match loop.iter:
        case (
            ast.Name(name)
            | ast.Call(ast.Name("enumerate"), [ast.Name(name), *_])
            | ast.Call(ast.Attribute(ast.Name(name), "keys" | "items" | "values"))
            | ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [ast.Name(name)])])
            | ast.Call(ast.Name("range"), [_, ast.Call(ast.Name("len"), [ast.Name(name)])])
        ):
            return name
    return ""


def _find_loops(function: ParsedFunction) -> list[_Loop]:
    return [node for node in function.find_nodes(ast.stmt) if isinstance(node, ast.For | ast.While)]


def _is_endless(loop: _Loop) -> bool:
    return isinstance(loop, ast.While) and isinstance(loop.test, ast.Constant)


def _find_certain_exits(block: list[ast.stmt]) -> list[ast.stmt]:
    """Return the `return` and `break` statements of which one must end `block`, or else []."""
    for statement in block:
        if isinstance(statement, ast.Return | ast.Break):
            return [statement]
        if isinstance(statement, ast.If):
            body_exits = _find_certain_exits(statement.body)
            else_exits = _find_certain_exits(statement.orelse)
            if body_exits and else_exits:
                return body_exits + else_exits
    return []


def _is_only_accumulated(function: ParsedFunction, name: str, reset: ast.stmt, loop: _Loop) -> bool:
    """Return whether `loop` only accumulates `name` after `reset`, and later code reads it."""
    reads = [read for read in find_reads(function.root) if read.id == name]
    statements = [
        function.get_statement(read) for read in reads if loop in function.iterate_ancestors(read)
    ]
    statements = [
        statement
        for statement in statements
        if not (isinstance(statement, ast.Expr) and is_print_call(statement.value))
    ]
    return (
        bool(statements)
        and all(_is_accumulation(statement, name) for statement in statements)
        and all(statement.lineno > reset.lineno for statement in statements)
        and any(read.lineno > (loop.end_lineno or 0) for read in reads)
    )


def _is_accumulation(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.AugAssign(target) | ast.Assign([target]):
            return get_root_name(target) == name
        case ast.Expr(call):
            return get_mutated_name(call) == name
    return False


def _changes_length(node: ast.AST, name: str) -> bool:
    """Return whether `node` removes or inserts an element of the variable `name` itself."""
    match node:
        case ast.Call(ast.Attribute(ast.Name(receiver), method)):
            return receiver == name and method in _SHIFTING_METHODS
        case ast.Subscript(ast.Name(receiver), ctx=ast.Del()):
            return receiver == name
    return False


def _may_iterate_again(function: ParsedFunction, statement: ast.stmt, loop: ast.For) -> bool:
    """Return whether `statement` is not followed by a certain `return` or `break` in `loop`."""
    for node in (statement, *function.iterate_ancestors(statement)):
        if node is loop:
            break
        if not isinstance(node, ast.stmt):
            continue
        if _find_certain_exits([node, *function.get_following_statements(node)]):
            return False
    return True


def _list_required_conditions(function: ParsedFunction, loop: ast.While) -> list[ast.expr]:
    """Return the condition of `loop`, and each operand of its `and` that compares a counter."""
    if isinstance(loop.test, ast.Name):  # A flag that stands for True, in a loop with a `break`.
        has_exit = any(isinstance(node, ast.Break | ast.Return) for node in walk_scope(loop))
        return [] if has_exit else [loop.test]
    if not (isinstance(loop.test, ast.BoolOp) and isinstance(loop.test.op, ast.And)):
        return [loop.test]
    counter_names = {
        target.id
        for statement in function.find_nodes(ast.Assign)
        if isinstance(statement.value, ast.Constant)
        for target in find_assignments(statement)
    }
    return [loop.test] + [
        operand
        for operand in loop.test.values
        if isinstance(operand, ast.Compare) and find_read_names(operand) & counter_names
    ]


def _find_changed_names(function: ParsedFunction, loop: _Loop) -> set[str]:
    """Return the variables that an iteration of `loop` may assign or modify, even indirectly."""
    mutated_names = find_mutated_names(loop)
    for node in ast.walk(loop):
        match node:
            case ast.Call(ast.Name(callee)) if callee in _READ_ONLY_BUILTINS or callee == "print":
                pass
            case ast.Call(callee, arguments, keywords):
                values = [callee, *arguments, *(keyword.value for keyword in keywords)]
                mutated_names.update(map(get_root_name, values))
            case ast.AugAssign(target, value=value) if not isinstance(value, ast.Constant):
                mutated_names.add(get_root_name(target))
    for statement in function.find_nodes(ast.Assign):
        aliases = {get_root_name(side) for side in (*statement.targets, statement.value)}
        if get_root_name(statement.value) and aliases & mutated_names:
            mutated_names |= aliases
    for nested_function in function.find_nodes(ast.FunctionDef, ast.Lambda):
        mutated_names |= find_mutated_names(nested_function)
    return mutated_names | find_assigned_names(loop)
