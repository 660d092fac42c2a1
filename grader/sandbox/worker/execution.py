"""Runs a submission's top-level statements, and records each binding of a graded function."""

import ast
import builtins
import importlib
import sys
from collections.abc import Callable, Iterable
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from grader.analysis import statement_selection
from grader.analysis.parser import POSTPONED_ANNOTATIONS_FLAG, Statement, compile_statement
from grader.analysis.program import Program
from grader.analysis.starter_code import mark_untouched_statements
from grader.data_files import get_module_file
from grader.models.call_result import CallError, ErrorKind
from grader.models.names import get_top_level_name
from grader.models.submission import SourceFile, SourceSpan
from grader.sandbox.protocol import LoadRequest
from grader.sandbox.worker import random_state
from grader.sandbox.worker.binding_history import BindingHistory
from grader.sandbox.worker.definition_resolver import Binding
from grader.sandbox.worker.environment import Environment, ExecutionEnvironment
from grader.sandbox.worker.file_errors import add_readable_files
from grader.sandbox.worker.imports import SOURCE_PATH_VARIABLE, Importer, restore_module_names


class EarlierGlobals(NamedTuple):
    """Values that the globals in `namespace` had before later statements rebound them."""

    namespace: dict[str, Any]
    values: dict[str, Any]


class _NotebookValue(NamedTuple):
    """A variable's value, and the run position of the notebook statement that bound it."""

    run_position: tuple[int, SourceSpan]
    value: Any


class Execution[EnvironmentT: Environment = ExecutionEnvironment]:
    """One run of the top-level code in `request`. Creating it runs the code.

    `report_step` is called before each step that may be slow. If the worker is killed in that
    step, the grader puts its span in the next request's `skipped_spans`. `replacements` are
    functions, by name, that override the submitted ones in every module.
    """

    def __init__(
        self,
        request: LoadRequest,
        report_step: Callable[[SourceSpan], None],
        environment: EnvironmentT,
        replacements: dict[str, Any] | None = None,
    ) -> None:
        self.request = request
        self.environment = environment
        self.replacements = replacements or {}
        self.namespaces: dict[int, dict[str, Any]] = {}  # By source index.
        self.histories: dict[int, BindingHistory] = {}  # By source index.
        # The globals of each exercise that is imported, but was not submitted.
        self.placeholder_namespaces: list[dict[str, Any]] = []
        self.bindings: list[Binding] = []
        self.class_statements: dict[type, Statement] = {}  # The statement that created each class.
        # By source index and name, the error of a statement that should have bound that name.
        self.binding_errors: dict[tuple[int, str], CallError] = {}
        self._report_step = report_step
        self._modules_by_path: dict[str, ModuleType] = {}
        importer = Importer(request, environment, self._load_module)
        self.builtins = vars(builtins) | environment.builtins | {"__import__": importer}
        self._patch_import_module(importer)

        self._is_loading = True
        self.program = Program(
            request.sources,
            request.exercise_by_function.keys(),
            has_magics=request.preload.ipython,
            begin_step=self._begin_step,
        )
        self._selected_statements = _select_statements(self.program, request)
        self.seed_random_state()
        for source_index in self.program.root_indices:
            self._load_module(request.sources[source_index])
        self._is_loading = False

    def seed_random_state(self) -> None:
        """Seed Python's and NumPy's generators, if the submission may use them."""
        if not self.program.identifiers.isdisjoint(("random", "*")):
            random_state.seed_random_state(0)

    def explain_error(self, error: BaseException) -> CallError:
        """Describe `error`, or for a NameError the failed statement that should bind the name."""
        description = self.environment.describe_exception(error)
        if isinstance(error, NameError) and description.frames:
            source_index = description.frames[-1].source_index
            return self.binding_errors.get((source_index, error.name or ""), description)
        description = add_readable_files(description, error, self.request.data_file_names)
        return restore_module_names(description, error, self._modules_by_path)

    def find_earlier_globals(
        self, binding: Binding, selected_bindings: Iterable[Binding]
    ) -> list[EarlierGlobals]:
        """Return the rebound globals of each of `selected_bindings` that `binding` depends on.

        Each function's globals have their values from when it was defined. The earliest
        definition comes last, so that its values win if all are restored in order.
        """
        if not any(history.rebound_names for history in self.histories.values()):
            return []
        dependencies = self.program.find_dependencies([binding.statement])
        earlier_globals = []
        for selected in sorted(selected_bindings, key=lambda other: -other.history_version):
            if selected.statement in dependencies:
                names = self.program.find_referenced_names(selected.statement)
                history = self.histories[selected.source_index]
                values = history.find_earlier_values(selected.history_version, names)
                earlier_globals.append(EarlierGlobals(history.namespace, values))
        return earlier_globals

    def _load_module(self, source: SourceFile) -> ModuleType:
        """Return the module of `source`, and run its statements if this is the first call."""
        if source.path in self._modules_by_path:
            return self._modules_by_path[source.path]
        module = ModuleType(f"submission_{len(self._modules_by_path)}")
        self._modules_by_path[source.path] = module
        sys.modules[module.__name__] = module
        namespace = vars(module)
        module_file = get_module_file(source.path) if self.request.data_file_names else source.path
        namespace.update(self.replacements, __builtins__=self.builtins, __file__=module_file)
        namespace[SOURCE_PATH_VARIABLE] = source.path
        if not source.cells:
            self.placeholder_namespaces.append(namespace)
            return module
        source_index = next(
            index for index, other in enumerate(self.request.sources) if other is source
        )
        self.namespaces[source_index] = namespace
        self.histories[source_index] = BindingHistory(namespace)
        statements = self.program.prepare_statements(source_index, self._selected_statements)
        mark_untouched_statements(
            self.program.statements_by_source[source_index],
            self.request.starters,
            self.program.list_statements(),
        )
        if source.execution_counts:
            self._run_notebook(statements, source_index)
        else:
            for statement in statements:
                self._run_statement(statement, namespace)
        return module

    def _run_notebook(self, statements: list[Statement], source_index: int) -> None:
        """Run `statements` from top to bottom, and give each name the value that was run last.

        A notebook records only the last run of each cell, so the order of its execution counts is
        not one in which the cells can run: a cell of imports is often run again.
        """
        namespace = self.namespaces[source_index]
        source = self.request.sources[source_index]
        latest_by_name: dict[str, _NotebookValue] = {}
        undefined_name_by_statement: dict[Statement, str] = {}
        pending = statements
        while pending:
            for statement in pending:
                undefined_name_by_statement.pop(statement, None)
                exception = self._run_statement(statement, namespace)
                if isinstance(exception, NameError) and exception.name not in namespace:
                    undefined_name_by_statement[statement] = exception.name or ""
                if exception is None and not statement.is_unwritten:
                    position = source.get_run_position(statement.span)
                    for name in namespace.keys() & statement.bound_names:
                        latest = latest_by_name.get(name)
                        if latest is None or latest.run_position <= position:
                            latest_by_name[name] = _NotebookValue(position, namespace[name])
            # A cell may use a name from a cell further down, which was run before it.
            pending = [
                statement
                for statement, name in undefined_name_by_statement.items()
                if name in namespace
            ]

        values = {name: last.value for name, last in latest_by_name.items() if name in namespace}
        namespace.update(values)
        variable_names = values.keys() - self.request.exercise_by_function.keys()
        self.histories[source_index].record_bindings(variable_names)
        self._sort_notebook_bindings(source_index)

    def _sort_notebook_bindings(self, source_index: int) -> None:
        """Move a notebook's bindings to the end, in the order in which the learner ran them."""
        source = self.request.sources[source_index]
        notebook_bindings = sorted(
            (binding for binding in self.bindings if binding.source_index == source_index),
            key=lambda binding: source.get_run_position(binding.statement.span),
        )
        self.bindings = [
            binding for binding in self.bindings if binding.source_index != source_index
        ]
        self.bindings += notebook_bindings

    def _begin_step(self, span: SourceSpan) -> bool:
        """Report that `span` is about to be parsed or run. Return False if it is to be skipped."""
        if self._is_loading:  # A later import is part of a call, and has that call's timeout.
            self._report_step(span)
        return span not in self.request.skipped_spans

    def _run_statement(
        self, statement: Statement, namespace: dict[str, Any]
    ) -> BaseException | None:
        """Run `statement` and record its bindings. Return the exception that it raised."""
        exception: BaseException | None = statement.error
        error = self.environment.describe_exception(statement.error) if statement.error else None
        if statement.code:
            try:
                if _is_constant_time(statement.node) or self._begin_step(statement.span):
                    _execute_statement(statement, statement.code, namespace)
                else:
                    error = CallError(ErrorKind.LIMIT_EXCEEDED, frames=[statement.span])
            except BaseException as raised:
                exception = raised
                error = self.explain_error(raised)
        self._record_bindings(statement, namespace, error)
        namespace.update(self.replacements)
        return exception

    def _record_bindings(
        self, statement: Statement, namespace: dict[str, Any], error: CallError | None
    ) -> None:
        """Record the names that `statement` bound in `namespace`, or failed to with `error`."""
        source_index = statement.span.source_index
        if error:
            for name in statement.bound_names:
                self.binding_errors[source_index, name] = error
        elif isinstance(statement.node, ast.ClassDef):
            created_class = namespace.get(statement.node.name)
            if isinstance(created_class, type):
                self.class_statements[created_class] = statement
        function_names = [
            name for name in statement.bound_names if name in self.request.exercise_by_function
        ]
        variable_names = set(statement.bound_names).difference(function_names)
        version = self.histories[source_index].record_bindings(variable_names)
        for name in function_names:
            function = namespace.get(name)
            if error and (statement.error or statement.is_definition):
                binding = Binding(name, None, statement, history_version=version, error=error)
                self.bindings.append(binding)
            elif callable(function) or isinstance(statement.node, ast.Delete):
                self.bindings.append(Binding(name, function, statement, history_version=version))

    def _patch_import_module(self, importer: Importer) -> None:
        """Make `importlib.import_module` use `importer` when learner code calls it."""
        original_import_module = importlib.import_module

        def import_module(name: str, package: str | None = None) -> Any:
            caller_globals = sys._getframe(1).f_globals
            if caller_globals.get("__builtins__") is not self.builtins:
                return original_import_module(name, package)
            return importer(
                name.lstrip("."),
                globals=caller_globals,
                fromlist=["__name__"],  # With any fromlist, it returns the innermost module.
                level=1 if name.startswith(".") else 0,
            )

        importlib.import_module = import_module


def _select_statements(program: Program, request: LoadRequest) -> set[Statement]:
    target_names = request.options.target_functions or request.exercise_by_function.keys()
    function_names = list(map(get_top_level_name, target_names))
    match request.options.scope:
        case "all":
            return statement_selection.select_all(program)
        case "relevant":
            exercise_names = request.exercise_by_function.values()
            return statement_selection.select_relevant(program, function_names, exercise_names)
        case "referenced":
            return statement_selection.select_referenced(program, function_names)
        case "definitions":
            return statement_selection.select_definitions(program)


def _execute_statement(statement: Statement, code: CodeType, namespace: dict[str, Any]) -> None:
    try:
        exec(code, namespace)
    except Exception:
        # Before 3.14, a definition evaluates its annotations, which may name a missing package.
        node = statement.node
        has_annotations = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.AnnAssign)
        if sys.version_info >= (3, 14) or node is None or not has_annotations:
            raise
        code = compile_statement(node, statement.cell.filename, POSTPONED_ANNOTATIONS_FLAG)
        exec(code, namespace)


def _is_constant_time(node: ast.stmt | None) -> bool:
    """Return whether `node` is a function definition that runs no decorator or default's code."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.kw_defaults:
        return False
    return all(isinstance(default, ast.Constant) for default in node.args.defaults)
