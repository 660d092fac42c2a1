"""Grades answers to tests/courses/tables/, which has a data file and uses pandas."""

import pytest

from grader.authoring.errors import CourseDefinitionError
from grader.authoring.pandas_setting import record_pandas_use
from grader.course import Course
from grader.grading.pipeline import SubmissionGrader
from grader.learner.kernel_data import prepare_kernel_data
from grader.learner.session import load_workspace_key
from grader.sandbox.sandbox import Sandbox
from tests.helpers import ROOT, build_submission

COURSE_DIRECTORY = ROOT / "tests" / "courses" / "tables"
SOLUTION = (COURSE_DIRECTORY / "solutions" / "ex40_houses.py").read_text("utf-8")


@pytest.fixture(scope="module")
def key():
    return load_workspace_key(COURSE_DIRECTORY)


@pytest.fixture(scope="module")
def create_grader(key):
    """A function that returns a grader of the solution with the text `old` replaced by `new`."""
    with Sandbox(key.limits) as sandbox:

        def create_grader(old, new):
            assert old in SOLUTION
            return SubmissionGrader(key, build_submission(hw=SOLUTION.replace(old, new)), sandbox)

        yield create_grader


def test_missing_file_is_diagnosed_and_the_reference_reads_the_data(create_grader, key):
    grader = create_grader("HOUSES[HOUSES", "pd.read_csv('houses.csv')[HOUSES")
    result = grader.grade_without_search(key.get_function("load_houses"))
    assert "can read only `data/houses.csv`" in result.message
    assert grader.grade_without_search(key.get_function("total_area")).status == "passed"


def test_mutated_argument_is_named(create_grader, key):
    grader = create_grader(
        "return houses.fillna(",
        "houses.fillna(houses[['area']].mean(), inplace=True)\n    return houses.fillna(",
    )
    result = grader.grade_without_search(key.get_function("fill_area"))
    assert "modifies `houses`" in result.message


def test_difference_is_named_and_repaired(create_grader, key):
    grader = create_grader(">= min_price", "> min_price")
    function = key.get_function("load_houses")
    assert "is missing the row label 2" in grader.grade_without_search(function).message
    assert grader.grade_function(function).score == 1


def test_pandas_must_be_allowed(key):
    with pytest.raises(CourseDefinitionError, match=r'imports = \["pandas"\]') as raised:
        record_pandas_use(Course(COURSE_DIRECTORY), key, imports=())
    assert raised.value.location.endswith("ex40_houses.py:5")


def test_kernel_gets_the_missing_files_and_keeps_an_edited_one(key, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    prepare_kernel_data(key.data_files, namespace)
    assert namespace == {"__file__": str(tmp_path / "workbook.ipynb")}
    assert (tmp_path / "exercises/data/houses.csv").read_bytes() == key.data_files["houses.csv"]
    (tmp_path / "data/houses.csv").write_text("edited")
    prepare_kernel_data(key.data_files, namespace)
    assert "differs from the course's copy" in capsys.readouterr().out
