"""Decides from the self-test whether and how to run learner code on this machine.

There is a policy each for a learner's own commands, for grading a class, and for Gradescope.
"""

# A learner's commands need the self-test only once for each environment.
__lazy_modules__ = ["grader.sandbox.confinement_probe"]

import hashlib
import importlib.util
import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from grader.atomic_write import write_atomically
from grader.errors import InternalError, UserError
from grader.models.answer_key import Limits
from grader.paths import get_cache_directory
from grader.sandbox.confinement_probe import (
    Action,
    SelfTestResult,
    describe_confinement_failure,
    run_self_test,
)
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.sandbox import Sandbox

NOBODY_USER_ID = 65534


class _SelfTestFailure(Exception):
    """The self-test's `result` was not acceptable."""

    def __init__(self, result: SelfTestResult) -> None:
        self.result = result


def open_learner_sandbox(limits: Limits) -> Sandbox:
    """Return a sandbox for a learner's own code: confined, unless that breaks allowed imports."""
    sandbox = Sandbox(limits)
    marker_path = _get_success_marker_path()
    if marker_path.exists():
        return sandbox
    try:
        _verify_sandbox(
            sandbox, lambda result: not result.blocked_imports, include_allowed_imports=False
        )
    except _SelfTestFailure as failure:
        cause = f"confined code cannot {failure.result.blocked_imports[0]}"
        print(f"Note: {cause}, so yours runs unconfined.", file=sys.stderr)
        return _open_sandbox(limits, should_confine=False)
    with suppress(OSError):
        write_atomically(marker_path, b"")
    return sandbox


def can_confine(sandbox: Sandbox, is_trusted: bool) -> bool:
    """Return whether to confine a class's submissions, which is so unless it blocks an import.

    The self-test runs in the confined `sandbox`, which stays open. Raise UserError if any part of
    it fails, unless `is_trusted` is true.
    """
    require_installed(sandbox.limits.imports)
    result = run_self_test(sandbox, include_allowed_imports=True)
    if not result.has_passed and not is_trusted:
        raise UserError(
            f"{describe_confinement_failure(result)} "
            "Or, if you trust every submission with your files, add --trusted."
        )
    return not result.blocked_imports


def open_autograder_sandbox(limits: Limits) -> Sandbox:
    """Return a sandbox for Gradescope, confined if possible. Raise InternalError if none is safe.

    Under root, workers run as the user nobody, who cannot read the answer key even unconfined.
    """
    user_id = NOBODY_USER_ID if os.geteuid() == 0 else None

    def is_acceptable(result: SelfTestResult) -> bool:
        if user_id is None:
            return result.has_passed
        return not result.blocked_imports and Action.READ_FILE not in result.unblocked_actions

    for should_confine in (True, False):
        try:
            return _verify_sandbox(_open_sandbox(limits, should_confine, user_id), is_acceptable)
        except _SelfTestFailure as failure:
            last_result = failure.result
    actions = [action.value for action in last_result.unblocked_actions]
    raise InternalError(
        "Learner code cannot be run safely here. "
        f"It can: {actions}. It cannot: {last_result.blocked_imports}."
    )


def require_installed(imports: tuple[str, ...]) -> None:
    """Raise UserError if a package in `imports` is not installed."""
    for name in imports:
        if importlib.util.find_spec(name) is None:
            raise UserError(
                f"The settings allow {name}, but it is not installed here. Install it with pip."
            )


def _open_sandbox(limits: Limits, should_confine: bool, user_id: int | None = None) -> Sandbox:
    launcher = create_launcher(
        limits.memory_mb, limits.imports, user_id=user_id, should_confine=should_confine
    )
    return Sandbox(limits, ProcessBackend(limits, launcher))


def _verify_sandbox(
    sandbox: Sandbox,
    is_acceptable: Callable[[SelfTestResult], bool],
    include_allowed_imports: bool = True,
) -> Sandbox:
    """Return `sandbox` if its self-test `is_acceptable`. Otherwise close it and raise."""
    try:
        result = run_self_test(sandbox, include_allowed_imports)
        if not is_acceptable(result):
            raise _SelfTestFailure(result)
    except BaseException:
        sandbox.close()
        raise
    return sandbox


def _get_success_marker_path() -> Path:
    """Return the cache file whose existence records that confinement works in this environment."""
    environment = repr((sys.prefix, sys.version, platform.release()))
    return get_cache_directory() / f"{hashlib.sha256(environment.encode()).hexdigest()[:16]}.works"
