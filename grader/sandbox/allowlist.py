"""The paths that learner code may read: Python, the allowed packages and their shared libraries."""

import importlib
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.paths import KIT_DIRECTORY, PACKAGE_DIRECTORY

# NumPy, matplotlib and the dependencies of matplotlib.
_DEFAULT_PACKAGE_NAMES = """numpy matplotlib mpl_toolkits PIL contourpy cycler dateutil fontTools
kiwisolver packaging pyparsing""".split()


class Allowlist(NamedTuple):
    """Paths with their symlinks resolved. The longest that contains a file decides its access."""

    library_directories: set[Path]  # Readable: the standard library and shared libraries.
    hidden_paths: set[Path]  # Unreadable: the kit, the course and site-packages.
    package_paths: set[Path]  # Readable: the allowed packages, usually inside a hidden path.


def build_allowlist(
    library_directories: Iterable[Path], imports: list[str], hidden_directories: list[str]
) -> Allowlist:
    """Return the allowlist for this interpreter.

    It allows the standard library, `library_directories`, the default packages, and the packages
    `imports` with their dependencies. It hides `hidden_directories`, the kit and other packages.
    """
    stdlib_directory = Path(sysconfig.get_path("stdlib")).resolve()
    directories = {stdlib_directory, *(directory.resolve() for directory in library_directories)}

    if imports:  # pandas and others read the system's time zone database.
        time_zone_paths = (sysconfig.get_config_var("TZPATH") or "").split(os.pathsep)
        directories.update(Path(path).resolve() for path in time_zone_paths if path)

    hidden_paths = {KIT_DIRECTORY, PACKAGE_DIRECTORY, stdlib_directory / "site-packages"}
    hidden_paths.update(map(Path, hidden_directories))
    hidden_paths.update(Path(entry) for entry in sys.path if entry.endswith("-packages"))
    for directory in directories:
        hidden_paths.update(directory.glob("python*/*-packages"))
    hidden_paths = {path.resolve() for path in hidden_paths}

    # A Python that is installed inside a hidden directory still needs its own libraries.
    python_directories = {stdlib_directory, Path(sys.base_prefix, "lib").resolve()}
    readable_directories = {
        directory
        for directory in directories
        if directory in python_directories
        or hidden_paths.isdisjoint([directory, *directory.parents])
    }
    return Allowlist(readable_directories, hidden_paths, _find_allowed_package_paths(imports))


def import_allowed_packages(imports: list[str]) -> None:
    """Import `imports` in advance, so that a large package does not use up a learner's timeout."""
    for name in imports:
        with suppress(Exception):  # The self-test reports a package that cannot be imported.
            importlib.import_module(name)


def _find_allowed_package_paths(imports: list[str]) -> set[Path]:
    """Return the paths of the default packages and of `imports`, unless one contains the kit."""
    package_names = {*_DEFAULT_PACKAGE_NAMES, *_include_dependencies(imports)}
    package_paths = {path for name in package_names for path in _find_package_paths(name)}
    for directory in (KIT_DIRECTORY, PACKAGE_DIRECTORY):
        package_paths -= {directory, *directory.parents}
    return package_paths


def _find_package_paths(package_name: str) -> Iterator[Path]:
    """Yield the paths that importing `package_name` reads, or none if it is not installed."""
    spec = importlib.util.find_spec(package_name)
    if spec is None:
        return
    directories = [Path(location) for location in spec.submodule_search_locations or []]
    # Some installers make a directory of symlinks to files that are stored elsewhere.
    symlink_targets = [path.resolve().parent for path in _find_init_files(directories)]
    for directory in directories + symlink_targets:
        yield directory.resolve()
        yield Path(f"{directory}.libs").resolve()  # Where a wheel keeps its shared libraries.
    if spec.origin and spec.has_location:
        yield Path(spec.origin).resolve()


def _find_init_files(directories: list[Path]) -> list[Path]:
    """Return the __init__.py files of a package, or for a namespace package, of its subpackages."""
    candidates = [directory / "__init__.py" for directory in directories]
    if init_files := [path for path in candidates if path.exists()]:
        return init_files
    return [path for directory in directories for path in directory.glob("*/__init__.py")]


def _include_dependencies(imports: list[str]) -> set[str]:
    """Return the import names of the packages `imports` and of their transitive dependencies."""
    if not imports:
        return set()
    from importlib import metadata  # It is slow to import, and most courses allow no packages.

    distributions_by_package = {
        package: set(map(_parse_distribution_name, distributions))
        for package, distributions in metadata.packages_distributions().items()
    }
    pending = [name for package in imports for name in distributions_by_package.get(package, ())]
    required_distributions = set()
    while pending:
        distribution = pending.pop()
        if distribution in required_distributions:
            continue
        required_distributions.add(distribution)
        with suppress(metadata.PackageNotFoundError):
            pending += [
                _parse_distribution_name(requirement)
                for requirement in metadata.requires(distribution) or []
                if "extra" not in requirement
            ]
    return set(imports) | {
        package
        for package, distributions in distributions_by_package.items()
        if distributions & required_distributions and package.isidentifier()
    }


def _parse_distribution_name(requirement: str) -> str:
    """Return the normalized name in `requirement`, such as "foo-bar" for "Foo_Bar>=1"."""
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
