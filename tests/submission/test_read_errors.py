"""Files that cannot be read, that point outside the submission, or that exceed a limit."""

import stat
import zipfile

import pytest

from grader.submission.limits import MAX_FILE_BYTES, MAX_ZIP_DEPTH
from grader.submission.loader import load_submission
from tests.helpers import (
    CORE_FUNCTION_NAMES,
    build_notebook_json,
    build_script,
    write_files,
    write_zip,
)

SCRIPT = build_script(CORE_FUNCTION_NAMES)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw.ipynb", build_notebook_json("import numpy as np", SCRIPT)[:99], "cut off"),
        ("hw.ipynb", "[]", "damaged"),
        ("hw.py", SCRIPT.encode("utf-16"), "UTF-8"),
        ("hw.zip", "PK", "not a sound zip"),
        ("hw.rar", "Rar!", "only zips"),
        ("hw.pdf", "%PDF", "no .py or .ipynb"),
    ],
    ids=["truncated-notebook", "invalid-notebook", "utf-16", "invalid-zip", "rar", "pdf"],
)
def test_read_error_names_the_file_and_the_cause(name, content, cause, tmp_path):
    (read_error,) = load_submission(write_files(tmp_path, {name: content})).read_errors
    assert name in read_error
    assert cause in read_error


def test_symlinks_and_archive_paths_reach_nothing_outside(tmp_path):
    outside_path = write_files(tmp_path, {"secret.py": SCRIPT}) / "secret.py"
    directory = tmp_path / "work"
    directory.mkdir()
    (directory / "hw.py").symlink_to(outside_path)
    symlink_entry = zipfile.ZipInfo("link.py")
    symlink_entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    write_zip(directory / "a.zip", {"../../out.py": "J = 1", symlink_entry: str(outside_path)})
    submission = load_submission(directory)
    assert [source.path for source in submission.sources] == ["a.zip/out.py"]
    assert len(submission.read_errors) == 2
    assert not list(tmp_path.rglob("out.py"))


def write_deeply_nested_zip(directory):
    path = write_zip(directory / "n.zip", {"hw.py": SCRIPT})
    for _ in range(MAX_ZIP_DEPTH):
        write_zip(path, {"n.zip": path.read_bytes()})
    return path


def write_oversized_file(directory):
    path = directory / "large.ipynb"
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    return path


def write_zip_with_oversized_code(directory):
    return write_zip(directory / "c.zip", {"hw.py": "#" * 6_000_000})


def write_zip_with_too_many_files(directory):
    return write_zip(directory / "m.zip", {f"{index}.py": "" for index in range(201)})


@pytest.mark.parametrize(
    ("write_submission", "cause"),
    [
        (write_deeply_nested_zip, "nested more than 3 deep"),
        (write_oversized_file, "limit of 100 MB"),
        (write_zip_with_oversized_code, "5 MB of code"),
        (write_zip_with_too_many_files, "200 code files"),
    ],
)
def test_submission_over_a_limit_is_rejected_with_the_limit(write_submission, cause, tmp_path):
    submission = load_submission(write_submission(tmp_path))
    assert submission.sources == []
    assert cause in submission.read_errors[0]
