"""A handout on Colab's Python and libraries. `.ci/run` sets COLAB_PYTHON to such an interpreter."""

import ast
import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest

from tests.helpers import HALF_SLOPE, ROOT, SOLUTIONS, build_script, write_files
from tests.sandbox.worker.test_plain_python import CASES, RIGHT_SCORES

COLAB_PYTHON = os.environ.get("COLAB_PYTHON")
needs_colab_python = pytest.mark.skipif(not COLAB_PYTHON, reason="COLAB_PYTHON is not set.")

# Runs cells in a kernel that has a mock of Colab's upload button, and prints their output.
KERNEL_DRIVER = """
import json, sys
from jupyter_client.manager import run_kernel

def print_output(message):
    content = message["content"]
    print(content.get("text", ""), content.get("data", {}).get("text/plain", ""))

with run_kernel() as kernel:
    mock = "import sys, types; sys.modules['google.colab'] = types.SimpleNamespace(files=None)"
    for cell in [mock, *json.load(sys.stdin)]:
        reply = kernel.execute_interactive(cell, output_hook=print_output, timeout=120)
        assert reply["content"]["status"] == "ok", (cell, reply["content"])
"""


def run_colab_python(*args, cwd, **options):
    """Run COLAB_PYTHON with `args`, and return its standard output and error."""
    search_path = os.pathsep.join([str(Path(COLAB_PYTHON).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": search_path}
    completed = subprocess.run(
        [COLAB_PYTHON, *map(str, args)],
        cwd=cwd,
        env=environment,
        capture_output=True,
        text=True,
        **options,
    )
    return completed.stdout + completed.stderr


def test_bundled_modules_have_python_3_13_syntax(handout_directory):
    paths = list(handout_directory.rglob("*.py"))
    assert len(paths) > 80
    for path in paths:
        ast.parse(path.read_bytes(), path, feature_version=(3, 13))


def test_minimum_versions_are_colabs_versions(handout_directory):
    project = tomllib.loads((handout_directory / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "tests" / "colab-requirements.txt").read_text().splitlines()
    colab_versions = dict(line.split("==") for line in lines if "==" in line)
    minimum_versions = dict(requirement.split(">=") for requirement in project["dependencies"])
    assert project["requires-python"] == ">=3.13"
    assert minimum_versions.keys() - colab_versions.keys() == {"msgspec", "pyseccomp"}
    for name in minimum_versions.keys() & colab_versions.keys():
        assert minimum_versions[name] == colab_versions[name], name


@needs_colab_python
def test_every_bundled_module_imports(handout_directory):
    code = (
        "import importlib, pkgutil, sys, grader\n"
        "names = [module.name for module in pkgutil.walk_packages(grader.__path__, 'grader.')]\n"
        "names.remove('grader.test_course')\n"
        "modules = [importlib.import_module(name) for name in names]\n"
        "print(sys.version_info[:2], len(modules) > 80)"
    )
    assert run_colab_python("-c", code, cwd=handout_directory) == "(3, 13) True\n"


@needs_colab_python
@pytest.mark.parametrize("name", sorted(RIGHT_SCORES.keys() - {"lazy_circular_import"}))
def test_right_submission_gets_the_same_score(name, handout_directory):
    output = run_colab_python(
        "-m", "grader", "--submission", CASES / "right" / name, cwd=handout_directory
    )
    assert f" {RIGHT_SCORES[name]}/100" in output


@needs_colab_python
def test_installed_handout_runs_pytest_grader(handout_directory, tmp_path):
    run_colab_python("-m", "venv", "--system-site-packages", tmp_path / "env", cwd=tmp_path)
    python = tmp_path / "env" / "bin" / "python"
    install_command = [python, "-m", "pip", "install", "-q", "-e", "."]
    subprocess.run(install_command, cwd=handout_directory, check=True, capture_output=True)
    # On 3.13 a definition evaluates its annotations, and the settings file must have no effect.
    annotated_source = "def dJ(theta: Missing):\n    return 2 * theta - 5"
    write_files(
        tmp_path / "submission",
        {"hw.py": build_script(dJ=annotated_source), "pytest.ini": "[pytest]\naddopts = --co"},
    )
    command = [python, "-m", "pytest", "grader", "--submission", tmp_path / "submission"]
    completed = subprocess.run(command, cwd=handout_directory, capture_output=True, text=True)
    assert "100/100" in completed.stdout
    assert completed.returncode == 0


@needs_colab_python
def test_workbook_runs_from_colab_zip(handout_directory, tmp_path):
    (tmp_path / "colab.zip").write_bytes((handout_directory / "colab.zip").read_bytes())
    workbook = json.loads((handout_directory / "exercises" / "workbook.ipynb").read_bytes())
    sources = ["".join(cell["source"]) for cell in workbook["cells"] if cell["cell_type"] == "code"]
    # Replace each stub with its solution.
    cells = [
        SOLUTIONS.get(source.partition("(")[0].removeprefix("def "), source) for source in sources
    ]
    cells += ["grader.check()", HALF_SLOPE, "grader.check('dJ')"]
    output = run_colab_python("-c", KERNEL_DRIVER, cwd=tmp_path, input=json.dumps(cells))
    assert "100/100" in output
    assert "dJ returns half of the derivative" in output
