"""Collects the licenses of the third-party code and the font that a site contains."""

import json
import sysconfig
import zipfile
from importlib import metadata
from pathlib import Path

from grader.packaging.site.runtime import PURE_PYTHON_DISTRIBUTIONS

# Pyodide's npm package has no license file.
_PYODIDE_NOTICE = """\
Pyodide is subject to the terms of the Mozilla Public License, v. 2.0, which you can obtain at
https://mozilla.org/MPL/2.0/. Its source code is at https://github.com/pyodide/pyodide.

It contains Python (https://docs.python.org/3/license.html) and the runtime of Emscripten
(https://github.com/emscripten-core/emscripten/blob/main/LICENSE). This site has Python's standard
library as bytecode, and is otherwise unmodified Pyodide."""


def collect_licenses(
    npm_directory: Path, npm_package_names: list[str], wheel_paths: list[Path]
) -> bytes:
    """Return one text file with a section for each license."""
    modules_directory = npm_directory / "node_modules"
    text_by_title = {_get_npm_title(modules_directory / "pyodide"): _PYODIDE_NOTICE.encode()}
    for path in Path(sysconfig.get_path("stdlib")).glob("LICENSE.txt"):
        text_by_title["Python"] = path.read_bytes()
    for name in npm_package_names:
        for path in (modules_directory / name).glob("LICENSE*"):
            text_by_title[_get_npm_title(path.parent)] = path.read_bytes()
    for wheel_path in wheel_paths:
        with zipfile.ZipFile(wheel_path) as wheel:
            for name in wheel.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    text_by_title[name] = wheel.read(name)
    for name in PURE_PYTHON_DISTRIBUTIONS:
        for file in metadata.files(name) or []:
            if file.name.startswith("LICENSE"):
                text_by_title[file.as_posix()] = file.read_binary()
    return b"\n\n".join(
        f"======== {title} ========\n\n".encode() + text.strip() + b"\n"
        for title, text in text_by_title.items()
    )


def _get_npm_title(package_directory: Path) -> str:
    """Return the name and the version of the npm package in `package_directory`."""
    manifest = json.loads((package_directory / "package.json").read_bytes())
    return f"{manifest['name']} {manifest['version']}"
