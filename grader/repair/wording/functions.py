"""Findings about a call of the wrong function."""

import ast
from functools import cache

from grader.repair.context import RepairContext
from grader.repair.fragment import SourceFragment
from grader.repair.wording import FindingArguments
from grader.repair.wording.facts import is_undefined
from grader.repair.wording.variables import SUGGESTION_TEMPLATE

# What each library function computes, to complete "gives ..." and "the code needs ...".
_RESULT_NAMES = {
    "sum": "a sum",
    "mean": "a mean",
    "median": "a median",
    "prod": "a product",
    "cumsum": "a cumulative sum",
    "len": "the number of elements",
    "norm": "a norm",
    "min": "the minimum",
    "max": "the maximum",
    "amin": "the minimum",
    "amax": "the maximum",
    "argmax": "the index of the maximum",
    "zeros": "an array of zeros",
    "zeros_like": "an array of zeros",
    "ones": "an array of ones",
    "ones_like": "an array of ones",
    "empty": "an uninitialized array",
    "eye": "an identity matrix",
    "std": "the standard deviation",
    "var": "the variance",
    "stdev": "the sample standard deviation",
    "pstdev": "the population standard deviation",
    "variance": "the sample variance",
    "pvariance": "the population variance",
    "sqrt": "a square root",
    "square": "a square",
    "log": "a logarithm",
    "exp": "an exponential",
    "det": "the determinant",
    "inv": "the inverse",
    "transpose": "the transpose",
    "diag": "the diagonal",
    "eig": "eigenvalues and eigenvectors",
    "eigh": "eigenvalues and eigenvectors",
    "eigvals": "only the eigenvalues",
    "eigvalsh": "only the eigenvalues",
    "multiply": "an elementwise product",
    "dot": "a dot product",
    "outer": "an outer product",
    "lower": "lowercase text",
    "upper": "uppercase text",
    "keys": "the keys",
    "values": "the values",
    "items": "key-value pairs",
    "sorted": "the elements in sorted order",
    "reversed": "the elements in reverse order",
    "isalpha": "a test for letters",
    "isalnum": "a test for letters and digits",
    "isdigit": "a test for digits",
    "isupper": "a test for uppercase",
    "islower": "a test for lowercase",
    "find": "the first index",
    "index": "the first index",
    "rfind": "the last index",
    "count": "the number of occurrences",
    "ord": "a character's code",
    "chr": "a character",
    "set": "a set, without order or duplicates",
    "list": "a list in the same order",
    "int": "an integer",
    "float": "a floating-point number",
    "plot": "a line plot",
    "scatter": "a scatter plot",
}
_WRONG_AXIS = "{} joins the arrays along the wrong axis"
_WRONG_ENDS = "{} strips characters from the wrong ends of the string"
# By the old and the new name, or by the old name alone. `{}` is the call.
_TEMPLATES: dict[tuple[str, str] | str, str] = {
    ("sum", "np.sum"): "{} is Python's built-in sum, which adds along the first axis only",
    ("diag", "linalg.eigvalsh"): "{} gives the diagonal, but the code needs the eigenvalues",
    ("size", "shape[0]"): "{} counts all elements, but the code needs the number of rows",
    ("shape", "shape[0]"): "{} is a tuple, but the code needs the number of rows",
    ("math", "np"): "the module {} works on single numbers, not on arrays",
    ("append", "extend"): "{} adds its argument as one element, instead of adding each element",
    ("extend", "append"): "{} adds each element of its argument, instead of adding it as one",
    ("remove", "pop"): "{} removes by value, but its argument is an index",
    ("pop", "remove"): "{} removes by index, but its argument is a value",
    ("sort", "reverse"): "{} sorts the list, but it should only be reversed",
    ("reverse", "sort"): "{} reverses the list, but does not sort it",
    ("floor", "ceil"): "{} rounds down, but it should round up",
    ("ceil", "floor"): "{} rounds up, but it should round down",
    ("round", "ceil"): "{} rounds to the nearest value, but it should round up",
    ("ceil", "round"): "{} rounds up, but it should round to the nearest value",
    ("any", "all"): "{} holds when one element is true, but all should be required",
    ("all", "any"): "{} requires all elements to be true, but one should be enough",
    ("asarray", "array"): "{} does not copy an existing array",
    ("array", "asarray"): "{} makes a copy, but the code needs the original array",
    ("arange", "linspace"): "{} takes a step size, not a number of points",
    ("linspace", "arange"): "{} takes a number of points, not a step size",
    ("startswith", "endswith"): "{} tests the wrong end of the string",
    ("endswith", "startswith"): "{} tests the wrong end of the string",
    ("range", "enumerate"): "{} gives only integers, but the code needs indices with elements",
    ("enumerate", "range"): "{} gives index-element pairs, but the code needs only integers",
    **dict.fromkeys(("vstack", "hstack", "column_stack", "concatenate", "c_", "r_"), _WRONG_AXIS),
    **dict.fromkeys(("strip", "lstrip", "rstrip"), _WRONG_ENDS),
}


def describe_function_change(node: ast.Name, name: str, context: RepairContext) -> FindingArguments:
    """Describe the callee `node`, which the edit replaces with the learner's function `name`."""
    if is_undefined(node.id, context):
        return SUGGESTION_TEMPLATE, node, name
    return "{} is the wrong function to call here", node


def describe_library_name_change(
    node: ast.Name | ast.Attribute, new_name: str, fragment: SourceFragment, context: RepairContext
) -> FindingArguments:
    """Describe `node`, whose last name the edit replaces with `new_name`."""
    name = node.id if isinstance(node, ast.Name) else node.attr
    if new_name == f"{name}()":
        return "the method {} is never called, because it has no parentheses", node
    is_missing_attribute = context.error_name == "AttributeError" and (
        f"attribute '{name}'" in context.error_message
    )
    if is_missing_attribute and isinstance(node, ast.Attribute):
        return "{} has no attribute {}", node.value, name
    if is_undefined(name, context) and isinstance(node, ast.Name):
        if new_name.endswith(f".{name}"):
            return "{} is not defined, because the name of its module is missing", node
        return SUGGESTION_TEMPLATE, node, new_name
    code = fragment.parents[node] if fragment.is_callee(node) else node
    if isinstance(node, ast.Attribute) and new_name == "np.sum":
        return "{} calls the wrong function", code
    return _build_template(name, new_name), code


@cache
def _build_template(old_name: str, new_name: str) -> str:
    if template := _TEMPLATES.get((old_name, new_name)) or _TEMPLATES.get(old_name):
        return template
    old_result = _RESULT_NAMES.get(old_name)
    new_result = _RESULT_NAMES.get(new_name.rpartition(".")[2])
    if old_result and new_result and old_result != new_result:
        return f"{{}} gives {old_result}, but the code needs {new_result}"
    return "{} uses the wrong function"
