"""Any download, gradebook or overrides file gives a valid result or a UserError."""

import csv
import io
import re
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.batch.download import read_download
from grader.batch.file_stems import build_file_stems
from grader.batch.gradebook import UploadRow, build_upload_csv, read_gradebook
from grader.batch.roster import build_roster
from grader.errors import UserError
from grader.submission.archives import clear_archive_cache
from grader.submission.loader import load_submitted_files
from tests.batch.helpers import read_override
from tests.helpers import write_files
from tests.strategies import corrupt_content
from tests.synthetic_class import PLATFORMS, build_download, build_gradebook_csv, build_student

STUDENTS = [build_student(index, "J = 1") for index in range(3)]
DOWNLOAD_PATHS = [path for platform in PLATFORMS for path in build_download(platform, STUDENTS)]
ENTRY_PATHS = (
    st.sampled_from([*DOWNLOAD_PATHS, "a.zip", "../a.py", "a/"])
    .flatmap(corrupt_content)
    .map(lambda path: path.decode(errors="replace") or "x")
)
GRADEBOOK_EXPORTS = st.sampled_from(PLATFORMS).flatmap(
    lambda platform: corrupt_content(build_gradebook_csv(platform, STUDENTS))
)


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """A temporary directory that all examples share."""
    return tmp_path_factory.mktemp("inputs")


def build_zip_bytes(entry_paths):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in dict.fromkeys(zipfile.ZipInfo(path).filename for path in entry_paths):
            archive.writestr(zipfile.ZipInfo(path), "J = 1")
    return buffer.getvalue()


@settings(max_examples=300)
@given(st.data())
def test_any_archive_gives_each_learner_a_safe_file_name_and_a_submission(directory, data):
    archive = build_zip_bytes(data.draw(st.lists(ENTRY_PATHS, max_size=5)))
    write_files(directory, {"class.zip": data.draw(st.just(archive) | corrupt_content(archive))})
    with suppress(UserError):
        learners = read_download(directory / "class.zip", directory / "out").learners
        report_names = build_file_stems([learner.id for learner in learners]).values()
        assert learners
        assert len({name.lower() for name in report_names}) == len(learners)
        assert all(re.fullmatch(r"[^/\\.][^/\\]*", name) for name in report_names)
        submissions = [load_submitted_files(learner.files) for learner in learners]
        assert all(submission.sources or submission.read_errors for submission in submissions)
    clear_archive_cache()


@settings(max_examples=300)
@given(GRADEBOOK_EXPORTS)
def test_any_gradebook_gives_one_upload_row_for_each_matched_entry(directory, export):
    write_files(directory, {"export.csv": export, "plain/s_4000.py": ""})
    with suppress(UserError):
        gradebook = read_gradebook(directory / "export.csv", None)
        download = read_download(directory / "plain", directory / "out")
        roster = build_roster(download.learners, download.platform, gradebook, {}, [])
        row_by_entry = dict.fromkeys(roster.learner_id_by_entry, UploadRow(1, ""))
        upload_csv = build_upload_csv(gradebook, row_by_entry, {}).decode()
        csv_rows = list(csv.reader(io.StringIO(upload_csv, newline="")))
        assert len(csv_rows) == 1 + len(row_by_entry)


@given(corrupt_content("id,score,comment\nana,12.5,Fine\n"))
def test_any_override_keeps_the_score_in_range(directory, answer_key, content):
    write_files(directory, {"overrides.csv": content})
    with suppress(UserError):
        if total := read_override(directory, answer_key).score:
            assert 0 <= total.apply_to_score(50, 100) <= 100
