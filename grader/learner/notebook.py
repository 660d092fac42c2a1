"""The learner's commands in a Jupyter kernel, which `grader/__init__.py` exposes.

The notebook's cells are run again in the sandbox, like those of any other notebook. So the result
is the one that the saved notebook would get, and an endless loop cannot hang the kernel.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Concatenate

from IPython.display import display

from grader.errors import InternalError, UserError
from grader.grading.pipeline import SubmissionGrader
from grader.learner import (
    check,
    debug,
    hint_builder,
    hints,
    notebook_plots,
    session,
    show,
    solution,
)
from grader.learner.command_syntax import rewrite_commands
from grader.learner.kernel_data import prepare_kernel_data
from grader.learner.kernel_history import get_shell
from grader.learner.kernel_notebook import build_kernel_submission
from grader.learner.names import resolve_name
from grader.learner.workspace import find_workspace_root
from grader.models.answer_key import AnswerKey, Limits
from grader.models.names import get_top_level_name
from grader.paths import BUNDLED_KEY_PATH, KIT_DIRECTORY
from grader.reporting.function_feedback import format_failure, is_started, needs_attention
from grader.reporting.html import get_template
from grader.reporting.progress import (
    ResultsByName,
    format_next_step,
    format_progress,
    format_questions,
)
from grader.reporting.styled_line import StyledLine
from grader.sandbox.preflight import open_learner_sandbox
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.worker import examples

_OUTPUT_COLUMNS = 130

# These stay open between commands, so that only the first one waits for a fork server to start.
_open_sandboxes: dict[Limits, Sandbox] = {}


type _Command[**P] = Callable[Concatenate[SubmissionGrader, str | None, P], None]


def _define_command[**P](
    command_name: str, allow_prerequisites: bool = True
) -> Callable[[_Command[P]], Callable[Concatenate[object, P], None]]:
    """Return a decorator that passes a grader of the kernel's cells, and the resolved name.

    The decorated command takes the learner's argument in place of those two, and prints an error
    as one line, without a traceback.
    """

    def decorate_command(command: _Command[P]) -> Callable[Concatenate[object, P], None]:
        def run_command(argument: object, /, *args: P.args, **kwargs: P.kwargs) -> None:
            shell = get_shell()
            if shell is None:
                print(
                    f"grader.{command_name}() works in a notebook. In a terminal, run: "
                    f"grader {command_name}"
                )
                return
            try:
                key = session.load_workspace_key(_find_root())
                name = resolve_name(
                    key, argument, shell.user_ns, allow_prerequisites=allow_prerequisites
                )
                command(_create_grader(key), name, *args, **kwargs)
            except UserError as error:
                print(rewrite_commands(str(error)))
            except (KeyboardInterrupt, InternalError) as error:
                _close_sandboxes()  # One may be in the middle of a request.
                if str(error):
                    print(f"The grader failed, not your code. {error} Try again.")
                else:
                    print("Stopped.")

        return run_command

    return decorate_command


@_define_command("check")
def run_check(grader: SubmissionGrader, name: str | None) -> None:
    """Display the results and plots of `name`, or with no name all failures and the progress."""
    results = check.check_functions(grader, name)
    displayed_results = {
        function_name: result
        for function_name, result in results.items()
        if name or needs_attention(result)
    }
    if displayed_results:
        _display_results(grader, displayed_results)
    _print_lines(check.format_notes(grader.collect_notes()))
    if name is None:
        _print_lines(format_progress(grader.key, results) + format_questions(grader.key.questions))
        _print_lines([_format_notebook_next_step(grader, results)])
    elif grader.key.find_function(name) not in grader.key.prerequisites:
        _print_lines(check.format_exercise_score(grader.key, name, results))
        notebook_plots.display_check_plots(grader, name)


@_define_command("hint")
def run_hint(grader: SubmissionGrader, name: str | None) -> None:
    sequence = hint_builder.build_hint_sequence(grader, name)
    _print_lines(sequence.heading + hints.reveal_next_hint(_find_root(), sequence))


@_define_command("show", allow_prerequisites=False)
def run_show(
    grader: SubmissionGrader, name: str | None, option_values: Mapping[str, float]
) -> None:
    notebook_plots.display_plots(grader, show.resolve_plot_name(grader, name), option_values)


@_define_command("explore", allow_prerequisites=False)
def run_explore(
    grader: SubmissionGrader, name: str | None, option_values: Mapping[str, float]
) -> None:
    name = show.resolve_plot_name(grader, name)
    notebook_plots.display_sliders(
        grader, name, redraw=lambda values: run_show(name, values), initial_values=option_values
    )


@_define_command("solution")
def run_solution(grader: SubmissionGrader, name: str | None, is_confirmed: bool) -> None:
    functions = solution.select_solutions(grader, name)
    if not is_confirmed and solution.is_unsolved(grader, functions[0]):
        raise UserError(
            f"Your {functions[0].name} is not correct yet. To see the solution anyway: "
            f"grader solution {functions[0].name} --yes"
        )
    _print_lines(solution.format_solutions(grader, functions, _OUTPUT_COLUMNS))


@_define_command("examples")
def run_examples(grader: SubmissionGrader, name: str | None) -> None:
    """Run the examples of `name`, or of every function, on the kernel's own definitions."""
    namespace = get_shell().user_ns
    function_names = [function.name for function in session.select_functions(grader.key, name)]
    load_result = session.include_unchanged_code(grader).runner.load_result
    stub_names = load_result.stubs.keys() - load_result.definitions.keys()
    skipped_names = examples.run_examples(function_names, namespace, stub_names=stub_names)
    if skipped_names and namespace.keys().isdisjoint(map(get_top_level_name, function_names)):
        print(f"Run the cell that defines {function_names[0]} first.")
    elif skipped_names:
        print(examples.describe_unwritten_functions(skipped_names, is_named=name is not None))


@_define_command("debug")
def run_debug(grader: SubmissionGrader, name: str | None) -> None:
    """Debug the first failing call of `name`, or of the first function that fails.

    It calls the kernel's own definition of the function, under IPython's debugger.
    """
    function, case = debug.find_case_to_debug(session.include_unchanged_code(grader), name)
    shell = get_shell()
    top_level_name = get_top_level_name(function.name)
    if top_level_name not in shell.user_ns:
        raise UserError(f"Run the cell that defines {top_level_name} first.")
    debug.run_in_debugger(grader.key, shell.user_ns, function, case)


def run_prepare_data(namespace: dict[str, Any]) -> None:
    """Make the course's data files readable by code whose globals are `namespace`."""
    try:
        prepare_kernel_data(session.load_workspace_key(_find_root()).data_files, namespace)
    except (UserError, InternalError, OSError) as error:
        print(error)


def _create_grader(key: AnswerKey) -> SubmissionGrader:
    if key.limits not in _open_sandboxes:
        _open_sandboxes[key.limits] = open_learner_sandbox(key.limits)
    submission = build_kernel_submission(
        [*dict.fromkeys(map(get_top_level_name, key.function_names))]
    )
    return SubmissionGrader(key, submission, _open_sandboxes[key.limits])


def _close_sandboxes() -> None:
    """Close the sandboxes that are kept open between commands, so that the next starts afresh."""
    while _open_sandboxes:
        _, sandbox = _open_sandboxes.popitem()
        sandbox.close()


def _find_root() -> Path:
    """Return the workspace's root, or that of a handout imported from elsewhere, as on Colab."""
    root = find_workspace_root(Path.cwd()) or Path.cwd()
    if (KIT_DIRECTORY / BUNDLED_KEY_PATH).exists() and not (root / BUNDLED_KEY_PATH).exists():
        return KIT_DIRECTORY
    return root


def _format_notebook_next_step(grader: SubmissionGrader, results: ResultsByName) -> StyledLine:
    """Return the next step, which for a function with no cell in the kernel is to run that cell."""
    function = session.find_next_function(grader, results)
    if function:
        result = results[function.name]
        has_cell = is_started(result) or function.name in grader.runner.load_result.stubs
        if not has_cell and not needs_attention(result):
            return StyledLine(f"Next: {result.message}")
    return format_next_step(grader.key, results, function)


def _display_results(grader: SubmissionGrader, results: ResultsByName) -> None:
    """Display `results` as HTML with collapsible hints, and as plain text."""
    template_rows = []
    text_lines = []
    for name, result in results.items():
        function = grader.key.get_function(name)
        sentences = check.describe_result(grader, function, result)
        template_rows.append((result, sentences, hint_builder.collect_hints(grader, function)))
        if needs_attention(result):
            text_lines += [line.text for line in format_failure(result)]
        else:
            text_lines.append(" ".join(sentences))
    html = get_template("check.html").render(results=template_rows)
    mime_bundle = {
        "text/plain": rewrite_commands("\n".join(text_lines)),
        "text/html": rewrite_commands(html),
    }
    display(mime_bundle, raw=True)


def _print_lines(lines: Iterable[StyledLine]) -> None:
    for line in lines:
        print(rewrite_commands(line.text))
