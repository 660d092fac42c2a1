"""Classes to grade, each in the working directory and with an answer key already in out/."""

from pathlib import Path

import pytest

from grader.answer_key.serialization import write_key
from tests.batch.helpers import (
    CORRECT_CORE,
    CORRECT_EX01,
    EX01_SETTINGS,
    HALF_SLOPE_CORE,
    HALF_SLOPE_EX01,
    STUDENTS,
)
from tests.helpers import write_files, write_zip
from tests.synthetic_class import build_download, build_gradebook_csv


@pytest.fixture
def assignment_directory(tmp_path, monkeypatch, answer_key):
    monkeypatch.chdir(tmp_path)
    write_key(tmp_path / "out" / "answer.key", answer_key)
    return tmp_path


@pytest.fixture
def core_class(assignment_directory):
    """The directory of a class on the core exercises, in which ana scores 64 and 007 scores 62."""
    files = {
        "class/ana.py": CORRECT_CORE,
        "class/007/hw.py": HALF_SLOPE_CORE,
        "grader.toml": 'exercises = "core"',
    }
    return write_files(assignment_directory, files)


@pytest.fixture
def ex01_class(assignment_directory):
    """The directory of a class on exercise 1, in which ana scores 8, and bao and cy score 6."""
    files = {
        "class/ana.py": CORRECT_EX01,
        "class/bao.py": HALF_SLOPE_EX01,
        "class/cy.py": HALF_SLOPE_EX01,
        "grader.toml": EX01_SETTINGS,
    }
    return write_files(assignment_directory, files)


@pytest.fixture
def grade_download(ex01_class, run_cli):
    """A function that grades `students` as the download of `platform`, and returns the output.

    The gradebook is `gradebook_csv`, or else one with all of STUDENTS.
    """

    def grade_download(platform, *options, students=STUDENTS, gradebook_csv=None, status=0):
        write_zip(Path("download.zip"), build_download(platform, students))
        write_files(
            ex01_class, {"export.csv": gradebook_csv or build_gradebook_csv(platform, STUDENTS)}
        )
        arguments = ["download.zip", "--out", "out", "--gradebook", "export.csv", *options]
        return run_cli("grade", *arguments, status=status)

    return grade_download
