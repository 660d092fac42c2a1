"""Which files in exercises/data/ belong to a course, and how they are copied."""

from contextlib import closing

import pytest

from grader import data_files
from grader.course import Course
from grader.data_files import WorkingDirectory, read_data_files
from grader.errors import UserError


@pytest.fixture
def data_directory(tmp_path):
    directory = tmp_path / "exercises" / "data"
    (directory / "images").mkdir(parents=True)
    (directory / "a.csv").write_bytes(b"1,2\r\n")
    (directory / "images" / "b.bin").write_bytes(b"\0\xff")
    return directory


def test_hidden_files_and_backups_are_excluded(tmp_path, data_directory):
    (data_directory / ".ipynb_checkpoints").mkdir()
    for name in (".DS_Store", "a.csv~", "#a.csv#", "~$a.xlsx", ".ipynb_checkpoints/a.csv"):
        (data_directory / name).touch()
    assert read_data_files(tmp_path) == {"a.csv": b"1,2\r\n", "images/b.bin": b"\0\xff"}


@pytest.mark.parametrize("target", ["solutions", "solutions/ex10_a.py", "missing"])
def test_symlink_is_rejected(tmp_path, data_directory, target):
    (tmp_path / "solutions").mkdir()
    (tmp_path / "solutions" / "ex10_a.py").touch()
    (data_directory / "link").symlink_to(tmp_path / target)
    with pytest.raises(UserError, match="link is a link"):
        read_data_files(tmp_path)


def test_size_limit_is_enforced(tmp_path, data_directory):
    with (data_directory / "large.bin").open("wb") as file:
        file.truncate((data_files.MAX_TOTAL_MB + 1) * 2**20)
    with pytest.raises(UserError, match=r"large\.bin.*limit of 50 MB"):
        read_data_files(tmp_path)


def test_cache_id_covers_names_and_contents_but_not_hidden_files(tmp_path, data_directory):
    course = Course(tmp_path)
    cache_ids = [course.compute_cache_id()]
    (data_directory / ".DS_Store").touch()
    assert course.compute_cache_id() == cache_ids[0]
    (data_directory / "a.csv").write_bytes(b"1,3\r\n")
    cache_ids.append(course.compute_cache_id())
    (data_directory / "a.csv").rename(data_directory / "c.csv")
    assert course.compute_cache_id() not in cache_ids
    assert cache_ids[0] != cache_ids[1]


def test_unchanged_files_are_not_written_again():
    with closing(WorkingDirectory()) as directory:
        directory.set_files({"a.csv": b"1"})
        change_time = (directory.path / "data" / "a.csv").stat().st_ctime_ns
        directory.set_files({"a.csv": b"1"})
        directory.restore_files()
        assert (directory.path / "data" / "a.csv").stat().st_ctime_ns == change_time
    assert not directory.path.exists()
