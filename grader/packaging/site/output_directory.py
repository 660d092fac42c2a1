"""Writes a site to its directory, in an order that keeps the site there usable at every step."""

from collections.abc import Mapping
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.errors import UserError
from grader.packaging.site.assets import ASSETS_DIRECTORY_NAME

PAGE_FILE_NAME = "index.html"
OFFLINE_WORKER_FILE_NAME = "offline_worker.js"
_MARKER_FILE_NAME = ".grader-site"
_MARKER_TEXT = (
    f"`grader site` wrote this site. A rebuild replaces all of {ASSETS_DIRECTORY_NAME}/.\n"
)


def require_site_directory(directory: Path) -> None:
    """Raise UserError unless `directory` is new, is empty, or has an earlier site."""
    if not directory.exists() or (directory / _MARKER_FILE_NAME).is_file():
        return
    if not directory.is_dir() or any(directory.iterdir()):
        raise UserError(
            f"{directory} is neither an empty directory nor an earlier site, and was not changed. "
            "Choose a new directory."
        )


def write_site(directory: Path, files: Mapping[str, bytes]) -> None:
    """Write `files`, which are by relative path, and delete the assets of any earlier build."""
    require_site_directory(directory)
    directory.mkdir(parents=True, exist_ok=True)
    (directory / _MARKER_FILE_NAME).write_text(_MARKER_TEXT, "utf-8")
    assets_directory = directory / ASSETS_DIRECTORY_NAME
    assets_directory.mkdir(exist_ok=True)
    # No asset overwrites a different one, so replacing the page switches to the new build at once.
    last_names = [PAGE_FILE_NAME, OFFLINE_WORKER_FILE_NAME]
    for relative_path in [*sorted(files.keys() - last_names), *last_names]:
        write_atomically(directory / relative_path, files[relative_path], assets_directory)
    for parent, _, file_names in assets_directory.walk(top_down=False):
        for path in (parent / name for name in file_names):
            if path.relative_to(directory).as_posix() not in files:
                path.unlink()
        if not any(parent.iterdir()):
            parent.rmdir()
