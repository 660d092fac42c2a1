"""Detecting the platform of a download, and reading a plain directory."""

import pytest

from grader.batch.download import read_download
from grader.errors import UserError
from tests.batch.lms.helpers import (
    STUDENTS,
    for_each_layout,
    get_file_names,
    read_files,
)
from tests.helpers import write_files, write_zip
from tests.synthetic_class import PLATFORMS, build_download, build_student


@for_each_layout
@pytest.mark.parametrize("platform", PLATFORMS)
def test_platform_is_detected(platform, layout, tmp_path):
    students = [build_student(index, "") for index in range(5)]
    download = read_files(tmp_path, build_download(platform, students), layout)
    assert download.platform == platform
    assert len(download.learners) == 5
    assert download.notes == []


def test_only_zip_in_a_directory_is_opened(tmp_path):
    write_zip(tmp_path / "submissions.zip", build_download("Canvas", STUDENTS))
    download = read_download(tmp_path, tmp_path / "out")
    assert list(get_file_names(download)) == ["4000", "4001", "4002"]


@for_each_layout
def test_plain_names_are_learner_ids(layout, tmp_path):
    paths = ["ana.py", "bo.v2.ipynb", "cy/src/hw.py", "di/.git/x", "ana.ipynb", "notes.pdf"]
    download = read_files(tmp_path, paths, layout)
    assert list(get_file_names(download)) == ["ana", "bo.v2", "cy", "di"]
    assert download.learners[0].notes == ["ana.ipynb and ana.py were graded together."]
    assert "notes.pdf was not graded" in download.notes[0]


def test_download_without_submissions_is_an_error(tmp_path):
    with pytest.raises(UserError, match="no submissions"):
        read_download(write_files(tmp_path, {"notes.pdf": ""}), tmp_path / "out")


def test_earlier_output_directory_is_not_a_learner(tmp_path):
    paths = ["ana.py", "bo.py", "week1/answer.key", "week1/.grader/assignment.json"]
    assert list(get_file_names(read_files(tmp_path, paths))) == ["ana", "bo"]


@pytest.mark.parametrize(
    ("submissions", "output"), [("code", "code"), ("code", "code/ana/out"), ("code", ".")]
)
def test_output_directory_may_not_overlap_the_submissions(submissions, output, tmp_path):
    write_files(tmp_path, {"code/ana/hw.py": ""})
    with pytest.raises(UserError, match="Change --out"):
        read_download(tmp_path / submissions, tmp_path / output)
