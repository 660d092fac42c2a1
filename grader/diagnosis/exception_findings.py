"""Describes an exception in terms of the learner's own expression, from Python's message."""

import ast
import builtins
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from grader.diagnosis.data_flow import find_assignments, find_local_names, find_reads
from grader.diagnosis.messages import Diagnosis
from grader.diagnosis.parsed_function import ParsedFunction
from grader.errors import find_closest_match
from grader.escaping import remove_memory_addresses
from grader.models.call_result import CallError
from grader.phrases import join_phrases
from grader.repair.findings import quote_code

_MAX_DESCRIBED_VARIABLES = 3
_MAX_MESSAGE_CHARACTERS = 120
_MIN_LOCAL_SIMILARITY = 0.74  # As difflib measures it, from 0 to 1.
_MIN_BUILTIN_SIMILARITY = 0.82
_MODULE_ALIASES = ("np", "numpy", "plt")
_TYPE_BY_NAME = {"list": list, "str": str, "dict": dict, "set": set, "numpy.ndarray": np.ndarray}


class _Template(NamedTuple):
    """The finding for an exception whose message matches `pattern`, at a node of `node_type`.

    `text` may use the groups of `pattern`, `{code}` for the node, and `{subject}` for the part of
    it that is indexed, called, divided by or has the attribute.
    """

    node_type: type | tuple[type, ...]
    pattern: str
    text: str


_OPERATION = (ast.BinOp, ast.AugAssign, ast.Compare)
_TYPE = r"'([\w.]+)'"
_SHAPE = r"(\([\d, ]*\))"
# By exception type. The first template that matches applies.
_TEMPLATES = {
    "IndexError": [
        _Template(
            ast.Subscript,
            r"array is (\d+)-dimensional, but (\d+) were",
            "{code} has {1} indices, but {subject} is a {0}-D array",
        ),
        _Template(ast.Subscript, "to scalar", "{code} indexes {subject}, which is a single number"),
        _Template(
            ast.Subscript,
            r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)",
            "{code} uses the index {0}, which is out of range for axis {1} of size {2}",
        ),
        _Template(ast.Subscript, "out of range", "the index in {code} is out of range"),
        _Template(ast.Call, "pop from empty", "{code} pops from an empty list"),
    ],
    "KeyError": [
        _Template(ast.Subscript, "(.+)", "{code} needs the key {0}, which is not in {subject}"),
    ],
    "ZeroDivisionError": [
        _Template(_OPERATION, "division|modulo", "the divisor {subject} in {code} is 0"),
    ],
    "AttributeError": [
        _Template(
            ast.Attribute,
            r"'NoneType' .* '(\w+)'",
            "{subject} is None, which has no attribute `{0}`",
        ),
        _Template(
            ast.Attribute,
            rf"{_TYPE} object has no attribute '(\w+)'",
            "{subject} has the type `{0}`, which has no attribute `{1}`",
        ),
        _Template(ast.Attribute, r"no attribute '(\w+)'", "{subject} has no attribute `{0}`"),
    ],
    "TypeError": [
        _Template(
            ast.Subscript,
            "'(?:builtin_function_or_method|function)' object is not subscriptable",
            "{code} uses square brackets, but {subject} is a function",
        ),
        _Template(
            (ast.Name, ast.Attribute),
            "'(?:builtin_function_or_method|function)' object is not iterable",
            "{code} is a function that has not been called, so it cannot be iterated over",
        ),
        _Template(
            _OPERATION,
            r"for \^|bitwise_xor",
            "{code} uses `^`, which is bitwise XOR in Python, not exponentiation",
        ),
        _Template(
            _OPERATION,
            rf"type\(s\) for (\S+).*: {_TYPE} and {_TYPE}",
            "{code} applies `{0}` to the types `{1}` and `{2}`",
        ),
        _Template(
            _OPERATION,
            r'only concatenate (\w+) \(not "([\w.]+)"\)',
            "{code} applies `+` to the types `{0}` and `{1}`",
        ),
        _Template(
            (ast.Compare, ast.Call),
            rf"not supported between instances of {_TYPE} and {_TYPE}",
            "{code} compares the types `{0}` and `{1}`",
        ),
        _Template(
            _OPERATION,
            f"multiply sequence by non-int of type {_TYPE}",
            "{code} multiplies a list, tuple or string by a value of the type `{0}`",
        ),
        _Template(
            ast.Subscript,
            f"{_TYPE} object is not subscriptable",
            "{code} indexes {subject}, which has the type `{0}`",
        ),
        _Template(
            ast.Subscript,
            "'(str|tuple)' object does(?: not|n't) support item",
            "{code} cannot be changed, because {subject} is a `{0}`, which is immutable",
        ),
        _Template(
            ast.Subscript,
            r"indices must be integers(?: or slices)?, not '?([\w.]+)",
            "the index in {code} has the type `{0}`, not `int`",
        ),
        _Template(
            ast.Call,
            f"{_TYPE} object is not callable",
            "{code} calls {subject}, which has the type `{0}` and is not a function",
        ),
        _Template(
            ast.Call,
            f"{_TYPE} object cannot be interpreted as an integer",
            "{code} gets an argument of the type `{0}` where it needs an `int`",
        ),
        _Template(
            ast.Name,
            f"{_TYPE} object is not iterable",
            "{code} has the type `{0}`, so it cannot be iterated over",
        ),
    ],
    "ValueError": [
        _Template(
            _OPERATION,
            f"broadcast together with shapes {_SHAPE} {_SHAPE}",
            "{code} combines the shapes {0} and {1}, which broadcasting cannot match",
        ),
        _Template(
            ast.Subscript,
            f"from shape {_SHAPE} into shape {_SHAPE}",
            "an array of shape {0} is assigned to {code}, which has shape {1}",
        ),
        _Template(
            (*_OPERATION, ast.Call),
            f"shapes {_SHAPE} and {_SHAPE} not aligned",
            "{code} multiplies the shapes {0} and {1}, whose inner dimensions differ",
        ),
        _Template(
            _OPERATION,
            r"matmul: .*size (\d+) is different from (\d+)",
            "the inner dimensions of the matrix product {code} differ: {1} and {0}",
        ),
        _Template(
            ast.expr,
            "truth value of an array with more",
            "{code} uses an array as a condition, which must be a single boolean",
        ),
        _Template(ast.Call, "empty sequence|argument is empty", "{code} gets an empty sequence"),
    ],
}
# For these, Python's message or the quoted expression adds nothing to the summary.
_SELF_EXPLANATORY_IDS = (
    "exits",
    "todo-left",
    "asks-for-input",
    "endless-recursion",
    "not-permitted",
    "import-fails",
)


def add_exception_finding(
    diagnosis: Diagnosis, error: CallError, functions: list[ParsedFunction]
) -> Diagnosis:
    """Return `diagnosis` with a finding about the last expression of `functions` in `error`."""
    located_frames = [
        (frame, function)
        for frame in error.frames
        for function in functions
        if function.span.contains_start_of(frame)
    ]
    if not located_frames or not error.exception_type:
        return diagnosis
    frame, function = located_frames[-1]
    node = function.find_node_at(frame)
    if node is None or diagnosis.advice.id in _SELF_EXPLANATORY_IDS:
        return diagnosis
    if frame != error.frames[-1]:  # It was raised in another function, which this node calls.
        return diagnosis._replace(finding=_describe_with_message(function, node, error))
    if isinstance(node, ast.Name) and error.exception_type in ("NameError", "UnboundLocalError"):
        return _add_name_finding(diagnosis, error, function, node)
    finding = _apply_templates(function, node, error)
    detail = _suggest_attribute(error) or _describe_variables(function, node, error)
    return diagnosis._replace(finding=finding, detail=detail)


def _add_name_finding(
    diagnosis: Diagnosis, error: CallError, function: ParsedFunction, node: ast.Name
) -> Diagnosis:
    name = quote_code(node.id)
    if diagnosis.advice.id == "name-hides-function":
        finding = f"{name} is assigned, so it is a local variable and hides the function {name}"
    elif error.exception_type == "UnboundLocalError":
        finding = f"{name} is read before it is assigned"
    else:
        finding = f"{name} is not defined"
        diagnosis = diagnosis._replace(detail=_suggest_name(function, node.id))
    return diagnosis._replace(finding=f"{finding} ({error.exception_type})")


def _suggest_name(function: ParsedFunction, name: str) -> str:
    """Return a sentence about what the undefined `name` may stand for, or ""."""
    if name in _MODULE_ALIASES:
        return "The module is not imported under that name."
    local_names = find_local_names(function) | {function.root.name}
    builtin_names = [other for other in dir(builtins) if not other.startswith("_")]
    suggestion = _suggest_similar(name, local_names, _MIN_LOCAL_SIMILARITY)
    if not suggestion and name in ("math", "itertools", "collections", "functools", "re"):
        return "The module is not imported."
    return suggestion or _suggest_similar(name, builtin_names, _MIN_BUILTIN_SIMILARITY)


def _suggest_attribute(error: CallError) -> str:
    match = re.match(rf"{_TYPE} object has no attribute '(\w+)'", error.message)
    if match is None or match[1] not in _TYPE_BY_NAME:
        return ""
    attributes = [name for name in dir(_TYPE_BY_NAME[match[1]]) if not name.startswith("_")]
    return _suggest_similar(match[2], attributes, _MIN_BUILTIN_SIMILARITY)


def _suggest_similar(name: str, candidates: Iterable[str], min_similarity: float) -> str:
    """Return a question that names the closest of `candidates`, ignoring case, or ""."""
    match = find_closest_match(name, sorted(set(candidates) - {name}), min_similarity)
    return f"Did you mean {quote_code(match)}?" if match else ""


def _apply_templates(function: ParsedFunction, node: ast.expr | ast.stmt, error: CallError) -> str:
    for template in _TEMPLATES.get(error.exception_type, []):
        match = re.search(template.pattern, remove_memory_addresses(error.message))
        if match and isinstance(node, template.node_type):
            text = template.text.format(
                *(group[:_MAX_MESSAGE_CHARACTERS] for group in match.groups()),
                code=function.quote_node(node),
                subject=function.quote_node(_get_subject(node)),
            )
            return f"{text} ({error.exception_type})"
    return _describe_with_message(function, node, error)


def _describe_with_message(
    function: ParsedFunction, node: ast.expr | ast.stmt, error: CallError
) -> str:
    text = f"{function.quote_node(node)} raises {error.exception_type}"
    first_line = remove_memory_addresses(error.message).partition("\n")[0]
    message = first_line.partition(". ")[0].rstrip(". ")
    return f"{text}: {message}" if 0 < len(message) <= _MAX_MESSAGE_CHARACTERS else text


def _get_subject(node: ast.expr | ast.stmt) -> ast.expr | ast.stmt:
    match node:
        case ast.Subscript(subject) | ast.Attribute(subject) | ast.Call(subject):
            return subject
        case ast.BinOp(right=subject) | ast.AugAssign(value=subject):
            return subject
    return node


def _describe_variables(
    function: ParsedFunction, node: ast.expr | ast.stmt, error: CallError
) -> str:
    """Return a sentence with the size or the value of each variable that `node` reads, or ""."""
    # When a comprehension raises, its variables revert to the values that they had before it.
    statement = function.get_statement(node)
    stored_names = {
        name.id
        for name in ast.walk(statement)
        if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store)
    }
    hidden_names = stored_names - {name.id for name in find_assignments(statement)}
    reads = sorted(find_reads(node), key=lambda read: (read.lineno, read.col_offset))
    clauses = [
        f"{quote_code(name)} {error.variables[name][:_MAX_MESSAGE_CHARACTERS]}"
        for name in dict.fromkeys(read.id for read in reads)
        if name in error.variables and name not in hidden_names
    ]
    return f"Here {join_phrases(clauses[:_MAX_DESCRIBED_VARIABLES])}." if clauses else ""
