"""Decides by identity whether a callable is one that a ForbiddenName stands for."""

import inspect
import sys
from collections.abc import Hashable, Iterator
from functools import partial
from types import BuiltinMethodType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any

from grader.models.code_rules import ForbiddenName

# NumPy documents each pair as aliases, although they are different objects.
_EQUIVALENT_PATHS = [
    {"numpy.max", "numpy.amax"},
    {"numpy.min", "numpy.amin"},
    {"numpy.round", "numpy.around"},
]
_MAX_WRAPPER_DEPTH = 6


class NameMatcher:
    """Matches callables with `names`. `builtins` are those of the submitted code."""

    def __init__(self, names: list[ForbiddenName], builtins: dict[str, Any]) -> None:
        self._names = names
        self._builtins = builtins
        self._name_by_identity: dict[Hashable, ForbiddenName] = {}
        self._name_by_module: dict[str, ForbiddenName] = {}
        self._name_by_method = {name.path: name for name in names if name.path.startswith(".")}
        self._module_count = 0  # Of sys.modules, when `names` were last resolved.

    def find_match(self, value: Any) -> tuple[ForbiddenName, str] | None:
        """Return the name that forbids `value` or what it wraps, and that callable's own name."""
        if len(sys.modules) != self._module_count:  # A function may import a module as it runs.
            self._resolve_names()
        for function in self._unwrap_callable(value, _MAX_WRAPPER_DEPTH):
            if name := self._match_callable(function):
                return name, str(getattr(function, "__name__", type(function).__name__))
        return None

    def _match_callable(self, function: Any) -> ForbiddenName | None:
        if name := self._name_by_identity.get(_get_identity(function)):
            return name
        module_name = _get_module_name(function)
        if getattr(sys.modules.get(module_name), "__builtins__", None) is self._builtins:
            return None  # A class of the submission, or a decorated function.
        if _is_exception_class(function):
            return None
        for forbidden_module, name in self._name_by_module.items():
            if f"{module_name}.".startswith(f"{forbidden_module}."):
                return name
        if self._name_by_method and inspect.isroutine(function):
            class_name, _, method_name = getattr(function, "__qualname__", "").rpartition(".")
            if class_name:
                return self._name_by_method.get(f".{method_name}")
        return None

    def _unwrap_callable(self, value: Any, depth: int) -> Iterator[Any]:
        """Yield `value` and the callables that it wraps, up to any function of the submission."""
        is_submitted = (
            isinstance(value, FunctionType)
            and value.__globals__.get("__builtins__") is self._builtins
        )
        if not callable(value) or is_submitted or depth == 0:
            return
        if not isinstance(value, MethodType):
            yield value
        for wrapped in _list_wrapped_values(value):
            yield from self._unwrap_callable(wrapped, depth - 1)

    def _resolve_names(self) -> None:
        self._module_count = len(sys.modules)
        for name in self._names:
            paths = next((paths for paths in _EQUIVALENT_PATHS if name.path in paths), {name.path})
            for target in map(self._find_loaded_object, paths):
                if isinstance(target, ModuleType):
                    self._name_by_module[target.__name__] = name
                    functions = _list_exported_callables(target)
                else:
                    functions = [target, inspect.getattr_static(target, "__wrapped__", None)]
                for function in filter(callable, functions):
                    self._name_by_identity[_get_identity(function)] = name

    def _find_loaded_object(self, path: str) -> Any:
        """Return the object at `path`, or None if its module has not been imported."""
        root_name, *attributes = path.split(".")
        value: Any = self._builtins if root_name == "builtins" else sys.modules.get(root_name)
        for attribute in attributes:
            if isinstance(value, ModuleType):
                value = vars(value)
            if isinstance(value, dict):
                value = value.get(attribute)
            else:
                value = getattr(value, attribute, None)
        return value


def _get_identity(function: Any) -> Hashable:
    """Return a key for `function`. Each lookup of a bound method creates a new object."""
    if isinstance(function, BuiltinMethodType):
        return function
    return id(function.__func__ if isinstance(function, MethodType) else function)


def _get_module_name(function: Any) -> str:
    owner = inspect.getattr_static(function, "__objclass__", None) and function.__objclass__
    return str(getattr(owner or function, "__module__", ""))


def _is_exception_class(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, BaseException)


def _list_wrapped_values(function: Any) -> list[Any]:
    """Return the values that a call of `function` may call, if it is a wrapper."""
    if isinstance(function, partial):
        arguments = [*function.args, *function.keywords.values()]
        return [function.func, *(value for value in arguments if not isinstance(value, type))]
    if isinstance(function, MethodType):
        return [function.__func__]
    if isinstance(function, BuiltinMethodType | MethodWrapperType):
        instance = function.__self__
        return [instance, getattr(type(instance), function.__name__, None)]
    return [inspect.getattr_static(function, "__wrapped__", None)]


def _list_exported_callables(module: ModuleType) -> list[Any]:
    """Return the public callables of `module`, which a private module may have defined."""
    namespace = vars(module)
    if "__all__" in namespace:
        values = [namespace.get(name) for name in namespace["__all__"]]
    else:
        private_name = f"_{module.__name__}"
        values = [value for value in namespace.values() if _get_module_name(value) == private_name]
    return [value for value in values if callable(value) and not _is_exception_class(value)]
