"""The three policies for opening a sandbox, with fake sandboxes and given self-test results."""

import os
from types import SimpleNamespace

import pytest

from grader.errors import InternalError, UserError
from grader.models.answer_key import Limits
from grader.sandbox import preflight
from grader.sandbox.confinement_probe import Action, SelfTestResult

PASSED = SelfTestResult([], [], {})
IMPORT_BLOCKED = SelfTestResult([], ["import cmath"], {})
READ_UNBLOCKED = SelfTestResult([Action.READ_FILE], [], {})
NETWORK_UNBLOCKED = SelfTestResult([Action.USE_NETWORK], [], {})
ROOT_USER_ID = 0
ORDINARY_USER_ID = 1000


class FakeSandbox:
    """Records the options of its launcher, and whether it was closed."""

    def __init__(self, limits, launcher=None):
        self.options = launcher or SimpleNamespace(should_confine=True, user_id=None)
        self.limits = limits
        self.is_closed = False

    def close(self):
        self.is_closed = True


@pytest.fixture
def set_self_test_results(monkeypatch, tmp_path):
    """A function that sets the results of the next self-tests. It returns the tested sandboxes."""
    monkeypatch.setattr(preflight, "Sandbox", FakeSandbox)
    monkeypatch.setattr(preflight, "ProcessBackend", lambda limits, launcher: launcher)
    monkeypatch.setattr(
        preflight, "create_launcher", lambda *_, **options: SimpleNamespace(**options)
    )
    monkeypatch.setattr(preflight, "get_cache_directory", lambda: tmp_path)

    def set_self_test_results(*results):
        tested_sandboxes = []

        def run_self_test(sandbox, include_allowed_imports):
            tested_sandboxes.append(sandbox)
            return results[len(tested_sandboxes) - 1]

        monkeypatch.setattr(preflight, "run_self_test", run_self_test)
        return tested_sandboxes

    return set_self_test_results


@pytest.mark.parametrize("result", [PASSED, READ_UNBLOCKED])
def test_learner_sandbox_is_tested_only_once_if_imports_work(result, set_self_test_results):
    tested_sandboxes = set_self_test_results(result)
    first_sandbox = preflight.open_learner_sandbox(Limits())
    second_sandbox = preflight.open_learner_sandbox(Limits())
    assert tested_sandboxes == [first_sandbox]
    assert not first_sandbox.is_closed
    assert second_sandbox.options.should_confine


def test_learner_sandbox_is_unconfined_while_an_import_is_blocked(set_self_test_results, capsys):
    tested_sandboxes = set_self_test_results(IMPORT_BLOCKED, IMPORT_BLOCKED)
    for _ in range(2):
        assert not preflight.open_learner_sandbox(Limits()).options.should_confine
    assert [sandbox.is_closed for sandbox in tested_sandboxes] == [True, True]
    assert "cannot import cmath, so yours runs unconfined" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("result", "trusted", "expected"),
    [(PASSED, False, True), (READ_UNBLOCKED, True, True), (IMPORT_BLOCKED, True, False)],
)
def test_class_is_confined_unless_an_import_is_blocked(
    result, trusted, expected, set_self_test_results
):
    set_self_test_results(result)
    assert preflight.can_confine(FakeSandbox(Limits()), trusted) is expected


@pytest.mark.parametrize("result", [NETWORK_UNBLOCKED, IMPORT_BLOCKED])
def test_untrusted_class_is_refused_after_any_failure(result, set_self_test_results):
    set_self_test_results(result)
    with pytest.raises(UserError, match="--trusted"):
        preflight.can_confine(FakeSandbox(Limits()), is_trusted=False)


def test_allowed_package_must_be_installed():
    with pytest.raises(UserError, match="no_such_package"):
        preflight.require_installed(("numpy", "no_such_package"))


@pytest.mark.parametrize(
    ("effective_user_id", "results", "expected_options"),
    [
        (ORDINARY_USER_ID, [PASSED], {"should_confine": True, "user_id": None}),
        (ROOT_USER_ID, [NETWORK_UNBLOCKED], {"should_confine": True, "user_id": 65534}),
        (
            ROOT_USER_ID,
            [IMPORT_BLOCKED, NETWORK_UNBLOCKED],
            {"should_confine": False, "user_id": 65534},
        ),
    ],
)
def test_autograder_uses_the_first_acceptable_sandbox(
    effective_user_id, results, expected_options, set_self_test_results, monkeypatch
):
    monkeypatch.setattr(os, "geteuid", lambda: effective_user_id, raising=False)
    set_self_test_results(*results)
    sandbox = preflight.open_autograder_sandbox(Limits())
    assert vars(sandbox.options) == expected_options
    assert not sandbox.is_closed


@pytest.mark.parametrize(
    ("effective_user_id", "result"),
    [(ROOT_USER_ID, READ_UNBLOCKED), (ORDINARY_USER_ID, NETWORK_UNBLOCKED)],
)
def test_autograder_raises_if_no_sandbox_is_acceptable(
    effective_user_id, result, set_self_test_results, monkeypatch
):
    monkeypatch.setattr(os, "geteuid", lambda: effective_user_id, raising=False)
    tested_sandboxes = set_self_test_results(result, result)
    with pytest.raises(InternalError, match=result.unblocked_actions[0].value):
        preflight.open_autograder_sandbox(Limits())
    assert [sandbox.is_closed for sandbox in tested_sandboxes] == [True, True]
