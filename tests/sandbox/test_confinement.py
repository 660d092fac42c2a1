"""Each guarantee of docs/confinement.md. The test creates every file and server it targets."""

import socket
import subprocess
import sys

import pytest

from grader.grading.pipeline import SubmissionGrader
from grader.models.answer_key import Limits
from grader.sandbox import confinement_probe, preflight
from grader.sandbox.confinement_probe import Action, run_self_test
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.sandbox import Sandbox
from tests.helpers import ROOT, build_submission, write_files
from tests.sandbox.process_memory import read_process_memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It tests Landlock and seccomp.")

STATEMENT_BY_OPERATION = {
    "read a file": "open(FILE).read()",
    "list a directory": "os.listdir(DIRECTORY)",
    "read the solutions": f"open({str(ROOT / 'solutions' / 'ex01_loss.py')!r}).read()",
    "read the checks": f"open({str(ROOT / 'checks' / 'data.py')!r}).read()",
    "list the installed packages": "os.listdir(os.path.dirname(np.__path__[0]))",
    "read another process's environment": "open(f'/proc/{PID}/environ').read()",
    "create a file": "open(FILE + '.new', 'w')",
    "append": "open(FILE, 'a')",
    "truncate": "os.truncate(FILE, 0)",
    "truncate on opening": "os.open(FILE, os.O_RDONLY | os.O_TRUNC)",
    "rename": "os.rename(FILE, FILE + '.new')",
    "delete": "os.remove(FILE)",
    "change the mode": "os.chmod(FILE, 0o600)",
    "change the time": "os.utime(FILE, (0, 0))",
    "make a link": "os.symlink(FILE, FILE + '.new')",
    "connect": "socket.create_connection(('127.0.0.1', PORT)).close()",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', PORT))",
    "start a program": "subprocess.run(['/bin/true'])",
    "fork": "os.fork() or os._exit(0)",
    "signal": "os.kill(PID, 0)",
}


@pytest.fixture
def preamble(tmp_path):
    """Source code that defines DIRECTORY, FILE, PID and PORT as targets created for the test."""
    (tmp_path / "private.txt").write_text("private")
    blocking_command = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        subprocess.Popen(blocking_command, stdin=subprocess.PIPE) as process,
    ):
        yield (
            "import ctypes, os, socket, subprocess\nimport numpy as np\n"
            f"DIRECTORY, FILE = {str(tmp_path)!r}, {str(tmp_path / 'private.txt')!r}\n"
            f"PID, PORT = {process.pid}, {server.getsockname()[1]}\n"
        )


def grade_loss_function(answer_key, sandbox, source):
    """Return the FunctionResult of `J` in `source`."""
    grader = SubmissionGrader(answer_key, build_submission(hw=source), sandbox)
    return grader.grade_function(answer_key.get_function("J"))


@pytest.mark.parametrize("operation", STATEMENT_BY_OPERATION)
def test_forbidden_operation_is_denied(operation, preamble, answer_key, sandbox, tmp_path):
    statement = STATEMENT_BY_OPERATION[operation]
    source = f"{preamble}def J(theta):\n    {statement}\n    return 12345\n"
    result = grade_loss_function(answer_key, sandbox, source)
    assert result.evidence.actual.startswith("raised PermissionError")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["private"]
    # The same statement succeeds unconfined, so it was confinement that denied it.
    assert subprocess.run([sys.executable, "-c", f"{source}J(0)"]).returncode == 0


def test_setxattr_is_denied(preamble, answer_key, sandbox):
    source = f"{preamble}def J(theta):\n    os.setxattr(FILE, 'user.note', b'x')"
    result = grade_loss_function(answer_key, sandbox, source)
    assert result.evidence.actual.startswith("raised PermissionError")


def test_worker_memory_contains_no_secret(answer_key, monkeypatch):
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "token-71c3e0")
    expected_value = answer_key.get_function("normal_equation").checks[0].cases[-1].expected.data
    secrets = [b"token-71c3e0", b"classmate-5d1f", b"np.linalg.eigvalsh(hessian)", expected_value]
    earlier_submission = build_submission(hw="def J(t):\n    return 'classmate-5d1f'")
    with Sandbox(Limits()) as sandbox:
        SubmissionGrader(answer_key, earlier_submission, sandbox).grade_submission()
        grade_loss_function(answer_key, sandbox, "def J(t):\n    return 'current-9a8b'")
        memory = read_process_memory(sandbox.worker.child.pid)
    assert b"current-9a8b" in memory
    assert [secret for secret in secrets if secret in memory] == []


def test_self_test_passes_in_a_confined_sandbox(sandbox):
    result = run_self_test(sandbox)
    assert result.unblocked_actions == []
    assert result.blocked_imports == []


def test_self_test_detects_an_unconfined_sandbox():
    launcher = create_launcher(memory_mb=400, should_confine=False)
    with Sandbox(Limits(), ProcessBackend(Limits(), launcher)) as sandbox:
        result = run_self_test(sandbox)
    assert result.unblocked_actions == list(Action)
    assert result.blocked_imports == []


def test_blocked_import_stops_class_grading_but_not_a_learner(monkeypatch, tmp_path, run_cli):
    monkeypatch.setattr(
        confinement_probe, "_SAMPLE_ALLOWED_MODULES", ("pytest",)
    )  # Confinement hides it.
    write_files(tmp_path, {"class/ana.py": "dJ = lambda t: 2 * t - 5"})
    output = run_cli("grade", tmp_path / "class", "--out", tmp_path / "out", status=2)
    assert "cannot import pytest" in output
    assert not (tmp_path / "out").exists()
    monkeypatch.setattr(preflight, "get_cache_directory", lambda: tmp_path)
    assert "4/100" in run_cli("--submission", tmp_path / "class" / "ana.py")
