"""Describes a loaded submission to the grader: where each function is, and what it depends on."""

import ast
from itertools import takewhile
from typing import Any

from grader.analysis.parser import Statement
from grader.models.call_result import (
    MAX_HELPER_COUNT,
    MAX_SPAN_COUNT,
    CallError,
    Definition,
    LoadResult,
)
from grader.models.submission import SourceSpan
from grader.sandbox.worker.definition_resolver import Binding, DefinitionResolver
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.method_definitions import MethodDefinitionBuilder
from grader.sandbox.worker.variables import read_variables

_MAX_SYNTAX_ERRORS = 20
_MAX_RELATED_FUNCTIONS = 6
_MAX_DUPLICATES = 5
_MAX_REBOUND_GLOBALS = 5


class LoadResultBuilder:
    """Builds the LoadResult of an `execution`, whose definitions `resolver` has selected."""

    def __init__(self, execution: Execution[Any], resolver: DefinitionResolver) -> None:
        self._execution = execution
        self._resolver = resolver
        self._program = execution.program
        self._exercise_by_function = execution.request.exercise_by_function

    def build_result(self) -> LoadResult:
        variable_names = self._execution.request.variable_names
        selected_bindings = self._resolver.selected_bindings
        failed_bindings = [
            binding
            for name, binding in self._resolver.failed_bindings.items()
            if name not in selected_bindings and name not in variable_names
        ]
        definitions = {
            binding.name: Definition(binding.statement.span, load_error=binding.error)
            for binding in failed_bindings
        }
        for name, binding in selected_bindings.items():
            if name not in variable_names:
                definitions[name] = self._build_definition(binding)
        reported_statements = {binding.statement for binding in failed_bindings}
        syntax_errors = [
            self._execution.environment.describe_exception(statement.error)
            for source_index in self._execution.namespaces
            for statement in self._program.statements_by_source[source_index]
            if statement.error and statement not in reported_statements
        ]
        result = LoadResult(
            definitions=definitions,
            stubs={stub.name: stub.statement.span for stub in self._resolver.stubs},
            syntax_errors=syntax_errors[:_MAX_SYNTAX_ERRORS],
            variables=read_variables(self._execution, self._resolver),
        )
        if self._execution.request.scenarios:
            MethodDefinitionBuilder(self._execution, self._resolver).expand_classes(result)
        return result

    def _build_definition(self, binding: Binding) -> Definition:
        dependencies = self._program.find_dependencies([binding.statement])
        dependency_spans = [statement.span for statement in dependencies if not statement.is_import]
        referenced_names = set().union(*(statement.referenced_names for statement in dependencies))
        used_functions = [
            name
            for name in self._exercise_by_function
            if name in referenced_names and name != binding.name
        ]
        related_functions = self._find_related_functions(binding.name, referenced_names)
        duplicates = self._resolver.find_duplicates(binding.name)[:_MAX_DUPLICATES]
        shadowed = self._resolver.shadowed_bindings.get((binding.name, binding.source_index))
        earlier_globals = self._execution.find_earlier_globals(
            binding, self._resolver.selected_bindings.values()
        )
        rebound_names = {name for _, values in earlier_globals for name in values}
        return Definition(
            span=binding.statement.span,
            helper_spans=self._find_helper_spans(binding)[:MAX_HELPER_COUNT],
            used_functions=used_functions,
            related_functions=related_functions[:_MAX_RELATED_FUNCTIONS],
            duplicate_definitions=[duplicate.statement.span for duplicate in duplicates],
            shadowed_definition=shadowed.statement.span if shadowed else None,
            rebound_globals=sorted(rebound_names)[:_MAX_REBOUND_GLOBALS],
            dependency_spans=dependency_spans if len(dependency_spans) <= MAX_SPAN_COUNT else [],
            dedent_error=self._find_dedent_error(binding.statement),
        )

    def _find_helper_spans(self, binding: Binding) -> list[SourceSpan]:
        """Return the functions and assignments that `binding` uses, except via graded functions."""
        dependencies = self._program.find_dependencies(
            [binding.statement], excluded_names=self._exercise_by_function.keys() - {binding.name}
        )
        # Of several statements in a file that bind the same names, the last to run is in effect.
        span_by_target = {
            (statement.span.source_index, *statement.bound_names): statement.span
            for statement in sorted(dependencies, key=self._get_run_position)
            if isinstance(statement.node, ast.FunctionDef | ast.Assign)
            and binding.name not in statement.bound_names
        }
        return list(span_by_target.values())

    def _get_run_position(self, statement: Statement) -> tuple[int, tuple[int, SourceSpan]]:
        source_index = statement.span.source_index
        source = self._execution.request.sources[source_index]
        return source_index, source.get_run_position(statement.span)

    def _find_related_functions(self, function_name: str, referenced_names: set[str]) -> list[str]:
        """Return the defined functions that precede `function_name` and that it may mean to call.

        They are those of its exercise, and of each exercise that has one of `referenced_names`.
        """
        earlier_names = [
            name
            for name in takewhile(lambda name: name != function_name, self._exercise_by_function)
            if name in self._resolver.selected_bindings or name in self._execution.replacements
        ]
        exercises = {
            self._exercise_by_function[name] for name in earlier_names if name in referenced_names
        }
        exercises.add(self._exercise_by_function[function_name])
        return [name for name in earlier_names if self._exercise_by_function[name] in exercises]

    def _find_dedent_error(self, definition: Statement) -> CallError | None:
        """Return the error of the statement after `definition`, if it has a `return` or `yield`."""
        statements = self._program.statements_by_source[definition.span.source_index]
        if not any(statement.error for statement in statements):
            return None
        following = min(
            (statement for statement in statements if statement.span > definition.span),
            key=lambda statement: statement.span,
            default=None,
        )
        if following and following.error and _has_top_level_return_or_yield(following):
            return self._execution.environment.describe_exception(following.error)
        return None


def _has_top_level_return_or_yield(statement: Statement) -> bool:
    if statement.node is None or statement.is_definition:
        return False
    return any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(statement.node))
