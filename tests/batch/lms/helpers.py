"""Builds downloads, gradebooks and rosters for the tests of the platforms and of matching."""

import pytest

from grader.batch.download import read_download
from grader.batch.gradebook import UploadRow, build_upload_csv, read_gradebook
from grader.batch.roster import build_roster
from tests.helpers import write_files, write_zip
from tests.synthetic_class import build_student

# Amara, Bao and Céline Okafor, with the numbers 4000 to 4002.
STUDENTS = [build_student(index, "") for index in range(3)]

for_each_layout = pytest.mark.parametrize("layout", ["directory", "zip", "zipped_directory"])


def read_files(tmp_path, files, layout="directory"):
    """Return the Download of `files`: either text by path, or a list of paths of empty files."""
    if not isinstance(files, dict):
        files = dict.fromkeys(files, "")
    if layout == "directory":
        return read_download(write_files(tmp_path / "class", files), tmp_path / "out")
    if layout == "zipped_directory":
        files = {f"Lab 3/{path}": text for path, text in files.items()}
        files |= {"__MACOSX/Lab 3/._x": "", "Lab 3/.DS_Store": ""}
    return read_download(write_zip(tmp_path / "class.zip", files), tmp_path / "out")


def get_file_names(download):
    """Return the names of each learner's files, by learner id."""
    return {learner.id: [file.name for file in learner.files] for learner in download.learners}


def read_export(tmp_path, export, column=None):
    """Return the Gradebook of `export`, which is the text or bytes of a CSV file."""
    return read_gradebook(write_files(tmp_path, {"export.csv": export}) / "export.csv", column)


def read_roster(tmp_path, files, export, overrides=None):
    """Return the Roster of the download `files` and the gradebook `export`, on a first run."""
    download = read_files(tmp_path, files)
    gradebook = read_export(tmp_path, export)
    return build_roster(download.learners, download.platform, gradebook, overrides or {}, [])


def get_matches(roster):
    """Return the matched learner id, by gradebook id."""
    return {entry.id: learner_id for entry, learner_id in roster.learner_id_by_entry.items()}


def build_upload(roster, score_fraction):
    """Return the text of an upload that gives `score_fraction` and "Good." to everyone matched."""
    upload_by_entry = dict.fromkeys(roster.learner_id_by_entry, UploadRow(score_fraction, "Good."))
    return build_upload_csv(roster.gradebook, upload_by_entry, {}).decode()
