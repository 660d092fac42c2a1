"""Which files the loader reads, its limits, and the exact text of its error messages."""

import pytest

from grader.submission import limits
from grader.submission.loader import load_submission
from tests.helpers import build_notebook_json, write_files, write_zip


def get_source_paths(submission):
    return [source.path for source in submission.sources]


def test_notebook_is_recognized_by_its_content(tmp_path):
    submission = load_submission(write_files(tmp_path, {"hw.py": build_notebook_json("x = 1")}))
    assert [source.cells for source in submission.sources] == [["x = 1"]]


@pytest.mark.parametrize(
    ("paths", "expected_error"),
    [
        ([], "There is no .py or .ipynb file to grade."),
        (list("abcdef"), "There is no .py or .ipynb file to grade, only a, b, c, d, e."),
    ],
)
def test_submission_without_code_lists_its_first_files(paths, expected_error, tmp_path):
    submission = load_submission(write_files(tmp_path, dict.fromkeys(paths, "")))
    assert submission.read_errors == [expected_error]


def test_unsupported_archive_in_a_copy_of_the_kit_is_reported_only_if_it_is_the_learners(tmp_path):
    paths = ["exercises/hw.py", "tests/stored/old.tar.xz", "mine.tar.xz"]
    submission = load_submission(write_files(tmp_path, dict.fromkeys(paths, "")))
    assert submission.read_errors == ["mine.tar.xz was not opened: only zips are."]


def test_many_read_errors_become_one_message(tmp_path):
    write_files(tmp_path, {"hw.py": "x = 1"} | {f"{index}.rar": "" for index in range(700)})
    assert load_submission(tmp_path).read_errors == [
        "0.rar was not opened: only zips are. 1.rar was not opened: only zips are. "
        "10.rar was not opened: only zips are. There are 697 more problems with files."
    ]


@pytest.mark.parametrize(
    ("limit_name", "actual_total", "expected_error"),
    [
        ("MAX_FILE_COUNT", 3, "Not graded: the submission has more than 2 files."),
        ("MAX_CODE_FILE_COUNT", 2, "Not graded: the submission has more than 1 code files."),
        ("MAX_UNPACKED_BYTES", 10, "Not graded: the submission unpacks to more than 0 MB."),
        ("MAX_ZIP_DEPTH", 1, "Not graded: the submission has zips nested more than 0 deep."),
    ],
)
def test_submission_is_rejected_only_past_a_limit(
    limit_name, actual_total, expected_error, tmp_path, monkeypatch
):
    path = write_zip(tmp_path / "work.zip", {"a.py": "x = 1", "b.py": "y = 2"})
    monkeypatch.setattr(limits, limit_name, actual_total)
    assert get_source_paths(load_submission(path)) == ["work.zip/a.py", "work.zip/b.py"]
    monkeypatch.setattr(limits, limit_name, actual_total - 1)
    rejected_submission = load_submission(path)
    assert rejected_submission.sources == []
    assert rejected_submission.read_errors == [expected_error]


def test_code_limit_skips_the_largest_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CODE_BYTES", 10)
    submission = load_submission(write_files(tmp_path, {"a.py": "#" * 9, "b.py": "x = 1"}))
    assert get_source_paths(submission) == ["b.py"]
    assert submission.read_errors == ["a.py was not read: it goes past the limit of 0 MB of code."]
