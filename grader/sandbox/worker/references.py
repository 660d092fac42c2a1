"""Calls to reference functions, which never share a process with learner code.

A learner's worker holds a `ReferenceProxy` in place of a failing dependency. The grader forwards
each request, as bytes, to a worker that has references and no submission.
"""

import builtins
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

import msgspec
import numpy as np

from grader.analysis.parser import POSTPONED_ANNOTATIONS_FLAG
from grader.data_files import get_module_file
from grader.models.answer_key import Reference
from grader.models.names import get_method_name, get_top_level_name
from grader.models.pandas_conversion import is_pandas_table
from grader.sandbox.worker.method_references import call_reference_method
from grader.sandbox.worker.plain_data import NotPlainDataError, decode_value, encode_value
from grader.sandbox.worker.random_state import seed_random_state

_MAX_CACHE_ENTRIES = 50_000
_MAX_CACHE_ENTRY_BYTES = 1000
# By name, the exception types that a proxy can raise. Any other is sent as its nearest base.
_EXCEPTION_TYPES: dict[str, Any] = {
    name: value
    for name, value in (vars(builtins) | vars(np.linalg)).items()
    if isinstance(value, type)
    and issubclass(value, Exception)
    and not issubclass(value, UnicodeError | ExceptionGroup)  # These need more than a message.
}


class NonDataCall(BaseException):
    """Ends a learner's call whose dependency cannot be served by another process."""


class _Reply(msgspec.Struct, array_like=True):
    """The result of a call to a reference. Its values are encoded with `encode_value`."""

    result: Any = None
    mutated_arguments: Any = None  # All positional arguments, if the reference changed one.
    exception: tuple[str, str] | None = None  # The type's name, and the message.
    is_plain_data: bool = True  # False if an argument or the result cannot be encoded.
    fits_signature: bool = True  # False if the reference does not accept these arguments.
    is_cacheable: bool = False  # True if the same request always gets this reply.


_encode_message = msgspec.msgpack.Encoder().encode
_decode_reply = msgspec.msgpack.Decoder(_Reply).decode


class ReferenceProxy:
    """A callable in a learner's worker that calls the reference `name` through `send_request`."""

    def __init__(self, name: str, send_request: Callable[[bytes], bytes]) -> None:
        self.__name__ = self.__qualname__ = name
        self._submitted_signature: inspect.Signature | None = None
        self.received_non_data = False  # A bare `except` can swallow NonDataCall.
        self._send_request = send_request
        self._reply_cache: dict[bytes, _Reply] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs and (bound := _bind_arguments(self._submitted_signature, args, kwargs)):
            args = bound.args
            kwargs = bound.kwargs
        reply = self._get_reply(args, kwargs)
        # The learner's version may have extra parameters, which the reference cannot honor.
        has_extra_arguments = not reply.fits_signature and _bind_arguments(
            self._submitted_signature, args, kwargs
        )
        if not reply.is_plain_data or has_extra_arguments:
            self.reject_call()
        if reply.mutated_arguments:
            for argument, mutated in zip(args, reply.mutated_arguments, strict=True):
                _copy_contents(decode_value(mutated), argument)
        if reply.exception:
            type_name, message = reply.exception
            raise _EXCEPTION_TYPES[type_name](message)
        return decode_value(reply.result)

    def reject_call(self) -> NoReturn:
        """End the learner's call, because the reference cannot serve it."""
        self.received_non_data = True
        raise NonDataCall

    def set_submitted_function(self, function: Any) -> None:
        """Accept keyword arguments by the parameter names of the learner's `function`."""
        self._submitted_signature = _find_signature(function)  # Too slow to repeat on each call.

    def _get_reply(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Reply:
        try:
            encoded_kwargs = encode_value(kwargs) if kwargs else None
            request = _encode_message((self.__name__, [*map(encode_value, args)], encoded_kwargs))
        except (NotPlainDataError, UnicodeError):
            return _Reply(is_plain_data=False)
        if reply := self._reply_cache.get(request):
            return reply
        encoded_reply = self._send_request(request)
        reply = _decode_reply(encoded_reply)
        is_small = len(request) + len(encoded_reply) <= _MAX_CACHE_ENTRY_BYTES
        if reply.is_cacheable and is_small and len(self._reply_cache) < _MAX_CACHE_ENTRIES:
            self._reply_cache[request] = reply
        return reply


class ReferenceServer:
    """Holds reference functions, in a worker that has no submission."""

    def __init__(self, references: dict[str, Reference]) -> None:
        self._is_deterministic = not any(
            "random" in text
            for reference in references.values()
            for text in reference.modules.values()
        )
        if references:
            seed_random_state(0)
        # By top-level name, so a method's entry is its class.
        self.functions = {
            get_top_level_name(name): _load_reference(name, reference)
            for name, reference in references.items()
        }

    def handle_request(self, request: bytes) -> bytes:
        """Return the encoded reply to the untrusted `request` of a ReferenceProxy."""
        reply = _Reply(is_cacheable=self._is_deterministic)
        try:
            name, encoded_args, encoded_kwargs = msgspec.msgpack.decode(request)
            args = [*map(decode_value, encoded_args)]
            function = self.functions[get_top_level_name(name)]
            if method_name := get_method_name(name):
                function = partial(call_reference_method, function, method_name)
            kwargs = decode_value(encoded_kwargs) or {}
            try:
                result = function(*args, **kwargs)
            except TypeError:
                reply.fits_signature = (
                    _bind_arguments(_find_signature(function), args, kwargs) is not None
                )
                raise
            reply.result = encode_value(result)
            final_args = [*map(encode_value, args)]
            if _encode_message(final_args) != _encode_message(encoded_args):
                reply.mutated_arguments = final_args
        except NotPlainDataError:
            reply.is_plain_data = False
        except Exception as error:
            base_names = (base.__name__ for base in type(error).__mro__)
            type_name = next(name for name in base_names if name in _EXCEPTION_TYPES)
            reply.exception = type_name, str(error)
        return _encode_message(reply)


def _find_signature(function: Any) -> inspect.Signature | None:
    """Return None if `function` is None, or is a builtin without a signature."""
    with suppress(TypeError, ValueError):
        return inspect.signature(function)
    return None


def _bind_arguments(
    signature: inspect.Signature | None, args: Sequence[Any], kwargs: dict[str, Any]
) -> inspect.BoundArguments | None:
    """Return None if `signature` is None, or does not accept these arguments."""
    with suppress(TypeError):
        return signature.bind(*args, **kwargs) if signature else None
    return None


def _copy_contents(source: Any, target: Any) -> None:
    """Replace the elements of `target` in place, if it is an array, a table or a collection."""
    if isinstance(target, np.ndarray):
        target[...] = source
    elif isinstance(target, list):
        target[:] = source
    elif isinstance(target, dict | set):
        target.clear()
        target.update(source)
    elif is_pandas_table(target):
        target._update_inplace(source)  # No public method replaces both the labels and the values.


def _load_reference(name: str, reference: Reference) -> Any:
    """Return the function or class for `name`. Each solution file gets a namespace of its own."""
    modules: dict[str, ModuleType] = {}

    def import_module(module_name: str, *args: Any) -> Any:
        return modules.get(module_name.rpartition(".")[2]) or builtins.__import__(
            module_name, *args
        )

    for module_name, text in reference.modules.items():
        namespace = vars(modules.setdefault(module_name, ModuleType(module_name)))
        namespace["__builtins__"] = vars(builtins) | {"__import__": import_module}
        namespace["__name__"] = __name__
        namespace["__file__"] = get_module_file(f"{module_name}.py")
        exec(compile(text, "<reference>", "exec", flags=POSTPONED_ANNOTATIONS_FLAG), namespace)
    return namespace[get_top_level_name(name)]
