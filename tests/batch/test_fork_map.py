"""Applying a function in forked processes."""

import subprocess
import sys

import pytest

from grader.batch.fork_map import map_in_forks

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")


def run_without_threads(code):
    """Run `code` in a new interpreter, because a process that has threads does not fork."""
    script = f"import os\nfrom {map_in_forks.__module__} import map_in_forks\n{code}"
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


def test_results_come_in_order_from_other_processes():
    process = run_without_threads(
        "items, pids = zip(*map_in_forks(lambda item: (item, os.getpid()), range(100), 2))\n"
        "print(items == tuple(range(100)), os.getpid() in pids)"
    )
    assert process.stdout == "True False\n"


@pytest.mark.parametrize(
    ("call", "expected_error"),
    [("1 / item", "ZeroDivisionError"), ("os._exit(1)", "InternalError: A process was killed")],
)
def test_failure_of_a_call_is_raised_in_the_caller(call, expected_error):
    process = run_without_threads(f"list(map_in_forks(lambda item: {call}, range(100), 2))")
    assert expected_error in process.stderr.splitlines()[-1]
