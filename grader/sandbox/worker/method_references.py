"""Calls to the reference of a method. An instance crosses processes as its attributes.

`install_method_proxies` runs in the learner's worker, and `call_reference_method` in the reference
worker. Between them, a `ReferenceProxy` carries the dictionaries of attributes as it carries any
mutable argument.
"""

import inspect
from contextlib import suppress
from typing import Any

from grader.models.answer_key import MethodKind
from grader.models.names import get_method_name, get_top_level_name, is_special_name
from grader.sandbox.worker.execution import Execution
from grader.sandbox.worker.plain_data import NotPlainDataError, encode_value


def get_attributes(instance: object) -> dict[str, Any]:
    """Return the attributes in the `__dict__` and the slots of `instance`."""
    state: Any = object.__getstate__(instance)
    dictionary, slots = state if isinstance(state, tuple) else (state, None)
    return {**(dictionary or {}), **(slots or {})}


def install_method_proxies(execution: Execution[Any], proxies: dict[str, Any]) -> None:
    """Replace each method that has a ReferenceProxy in `proxies`, in every version of its class."""
    for name, proxy in proxies.items():
        if method_name := get_method_name(name):
            kind = execution.request.scenarios[name].method_kind
            for binding in execution.bindings:
                if binding.name == get_top_level_name(name) and isinstance(binding.function, type):
                    with suppress(TypeError):  # A built-in class cannot be changed.
                        _install_proxy(binding.function, method_name, kind, proxy)


def _install_proxy(owner: Any, name: str, kind: MethodKind, proxy: Any) -> None:
    """Make the method `name` of `owner` call `proxy`, with each instance as its attributes."""

    def call_method(*args: Any, **kwargs: Any) -> Any:
        states = {
            index: _get_plain_attributes(argument)
            for index, argument in enumerate(args)
            if isinstance(argument, owner)
        }
        encoded_states = {index: _encode_state(state) for index, state in states.items()}
        plain_args = [states.get(index, argument) for index, argument in enumerate(args)]
        result_kind, result = proxy(tuple(states), kwargs, *plain_args)
        try:
            for index, state in states.items():
                _copy_changes(state, encoded_states[index], args[index])
            if result_kind == "instance":
                return _build_instance(owner, result)
        except (AttributeError, TypeError):  # The attribute has no slot, or is read-only.
            proxy.reject_call()
        return args[result] if result_kind == "argument" else result

    if kind == "property":
        old_member = inspect.getattr_static(owner, name, None)
        setter = old_member.fset if isinstance(old_member, property) else None
        setattr(owner, name, property(call_method, setter))
    else:
        setattr(owner, name, staticmethod(call_method) if kind == "static" else call_method)


def call_reference_method(
    owner: type, name: str, instance_indices: tuple[int, ...], kwargs: dict[str, Any], *args: Any
) -> tuple[str, Any]:
    """Call a method of the solution's class `owner`, and return the kind of result with its value.

    The `args` at `instance_indices` are dictionaries of attributes, which are updated in place.
    """
    instances = {index: _build_instance(owner, args[index]) for index in instance_indices}
    call_args = [instances.get(index, argument) for index, argument in enumerate(args)]
    method = getattr(owner, name)
    if not callable(method):
        method = method.__get__  # A property.
    try:
        inspect.signature(method).bind(*call_args, **kwargs)
    except TypeError:  # The learner's version may have other parameters.
        raise NotPlainDataError from None
    try:
        result = method(*call_args, **kwargs)
    except AttributeError as error:
        if isinstance(error.obj, owner):  # The learner's class keeps its state under other names.
            raise NotPlainDataError from None
        raise
    for index, instance in instances.items():
        args[index].clear()
        args[index].update(get_attributes(instance))
    for index, argument in enumerate(call_args):
        if result is argument and index in instances:
            return "argument", index
    return ("instance", get_attributes(result)) if isinstance(result, owner) else ("value", result)


def _get_plain_attributes(instance: object) -> dict[str, Any]:
    """Return the attributes of `instance` and of its classes whose values are plain data."""
    class_attributes = {
        name: value
        for owner in reversed(type(instance).__mro__)
        for name, value in vars(owner).items()
        if not is_special_name(name)
    }
    attributes = {}
    for name, value in (class_attributes | get_attributes(instance)).items():
        with suppress(NotPlainDataError, RecursionError):
            encode_value(value)
            attributes[name] = value
    return attributes


def _encode_state(state: dict[str, Any]) -> dict[str, Any]:
    return {name: encode_value(value) for name, value in state.items()}


def _copy_changes(state: dict[str, Any], old_encoded_state: dict[str, Any], instance: Any) -> None:
    """Give `instance` each changed attribute of `state`. The others keep their identity."""
    for name, encoded in _encode_state(state).items():
        if name not in old_encoded_state or encoded != old_encoded_state[name]:
            object.__setattr__(instance, name, state[name])
    for name in (old_encoded_state.keys() - state.keys()) & get_attributes(instance).keys():
        object.__delattr__(instance, name)


def _build_instance(owner: Any, attributes: dict[str, Any]) -> Any:
    """Return an instance of `owner` with `attributes`, without calling `__init__`."""
    instance = owner.__new__(owner)
    for name, value in attributes.items():
        with suppress(AttributeError):  # The other class may have attributes that this one lacks.
            object.__setattr__(instance, name, value)
    return instance
