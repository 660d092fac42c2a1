"""Times `grader grade` beside one plain pytest process for each submission.

python tests/benchmarks/bulk.py [--size 300] [--exercises all] [--held-back] [--peers DIR]
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import click
import peers
import psutil

from tests.helpers import (
    CORE_FUNCTION_NAMES,
    FUNCTION_NAMES,
    IMPORTS,
    ROOT,
    build_notebook_json,
    write_files,
    write_zip,
)
from tests.synthetic_class import build_download, build_gradebook_csv, generate_students

JOB_COUNT = 2
SAMPLE_INTERVAL_SECONDS = 0.5  # Of the memory. A sample takes CPU time from the command.
BASELINE_SIZE = 20  # It runs before and after the command, because a machine's speed may drift.
PEER_SIZE = 40
FUNCTION_NAMES_BY_EXERCISES = {
    "ex01": CORE_FUNCTION_NAMES[:2],
    "core": CORE_FUNCTION_NAMES,
    "all": FUNCTION_NAMES,
}
INFINITE_LOOP = "\ndef gradient_descent(*args):\n    while True:\n        pass\n"
BASELINE_TESTS = """\
import numpy as np
from hw import *

def test_loss():
    assert np.allclose([J(0.0), dJ(0.0)], [5.25, -5]) and np.allclose(J(2.5), -1)

def test_lengths():
    lengths = [len(gradient_descent(0, eta) or ()) for eta in (0.1, 0.01, 0.001, 0.8)]
    assert lengths == [46, 424, 3682, 22]

def test_batch():
    random = np.random.RandomState(42)
    X_b = np.c_[np.ones(100), 2 * random.rand(100)]
    y = X_b @ [4, 3] + random.randn(100)
    theta = batch_gradient_descent(X_b, y, np.zeros(2), 0.1, 1000)
    assert np.allclose(np.ravel(theta), np.ravel(normal_equation(X_b, y)))
"""


@click.command()
@click.option("--size", default=300)
@click.option("--exercises", type=click.Choice(FUNCTION_NAMES_BY_EXERCISES), default="core")
@click.option("--mistakes", default=1, help="How many in every second submission.")
@click.option(
    "--styles", type=click.Choice(["beginners", "one-slip", "unusual"]), default="beginners"
)
@click.option("--held-back", is_flag=True, help="Use answers that nothing is tuned to.")
@click.option("--platform", help="Hand in a zip in this platform's form, with its gradebook.")
@click.option("--endless", default=0, help="The percentage that loop for ever.")
@click.option("--notebook-mb", default=0, help="Hand in notebooks of this size.")
@click.option("--pyplot/--no-pyplot", default=True, help="Whether the baseline's code imports it.")
@click.option("--baseline/--no-baseline", default=True)
@click.option(
    "--peers", "peer_environment", type=Path, help="An environment with otter-grader and nbgrader."
)
def main(**options):
    options = SimpleNamespace(**options)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(ROOT / "grader", quiet=1)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        arguments = write_class(directory, options)
        scripts = generate_baseline_scripts(options, BASELINE_SIZE if options.baseline else 0)
        baseline_seconds = time_plain_pytest(directory / "before", scripts)
        seconds, memory = time_grade_command(directory, arguments)
        baseline_seconds += time_plain_pytest(directory / "after", scripts)
        print_timing("grader grade", options.size, seconds, memory)
        print_timing("the same, again", options.size, *time_grade_command(directory, arguments))
        if scripts:
            print_ratio("plain pytest", 2 * len(scripts), baseline_seconds, seconds / options.size)
        if options.peer_environment:
            compare_with_peers(directory, options, seconds_each=seconds / options.size)


def write_class(directory, options):
    """Write the submissions and the settings, and return the arguments that grade them."""
    names = FUNCTION_NAMES_BY_EXERCISES[options.exercises]
    students = list(
        generate_students(
            options.size, names, options.mistakes, options.styles, is_held_back=options.held_back
        )
    )
    exercises = ["ex01"] if options.exercises == "ex01" else options.exercises
    write_files(directory, {"grader.toml": f"exercises = {exercises!r}"})
    if options.platform:
        write_zip(directory / "class.zip", build_download(options.platform, students))
        write_files(directory, {"export.csv": build_gradebook_csv(options.platform, students)})
        return ["class.zip", "--gradebook=export.csv"]
    for index, student in enumerate(students):
        code = student.code
        if index * options.endless % 100 < options.endless:
            code += INFINITE_LOOP
        files = {"hw.py": code}
        if options.notebook_mb:
            image = "iVBORw0K" * (options.notebook_mb << 17)
            files = {"hw.ipynb": build_notebook_json(code, picture=image)}
        write_files(directory / "class" / student.login, files)
    return ["class"]


def generate_baseline_scripts(options, size):
    """Return up to `size` submissions to the core, for plain pytest or a peer."""
    students = generate_students(size, CORE_FUNCTION_NAMES, options.mistakes, options.styles)
    scripts = [student.code for student in students]
    if not options.pyplot:
        scripts = [script.replace(IMPORTS, "import numpy as np\n") for script in scripts]
        scripts = [script for script in scripts if "matplotlib" not in script]
    return scripts


def compare_with_peers(directory, options, seconds_each):
    scripts = generate_baseline_scripts(options, PEER_SIZE)
    for name, time_tool in peers.TOOLS.items():
        bin_directory = options.peer_environment / "bin"
        seconds = time_tool(bin_directory, directory / name, scripts, BASELINE_TESTS)
        print_ratio(name, len(scripts), seconds, seconds_each)


def print_ratio(name, count, seconds, grader_seconds_each):
    print_timing(name, count, seconds)
    print(f"ratio: {seconds / count / grader_seconds_each:.1f}")


def print_timing(name, count, seconds, memory=""):
    print(f"{name:<16}{seconds:8.2f} s{seconds / count:8.3f} s each  {memory}")


def time_grade_command(directory, arguments):
    """Return the wall time of `grader grade`, and a description of its peak memory."""
    command = [
        sys.executable,
        "-m",
        "grader",
        "grade",
        *arguments,
        "--out=out",
        f"--jobs={JOB_COUNT}",
    ]
    start_time = time.perf_counter()
    peak_bytes = 0
    process = psutil.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            processes = [process, *process.children(recursive=True)]
            peak_bytes = max(peak_bytes, sum(member.memory_info().rss for member in processes))
        with suppress(psutil.TimeoutExpired):
            assert process.wait(SAMPLE_INTERVAL_SECONDS) == 0
    return time.perf_counter() - start_time, f"peak {peak_bytes / 1e6:.0f} MB over all processes"


def time_plain_pytest(directory, scripts):
    """Return the wall time of one pytest process for each of `scripts`, JOB_COUNT at a time."""
    if not scripts:
        return 0
    directories = [
        write_files(directory / str(index), {"hw.py": script, "test_hw.py": BASELINE_TESTS})
        for index, script in enumerate(scripts)
    ]
    compileall.compile_dir(directory, quiet=2)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--tb=no"]
    environment = os.environ | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "MPLBACKEND": "Agg",
        "OPENBLAS_NUM_THREADS": "1",
    }

    def run_pytest(cwd):
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True).returncode

    start_time = time.perf_counter()
    with ThreadPoolExecutor(JOB_COUNT) as pool:
        assert 0 in list(pool.map(run_pytest, directories))
    return time.perf_counter() - start_time


if __name__ == "__main__":
    main()
