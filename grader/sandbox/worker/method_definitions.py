"""Describes the graded methods of a loaded submission: where each is, and what it depends on.

The rest of the worker treats a class as it treats a function: as one top-level name.
"""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from grader.analysis import classes
from grader.analysis.def_use import compute_dependency_closure, find_referenced_names
from grader.analysis.effects import is_stub
from grader.analysis.parser import Statement
from grader.models.call_result import (
    MAX_HELPER_COUNT,
    MAX_SPAN_COUNT,
    CallError,
    Definition,
    LoadResult,
)
from grader.models.names import (
    MISSPELLED_CONSTRUCTORS,
    get_method_name,
    get_top_level_name,
    is_special_name,
)
from grader.models.submission import SourceSpan
from grader.sandbox.worker.definition_resolver import DefinitionResolver
from grader.sandbox.worker.execution import Execution

_MAX_ATTRIBUTES = 200
_CONSTRUCTION_METHODS = ("__new__", "__init__", "__post_init__", "__setattr__", "__getattr__")


@dataclass(eq=False)
class _Unit:
    """A method, or a top-level statement."""

    span: SourceSpan
    node: ast.stmt | None
    is_method: bool = False
    error: CallError | None = None  # The syntax error of a method.
    graded_names: set[str] = field(default_factory=set)  # What it is graded as, or as a part of.


class MethodDefinitionBuilder:
    """Replaces the Definition of each graded class in a LoadResult by those of its methods."""

    def __init__(self, execution: Execution[Any], resolver: DefinitionResolver) -> None:
        self._execution = execution
        self._resolver = resolver
        self._scenarios = execution.request.scenarios
        self._class_names = set(map(get_top_level_name, self._scenarios))
        self._units: dict[SourceSpan, _Unit] = {}
        # By global name or "Class.method". An overriding method precedes those of base classes.
        self._units_by_name: dict[str, list[_Unit]] = defaultdict(list)
        self._index_globals()
        for class_name in sorted(self._class_names & resolver.selected_bindings.keys()):
            self._index_class(class_name)

    def expand_classes(self, result: LoadResult) -> None:
        class_definitions = {name: result.definitions.pop(name, None) for name in self._class_names}
        for name in self._class_names:
            result.stubs.pop(name, None)
        for name, definition in result.definitions.items():
            self._add_used_methods(name, definition)
        for name in self._scenarios:
            class_definition = class_definitions[get_top_level_name(name)]
            if class_definition is None:
                continue
            if class_definition.load_error:
                result.definitions[name] = class_definition
            elif units := self._find_graded_units(name):
                if self._is_stub(name, units[0]):
                    result.stubs[name] = units[0].span
                else:
                    result.definitions[name] = self._build_definition(name, units, class_definition)

    def _index_globals(self) -> None:
        graded_sources = {each.source_index for each in self._resolver.selected_bindings.values()}
        statements = sorted(
            self._execution.program.list_statements(),
            key=lambda statement: statement.span.source_index in graded_sources,
        )
        for statement in statements:
            if isinstance(statement.node, ast.ClassDef):
                is_graded = statement.node.name in self._class_names
                units = [] if is_graded else self._list_method_units(statement)
            elif isinstance(statement.node, ast.FunctionDef | ast.Assign):
                units = [self._get_unit(statement.span, statement.node)]
            else:
                continue
            for name in statement.bound_names:
                self._units_by_name[name] = list(units)  # The last definition is in effect.
        for name, binding in self._resolver.selected_bindings.items():
            if name not in self._class_names:
                unit = self._get_unit(binding.statement.span, binding.statement.node)
                self._units_by_name[name] = [unit]
        for name in self._execution.request.exercise_by_function.keys() - self._class_names:
            for unit in self._units_by_name[name]:
                unit.graded_names.add(name)

    def _index_class(self, class_name: str) -> None:
        graded_class = self._resolver.selected_bindings[class_name].function
        for owner in getattr(graded_class, "__mro__", ()):
            if statement := self._execution.class_statements.get(owner):
                for name, unit in self._list_members(owner, statement):
                    self._units_by_name[f"{class_name}.{name}"].append(unit)
        for name in self._scenarios:
            if get_top_level_name(name) == class_name:
                for unit in self._find_graded_units(name):
                    unit.graded_names.add(name)
        # Code that names the class may construct an instance, and apply any operator to it.
        self._units_by_name[class_name] = [
            unit
            for name in self._list_member_names(class_name)
            if is_special_name(get_method_name(name)) or class_name in self._scenarios
            for unit in self._units_by_name[name]
        ]

    def _list_members(self, owner: type, statement: Statement) -> list[tuple[str, _Unit]]:
        """Return the methods of `owner` by name, with the functions that were assigned to it."""
        assigned_members = [
            (name, unit)
            for name, value in vars(owner).items()
            if (unit := self._find_top_level_function(value))
        ]
        assigned_names = dict(assigned_members)
        return assigned_members + [
            (unit.node.name, unit)
            for unit in self._list_method_units(statement)
            if isinstance(unit.node, ast.FunctionDef) and unit.node.name not in assigned_names
        ]

    def _find_top_level_function(self, value: object) -> _Unit | None:
        code = getattr(value, "__code__", None)
        if code is None or "." in code.co_qualname:
            return None
        for statement in self._execution.program.writers_by_name.get(code.co_name, ()):
            location = (statement.cell.filename, statement.span.first_line)
            if location == (code.co_filename, code.co_firstlineno):
                unit = self._get_unit(statement.span, statement.node)
                unit.is_method = True
                return unit
        return None

    def _list_method_units(self, statement: Statement) -> list[_Unit]:
        assert isinstance(statement.node, ast.ClassDef)
        units = []
        for method in classes.list_methods(statement.node):
            first_line = classes.get_first_line(method)
            span = statement.cell.build_span(first_line, method.end_lineno or first_line)
            unit = self._get_unit(span, method)
            unit.is_method = True
            if error := statement.method_errors.get(method.name):
                unit.error = self._execution.environment.describe_exception(error)
            units.append(unit)
        return units

    def _get_unit(self, span: SourceSpan, node: ast.stmt | None) -> _Unit:
        return self._units.setdefault(span, _Unit(span, node))

    def _list_member_names(self, class_name: str) -> list[str]:
        return [name for name in self._units_by_name if name.startswith(f"{class_name}.")]

    def _find_graded_units(self, name: str) -> list[_Unit]:
        """Return the code that is graded as `name`, or [] if the class lacks that method.

        That is the whole class statement if no `def` provides it, as for a dataclass's `__init__`.
        """
        binding = self._resolver.selected_bindings[get_top_level_name(name)]
        if method_name := get_method_name(name):
            if units := self._units_by_name.get(name):
                return units[:1]
            inherited = getattr(object, method_name, None)
            is_provided = getattr(binding.function, method_name, inherited) is not inherited
            if not is_provided and method_name not in binding.statement.written_names:
                return []
        elif member_names := self._list_member_names(name):
            return [unit for member in member_names for unit in self._units_by_name[member]]
        return [_Unit(binding.statement.span, None)]

    def _is_stub(self, name: str, unit: _Unit) -> bool:
        binding = self._resolver.selected_bindings[get_top_level_name(name)]
        if get_method_name(name):
            is_in_class = binding.statement.span.contains_start_of(unit.span)
            return is_stub(unit.node) or (is_in_class and name in binding.statement.untouched_names)
        return any(stub is binding for stub in self._resolver.stubs)

    def _build_definition(
        self, name: str, units: list[_Unit], class_definition: Definition
    ) -> Definition:
        class_name = get_top_level_name(name)
        scenario = self._scenarios[name]
        scenario_names = [
            *(
                f"{class_name}.{each}"
                for each in (*_CONSTRUCTION_METHODS, *scenario.called_methods)
            ),
            *scenario.script.required_functions,
        ]
        if not self._units_by_name.get(f"{class_name}.__init__"):
            scenario_names += [f"{class_name}.{each}" for each in MISSPELLED_CONSTRUCTORS]
        scenario_units = [
            unit for each in scenario_names for unit in self._units_by_name.get(each, ())
        ]
        # Of a class that is graded whole, a method with a syntax error is shown first.
        units = sorted(units, key=lambda unit: unit.error is None)
        own_units = self._find_dependencies(units, class_name)
        all_units = self._find_dependencies([*units, *scenario_units], class_name)
        ungraded_units = [unit for unit in scenario_units if not unit.graded_names]
        helpers = self._find_dependencies([*units, *ungraded_units], class_name, only_for=name)
        used_names = {*self._list_graded_names(all_units, class_name), *scenario_names}
        spans = [unit.span for unit in own_units]
        return replace(
            class_definition,
            span=units[0].span,
            helper_spans=[unit.span for unit in helpers[1:]][:MAX_HELPER_COUNT],
            used_functions=self._sort_graded_names(used_names - {name}),
            called_functions=self._sort_graded_names(
                self._list_graded_names(own_units, class_name) - {name}
            ),
            attribute_names=self._list_attribute_names(helpers, class_name),
            related_functions=[
                each for each in class_definition.related_functions if each not in self._class_names
            ],
            shadowed_definition=class_definition.shadowed_definition
            if self._differs_from_shadowed(name, units[0])
            else None,
            dependency_spans=spans if len(spans) <= MAX_SPAN_COUNT else [],
            load_error=units[0].error if get_method_name(name) else None,
            dedent_error=None,
        )

    def _add_used_methods(self, function_name: str, definition: Definition) -> None:
        """Replace each class that the function `function_name` uses by the methods it may call."""
        if self._class_names.intersection(definition.used_functions):
            units = self._find_dependencies(self._units_by_name[function_name], "")
            used_names = self._list_graded_names(units, "") - {function_name}
            definition.used_functions = self._sort_graded_names(used_names)
            definition.called_functions = definition.used_functions

    def _find_dependencies(
        self, roots: list[_Unit], class_name: str, only_for: str = ""
    ) -> list[_Unit]:
        """Return `roots`, and all that they reference if `self` is an instance of `class_name`.

        With `only_for`, code that is graded under any other name is not followed.
        """
        units_by_name = self._units_by_name
        if only_for:
            units_by_name = {
                name: [unit for unit in units if unit.graded_names <= {only_for}]
                for name, units in units_by_name.items()
            }
        other_classes = self._find_named_classes(roots)
        return compute_dependency_closure(
            roots,
            units_by_name,
            lambda unit: self._find_references(unit, class_name, other_classes),
        )

    def _find_named_classes(self, roots: list[_Unit]) -> set[str]:
        """Return the graded classes that the statements around `roots` may use."""
        program = self._execution.program
        return {
            name
            for statement in program.list_statements()
            if any(statement.span.contains_start_of(root.span) for root in roots)
            for name in self._class_names & program.find_referenced_names(statement)
        }

    def _find_references(self, unit: _Unit, class_name: str, other_classes: set[str]) -> set[str]:
        """Return the keys of `_units_by_name` that `unit` may use."""
        node = unit.node
        if node is None:
            return set()
        all_classes = {class_name, *other_classes}
        variables = find_referenced_names(node, include_attributes=False)
        if not (unit.is_method and isinstance(node, ast.FunctionDef)):
            attributes = {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}
            return variables | self._resolve_attributes(attributes, all_classes)
        own_classes = {class_name} if class_name else other_classes
        own_attributes = classes.find_own_attributes(node)
        foreign_attributes = classes.find_foreign_attributes(node, all_classes)
        local_names = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        local_names.update(
            each.id
            for each in ast.walk(node)
            if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        )
        return {
            *(variables - local_names),
            *(f"{owner}.{name}" for owner in own_classes for name in own_attributes),
            *self._resolve_attributes(foreign_attributes, all_classes),
            *(own_classes if classes.may_call_special_methods(node) else ()),
        }

    def _resolve_attributes(self, attributes: set[str], class_names: set[str]) -> set[str]:
        """Return each of `attributes` as a method of `class_names`, or else as a global."""
        names = set()
        for attribute in attributes:
            methods = {f"{owner}.{attribute}" for owner in class_names}
            names |= {
                name for name in methods if self._units_by_name.get(name) or name in self._scenarios
            } or {attribute}
        return names

    def _list_graded_names(self, units: list[_Unit], class_name: str) -> set[str]:
        """Return what `units` are graded as, and the missing graded code that they reference."""
        other_classes = self._find_named_classes(units)
        names = {name for unit in units for name in unit.graded_names}
        for unit in units:
            names |= self._find_references(unit, class_name, other_classes)
        return names

    def _sort_graded_names(self, names: set[str]) -> list[str]:
        functions = self._execution.request.exercise_by_function
        graded_names = [name for name in functions if name not in self._class_names]
        return [name for name in (*graded_names, *self._scenarios) if name in names]

    def _list_attribute_names(self, units: list[_Unit], class_name: str) -> list[str]:
        names = {
            name
            for unit in units
            if unit.is_method and isinstance(unit.node, ast.FunctionDef)
            for name in classes.find_own_attributes(unit.node)
            if not self._units_by_name.get(f"{class_name}.{name}")
        }
        return sorted(names)[:_MAX_ATTRIBUTES]

    def _differs_from_shadowed(self, name: str, unit: _Unit) -> bool:
        """Return whether an earlier version of the class has another implementation of `name`."""
        binding = self._resolver.selected_bindings[get_top_level_name(name)]
        shadowed = self._resolver.shadowed_bindings.get((binding.name, binding.source_index))
        if shadowed is None or shadowed.statement.node is None or unit.node is None:
            return False
        other = classes.find_definition([shadowed.statement.node], name)
        return (
            other is not None
            and not is_stub(other)
            and ast.unparse(other) != ast.unparse(unit.node)
        )
