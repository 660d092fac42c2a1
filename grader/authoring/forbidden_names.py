"""Validates the `forbidden` option of a function, and resolves each name to its import path."""

import builtins
import importlib
import importlib.util
import pkgutil
import random
from collections import Counter, OrderedDict, deque
from collections.abc import Collection
from types import ModuleType

import numpy as np

from grader.authoring.errors import CourseDefinitionError
from grader.models.code_rules import ForbiddenName

_MODULE_BY_ALIAS = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
# These may be forbidden although they are not installed where the key is built.
_OPTIONAL_PACKAGES = ("pandas", "scipy", "sklearn", "statsmodels", "torch", "tensorflow", "jax")
_COMMON_CLASSES = (
    *(list, tuple, str, dict, set, int, float, deque, Counter, OrderedDict, random.Random),
    *(np.ndarray, np.ufunc, np.random.Generator, np.random.RandomState),
)
_EXAMPLE = 'forbidden=["sorted", "np.linalg.lstsq", ".sort"]'


def parse_forbidden_names(texts: Collection[str]) -> list[ForbiddenName]:
    """Return the names for an author's `texts`, or raise CourseDefinitionError."""
    unique_texts = sorted(texts) if isinstance(texts, set) else dict.fromkeys(texts)
    return [ForbiddenName(text, _resolve_path(text)) for text in unique_texts]


def _resolve_path(text: str) -> str:
    root_name, *attributes = text.split(".")
    if not all(part.isidentifier() for part in text.removeprefix(".").split(".")):
        raise CourseDefinitionError(
            f"forbidden has {text!r}, which is not a dotted name. Write it like {_EXAMPLE}."
        )
    if not root_name:
        _require_method(text)
        return text
    if hasattr(builtins, root_name):
        path = f"builtins.{text}"
    else:
        path = ".".join([_MODULE_BY_ALIAS.get(root_name, root_name), *attributes])
    package_name = path.partition(".")[0]
    if package_name not in _OPTIONAL_PACKAGES or importlib.util.find_spec(package_name):
        _require_callable_or_module(text, path)
    return path


def _require_callable_or_module(text: str, path: str) -> None:
    try:
        value = pkgutil.resolve_name(path)
    except ImportError, AttributeError, ValueError:
        raise CourseDefinitionError(
            f"forbidden has {text!r}, which does not exist. Correct its spelling, and give a "
            f"library's name in full and a method's after a dot, as in {_EXAMPLE}."
        ) from None
    if not callable(value) and not isinstance(value, ModuleType):
        raise CourseDefinitionError(
            f"forbidden has {text!r}, which is not a function, class, method or module, so its "
            "use cannot be detected. Remove it."
        )


def _require_method(text: str) -> None:
    classes: list[type] = list(_COMMON_CLASSES)
    if not _has_method(classes, text[1:]) and importlib.util.find_spec("pandas"):
        pandas = importlib.import_module("pandas")
        classes += [pandas.DataFrame, pandas.Series]
    if not _has_method(classes, text[1:]):
        raise CourseDefinitionError(
            f"forbidden has {text!r}, which is not a method of a built-in, NumPy or pandas class. "
            'Correct its spelling, or name its class, as in "list.sort".'
        )


def _has_method(classes: list[type], method_name: str) -> bool:
    return any(callable(getattr(cls, method_name, None)) for cls in classes)
