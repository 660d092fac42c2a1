"""Converts a function that is decorated with `@f.validator` to the Validator of an answer key."""

import ast
import inspect
from functools import cache

from grader.authoring.driver_scripts import build_driver_script
from grader.authoring.errors import CourseDefinitionError, get_definition_location
from grader.authoring.function_spec import FunctionSpec
from grader.authoring.importer import get_imported_modules, is_course_module
from grader.authoring.specs import Variant
from grader.models.answer_key import DriverScript, Validator
from grader.models.values import UnsupportedArgumentError, encode_argument

_POSITIONAL_KINDS = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_USE_ASSERTS = 'Write each requirement as: assert CONDITION, "MESSAGE"'


@cache
def build_validator(spec: FunctionSpec) -> Validator | None:
    """Return the validator of `spec`, if it has one, or raise CourseDefinitionError."""
    function = spec.validator_function
    if function is None:
        return None
    location = get_definition_location(function)
    parameters = [
        parameter
        for parameter in inspect.signature(spec.reference).parameters.values()
        if parameter.kind in _POSITIONAL_KINDS
    ]
    _require_parameters(function, [parameter.name for parameter in parameters], location)
    script = build_driver_script(function)
    tree = ast.parse(script.source)
    script.source = ast.unparse(tree)  # A comment may have been meant for instructors only.
    _require_no_solution_access(script, tree, location)
    _require_asserts(script, tree, location)
    try:
        default_args = [
            encode_argument(parameter.default)
            for parameter in parameters
            if parameter.default is not parameter.empty
        ]
    except UnsupportedArgumentError as error:
        message = f"a validator gets the default values of {spec.name}, but {error}."
        raise CourseDefinitionError(message, get_definition_location(spec.reference)) from None
    return Validator(script, len(parameters) - len(default_args), default_args)


def _require_parameters(function: Variant, names: list[str], location: str) -> None:
    try:
        inspect.signature(function).bind(None, *names)
    except TypeError:
        raise CourseDefinitionError(
            "a validator gets the result and then every argument, with the defaults filled in. "
            f"Write: def {function.__name__}({', '.join(['result', *names])})",
            location,
        ) from None


def _require_no_solution_access(script: DriverScript, tree: ast.Module, location: str) -> None:
    if script.required_functions:
        raise CourseDefinitionError(
            f"this validator calls the solution of {script.required_functions[0]}. Handouts "
            "contain validators, so assert a property of the result without calling it.",
            location,
        )
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    for module in (module for node in imports for module in get_imported_modules(node)):
        if is_course_module(module):
            raise CourseDefinitionError(
                f"this validator uses the module {module}, but handouts have no solutions/ or "
                "checks/. Remove that use, or define a helper function in this file.",
                location,
            )


def _require_asserts(script: DriverScript, tree: ast.Module, location: str) -> None:
    if not any(isinstance(node, ast.Assert) for node in ast.walk(tree)):
        raise CourseDefinitionError(f"this validator has no assert. {_USE_ASSERTS}", location)
    definition = next(
        node for node in tree.body if isinstance(node, ast.FunctionDef) and node.name == script.name
    )
    if any(map(_returns_condition, definition.body)):
        raise build_return_value_error(location)


def _returns_condition(node: ast.AST) -> bool:
    """Return whether `node` returns False or a comparison, other than from a nested function."""
    match node:
        case ast.FunctionDef():
            return False
        case ast.Return(ast.Constant(False) | ast.Compare() | ast.BoolOp()):
            return True
    return any(map(_returns_condition, ast.iter_child_nodes(node)))


def build_return_value_error(location: str) -> CourseDefinitionError:
    return CourseDefinitionError(
        f"this validator returns a value, which cannot explain a failure. {_USE_ASSERTS}", location
    )
