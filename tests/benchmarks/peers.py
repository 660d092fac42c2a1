"""The baseline's three tests, run by otter-grader (without Docker) and by nbgrader."""

import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import nbformat
from nbformat import v4

from tests.helpers import write_files


def time_otter(bin_directory, directory, scripts, test_source):
    files = {}
    for name, body in _split_tests(test_source):
        call = f"{body}\n{name}()"
        files[f"tests/{name}.py"] = (
            f"from otter.test_files import test_case\nOK_FORMAT = False\nname = {name!r}\n\n"
            f"@test_case(points=1)\ndef test(env):\n    exec({call!r}, env)\n"
        )
    write_files(directory, files | {f"s{index}.py": code for index, code in enumerate(scripts)})
    # Through its API, because its command takes seconds to start.
    driver = (
        "import glob, sys\nfrom otter.execute import grade_notebook\nfor name in sys.argv[1:]:\n"
        "    options = dict(tests_glob=glob.glob('tests/*.py'), test_dir='tests', cwd='.')\n"
        "    print(grade_notebook(name, script=True, **options).summary())"
    )
    names = [f"s{index}.py" for index in range(len(scripts))]
    commands = [[bin_directory / "python", "-c", driver, *names[shard::2]] for shard in (0, 1)]
    return _time_commands(commands, directory, "passed")


def time_nbgrader(bin_directory, directory, scripts, test_source):
    def build_workbook(code):
        answer = _build_nbgrader_cell(code, "answer", solution=True, grade=False, locked=False)
        checks = [
            _build_nbgrader_cell(
                f"{body}\n{name}()", name, solution=False, grade=True, locked=True, points=1
            )
            for name, body in _split_tests(test_source)
        ]
        return _build_notebook(answer, *checks)

    commands = []
    for shard in (0, 1):  # Two courses, so that two run at a time without sharing a database.
        course = write_files(directory / str(shard), {"source/hw/hw.ipynb": build_workbook("pass")})
        _time_commands([[bin_directory / "nbgrader", "generate_assignment", "hw"]], course, "hw")
        indexed_scripts = enumerate(scripts[shard::2])
        write_files(
            course,
            {
                f"submitted/s{index}/hw/hw.ipynb": build_workbook(code)
                for index, code in indexed_scripts
            },
        )
        commands.append([bin_directory / "nbgrader", "autograde", "hw", f"--course-dir={course}"])
    return _time_commands(commands, directory, "Autograding")


TOOLS = {"otter-grader": time_otter, "nbgrader": time_nbgrader}


def _split_tests(test_source):
    return [
        (match[1], match[0])
        for match in re.finditer(r"def (test_\w+)\(\):(\n    .*)*", test_source)
    ]


def _build_nbgrader_cell(source, name, **metadata):
    return v4.new_code_cell(
        source, metadata={"nbgrader": {"grade_id": name, "schema_version": 3, **metadata}}
    )


def _build_notebook(*cells):
    cells = [v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def _time_commands(commands, directory, expected_output):
    def run_command(command):
        environment = {"PATH": f"{command[0].parent}:/usr/bin:/bin", "HOME": str(directory)}
        completed = subprocess.run(
            command, cwd=directory, env=environment, capture_output=True, text=True
        )
        assert completed.returncode == 0, completed.stderr
        return completed.stdout + completed.stderr

    start_time = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        assert expected_output in "".join(pool.map(run_command, commands))
    return time.perf_counter() - start_time
