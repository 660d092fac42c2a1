"""Fixtures for the tests of handouts."""

import pytest

from grader.packaging.handout import build_handout


@pytest.fixture(scope="package")
def handout_directory(tmp_path_factory):
    """A handout of the whole course, shared by the tests."""
    directory = tmp_path_factory.mktemp("handout") / "lab"
    build_handout(directory, None)
    return directory
