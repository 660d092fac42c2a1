"""Platforms are discovered from their modules, and nothing else in grader.batch names one."""

import ast
import re
import sys
import textwrap

import pytest

from grader.batch import lms
from grader.batch.lms.plain_directory import PLAIN_DIRECTORY
from grader.errors import InternalError
from tests.batch.lms.helpers import (
    get_matches,
    read_export,
    read_files,
    read_roster,
)
from tests.helpers import ROOT, write_files
from tests.synthetic_class import PLATFORMS


@pytest.fixture
def example_platform(tmp_path, monkeypatch):
    """The example in the package's docstring, installed as one more module of the package."""
    example_lines = re.findall(r"^    .*\n", lms.__doc__, re.MULTILINE)
    write_files(tmp_path, {"modules/campus.py": textwrap.dedent("".join(example_lines))})
    monkeypatch.setattr(lms, "__path__", [*lms.__path__, str(tmp_path / "modules")])
    lms.load_platforms.cache_clear()
    yield
    lms.load_platforms.cache_clear()
    sys.modules.pop(f"{lms.__name__}.campus", None)


def get_code_without_comments(path):
    """Return the source at `path` without its comments and docstrings."""
    tree = ast.parse(path.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


@pytest.mark.usefixtures("example_platform")
def test_one_new_module_adds_a_platform(tmp_path):
    roster = read_roster(tmp_path, ["ana@hw.py"], "Username,Lab [Total Pts: 20] |1\nana,\n")
    assert lms.get_platform("Campus").feedback_upload_instruction == ""
    assert get_matches(roster) == {"ana": "ana"}


@pytest.mark.parametrize("name", [*PLATFORMS, PLAIN_DIRECTORY])
def test_platform_is_found_by_name(name):
    assert lms.get_platform(name).name == name


def test_unknown_platform_name_is_an_internal_error():
    with pytest.raises(InternalError, match="'Nowhere'"):
        lms.get_platform("Nowhere")


@pytest.mark.usefixtures("example_platform")
def test_example_platform_reads_its_own_gradebook(tmp_path):
    roster = read_roster(tmp_path, ["ana@hw.py"], "Login,Name,Lab 1 / 20\nana,Ana,\n")
    assert roster.gradebook.max_points == 20
    assert get_matches(roster) == {"ana": "ana"}


def test_export_advice_lists_only_the_platforms_with_a_gradebook():
    advice = lms.build_export_advice()
    assert "Canvas, Moodle (the offline grading worksheet), Blackboard" in advice
    assert "Brightspace" in advice
    assert "Gradescope" not in advice


def test_generic_file_names_are_tried_last(tmp_path):
    # Canvas's pattern matches this name too.
    assert (
        read_files(tmp_path, ["Lab_3_7_attempt_2026-03-03-21-26-07_hw.py"]).platform == "Blackboard"
    )


def test_generic_export_signature_is_tried_last(tmp_path):
    # Blackboard's signature matches this header too.
    export = "Username,Lab Points Grade <MaxPoints:5>,End-of-Line Indicator\n#ana,,#\n"
    assert read_export(tmp_path, export).platform == "Brightspace"


def test_no_code_outside_lms_names_a_platform():
    batch_directory = ROOT / "grader" / "batch"
    paths = set(batch_directory.rglob("*.py")) - set(batch_directory.glob("lms/*.py"))
    names = {platform.name for platform in lms.load_platforms()} - {PLAIN_DIRECTORY}
    name_pattern = re.compile("|".join(names), re.IGNORECASE)
    assert batch_directory / "roster.py" in paths
    for path in paths:
        if name_pattern.search(path.read_text("utf-8")):  # Parsing every file would be slow.
            assert name_pattern.findall(get_code_without_comments(path)) == [], path
