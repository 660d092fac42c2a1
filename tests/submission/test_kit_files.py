"""Excluding the kit's own files from a submission."""

import pytest

from grader.submission.files import SubmittedFile
from grader.submission.kit_files import describe_misplaced_files, exclude_kit_files


def build_files(paths):
    return [SubmittedFile(tuple(path.split("/")), size_bytes=0, disk_path="") for path in paths]


@pytest.mark.parametrize(
    ("learner_paths", "kit_paths"),
    [
        (["exercises/a.py"], ["solutions/a.py", "Solutions - Copy/a.py", "checks/a.py"]),
        (["kit/hw.py"], ["kit/grader/test_course.py", "kit/tests/a.py"]),
        (["hw.py"], ["pytest_grader_kit.py"]),
        (["solutions/a.py", "tests/a.py"], []),
        (["exercises/a.py", "grader/exercises/b.py"], []),
    ],
)
def test_only_kit_files_are_excluded(learner_paths, kit_paths):
    assert exclude_kit_files(build_files(learner_paths + kit_paths)) == build_files(learner_paths)


@pytest.mark.parametrize(
    ("paths", "expected_warnings"),
    [
        (
            ["ex01.txt", "ex02_descent.docx"],
            ["ex02_descent.docx was not read: code must be in a .py or .ipynb file."],
        ),
        (
            ["solutions/a.py"],
            ["solutions/a.py was graded, though it is in a folder named solutions."],
        ),
        (
            ["exercises/a.py", "solutions/mine.py"],
            ["solutions/mine.py was not read: the kit's solutions folder never is."],
        ),
        (["exercises/a.py", "solutions/ex01_loss.py"], []),
    ],
)
def test_each_kind_of_misplaced_file_gets_one_warning(paths, expected_warnings):
    files = build_files(paths)
    assert describe_misplaced_files(files, exclude_kit_files(files)) == expected_warnings
