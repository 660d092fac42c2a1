"""Decides which definition of each function is graded. Nothing here runs or changes any code."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from grader.analysis.classes import is_class_stub
from grader.analysis.parser import Statement
from grader.analysis.program import get_file_stem
from grader.models.call_result import CallError
from grader.models.submission import SourceFile
from grader.sandbox.worker.imports import is_named_for_module

_NUMBER = re.compile(r"(\d{1,9})")
_BACKUP_WORD = re.compile(r"(?<![a-z])(old|copy|backup|bak)(?![a-z])", re.IGNORECASE)


class Binding(NamedTuple):
    """The value of a graded function's name after a top-level statement has run."""

    name: str
    function: Any  # None if the statement failed, or deleted the name.
    statement: Statement
    history_version: int  # Of its module's BindingHistory, just after the statement.
    error: CallError | None = None  # Why the statement failed.

    @property
    def source_index(self) -> int:
        return self.statement.span.source_index


class _FileRank(NamedTuple):
    """The criteria that decide between files, most important first. The greatest rank wins."""

    is_named_for_exercise: bool
    has_exact_exercise_name: bool
    function_count: int
    is_not_backup: bool
    is_in_exercises_directory: bool
    negated_depth: int
    natural_sort_key: list[int | str]  # "hw-10" is taken to be newer than "hw-2".
    path: str


class DefinitionResolver:
    """Selects one of `bindings`, which are in the order of execution, for each function.

    In a file, the last definition that is not a stub counts. Between files, `_FileRank` decides.
    Untouched starter code is a stub. So is a class whose parts in `scenario_names` all are.
    """

    def __init__(
        self,
        bindings: list[Binding],
        sources: list[SourceFile],
        exercise_by_function: dict[str, str],
        scenario_names: Collection[str] = (),
    ) -> None:
        self._sources = sources
        self._scenario_names = scenario_names
        self._exercise_by_function = exercise_by_function
        self.stubs: list[Binding] = []
        self.failed_bindings: dict[str, Binding] = {}  # By function name.
        # By function name and then source index, the definition that counts in that file.
        self.candidates: dict[str, dict[int, Binding]] = defaultdict(dict)
        # By function name and source index, the different definition that a later one replaced.
        self.shadowed_bindings: dict[tuple[str, int], Binding] = {}
        for binding in bindings:
            self._add_binding(binding)
        self._function_count_by_source = Counter(
            source_index for by_source in self.candidates.values() for source_index in by_source
        )
        self.selected_bindings = {
            name: max(self._list_eligible_candidates(name), key=self.rank_file)
            for name, by_source in self.candidates.items()
            if by_source
        }
        self.stubs.sort(key=self._rank_stub)
        # Later statements may add methods to the stub of a class, so it is the fallback.
        for stub in reversed(self.stubs):
            if isinstance(stub.function, type) and stub.name not in self.failed_bindings:
                self.selected_bindings.setdefault(stub.name, stub)

    def find_duplicates(self, function_name: str) -> list[Binding]:
        """Return the definitions in other files that differ from the selected one."""
        selected = self.selected_bindings[function_name]
        return [
            candidate
            for candidate in self._list_eligible_candidates(function_name)
            if candidate is not selected and not _has_same_syntax(candidate, selected)
        ]

    def _add_binding(self, binding: Binding) -> None:
        by_source = self.candidates[binding.name]
        if binding.error:
            if not binding.statement.is_import:
                self.failed_bindings[binding.name] = binding
        elif binding.function is None:
            by_source.pop(binding.source_index, None)
        elif binding.statement.is_unwritten or self._is_class_stub(binding):
            self.stubs.append(binding)
        elif not any(binding.function is stub.function for stub in self.stubs):
            self._add_candidate(binding)

    def _is_class_stub(self, binding: Binding) -> bool:
        node = binding.statement.node
        return isinstance(node, ast.ClassDef) and is_class_stub(
            node, self._scenario_names, binding.statement.untouched_names
        )

    def _add_candidate(self, binding: Binding) -> None:
        """Make `binding` its file's candidate, unless it is an alias of another candidate."""
        by_source = self.candidates[binding.name]
        previous = by_source.get(binding.source_index)
        originals = [other for other in by_source.values() if other.function is binding.function]
        if not originals:
            if previous and not _has_same_syntax(previous, binding) and not _is_wrapper(binding):
                self.shadowed_bindings[binding.name, binding.source_index] = previous
            by_source[binding.source_index] = binding
        elif binding.statement.is_import and previous not in originals:
            # The import replaces this file's definition with another file's.
            by_source.pop(binding.source_index, None)

    def _list_eligible_candidates(self, function_name: str) -> list[Binding]:
        """Return the candidates outside library files, or all of them if there are none."""
        candidates = list(self.candidates[function_name].values())
        submitted_candidates = [
            binding for binding in candidates if not self._sources[binding.source_index].is_library
        ]
        return submitted_candidates or candidates

    def rank_file(self, binding: Binding) -> _FileRank:
        source = self._sources[binding.source_index]
        exercise_name = self._exercise_by_function[binding.name]
        stem = get_file_stem(source)
        return _FileRank(
            is_named_for_exercise=is_named_for_module(source, exercise_name),
            has_exact_exercise_name=stem == exercise_name,
            function_count=self._function_count_by_source[binding.source_index],
            is_not_backup=not _BACKUP_WORD.search(source.path),
            is_in_exercises_directory="exercises" in source.path.split("/"),
            negated_depth=-source.path.count("/"),
            natural_sort_key=_build_natural_sort_key(stem),
            path=source.path,
        )

    def _rank_stub(self, stub: Binding) -> tuple[int, bool]:
        """Return a sort key that puts last the stub in the file that the learner is editing."""
        function_count = self._function_count_by_source[stub.source_index]
        return function_count, not self._sources[stub.source_index].is_notebook


def _build_natural_sort_key(text: str) -> list[int | str]:
    # Splitting on a group puts the numbers at the odd indices.
    return [int(part) if index % 2 else part for index, part in enumerate(_NUMBER.split(text))]


def _is_wrapper(binding: Binding) -> bool:
    """Return whether `binding` builds on the earlier definition, as in `f = cache(f)`."""
    node = binding.statement.node
    return isinstance(node, ast.Assign) and any(
        isinstance(descendant, ast.Name) and descendant.id == binding.name
        for descendant in ast.walk(node.value)
    )


def _has_same_syntax(first: Binding, second: Binding) -> bool:
    return _format_syntax(first.statement) == _format_syntax(second.statement)


def _format_syntax(statement: Statement) -> str:
    return ast.unparse(statement.node) if statement.node else ""
