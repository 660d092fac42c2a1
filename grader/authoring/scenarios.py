"""The solution of a graded class or method, and the scenario through which a check calls it."""

import ast
import importlib
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from types import CodeType, FrameType, MethodType
from typing import Any

from grader.analysis.classes import split_indent
from grader.authoring.errors import CourseDefinitionError, get_definition_location
from grader.authoring.specs import Variant
from grader.models.answer_key import Check, DriverScript, MethodKind, Scenario, TestCase
from grader.models.names import get_method_name, get_top_level_name
from grader.models.values import decode_argument

_MAX_RECORDED_CASES = 30  # Of each check, to learn which methods a scenario calls.


def find_solution_class(exercise_name: str, name: str) -> type | None:
    """Return the class that `name` is or is a method of, or None if `name` is a function."""
    class_name = get_top_level_name(name)
    value = getattr(importlib.import_module(exercise_name), class_name, None)
    if isinstance(value, type):
        return value
    if class_name != name:
        raise CourseDefinitionError(
            f"solutions/{exercise_name}.py has no class called {class_name}. Write it there."
        )
    return None


def import_method(exercise_name: str, name: str) -> Variant:
    """Return the function that implements "Class.method" in the solution."""
    owner = find_solution_class(exercise_name, name)
    function: Variant | None = owner and find_method_function(owner, get_method_name(name))
    if function is None:
        raise CourseDefinitionError(
            f"{get_top_level_name(name)} in solutions/{exercise_name}.py has no method called "
            f"{get_method_name(name)}. Write it there. To grade an attribute, return it from the "
            "scenario of the method that sets it."
        )
    return function


def find_method_function(owner: Any, method_name: str) -> Any:
    """Return the function behind a method or a property of `owner`, or None if there is none."""
    member = inspect.getattr_static(owner, method_name, None)
    for attribute in ("fget", "func", "__func__"):
        member = getattr(member, attribute, member)
    return member if callable(member) and hasattr(inspect.unwrap(member), "__code__") else None


def bind_scenario(scenario: Variant, owner: type) -> Variant:
    """Return `scenario` with the class `owner` as its first argument."""
    is_function = inspect.isfunction(scenario) and scenario.__name__ != "<lambda>"
    parameters = inspect.signature(scenario).parameters.values() if is_function else ()
    is_positional = all(each.kind == each.POSITIONAL_OR_KEYWORD for each in parameters)
    # A scenario that reads the class from a global has left out the parameter for it.
    if not parameters or not is_positional or owner.__name__ in scenario.__code__.co_names:
        raise CourseDefinitionError(
            "a scenario is a def that takes the class and then the check's arguments, without * or "
            f"**. Write, for example: def run_example({owner.__name__}, values):",
            get_definition_location(scenario) if is_function else "",
        )
    return MethodType(scenario, owner)


def describe_missing_scenario(name: str) -> str:
    class_name = get_top_level_name(name)
    call = f"instance.{get_method_name(name) or 'METHOD'}(values)"
    return (
        f"{name} has no scenario, which says how a check uses the class. Add one:\n\n"
        "@NAME.scenario\n"
        f"def run_example({class_name}, values):  # The class, and then the check's arguments.\n"
        f"    instance = {class_name}()\n"
        f"    return {call}"
    )


def adapt_mistake(
    wrong: Any, name: str, owner: type, get_reference: Callable[[], Any]
) -> list[Variant]:
    """Return `wrong` as one or more functions of the scenario's arguments.

    It may be that already, or a wrong method that takes `self`, or a class with wrong methods.
    """
    if isinstance(wrong, type):
        wrong_classes = [type(owner.__name__, (wrong, owner), {})]
    elif next(iter(inspect.signature(wrong).parameters), "") == "self":
        if not get_method_name(name):
            raise CourseDefinitionError(
                f"{name} is graded as a whole, so {wrong.__name__} does not say which method it "
                "replaces. Write the mistake as a class that has the wrong method."
            )
        wrong_classes = _build_wrong_classes(owner, get_method_name(name), wrong)
    else:
        return [wrong]

    def run_scenario(wrong_class: type, *args: Any) -> Any:
        return get_reference().__func__(wrong_class, *args)

    return [partial(run_scenario, wrong_class) for wrong_class in wrong_classes]


def _build_wrong_classes(owner: type, method_name: str, wrong: Variant) -> list[type]:
    """Return two subclasses with the method `wrong`, which only the scenario calls in the second.

    A learner's other methods need not call it wherever those of the solution do.
    """
    correct = find_method_function(owner, method_name)

    def select_method(*args: Any, **kwargs: Any) -> Any:
        is_called_by_solution = sys._getframe(1).f_globals["__name__"] == owner.__module__
        return (correct if is_called_by_solution else wrong)(*args, **kwargs)

    is_property = _get_method_kind(owner, method_name) == "property"
    return [
        type(owner.__name__, (owner,), {method_name: property(method) if is_property else method})
        for method in (wrong, select_method)
    ]


def build_scenario(
    name: str, reference: Any, script: DriverScript, checks: list[Check]
) -> Scenario:
    """Return the stored form of the scenario `reference`, which `bind_scenario` returned."""
    owner = reference.__self__
    method_name = get_method_name(name)
    cases = [case for check in checks for case in check.cases[:_MAX_RECORDED_CASES]]
    called_methods = _record_method_calls(reference, cases)
    if method_name and method_name not in called_methods:
        raise CourseDefinitionError(
            f"this scenario never calls {name} itself, so it cannot grade it. Call it here.",
            get_definition_location(reference),
        )
    definition = ast.parse(split_indent(inspect.getsource(reference))[1]).body[0]
    assert isinstance(definition, ast.FunctionDef)
    class_parameter, *parameters = definition.args.args
    for node in ast.walk(definition):
        if isinstance(node, ast.Name) and node.id == class_parameter.arg:
            node.id = owner.__name__
    scenario = Scenario(
        script=script,
        lines=_format_example_lines(definition),
        result_sources=_list_result_sources(definition),
        default_sources=list(map(ast.unparse, definition.args.defaults))[-len(parameters) :],
        called_methods=sorted(called_methods),
    )
    if method_name:
        function = find_method_function(owner, method_name)
        scenario.method_kind = _get_method_kind(owner, method_name)
        scenario.method_parameters = list(inspect.signature(function).parameters)
        scenario.returns_method_result = _returns_method_result(definition, method_name)
    return scenario


def _get_method_kind(owner: type, method_name: str) -> MethodKind:
    member = inspect.getattr_static(owner, method_name)
    if isinstance(member, property | cached_property):
        return "property"
    return "static" if isinstance(member, staticmethod | classmethod) else "instance"


def _record_method_calls(reference: Any, cases: Iterable[TestCase]) -> set[str]:
    """Return the methods that the scenario calls itself, and not through another method."""
    owner = reference.__self__
    name_by_code: dict[CodeType, str] = {}
    for name in dir(owner):
        member = inspect.getattr_static(owner, name)
        for function in (find_method_function(owner, name), getattr(member, "fset", None)):
            if function:
                name_by_code[inspect.unwrap(function).__code__] = name
    called_methods = set()
    depth = 0

    def record_event(frame: FrameType, event: str, arg: object) -> None:
        nonlocal depth
        if event in ("call", "return") and frame.f_code in name_by_code:
            if event == "call" and depth == 0:
                called_methods.add(name_by_code[frame.f_code])
            depth += 1 if event == "call" else -1

    for case in cases:
        if case.exceeded_size:
            continue
        args = list(map(decode_argument, case.args))
        sys.setprofile(record_event)
        try:
            reference(*args)
        finally:
            sys.setprofile(None)
    return called_methods


def _format_example_lines(definition: ast.FunctionDef) -> list[str]:
    """Return the body of a scenario as top-level code, whose last line is the result."""
    statements = definition.body[1:] if ast.get_docstring(definition) else definition.body
    returns = [node for node in ast.walk(definition) if isinstance(node, ast.Return)]
    lines = "\n".join(map(ast.unparse, statements)).split("\n")
    if returns == statements[-1:]:
        return [*lines[:-1], ", ".join(_list_result_sources(definition))]
    return ["def example():", *(textwrap.indent(line, "    ") for line in lines), "example()"]


def _list_result_sources(definition: ast.FunctionDef) -> list[str]:
    match definition.body[-1]:
        case ast.Return(ast.Tuple([_, _, *_] as elements)):
            return list(map(ast.unparse, elements))
        case ast.Return(ast.expr() as value):
            return [ast.unparse(value)]
    return []


def _returns_method_result(definition: ast.FunctionDef, method_name: str) -> bool:
    match definition.body[-1]:
        case ast.Return(ast.Call(ast.Attribute(attr=name)) | ast.Attribute(attr=name)):
            return name == method_name
    return False
