"""Parses a learner's code in the grader's own process."""

import ast
import warnings


def try_parse_module(text: str) -> ast.Module | None:
    """Return the syntax tree of `text`, or None if it is invalid or nested too deeply.

    A SyntaxWarning, such as that of an invalid escape sequence, is neither printed nor raised.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
