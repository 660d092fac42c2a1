"""Validates the arguments of the authoring API against its type annotations."""

import inspect
import sys
from collections.abc import Callable
from functools import cache, wraps
from typing import Annotated, Any, TypeAliasType, get_args, get_origin

import msgspec
import numpy as np
from msgspec import Meta

from grader.authoring.errors import CourseDefinitionError
from grader.errors import find_closest_match

type Count = Annotated[int, Meta(ge=1)]
type Weight = Annotated[float, Meta(ge=0, le=1e6)]
type PositiveWeight = Annotated[float, Meta(gt=0, le=1e6)]
type Points = Annotated[float, Meta(ge=0, lt=1e6)]
type MaxError = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
type Seconds = Annotated[float, Meta(gt=0, le=600)]

_MAX_VALUE_CHARACTERS = 60
_FIX_BY_REMOVED_KEYWORD = {
    "patience": "Use timeout=, in seconds: patience=N was N times cpu_seconds, 1.5 s by default."
}


def validate_arguments[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Make `function` raise CourseDefinitionError for an argument that its signature excludes."""
    # An annotation may name the class that is still being defined.
    get_signature = cache(lambda: inspect.signature(function))

    @wraps(function)
    def call_validated(*args: P.args, **kwargs: P.kwargs) -> T:
        signature = get_signature()
        try:
            arguments = signature.bind(*args, **kwargs).arguments
        except TypeError as error:
            fix = _suggest_keyword_fix(signature, kwargs)
            raise CourseDefinitionError(f"{function.__name__}() {error}. {fix}") from None
        for name, value in arguments.items():
            parameter = signature.parameters[name]
            if parameter.kind == parameter.VAR_KEYWORD:
                for keyword, item in value.items():
                    _validate_value(keyword, item, parameter.annotation)
            elif parameter.kind != parameter.VAR_POSITIONAL and name != "self":
                _validate_value(name, value, parameter.annotation)
        return function(*args, **kwargs)

    return call_validated


def _suggest_keyword_fix(signature: inspect.Signature, keywords: dict[str, Any]) -> str:
    names = [name for name in signature.parameters if name != "self"]
    for keyword in keywords.keys() - names:
        if keyword in _FIX_BY_REMOVED_KEYWORD:
            return _FIX_BY_REMOVED_KEYWORD[keyword]
        if closest_name := find_closest_match(keyword, names):
            return f"Did you mean {closest_name}?"
    return f"Its parameters are: {', '.join(names)}."


def _validate_value(name: str, value: object, annotation: Any) -> None:
    """Raise unless `value` fits `annotation`. Only functions and plain data are validated."""
    if _is_callable_type(annotation):
        if not callable(value) and not (value is None and type(None) in get_args(annotation)):
            raise CourseDefinitionError(
                f"{_format_argument(name, value)} is not a function. Pass one, without calling it."
            )
        return
    try:
        msgspec.convert(value.item() if isinstance(value, np.generic) else value, annotation)
    except msgspec.ValidationError as error:
        if not _has_custom_type(annotation):
            message = f"{_format_argument(name, value)} is not valid. {error}."
            raise CourseDefinitionError(message) from None
    except TypeError:  # msgspec does not support the annotation.
        return


def _format_argument(name: str, value: object) -> str:
    return f"{name}={repr(value)[:_MAX_VALUE_CHARACTERS]}"


def _is_callable_type(annotation: Any) -> bool:
    """Return whether `annotation` is a Callable, an alias of one, or a union with one."""
    if isinstance(annotation, TypeAliasType):
        return _is_callable_type(annotation.__value__)
    return get_origin(annotation) is Callable or any(map(_is_callable_type, get_args(annotation)))


def _has_custom_type(annotation: Any) -> bool:
    """Return whether `annotation` is an abstract type or a class, which `convert` cannot judge."""
    type_info = msgspec.inspect.type_info(annotation)
    members = type_info.types if isinstance(type_info, msgspec.inspect.UnionType) else [type_info]
    return any(isinstance(member, msgspec.inspect.CustomType) for member in members)
