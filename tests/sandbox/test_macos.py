"""The text of the Seatbelt profile, and the handling of an error. No profile is applied."""

import ctypes
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.sandbox import macos
from grader.sandbox.allowlist import Allowlist, build_allowlist
from grader.sandbox.launch_protocol import SandboxConfig
from tests.helpers import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The profile has POSIX paths.")


@pytest.fixture
def profile():
    hidden_path = Path('/py/lib/site "packages"')
    allowlist = Allowlist({Path("/py/lib")}, {hidden_path}, {hidden_path / "numpy"})
    return macos.build_profile(allowlist, Path("/tmp/cwd"))


def parse_path_rules(profile):
    """Return the action and the escaped path of each subpath rule, in order."""
    return re.findall(r'\((allow|deny) .*subpath "(.*)"', profile)


def test_profile_denies_by_default_and_imports_nothing(profile):
    assert profile.startswith("(version 1)\n(deny default)")
    assert "(import" not in profile


def test_profile_has_balanced_parentheses(profile):
    assert profile.count("(") == profile.count(")")


def test_profile_allows_only_the_listed_operations(profile):
    operation_lists = re.findall(r"^\(allow ([^(\n)]+)", profile, re.MULTILINE)
    assert set(" ".join(operation_lists).split()) == {
        "process-info-pidinfo",
        "sysctl-read",
        "file-read-metadata",
        "file-read-data",
        "file-write-data",
        "file-map-executable",
    }


def test_only_dev_null_is_writable(profile):
    assert re.findall(r"file-write-data (.*)", profile) == ['(literal "/dev/null"))']


def test_fcntl_commands_that_write_are_denied_last(profile):
    assert profile.endswith("(deny system-fcntl (fcntl-command 80 110))\n")


def test_working_directory_is_readable(profile):
    assert '(allow file-read-data (subpath "/tmp/cwd"))' in profile


def test_path_rules_are_escaped_and_sorted_by_depth(profile):
    assert parse_path_rules(profile) == [
        ("allow", "/tmp/cwd"),
        ("allow", "/py/lib"),
        ("deny", r"/py/lib/site \"packages\""),
        ("allow", r"/py/lib/site \"packages\"/numpy"),
    ]


def test_python_inside_the_kit_is_readable(monkeypatch):
    library_directory = ROOT / "env" / "lib"
    monkeypatch.setattr(sys, "base_prefix", str(ROOT / "env"))
    allowlist = build_allowlist([library_directory, ROOT / "solutions"], [], [])
    rules = parse_path_rules(macos.build_profile(allowlist, Path("/")))
    assert rules.index(("deny", str(ROOT))) < rules.index(("allow", str(library_directory)))
    assert ("allow", str(ROOT / "solutions")) not in rules


def test_seatbelt_error_is_returned(monkeypatch):
    def fail_to_initialize(profile, flags, error_pointer):
        error_pointer._obj.value = b"unbound variable"
        return -1

    libsystem = SimpleNamespace(sandbox_init=fail_to_initialize)
    monkeypatch.setattr(ctypes, "CDLL", lambda path: libsystem)
    config = SandboxConfig(memory_mb=400, imports=[], hidden_directories=[])
    assert macos.apply_restrictions(config) == {"seatbelt": "unbound variable"}
