"""Translates IPython magics into Python."""

import importlib.util
import re
import sys
from collections.abc import Callable
from functools import cache

_CELL_MAGIC = re.compile(r"\A(?P<whitespace>\s*)%%(?P<name>\w+).*")
# The body of one of these runs in the notebook's namespace.
INLINE_CELL_MAGICS = ("time", "capture", "prun")
# The body of one of these is Python, but its definitions are discarded.
_DETACHED_CELL_MAGICS = ("timeit", "writefile", "file", "python", "python3")

_PYTHON_BY_LINE_MAGIC_PATTERN = {
    r"(^[ \t]*|= *)%time +": r"\1",
    r"^%run +(?:-i +)?(?:\./)?(\w+)(?:\.py|\.ipynb)? *$": r"from \1 import *",
    r"^%pylab\b.*": "from pylab import *; import numpy as np, matplotlib.pyplot as plt",
}


def is_detached_cell(text: str) -> bool:
    """Return whether `text` starts with a cell magic that discards the cell's definitions."""
    magic = _CELL_MAGIC.match(text)
    return magic is not None and magic["name"] in _DETACHED_CELL_MAGICS


def strip_cell_magic(text: str) -> str:
    """Return `text` with an empty line in place of its cell magic, or "" if it is not Python."""
    magic = _CELL_MAGIC.match(text)
    if magic is None:
        return text
    if magic["name"] not in INLINE_CELL_MAGICS + _DETACHED_CELL_MAGICS:
        return ""
    return magic["whitespace"] + text[magic.end() :]


def replace_line_magics(text: str) -> str:
    """Return `text` with the equivalent Python in place of `%time`, `%run` and `%pylab`."""
    for pattern, python in _PYTHON_BY_LINE_MAGIC_PATTERN.items():
        text = re.sub(pattern, python, text, flags=re.MULTILINE)
    return text


def translate_magics(text: str) -> str:
    """Return `text` with Python in place of each line magic and shell command."""
    text = replace_line_magics(text)
    # The transformer drops leading blank lines, which would shift the line numbers.
    blank_line_count = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        return "\n" * blank_line_count + get_magic_transformer()(text)
    except (SyntaxError, ValueError, MemoryError, RuntimeError):
        return text


@cache
def get_magic_transformer() -> Callable[[str], str]:
    """Return IPython's function that rewrites magics as calls to `get_ipython()`."""
    # An empty module in place of the package skips its __init__, which loads the terminal shell.
    # So the import must follow it, and cannot be at the top of this file.
    if spec := importlib.util.find_spec("IPython"):
        sys.modules.setdefault("IPython", importlib.util.module_from_spec(spec))
    from IPython.core.inputtransformer2 import TransformerManager

    del sys.modules["IPython"]  # Otherwise pyplot would assume that a shell is running.
    return TransformerManager().transform_cell
