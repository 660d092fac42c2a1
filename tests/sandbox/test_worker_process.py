"""The watchdog charges a function only for its own time."""

import sys
import time

import pytest

from grader.grading.pipeline import SubmissionGrader
from grader.models.call_result import ErrorKind
from grader.sandbox.client import SandboxClient
from grader.sandbox.protocol import LoadOptions
from tests.helpers import build_script, build_submission


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux reports which threads can run.")
def test_worker_is_not_idle_while_the_grader_is_too_busy_to_read(core_key, sandbox):
    request = SandboxClient(sandbox, core_key, []).build_load_request(LoadOptions())
    worker = sandbox.start_worker(request.preload)
    worker.set_timeout(cpu_seconds=10, idle_seconds=0.2)
    worker.send_message(request)
    deadline = time.monotonic() + 0.6
    while time.monotonic() < deadline:
        pass
    assert worker.timeout.elapsed_idle_seconds < 0.2


def test_worker_killed_after_its_last_reply_does_not_fail_the_next_function(core_key, sandbox):
    grader = SubmissionGrader(core_key, build_submission(hw=build_script(["J", "dJ"])), sandbox)
    grader.grade_function(core_key.get_function("J"))
    sandbox.worker.kill(ErrorKind.LIMIT_EXCEEDED)
    assert grader.grade_function(core_key.get_function("dJ")).status == "passed"
