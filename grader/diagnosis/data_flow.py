"""Which variables a piece of code reads, assigns or modifies, and which affect which."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from grader.analysis.in_place import find_mutated_names, get_root_name
from grader.diagnosis.parsed_function import ParsedFunction, walk_scope

_REFLECTION_NAMES = frozenset({"locals", "vars", "eval", "exec"})


class _Dependency(NamedTuple):
    """One statement's effect: each of `targets` may depend on each of `sources`."""

    targets: set[str]
    sources: set[str]


def find_reads(root: ast.AST) -> list[ast.Name]:
    """Return the names whose value `root` uses, including the `x` of `x += y`."""
    reads = []
    for node in ast.walk(root):
        match node:
            case ast.Name(ctx=ast.Load()):
                reads.append(node)
            case ast.AugAssign(ast.Name() as target):
                reads.append(target)
    return reads


def find_read_names(root: ast.AST) -> set[str]:
    return {node.id for node in find_reads(root)}


def find_assignments(root: ast.AST) -> list[ast.Name]:
    """Return the names that `root` binds, except the variables of comprehensions."""
    comprehension_targets = {
        name
        for node in ast.walk(root)
        if isinstance(node, ast.comprehension)
        for name in ast.walk(node.target)
    }
    return [
        node
        for node in ast.walk(root)
        if isinstance(node, ast.Name)
        and not isinstance(node.ctx, ast.Load)
        and node not in comprehension_targets
    ]


def find_assigned_names(root: ast.AST) -> set[str]:
    return {node.id for node in find_assignments(root)}


def find_local_names(function: ParsedFunction) -> set[str]:
    """Return the parameters and assigned variables of `function`, except any that are shared."""
    shared_names = {
        name
        for node in ast.walk(function.root)
        if isinstance(node, ast.Global | ast.Nonlocal)
        for name in node.names
    }
    return (find_assigned_names(function.root) | set(function.parameter_names)) - shared_names


def uses_reflection(function: ParsedFunction) -> bool:
    """Return whether `function` may read a variable without naming it."""
    return not _REFLECTION_NAMES.isdisjoint(find_read_names(function.root))


def is_literal(node: ast.AST) -> bool:
    """Return whether `node` is built from constants alone, as `-1`, `[]` and `set()` are."""
    return find_read_names(node) <= {"set", "list", "dict", "tuple", "str", "float"}


def is_print_call(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and get_root_name(node.func) in ("print", "display")


def compute_backward_slice(function: ParsedFunction, nodes: Iterable[ast.AST]) -> set[str]:
    """Return the variables that may affect the values of `nodes`, or whether they are reached.

    The order of the statements is ignored, so the result may have variables that have no effect.
    """
    names: set[str] = set()
    for node in nodes:
        names |= find_read_names(node) | _find_controlling_names(function, node)
    mutated_names = find_mutated_names(function.root)
    dependencies = [
        _find_dependency(function, statement, mutated_names)
        for statement in function.find_nodes(ast.stmt)
    ]
    previous_count = 0
    while len(names) > previous_count:
        previous_count = len(names)
        for dependency in dependencies:
            if not names.isdisjoint(dependency.targets):
                names |= dependency.sources
    return names


def get_evaluated_part(statement: ast.stmt) -> ast.AST:
    """Return the condition or the iterable of a compound `statement`, or else all of it."""
    if isinstance(statement, ast.For):
        return statement.iter
    return statement.test if isinstance(statement, ast.If | ast.While) else statement


def _find_dependency(
    function: ParsedFunction, statement: ast.stmt, mutated_names: set[str]
) -> _Dependency:
    part = get_evaluated_part(statement)
    sources = find_read_names(part)
    targets = find_assigned_names(part) | find_mutated_names(part)
    match statement:
        case ast.Try() | ast.With():
            targets = set()
        case ast.For(target):
            targets |= find_assigned_names(target)
        case ast.FunctionDef(name):
            targets = {name}
        case ast.Expr(ast.Call() as call) if not targets and not is_print_call(call):
            targets = set(sources)  # The callee may modify any of its arguments.
        case ast.Assign([ast.Name(alias)], ast.Name(name)) if alias in mutated_names:
            targets.add(name)
            sources.add(alias)
    if not targets:
        return _Dependency(set(), set())
    return _Dependency(targets, sources | _find_controlling_names(function, statement))


def _find_controlling_names(function: ParsedFunction, node: ast.AST) -> set[str]:
    """Return the variables in the conditions that decide whether, and how often, `node` runs."""
    names: set[str] = set()
    for ancestor in function.iterate_ancestors(node):
        if isinstance(ancestor, ast.If | ast.While | ast.For):
            names |= find_read_names(get_evaluated_part(ancestor))
        if isinstance(ancestor, ast.While | ast.For):
            for branch in walk_scope(ancestor):
                if isinstance(branch, ast.If) and _has_jump(branch):
                    names |= find_read_names(branch.test)
    return names


def _has_jump(branch: ast.If) -> bool:
    jump_types = (ast.Break, ast.Continue, ast.Return)
    return any(isinstance(statement, jump_types) for statement in branch.body + branch.orelse)
