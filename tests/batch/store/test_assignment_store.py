"""The store's protection of edited tables and of its own state."""

import pytest

from grader.batch.store.assignment_store import open_store
from grader.errors import UserError
from tests.batch.helpers import (
    build_small_key,
)
from tests.helpers import (
    write_files,
)


def write_grades_table(directory, data):
    with open_store(directory) as store:
        return store.write_table("grades.csv", data)


def test_table_that_the_grader_wrote_is_replaced_without_a_note(tmp_path):
    write_grades_table(tmp_path, b"first")
    assert write_grades_table(tmp_path, b"second") == []
    assert (tmp_path / "grades.csv").read_bytes() == b"second"


def test_each_edited_table_is_kept_under_a_new_name(tmp_path):
    write_grades_table(tmp_path, b"generated")
    for edited_data in (b"first edit", b"second edit"):
        (tmp_path / "grades.csv").write_bytes(edited_data)
        assert len(write_grades_table(tmp_path, b"generated")) == 1
    assert (tmp_path / "grades-edited-1.csv").read_bytes() == b"first edit"
    assert (tmp_path / "grades-edited-2.csv").read_bytes() == b"second edit"


def test_failed_write_does_not_make_the_previous_table_look_edited(tmp_path, monkeypatch):
    def raise_disk_full(*args):
        raise OSError(28, "No space left on device")

    write_grades_table(tmp_path, b"first")
    with open_store(tmp_path) as store:
        monkeypatch.setattr(store, "write_file", raise_disk_full)
        with pytest.raises(OSError, match="No space"):
            store.write_table("grades.csv", b"second")
    assert write_grades_table(tmp_path, b"third") == []


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [('{"format": 99, "learners": 0}', "newer version"), ('{"format": 3, "lear', "is damaged")],
)
def test_unreadable_state_is_refused(text, expected_message, tmp_path):
    write_files(tmp_path, {".grader/assignment.json": text})
    with open_store(tmp_path) as store, pytest.raises(UserError, match=expected_message):
        store.begin_run(build_small_key())
