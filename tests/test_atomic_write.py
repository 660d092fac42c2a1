"""A file is replaced completely or not at all."""

import pytest

from grader.atomic_write import open_atomically, write_atomically


def test_missing_parent_directories_are_created(tmp_path):
    path = tmp_path / "out" / "grades.csv"
    write_atomically(path, b"id,score")
    assert path.read_bytes() == b"id,score"


def test_interrupted_write_keeps_the_old_contents_and_leaves_no_temporary_file(tmp_path):
    path = tmp_path / "grades.csv"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), open_atomically(path) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]
