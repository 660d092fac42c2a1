"""Fixtures for the tests that grade whole submissions."""

import pytest

from grader.submission.loader import load_submission
from tests.helpers import write_files


@pytest.fixture
def grade_files(grade_submission, tmp_path):
    """A function that writes a dictionary of files by path, and grades their directory."""
    return lambda files: grade_submission(load_submission(write_files(tmp_path, files)))
