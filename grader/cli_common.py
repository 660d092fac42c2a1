"""The parameter types, options and output functions that the `grader` subcommands share."""

__lazy_modules__ = ["grader.escaping"]

import sys
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import NoReturn

import click

from grader.escaping import escape_control_characters
from grader.reporting.styled_line import StyledLine

PATH = click.Path(path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
SEED = click.IntRange(0, 2**63 - 1)

submission_option = click.option(
    "--submission",
    type=PATH,
    help="A directory, .py file or notebook to use instead of exercises/.",
)
settings_option = click.option(
    "--settings",
    type=EXISTING_FILE,
    help="The settings file.  [default: grader.toml, if there is one]",
)


class ExitCode(IntEnum):
    """The exit status of a command that did not complete."""

    USER_ERROR = 2
    INTERNAL_ERROR = 3
    INTERRUPTED = 130  # 128 + SIGINT, as a shell reports it.


def echo_lines(lines: Iterable[StyledLine]) -> None:
    for line in lines:
        click.secho(line.text, fg=line.color)


def exit_with_error(message: str, exit_code: ExitCode) -> NoReturn:
    """Print `message`, which may quote untrusted text, to stderr, and exit with `exit_code`."""
    click.echo(escape_control_characters(message, keep_newlines=True), err=True)
    sys.exit(exit_code.value)
