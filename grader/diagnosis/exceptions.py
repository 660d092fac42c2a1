"""Maps the error that ended a call to a mistake id in messages.toml."""

import re
from typing import NamedTuple

from grader.models.call_result import CallError, ErrorKind, Resource
from grader.models.submission import CONFLICT_MARKER

# These break a rule of the assignment. They are the root cause even if a patch avoids the error.
RULE_VIOLATION_IDS = (
    "import-fails",
    "not-permitted",
    "unreadable-file",
    "asks-for-input",
    "wrong-parameters",
    "too-slow",
    "shadows-module",
)
# These are more specific than the mistake id of a patch to the line that raised.
PRECISE_ERROR_IDS = (
    "caret-for-power",
    "exceeds-memory",
    "float-count",
    "integer-array",
    "todo-left",
    "undefined-name",
    "name-hides-function",
    "not-a-function",
)

_MISTAKE_ID_BY_ERROR_KIND = {
    ErrorKind.LIMIT_EXCEEDED: "never-finishes",
    ErrorKind.IDLE_TIMEOUT: "waits-too-long",
    ErrorKind.NOT_RUN: "not-run",
    ErrorKind.CRASHED: "crashes",
    ErrorKind.INPUT_REQUESTED: "asks-for-input",
}
_MISTAKE_ID_BY_RESOURCE = {
    Resource.MEMORY: "exceeds-memory",
    Resource.THREADS: "exceeds-limit",
    Resource.REPLY_SIZE: "exceeds-limit",
}


class _ExceptionRule(NamedTuple):
    """The mistake that an exception indicates."""

    mistake_id: str
    type_pattern: str  # A regular expression for the whole class name.
    message_pattern: str = ""  # A regular expression to search for in the message.


_ARGUMENT_MISMATCH = "positional argument|keyword argument|multiple values for|required argument"
_SHAPE_MISMATCH = (
    "broadcast|not aligned|mismatch|same (first dimension|size|number of dim)|must match|reshape"
    "|dimensions|out of bounds for array|inhomogeneous|same shape"
)
_FLOAT_FOR_INTEGER = "float.* as an integer|indices must be integers or (None|slices, not .*float)"
_LIST_OPERAND = "operand type.* for [-*/@].*'list'|multiply sequence by non-int of type '.*float"
_ARRAY_FOR_SCALAR = "arrays can be converted|truth value of an array"

# The first matching rule applies.
_EXCEPTION_RULES = [
    _ExceptionRule("exits", "SystemExit"),
    _ExceptionRule("pasted-character", "SyntaxError", "invalid (non-printable )?character"),
    _ExceptionRule("syntax-error", "SyntaxError|IndentationError|TabError"),
    _ExceptionRule("todo-left", "NotImplementedError"),
    _ExceptionRule("undefined-name", "NameError"),
    _ExceptionRule("used-before-assigned", "UnboundLocalError"),
    _ExceptionRule("import-fails", "ImportError|ModuleNotFoundError"),
    _ExceptionRule("divides-by-zero", "ZeroDivisionError"),
    _ExceptionRule("unguarded-overflow", "OverflowError"),
    _ExceptionRule("endless-recursion", "RecursionError"),
    _ExceptionRule("not-permitted", "PermissionError|FileNotFoundError"),
    _ExceptionRule("shape-mismatch", "LinAlgError", "Incompatible"),
    _ExceptionRule("unsolvable-matrix", "LinAlgError"),
    _ExceptionRule("integer-array", ".*TypeError", "Cannot cast ufunc"),
    _ExceptionRule("caret-for-power", "TypeError", r"for \^|bitwise_xor"),
    _ExceptionRule("float-count", "TypeError", _FLOAT_FOR_INTEGER),
    _ExceptionRule("uses-none", "TypeError|AttributeError", "NoneType"),
    _ExceptionRule("not-a-function", "TypeError", "not callable"),
    _ExceptionRule("wrong-arguments", "TypeError", _ARGUMENT_MISMATCH),
    _ExceptionRule("list-arithmetic", "TypeError", _LIST_OPERAND),
    _ExceptionRule("array-for-number", "TypeError|ValueError", _ARRAY_FOR_SCALAR),
    _ExceptionRule("array-for-number", "ValueError", "element with a sequence.$"),
    _ExceptionRule("shape-mismatch", "ValueError|AxisError", _SHAPE_MISMATCH),
    _ExceptionRule("wrong-type", "TypeError"),
    _ExceptionRule("no-such-attribute", "AttributeError"),
    _ExceptionRule("bad-index", "IndexError"),
    _ExceptionRule("missing-key", "KeyError"),
]


def classify_error(error: CallError, source_line: str) -> str:
    """Return the mistake id for `error`. `source_line` is the learner's line that raised it."""
    if error.resource in _MISTAKE_ID_BY_RESOURCE:
        return _MISTAKE_ID_BY_RESOURCE[error.resource]
    if error.shadowing_path:
        return "shadows-module"
    if error.readable_files:
        return "unreadable-file"
    if error.kind in _MISTAKE_ID_BY_ERROR_KIND:
        return _MISTAKE_ID_BY_ERROR_KIND[error.kind]
    if _is_merge_conflict(error, source_line):
        return "merge-conflict"
    if _is_shadowed_function(error, source_line):
        return "name-hides-function"
    if _is_signature_mismatch(error):
        return "wrong-parameters"
    for rule in _EXCEPTION_RULES:
        is_same_type = re.fullmatch(rule.type_pattern, error.exception_type)
        if is_same_type and re.search(rule.message_pattern, error.message):
            return rule.mistake_id
    return "raises"


def _is_merge_conflict(error: CallError, source_line: str) -> bool:
    is_syntax_error = error.exception_type in ("SyntaxError", "IndentationError")
    return is_syntax_error and CONFLICT_MARKER.match(source_line) is not None


def _is_shadowed_function(error: CallError, source_line: str) -> bool:
    """Return whether `source_line` calls the local variable that `error` reports as unbound."""
    if error.exception_type != "UnboundLocalError":
        return False
    quoted_name = re.search(r"'(\w+)'", error.message)
    variable_name = quoted_name[1] if quoted_name else ""
    return re.search(rf"\b{variable_name} *\(", source_line) is not None


def _is_signature_mismatch(error: CallError) -> bool:
    """Return whether the test's own call was rejected, before any learner code ran."""
    return (
        error.exception_type == "TypeError"
        and not error.frames
        and re.search(_ARGUMENT_MISMATCH, error.message) is not None
    )
