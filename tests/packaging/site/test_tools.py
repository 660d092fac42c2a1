"""Missing tools and failed downloads are reported, and the packages are pinned."""

import json
import sys

import pytest

from grader.errors import UserError
from grader.packaging.site import build_cache
from grader.packaging.site.node import WEB_DIRECTORY, install_npm_packages
from grader.packaging.site.wheels import download_wheels

needs_shell = pytest.mark.skipif(
    sys.platform == "win32", reason="The fake tools are shell scripts."
)


@pytest.fixture
def install_fake_tool(tmp_path, monkeypatch):
    """A function that puts a shell script on the PATH, which has nothing else."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def install_fake_tool(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return install_fake_tool


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setattr(build_cache, "get_cache_directory", lambda: tmp_path / "cache")
    return tmp_path / "cache" / "site"


@needs_shell
@pytest.mark.parametrize(
    ("version", "cause"),
    [(None, "`node` is not on the PATH"), ("v24.1.0", "is v24.1.0"), ("v26.0.0", "`npm` is not")],
)
def test_missing_or_old_node_is_reported(version, cause, install_fake_tool, tmp_path, run_cli):
    if version:
        install_fake_tool("node", f"echo {version}")
    output = run_cli("site", tmp_path / "site", status=2)
    assert "needs Node.js 26 or later" in output
    assert cause in output
    assert not (tmp_path / "site").exists()


@needs_shell
def test_failed_npm_install_is_reported_and_not_cached(install_fake_tool, cache_directory):
    install_fake_tool("npm", "echo 'npm error network' >&2; exit 1")
    with pytest.raises(UserError, match=r"(?s)npm could not install.*npm error network"):
        install_npm_packages()
    assert list(cache_directory.iterdir()) == []


def test_failed_wheel_download_is_reported_and_not_cached(cache_directory, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    with pytest.raises(UserError, match="pip could not download"):
        download_wheels()
    assert list(cache_directory.iterdir()) == []


def test_lock_file_pins_every_package_by_hash_and_names_no_host():
    text = (WEB_DIRECTORY / "package-lock.json").read_text("utf-8")
    packages = json.loads(text)["packages"]
    manifest = json.loads((WEB_DIRECTORY / "package.json").read_bytes())
    assert packages.pop("")["dependencies"] == manifest["dependencies"]
    assert [name for name, package in packages.items() if "integrity" not in package] == []
    assert "://" not in text
