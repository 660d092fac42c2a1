"""The installed pytest plugin has no effect on a project that is not a workspace."""

import pytest

from tests.helpers import run_module, write_files

TEST_IMPORTING_GRADER = "import grader\ndef test(): assert grader.MINE"
TEST_WITH_GRADED_PARAMETER = """\
import pytest
@pytest.mark.parametrize('graded', ['graded'])
def test_graded(graded): pytest.skip()
def test(): assert 1"""
CONFTEST_WITH_SUBMISSION_FLAG = (
    "def pytest_addoption(parser): parser.addoption('--submission', action='store_true')"
)
TEST_READING_SUBMISSION_FLAG = (
    "def test(pytestconfig): assert pytestconfig.option.submission is True"
)


@pytest.mark.parametrize(
    ("files", "pytest_args"),
    [
        pytest.param(
            {"grader.py": "MINE = 1", "test_a.py": TEST_IMPORTING_GRADER},
            [],
            id="module named grader",
        ),
        pytest.param(
            {"grader/test_course.py": "def test(): assert 1"}, [], id="file named test_course"
        ),
        pytest.param({"test_a.py": TEST_WITH_GRADED_PARAMETER}, [], id="parameter named graded"),
        pytest.param(
            {
                "conftest.py": CONFTEST_WITH_SUBMISSION_FLAG,
                "test_a.py": TEST_READING_SUBMISSION_FLAG,
            },
            ["--submission", "test_a.py"],
            id="option named submission",
        ),
    ],
)
def test_project_that_reuses_a_name_of_the_kit_still_passes(files, pytest_args, tmp_path):
    process = run_module("pytest", *pytest_args, cwd=write_files(tmp_path, files))
    assert process.returncode == 0, process.stdout + process.stderr
