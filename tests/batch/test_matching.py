"""Matching learners to gradebook entries by id and by name, also across platforms."""

import pytest

from grader.batch.overrides.entries import GRADEBOOK_ID_COLUMN, Entry
from grader.errors import UserError
from tests.batch.lms.helpers import (
    STUDENTS,
    get_matches,
    read_roster,
)
from tests.synthetic_class import build_download, build_gradebook_csv

CANVAS_EXPORT = build_gradebook_csv("Canvas", STUDENTS)
NAMESAKES = [STUDENTS[0], STUDENTS[0]._replace(number=5000)]
NAMESAKE_FILES = build_download("Brightspace", NAMESAKES)
NAMESAKE_EXPORT = build_gradebook_csv("Brightspace", NAMESAKES)


def build_gradescope_files(student_id_by_name):
    metadata = "".join(
        f"submission_{index}:\n  :submitters:\n  - :name: {name}\n    :sid: '{student_id}'\n"
        for index, (name, student_id) in enumerate(student_id_by_name.items())
    )
    return {"submission_metadata.yml": metadata, "submission_0/hw.py": ""}


def test_two_entries_with_one_name_are_ambiguous(tmp_path):
    with pytest.raises(UserError, match="4007 .* could be #004000 .* or #005000"):
        read_roster(tmp_path, NAMESAKE_FILES, NAMESAKE_EXPORT)


def test_gradebook_id_resolves_an_ambiguity(tmp_path):
    overrides = {
        "4007": [Entry(column=GRADEBOOK_ID_COLUMN, text="4000")],
        "5007": [Entry(column=GRADEBOOK_ID_COLUMN, text="#005000")],
    }
    roster = read_roster(tmp_path, NAMESAKE_FILES, NAMESAKE_EXPORT, overrides)
    assert get_matches(roster) == {"#004000": "4007", "#005000": "5007"}


def test_gradebook_id_none_prevents_a_match(tmp_path):
    overrides = {"s_4000": [Entry(column=GRADEBOOK_ID_COLUMN, text="None")]}
    assert get_matches(read_roster(tmp_path, ["s_4000.py"], CANVAS_EXPORT, overrides)) == {}


def test_two_learners_for_one_entry_are_ambiguous(tmp_path):
    with pytest.raises(UserError, match="4000 and s_4000 both match 4000"):
        read_roster(tmp_path, ["4000.py", "s_4000.py"], CANVAS_EXPORT)


def test_internal_id_does_not_match_on_another_platform(tmp_path):
    roster = read_roster(tmp_path, ["Bao Okafor_4000_assignsubmission_file/hw.py"], CANVAS_EXPORT)
    assert get_matches(roster) == {"4001": "4000"}


def test_student_id_does_not_match_an_internal_id(tmp_path):
    roster = read_roster(tmp_path, build_gradescope_files({"Bao Okafor": "4000"}), CANVAS_EXPORT)
    assert get_matches(roster) == {"4001": "4000"}


def test_namesake_with_an_unknown_id_is_not_matched(tmp_path):
    files = build_gradescope_files({"Amara Okafor": "040010", "Bao Okafor": "999"})
    assert get_matches(read_roster(tmp_path, files, CANVAS_EXPORT)) == {"4000": "040010"}


def test_id_and_name_of_different_entries_are_ambiguous(tmp_path):
    with pytest.raises(UserError, match="could be 4000 .* or 4001"):
        read_roster(tmp_path, build_gradescope_files({"Bao Okafor": "040010"}), CANVAS_EXPORT)
