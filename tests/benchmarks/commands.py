"""Times each of the learner's commands, cold and warm: python tests/benchmarks/commands.py

`--compare VENV` also times the kit that is installed in another virtual environment, such as an
earlier release. The two take turns, so that a change in the machine's speed affects both.
"""

import argparse
import os
import re
import resource
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from jupyter_client.manager import KernelManager

from tests.helpers import (
    CORE_FUNCTION_NAMES,
    HALF_SLOPE,
    build_notebook_json,
    build_script,
    read_answers,
    read_labelled_answers,
    write_files,
)

PURE_PYTHON_ANSWERS = {
    answer.function: answer.source
    for answer in read_answers("right")
    if answer.label == "pure-python"
}
REGRESSION_FUNCTION_NAMES = CORE_FUNCTION_NAMES[3:8]
READ_SIZE = 99_999
FILES = {
    "test_empty.py": "def test():\n    pass",
    "core.py": build_script(CORE_FUNCTION_NAMES),
    "whole.py": build_script(),
    "pure.py": build_script(CORE_FUNCTION_NAMES, **PURE_PYTHON_ANSWERS),
    "wrong.py": build_script(dJ=HALF_SLOPE),
    "endless.py": build_script(
        CORE_FUNCTION_NAMES, gradient_descent="def gradient_descent(*a):\n    while 1: pass"
    ),
    "large.ipynb": build_notebook_json(
        "%matplotlib inline", build_script(CORE_FUNCTION_NAMES), picture="iVBORw0K" * (20 << 17)
    ),
}
COMMANDS = [
    "pytest test_empty.py",
    "pytest grader",
    "pytest grader -m core --submission core.py",
    *(f"pytest grader --submission {name}" for name in FILES if name != "test_empty.py"),
    "grader --help",
    "grader",
    "grader --submission core.py",
    "grader --submission wrong.py",
    "grader hint --submission wrong.py",
    "grader solution J --submission core.py",
    "grader show ex02 --submission core.py --out picture.png",
    "grader show ex03 --submission core.py --out picture.png",
    "grader show ex05 --steps 1000 --submission core.py --out picture.png",
    "grader debug --submission wrong.py",
    "grader notebook new/workbook.ipynb",
    "grader init new/workspace",
    "grader handout new/handout",
    "grader gradescope new/autograder.zip",
]
NOTEBOOK_COMMANDS = [
    'grader.check("ex01")',
    'grader.check("ex02")',
    'grader.check("ex05")',
    'grader.show("ex05", eta=0.3)',  # What a move of the slider runs.
]


class Installation:
    """A virtual environment with the kit, and a workspace and a cache directory of its own."""

    def __init__(self, virtual_environment, directory):
        self.bin_directory = virtual_environment.absolute() / "bin"
        self.workspace = write_files(directory / "workspace", FILES)
        self.cache_directory = directory / "cache"
        self.variables = os.environ | {"XDG_CACHE_HOME": str(self.cache_directory), "TERM": "xterm"}
        self.variables.pop("PYTHONDONTWRITEBYTECODE", None)
        self.run_command("grader init .")
        self.run_command("pytest grader --submission wrong.py")  # This compiles the bytecode.

    def clear_caches(self):
        shutil.rmtree(self.cache_directory, ignore_errors=True)
        shutil.rmtree(self.workspace / ".grader", ignore_errors=True)

    def run_command(self, command):
        program, *args = command.split()
        completed = subprocess.run(
            [self.bin_directory / program, *args],
            cwd=self.workspace,
            env=self.variables,
            capture_output=True,
            input=b"c",
        )
        assert completed.returncode in (0, 1), completed.stderr

    def time_command(self, command, clock):
        shutil.rmtree(self.workspace / "new", ignore_errors=True)
        (self.workspace / "new").mkdir()
        start_seconds = clock()
        self.run_command(command)
        return clock() - start_seconds

    @contextmanager
    def open_kernel(self):
        """Yield a function that runs code in a new kernel, and returns the elapsed seconds."""
        manager = KernelManager()
        manager.kernel_spec.argv[0] = str(self.bin_directory / "python")
        manager.start_kernel(cwd=self.workspace, env=self.variables, stderr=subprocess.DEVNULL)
        client = manager.client()

        def time_code(code):
            start_seconds = time.perf_counter()
            reply = client.execute_interactive(code, output_hook=lambda message: None)
            assert reply["content"]["status"] == "ok"
            return time.perf_counter() - start_seconds

        try:
            client.start_channels()
            client.wait_for_ready()
            time_code(f"import grader\n{build_script(CORE_FUNCTION_NAMES)}")
            yield time_code
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def get_child_cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def print_timings(name, times_by_installation):
    """Print the first time of each installation, and the median of its later ones."""
    columns = [
        f"cold {times[0]:5.2f} s  warm {statistics.median(times[1:]):6.3f} s"
        for times in times_by_installation
    ]
    print(f"{name[:56]:<58}{'  |  '.join(columns)}", flush=True)


def time_in_turns(name, timers, run_count):
    """Call each of `timers` in turn, `run_count` times, and print the seconds that they return."""
    rounds = [[timer() for timer in timers] for _ in range(run_count)]
    print_timings(name, zip(*rounds, strict=True))


def time_terminal_command(installations, command, run_count, clock):
    for installation in installations:
        installation.clear_caches()
    timers = [partial(each.time_command, command, clock) for each in installations]
    time_in_turns(command, timers, run_count)


def time_notebook_commands(installations, run_count):
    for installation in installations:
        installation.clear_caches()
    with ExitStack() as stack:
        kernels = [stack.enter_context(each.open_kernel()) for each in installations]
        for code in NOTEBOOK_COMMANDS:
            time_in_turns(code, [partial(time_code, code) for time_code in kernels], run_count)


def time_watch_mode(installation):
    """Save answers with one fault each, and return the times to each verdict and marked line."""
    controller, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (60, 120))

    def wait_for_output(text, output=b""):
        while text not in output:
            output += os.read(controller, READ_SIZE)
        return output

    def save_exercise(**source_by_name):
        script = build_script(REGRESSION_FUNCTION_NAMES, **source_by_name)
        write_files(installation.workspace, {"exercises/ex03_regression.py": script})

    answers = [
        answer
        for answer in read_labelled_answers("varied")
        if answer.fault_count == "one" and answer.function in REGRESSION_FUNCTION_NAMES
    ]
    write_files(
        installation.workspace, {"exercises/mine.py": build_script(CORE_FUNCTION_NAMES[:3])}
    )

    @contextmanager
    def open_watch():
        with subprocess.Popen(
            [installation.bin_directory / "grader", "watch"],
            cwd=installation.workspace,
            stdin=terminal,
            stdout=terminal,
            env=installation.variables,
        ) as process:
            try:
                wait_for_output(b"Score")
                yield
            finally:
                process.kill()
        termios.tcflush(controller, termios.TCIFLUSH)

    installation.clear_caches()
    start_times = []
    for _ in range(4):
        start_seconds = time.perf_counter()
        with open_watch():
            start_times.append(time.perf_counter() - start_seconds)
    verdict_times = []
    line_times = []
    with open_watch():
        for answer in answers[:9]:
            save_exercise()
            time.sleep(1)
            while select.select([controller], [], [], 0)[0]:
                os.read(controller, READ_SIZE)
            start_seconds = time.perf_counter()
            save_exercise(**{answer.function: answer.source})
            output = wait_for_output(b"should")
            verdict_times.append(time.perf_counter() - start_seconds)
            wait_for_output(b"^", output)
            line_times.append(time.perf_counter() - start_seconds)
    return {"the first score": start_times, "the verdict": verdict_times, "the line": line_times}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="time only the matching commands")
    parser.add_argument("--compare", type=Path, metavar="VENV", help="shown in the second column")
    parser.add_argument("--repeat", type=int, default=5, help="the number of warm runs")
    parser.add_argument(
        "--cpu", action="store_true", help="CPU time, except for watch and the notebook's commands"
    )
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    is_selected = re.compile(arguments.pattern).search
    clock = get_child_cpu_seconds if arguments.cpu else time.perf_counter
    run_count = 1 + arguments.repeat
    with tempfile.TemporaryDirectory() as directory:
        installations = [
            Installation(environment, Path(directory, str(index)))
            for index, environment in enumerate([Path(sys.prefix), arguments.compare])
            if environment
        ]
        for command in filter(is_selected, COMMANDS):
            time_terminal_command(installations, command, run_count, clock)
        if any(map(is_selected, NOTEBOOK_COMMANDS)):
            time_notebook_commands(installations, run_count)
        if is_selected("grader watch"):  # This is last, because it edits the workspace.
            results = list(map(time_watch_mode, installations))
            for name in results[0]:
                print_timings(f"grader watch: {name}", [result[name] for result in results])


if __name__ == "__main__":
    main()
