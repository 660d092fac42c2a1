"""Says how a wrong variable or value differs from the one that is needed, without naming it."""

import ast
from functools import lru_cache

from grader.repair.context import SEQUENCE_TYPES, RepairContext
from grader.repair.fragment import LOOP_TYPES, SourceFragment, find_names, get_callee_name
from grader.repair.wording.facts import find_modified_names

# By the roles of the wrong variable and of the correct one.
_PREDICATE_BY_ROLES = {
    ("index", "element"): "is an index, but an element is needed",
    ("element", "index"): "is an element, but an index is needed",
    ("input list", "built list"): "is the input list, not the list that the loop builds",
    ("built list", "input list"): "is the list that the loop builds, not the input list",
    ("input string", "words"): "is a whole string, but a list of words is needed",
    ("words", "input string"): "is a list of words, but a whole string is needed",
}
_ROLE_BY_PARAMETER_TYPE = {"list": "input list", "str": "input string"}


def name_variable_difference(
    node: ast.Name, name: str, fragment: SourceFragment, context: RepairContext
) -> str:
    """Return a predicate for how `node` differs from the variable `name`, or "" if unknown."""
    for previous, current, line_numbers in _list_saved_values(fragment, context):
        if node.lineno in line_numbers:
            if (node.id, name) == (previous, current):
                return "holds the previous value, but the new one is needed"
            if (node.id, name) == (current, previous):
                return "holds the new value, but the previous one is needed"
    roles = _classify_variables(fragment, context)
    return _PREDICATE_BY_ROLES.get((roles.get(node.id, ""), roles.get(name, "")), "")


@lru_cache(maxsize=1)
def _list_saved_values(
    fragment: SourceFragment, context: RepairContext
) -> list[tuple[str, str, range]]:
    """Return both names of each `previous = current` that a loop runs on every iteration.

    With them come the lines on which only `current` has its value of this iteration.
    """
    saved_values = []
    for assignment in fragment.find_nodes(ast.Assign):
        match assignment, fragment.parents[assignment]:
            case ast.Assign(
                [ast.Name(previous)], ast.Name(current)
            ), ast.For() | ast.While() as loop:
                previous_lines = _list_store_lines(previous, loop)
                current_lines = _list_store_lines(current, loop)
                if assignment in loop.body and len(previous_lines) == len(current_lines) == 1:
                    line_numbers = range(current_lines[0] + 1, assignment.lineno)
                    saved_values.append((previous, current, line_numbers))
    return saved_values


def _list_store_lines(name: str, root: ast.AST) -> list[int]:
    """Return the line number of each assignment to `name` in `root`."""
    return [
        node.lineno
        for node in ast.walk(root)
        if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store)
    ]


@lru_cache(maxsize=1)
def _classify_variables(fragment: SourceFragment, context: RepairContext) -> dict[str, str]:
    """Return the role in _PREDICATE_BY_ROLES, or "", of each variable that is bound only once."""
    variables = context.variables
    roles = {
        name: _ROLE_BY_PARAMETER_TYPE.get(context.variable_types.get(name, ""), "")
        for name in variables.parameters
        if not variables.store_counts[name]
    }
    for name, target in variables.first_stores.items():
        if variables.store_counts[name] == 1:
            roles[name] = _classify_target(target, fragment, context)
    return roles


def _classify_target(target: ast.Name, fragment: SourceFragment, context: RepairContext) -> str:
    """Return the role that the assignment or loop of `target` gives it, or ""."""
    match parent := fragment.parents[target]:
        case ast.Assign(value=ast.Call(ast.Attribute(attr="split"), [])):
            return "words"
        case ast.Assign(value=ast.List([])):
            loops = fragment.find_nodes(*LOOP_TYPES)
            if any(target.id in find_modified_names(loop) for loop in loops):
                return "built list"
        case ast.For(iter=iterable) | ast.comprehension(iter=iterable):
            if get_callee_name(iterable) == "range":
                return "index" if "len" in find_names(iterable) else ""
            if context.infer_type(iterable) in SEQUENCE_TYPES:
                return "element"
        case ast.Tuple([index, _]):
            if get_callee_name(getattr(fragment.parents[parent], "iter", parent)) == "enumerate":
                return "index" if target is index else "element"
    return ""


def name_value_difference(
    node: ast.expr, other: ast.expr | str, fragment: SourceFragment, context: RepairContext
) -> str:
    """Return a predicate for how `node` differs from `other`.

    `other` is a subscript, a call of `len`, or the name of a variable.
    """
    get_text = fragment.get_text
    match node, other:
        case _, ast.Call():
            return "is not the length that is needed"
        case ast.Name(name), ast.Subscript(base, ast.Name(index)) if name == index:
            if context.infer_type(base) == "dict":
                return "is a key, but its value is needed"
            return "is an index, but the element at that index is needed"
        case ast.Name(name), ast.Subscript(ast.Name(base_name)) if name == base_name:
            return "is the whole value, but only a part of it is needed"
        case ast.Subscript(base, index), ast.Subscript(other_base, other_index):
            if get_text(base) == get_text(other_base):
                return "selects the wrong part of its collection"
            if get_text(index) == get_text(other_index):
                return "reads from the wrong collection"
        case ast.Subscript(base, ast.Name(index_name)), str() if index_name == other:
            if context.infer_type(base) == "dict":
                return "is a value, but its key is needed"
            return "is an element, but its index is needed"
    return "is the wrong value"
