"""The `grader` command: its error handling, and the list of its subcommands.

The subcommands are defined in the cli.py of learner/, batch/ and packaging/. None of those imports
NumPy until a command runs, so that `grader --help` is instant.
"""

import atexit
import gc
import io
import os
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from grader.cli_common import ExitCode, exit_with_error, submission_option
from grader.errors import InternalError, UserError
from grader.learner import cli as learner_cli
from grader.paths import PACKAGE_DIRECTORY


class _CommandGroup(click.Group):
    """Lists commands in the order in which they were added, and reports errors as messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            exit_with_error(f"Error: {error}", ExitCode.USER_ERROR)
        except InternalError as error:
            exit_with_error(
                f"Internal error in the grader, not in a submission. {error}",
                ExitCode.INTERNAL_ERROR,
            )
        except BrokenPipeError:
            raise  # click exits quietly on this one.
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else error
            exit_with_error(
                f"Error: {cause}. Fix that, and run the command again.", ExitCode.USER_ERROR
            )


def _format_warning(message: Warning | str, *origin: object, **keywords: object) -> str:
    """Return `message` without the file and line of the grader that issued it."""
    return f"Warning: {message}\n"


@click.group(
    cls=_CommandGroup, invoke_without_command=True, context_settings={"max_content_width": 99}
)
@submission_option
@click.pass_context
def main(context: click.Context, submission: Path | None) -> None:
    """Learn by writing it, and grade it. With no command: your progress, and the next step.

    A command's NAME is optional. It is a function's name, or an exercise's name or number.
    """
    # The grader's own arrays are tiny, and starting BLAS threads takes longer than using them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # Python then skips its last collections, of every module's objects.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    warnings.formatwarning = _format_warning
    if not context.invoked_subcommand:
        context.invoke(learner_cli.run_check, submission=submission)
    elif submission:
        raise click.UsageError("Put --submission after the command's name.")


main.add_command(learner_cli.run_check)
main.add_command(learner_cli.run_hint)
main.add_command(learner_cli.run_debug)
main.add_command(learner_cli.run_examples)
main.add_command(learner_cli.run_watch)
main.add_command(learner_cli.run_show)
main.add_command(learner_cli.run_explore)
main.add_command(learner_cli.run_solution)
main.add_command(learner_cli.run_notebook)

# A handout has no batch/ or packaging/, and so has only the learner's commands.
if (PACKAGE_DIRECTORY / "batch" / "cli.py").exists():
    from grader.batch import cli as batch_cli
    from grader.packaging import cli as packaging_cli

    main.add_command(packaging_cli.run_new)
    main.add_command(packaging_cli.run_init)
    main.add_command(batch_cli.run_grade)
    main.add_command(packaging_cli.run_handout)
    main.add_command(packaging_cli.run_site)
    main.add_command(packaging_cli.run_gradescope)
