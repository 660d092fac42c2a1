"""Compares code with its starter: whether it is untouched, and which of its lines are given."""

import ast
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from grader.analysis.outline import (
    OutlineLine,
    align_outlines,
    build_outline,
    is_part_of,
    list_definitions,
    parse_statement,
)
from grader.analysis.parser import Statement
from grader.models.starter import Starter, StarterDefinition
from grader.models.submission import SourceSpan, Submission

_MAX_CHARACTERS = 100_000  # A longer definition is not parsed, and has no given lines.
_INDENT_WIDTH = 4


class GivenCode:
    """The `starter` of the function `name`, and the lines of a submission that are still given."""

    def __init__(self, starter: Starter | None = None, name: str = "") -> None:
        self.starter = starter or Starter()
        self._class_name = name.partition(".")[0]
        self._line_spans: list[SourceSpan] = []

    def add_definition(self, span: SourceSpan, submission: Submission) -> None:
        """Record the given lines of the definition at `span`, for `contains_span`."""
        for index in self.find_line_indices(submission.get_text(span)):
            line_number = span.first_line + index
            self._line_spans.append(
                SourceSpan(span.source_index, span.cell_index, line_number, line_number)
            )

    def contains_span(self, span: SourceSpan) -> bool:
        """Return whether `span` starts on a given line."""
        return any(line_span.contains_start_of(span) for line_span in self._line_spans)

    def remove_spans(self, spans: Iterable[SourceSpan]) -> list[SourceSpan]:
        """Return `spans` without those that start on a given line."""
        return [span for span in spans if not self.contains_span(span)]

    def find_line_indices(self, text: str) -> set[int]:
        """Return the indices of the physical lines of the definition `text` that are given."""
        if not self.starter.definitions or len(text) > _MAX_CHARACTERS:
            return set()
        statement = parse_statement(text)
        if statement is None:
            return self._match_physical_lines(text)
        given_numbers: set[int] = set()
        own_numbers: set[int] = set()
        with suppress(RecursionError):
            for name, node in list_definitions([statement]):
                if definition := self.find_definition(name):
                    outline = build_outline(node)
                    indices = find_given_indices(outline, get_outline(definition), definition)
                    for index, line in enumerate(outline):
                        numbers = given_numbers if index in indices else own_numbers
                        numbers.update(line.line_numbers)
        return {number - 1 for number in given_numbers - own_numbers}

    def find_definition(self, name: str) -> StarterDefinition | None:
        """Return the starter's definition of `name`, which for a method may lack its class."""
        definitions = self.starter.definitions
        return definitions.get(f"{self._class_name}.{name}") or definitions.get(name)

    def _match_physical_lines(self, text: str) -> set[int]:
        """Return the indices of the lines of the invalid `text` that read like a given line."""
        given_lines = {
            (_INDENT_WIDTH * len(line.block_path), "".join(line.text.split()))
            for definition in self.starter.definitions.values()
            for index, line in enumerate(get_outline(definition))
            if index in definition.given_indices
        }
        lines = [line.partition("#")[0] for line in text.split("\n")]
        indents = [len(line) - len(line.lstrip()) for line in lines]
        return {
            index
            for index, line in enumerate(lines)
            if (indents[index] - indents[0], "".join(line.split())) in given_lines
        }


NO_GIVEN_CODE = GivenCode()


def find_given_code(
    starters: Sequence[Starter], name: str, spans: Sequence[SourceSpan], submission: Submission
) -> GivenCode:
    """Return the given code of the function `name`, which with its helpers is at `spans`.

    Of several `starters`, the learner is taken to have had the most similar, or else the oldest.
    """
    if not starters:
        return NO_GIVEN_CODE
    starter = starters[-1]
    if spans and len(starters) > 1:
        outline = _parse_outline(submission.get_text(spans[0]))
        starter = max(starters, key=lambda version: _compute_similarity(version, name, outline))
    given_code = GivenCode(starter, name)
    for span in spans:
        given_code.add_definition(span, submission)
    return given_code


def mark_untouched_statements(
    statements: Sequence[Statement],
    starters_by_function: dict[str, list[Starter]],
    all_statements: Sequence[Statement],
) -> None:
    """Fill in `untouched_names` of `statements`, which are those of one file.

    A part of a task may be in a helper. One that the file lacks is taken from `all_statements`.
    """
    if not starters_by_function:
        return
    with suppress(RecursionError):
        visible_nodes = _group_definitions(all_statements) | _group_definitions(statements)
        for statement in statements:
            own_nodes = _group_definitions([statement])
            for name in starters_by_function.keys() & {*own_nodes, *statement.bound_names}:
                own_names = {each for each in own_nodes if is_part_of(each, name)}
                if own_names and any(
                    own_names == {each for each in starter.definitions if is_part_of(each, name)}
                    and _has_unchanged_tasks(starter, visible_nodes | own_nodes)
                    for starter in starters_by_function[name]
                ):
                    statement.untouched_names.add(name)


def find_given_indices(
    outline: Sequence[OutlineLine],
    starter_outline: Sequence[OutlineLine],
    definition: StarterDefinition,
) -> set[int]:
    """Return the indices in `outline` of the given lines of `definition`."""
    return {
        index
        for index, starter_index in align_outlines(outline, starter_outline).items()
        if starter_index in definition.given_indices
    }


def get_outline(definition: StarterDefinition) -> list[OutlineLine]:
    """Return the outline of `definition`. The list is cached: do not modify it."""
    return _parse_outline(definition.source)


@lru_cache(maxsize=256)
def _parse_outline(text: str) -> list[OutlineLine]:
    """Return the outline of the statement in `text`, or [] if it cannot be analyzed."""
    with suppress(RecursionError):
        if len(text) <= _MAX_CHARACTERS and (statement := parse_statement(text)):
            return build_outline(statement)
    return []


def _group_definitions(statements: Sequence[Statement]) -> dict[str, list[ast.stmt]]:
    """Return every version of each definition in `statements`, by name."""
    nodes_by_name: dict[str, list[ast.stmt]] = {}
    for name, node in list_definitions(statement.node for statement in statements):
        nodes_by_name.setdefault(name, []).append(node)
    return nodes_by_name


def _has_unchanged_tasks(starter: Starter, nodes_by_name: dict[str, list[ast.stmt]]) -> bool:
    return all(
        [line.identity for line in build_outline(node)]
        == [line.identity for line in get_outline(definition)]
        for name, definition in starter.definitions.items()
        if definition.is_task
        for node in nodes_by_name.get(name, ())
    )


def _compute_similarity(starter: Starter, name: str, outline: Sequence[OutlineLine]) -> int:
    """Return how many lines of `starter` are in `outline`, minus the given ones that are not."""
    definitions = (each for key, each in starter.definitions.items() if is_part_of(key, name))
    definition = next(definitions, None)
    if definition is None:
        return 1  # An empty stub has a def line too.
    kept_indices = align_outlines(get_outline(definition), outline).keys()
    return len(kept_indices) - len(set(definition.given_indices) - kept_indices)
