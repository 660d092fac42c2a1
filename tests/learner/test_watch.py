"""`grader watch`, and its detection of saved files."""

import os
import select
import subprocess
import sys
import time

import pytest

from grader.learner.watch_polling import SaveEvent, SavePoller
from grader.learner.workspace import Workspace
from tests.helpers import FUNCTION_NAMES, HALF_SLOPE, build_script, write_files

OUTPUT_TIMEOUT_SECONDS = 60


def wait_for_output(descriptor, expected):
    output = b""
    deadline = time.monotonic() + OUTPUT_TIMEOUT_SECONDS
    while expected not in output:
        assert time.monotonic() < deadline, output
        readable, _, _ = select.select([descriptor], [], [], 1)
        if readable:
            output += os.read(descriptor, 9999)


def save_derivative(workspace, source):
    write_files(workspace, {"exercises/ex01_loss.py": build_script(FUNCTION_NAMES[:2], dJ=source)})


@pytest.mark.skipif(sys.platform == "win32", reason="The test needs a pseudo-terminal.")
def test_watch_grades_each_save(workspace):
    parent_descriptor, child_descriptor = os.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "grader", "watch"],
        stdin=child_descriptor,
        stdout=child_descriptor,
        env=os.environ | {"TERM": "xterm"},
    ) as process:
        try:
            wait_for_output(parent_descriptor, b"written")
            save_derivative(workspace, HALF_SLOPE)
            wait_for_output(parent_descriptor, b"-2.5")
            wait_for_output(parent_descriptor, b"^^^")
            os.write(parent_descriptor, b"h")
            wait_for_output(parent_descriptor, b"exponent")

            (workspace / "exercises").rename(workspace / "renamed")
            time.sleep(0.2)  # Several scans fail in this time.
            save_derivative(workspace, "dJ = lambda t: 777")
            wait_for_output(parent_descriptor, b"777")
            os.write(parent_descriptor, b"q")
            assert process.wait(30) == 0
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("saved_paths", "expected_event"),
    [
        ([], None),
        (["notes.txt"], None),
        (["a.py"], SaveEvent("a.py")),
        (["nested/c.ipynb"], SaveEvent("c.ipynb")),
        (["a.py", "b.py"], SaveEvent("")),
    ],
)
def test_poller_names_a_single_saved_code_file(saved_paths, expected_event, tmp_path):
    write_files(tmp_path, {"a.py": "", "b.py": ""})
    poller = SavePoller(Workspace(tmp_path, tmp_path))
    assert poller.detect_save() == SaveEvent("")
    write_files(tmp_path, dict.fromkeys(saved_paths, "edited"))
    assert poller.detect_save() == expected_event
