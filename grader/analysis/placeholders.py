"""Recognizes the statements that stand in for code which a learner has yet to write."""

import ast
import re

_NOT_IMPLEMENTED_PATTERN = re.compile(r"not ?(yet )?implemented|\btodo\b", re.IGNORECASE)
_EMPTY_VALUE_CONSTRUCTORS = frozenset(
    "zeros zeros_like empty empty_like list dict set tuple".split()
)


def is_placeholder(statement: ast.AST) -> bool:
    """Return whether `statement` computes nothing, as with `pass`, `x = None` or `cost = 0`.

    Finished code has such statements too, for instance to initialize a sum.
    """
    match statement:
        case ast.Assign([ast.Name(target)], ast.Name(source)):
            return target == source
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.AugAssign(value=value):
            if _is_empty_value(value):
                return True
        case ast.Return(value) if _is_empty_value(value):
            return True
    return is_explicit_placeholder(statement)


def is_explicit_placeholder(statement: ast.AST) -> bool:
    """Return whether `statement` is a placeholder that finished code has no use for."""
    match statement:
        case ast.Pass():
            return True
        case ast.Expr(value) | ast.Assign(value=value) | ast.Return(value) if _is_ellipsis(value):
            return True
        case ast.If(ast.Constant(test)) | ast.While(ast.Constant(test)):
            return test is not True
        case ast.For(iter=expression) | ast.If(expression) | ast.While(expression):
            return _is_blank(expression) or _has_blank_operand(expression)
        case ast.Assign() | ast.AugAssign() | ast.AnnAssign() | ast.Return() | ast.Expr():
            return _has_blank_operand(statement)
    return is_not_implemented(statement)


def is_not_implemented(statement: ast.AST) -> bool:
    """Return whether `statement` is `raise NotImplementedError`, or has the same purpose."""
    match statement:
        case ast.Raise():
            return bool(_NOT_IMPLEMENTED_PATTERN.search(ast.unparse(statement)))
        case ast.Assert(ast.Constant(test)):
            return not test
    return False


def _is_empty_value(node: ast.expr | None) -> bool:
    match node:
        case None:
            return True
        case ast.Constant(value):
            return not value or value is ...
        case ast.Tuple(elements) | ast.List(elements):
            return all(map(_is_empty_value, elements))
        case ast.Dict(keys):
            return not keys
        case ast.Call(ast.Name(name), arguments):
            return name in _EMPTY_VALUE_CONSTRUCTORS and not arguments
        case ast.Call(ast.Attribute(attr=name)):
            return name in _EMPTY_VALUE_CONSTRUCTORS
    return False


def _has_blank_operand(root: ast.AST) -> bool:
    """Return whether `root` has an expression such as `x - None` or `range(...)`."""
    for node in ast.walk(root):
        match node:
            case ast.BinOp(left, _, right) if _is_blank(left) or _is_blank(right):
                return True
            case ast.Call(args=[_, *_] as arguments) if all(map(_is_blank, arguments)):
                return True
    return False


def _is_blank(node: ast.expr) -> bool:
    return _is_ellipsis(node) or (isinstance(node, ast.Constant) and node.value is None)


def _is_ellipsis(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...
