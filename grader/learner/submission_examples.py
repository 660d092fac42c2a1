"""`grader examples` in a terminal: loads the submission, unconfined, and runs its examples."""

import ast
from collections import defaultdict

from grader.learner.session import include_unchanged_code, open_grader, select_functions
from grader.learner.unconfined import load_unconfined
from grader.learner.workspace import Workspace
from grader.models.answer_key import AnswerKey
from grader.models.grade import FunctionResult
from grader.models.names import get_top_level_name
from grader.models.submission import SourceFile
from grader.reporting.function_feedback import format_failure, needs_attention
from grader.sandbox.worker import examples


def run_submission_examples(workspace: Workspace, key: AnswerKey, name: str | None) -> None:
    """Run the examples of the function or exercise `name`, or of every function."""
    with open_grader(workspace, key) as strict_grader:
        grader = include_unchanged_code(strict_grader)
        functions = select_functions(grader.key, name)
        definitions = grader.runner.load_result.definitions
        unloaded_results = {
            function.name: grader.grade_without_search(function)
            for function in functions
            if function.name not in definitions or definitions[function.name].load_error
        }
        loaded_names = [
            function.name for function in functions if function.name not in unloaded_results
        ]
        load_options = grader.runner.select_load_options(loaded_names)
        load_request = grader.runner.client.build_load_request(load_options)

    if loaded_names:
        submission = load_unconfined(workspace, load_request, key.data_files)
        names_by_source = defaultdict(list)
        for function_name in loaded_names:
            source_index = submission.selected_bindings[
                get_top_level_name(function_name)
            ].source_index
            names_by_source[source_index].append(function_name)
        for source_index, function_names in names_by_source.items():
            namespace = submission.execution.namespaces[source_index] | submission.functions
            docstring = _get_module_docstring(load_request.sources[source_index])
            examples.run_examples(function_names, namespace, docstring)
    _print_unloaded_functions(unloaded_results, is_named=name is not None)
    examples.show_example_figures()


def _get_module_docstring(source: SourceFile) -> str | None:
    try:
        return ast.get_docstring(ast.parse(source.cells[0]))
    except (SyntaxError, ValueError):
        return None


def _print_unloaded_functions(results: dict[str, FunctionResult], is_named: bool) -> None:
    """Print why each function has no examples to run: a syntax error, say, or it is unwritten."""
    for result in filter(needs_attention, results.values()):
        for line in format_failure(result, include_hint=False):
            print(line.text)
    if unwritten_names := [name for name, result in results.items() if not needs_attention(result)]:
        print(examples.describe_unwritten_functions(unwritten_names, is_named))
