"""The message that explains a failed self-test."""

from types import SimpleNamespace

import pytest

from grader.sandbox import confinement_probe
from grader.sandbox.confinement_probe import Action, SelfTestResult, describe_confinement_failure


@pytest.mark.parametrize(
    ("platform", "confinement_errors", "expected_advice"),
    [
        ("linux", {"landlock": "not available"}, "A container shares its kernel"),
        ("linux", {"seccomp": "no library"}, "no library. Check that libseccomp"),
        ("linux", {}, "The cause is unknown"),
        ("darwin", {"seatbelt": "unbound variable"}, "the profile (unbound variable)"),
        ("darwin", {}, "the profile (it gave no reason)"),
        ("win32", {}, "WSL2"),
    ],
)
def test_unblocked_actions_are_listed_with_advice_for_the_platform(
    platform, confinement_errors, expected_advice, monkeypatch
):
    monkeypatch.setattr(confinement_probe, "sys", SimpleNamespace(platform=platform))
    result = SelfTestResult([Action.READ_FILE, Action.USE_NETWORK], [], confinement_errors)
    message = describe_confinement_failure(result)
    assert "it can read a file, use the network." in message
    assert expected_advice in message


@pytest.mark.parametrize(
    ("prefix", "expected_advice"),
    [("/home/ana/env", "with plain pip"), ("/mnt/c/env", "outside /mnt")],
)
def test_blocked_import_is_reported_before_unblocked_actions(prefix, expected_advice, monkeypatch):
    monkeypatch.setattr(confinement_probe, "sys", SimpleNamespace(prefix=prefix))
    message = describe_confinement_failure(SelfTestResult([Action.READ_FILE], ["import cmath"], {}))
    assert message.startswith("Confined code cannot import cmath,")
    assert expected_advice in message
