"""Findings about a statement that is in the wrong block, or in the wrong order."""

import ast
from functools import lru_cache
from typing import NamedTuple

from grader.repair.fragment import LOOP_TYPES, SourceFragment, find_names
from grader.repair.targets import InsertionPoint
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import find_modified_names

_JUMP_TYPES = (ast.Return, ast.Break, ast.Continue)


class Block(NamedTuple):
    """One list of statements of a compound statement."""

    owner: ast.AST
    is_else: bool


def describe_move(
    statement: ast.stmt,
    origin: InsertionPoint,
    destination: InsertionPoint,
    fragment: SourceFragment,
) -> FindingArguments:
    """Describe what is wrong with `statement` at `origin`, given that it works at `destination`."""
    old_blocks = _list_blocks(origin, fragment)
    new_blocks = _list_blocks(destination, fragment)
    is_moved_up = destination.offset <= origin.offset
    if old_blocks == new_blocks:
        return _describe_order(statement, old_blocks[0], destination, is_moved_up=is_moved_up)
    return _describe_block_change(statement, old_blocks, new_blocks, is_moved_up)


@lru_cache(maxsize=256)
def _list_blocks(point: InsertionPoint, fragment: SourceFragment) -> tuple[Block, ...]:
    """Return the blocks that contain `point`, innermost first."""
    blocks = []
    child: ast.AST | None = point.next_statement or point.previous_statement
    for owner in (point.parent, *fragment.iterate_ancestors(point.parent)):
        blocks.append(Block(owner, is_else=child in getattr(owner, "orelse", ())))
        child = owner
    return tuple(blocks)


def _list_loops(blocks: tuple[Block, ...]) -> list[ast.AST]:
    return [owner for owner, is_else in blocks if isinstance(owner, LOOP_TYPES) and not is_else]


@lru_cache(maxsize=64)
def _describe_block_change(
    statement: ast.stmt,
    old_blocks: tuple[Block, ...],
    new_blocks: tuple[Block, ...],
    is_moved_up: bool,
) -> FindingArguments:
    exited_blocks = tuple(block for block in old_blocks if block not in new_blocks)
    entered_blocks = tuple(block for block in new_blocks if block not in old_blocks)
    exited_loops = _list_loops(exited_blocks)
    entered_loops = _list_loops(entered_blocks)
    if exited_loops and entered_loops:
        return "{} is in the wrong loop, {}", statement, exited_loops[0]
    if exited_loops:
        loop_name = "the inner loop" if _list_loops(new_blocks) else "the loop"
        consequence = _get_loop_consequence(statement, exited_loops, is_moved_up=is_moved_up)
        return f"{{}} is inside {loop_name}, {consequence}", statement
    if entered_loops:
        is_nested = bool(_list_loops(old_blocks))
        return _describe_statement_outside_loop(statement, entered_loops[0], is_nested=is_nested)
    return _describe_branch_change(statement, exited_blocks, entered_blocks)


def _describe_statement_outside_loop(
    statement: ast.stmt, loop: ast.AST, *, is_nested: bool
) -> FindingArguments:
    """Describe `statement`, which belongs in `loop`. `is_nested` is whether it is in another."""
    if isinstance(statement, _JUMP_TYPES):
        return "{} is outside the loop {}, so it cannot interrupt that loop", statement, loop
    match statement:
        case ast.Assign([ast.Name(name)], value) if name in find_modified_names(loop):
            if find_names(value).isdisjoint(find_modified_names(loop)):
                template = "{} is outside the loop {}, so {} is not reset between iterations"
                return template, statement, loop, name
    if is_nested:
        return "{} is outside the inner loop {}, so that loop does not repeat it", statement, loop
    return "{} is outside the loop {}, so it runs only once", statement, loop


def _get_loop_consequence(
    statement: ast.stmt, exited_loops: list[ast.AST], *, is_moved_up: bool
) -> str:
    """Return the effect of `statement` being inside `exited_loops`, which are innermost first."""
    loop = exited_loops[0]
    body = loop.body if isinstance(loop, LOOP_TYPES) else []
    is_unconditional = statement in body and not any(map(_has_jump, body[: body.index(statement)]))
    if isinstance(statement, ast.Break | ast.Continue):
        return "so it applies only to that loop"
    if isinstance(statement, ast.Return):
        if is_unconditional:
            return "so the function returns in the first iteration"
        return "so the function can return before the loop has finished"
    if not is_unconditional:
        return "but it should run before that loop" if is_moved_up else "but it should run after it"
    if not is_moved_up:
        return "so it runs on every iteration instead of once after the loop"
    if _is_reset(statement, loop, body):
        return "so it resets on every iteration"
    return "so it runs on every iteration instead of once before the loop"


def _is_reset(statement: ast.stmt, loop: ast.AST, body: list[ast.stmt]) -> bool:
    """Return whether `statement` assigns a fixed value to a variable that `body` also updates."""
    if not isinstance(statement, ast.Assign):
        return False
    if find_names(statement.value) & find_modified_names(loop):
        return False
    names = find_names(statement, ast.Store)
    return any(names & find_modified_names(other) for other in body if other is not statement)


def _describe_branch_change(
    statement: ast.stmt, exited_blocks: tuple[Block, ...], entered_blocks: tuple[Block, ...]
) -> FindingArguments:
    if exited_blocks and isinstance(exited_blocks[-1].owner, ast.If):
        owner, is_else = exited_blocks[-1]
        if entered_blocks and entered_blocks[-1].owner is owner:
            return "{} is in the wrong branch of {}", statement, owner
        if is_else:
            return "{} runs only when the condition of {} is false", statement, owner
        template = "{} is inside {}, so it runs only when that condition holds"
        if not entered_blocks:
            template += ", but it must run regardless"
        return template, statement, owner
    if exited_blocks:
        return "{} should not be part of {}", statement, exited_blocks[-1].owner
    owner = entered_blocks[0].owner
    if isinstance(owner, ast.If):
        return "{} is outside {}, but it should depend on that condition", statement, owner
    return "{} is outside {}, but it should be part of it", statement, owner


def _describe_order(
    statement: ast.stmt, block: Block, destination: InsertionPoint, *, is_moved_up: bool
) -> FindingArguments:
    """Describe a move within `block`, by the farthest statement that it depends on."""
    siblings: list[ast.stmt] = getattr(block.owner, "orelse" if block.is_else else "body")
    index = siblings.index(statement)
    next_statement = destination.next_statement
    new_index = siblings.index(next_statement) if next_statement else len(siblings)
    crossed = siblings[new_index:index] if is_moved_up else siblings[index + 1 : new_index][::-1]
    describe_dependency = _describe_late_statement if is_moved_up else _describe_early_statement
    for other in crossed:
        if finding := describe_dependency(statement, other):
            return finding
    return "{} runs too late" if is_moved_up else "{} runs too early", statement


@lru_cache(maxsize=256)
def _describe_early_statement(statement: ast.stmt, other: ast.stmt) -> FindingArguments | None:
    """Describe why `statement` should follow `other`, if they depend on each other."""
    if _has_jump(statement):
        return "{} comes before {}, so it can skip that statement", statement, other
    if names := find_names(statement) & find_modified_names(other) - find_modified_names(statement):
        return "{} runs before {} is updated", statement, min(names)
    if names := find_modified_names(statement) & find_names(other):
        return "{} changes {} too early, before {} uses it", statement, min(names), other
    if _has_jump(other):
        return "{} runs before {}, which should be able to skip it", statement, other
    return None


@lru_cache(maxsize=256)
def _describe_late_statement(statement: ast.stmt, other: ast.stmt) -> FindingArguments | None:
    """Describe why `statement` should precede `other`, if they depend on each other."""
    if isinstance(other, _JUMP_TYPES):
        return "{} comes after {}, so it never runs", statement, other
    if _has_jump(other):
        return "{} comes after {}, which can skip it", statement, other
    if _has_jump(statement):
        return "{} comes too late, after {} has already run", statement, other
    if names := find_names(statement) & find_modified_names(other) - find_modified_names(statement):
        return "{} runs after {} is updated, but it needs the earlier value", statement, min(names)
    if names := find_modified_names(statement) & find_names(other):
        return "{} changes {} too late, after {} has used it", statement, min(names), other
    return None


@lru_cache(maxsize=256)
def _has_jump(node: ast.AST) -> bool:
    """Return whether `node` can skip the statements that follow it in its block."""
    if isinstance(node, ast.FunctionDef | ast.expr):
        return False
    if isinstance(node, LOOP_TYPES):
        return any(isinstance(descendant, ast.Return) for descendant in ast.walk(node))
    return isinstance(node, _JUMP_TYPES) or any(map(_has_jump, ast.iter_child_nodes(node)))
