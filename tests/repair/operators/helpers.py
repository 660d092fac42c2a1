"""Fragments and contexts to run repair operators on."""

import textwrap
from collections.abc import Sized
from dataclasses import replace

from grader.models.result_encoding import encode_result
from grader.models.submission import SourceSpan
from grader.repair.context import RepairContext, Variables
from grader.repair.findings import format_finding
from grader.repair.fragment import SourceFragment
from grader.repair.registry import load_operators


def build_fragment(source, first_line=1):
    span = SourceSpan(0, 0, first_line, first_line + source.count("\n"))
    return SourceFragment(span, source)


def build_context(fragment, undefined_name="missing"):
    """Return the context of a stub `f(a, b=1)` that failed with a NameError on its last line."""
    return RepairContext(
        variables=Variables(fragment),
        global_names=["g", "h"],
        function_name="f",
        parameter_names=["a", "b"],
        default_sources=[None, "1"],
        stub_numbers=[7],
        error_name="NameError",
        error_message=f"name '{undefined_name}' is not defined",
        error_line_indices=[len(fragment.lines) - 1],
    )


def build_call(*, error=None, expected=None, uses_arrays=False, **value_by_variable):
    """Return the context fields of a failed call, in which each variable had the given value.

    `error` is the exception that the last line raised, and `expected` is the correct result.
    """
    fields = {
        "uses_arrays": uses_arrays,
        "expected": encode_result(expected),
        "error_name": type(error).__name__ if error else "",
        "error_message": str(error or ""),
        "variable_types": {name: type(value).__name__ for name, value in value_by_variable.items()},
        "argument_sizes": {
            name: len(value) if isinstance(value, Sized) else value
            for name, value in value_by_variable.items()
            if isinstance(value, Sized | int)
        },
    }
    return fields if error else fields | {"error_line_indices": []}


def build_function_source(source):
    """Return `source` as the body of `def f(a, b):`, unless it is a function already."""
    if source.startswith("def "):
        return source
    return "def f(a, b):\n" + textwrap.indent(source, "    ")


def apply_operator(operator_name, source, call=None):
    """Return the new source and the finding of each mutation. `call` is from `build_call`."""
    fragment = build_fragment(build_function_source(source))
    context = replace(build_context(fragment), **call or {})
    return [
        (
            fragment.apply_replacements(mutation.replacements).removesuffix("\n"),
            format_finding(mutation.finding, fragment),
        )
        for mutation in load_operators()[operator_name].generate_mutations(fragment, context)
    ]
