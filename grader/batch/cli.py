"""The command line of `grader grade`."""

__lazy_modules__ = [
    "grader.answer_key.builder_process",
    "grader.batch.command",
    "grader.sandbox.launcher",
]

from contextlib import nullcontext
from typing import Any

import click

from grader.answer_key.builder_process import prestart_key_builder
from grader.batch.command import grade_class, grade_one_learner
from grader.batch.options import GradeOptions
from grader.batch.output_directory import KEY_FILE_NAME
from grader.cli_common import (
    EXISTING_FILE,
    EXISTING_PATH,
    PATH,
    SEED,
    ExitCode,
    echo_lines,
    exit_with_error,
    settings_option,
)
from grader.errors import InternalError
from grader.sandbox.launcher import prestart_fork_server


@click.command("grade")
@click.argument("submissions", type=EXISTING_PATH)
@click.option("--out", metavar="DIR", type=PATH, required=True, help="The output directory.")
@click.option(
    "--jobs",
    type=click.IntRange(1),
    help="The number of submissions to grade in parallel.  [default: one per core]",
)
@click.option("--seed", type=SEED, help="The seed of the first run.  [default: random and secret]")
@click.option("--only", metavar="WHO", help="Show one learner's grade in full, and change nothing.")
@click.option("--add", is_flag=True, help="Add late submissions, and keep all other results.")
@click.option("--replace", is_flag=True, help="Replace the results stored in the output directory.")
@click.option(
    "--gradebook",
    metavar="CSV",
    type=EXISTING_FILE,
    help="The gradebook export from which to write upload.csv.",
)
@click.option("--column", help="The gradebook's column to fill, if it has several.")
@click.option("--overwrite-grades", is_flag=True, help="Also replace grades set on the platform.")
@settings_option
@click.option("--trusted", is_flag=True, help="Grade even where code cannot be confined.")
def run_grade(**parameters: Any) -> None:
    """Grade a class: a directory, or a learning platform's download."""
    options = GradeOptions(**parameters)
    needs_key = not (options.out / KEY_FILE_NAME).exists()
    try:
        # Both start before the first use of `grade_class`, which triggers the slow imports.
        with prestart_key_builder() if needs_key else nullcontext():
            prestart_fork_server()
            grade = grade_class if options.only is None else grade_one_learner
            summary_lines, ungraded_count = grade(options)
    except KeyboardInterrupt:
        exit_with_error(
            "\nInterrupted. Run the same command again to resume.", ExitCode.INTERRUPTED
        )
    echo_lines(summary_lines)
    if ungraded_count:
        raise InternalError(
            f"{ungraded_count} of the submissions could not be graded. "
            "Run the command again to retry them."
        )
