"""Learner code can read the key's data files, and nothing else."""

import sys

import pytest
from msgspec.structs import replace

from grader.models.answer_key import Limits
from grader.models.submission import SourceFile
from grader.models.value_text import format_value
from grader.models.values import encode_argument
from grader.sandbox.client import SandboxClient
from grader.sandbox.launcher import create_launcher
from grader.sandbox.process_backend import ProcessBackend
from grader.sandbox.protocol import CallRequest, LoadOptions
from grader.sandbox.sandbox import Sandbox
from tests.helpers import ROOT

SOURCE = """\
import csv, glob, os
from pathlib import Path
import numpy as np
TOP_LEVEL = open("data/a.csv").read()
def J(expression):
    return eval(expression)
"""
needs_landlock = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is confined here.")


@pytest.fixture(scope="module")
def spawning_sandbox():
    launcher = create_launcher(memory_mb=400, use_fork_server=False)
    with Sandbox(Limits(), ProcessBackend(Limits(), launcher)) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def evaluate_expressions(core_key):
    """A function that returns the CallResult of each expression, in a new worker."""
    key = replace(core_key, data_files={"a.csv": b"7", "images/b.bin": b"\7\xff"})

    def evaluate_expressions(sandbox, *expressions):
        client = SandboxClient(sandbox, key, [SourceFile("work.zip/week 1/hw.py", [SOURCE])])
        request = CallRequest("J", [[encode_argument(expression)] for expression in expressions])
        return client.send_request(LoadOptions(), request, [2])

    return evaluate_expressions


@pytest.mark.parametrize("sandbox_name", ["sandbox", "spawning_sandbox"])
def test_each_documented_path_is_readable(evaluate_expressions, sandbox_name, request):
    expressions = [
        "int(TOP_LEVEL)",
        "int(open('./data/a.csv').read())",
        "int(np.loadtxt('exercises/data/a.csv'))",
        "int(np.genfromtxt(Path(__file__).resolve().parent / 'data' / 'a.csv'))",
        "int(open(os.path.join(os.path.dirname(os.path.abspath(__file__)), 'data/a.csv')).read())",
        "int(next(csv.reader(open(glob.glob('data/*.csv')[0])))[0])",
        "Path('data/images', *os.listdir('data/images')).read_bytes()[0]",
    ]
    results = evaluate_expressions(request.getfixturevalue(sandbox_name), *expressions)
    assert [result.error or format_value(result.value) for result in results] == ["7"] * 7


@needs_landlock
def test_other_files_are_unreadable_and_data_is_read_only(evaluate_expressions, sandbox, tmp_path):
    private_paths = [tmp_path / "answer.key", tmp_path / "other_submission.py"]
    for path in private_paths:
        path.touch()
    private_paths += [ROOT / "solutions" / "ex01_loss.py", ROOT / "checks" / "ex01_loss.py"]
    expressions = [
        *(f"open({str(path)!r})" for path in private_paths),
        "os.listdir('data/../..')",
        "open('data/a.csv', 'a')",
        "open('data/new.csv', 'w')",
        "os.remove('data/a.csv')",
    ]
    results = evaluate_expressions(sandbox, *expressions)
    assert [result.error.name for result in results] == ["PermissionError"] * len(expressions)


def test_error_lists_the_readable_files(evaluate_expressions, sandbox):
    (result,) = evaluate_expressions(sandbox, "np.loadtxt(Path(__file__).parent / 'a.csv')")
    assert result.error.readable_files == "`data/a.csv`, `data/images/b.bin`"
    assert result.error.message.startswith("exercises")


def test_modification_by_unconfined_code_is_undone(evaluate_expressions, spawning_sandbox):
    modification = "os.chmod('data/a.csv', 0o666), Path('data/a.csv').write_text('8')"
    evaluate_expressions(spawning_sandbox, modification)
    (result,) = evaluate_expressions(spawning_sandbox, "int(TOP_LEVEL)")
    assert format_value(result.value) == "7"
