"""Resolves the NAME argument of a command to the exact name of a function, class or exercise."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from functools import partial
from numbers import Integral
from types import ModuleType

from grader import config
from grader.errors import UserError, find_closest_match
from grader.models.answer_key import AnswerKey, Exercise
from grader.models.names import get_short_name, get_top_level_name
from grader.reporting.progress import QUESTIONS_REMINDER

_CALL_PATTERN = re.compile(r"([\w.]+)\s*\(.*\)")
_MAX_WRAPPER_DEPTH = 20


def resolve_name(
    key: AnswerKey,
    argument: object,
    namespace: Mapping[str, object] | None = None,
    *,
    allow_prerequisites: bool = True,
) -> str | None:
    """Return the name of the function or exercise that `argument` identifies, or None for no name.

    `argument` is what the learner passed, and `namespace` has the learner's globals. Raise a
    UserError unless it is a graded exercise, a graded function or an allowed prerequisite.
    """
    if argument is None or (isinstance(argument, str) and not argument.strip()):
        return None
    if isinstance(argument, property):
        argument = argument.fget
    if callable(argument):
        name = _identify_callable(key, argument, namespace or {})
    else:
        name = _identify_text(key, _convert_to_text(argument))
    if name is None:
        if isinstance(argument, str) and argument in (each.name for each in key.questions):
            raise UserError(f"{argument} is graded after you submit. {QUESTIONS_REMINDER}")
        raise _build_unknown_argument_error(key, argument)
    if not (allow_prerequisites and key.find_function(name)):
        _require_graded(key, name)
    return name


def _require_graded(key: AnswerKey, name: str) -> None:
    """Raise a UserError if `name` is an ungraded exercise, or a function of one."""
    exercise = config.find_exercise(key.exercises, name)
    if exercise not in key.graded_exercises:
        subject = name if name == exercise.name else f"{name} is in {exercise.name}, which"
        graded_prefixes = ", ".join(map(_get_prefix, key.graded_exercises))
        raise UserError(f"{subject} is not graded in this assignment. Graded: {graded_prefixes}.")


def _convert_to_text(argument: object) -> str:
    """Return the name or number in `argument`, or "" if its type cannot hold one."""
    if isinstance(argument, str):
        return argument.strip()
    if isinstance(argument, Integral) and not isinstance(argument, bool):
        return reprlib.repr(int(argument))
    if isinstance(argument, ModuleType):
        return argument.__name__.rpartition(".")[2]
    return ""


def _identify_text(key: AnswerKey, text: str) -> str | None:
    if call := _CALL_PATTERN.fullmatch(text):
        text = call[1]
    matching_names = [each.name for each in key.functions if get_short_name(each.name) == text]
    if matching_names and text not in matching_names:
        if len(matching_names) > 1:
            raise UserError(f"{text} is ambiguous. Pass one of: {', '.join(matching_names)}.")
        return matching_names[0]
    if text in key.function_names or text in map(get_top_level_name, key.function_names):
        return text
    try:
        return config.find_exercise(key.exercises, text).name
    except UserError:
        return None


def _identify_callable(
    key: AnswerKey, function: object, namespace: Mapping[str, object]
) -> str | None:
    """Return the course's name that is bound to `function`, or else that is its `__name__`."""
    for layer in _iterate_wrapped_functions(function):
        own_name = _get_own_name(layer)
        qualified_name = getattr(layer, "__qualname__", "")
        if "." in qualified_name and qualified_name in key.function_names:
            return qualified_name
        if isinstance(layer, type) and own_name in map(get_top_level_name, key.function_names):
            return own_name
        for scope in (namespace, getattr(layer, "__globals__", {})):
            if bound_names := [name for name in key.function_names if scope.get(name) is layer]:
                return own_name if own_name in bound_names else bound_names[0]
        if own_name in key.function_names:
            return own_name
    return None


def _iterate_wrapped_functions(function: object) -> Iterator[object]:
    """Yield `function`, and then each function inside it if it is a partial or a decorator's."""
    for _ in range(_MAX_WRAPPER_DEPTH):
        yield function
        if isinstance(function, partial):
            function = function.func
        elif hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        else:
            return


def _get_own_name(function: object) -> str:
    return str(getattr(function, "__name__", ""))


def _build_unknown_argument_error(key: AnswerKey, argument: object) -> UserError:
    """Return a one-line error with `argument`, the closest name to it, and the accepted forms."""
    text = argument.strip() if isinstance(argument, str) else _get_own_name(argument)
    if isinstance(argument, str):
        description = reprlib.Repr(maxstring=80).repr(argument)
    else:
        description = text or " ".join(reprlib.repr(argument).split())
    sentences = [f"{description} is not a function or an exercise of this course."]
    known_names = [*key.function_names, *(exercise.name for exercise in key.exercises)]
    if closest_name := find_closest_match(text, known_names):
        sentences.append(f"Did you mean {closest_name}?")
    if not key.functions:
        return UserError(" ".join(sentences))
    function_example = key.functions[0].name
    if not isinstance(argument, str) and not callable(argument):
        function_example += " (without calling it)"  # `argument` may be a call's result.
    prefix = _get_prefix(key.graded_exercises[0])
    sentences.append(
        f'Pass a function, such as {function_example}, or an exercise, such as "{prefix}" or '
        f"{int(prefix.removeprefix('ex'))}."
    )
    return UserError(" ".join(sentences))


def _get_prefix(exercise: Exercise) -> str:
    return exercise.name.partition("_")[0]
