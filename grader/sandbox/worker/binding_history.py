"""The successive values of a module's globals."""

import builtins
import sys
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

_MAX_RETAINED_BYTES = 1_000_000


class _Entry(NamedTuple):
    """A value, and the version of the history at which a name was bound to it."""

    version: int
    value: Any


class BindingHistory:
    """Records the values in `namespace` after each statement, so that they can be restored.

    A version is the count of the statements that have been recorded.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        self.rebound_names: set[str] = set()  # Those that have had more than one value.
        self._version = 0
        self._entries_by_name: dict[str, list[_Entry]] = defaultdict(list)

    def record_bindings(self, names: set[str]) -> int:
        """Record the current values of `names`, and return the new version."""
        self._version += 1
        for name in names & self.namespace.keys():
            entries = self._entries_by_name[name]
            value = self.namespace[name]
            if not entries and hasattr(builtins, name):
                entries.append(_Entry(0, getattr(builtins, name)))
            if entries and entries[-1].value is value:
                continue
            if entries and _is_large(entries[-1].value):
                entries.pop()  # Keeping it would count towards the learner's memory limit.
            entries.append(_Entry(self._version, value))
            if len(entries) > 1:
                self.rebound_names.add(name)
        return self._version

    def find_earlier_values(self, version: int, names: set[str]) -> dict[str, Any]:
        """Return the value at `version` of each of `names` that was rebound after that.

        A name that was not bound at `version` gets its first value.
        """
        earlier_values = {}
        for name in names & self.rebound_names:
            entries = self._entries_by_name[name]
            index = max(sum(entry.version <= version for entry in entries) - 1, 0)
            if index < len(entries) - 1:
                earlier_values[name] = entries[index].value
        return earlier_values


def _is_large(value: object) -> bool:
    if type(value) is np.ndarray:  # Even a small view keeps the whole array alive.
        return max(value.nbytes, getattr(value.base, "nbytes", 0)) > _MAX_RETAINED_BYTES
    is_builtin_container = type(value) in (list, tuple, dict, set, str, bytes)
    return is_builtin_container and sys.getsizeof(value) > _MAX_RETAINED_BYTES
