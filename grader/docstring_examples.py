"""Runs the `>>>` examples of a docstring, for a stub's own output and for course validation."""

import doctest
from typing import Any


def parse_examples(docstring: str | None) -> list[doctest.Example]:
    return doctest.DocTestParser().get_examples(docstring or "")


def evaluate_example(
    example: doctest.Example, namespace: dict[str, Any], filename: str = "<example>"
) -> str:
    """Run `example` in `namespace`, and return the repr of its value.

    An example that shows no output is run as a statement, and the result is "".
    """
    if not example.want.strip():
        exec(compile(example.source, filename, "exec"), namespace)
        return ""
    return repr(eval(compile(example.source, filename, "eval"), namespace))
