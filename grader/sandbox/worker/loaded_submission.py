"""A loaded submission: the functions that are graded, and temporary overrides of their globals."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import CodeType
from typing import Any

from grader.analysis.parser import (
    POSTPONED_ANNOTATIONS_FLAG,
    Statement,
    compile_cached,
    get_compiler_flags,
)
from grader.models.call_result import LoadResult
from grader.models.names import get_top_level_name
from grader.models.submission import SourceFile, SourceSpan
from grader.sandbox.protocol import MATPLOTLIB_MODULES, StatementPatch
from grader.sandbox.worker.definition_resolver import DefinitionResolver
from grader.sandbox.worker.environment import Environment, ExecutionEnvironment
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.load_result import LoadResultBuilder
from grader.sandbox.worker.method_patches import compile_members, set_member
from grader.sandbox.worker.monitoring.line_limiter import LineLimiter
from grader.sandbox.worker.result_types import wrap_with_standard_types


class LoadedSubmission[EnvironmentT: Environment = ExecutionEnvironment]:
    """Selects the graded functions of an `execution`, and binds them in its namespaces."""

    def __init__(self, execution: Execution[EnvironmentT]) -> None:
        sources = execution.request.sources
        self.execution = execution
        self.exercise_by_function = execution.request.exercise_by_function
        self._program = execution.program
        self._resolver = DefinitionResolver(
            execution.bindings, sources, self.exercise_by_function, execution.request.scenarios
        )
        self.selected_bindings = self._resolver.selected_bindings
        # By name, the function to call: the submitted one, or its replacement.
        self.functions = {
            name: binding.function for name, binding in self.selected_bindings.items()
        }
        self.functions |= execution.replacements
        self._patch_flags = [_get_patch_flags(source) for source in sources]
        self.line_limiter = LineLimiter()
        self._uses_plot_value_by_function: dict[str, bool] = {}
        self._restore_overwritten_functions()
        self._bind_missing_functions()

    def build_load_result(self) -> LoadResult:
        return LoadResultBuilder(self.execution, self._resolver).build_result()

    def set_line_limits_enabled(self, is_enabled: bool) -> None:
        """Make `line_limiter` count the lines of the submission and its patches, or stop that."""
        if not is_enabled:
            self.line_limiter.disable()
        elif not self.line_limiter.is_enabled:
            statements = self._program.list_statements()
            self.line_limiter.enable(statement.code for statement in statements if statement.code)

    def get_callable(self, name: str) -> Callable[..., Any]:
        """Return the function `name`, wrapped if the course gives it a history variable.

        If the function returns None, the wrapper returns a copy of that global list.
        """
        function = self.functions[name]
        binding = self.selected_bindings.get(name)
        history_variable = self.execution.request.history_variables.get(name)
        if binding is None or history_variable is None:
            return function
        namespace = self.execution.namespaces[binding.source_index]

        def call_with_history(*args: Any) -> Any:
            history = namespace.get(history_variable)
            if isinstance(history, list):
                history.clear()
            result = function(*args)
            history = namespace.get(history_variable)  # The function may have rebound it.
            if result is None and isinstance(history, list) and history:
                return list(history)
            return result

        return call_with_history

    def has_matplotlib_dependency(self, name: str) -> bool:
        """Return whether the function `name`, or a dependency of it, references matplotlib."""
        name = get_top_level_name(name)
        return name in self.selected_bindings and self._depends_on_matplotlib(
            self.selected_bindings[name].statement
        )

    def has_top_level_plot_dependency(self, name: str) -> bool:
        """Return whether the function `name` uses a value that only real matplotlib can compute."""
        name = get_top_level_name(name)
        if name not in self._uses_plot_value_by_function:
            roots = (
                [self.selected_bindings[name].statement] if name in self.selected_bindings else []
            )
            self._uses_plot_value_by_function[name] = any(
                _may_compute_value(statement) and self._depends_on_matplotlib(statement)
                for statement in self._program.find_dependencies(roots)
            )
        return self._uses_plot_value_by_function[name]

    @contextmanager
    def override_globals(
        self,
        *,
        function_name: str,
        restored_functions: list[str],
        result_ndims_by_function: dict[str, tuple[int, ...]],
        patches: list[StatementPatch],
    ) -> Iterator[None]:
        """Change the submission's globals for calls to `function_name`, and restore them on exit.

        The globals of `restored_functions` get the values that they had at the definition. The
        functions in `result_ndims_by_function` return standard types. Then `patches` are run.
        """
        if not (restored_functions or result_ndims_by_function or patches):
            yield
            return
        namespaces = self._list_namespaces()
        snapshots = [dict(namespace) for namespace in namespaces]
        class_changes = ExitStack()
        try:
            for name in restored_functions:
                self._restore_earlier_globals(get_top_level_name(name))
            for name, result_ndims in result_ndims_by_function.items():
                function = self.functions[name]
                wrapper = wrap_with_standard_types(function, result_ndims)
                _replace_value(namespaces, function, wrapper)
            for patch in patches:
                self._apply_patch(
                    patch, get_top_level_name(function_name), namespaces, class_changes
                )
            yield
        finally:
            class_changes.close()
            for namespace, snapshot in zip(namespaces, snapshots, strict=True):
                if patches:
                    for added_name in namespace.keys() - snapshot.keys():
                        del namespace[added_name]
                namespace.update(snapshot)

    def _list_namespaces(self) -> list[dict[str, Any]]:
        """Return every dictionary through which a graded function can be called."""
        execution = self.execution
        return [*execution.namespaces.values(), *execution.placeholder_namespaces, self.functions]

    def _restore_earlier_globals(self, function_name: str) -> None:
        if binding := self.selected_bindings.get(function_name):
            earlier_globals = self.execution.find_earlier_globals(
                binding, self.selected_bindings.values()
            )
            for namespace, values in earlier_globals:
                namespace.update(values)

    def _apply_patch(
        self,
        patch: StatementPatch,
        function_name: str,
        namespaces: list[dict[str, Any]],
        class_changes: ExitStack,
    ) -> None:
        """Run `patch` in its module. A function that it redefines is replaced in `namespaces`.

        A method is replaced in its class, until `class_changes` is closed.
        """
        span, text = patch
        namespace = self.execution.namespaces[span.source_index]
        for owner, statement in self.execution.class_statements.items():
            if (
                statement.span.contains_start_of(span)
                and span.first_line > statement.span.first_line
            ):
                members = compile_members(
                    owner, text, namespace, partial(self._compile_patch, span)
                )
                for name, member in members.items():
                    set_member(owner, name, member, class_changes)
                return
        new_values: dict[str, Any] = {}
        exec(self._compile_patch(span, text), namespace, new_values)
        for name, new_value in new_values.items():
            if callable(old_value := namespace.get(name)):
                _replace_value(namespaces, old_value, new_value)
                for owner in self.execution.class_statements:  # As after `Class.method = function`.
                    for member_name, member in list(vars(owner).items()):
                        if member is old_value:
                            set_member(owner, member_name, new_value, class_changes)
            namespace[name] = new_value
            if name == function_name:
                self.functions[name] = new_value

    def _compile_patch(self, span: SourceSpan, text: str) -> CodeType:
        """Return the code of `text`, which replaces the statement at `span`."""
        source = self.execution.request.sources[span.source_index]
        filename = source.get_compile_filename(span.cell_index)
        code = compile_cached(text, filename, self._patch_flags[span.source_index])
        self.line_limiter.monitor_code(code)
        return code

    def _depends_on_matplotlib(self, statement: Statement) -> bool:
        return any(
            not dependency.referenced_names.isdisjoint(MATPLOTLIB_MODULES)
            for dependency in self._program.find_dependencies([statement])
        )

    def _restore_overwritten_functions(self) -> None:
        """Rebind each file's definitions, which a later stub or variable may have overwritten."""
        for name, binding_by_source in self._resolver.candidates.items():
            if name not in self.execution.replacements:
                for source_index, binding in binding_by_source.items():
                    self.execution.namespaces[source_index][name] = binding.function

    def _bind_missing_functions(self) -> None:
        """Bind the graded functions where a module has a stub, a failed statement or no file."""
        function_by_stub_id = {
            id(stub.function): self.functions[stub.name]
            for stub in self._resolver.stubs
            if stub.name in self.functions
        }
        for source_index, namespace in self.execution.namespaces.items():
            namespace |= {
                name: function_by_stub_id[id(value)]
                for name, value in namespace.items()
                if id(value) in function_by_stub_id
            }
            for name, function in self.functions.items():
                if (source_index, name) in self.execution.binding_errors:
                    namespace.setdefault(name, function)
        for namespace in self.execution.placeholder_namespaces:
            namespace.update(self.functions)


def _may_compute_value(statement: Statement) -> bool:
    """Return False for a definition, and for imports under `if TYPE_CHECKING:` or `try:`."""
    if isinstance(statement.node, ast.If | ast.Try):
        return any(isinstance(node, ast.Call | ast.Assign) for node in ast.walk(statement.node))
    return not statement.is_definition


def _get_patch_flags(source: SourceFile) -> int:
    """Return the compiler flags for a patch of `source`."""
    if sys.version_info >= (3, 14):
        return get_compiler_flags(source.cells)
    return POSTPONED_ANNOTATIONS_FLAG  # Evaluating a patch's annotations could raise.


def _replace_value(namespaces: list[dict[str, Any]], old_value: Any, new_value: Any) -> None:
    """Rebind to `new_value` each name in `namespaces` that is bound to `old_value`."""
    for namespace in namespaces:
        for name, value in namespace.items():
            if value is old_value:
                namespace[name] = new_value
