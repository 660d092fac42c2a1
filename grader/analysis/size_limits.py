"""Finds whatever in a function could limit the size of the input that it handles.

Large test cases are skipped only for code in which nothing is found. So this errs towards finding
a limit, which costs time and never points.
"""

import ast
import builtins
import math
import operator
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from grader.analysis.effects import REFLECTION_NAMES, find_nonlocal_writes, is_stateless

NO_LIMIT = 0.0
UNKNOWN_LIMIT = math.inf
# Ordinary cases exceed any smaller count. A number below the reciprocal may be a tolerance.
_MIN_LIMIT = 10
_MAX_SOURCE_CHARACTERS = 100_000

# Tolerances, clocks, random numbers and narrow dtypes can limit a size without any literal.
_LIMITING_NAMES = REFLECTION_NAMES | frozenset(
    """allclose isclose finfo iinfo spacing nextafter time perf_counter monotonic random ord
    int8 int16 uint8 uint16 byte ubyte short ushort float16 float32 half single
    RecursionError""".split()
)
_NARROW_DTYPE = re.compile(r"u?int(8|16)|float(16|32)|[<>]?[iuf][124]")
# The library values that are known not to be a limit.
_SIZELESS_NAMES = frozenset(dir(builtins)) | frozenset(
    "T shape size ndim dtype real flat pi e inf nan newaxis c_ r_ float64 int64 ndarray".split()
)
# These can compute a large number from small literals.
_GROWING_FUNCTIONS = frozenset("pow power square exp factorial prod len".split())
# A number that is passed to matplotlib under one of these changes only the appearance.
_STYLE_KEYWORDS = frozenset("s ms markersize fontsize dpi figsize alpha rotation zorder".split())
# These can cut one sequence to the length of another.
_TRUNCATING_NAMES = frozenset("zip map min minimum islice next take resize".split())
_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
    ast.LShift: lambda value, bit_count: value * 2**bit_count,
}
# Code that reaches the worker's pipe or frames could misreport which statements a function uses.
_INTROSPECTION = re.compile(
    r"\b(?:os|sys|io|gc|ctypes|inspect|importlib|posix|open|exec|eval|getattr|f_back"
    r"|__(?!(?:name|main|init|future|call)__)\w+__)\b"
)
_RENAMED_IMPORT = re.compile(r"\b(\w+)[\s\\]+as\b")


class _StatementSummary(NamedTuple):
    """A parsed top-level statement."""

    nodes: list[ast.AST]  # Without annotations.
    names: set[str]  # Of variables and attributes.
    has_unknown_limit: bool


class SizeLimitFinder:
    """Analyzes the functions of one submission, and parses each statement once."""

    def __init__(self, source_texts: Iterable[str]) -> None:
        source = "\n".join(source_texts)
        self._uses_introspection = _INTROSPECTION.search(source) is not None
        self._renamed_names = set(_RENAMED_IMPORT.findall(source))
        self._summaries: dict[str, _StatementSummary] = {}

    def find_max_limit(
        self, statement_texts: list[str], function_name: str, parameter_count: int
    ) -> float:
        """Return the largest count that could be a limit, NO_LIMIT or UNKNOWN_LIMIT.

        `statement_texts` are the definition of `function_name` and all that it uses. The defaults
        of its first `parameter_count` parameters are no limit, because the checks test them.
        """
        if self._uses_introspection or sum(map(len, statement_texts)) > _MAX_SOURCE_CHARACTERS:
            return UNKNOWN_LIMIT
        try:
            summaries = [self._summarize_statement(text) for text in statement_texts]
            if not summaries or any(summary.has_unknown_limit for summary in summaries):
                return UNKNOWN_LIMIT
            nodes = [node for summary in summaries for node in summary.nodes]
            if _uses_library_value(nodes):
                return UNKNOWN_LIMIT
            exempt_nodes = _find_exempt_nodes(summaries, function_name, parameter_count)
            exempt_nodes.update(
                _find_overridden_defaults(nodes, {function_name, *self._renamed_names})
            )
            constants = _find_constants(nodes)
            limits = (
                _compute_node_limit(node, constants) for node in nodes if node not in exempt_nodes
            )
            return max(limits, default=NO_LIMIT)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return UNKNOWN_LIMIT

    def _summarize_statement(self, text: str) -> _StatementSummary:
        if text not in self._summaries:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
            nodes = _list_evaluated_nodes(tree)
            names = set(map(_get_name, nodes))
            has_unknown_limit = _has_unknown_limit(tree, nodes, names)
            self._summaries[text] = _StatementSummary(nodes, names, has_unknown_limit)
        return self._summaries[text]


def _list_evaluated_nodes(tree: ast.Module) -> list[ast.AST]:
    """Return the nodes of `tree`, without annotations."""
    nodes: list[ast.AST] = [tree]
    for node in nodes:
        for field in node._fields:
            if field not in ("annotation", "returns", "ctx", "op"):
                value = getattr(node, field, None)
                if isinstance(value, list):
                    nodes += [child for child in value if isinstance(child, ast.AST)]
                elif isinstance(value, ast.AST):
                    nodes.append(value)
    return nodes


def _uses_library_value(nodes: list[ast.AST]) -> bool:
    """Return whether a library's constant is read, such as a palette, whose length is a limit."""
    known_names = set(_SIZELESS_NAMES)
    # In `np.sum(x)`, neither `np` nor `np.sum` is read as a value.
    non_value_nodes: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.arg(name) | ast.FunctionDef(name) | ast.Name(name, ast.Store()):
                known_names.add(name)
            case ast.ExceptHandler(name=str(name)):
                known_names.add(name)
            case ast.Call(operand) | ast.Attribute(operand):
                non_value_nodes.add(operand)
    return any(
        isinstance(node, (ast.Name, ast.Attribute)) and _get_name(node) not in known_names
        for node in nodes
        if node not in non_value_nodes
    )


def _get_name(node: ast.AST) -> str:
    """Return the name of a variable or attribute, or "" for any other `node`."""
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name
    return ""


def _has_unknown_limit(tree: ast.Module, nodes: list[ast.AST], names: set[str]) -> bool:
    if not _LIMITING_NAMES.isdisjoint(names):
        return True
    if not all(map(is_stateless, tree.body)):
        return True
    return any(find_nonlocal_writes(nodes))


def _find_exempt_nodes(
    summaries: list[_StatementSummary], function_name: str, parameter_count: int
) -> set[ast.AST]:
    """Return the nodes of declared defaults, printed values, styles and fixed grids."""
    can_truncate_to_grid = any(map(_can_truncate_to_grid, summaries))
    roots: list[ast.AST] = []
    for summary in summaries:
        for node in summary.nodes:
            match node:
                case ast.FunctionDef(args=parameters) if node.name == function_name:
                    roots += _get_leading_defaults(parameters, parameter_count)
                case ast.Expr(ast.Call(ast.Name("print"))):
                    roots.append(node)
                case ast.Call(ast.Attribute(attr=method_name), args, keywords):
                    roots += [keyword.value for keyword in keywords if _is_literal_style(keyword)]
                    is_fixed_grid = method_name == "linspace" and all(map(_is_constant, args))
                    if is_fixed_grid and not can_truncate_to_grid:
                        roots += args
    return {node for root in roots for node in ast.walk(root)}


def _find_overridden_defaults(nodes: list[ast.AST], excluded_names: set[str]) -> Iterator[ast.AST]:
    """Yield the nodes of each default for which every use of its function passes an argument."""
    functions = {
        node.name: node
        for node in nodes
        if isinstance(node, ast.FunctionDef) and node.args.defaults
        if node.name not in excluded_names
    }
    if not functions:
        return
    use_counts = Counter(map(_get_name, nodes))
    calls_by_name = defaultdict(list)
    for node in nodes:
        if isinstance(node, ast.Call):
            calls_by_name[_get_name(node.func)].append(node)
    for name, function in functions.items():
        calls = calls_by_name[name]
        if not 0 < len(calls) == use_counts[name]:
            continue
        positional_count = min(
            sum(not isinstance(argument, ast.Starred) for argument in call.args) for call in calls
        )
        keywords = set.intersection(*({each.arg for each in call.keywords} for call in calls))
        parameters = function.args.posonlyargs + function.args.args
        first_index = len(parameters) - len(function.args.defaults)
        for index, default in enumerate(function.args.defaults, first_index):
            if index < positional_count or parameters[index].arg in keywords:
                yield from ast.walk(default)


def _can_truncate_to_grid(summary: _StatementSummary) -> bool:
    """Return whether the input may be cut to the length of a `linspace`, which makes it a limit."""
    if "linspace" not in summary.names:
        return False
    if not _TRUNCATING_NAMES.isdisjoint(summary.names):
        return True
    return any(isinstance(node, ast.Slice | ast.Compare | ast.Try) for node in summary.nodes)


def _get_leading_defaults(parameters: ast.arguments, parameter_count: int) -> list[ast.expr]:
    """Return the default expressions of the first `parameter_count` positional `parameters`."""
    positional_count = len(parameters.posonlyargs + parameters.args)
    required_count = positional_count - len(parameters.defaults)
    return parameters.defaults[: max(parameter_count - required_count, 0)]


def _find_constants(nodes: list[ast.AST]) -> dict[str, float]:
    """Return, by variable name, the constant of the largest magnitude that `nodes` assign to it."""
    constants: dict[str, float] = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                number = _evaluate_constant(value, constants)
                if number is not None and abs(number) > abs(constants.get(name, 0)):
                    constants[name] = number
    return constants


def _compute_node_limit(node: ast.AST, constants: dict[str, float]) -> float:
    """Return the count that `node` could limit the input to, NO_LIMIT or UNKNOWN_LIMIT."""
    match node:
        case ast.Constant(str(text)) if _NARROW_DTYPE.fullmatch(text):
            return UNKNOWN_LIMIT
        case ast.Call(function, args) if _get_name(function) in _GROWING_FUNCTIONS:
            if all(map(_is_literal, args)):
                return UNKNOWN_LIMIT
        case (
            ast.List(items)
            | ast.Tuple(items)
            | ast.Subscript(ast.Constant(str(items)))
            | ast.Assign(value=ast.Constant(str(items)))
        ) if len(items) >= _MIN_LIMIT:
            return len(items)
        case ast.Constant() | ast.BinOp():
            magnitude = abs(_evaluate_constant(node, constants) or 0)
            if 0 < magnitude < 1 / _MIN_LIMIT:
                return UNKNOWN_LIMIT
            if _MIN_LIMIT <= magnitude < math.inf:
                return magnitude
    return NO_LIMIT


def _is_literal_style(keyword: ast.keyword) -> bool:
    return keyword.arg in _STYLE_KEYWORDS and _is_literal(keyword.value)


def _is_constant(expression: ast.expr) -> bool:
    return _evaluate_constant(expression, {}) is not None


def _is_literal(expression: ast.expr) -> bool:
    return not any(isinstance(node, ast.Name) for node in ast.walk(expression))


def _evaluate_constant(node: ast.AST | None, constants: dict[str, float]) -> float | None:
    """Return the value of arithmetic on literals and `constants`, or None for anything else."""
    with suppress(ArithmeticError, ValueError):
        match node:
            case ast.Constant(int() | float() | str() as value):
                return float(value)
            case ast.Name(name):
                return constants.get(name)
            case ast.UnaryOp(ast.USub(), operand):
                number = _evaluate_constant(operand, constants)
                return None if number is None else -number
            case ast.BinOp(left, binary_operator, right) if type(binary_operator) in _OPERATORS:
                operands = _evaluate_constant(left, constants), _evaluate_constant(right, constants)
                if None not in operands:
                    return _OPERATORS[type(binary_operator)](*operands)
    return None
