"""Runs the `>>>` examples of a docstring on the learner's code, in a worker or unconfined."""

import ast
import doctest
import inspect
import sys
import textwrap
import traceback
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from grader.analysis.classes import is_class_stub
from grader.analysis.effects import is_stub
from grader.docstring_examples import parse_examples
from grader.models.names import get_method_name, get_top_level_name
from grader.sandbox.worker.example_output import format_actual_value, format_exception_line


def run_examples(
    function_names: list[str],
    namespace: Mapping[str, Any],
    setup_docstring: str | None = None,
    stub_names: Collection[str] = (),
) -> list[str]:
    """Print the expected and actual values of the examples of each function in `function_names`.

    They run in a copy of `namespace`, after those of `setup_docstring`. Return the names of the
    functions that were skipped because they are not written, which `stub_names` never are.
    """
    unwritten_names = [
        name
        for name in function_names
        if name in stub_names or not _is_written(_find_definition(name, namespace))
    ]
    functions = {
        name: _find_definition(name, namespace)
        for name in function_names
        if name not in unwritten_names
    }
    example_globals = {**namespace, "np": np}
    if functions and (setup_examples := parse_examples(setup_docstring)):
        _run_docstring_examples(setup_examples, example_globals)
        print()
    for name, function in _add_class_docstrings(functions, namespace).items():
        _run_function_examples(name, function, example_globals)
        print()
    return unwritten_names


def describe_unwritten_functions(unwritten_names: list[str], is_named: bool) -> str:
    """Return a line with `unwritten_names`, or only their count unless the learner named them."""
    if is_named or len(unwritten_names) == 1:
        return f"Not written yet: {', '.join(unwritten_names)}."
    return f"Not written yet: {unwritten_names[0]} and {len(unwritten_names) - 1} more."


def has_examples(function: object) -> bool:
    return ">>>" in (function.__doc__ or "")


def _find_definition(name: str, namespace: Mapping[str, Any]) -> Any:
    """Return the function, class or method `name`, or None if `namespace` does not have it."""
    definition = namespace.get(get_top_level_name(name))
    if get_method_name(name) and definition is not None:
        method = getattr(definition, get_method_name(name), None)
        return getattr(method, "fget", method)  # It may be a property.
    return definition


def _add_class_docstrings(
    functions: dict[str, Any], namespace: Mapping[str, Any]
) -> dict[str, Any]:
    """Return `functions`, with each class that has examples before its methods that have any."""
    documented = {}
    for name, function in functions.items():
        owner = namespace[get_top_level_name(name)]
        if not isinstance(owner, type):
            documented[name] = function
            continue
        method_names = (
            [name] if get_method_name(name) else [f"{name}.{each}" for each in vars(owner)]
        )
        members = {
            each: _find_definition(each, namespace)
            for each in (get_top_level_name(name), *method_names)
        }
        members = {
            each: member
            for each, member in members.items()
            if callable(member) and has_examples(member)
        }
        documented |= members or {name: function}
    return documented


def _is_written(function: Any) -> bool:
    """Return whether `function` is callable, and is not a stub."""
    if not callable(function):
        return False
    with suppress(OSError, TypeError, ValueError, SyntaxError, IndexError):  # It has no source.
        node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
        if isinstance(node, ast.ClassDef):
            return not is_class_stub(node, [node.name])
        return not is_stub(node)
    return True


def _run_function_examples(name: str, function: object, example_globals: dict[str, Any]) -> None:
    if not function.__doc__:
        print(f"{name} has lost its docstring, which had its examples. Restore it to run them.")
    elif not has_examples(function):
        print(f"The docstring of {name} has no `>>>` example.")
    else:
        try:
            examples = parse_examples(function.__doc__)
        except ValueError:
            print(f"The docstring of {name} has a `>>>` example with invalid spacing.")
        else:
            _run_docstring_examples(examples, example_globals)


def _run_docstring_examples(
    examples: list[doctest.Example], example_globals: dict[str, Any]
) -> None:
    """Run `examples`, up to a statement that raises, on which the later ones may depend."""
    for example in examples:
        print(example.source.strip())
        expected = " ".join(example.want.split())
        if expected:
            print(f"  should be {expected}")
        try:
            _run_example(example.source, expected, example_globals)
        except (Exception, SystemExit) as error:
            print(f"  {_describe_exception(error)}")
            if not expected:
                return


def _run_example(source: str, expected: str, example_globals: dict[str, Any]) -> None:
    """Run `source`, and print its value if it has an `expected` one."""
    if "plt." in source:  # A slow import, for which a worker's globals give the fake matplotlib.
        exec("import matplotlib.pyplot as plt", example_globals)
    if expected:
        value = eval(compile(source, "<example>", "eval"), example_globals)
        print(f"  yours is  {format_actual_value(value, expected)}")
    else:
        exec(compile(source, "<example>", "exec"), example_globals)


def _describe_exception(error: BaseException) -> str:
    if isinstance(error, NotImplementedError):
        function_name = traceback.extract_tb(error.__traceback__)[-1].name
        return f"needs {function_name}, which still raises NotImplementedError"
    return f"raised    {format_exception_line(error)}"


def show_example_figures() -> None:
    """Open a window for each figure that the examples drew, if there is a display."""
    if "matplotlib.pyplot" not in sys.modules:
        return
    import matplotlib.pyplot as plt

    if not plt.get_fignums():
        return
    if plt.gcf().canvas.required_interactive_framework:
        plt.show()
    else:
        print("There is no display for the figures. To save your plots: grader show")
