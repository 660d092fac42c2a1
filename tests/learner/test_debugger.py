"""Quitting or interrupting the debugger ends the call, in a real kernel and a real terminal."""

import sys
import time

import pytest
from jupyter_client.manager import run_kernel

from grader.learner.workspace_setup import create_workspace
from tests.helpers import write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The tests send signals.")

TIMEOUT_SECONDS = 60
# The actions, other than a command to type.
INTERRUPT = "interrupt at the prompt"
INTERRUPT_LOOP = "interrupt once the loop runs"
END_OF_INPUT = "\x04"

HELPERS = """
import contextlib, pathlib
def mark_running():
    with contextlib.suppress(OSError):  # The sandbox forbids writing.
        pathlib.Path(MARKER_PATH).touch()
def spin():
    while True:
        try:
            mark_running()
            sum(range(10**5))
        except:
            continue
"""
SOURCES = {
    "loop": "def J(theta):\n    while True:\n        mark_running()",
    "except_exception": "def J(theta):\n    while True:\n        try:\n            mark_running()\n"
    "        except Exception:\n            pass",
    "bare_except": "def J(theta):\n    while True:\n        try:\n            spin()\n"
    "        except:\n            pass",
    "breakpoint": "def J(theta):\n    while True:\n        breakpoint()",
    "exception": "def J(theta):\n    return theta / 0",
}
SCENARIOS = [
    ("loop", [INTERRUPT]),
    ("loop", ["c", INTERRUPT_LOOP]),
    ("except_exception", ["n", "n", "q"]),
    ("bare_except", ["n", "n", INTERRUPT]),
    ("bare_except", ["n", "n", END_OF_INPUT]),
    ("bare_except", ["c", INTERRUPT_LOOP]),
    ("bare_except", ["n", "n", "n", INTERRUPT_LOOP]),
    ("loop", ["p J(0)", INTERRUPT_LOOP]),
    ("breakpoint", ["c", "c", INTERRUPT]),
    ("exception", ["c", INTERRUPT]),
]


def build_source(source_name, marker_path):
    helpers = HELPERS.replace("MARKER_PATH", repr(str(marker_path)))
    return f"{helpers}\n{SOURCES[source_name]}\n"


def wait_for_file(path):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    directory = tmp_path_factory.mktemp("workspace")
    create_workspace(directory)
    with run_kernel(cwd=directory) as kernel:
        kernel.execute_interactive("import grader", timeout=TIMEOUT_SECONDS)
        yield kernel


def read_kernel_output(kernel, request_id):
    """Return the text that the request printed, once it has ended."""
    output = ""
    while True:
        message = kernel.get_iopub_msg(timeout=TIMEOUT_SECONDS)
        if message["parent_header"].get("msg_id") == request_id:
            assert message["msg_type"] != "error", message["content"]
            output += message["content"].get("text", "")
            if message["content"].get("execution_state") == "idle":
                return output


@pytest.mark.parametrize(("source_name", "actions"), SCENARIOS, ids=str)
def test_call_ends_in_a_kernel(source_name, actions, kernel, tmp_path):
    marker_path = tmp_path / "running"
    read_kernel_output(kernel, kernel.execute(build_source(source_name, marker_path)))
    request_id = kernel.execute("grader.debug(J)", allow_stdin=True)
    for action in actions:
        if action == INTERRUPT_LOOP:
            wait_for_file(marker_path)
        else:
            kernel.get_stdin_msg(timeout=TIMEOUT_SECONDS)
        if action in (INTERRUPT, INTERRUPT_LOOP):
            kernel.parent.interrupt_kernel()
        else:
            kernel.input(action)
    assert read_kernel_output(kernel, request_id).endswith("Stopped.\n")


def test_learners_function_runs_normally_after_an_abort(kernel):
    source = "def J(theta):\n    for _ in range(3):\n        theta += 1\n    return theta"
    read_kernel_output(kernel, kernel.execute(source))
    request_id = kernel.execute("grader.debug(J)", allow_stdin=False)
    assert read_kernel_output(kernel, request_id).endswith("Stopped.\n")
    assert read_kernel_output(kernel, kernel.execute("print(J(0))")) == "3\n"


# pexpect forks this multi-threaded process, but the child calls exec at once.
@pytest.mark.filterwarnings("ignore:.*use of forkpty:DeprecationWarning")
@pytest.mark.parametrize(("source_name", "actions"), SCENARIOS, ids=str)
def test_call_ends_in_a_terminal(source_name, actions, workspace, monkeypatch):
    pexpect = pytest.importorskip("pexpect")
    monkeypatch.setenv("TERM", "dumb")  # So that the prompt is printed once.
    marker_path = workspace / "running"
    write_files(workspace, {"exercises/mine.py": build_source(source_name, marker_path)})
    arguments = ["-m", "grader", "debug", "J"]
    with pexpect.spawn(sys.executable, arguments, timeout=TIMEOUT_SECONDS) as terminal:
        for action in actions:
            if action == INTERRUPT_LOOP:
                wait_for_file(marker_path)
            else:
                terminal.expect_exact("(Pdb) ")
            if action in (INTERRUPT, INTERRUPT_LOOP):
                terminal.sendintr()
            elif action == END_OF_INPUT:
                time.sleep(terminal.delaybeforesend)
                terminal.sendeof()
            else:
                terminal.sendline(action)
        terminal.expect(pexpect.EOF)
        assert terminal.before.rstrip().endswith(b"Stopped.")
