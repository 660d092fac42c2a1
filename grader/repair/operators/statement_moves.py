"""The operator that moves statements, or changes their indentation."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edit,
    Edits,
)
from grader.repair.fragment import (
    JUMP_TYPES,
    SourceFragment,
    TextReplacement,
    find_names,
)
from grader.repair.registry import COST_PER_EDIT, register_operator
from grader.repair.targets import (
    InsertionPoint,
    select_insertion_points,
)
from grader.repair.wording.moves import describe_move

# For a move that only changes indentation.
REINDENT_STATEMENT_COST = 0.85
REINDENT_STATEMENTS_COST = 1.3
# For a move past other code.
MOVE_COST = 1.3
COST_PER_LINE_CROSSED = 0.12
MAX_LINES_CHARGED = 6
FUTILE_MOVE_EXTRA_COST = 1.5
COMPOUND_MOVE_EXTRA_COST = 0.4
EMPTIED_BLOCK_EXTRA_COST = 0.9

_JUMP_KEYWORDS = {"break", "return", "continue"}
_COMMENT = re.compile(rb"#.*")


class Selection(NamedTuple):
    """Consecutive statements that are moved together."""

    origin: InsertionPoint  # Just before the first statement.
    first_statement: ast.stmt
    is_single_statement: bool
    end: int  # The offset of the line after the last statement.
    code: str  # Without the indentation of `origin`.
    placeholder: str  # A `pass` line if the move empties the block, and otherwise empty.


@register_operator(
    selector=select_insertion_points, mistake_id="misplaced-line", cost=COST_PER_EDIT
)
def move_statements(
    origin: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`total = 0` inside a loop -> `total = 0` before the loop"""
    points = select_insertion_points(fragment, context)
    for selection in _generate_selections(origin, points, fragment):
        for destination in points:
            if not destination.indent or origin.offset < destination.offset < selection.end:
                continue
            cost = _compute_move_cost(selection, destination, fragment, context=context)
            if cost is not None:
                edit = Edit(
                    highlight=fragment.get_byte_range(selection.first_statement),
                    replacements=_build_replacements(selection, destination),
                    cost=cost,
                )
                finding = describe_move(selection.first_statement, origin, destination, fragment)
                yield edit.with_finding(*finding)


def _generate_selections(
    origin: InsertionPoint, points: list[InsertionPoint], fragment: SourceFragment
) -> Iterator[Selection]:
    """Yield the statement after `origin` alone, with the next, and with all that follow it.

    Several statements move together when all of them are wrongly indented.
    """
    first = origin.next_statement
    if first is None or isinstance(first, ast.FunctionDef | ast.Pass):
        return
    if first not in fragment.node_indices:  # A docstring.
        return
    siblings = [
        point.next_statement
        for point in points
        if point.parent is origin.parent and point.indent == origin.indent and point.next_statement
    ]
    remaining = siblings[siblings.index(first) :]
    for last in dict.fromkeys([*remaining[:2], remaining[-1]]):
        end = fragment.line_offsets[last.end_lineno or 0]
        lines = fragment.source_bytes[origin.offset : end].decode().rstrip("\n").split("\n")
        empties_block = origin.previous_statement is None and last is remaining[-1]
        yield Selection(
            origin=origin,
            first_statement=first,
            is_single_statement=last is first,
            end=end,
            code="\n".join(line.removeprefix(origin.indent) for line in lines),
            placeholder=origin.indent_code("pass") if empties_block else "",
        )


def _compute_move_cost(
    selection: Selection,
    destination: InsertionPoint,
    fragment: SourceFragment,
    *,
    context: RepairContext,
) -> float | None:
    """Return the cost of moving `selection` to `destination`, or None if it is not to be tried."""
    origin = selection.origin
    if destination.offset == selection.end and len(destination.indent) > len(origin.indent):
        return None  # `destination` is in a block of the selection itself.
    previous = destination.previous_statement
    if isinstance(previous, JUMP_TYPES) and previous is not selection.first_statement:
        return None  # The selection would never run.
    if isinstance(selection.first_statement, JUMP_TYPES) and destination.next_statement:
        return None  # The statements after it would never run.
    extra_cost = _get_extra_cost(selection, destination)
    crossed_start = min(destination.offset, selection.end)
    crossed_end = max(destination.offset, origin.offset)
    crossed_bytes = fragment.source_bytes[crossed_start:crossed_end]
    if not _COMMENT.sub(b"", crossed_bytes).strip():
        if destination.indent == origin.indent:
            return None
        if selection.is_single_statement:
            return REINDENT_STATEMENT_COST + extra_cost
        return REINDENT_STATEMENTS_COST + extra_cost
    if not selection.is_single_statement:
        return None
    cost = MOVE_COST + COST_PER_LINE_CROSSED * min(crossed_bytes.count(b"\n"), MAX_LINES_CHARGED)
    cost += extra_cost
    if _reads_unassigned_variable(
        selection.first_statement, destination, fragment, context=context
    ):
        return cost + FUTILE_MOVE_EXTRA_COST
    if not _can_change_behavior(selection, destination, fragment):
        return cost + FUTILE_MOVE_EXTRA_COST
    return cost


def _get_extra_cost(selection: Selection, destination: InsertionPoint) -> float:
    """Return the extra cost of a move that a learner's mistake seldom calls for."""
    statement = selection.first_statement
    is_deeper = len(destination.indent) > len(selection.origin.indent)
    if selection.placeholder and not isinstance(statement, JUMP_TYPES):
        return EMPTIED_BLOCK_EXTRA_COST
    if isinstance(statement, ast.Return):
        is_into_loop = is_deeper and isinstance(destination.parent, ast.For | ast.While)
        return FUTILE_MOVE_EXTRA_COST if is_into_loop else 0
    if not isinstance(statement, ast.If | ast.For | ast.While):
        return 0
    is_under_new_condition = is_deeper and isinstance(destination.parent, ast.If)
    return FUTILE_MOVE_EXTRA_COST if is_under_new_condition else COMPOUND_MOVE_EXTRA_COST


def _reads_unassigned_variable(
    statement: ast.stmt,
    destination: InsertionPoint,
    fragment: SourceFragment,
    *,
    context: RepairContext,
) -> bool:
    """Return whether `statement` reads a variable that is first assigned after `destination`."""
    first_stores = context.variables.first_stores
    return any(
        name in first_stores
        and fragment.get_byte_range(first_stores[name])[0] >= destination.offset
        for name in find_names(statement) - find_names(statement, ast.Store)
    )


def _can_change_behavior(
    selection: Selection, destination: InsertionPoint, fragment: SourceFragment
) -> bool:
    """Return whether a move leaves the block, crosses a use of its names, or involves a jump."""
    if selection.origin.parent is not destination.parent:
        return True
    statement = selection.first_statement
    if any(keyword in fragment.get_text(statement) for keyword in _JUMP_KEYWORDS):
        return True
    start, end = fragment.get_byte_range(statement)
    if destination.offset < start:
        crossed_bytes = fragment.source_bytes[destination.offset : start]
    else:
        crossed_bytes = fragment.source_bytes[end : destination.offset]
    relevant_words = find_names(statement) | find_names(statement, ast.Store) | _JUMP_KEYWORDS
    return not relevant_words.isdisjoint(re.findall(r"\w+", crossed_bytes.decode()))


def _build_replacements(
    selection: Selection, destination: InsertionPoint
) -> tuple[TextReplacement, ...]:
    start = selection.origin.offset
    is_reindentation = destination.offset == start or (
        destination.offset == selection.end and not selection.placeholder
    )
    if is_reindentation:
        return ((start, selection.end, destination.indent_code(selection.code)),)
    return (start, selection.end, selection.placeholder), destination.build_insertion(
        selection.code
    )
