"""Findings about a call or an argument that is extra or missing."""

import ast

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment, get_callee_name, get_receiver
from grader.repair.wording import FindingArguments
from grader.repair.wording.roles import describe_role

# What each well-known function or method does to its input, to follow "it".
_EFFECT_BY_FUNCTION = {
    "abs": "removes the sign",
    "sqrt": "takes the square root",
    "square": "squares the value",
    "exp": "takes the exponential",
    "log": "takes the logarithm",
    "round": "rounds the value",
    "floor": "rounds down",
    "ceil": "rounds up",
    "int": "converts to an integer, which has no fractional part",
    "float": "converts to a floating-point number",
    "str": "converts to a string",
    "list": "builds a new list of the elements",
    "tuple": "builds a tuple of the elements",
    "set": "discards duplicates and order",
    "sorted": "puts the elements in sorted order",
    "reversed": "reverses the order",
    "len": "gives the length, not the value itself",
    "sum": "adds up the elements",
    "mean": "averages the elements",
    "reshape": "changes the shape",
    "ravel": "flattens the array to 1-D",
    "flatten": "flattens the array to 1-D",
    "transpose": "swaps the axes",
    "inv": "inverts the matrix",
    "lower": "converts to lowercase",
    "upper": "converts to uppercase",
    "strip": "removes characters from both ends",
    "split": "splits the value into a list of parts",
}
# By method, what its optional argument changes. The subjects are the call and the argument.
_OPTIONAL_ARGUMENT_TEMPLATES = {
    "split": "{} splits only at the exact separator {}, not at every run of whitespace",
    "strip": "{} strips the characters in {}, instead of all whitespace",
    "pop": "{} removes the element at {}, instead of the last one",
}


def describe_extra_call(call: ast.Call, kept: ast.expr, context: RepairContext) -> FindingArguments:
    """Describe `call`, which the edit replaces with its argument or receiver `kept`."""
    name = get_callee_name(call)
    template = "{} should not be applied to {}"
    is_input = kept is (get_receiver(call) or call.args[0])
    is_redefined = name in context.global_names or name in context.variables.names
    if name in _EFFECT_BY_FUNCTION and is_input and not is_redefined:
        template += f": it {_EFFECT_BY_FUNCTION[name]}"
    return template, name or call.func, kept


def describe_optional_argument(call: ast.Call) -> FindingArguments:
    """Describe the call of `split`, `strip` or `pop`, whose only argument the edit removes."""
    return _OPTIONAL_ARGUMENT_TEMPLATES[get_callee_name(call)], call, call.args[0]


def describe_missing_call(
    node: ast.expr, function_name: str, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe `node`, which the edit passes to the learner's function `function_name`."""
    predicate = "is used directly, but it needs to be passed to one of your functions first"
    if not fragment.find_calls(function_name):
        predicate += ", which this code never calls"
    return describe_role(node, predicate, fragment, context)
