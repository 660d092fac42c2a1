"""Imports between packages run one way, and the light entry points stay light."""

import re
import subprocess
import sys

import pytest

from tests.helpers import ROOT

ENGINE = ROOT / "grader"
PACKAGES = """models answer_key analysis submission sandbox comparison repair diagnosis reporting
grading authoring learner browser markdown batch packaging""".split()


def test_every_package_has_a_layer():
    assert {path.parent.name for path in ENGINE.glob("*/__init__.py")} == set(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
def test_package_imports_only_earlier_packages(package):
    source = "".join(path.read_text("utf-8") for path in (ENGINE / package).rglob("*.py"))
    imported = set(re.findall(r"^ *from grader\.(\w+)", source, re.MULTILINE)) & set(PACKAGES)
    # `authoring` runs the solutions, so it is imported only in a process of its own.
    allowed = set(PACKAGES[: PACKAGES.index(package)]) - {"authoring"} | {package}
    assert imported - allowed == set()


@pytest.mark.parametrize(
    "module",
    [
        "grader.cli",
        "grader.learner.hints",
        "grader.sandbox.launcher",
        "grader.answer_key.builder_process",
    ],
)
def test_entry_point_does_not_import_numpy(module):
    code = f"import sys, {module}; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_pytest_collects_no_module_of_the_engine():
    """`pytest grader` would import a module with such a name as a test."""
    paths = [*ENGINE.rglob("test_*.py"), *ENGINE.rglob("*_test.py")]
    assert paths == [ENGINE / "test_course.py"]


def test_engine_names_no_function_or_exercise_of_the_course():
    paths = [path for path in ENGINE.rglob("*.*") if path.is_file() and path.suffix != ".pyc"]
    course_word = re.compile(r"gradient|theta|\bex0|θ", re.IGNORECASE)
    assert len(paths) > 50
    assert [path.name for path in paths if course_word.search(path.read_text("utf-8"))] == []
