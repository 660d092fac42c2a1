"""Reading and encoding the submissions of a download."""

from pathlib import Path

import msgspec
import pytest

from grader.batch import submission_spool
from grader.batch.submission_codec import ReadFailure, decode_submission, encode_submission
from tests.batch.helpers import (
    STUDENTS,
    requires_confinement,
)
from tests.helpers import (
    write_files,
    write_zip,
)
from tests.synthetic_class import build_download


def test_read_failure_is_stored_as_its_message():
    data = msgspec.msgpack.encode("hw.py cannot be read.")
    assert encode_submission(ReadFailure("hw.py cannot be read.")) == data
    assert decode_submission(data) == ReadFailure("hw.py cannot be read.")


@pytest.mark.parametrize("copy_count", [1, len(STUDENTS)])
def test_canvas_download_may_repeat_an_attachment_id(copy_count, tmp_path):
    files = build_download("Canvas", STUDENTS)
    files |= {name.replace("hw_1", "helpers"): "" for name in list(files)[:copy_count]}
    path = write_files(tmp_path / "class", files)
    with submission_spool.spool_download(path, tmp_path / "out", is_late_work=False) as spool:
        assert spool.platform_name == "Canvas"
        assert len(spool.learners) == len(STUDENTS)


@requires_confinement
def test_zip_that_is_replaced_while_it_is_read_is_refused(grade_download, monkeypatch):
    load_files = submission_spool.load_code_and_list_files

    def replace_zip_and_load(files):
        other_zip = write_zip(Path("other.zip"), build_download("Canvas", STUDENTS[::-1]))
        other_zip.replace("download.zip")
        return load_files(files)

    monkeypatch.setattr(submission_spool, "load_code_and_list_files", replace_zip_and_load)
    assert "changed while it was being read" in grade_download("Canvas", status=2)
