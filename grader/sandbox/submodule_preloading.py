"""Imports the allowed packages' submodules in the fork server, so that each worker need not.

This only saves wall time: `import_allowance` is what keeps an import from being charged.
"""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from grader.models.submission import SourceFile

# These keep a request within `launch_protocol.MAX_MESSAGE_BYTES`.
_MAX_NAME_COUNT = 30
_MAX_NAME_LENGTH = 80


def find_submodule_names(sources: list[SourceFile], packages: tuple[str, ...]) -> tuple[str, ...]:
    """Return each "PACKAGE.NAME" that `sources` mention, for the allowed `packages`."""
    names: set[str] = set()
    for package in packages:
        pattern = re.compile(rf"\b{package}(?:\.(\w+)| import ([\w, ]+))", re.ASCII)
        for source in sources:
            for attribute, imported in pattern.findall("\n".join(source.cells)):
                words = re.findall(r"\w+", attribute or imported)
                names.update(f"{package}.{word}" for word in words)
    return tuple(sorted(name for name in names if len(name) <= _MAX_NAME_LENGTH)[:_MAX_NAME_COUNT])


def preload_submodules(names: Iterable[str]) -> None:
    """Load each of `names` that its package exports as a lazy attribute.

    A learner chose `names`, and this process is not confined, so nothing else is imported.
    """
    for name in names:
        package_name, _, attribute = name.partition(".")
        package = sys.modules.get(package_name)
        if attribute in getattr(package, "__all__", ()):
            with suppress(Exception):  # The learner's own import then reports the error.
                getattr(package, attribute)
