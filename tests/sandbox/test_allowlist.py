"""The paths that learner code may read."""

import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

from grader.paths import KIT_DIRECTORY, PACKAGE_DIRECTORY
from grader.sandbox.allowlist import build_allowlist
from tests.helpers import write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no confinement.")


def test_default_allowlist_has_the_standard_library_and_numpy_but_hides_the_kit():
    allowlist = build_allowlist([], imports=[], hidden_directories=[])
    assert allowlist.library_directories == {Path(sysconfig.get_path("stdlib")).resolve()}
    assert Path(np.__file__).resolve().parent in allowlist.package_paths
    assert Path(pytest.__file__).resolve().parent not in allowlist.package_paths
    assert {KIT_DIRECTORY, PACKAGE_DIRECTORY} <= allowlist.hidden_paths


def test_symlinks_are_resolved(tmp_path):
    target = write_files(tmp_path / "target", {"secret": ""})
    link = tmp_path / "link"
    link.symlink_to(target)
    allowlist = build_allowlist([link], imports=[], hidden_directories=[str(link / "secret")])
    assert target in allowlist.library_directories
    assert target / "secret" in allowlist.hidden_paths


def test_library_inside_a_hidden_directory_is_not_readable(tmp_path):
    allowlist = build_allowlist([tmp_path / "lib"], imports=[], hidden_directories=[str(tmp_path)])
    assert tmp_path / "lib" not in allowlist.library_directories


def test_site_packages_inside_a_library_directory_is_hidden(tmp_path):
    write_files(tmp_path, {"python3.13/site-packages/a.py": ""})
    allowlist = build_allowlist([tmp_path], imports=[], hidden_directories=[])
    assert tmp_path / "python3.13" / "site-packages" in allowlist.hidden_paths


def test_allowed_package_includes_its_dependencies_but_not_its_extras(tmp_path, monkeypatch):
    distributions = {"allowed": ["Allowed"], "required": ["required_lib"], "optional": ["optional"]}
    requirements = {"allowed": ["Required-Lib>=1", "optional; extra == 'test'"]}
    write_files(tmp_path, {f"{package}/__init__.py": "" for package in distributions})
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(metadata, "packages_distributions", lambda: distributions)
    monkeypatch.setattr(metadata, "requires", requirements.get)
    package_paths = build_allowlist([], imports=["allowed"], hidden_directories=[]).package_paths
    assert tmp_path / "allowed" in package_paths
    assert tmp_path / "required" in package_paths
    assert tmp_path / "optional" not in package_paths


def test_grader_package_cannot_be_allowed(monkeypatch):
    monkeypatch.setattr(metadata, "packages_distributions", dict)
    allowlist = build_allowlist([], imports=["grader"], hidden_directories=[])
    assert PACKAGE_DIRECTORY not in allowlist.package_paths
