"""The command lines of `grader new`, `init`, `handout`, `site` and `gradescope`."""

__lazy_modules__ = [
    "grader.learner.workspace_setup",
    "grader.packaging.gradescope",
    "grader.packaging.handout",
    "grader.packaging.scaffold",
    "grader.packaging.site.command",
    "grader.packaging.site.server",
]

from contextlib import nullcontext, suppress
from pathlib import Path

import click

from grader.cli_common import PATH, SEED, settings_option
from grader.learner.workspace_setup import create_workspace
from grader.packaging.gradescope import build_autograder
from grader.packaging.handout import build_handout
from grader.packaging.scaffold import create_exercise
from grader.packaging.site.command import build_site
from grader.packaging.site.server import SiteServer

_DEFAULT_PORT = 8250  # Fixed, because a browser keeps saved work for each origin separately.


@click.command("new")
@click.argument("name")
def run_new(name: str) -> None:
    """Start an exercise of your own here, or copy one of the kit's to change it."""
    paths = create_exercise(Path.cwd(), name)
    exercise_prefix = paths[0].name.partition("_")[0]
    click.echo(f"Wrote {', '.join(path.as_posix() for path in paths)}")
    click.echo(f"Edit them, and run: pytest grader --submission solutions -k {exercise_prefix}")


@click.command("init")
@click.argument("directory", metavar="DIR", type=PATH)
def run_init(directory: Path) -> None:
    """Make a workspace with the exercises in it."""
    if skipped_paths := create_workspace(directory):
        click.echo(f"Kept the existing files: {', '.join(path.name for path in skipped_paths)}")
    click.echo(f"The workspace is ready. Go to {directory}, and run: pytest grader")


@click.command("handout")
@click.argument("directory", metavar="DIR", type=PATH)
@settings_option
def run_handout(directory: Path, settings: Path | None) -> None:
    """Make a directory for a graded class, without the solutions."""
    for line in build_handout(directory, settings):
        click.echo(line)


@click.command("site")
@click.argument("directory", metavar="DIR", type=PATH)
@click.option("--solutions", is_flag=True, help="Include the solutions, for self-study.")
@click.option("--serve", is_flag=True, help="Then serve the site, to this computer only.")
@click.option(
    "--port", type=click.IntRange(1, 65535), help=f"For --serve.  [default: {_DEFAULT_PORT}]"
)
@settings_option
def run_site(
    directory: Path, solutions: bool, serve: bool, port: int | None, settings: Path | None
) -> None:
    """Make a static website on which the course runs in a browser. It needs Node.js 26."""
    if port and not serve:
        raise click.UsageError("--port applies only with --serve.")
    # The port is bound first, so that a conflict is reported before the build.
    with SiteServer(directory, port or _DEFAULT_PORT) if serve else nullcontext() as server:
        for line in build_site(directory, settings, has_solutions=solutions):
            click.echo(line)
        if server:
            with suppress(KeyboardInterrupt):
                click.echo(f"Serving at {server.url} (press Ctrl+C to stop)")
                server.serve_forever()


@click.command("gradescope")
@click.argument("archive", metavar="ZIP", type=PATH)
@click.option("--seed", type=SEED, help="The seed of the test cases.  [default: random and secret]")
@settings_option
def run_gradescope(archive: Path, seed: int | None, settings: Path | None) -> None:
    """Make an autograder for Gradescope."""
    build_autograder(archive, seed, settings)
    click.echo(
        f"Wrote {archive}. It contains the solutions: upload it, and never put it in a public "
        "bundle."
    )
