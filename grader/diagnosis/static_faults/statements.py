"""Static faults within one statement, and statements that cannot run."""

import ast
from collections.abc import Iterator

from grader.analysis.in_place import NONE_RETURNING_METHODS, get_root_name
from grader.diagnosis.data_flow import find_local_names, find_read_names, is_print_call
from grader.diagnosis.parsed_function import ParsedFunction
from grader.diagnosis.static_faults.fault import StaticFault
from grader.repair.findings import quote_code

# These return a new value, and modify nothing.
_PURE_METHODS = frozenset(
    """lower upper title capitalize swapcase strip lstrip rstrip replace split join removeprefix
    removesuffix union intersection difference copy astype reshape flatten ravel transpose dot sum
    mean translate""".split()
)
_PURE_BUILTINS = frozenset("sorted reversed abs round sum min max int float str list tuple".split())
_PURE_NUMPY_FUNCTIONS = frozenset(
    "append insert delete concatenate hstack vstack column_stack array sort reshape abs".split()
)


def find_used_none_results(function: ParsedFunction) -> Iterator[StaticFault]:
    """`items = items.append(x)`, `return items.sort()` or `return print(x)`"""
    local_names = find_local_names(function)
    read_names = find_read_names(function.root)
    for call in function.find_nodes(ast.Call):
        callee = _get_none_returning_callee(call, local_names)
        if not callee:
            continue
        match function.parents[call]:
            case ast.Assign([ast.Name(name)]) as statement if name in read_names:
                effect = f"{function.quote_node(statement)} sets {quote_code(name)} to None"
            case ast.Return() as statement:
                effect = f"{function.quote_node(statement)} returns None"
            case ast.For() | ast.Subscript() | ast.Attribute() | ast.BinOp() | ast.Compare():
                effect = f"the value of {function.quote_node(call)} is None"
            case _:
                continue
        action = "only displays its arguments" if is_print_call(call) else "works in place"
        finding = f"{quote_code(callee)} {action} and has no return value, so {effect}"
        yield StaticFault("none-result-used", finding, function.get_node_span(call))


def find_discarded_results(function: ParsedFunction) -> Iterator[StaticFault]:
    """`total + x`, `text.lower()` or `items.sort` as a statement"""
    local_names = find_local_names(function)
    for statement in function.find_nodes(ast.Expr):
        # In a `try`, an expression may be evaluated only to see whether it raises.
        if any(isinstance(node, ast.Try) for node in function.iterate_ancestors(statement)):
            continue
        code = function.quote_node(statement)
        match statement.value:
            case ast.Attribute(attr=method) if method in NONE_RETURNING_METHODS:
                finding = f"{code} has no parentheses, so the method is never called"
            case ast.Compare(ops=[ast.Eq()]):
                finding = f"{code} is a comparison, not an assignment, so it changes nothing"
            case value if _is_pure_computation(value, local_names):
                finding = f"{code} computes a new value, which is neither assigned nor returned"
            case _:
                continue
        yield StaticFault("result-discarded", finding, function.get_node_span(statement))


def find_constant_or_operands(function: ParsedFunction) -> Iterator[StaticFault]:
    """`x == "a" or "b"`, or `x == ("a" or "b")`"""
    for node in function.find_nodes(ast.BoolOp):
        constants = [value for value in node.values if _is_truthy_literal(value)]
        if not isinstance(node.op, ast.Or) or not constants:
            continue
        code = function.quote_node(node)
        constant = function.quote_node(constants[0])
        if any(isinstance(value, ast.Compare) for value in node.values):
            finding = f"{code} is always true, because {constant} is not compared with anything"
        elif constants[0] is node.values[0]:
            finding = f"{code} always evaluates to {constant}, so the rest is never compared"
        else:
            continue
        yield StaticFault("constant-condition", finding, function.get_node_span(node))


def find_unreachable_statements(function: ParsedFunction) -> Iterator[StaticFault]:
    """An assignment, a loop or a call after `return`, `break` or `continue` in the same block"""
    for jump in function.find_nodes(ast.Return, ast.Break, ast.Continue):
        statements = list(filter(_has_effect, function.get_following_statements(jump)))
        if statements:
            code = function.quote_node(statements[0])
            finding = f"{code} never runs, because it follows {function.quote_node(jump)}"
            yield StaticFault("unreachable-code", finding, function.get_node_span(statements[0]))


def _get_none_returning_callee(call: ast.Call, local_names: set[str]) -> str:
    """Return the name of the function that `call` calls if it returns None, or else ""."""
    match call.func:
        case ast.Name("print"):
            return "print"
        case ast.Attribute(receiver, method) if method in NONE_RETURNING_METHODS:
            # Any other name may be a module, and `np.append` does return a value.
            if isinstance(receiver, ast.List | ast.Call) or get_root_name(receiver) in local_names:
                return method
    return ""


def _is_pure_computation(node: ast.expr, local_names: set[str]) -> bool:
    match node:
        case ast.Call(keywords=keywords) if any(keyword.arg == "out" for keyword in keywords):
            return False
        case ast.Call(ast.Attribute(ast.Name("np" | "numpy"), name)):
            return name in _PURE_NUMPY_FUNCTIONS
        case ast.Call(ast.Attribute(receiver, method)):
            # A global receiver may be a module, and `plt.title` does have an effect.
            return method in _PURE_METHODS and get_root_name(receiver) in local_names | {""}
        case ast.Call(ast.Name(name), arguments):
            # `list(map(f, items))` may be run for the side effects of `f`.
            is_lazy = any(isinstance(item, ast.Call | ast.GeneratorExp) for item in arguments)
            return name in _PURE_BUILTINS and not is_lazy
    return isinstance(node, ast.BinOp | ast.Compare | ast.UnaryOp)


def _is_truthy_literal(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and bool(node.value) and node.value is not True


def _has_effect(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr):
        return isinstance(statement.value, ast.Call) and not is_print_call(statement.value)
    return isinstance(statement, ast.Assign | ast.AugAssign | ast.For | ast.While | ast.If)
