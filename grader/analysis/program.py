"""The parsed statements of a submission's files, and the dependencies between them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable
from operator import attrgetter

from grader.analysis.class_recovery import recover_class
from grader.analysis.def_use import (
    compute_dependency_closure,
    scan_function_names,
    scan_identifiers,
)
from grader.analysis.magics import is_detached_cell
from grader.analysis.parser import CellContext, Statement, get_compiler_flags, parse_statements
from grader.models.submission import CODE_FILE_SUFFIX, SourceFile, SourceSpan

_MODULE_NAME = re.compile(r"\w*")
_get_referenced_names = attrgetter("referenced_names")


class Program:
    """The statements of the files that name a graded function, and of those that they may import.

    `begin_step` is called with the span of each cell or deferred statement before it is parsed,
    which can be slow. If it returns False, that code is skipped.
    """

    def __init__(
        self,
        sources: list[SourceFile],
        function_names: Collection[str],
        *,
        has_magics: bool,
        begin_step: Callable[[SourceSpan], bool],
    ) -> None:
        self._sources = sources
        self._function_names = function_names
        self._has_magics = has_magics
        self._begin_step = begin_step
        self.statements_by_source: dict[int, list[Statement]] = {}  # By source index.
        self.writers_by_name: dict[str, list[Statement]] = defaultdict(list)
        # For each source, the name that imports it. For "hw-2.py", that is "hw".
        self.module_names = [_MODULE_NAME.findall(get_file_stem(source))[0] for source in sources]
        source_identifiers = [scan_identifiers("\n".join(source.cells)) for source in sources]
        # The sources that are run. Any other runs only if it is imported.
        self.root_indices = [
            index
            for index, source in enumerate(sources)
            if not source.is_library and not source_identifiers[index].isdisjoint(function_names)
        ]
        # Each identifier in the parsed sources, and "*" if one of them has a star import.
        self.identifiers: set[str] = set()
        self._parse_reachable_sources(source_identifiers)

    def list_statements(self) -> list[Statement]:
        """Return the statements of all the sources that have been parsed."""
        return [
            statement
            for statements in self.statements_by_source.values()
            for statement in statements
        ]

    def find_dependencies(
        self, statements: Iterable[Statement], *, excluded_names: Iterable[str] = ()
    ) -> list[Statement]:
        """Return `statements`, and transitively the writers of the names that they reference.

        The writers of `excluded_names` are not followed.
        """
        return compute_dependency_closure(
            statements, self.writers_by_name, _get_referenced_names, excluded_names=excluded_names
        )

    def find_referenced_names(self, statement: Statement) -> set[str]:
        """Return the names that `statement` or any of its dependencies references."""
        return set().union(*map(_get_referenced_names, self.find_dependencies([statement])))

    def prepare_statements(
        self, source_index: int, selected_statements: Container[Statement]
    ) -> list[Statement]:
        """Return the statements of a source that are to be run, and parse the deferred ones.

        They are the stateless ones, the invalid ones and those in `selected_statements`.
        """
        if source_index in self.statements_by_source:
            statements = [
                statement
                for statement in self.statements_by_source[source_index]
                if statement.error or statement.is_stateless or statement in selected_statements
            ]
        else:  # It is imported in a way that the analysis did not predict, so all of it runs.
            statements = self._parse_source(source_index)
        return [part for statement in statements for part in self._parse_if_deferred(statement)]

    def _parse_reachable_sources(self, source_identifiers: list[set[str]]) -> None:
        """Parse the roots, and transitively each source whose module name a parsed one contains."""
        pending_indices = self.root_indices
        while pending_indices:
            for index in pending_indices:
                self._parse_source(index)
                self.identifiers |= source_identifiers[index]
            pending_indices = [
                index
                for index, module_name in enumerate(self.module_names)
                if module_name in self.identifiers and index not in self.statements_by_source
            ]
        for statement in self.list_statements():
            self.identifiers.update(statement.bound_names)

    def _parse_source(self, source_index: int) -> list[Statement]:
        source = self._sources[source_index]
        statements = self.statements_by_source[source_index] = []
        flags = get_compiler_flags(source.cells)
        for cell_index in order_cells(source, self._function_names):
            text = source.cells[cell_index]
            cell = CellContext(
                source_index=source_index,
                cell_index=cell_index,
                filename=source.get_compile_filename(cell_index),
                compiler_flags=flags,
            )
            if text and self._begin_step(cell.build_span(0, 0)):  # Line 0 means the whole cell.
                statements += [
                    recover_class(statement, text)
                    if self._is_invalid_task(statement)
                    else statement
                    for statement in parse_statements(text, cell, has_magics=self._has_magics)
                ]
        self._index_writers(statements)
        return statements

    def _is_invalid_task(self, statement: Statement) -> bool:
        """Return whether `statement` defines graded code, but has a syntax error."""
        return statement.error is not None and any(
            name in self._function_names for name in statement.bound_names
        )

    def _parse_if_deferred(self, statement: Statement) -> list[Statement]:
        if not statement.deferred_text:
            return [statement]
        if not self._begin_step(statement.span):
            return []
        statements = statement.parse_deferred_text()
        self._index_writers(statements)
        return statements

    def _index_writers(self, statements: list[Statement]) -> None:
        for statement in statements:
            for name in statement.written_names:
                self.writers_by_name[name].append(statement)


def get_file_stem(source: SourceFile) -> str:
    """Return the file name of `source`, without its directories and extensions."""
    return CODE_FILE_SUFFIX.sub("", source.path.rpartition("/")[2])


def order_cells(source: SourceFile, function_names: Collection[str]) -> list[int]:
    """Return the indices of the cells to run, in order.

    A cell such as `%%timeit` discards its definitions, so it is left out, unless it has one of
    `function_names`: then it comes first, and counts only if no other cell defines that function.
    """
    detached_indices = []
    attached_indices = []
    for index, text in enumerate(source.cells):
        if not is_detached_cell(text):
            attached_indices.append(index)
        elif any(name in function_names for name in scan_function_names(text)):
            detached_indices.append(index)
    return detached_indices + attached_indices
