"""The limits, the isolation and the limitations of the Web Workers, on the example course."""

import time
from contextlib import suppress
from textwrap import indent

import psutil
import pytest
from msgspec.structs import replace
from playwright.sync_api import Error as PlaywrightError

from grader.learner.session import load_workspace_key
from tests.helpers import ROOT
from tests.web.engines import BrowserEngine, check_source, open_engine

COURSE_DIRECTORY = ROOT / "examples"
CPU_SECONDS = 0.3
SUSPENSION_SECONDS = 2
CACHED_RECURSION = """\
import functools, sys
sys.setrecursionlimit(10**6)
count = functools.cache(lambda n: n and 1 + count(n - 1))
count(5000)"""


@pytest.fixture(scope="module")
def engine(browser, self_study_site_url):
    key = load_workspace_key(COURSE_DIRECTORY)
    key = replace(key, limits=replace(key.limits, cpu_seconds=CPU_SECONDS))
    with open_engine(browser, self_study_site_url, key) as engine:
        yield engine


def build_sigmoid(statements, top_level=""):
    """Return a file with a function that runs `statements`, and is otherwise correct."""
    body = f"{statements}\nreturn np.exp(-np.logaddexp(0, -np.asarray(z, float)))"
    return f"import numpy as np\n{top_level}\ndef sigmoid(z):\n{indent(body, '    ')}\n"


def check_sigmoid(engine, statements, top_level=""):
    return check_source(engine, "ex10_logistic", build_sigmoid(statements, top_level))["sigmoid"]


def run_example(engine, source):
    """Return what `source` prints, followed by its error."""
    reply = engine.call("runExample", files={}, exercise="ex10_logistic", source=source)
    return reply["output"] + reply["error"]


def check_solution(engine, exercise_name):
    source = (COURSE_DIRECTORY / "solutions" / f"{exercise_name}.py").read_text("utf-8")
    results = check_source(engine, exercise_name, source)
    return {result["status"] for result in results.values()}


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("while True:\n try:\n  while True: print(z)\n except: pass", "the CPU limit of 0.3 s"),
        ("import time\ntime.sleep(100)", "timed out while sleeping"),
        ("input()", "input"),
        ("sigmoid(z)", "RecursionError"),
        ("np.ones(10**8)", "the memory limit of 400 MB"),
        ("import os\nos._exit(1)", "terminated the Python process"),
        ("import itertools\nsum(itertools.count())", "the CPU limit of 0.3 s"),
        ("open('notes.txt', 'w')", "cannot write any file"),
    ],
    ids=["loop", "sleep", "input", "recursion", "memory", "exit", "compiled-loop", "write"],
)
def test_failure_gets_the_native_diagnosis_and_the_next_check_works(engine, statements, expected):
    result = check_sigmoid(engine, statements)
    assert result["status"] == "failed"
    assert expected in result["sentences"][0]
    assert check_sigmoid(engine, "pass")["status"] == "passed"


def list_renderer_processes():
    processes = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # An earlier test's process has exited.
            if "--type=renderer" in " ".join(process.cmdline()):
                processes.append(process)
    return processes


def test_suspended_browser_does_not_use_up_a_timeout(engine):
    # Each call waits for the clock, so the suspension begins during a call, and the check ends.
    statements = "while time.time() < deadline: pass"
    source = build_sigmoid(statements, "import time\ndeadline = time.time() + 0.5")
    parameters = {"files": {"exercises/ex10_logistic.py": source}, "exercise": "ex10_logistic"}
    processes = list_renderer_processes()
    assert processes
    engine.page.evaluate("args => { window.reply = engine.call('check', args) }", parameters)
    time.sleep(0.3)
    try:
        for process in processes:
            process.suspend()
        time.sleep(SUSPENSION_SECONDS)
    finally:
        for process in processes:
            process.resume()
    assert engine.page.evaluate("reply")["results"][0]["status"] == "passed"


def test_session_leaves_no_state_for_later_ones(engine):
    describe_state = """\
import builtins, os, random, sys, numpy as np
print(np.exp(0), hasattr(builtins, "leak"), os.listdir(), os.environ.get("LEAK"))
print(random.random() < 1, np.geterr(), sys.gettrace(), sys.getrecursionlimit())
print(os.open(os.devnull, os.O_RDONLY))"""
    change_state = """\
import builtins, os, random, sys, numpy as np
np.exp = random.random = builtins.leak = os.environ["LEAK"] = "leak"
np.seterr(all="print"), os.open(os.devnull, os.O_RDONLY), os.chdir("/")
sys.setrecursionlimit(200), sys.settrace(lambda *args: None)
print("changed")"""
    expected = run_example(engine, describe_state)
    assert expected.startswith("1.0 False")
    assert [run_example(engine, change_state) for _ in range(3)] == ["changed\n"] * 3
    assert [run_example(engine, describe_state) for _ in range(3)] == [expected] * 3


@pytest.mark.parametrize("name", ["js", "pyodide_js", "sandbox_host"])
def test_learner_code_cannot_import_javascript(engine, name):
    source = f"import importlib\nimportlib.__import__({name!r})"
    assert "ModuleNotFoundError" in run_example(engine, source)


def test_sandbox_workers_have_no_network_or_storage(engine):
    assert check_sigmoid(engine, "pass")["status"] == "passed"
    names = ["fetch", "XMLHttpRequest", "WebSocket", "indexedDB", "caches", "navigator"]
    workers = [worker for worker in engine.page.workers if worker.url.startswith("blob:")]
    available_names = []
    for worker in workers:
        with suppress(PlaywrightError):  # The pool has terminated it.
            available_names.append(
                worker.evaluate("names => names.filter(name => name in self)", names)
            )
    assert [] in available_names  # A spare may still be starting.


def test_data_files_are_readable_and_read_only(engine):
    (path,) = (COURSE_DIRECTORY / "exercises" / "data").glob("*.csv")
    source = f"import os\nprint(open('data/{path.name}').readline())\nos.remove('data/{path.name}')"
    output = run_example(engine, source)
    assert output.startswith(path.read_text("utf-8").splitlines()[0])
    assert "PermissionError" in output


@pytest.mark.parametrize("exercise_name", ["ex12_model", "ex14_shuffle", "ex15_tuning"])
def test_classes_validators_and_variables_are_judged(engine, exercise_name):
    assert check_solution(engine, exercise_name) == {"passed"}


def test_exercise_that_needs_pandas_is_unjudged(engine):
    assert check_solution(engine, "ex13_dataset") == {"unjudged"}


@pytest.mark.parametrize(("statements", "expected"), [("pass", "passed"), ("z = z + 1", "failed")])
def test_unused_import_of_pandas_does_not_prevent_a_verdict(engine, statements, expected):
    assert check_sigmoid(engine, statements, "import pandas as pd")["status"] == expected


def test_lazy_import_is_judged(engine):
    assert check_sigmoid(engine, "math.exp(0)", "lazy import math")["status"] == "passed"


@pytest.mark.parametrize(
    ("top_level", "statements", "expected_reason"),
    [
        ("import pandas as pd", "pd.Series([1])", "`pandas`"),
        ("", "import curses", "`curses`"),
        ("", "[*row for row in [[1]]]", "Python 3.15"),
        ("", "np.arange(3) + 2**40", "32 bits"),
        ("import threading", "threading.Thread().start()", "threads"),
        ("import asyncio", "asyncio.run(asyncio.sleep(0))", "asyncio"),
        ("", CACHED_RECURSION, "recursion is too deep"),
        (
            "",
            "try:\n with np.errstate(over='raise'): np.exp(1000)\n return 0\nexcept Exception: 0",
            "floating-point errors",
        ),
    ],
)
def test_code_that_is_correct_only_natively_is_unjudged(
    engine, top_level, statements, expected_reason
):
    result = check_sigmoid(engine, statements, top_level)
    assert result["status"] == "unjudged"
    assert expected_reason in result["sentences"][1]


def test_failed_download_rejects_with_its_name(browser, self_study_site_url):
    with browser.new_context() as context:
        context.route("**/*answer.key", lambda route: route.fulfill(status=503))
        with pytest.raises(Exception, match=r"answer\.key failed \(HTTP status 503\)"):
            BrowserEngine(context.new_page(), self_study_site_url)
