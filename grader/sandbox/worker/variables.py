"""Reads the values of the graded variables from a loaded submission."""

from typing import Any

from grader.models.call_result import VariableValue
from grader.models.result_encoding import encode_result
from grader.sandbox.worker.definition_resolver import Binding, DefinitionResolver
from grader.sandbox.worker.execution import Execution

_PLACEHOLDERS = (None, Ellipsis, NotImplemented)


def read_variables(
    execution: Execution[Any], resolver: DefinitionResolver
) -> dict[str, VariableValue]:
    """Return each graded variable that some file assigns.

    As for a function, an answer beats a placeholder, and then the rank of its file decides.
    """
    values = {}
    for name in execution.request.variable_names:
        bindings = _list_last_bindings(execution, name)
        if not bindings:
            continue
        binding = max(
            bindings,
            key=lambda each: (
                each.function is not None,
                bool(each.error),
                resolver.rank_file(each),
            ),
        )
        error = binding.error if binding.function is None else None
        referenced_names = execution.program.find_referenced_names(binding.statement)
        values[name] = VariableValue(
            span=binding.statement.span,
            value=encode_result(binding.function),
            error=error,
            used_functions=[
                other
                for other in execution.request.exercise_by_function
                if other in referenced_names and other not in execution.request.variable_names
            ],
        )
    return values


def _list_last_bindings(execution: Execution[Any], name: str) -> list[Binding]:
    """Return the final value of `name` in each file that assigns it. A placeholder is None."""
    bindings = []
    for source_index, namespace in execution.namespaces.items():
        source = execution.request.sources[source_index]
        statements = [
            statement
            for statement in execution.program.statements_by_source[source_index]
            if name in statement.bound_names and not statement.is_import
        ]
        if not statements:
            continue
        statement = max(statements, key=lambda each: source.get_run_position(each.span))
        value = namespace.get(name)
        if any(value is placeholder for placeholder in _PLACEHOLDERS):
            value = None
        error = execution.binding_errors.get((source_index, name))
        bindings.append(Binding(name, value, statement, history_version=0, error=error))
    return bindings
