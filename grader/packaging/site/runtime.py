"""Builds the files that run the engine in a browser: Pyodide, and the packages as bytecode."""

import gzip
import io
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from importlib import metadata
from pathlib import Path

from grader.packaging.bundle import list_package_files
from grader.packaging.site.build_cache import compute_digest, ensure_cached_directory
from grader.packaging.site.node import WEB_DIRECTORY, create_node_project, run_node
from grader.packaging.site.wheels import PYTHON_VERSION
from grader.paths import PACKAGE_DIRECTORY

# These are copied from the build's environment. MarkupSafe has no wheel for a browser, but it
# runs without its C extension.
PURE_PYTHON_DISTRIBUTIONS = ("jinja2", "markupsafe")
_PYODIDE_FILE_BY_ROLE = {
    "loader": "pyodide.mjs",
    "glue": "pyodide.asm.mjs",
    "wasm": "pyodide.asm.wasm",
}
_COMPILER_NAME = "compile_bytecode.js"
_STANDARD_LIBRARY_PATH = f"/lib/python{PYTHON_VERSION.replace('.', '')}.zip"
_SITE_PACKAGES_PATH = f"/lib/python{PYTHON_VERSION}/site-packages"
_UNUSED_WHEEL_PATTERNS = """*/tests/* numpy/f2py/* numpy/_pyinstaller/* */_examples/* */include/*
*.dist-info/licenses/* *.pyi *.a *.c *.pxd *_tests.*.so */_simd.*.so""".split()
_COMPRESSION_LEVEL = 6  # Level 9 takes several times as long, and saves under 1%.


def build_runtime_files(npm_directory: Path, wheel_paths: list[Path]) -> dict[str, bytes]:
    """Return the compressed files that src/engine.js loads, by role, except for the key."""
    pyodide_directory = npm_directory / "node_modules" / "pyodide"
    files = {
        role: (pyodide_directory / name).read_bytes()
        for role, name in _PYODIDE_FILE_BY_ROLE.items()
    }
    standard_library = _read_zip(pyodide_directory / "python_stdlib.zip")
    files["stdlib"] = _build_stored_zip(
        _compile_modules(standard_library, _STANDARD_LIBRARY_PATH, npm_directory)
    )
    # These are compiled separately, so that a change of the engine keeps the libraries cached.
    libraries = _compile_modules(_read_libraries(wheel_paths), _SITE_PACKAGES_PATH, npm_directory)
    engine = _compile_modules(_read_engine(), _SITE_PACKAGES_PATH, npm_directory)
    files["packages"] = _build_stored_zip(libraries | engine)
    return {role: _compress_with_cache(content) for role, content in files.items()}


def compress_file(content: bytes) -> bytes:
    """Return `content` in gzip format. The page decompresses it, because a host may not."""
    return gzip.compress(content, _COMPRESSION_LEVEL, mtime=0)


def _compress_with_cache(content: bytes) -> bytes:
    """Return `compress_file(content)`, which takes seconds for the runtime's files."""
    file_name = "content.gz"

    def write_file(directory: Path) -> None:
        (directory / file_name).write_bytes(compress_file(content))

    cached_directory = ensure_cached_directory(f"gzip-{compute_digest(content)}", write_file)
    return (cached_directory / file_name).read_bytes()


def _read_engine() -> dict[str, bytes]:
    return {
        path.relative_to(PACKAGE_DIRECTORY.parent).as_posix(): path.read_bytes()
        for path in list_package_files(has_browser_package=True)
    }


def _read_libraries(wheel_paths: list[Path]) -> dict[str, bytes]:
    """Return the files of the engine's dependencies, by their paths in site-packages."""
    files = {
        name: content
        for wheel_path in wheel_paths
        for name, content in _read_zip(wheel_path).items()
        if not any(fnmatchcase(name, pattern) for pattern in _UNUSED_WHEEL_PATTERNS)
    }
    for distribution_name in PURE_PYTHON_DISTRIBUTIONS:
        package_directory = Path(
            str(metadata.distribution(distribution_name).locate_file(distribution_name))
        )
        for path in sorted(package_directory.rglob("*.py")):
            files[path.relative_to(package_directory.parent).as_posix()] = path.read_bytes()
    return files


def _compile_modules(
    files: Mapping[str, bytes], install_path: str, npm_directory: Path
) -> dict[str, bytes]:
    """Return `files` with each NAME.py replaced by NAME.pyc, which a browser imports faster.

    `install_path` is the directory that `files` have in the browser.
    """
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    inputs = {
        _COMPILER_NAME: (WEB_DIRECTORY / _COMPILER_NAME).read_bytes(),
        "sources.zip": _build_stored_zip(sources),
    }

    def run_compiler(output_directory: Path) -> None:
        with create_node_project(npm_directory, inputs) as directory:
            run_node([_COMPILER_NAME, install_path], directory)
            (directory / "bytecode.zip").move_into(output_directory)

    digest = compute_digest(npm_directory.name.encode(), install_path.encode(), *inputs.values())
    cached_directory = ensure_cached_directory(f"bytecode-{digest}", run_compiler)
    other_files = {name: content for name, content in files.items() if name not in sources}
    return other_files | _read_zip(cached_directory / "bytecode.zip")


def _read_zip(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _build_stored_zip(files: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip archive of `files`, uncompressed because gzip is applied to it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()
