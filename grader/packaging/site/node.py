"""Installs the pinned npm packages, and runs Node.js with them."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.errors import InternalError, UserError
from grader.packaging.site.build_cache import compute_digest, ensure_cached_directory
from grader.paths import PACKAGE_DIRECTORY

WEB_DIRECTORY = PACKAGE_DIRECTORY / "web"
_MIN_NODE_VERSION = 26
_MANIFEST_NAMES = ("package.json", "package-lock.json")


def require_node() -> None:
    """Raise UserError unless npm and Node.js _MIN_NODE_VERSION or later are on the PATH."""
    if not (node_path := shutil.which("node")):
        cause = "`node` is not on the PATH"
    else:
        completed = subprocess.run([node_path, "--version"], capture_output=True, text=True)
        version = re.match(r"v(\d+)\S*", completed.stdout)
        if not version:
            cause = f"`{node_path} --version` printed no version"
        elif int(version[1]) < _MIN_NODE_VERSION:
            cause = f"{node_path} is {version[0]}"
        elif not shutil.which("npm"):
            cause = "`npm` is not on the PATH"
        else:
            return
    raise UserError(
        f"`grader site` needs Node.js {_MIN_NODE_VERSION} or later, with npm, but {cause}. "
        "Install it from https://nodejs.org. No other command needs it."
    )


def install_npm_packages() -> Path:
    """Return a cached directory whose node_modules/ has the packages of package-lock.json."""
    manifests = {name: (WEB_DIRECTORY / name).read_bytes() for name in _MANIFEST_NAMES}

    def run_npm(directory: Path) -> None:
        for name, content in manifests.items():
            (directory / name).write_bytes(content)
        # esbuild's executable is an optional dependency, which the user's settings may omit.
        options = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"]
        completed = _run_program(["npm", "ci", *options], directory)
        if completed.returncode:
            raise UserError(
                "npm could not install the site's packages. Check the network and npm's registry "
                f"setting, and run the command again.\n{completed.stderr.strip()}"
            )
        # npm ignores a failed download of an optional dependency.
        if not any(directory.glob("node_modules/@esbuild/*/package.json")):
            raise UserError("npm could not download esbuild's executable. Run the command again.")

    return ensure_cached_directory(f"npm-{compute_digest(*manifests.values())}", run_npm)


@contextmanager
def create_node_project(npm_directory: Path, files: Mapping[str, bytes]) -> Iterator[Path]:
    """Yield a temporary directory that has `files`.

    It is inside `npm_directory`, so that its imports resolve to the pinned packages.
    """
    with tempfile.TemporaryDirectory(dir=npm_directory, prefix="project-") as directory:
        for relative_path, content in files.items():
            write_atomically(Path(directory, relative_path), content)
        yield Path(directory)


def run_node(arguments: list[str], directory: Path) -> None:
    """Run `node` with `arguments` in `directory`. Raise InternalError if it fails."""
    completed = _run_program(["node", *arguments], directory)
    if completed.returncode:
        raise InternalError(f"`node {arguments[0]}` failed in {directory}:\n{completed.stderr}")


def _run_program(command: list[str], directory: Path) -> subprocess.CompletedProcess[str]:
    name, *arguments = command
    return subprocess.run(
        [shutil.which(name) or name, *arguments],  # On Windows, npm is npm.cmd.
        cwd=directory,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
