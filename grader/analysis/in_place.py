"""Recognizes code that modifies the value of a variable in place."""

import ast

# These modify their receiver in place, and return None.
NONE_RETURNING_METHODS = frozenset(
    "append extend insert remove sort reverse clear update add discard fill".split()
)
_IN_PLACE_METHODS = NONE_RETURNING_METHODS | {"pop", "popitem", "popleft", "setdefault"}


def get_root_name(node: ast.AST) -> str:
    """Return the `x` of `x`, `x[i]` or `x.name`, at any depth, or else an empty string."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def get_mutated_name(node: ast.AST) -> str:
    """Return the `x` of a target such as `x[i]`, or a call such as `x.append(y)`, or else ""."""
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()):
            return get_root_name(node)
        case ast.Call(ast.Attribute(receiver, method)) if method in _IN_PLACE_METHODS:
            return get_root_name(receiver)
    return ""


def find_mutated_names(root: ast.AST) -> set[str]:
    """Return the variables that `root` modifies in place, by a subscript or a method."""
    return set(map(get_mutated_name, ast.walk(root))) - {""}
