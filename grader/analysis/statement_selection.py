"""Selects the top-level statements to run, with one function for each load scope.

Stateless statements always run, so a selection may or may not contain them.
"""

import ast
from collections import defaultdict
from collections.abc import Iterable

from grader.analysis.effects import LIBRARY_SETTING_NAMES, REFLECTION_NAMES, STATELESS_MODULES
from grader.analysis.parser import Statement
from grader.analysis.program import Program


def select_all(program: Program) -> set[Statement]:
    """Return every statement that is not stateless."""
    return {statement for statement in program.list_statements() if not statement.is_stateless}


def select_definitions(program: Program) -> set[Statement]:
    """Return the functions, classes and imports, and the assignments that call nothing."""
    return {
        statement
        for statement in select_all(program)
        if statement.is_definition or _is_assignment_without_calls(statement.node)
    }


def select_referenced(program: Program, function_names: Iterable[str]) -> set[Statement]:
    """Return the definitions of `function_names`, and all that they reference by name."""
    # Python itself reads names such as __all__ and __lazy_modules__.
    special_names = [name for name in program.writers_by_name if name.startswith("__")]
    writers = [
        writer
        for name in (*function_names, *special_names)
        for writer in program.writers_by_name.get(name, ())
    ]
    return set(program.find_dependencies(writers))


def select_relevant(
    program: Program, function_names: Iterable[str], exercise_names: Iterable[str]
) -> set[Statement]:
    """Return every statement that can affect one of `function_names`, for better or for worse.

    `exercise_names` are modules that may be imported, whether or not they were submitted.
    """
    stateful_statements = select_all(program)
    if not stateful_statements:
        return set()
    statements = program.list_statements()
    # "" is the module of a relative import.
    submitted_modules = {"", "exercises", *program.module_names, *exercise_names}
    library_writers = {
        statement
        for statement in statements
        if _can_change_library_state(statement, submitted_modules)
    }
    has_reflection = any(map(_uses_reflection, statements))
    # After such a star import, any name may be a function that changes the library's state.
    if has_reflection or any("*" in writer.bound_names for writer in library_writers):
        return stateful_statements

    readers_by_name = _index_readers(statements)
    selected = select_referenced(program, function_names)
    while True:
        state_holders = [*library_writers, *filter(_has_mutable_state, selected)]
        if any("random" in statement.referenced_names for statement in selected):
            state_holders += readers_by_name["random"]
        state_users = _find_dependents(state_holders, readers_by_name)
        additions = (state_users & stateful_statements) - selected
        if not additions:
            return selected
        selected = set(program.find_dependencies(selected | additions))


def _index_readers(statements: list[Statement]) -> defaultdict[str, list[Statement]]:
    """Return, by name, the `statements` that reference it."""
    readers_by_name = defaultdict(list)
    for statement in statements:
        for name in statement.referenced_names:
            readers_by_name[name].append(statement)
    return readers_by_name


def _find_dependents(
    statements: list[Statement], readers_by_name: defaultdict[str, list[Statement]]
) -> set[Statement]:
    """Return `statements`, and transitively the readers of the names that they write."""
    dependents = set(statements)
    pending = list(dependents)
    while pending:
        for name in pending.pop().written_names:
            new_readers = set(readers_by_name[name]) - dependents
            dependents |= new_readers
            pending += new_readers
    return dependents


def _uses_reflection(statement: Statement) -> bool:
    return not REFLECTION_NAMES.isdisjoint(statement.referenced_names)


def _can_change_library_state(statement: Statement, submitted_modules: set[str]) -> bool:
    if not LIBRARY_SETTING_NAMES.isdisjoint(statement.referenced_names):
        return True
    if "*" in statement.bound_names and "random" in statement.referenced_names:
        return True
    stateful_modules = statement.imported_modules - STATELESS_MODULES
    if statement.is_import:
        # It always runs, and a submitted module's statements are analyzed with the rest.
        stateful_modules -= submitted_modules
    return bool(stateful_modules)


def _has_mutable_state(statement: Statement) -> bool:
    """Return whether `statement` creates a mutable object, or code that writes a global."""
    return not statement.is_stateless or not statement.written_names.issubset(statement.bound_names)


def _is_assignment_without_calls(node: ast.stmt | None) -> bool:
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    return not any(isinstance(descendant, ast.Call) for descendant in ast.walk(node))
