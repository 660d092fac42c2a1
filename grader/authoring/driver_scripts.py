"""Converts a function from checks/ to a DriverScript, which can run in a learner's process."""

import ast
import inspect
import re
import sys
import textwrap
from types import FunctionType, ModuleType
from typing import Any

from grader.analysis.def_use import find_free_names
from grader.authoring.api import specs_by_exercise
from grader.authoring.errors import CourseDefinitionError, get_definition_location
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import is_course_module
from grader.authoring.specs import Variant
from grader.models.answer_key import DriverScript
from grader.models.values import encode_argument
from grader.sandbox.worker.plotting.series import flat, mark

_DEF_PATTERN = re.compile(r"^def ", re.MULTILINE)


def build_driver_script(function: Variant) -> DriverScript:
    """Return `function` as a script, with the helpers, modules and global values that it uses.

    A graded function is included by name only, so that the script calls the learner's version.
    """
    function = getattr(function, "__func__", function)  # A scenario is bound to its class.
    assert inspect.isfunction(function)
    builder = _ScriptBuilder(function.__name__)
    builder.add_function(function)
    builder.script.source = "\n".join(builder.statements)
    return builder.script


class _ScriptBuilder:
    """Accumulates the statements and the globals of one DriverScript."""

    def __init__(self, name: str) -> None:
        self.script = DriverScript(name, source="", required_functions=[])
        self.statements: list[str] = []  # Imports and aliases, then function definitions.
        self._visited_names = {name}

    def add_function(self, function: FunctionType) -> None:
        """Add the definition of `function`, and each global that it references."""
        source = _read_undecorated_source(function)
        self.statements.append(source)
        value_by_name = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
        for name in sorted(find_free_names(ast.parse(source).body[0]) & value_by_name.keys()):
            if name not in self._visited_names:
                self._visited_names.add(name)
                self._add_global(function, name, value_by_name[name])

    def _add_global(self, function: FunctionType, name: str, value: Any) -> None:
        if value is mark or value is flat:  # execute_driver_script provides these.
            return
        if isinstance(value, FunctionSpec):
            self.script.required_functions.append(value.name)
            self.statements.insert(0, f"{name} = globals()[{value.name!r}]")
        elif graded_names := _list_graded_names(value):
            self.script.required_functions += graded_names
            self.statements.insert(0, f"{name} = globals()[{graded_names[0]!r}].__self__")
        elif isinstance(value, ModuleType):
            self.statements.insert(0, f"import {value.__name__} as {name}")
        elif isinstance(value, FunctionType) and value.__module__.startswith("checks."):
            self.add_function(value)
            if name != value.__name__:
                self.statements.append(f"{name} = {value.__name__}")
        elif isinstance(value, FunctionType) and is_course_module(value.__module__):
            raise CourseDefinitionError(
                f"{name} is from solutions/{value.__module__}.py, but handouts contain this code "
                "and must not contain a solution. Remove its use.",
                get_definition_location(function),
            )
        elif module_name := _find_library_module(value):
            self.statements.insert(0, f"from {module_name} import {value.__name__} as {name}")
        else:
            try:
                self.script.global_values[name] = encode_argument(value)
            except TypeError:
                raise CourseDefinitionError(
                    f"{name} is not plain data, a module, a helper or a graded function, so it "
                    "cannot be used here.",
                    get_definition_location(function),
                ) from None


def _find_library_module(value: Any) -> str | None:
    """Return the module from which a library's function or class `value` can be imported."""
    module_name = getattr(value, "__module__", None) or ""
    if not callable(value) or is_course_module(module_name) or module_name.startswith("grader."):
        return None
    # The methods of a hidden instance, such as `random.shuffle`, are exported by name too.
    exported = getattr(sys.modules.get(module_name), getattr(value, "__name__", ""), None)
    return module_name if exported is value else None


def _list_graded_names(value: object) -> list[str]:
    """Return the names under which `value` is graded, if it is a class of the solutions."""
    specs = (spec for specs in specs_by_exercise.values() for spec in specs)
    return [spec.name for spec in specs if spec.solution_class and spec.solution_class is value]


def _read_undecorated_source(function: FunctionType) -> str:
    source = textwrap.dedent(inspect.getsource(function))
    match = _DEF_PATTERN.search(source)
    if match is None:
        raise CourseDefinitionError(
            "this function is copied into the answer key as source code, so write it with def.",
            get_definition_location(function),
        )
    return source[match.start() :]
