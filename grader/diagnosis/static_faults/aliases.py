"""Static faults in which two names or elements refer to one mutable object."""

import ast
from collections import Counter
from collections.abc import Iterator

from grader.analysis.in_place import find_mutated_names, get_mutated_name
from grader.diagnosis.data_flow import find_assigned_names, find_assignments, find_reads
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.static_faults.fault import StaticFault
from grader.repair.findings import quote_code

_LOOP_TYPES = (ast.For, ast.While)


def find_repeated_rows(function: ParsedFunction) -> Iterator[StaticFault]:
    """`grid = [[0] * n] * m`, and then `grid[i][j] = x`"""
    for statement in function.find_nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.List([_]), ast.Mult()) as value):
                if any(_is_row_mutation(node, name) for node in function.find_nodes(ast.expr)):
                    finding = (
                        f"{function.quote_node(value)} repeats one list and does not copy it, so "
                        f"a change to one row of {quote_code(name)} appears in every row"
                    )
                    yield StaticFault("aliased-list", finding, function.get_node_span(value))


def find_appended_aliases(function: ParsedFunction) -> Iterator[StaticFault]:
    """`rows.append(row)` in a loop that modifies `row` in place, and never assigns it"""
    for call in function.find_nodes(ast.Call):
        match call:
            case ast.Call(ast.Attribute(attr="append"), [ast.Name(name)]):
                ancestors = function.iterate_ancestors(call)
                loop = next((node for node in ancestors if isinstance(node, _LOOP_TYPES)), None)
                if loop and name in find_mutated_names(loop) - find_assigned_names(loop):
                    finding = (
                        f"{function.quote_node(call)} appends the same object on every iteration, "
                        f"so each later change to {quote_code(name)} appears in all those elements"
                    )
                    yield StaticFault("aliased-list", finding, function.get_node_span(call))


def find_modified_aliases(function: ParsedFunction) -> Iterator[StaticFault]:
    """`copy = items`, then a change to one of them in place, and a use of the other"""
    for statement, alias, original in _find_aliases(function):
        for changed, other in ((alias, original), (original, alias)):
            mutations = [
                node
                for node in function.find_nodes(ast.expr)
                if get_mutated_name(node) == changed and node.lineno > statement.lineno
            ]
            if mutations and _is_read_after(function, other, mutations[0], statement):
                finding = (
                    f"{function.quote_node(statement)} does not make a copy, so "
                    f"{function.quote_node(function.get_statement(mutations[0]))} also changes "
                    f"{quote_code(other)}"
                )
                yield StaticFault("aliased-list", finding, function.get_node_span(statement))
                break


def find_argument_mutations(function: ParsedFunction, name: str) -> Iterator[StaticFault]:
    """Yield the statements that modify the argument `name`, which a test has seen to change."""
    assignments = [
        node
        for node in find_assignments(function.root)
        if not isinstance(function.parents[node], ast.AugAssign)
    ]
    if any(node.id == name for node in assignments):
        return
    assignment_counts = Counter(node.id for node in assignments)
    alias_statements = {
        alias: statement
        for statement, alias, original in _list_name_assignments(function)
        if original == name and assignment_counts[alias] == 1
    }
    for node in function.find_nodes(ast.AST):
        changed_name = get_mutated_name(node)
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            changed_name = node.target.id
        if changed_name != name and changed_name not in alias_statements:
            continue
        statement = function.get_statement(node)
        finding = f"{function.quote_node(statement)} modifies the argument {quote_code(name)}"
        if changed_name == name:
            finding = f"{finding} in place"
        else:
            statement = alias_statements[changed_name]
            finding = f"{function.quote_node(statement)} does not make a copy, so {finding}"
        yield StaticFault("changes-argument", finding, function.get_node_span(statement))


def _is_row_mutation(node: ast.AST, name: str) -> bool:
    match node:
        case ast.Subscript(ast.Subscript()) | ast.Call(ast.Attribute(ast.Subscript())):
            return get_mutated_name(node) == name
    return False


def _list_name_assignments(function: ParsedFunction) -> Iterator[tuple[ast.Assign, str, str]]:
    """Yield each statement `alias = original`, with those two names."""
    for statement in function.find_nodes(ast.Assign):
        match statement:
            case ast.Assign([ast.Name(alias)], ast.Name(original)) if alias != original:
                yield statement, alias, original


def _find_aliases(function: ParsedFunction) -> Iterator[tuple[ast.Assign, str, str]]:
    """Yield those of `_list_name_assignments` after which neither name is assigned again."""
    assignments = find_assignments(function.root)
    for statement, alias, original in _list_name_assignments(function):
        later_names = {node.id for node in assignments if node.lineno > statement.lineno}
        if later_names.isdisjoint((alias, original)):
            yield statement, alias, original


def _is_read_after(
    function: ParsedFunction, name: str, mutation: ast.expr, alias_statement: ast.stmt
) -> bool:
    """Return whether an element of `name` may be read after `mutation`, as if it were a copy."""
    loops = [
        node
        for node in function.iterate_ancestors(mutation)
        if isinstance(node, _LOOP_TYPES) and node.lineno > alias_statement.lineno
    ]
    first_line = loops[-1].lineno if loops else mutation.lineno + 1
    for read in find_reads(function.root):
        if read.id != name or read.lineno < first_line:
            continue
        match function.parents[read]:
            case ast.Return() | ast.Call(ast.Name("len")) | ast.Attribute(attr="shape" | "size"):
                pass  # These give the intended value, with or without a copy.
            case _:
                return True
    return False
