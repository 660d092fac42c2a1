"""The contents, permissions and dates of the entries in a written zip."""

import io
import zipfile

from grader.zip_writer import build_zip

FILES = {"setup.sh": b"#!/bin/sh\n", "grader/données.py": b""}


def open_zip(data):
    return zipfile.ZipFile(io.BytesIO(data))


def test_archive_has_each_file_under_its_path():
    archive = open_zip(build_zip(FILES))
    assert {name: archive.read(name) for name in archive.namelist()} == FILES


def test_only_the_named_files_are_executable():
    archive = open_zip(build_zip(FILES, executable_names=("setup.sh",)))
    modes = [entry.external_attr >> 16 & 0o777 for entry in archive.infolist()]
    assert modes == [0o755, 0o600]


def test_entries_have_a_fixed_date():
    dates = {entry.date_time for entry in open_zip(build_zip(FILES)).infolist()}
    assert dates == {(1980, 1, 1, 0, 0, 0)}
