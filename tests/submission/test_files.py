"""Listing and reading files in directories and zip archives."""

import zipfile

import pytest

from grader.errors import UserError
from grader.submission import limits
from grader.submission.archives import clear_archive_cache
from grader.submission.files import get_disk_file, walk_directory
from tests.helpers import write_files, write_zip


@pytest.fixture(autouse=True)
def close_archives():
    yield
    clear_archive_cache()


def list_zip(directory, files):
    return get_disk_file(write_zip(directory / "work.zip", files)).list_zip_entries()


def list_directory(directory, files):
    return list(walk_directory(write_files(directory, files)))


@pytest.mark.parametrize("list_files", [list_zip, list_directory])
@pytest.mark.parametrize(
    ("paths", "expected_names"),
    [
        pytest.param(["b.py", "a/c.py"], ["a/c.py", "b.py"], id="sorted"),
        pytest.param(["a.py", ".git/b.py", "__MACOSX/a.py"], ["a.py"], id="generated"),
        pytest.param(["ana/.DS_Store"], ["ana/"], id="directory marker"),
        pytest.param(["pyvenv.cfg", "Lib/a.py", "b.py"], ["b.py", "pyvenv.cfg"], id="environment"),
        pytest.param(["lib/a.py"], ["lib/a.py"], id="lib outside an environment"),
        pytest.param(["d/" * 29 + "a.py"], ["d/" * 29 + "a.py"], id="at the depth limit"),
        pytest.param(["d/" * 30 + "a.py"], ["d/" * 30], id="past the depth limit"),
    ],
)
def test_listing_omits_ignored_paths(list_files, paths, expected_names, tmp_path):
    files = list_files(tmp_path, dict.fromkeys(paths, ""))
    assert [file.name for file in files] == expected_names


def test_zip_paths_are_normalized(tmp_path):
    files = list_zip(tmp_path, {"../../a.py": "", "/b.py": "", "c\\d.py": ""})
    assert [file.name for file in files] == ["a.py", "b.py", "c/d.py"]


def test_entry_of_a_nested_zip_is_read(tmp_path):
    inner_zip = write_zip(tmp_path / "inner.zip", {"hw.py": "x = 1"}).read_bytes()
    _, archive = list_zip(tmp_path, {"a.txt": "", "inner.zip": inner_zip})
    (file,) = archive.list_zip_entries()
    assert file.zip_indices == (1, 0)
    assert file.read_bytes() == b"x = 1"


def test_symlink_in_a_zip_is_not_read(tmp_path):
    header = zipfile.ZipInfo("link.py")
    header.external_attr = 0o120777 << 16
    (file,) = list_zip(tmp_path, {header: "target.py"})
    with pytest.raises(UserError, match="link.py is a link"):
        file.read_bytes()


def test_unbounded_compression_method_is_rejected(tmp_path):
    header = zipfile.ZipInfo("hw.py")
    header.compress_type = zipfile.ZIP_LZMA
    (file,) = list_zip(tmp_path, {header: "x = 1"})
    with pytest.raises(UserError, match="hw.py uses a rare compression method"):
        file.read_bytes()


def test_file_is_read_only_up_to_max_bytes(tmp_path):
    (file,) = list_zip(tmp_path, {"hw.py": "12345"})
    assert file.read_bytes(max_bytes=5) == b"12345"
    with pytest.raises(UserError, match="hw.py is over the limit"):
        file.read_bytes(max_bytes=4)


def test_size_limit_applies_only_to_a_nested_zip(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    inner_zip = write_zip(tmp_path / "inner.zip", {"hw.py": ""}).read_bytes()
    (archive,) = list_zip(tmp_path, {"inner.zip": inner_zip})
    with pytest.raises(UserError, match="inner.zip is over the limit"):
        archive.list_zip_entries()
