"""Splits source into top-level blocks without parsing it, so it may be invalid or very large."""

import re
from itertools import pairwise

_STATEMENT_START = re.compile(
    r"(?!(?:else|elif|except|finally)\b)"
    # A conflict marker that is followed by indented code belongs to the enclosing definition.
    r"(?!(?:[<=|>]{7}.*\n\s*?){1,3}^[ \t]+\S)"
    r"[^\s#)\]}]",
    re.MULTILINE,
)
_DEFINITION_START = re.compile(r"(def|class|import|from|async)\s|@\w")
_TOKEN = re.compile(
    r"""
    (?P<ignored>                    # Brackets and newlines inside these do not count:
        "{3}(?:[^\\]|\\.)*?"{3}     # triple-quoted strings,
      | '{3}(?:[^\\]|\\.)*?'{3}
      | "(?:[^"\\\n]|\\.)*+"        # other strings,
      | '(?:[^'\\\n]|\\.)*+'
      | \#[^\n]*                    # comments,
      | \\\n                        # and line continuations.
    )
    | (?P<opening_bracket>[(\[{])
    | (?P<closing_bracket>[)\]}])
    | \n(?=\S)                      # The newline before an unindented line.
    """,
    re.DOTALL | re.VERBOSE,
)


def is_definition_start(text: str, offset: int = 0) -> bool:
    """Return whether a function, class, decorator or import starts at `offset` in `text`."""
    return _DEFINITION_START.match(text, offset) is not None


def split_blocks(text: str) -> list[str]:
    """Split `text` before each unindented statement outside strings and brackets, in one pass.

    A bracket that is never closed does not join the statements that follow it.
    """
    block_offsets = [0]
    # Unindented lines since the outermost open bracket. They start blocks unless it is closed.
    bracketed_offsets: list[int] = []
    bracket_depth = 0
    follows_decorator = text.startswith("@")
    for token in _TOKEN.finditer(text):
        offset = token.end()
        if token.lastgroup == "opening_bracket":
            bracket_depth += 1
        elif token.lastgroup == "closing_bracket":
            bracket_depth = max(bracket_depth - 1, 0)
            if bracket_depth == 0:
                bracketed_offsets.clear()
        elif token.lastgroup != "ignored" and _STATEMENT_START.match(text, offset):
            if bracket_depth and not is_definition_start(text, offset):
                bracketed_offsets.append(offset)
                continue
            # A definition cannot be inside a bracket, so any open bracket is unclosed.
            block_offsets += bracketed_offsets
            if not follows_decorator:
                block_offsets.append(offset)
            bracketed_offsets.clear()
            bracket_depth = 0
            follows_decorator = text.startswith("@", offset)
    offsets = [*block_offsets, *bracketed_offsets, len(text)]
    return [text[start:end] for start, end in pairwise(offsets)]
