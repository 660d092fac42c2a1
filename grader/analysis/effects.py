"""What a top-level statement can change, beyond the names that it binds."""

import ast
from collections.abc import Iterable, Iterator

from grader.analysis.def_use import get_default_values

# Code that mentions one of these can read or write a global without naming it.
REFLECTION_NAMES = frozenset(
    """exec eval globals vars locals getattr setattr delattr modules import_module run_cell_magic
    _getframe currentframe __import__ __main__ __dict__ __globals__ __builtins__ __defaults__
    __kwdefaults__ __code__ __closure__ __setattr__ __getattribute__""".split()
)
MATPLOTLIB_SETTING_NAMES = frozenset("rc rcParams rc_file rc_context rcdefaults style".split())
# The global settings of the modules below. The random state is handled as a variable.
LIBRARY_SETTING_NAMES = MATPLOTLIB_SETTING_NAMES | frozenset(
    "set_printoptions seterr seterrcall set_cmap register".split()
)
# Using one of these modules changes nothing that other code can observe, except those settings.
STATELESS_MODULES = frozenset(
    """__future__ collections copy dataclasses fractions functools grader IPython itertools math
    matplotlib mpl_toolkits numpy operator random statistics time typing""".split()
)

DEFINITION_TYPES = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

_STATELESS_EXPRESSION_TYPES = (
    ast.Constant,
    ast.Name,
    ast.Attribute,
    ast.UnaryOp,
    ast.BinOp,
    ast.Tuple,
    ast.operator,
    ast.unaryop,
    ast.expr_context,
)


def is_stateless(statement: ast.stmt | None) -> bool:
    """Return whether running `statement` only binds names, and creates no mutable object.

    Imports, undecorated functions, constants and aliases are stateless.
    """
    match statement:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(args=parameters, decorator_list=[]):
            return _has_only_stateless_nodes(get_default_values(parameters))
        case ast.Assign(targets, value):
            return all(map(_is_name_target, targets)) and _has_only_stateless_nodes([value])
        case ast.AnnAssign(ast.Name(), value=value):
            return value is None or _has_only_stateless_nodes([value])
    return is_main_guard(statement)


def is_main_guard(statement: ast.stmt | None) -> bool:
    """Return whether `statement` is `if __name__ == "__main__":`, whose body is never run."""
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
            return not statement.orelse
    return False


def is_stub(statement: ast.stmt | None) -> bool:
    """Return whether `statement` is a function whose body has only placeholders, such as `pass`."""
    return isinstance(statement, ast.FunctionDef) and all(map(_is_placeholder, statement.body))


def find_nonlocal_writes(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield each name in `nodes` that a `global` statement declares or an attribute store sets."""
    for node in nodes:
        match node:
            case ast.Global(names):
                yield from names
            case ast.Attribute(attr=name, ctx=ast.Store() | ast.Del()):
                yield name


def find_imported_modules(tree: ast.AST) -> Iterator[str]:
    """Yield the top-level package of each import in `tree`, or "" for a relative import."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                yield from (alias.name.partition(".")[0] for alias in aliases)
            case ast.ImportFrom(module=module, level=level):
                yield "" if level else (module or "").partition(".")[0]


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Return(ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def _is_name_target(target: ast.expr) -> bool:
    elements = target.elts if isinstance(target, ast.Tuple) else [target]
    return all(isinstance(element, ast.Name) for element in elements)


def _has_only_stateless_nodes(expressions: list[ast.expr]) -> bool:
    pending: list[ast.AST] = [*expressions]
    while pending:
        match node := pending.pop():
            case ast.Lambda(parameters):
                pending += get_default_values(parameters)
            case ast.Call(ast.Name("float" | "int"), args, []):
                pending += args
            case _ if isinstance(node, _STATELESS_EXPRESSION_TYPES):
                pending += ast.iter_child_nodes(node)
            case _:
                return False
    return True
