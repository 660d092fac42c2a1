"""`grader.examples()` at the end of a stub: runs the examples of the file that calls it."""

from contextlib import chdir
from pathlib import Path
from typing import Any

from grader.data_files import change_to_data_directory
from grader.errors import InternalError, UserError
from grader.learner.workspace import find_workspace_root
from grader.models.answer_key import AnswerKey
from grader.models.names import get_top_level_name
from grader.sandbox.worker import examples


def run_module_examples(module_globals: dict[str, Any], argument: object = None) -> None:
    """Run the examples of the script with `module_globals`, or only those that `argument` names."""
    try:
        function_names = _select_module_functions(module_globals, argument)
        has_data = (_get_module_directory(module_globals) / "data").is_dir()
        data_files = _load_module_key(module_globals).data_files if has_data else {}
    except (UserError, InternalError) as error:
        print(error)
        return
    setup_docstring = module_globals.get("__doc__")
    with chdir(Path.cwd()):  # Restores the script's working directory afterwards.
        if data_files:
            change_to_data_directory(data_files)
        unwritten_names = examples.run_examples(function_names, module_globals, setup_docstring)
    if unwritten_names:
        print(examples.describe_unwritten_functions(unwritten_names, is_named=True))
        print("Fill in the next TODO, then run this file again.")


def _select_module_functions(module_globals: dict[str, Any], argument: object) -> list[str]:
    """Return the functions that `argument` names, or else the module's own, without its helpers."""
    if argument is not None:
        # These are slow imports, which a stub that has all its docstrings does not need.
        from grader.learner.names import resolve_name
        from grader.learner.session import select_functions

        key = _load_module_key(module_globals)
        if name := resolve_name(key, argument, module_globals):
            function_names = [function.name for function in select_functions(key, name)]
            if module_globals.keys().isdisjoint(map(get_top_level_name, function_names)):
                raise UserError(f"{name} is not in this file. Try: grader examples {name}")
            return function_names
    functions = {
        name: value
        for name, value in module_globals.items()
        if callable(value) and getattr(value, "__module__", None) == module_globals["__name__"]
    }
    if all(map(examples.has_examples, functions.values())):
        return list(functions)
    course_names = set(map(get_top_level_name, _load_module_key(module_globals).function_names))
    return [
        name
        for name, function in functions.items()
        if examples.has_examples(function) or name in course_names
    ]


def _get_module_directory(module_globals: dict[str, Any]) -> Path:
    return Path(module_globals.get("__file__", "script.py")).resolve().parent


def _load_module_key(module_globals: dict[str, Any]) -> AnswerKey:
    from grader.learner.session import load_workspace_key  # A slow import.

    directory = _get_module_directory(module_globals)
    return load_workspace_key(find_workspace_root(directory) or directory)
