"""The code that a stub gives to learners, as the answer key records it."""

from msgspec import Struct


class StarterDefinition(Struct, frozen=True, omit_defaults=True):
    """A function, a method or a top-level assignment in a stub."""

    source: str  # Without comments, and with empty docstrings.
    # The indices in its `analysis.outline` of the lines that are neither placeholders nor bugs.
    given_indices: tuple[int, ...] = ()
    is_task: bool = False  # Changing it starts the graded function.


class Starter(Struct, omit_defaults=True):
    """One version of the starter code of a graded function, and what that code achieves."""

    # By possibly dotted name: the graded function unless its stub is empty, and the given helpers.
    definitions: dict[str, StarterDefinition] = {}
    is_bug_fix: bool = False  # It has a bug to fix, and no placeholder to replace.
    passed_check_ids: list[str] = []
    edit_count: int | None = None  # Of its verified patch, if the search found one.

    @property
    def has_task(self) -> bool:
        """Whether there is code to change, and not only an empty stub with given helpers."""
        return any(definition.is_task for definition in self.definitions.values())
