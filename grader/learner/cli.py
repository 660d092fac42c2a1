"""The learner's commands in a terminal.

Each command imports the slow modules itself, after `prepare_for_grading`, so that the fork server
and this process import NumPy in parallel, and `grader --help` does not import it at all.
`__lazy_modules__` alone cannot ensure that, because a handout also runs on Python 3.13.
"""

__lazy_modules__ = [
    "grader.course",
    "grader.learner.workspace",
    "grader.learner.startup",
    "shutil",
]

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli_common import PATH, echo_lines, submission_option
from grader.course import find_course
from grader.errors import UserError
from grader.learner.startup import prepare_for_grading
from grader.learner.workspace import Workspace, find_workspace

if TYPE_CHECKING:
    from grader.grading.pipeline import SubmissionGrader
    from grader.models.answer_key import AnswerKey

_IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


name_argument = click.argument("name", required=False)
plot_arguments = click.argument("arguments", metavar="[NAME] [--OPTION NUMBER]...", nargs=-1)


def _load_key_and_name(
    workspace: Workspace, argument: str | None, allow_prerequisites: bool = True
) -> tuple["AnswerKey", str | None]:
    """Return the key, and the exact name of what the learner typed as `argument`."""
    from grader.learner.names import resolve_name
    from grader.learner.session import load_workspace_key

    key = load_workspace_key(workspace.root)
    return key, resolve_name(key, argument, allow_prerequisites=allow_prerequisites)


@contextmanager
def _open_grader_for_name(
    workspace: Workspace, argument: str | None, allow_prerequisites: bool = True
) -> Iterator[tuple["SubmissionGrader", str | None]]:
    """Yield a grader, and the name that `argument` identifies."""
    from grader.learner.session import open_grader

    key, name = _load_key_and_name(workspace, argument, allow_prerequisites)
    with open_grader(workspace, key) as grader:
        yield grader, name


@click.command("check")
@name_argument
@submission_option
def run_check(name: str | None, submission: Path | None) -> None:
    """Grade NAME, or show your progress and the next step."""
    prepare_for_grading()
    from grader.learner.check import format_course_summary, format_named_summary

    workspace = find_workspace(submission)
    with _open_grader_for_name(workspace, name) as (grader, name):
        echo_lines(format_named_summary(grader, name) if name else format_course_summary(grader))


@click.command("hint")
@name_argument
@submission_option
def run_hint(name: str | None, submission: Path | None) -> None:
    """Get the next hint, for NAME or your current problem."""
    from grader.learner.hint_cache import HintCache
    from grader.learner.hints import reveal_next_hint

    workspace = find_workspace(submission)
    cache = HintCache(workspace, name)  # By the name as typed, because resolving it needs NumPy.
    sequence = cache.read_sequence()
    if sequence is None:
        prepare_for_grading()
        from grader.learner.hint_builder import build_hint_sequence

        with _open_grader_for_name(workspace, name) as (grader, name):
            sequence = build_hint_sequence(grader, name)
        cache.write_sequence(sequence)
    echo_lines(sequence.heading + reveal_next_hint(workspace.root, sequence))


@click.command("debug")
@name_argument
@submission_option
def run_debug(name: str | None, submission: Path | None) -> None:
    """Step through the failing call, in pdb. Your code is not confined."""
    prepare_for_grading()
    from grader.learner.debug import debug_submission

    workspace = find_workspace(submission)
    debug_submission(workspace, *_load_key_and_name(workspace, name))


@click.command("examples")
@name_argument
@submission_option
def run_examples(name: str | None, submission: Path | None) -> None:
    """Run the examples in your docstrings. Your code is not confined."""
    prepare_for_grading()
    from grader.learner.submission_examples import run_submission_examples

    workspace = find_workspace(submission)
    run_submission_examples(workspace, *_load_key_and_name(workspace, name))


@click.command("watch")
@name_argument
@submission_option
def run_watch(name: str | None, submission: Path | None) -> None:
    """Grade on every save."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UserError("grader watch needs a terminal. To grade once, run: grader")
    prepare_for_grading()
    from grader.learner.watch import watch_workspace

    workspace = find_workspace(submission)
    watch_workspace(workspace, *_load_key_and_name(workspace, name))


@click.command("show", context_settings={"ignore_unknown_options": True})
@plot_arguments
@submission_option
@click.option("--out", type=PATH, help="Write this .png, .svg or .pdf file, and open no window.")
def run_show(arguments: tuple[str, ...], submission: Path | None, out: Path | None) -> None:
    """Plot your results beside the expected ones, and list the plot's options."""
    if out and out.suffix.lower() not in _IMAGE_SUFFIXES:
        raise UserError(f"{out} must end in .png, .svg or .pdf.")
    name, options = parse_show_arguments(arguments)
    prepare_for_grading()
    from grader.learner.show import show_figure

    workspace = find_workspace(submission)
    with _open_grader_for_name(workspace, name, allow_prerequisites=False) as (grader, name):
        lines = show_figure(grader, workspace, name, options, output_path=out)
    for line in lines:
        click.echo(line)


@click.command("explore", context_settings={"ignore_unknown_options": True})
@plot_arguments
@submission_option
def run_explore(arguments: tuple[str, ...], submission: Path | None) -> None:
    """Plot your results with a slider for each option."""
    name, options = parse_show_arguments(arguments)
    prepare_for_grading()
    from grader.learner.explore import explore_figure

    workspace = find_workspace(submission)
    with _open_grader_for_name(workspace, name, allow_prerequisites=False) as (grader, name):
        lines = explore_figure(grader, workspace, name, options)
    for line in lines:
        click.echo(line)


def parse_show_arguments(arguments: Iterable[str]) -> tuple[str | None, dict[str, float]]:
    """Return the exercise or function name in `arguments`, and the plot options by name.

    An option is `--steps 5`, `--steps=5`, or `steps=5` as in a notebook. click cannot parse the
    options, because the answer key defines them.
    """
    name = None
    options = {}
    tokens = (argument.removesuffix(",") for argument in arguments)  # As in `a=1, b=2`.
    for token in tokens:
        option_name, separator, value = token.partition("=")
        if option_name and (separator or token.startswith("--")):
            try:
                number = float(value or next(tokens, ""))
            except ValueError:
                raise UserError(f"{option_name} needs a number after it, such as 0.5.") from None
            options[option_name.removeprefix("--").replace("-", "_")] = number
        elif name:
            raise UserError(
                f"Pass one exercise, not both {name} and {token}. "
                "Write an option as --OPTION NUMBER or OPTION=NUMBER."
            )
        else:
            name = token
    return name, options


@click.command("solution")
@name_argument
@submission_option
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def run_solution(name: str | None, submission: Path | None, yes: bool) -> None:
    """Show your function beside the reference solution, and explain the idea."""
    prepare_for_grading()
    from grader.learner.solution import format_solutions, is_unsolved, select_solutions

    workspace = find_workspace(submission)
    with _open_grader_for_name(workspace, name) as (grader, name):
        functions = select_solutions(grader, name)
        if not yes and is_unsolved(grader, functions[0]):
            click.confirm(
                f"Your {functions[0].name} is not correct yet, and grader hint can help. "
                "Show the solution?",
                abort=True,
            )
        echo_lines(format_solutions(grader, functions, shutil.get_terminal_size().columns))


@click.command("notebook")
@click.argument("path", type=PATH, required=False)
def run_notebook(path: Path | None) -> None:
    """Write the course as a notebook: exercises/workbook.ipynb."""
    from grader.learner import workbook
    from grader.learner.session import load_workspace_key

    workspace = find_workspace()
    course = find_course(workspace.root)
    exercises_directory = workspace.submission_path
    path = path or exercises_directory / workbook.WORKBOOK_FILE_NAME

    def get_stub_path(file_name: str) -> Path:
        """Return the workspace's copy of a stub or a lesson, or else the course's."""
        workspace_copy = exercises_directory / file_name
        return workspace_copy if workspace_copy.exists() else course.get_stub_path(file_name)

    key = load_workspace_key(workspace.root)
    if answers_path := workbook.write_answers_file(key, exercises_directory):
        click.echo(f"Wrote {answers_path}, for written answers if you work in the .py files.")
    workbook.write_workbook(workbook.build_workbook_cells(key, get_stub_path), path)
    click.echo(f"Wrote {path}\nOpen it in Jupyter or your editor, with this environment's Python.")
