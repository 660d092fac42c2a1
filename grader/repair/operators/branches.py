"""Operators on the structure of `if`, `elif`, `else` and `while`."""

import ast
import textwrap
from collections.abc import Iterator

from grader.repair.context import RepairContext
from grader.repair.edits import (
    Edit,
    Edits,
    insert_line,
    replace_keyword,
    replace_node,
    replace_with_statements,
)
from grader.repair.fragment import SourceFragment, find_names
from grader.repair.registry import register_operator
from grader.repair.targets import InsertionPoint, is_elif, select_insertion_points
from grader.repair.wording.facts import find_modified_names, get_enclosing_loop


@register_operator(selector=select_insertion_points, mistake_id="wrong-branch", cost=1.1)
def replace_if_with_elif(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if a: ...` and then `if b: ...` -> `elif b: ...`"""
    previous = point.previous_statement
    node = point.next_statement
    if not isinstance(previous, ast.If) or not isinstance(node, ast.If):
        return
    if not _has_else(previous, fragment):
        edit = replace_keyword(fragment, node, "if", "elif", equivalence_key="elif")
        yield edit.with_finding(
            "{} starts a separate if statement, so it is also tested after the branch for {}",
            node,
            previous.test,
        )


@register_operator(ast.If, mistake_id="wrong-branch", cost=1.3)
def replace_elif_with_if(node: ast.If, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`elif b:` -> `if b:`"""
    if is_elif(node, fragment):
        edit = replace_keyword(fragment, node, "elif", "if", equivalence_key="if")
        yield edit.with_finding(
            "{} is skipped whenever an earlier branch runs, but it must be tested too", node
        )


@register_operator(ast.While, mistake_id="wrong-branch", cost=2)
def replace_while_with_if(
    node: ast.While, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`while a:` -> `if a:`"""
    edit = replace_keyword(fragment, node, "while", "if")
    yield edit.with_finding("{} repeats its body, which should run at most once", node)


@register_operator(ast.If, mistake_id="wrong-branch", cost=1.5)
def swap_branches(node: ast.If, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a: ... elif b: ...` -> `if b: ... elif a: ...`"""
    branch = node
    while branch.orelse and is_elif(branch.orelse[0], fragment):
        assert isinstance(branch.orelse[0], ast.If)
        branch = branch.orelse[0]
        first, second = (
            (fragment.get_byte_range(each.test)[0], fragment.get_byte_range(each.body[-1])[1])
            for each in (node, branch)
        )
        source = fragment.source_bytes
        replacements = (
            (*first, source[slice(*second)].decode()),
            (*second, source[slice(*first)].decode()),
        )
        edit = Edit(fragment.get_byte_range(node.test), replacements)
        yield edit.with_finding(
            "{} is tested before {}, so it takes cases that belong to that branch",
            node.test,
            branch.test,
        )


@register_operator(ast.If, mistake_id="extra-line", cost=1.8)
def remove_condition(node: ast.If, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a: b()` -> `b()`"""
    edit = replace_with_statements(fragment, node, node.body)
    yield edit.with_finding("the condition {} skips code that must run regardless of it", node.test)


@register_operator(ast.For, ast.While, mistake_id="misplaced-line", cost=1)
def move_else_to_loop(
    node: ast.For | ast.While, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`for ...: if a: break; else: b()` -> `b()` only once the loop has ended without a break"""
    branch = node.body[-1]
    if node.orelse or not isinstance(branch, ast.If) or not branch.orelse:
        return
    if is_elif(branch.orelse[0], fragment) or not isinstance(branch.body[-1], ast.Break):
        return
    start = fragment.line_offsets[branch.body[-1].end_lineno or 0]
    end = fragment.line_offsets[branch.end_lineno or 0]
    code = textwrap.dedent(fragment.source_bytes[start:end].decode())
    edit = Edit(
        fragment.get_byte_range(branch.orelse[0]),
        ((start, end, textwrap.indent(code, fragment.get_indent(node))),),
    )
    yield edit.with_finding(
        "{} runs as soon as one element fails {}, before the others have been checked",
        branch.orelse[0],
        branch.test,
    )


@register_operator(selector=select_insertion_points, mistake_id="misplaced-line", cost=1.5)
def move_statement_into_else(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if a: ...` and then `i += 1` -> `else: i += 1`"""
    branch = point.previous_statement
    statement = point.next_statement
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
        return
    if isinstance(branch, ast.If) and not _has_else(branch, fragment):
        edit = replace_node(
            fragment, statement, f"else:\n{point.indent}    {fragment.get_text(statement)}"
        )
        yield edit.with_finding(
            "{} also runs when {} holds, but it should run only otherwise", statement, branch.test
        )


@register_operator(selector=select_insertion_points, mistake_id="missing-line", cost=2)
def add_else_branch(
    point: InsertionPoint, fragment: SourceFragment, context: RepairContext
) -> Edits:
    """`if a: n += 1` in a loop -> `else: n = 0`, `else: break` or `else: result += x` after it"""
    branch = point.previous_statement
    if not isinstance(branch, ast.If) or _has_else(branch, fragment) or context.uses_arrays:
        return
    loop = get_enclosing_loop(branch, fragment)
    if loop is None:
        return
    for code, template, subjects in _list_else_bodies(branch, loop, fragment):
        edit = insert_line(fragment, point, f"else:\n    {code}")
        yield edit.with_finding(
            f"{{}} has no else branch, so {template} when it is false", branch, *subjects
        )


def _list_else_bodies(
    branch: ast.If, loop: ast.For | ast.While, fragment: SourceFragment
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield a statement for the else branch, a template for its absence, and the subjects."""
    yield "break", "the loop continues", []
    modified_names = find_modified_names(branch)
    for assignment in fragment.find_nodes(ast.Assign):
        match assignment:
            case ast.Assign([ast.Name(name)], value) if assignment.lineno < branch.lineno:
                is_counter = isinstance(value, ast.Constant) and isinstance(value.value, int)
                if is_counter and name in find_names(loop) | modified_names:
                    yield f"{name} += 1", "{} is not incremented", [name]
                if name not in modified_names:
                    continue
                if isinstance(value, ast.Constant | ast.List):
                    yield fragment.get_text(assignment), "{} is not reset", [name]
                if isinstance(loop, ast.For) and isinstance(value, ast.Dict):
                    yield from _list_item_assignments(name, loop, fragment)
                elif isinstance(loop, ast.For) and not is_counter:
                    element = fragment.get_text(loop.target)
                    is_list = isinstance(value, ast.List)
                    code = f"{name}.append({element})" if is_list else f"{name} += {element}"
                    yield code, "nothing is added to {}", [name]


def _list_item_assignments(
    name: str, loop: ast.For, fragment: SourceFragment
) -> Iterator[tuple[str, str, list[str]]]:
    """Yield the else branches that copy the current item of `loop` into the dictionary `name`."""
    match loop.target:
        case ast.Tuple([ast.Name(key), ast.Name(value)]):
            yield f"{name}[{key}] = {value}", "nothing is added to {}", [name]
        case ast.Name(key):
            for value in ("1", f"{fragment.format_operand(loop.iter)}[{key}]"):
                yield f"{name}[{key}] = {value}", "nothing is added to {}", [name]


def _has_else(node: ast.If, fragment: SourceFragment) -> bool:
    """Return whether the chain of `if` and `elif` that starts at `node` ends with an `else`."""
    match node.orelse:
        case [ast.If() as branch] if is_elif(branch, fragment):
            return _has_else(branch, fragment)
    return bool(node.orelse)


@register_operator(ast.If, mistake_id="wrong-exit", cost=1.7)
def replace_if_with_while(node: ast.If, fragment: SourceFragment, context: RepairContext) -> Edits:
    """`if a:` -> `while a:`"""
    if not node.orelse and not is_elif(node, fragment):
        edit = replace_keyword(fragment, node, "if", "while")
        yield edit.with_finding("{} runs its body at most once, but a loop is needed", node)
